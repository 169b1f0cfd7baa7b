//! Merges a type's definitions. A struct gets the largest size and alignment, and every field in its place.
//!
//! Whether it may have the largest alignment is for `alignments` to say.

use super::compare::{Conflict, only_gains_const, same_type};
use crate::model::{Field, Kind, Record, Release, Type, TypeDef};
use pins::config::{Pattern, Rules};
use std::collections::BTreeSet;

pub fn merge_type(
    rules: &Rules,
    releases: &[Release],
    name: &str,
    kept: &mut TypeDef,
    new: &TypeDef,
    release_index: usize,
) -> Conflict {
    match (&mut kept.kind, &new.kind) {
        (Kind::Alias(kept), Kind::Alias(new)) => same_type("its type", releases, kept, new, release_index),
        (Kind::Opaque, Kind::Opaque) => Ok(()),
        (Kind::Record(kept), Kind::Record(new)) => merge(rules, releases, name, kept, new, release_index),
        (Kind::Enum { signed }, Kind::Enum { signed: now_signed }) => {
            match rules.enums.integers.get(name).map(|rule| rule.r#type.as_str()) {
                Some(integer @ ("i32" | "u32")) => *signed = integer == "i32",
                Some(other) => return Err(format!("[enums.integers] gives it {other}, which is not i32 or u32")),
                None if *now_signed && !*signed => {
                    return Err("it gains a negative value (\"u32\" under [enums.integers] wraps that)".into());
                }
                None => {}
            }
            Ok(())
        }
        _ => Err("it becomes another kind of type".into()),
    }
}

fn merge(
    rules: &Rules,
    releases: &[Release],
    name: &str,
    kept: &mut Record,
    new: &Record,
    release_index: usize,
) -> Conflict {
    if kept.union != new.union {
        return Err("it changes between struct and union".into());
    }
    if kept.bit_fields.iter().any(|bits| !new.bit_fields.contains(bits)) {
        return Err("a bit-field moves, or is gone".into());
    }
    if Pattern::any(&rules.structs.complete, name) && new.fields().count() > kept.fields().count() {
        return Err("it gains a member, and structs.complete promises that it never does".into());
    }
    let (was, is) = (kept.layouts[0], new.layouts[0]);
    if (is.size > was.size || is.align > was.align) && passed_by_value(&releases[..release_index]).contains(name) {
        return Err(format!("it grows from {was} to {is}, and a function takes it by value"));
    }
    let (mut merged, other) = if is.size >= was.size { (new.clone(), &*kept) } else { (kept.clone(), new) };
    for field in kept.fields().chain(other.fields()).filter(|field| !field.hidden) {
        let member = format!("its member `{}`", field.name);
        let (Some(before), Some(now)) = (kept.field(&field.name), new.field(&field.name).filter(|now| !now.hidden))
        else {
            return Err(format!("{member} is gone, or new in a smaller struct (see also [renamed] and [hidden])"));
        };
        match (&before.ty, &now.ty) {
            (Type::Array(was, fewer), Type::Array(is, more)) if fewer <= more && may_lengthen(rules, kept, before) => {
                same_type(&member, releases, was, is, release_index)?;
            }
            (was, is)
                if only_gains_const(
                    &releases[release_index].canonical(was),
                    &releases[release_index].canonical(is),
                ) => {}
            (was, is) => same_type(&member, releases, was, is, release_index)?,
        }
        if let Some((before, now)) = before.places.iter().zip(&now.places).find(|(a, b)| a.offset != b.offset) {
            return Err(format!("{member} moves from byte {} to {}", before.offset, now.offset));
        }
    }
    for slot in &mut merged.slots {
        // A field stays a field, whichever member its union lists first.
        if let Some(leader) = slot.iter().position(|field| !field.hidden && kept.is_field(&field.name)) {
            slot[..=leader].rotate_right(1);
        }
    }
    if let Some(field) =
        kept.fields().find(|field| !field.hidden && kept.is_field(&field.name) != merged.is_field(&field.name))
    {
        return Err(format!("its member `{}` changes between a field and an accessor", field.name));
    }
    merged.packed = kept.packed || new.packed;
    merged.bit_fields.clone_from(&new.bit_fields);
    merged.align = kept.align.max(new.align).filter(|_| !merged.packed);
    for (layout, smaller) in merged.layouts.iter_mut().zip(&other.layouts) {
        layout.align = layout.align.max(smaller.align);
        layout.size = layout.size.next_multiple_of(layout.align);
    }
    *kept = merged;
    Ok(())
}

/// An array at a struct's end may lengthen with a new major, as the struct itself may grow.
pub fn may_lengthen(rules: &Rules, record: &Record, field: &Field) -> bool {
    let is_last = record.fields().last().is_some_and(|last| last.name == field.name);
    rules.majors.is_some()
        && !record.union
        && is_last
        && record.is_field(&field.name)
        && matches!(field.ty, Type::Array(..))
}

pub fn passed_by_value(releases: &[Release]) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for release in releases {
        let functions = release.functions.values().map(|item| item.def.pointer());
        let types = release.types.values().flat_map(|item| item.def.kind.types()).cloned();
        for ty in functions.chain(types) {
            let signatures = ty.parts().into_iter().filter_map(|part| match part {
                Type::Callback(signature) => Some(signature),
                _ => None,
            });
            for passed in signatures.flat_map(|signature| signature.types()).map(|ty| release.canonical(ty)) {
                names.extend(passed.name().filter(|name| release.record(name).is_some()).map(str::to_owned));
            }
        }
    }
    names
}

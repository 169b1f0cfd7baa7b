//! Replaces bindgen's positional names and helper types with names that stay put.

use super::Adjust;
use super::scan::Scan;
use crate::model::{Item, Kind, Release, Type, TypeDef};
use anyhow::{Result, bail, ensure};
use indexmap::IndexMap;
use pins::config::{Pattern, Rules};

pub fn settle(rules: &Rules, scan: &Scan, release: &mut Release, adjust: Adjust) -> Result<()> {
    drop_skipped(rules, scan, release);
    for (name, item) in &mut release.types {
        if let Some(keyword) = scan.tags.get(name) {
            item.def.spelling = format!("{keyword} {name}");
        }
    }
    name_by_typedef(rules, release);
    undo_renames(rules, release);
    adjust(rules, release);
    let named: Vec<_> = release.types.keys().filter(|name| !is_anonymous(name)).cloned().collect();
    for name in named {
        settle_members(rules, release, &name)?;
    }
    if let Some(name) = release.types.keys().find(|name| is_anonymous(name)) {
        bail!(
            "the anonymous type {name} is no struct's member, so it cannot be named. Teach xtask/generator/src/parse its form"
        );
    }
    Ok(())
}

fn is_anonymous(name: &str) -> bool {
    name.contains("_bindgen_ty_")
}

/// What used a skipped alias gets the type behind it.
fn drop_skipped(rules: &Rules, scan: &Scan, release: &mut Release) {
    let mut aliases = IndexMap::new();
    release.types.retain(|name, item| {
        let skipped = rules.skip.has(name);
        if let (true, Kind::Alias(ty)) = (skipped, &item.def.kind) {
            aliases.insert(name.clone(), ty.clone());
        }
        !skipped
    });
    release.substitute(&aliases);
    // Where an inline function or a macro has an export's name, the entry is for that one.
    release.functions.retain(|name, _| !rules.skip.has(name) || scan.is_overloaded(name));
    release.constants.retain(|name, _| !rules.skip.has(name));
}

/// Users know an enum by its typedef, so the tag becomes the alias. A struct's unstable tag goes altogether.
fn name_by_typedef(rules: &Rules, release: &mut Release) {
    let is_unstable = |tag: &str| Pattern::any(&rules.structs.untagged, tag);
    let tagged =
        release.types.iter().filter(|(name, item)| item.def.spelling.starts_with("enum ") || is_unstable(name));
    let tags: Vec<_> = tagged.map(|(name, _)| name.clone()).collect();
    for tag in tags {
        let is_typedef = |item: &Item<TypeDef>| matches!(&item.def.kind, Kind::Alias(ty) if ty.name() == Some(&tag));
        if let Some(typedef) = release.types.iter().find(|(_, item)| is_typedef(item)).map(|(name, _)| name.clone()) {
            release.types.shift_remove(&typedef);
            move_definition(release, &tag, &typedef);
            release.types[&typedef].def.spelling = typedef.clone();
            if is_unstable(&tag) {
                release.types.shift_remove(&tag);
            }
        }
    }
}

/// A type that the vendor renamed is defined under its first name, and has the new one as an alias.
fn undo_renames(rules: &Rules, release: &mut Release) {
    let names: Vec<_> = release.types.keys().cloned().collect();
    for name in names {
        if let Some(renamed) = rules.renamed.get(&name) {
            release.types.shift_remove(&renamed.from);
            move_definition(release, &name, &renamed.from);
        }
    }
}

/// Defines the type as `to`, and leaves `from` as an alias of it.
fn move_definition(release: &mut Release, from: &str, to: &str) {
    let alias = release.types[from].clone();
    rename(release, from, to);
    let def = TypeDef { kind: Kind::Alias(Type::Named(to.to_owned())), ..alias.def };
    release.types.insert(from.to_owned(), Item { def, ..alias });
}

fn rename(release: &mut Release, from: &str, to: &str) {
    if let Some((index, _, item)) = release.types.shift_remove_full(from) {
        release.types.shift_insert(index, to.to_owned(), item);
    }
    release.each_type(|ty| ty.rename(from, to));
}

/// Lifts anonymous unions' members into `name`, then names each anonymous type after its member.
fn settle_members(rules: &Rules, release: &mut Release, name: &str) -> Result<()> {
    let Some(mut record) = release.record(name).cloned() else { return Ok(()) };
    for slot in record.slots.iter_mut().filter(|slot| slot[0].name.starts_with("__bindgen_anon_")) {
        let inner = release.types.shift_remove(slot[0].ty.name().unwrap_or_default()).map(|item| item.def.kind);
        match inner {
            Some(Kind::Record(inner)) if inner.union && !record.union => *slot = inner.slots.concat(),
            _ => {
                bail!(
                    "{name} has an anonymous member that is not a union in a struct. Teach xtask/generator/src/parse its form"
                )
            }
        }
        ensure!(
            slot.iter().all(|field| !field.name.starts_with("__bindgen")),
            "{name} nests anonymous members. Teach xtask/generator/src/parse their form"
        );
    }
    let alone = record.fields().count() == 1;
    let mut children = Vec::new();
    for field in record.slots.iter_mut().flatten() {
        if let Some(renamed) = rules.renamed.get(&format!("{name}.{}", field.name)) {
            field.name = renamed.from.clone();
        }
        field.hidden |= rules.hidden.all(&format!("{name}.{}", field.name)).any(|rule| rule.even_alone || !alone);
        let (mut ty, mut path) = (&field.ty, field.spelling.clone());
        while let Type::Array(inner, _) | Type::Pointer { to: inner, .. } = ty {
            (ty, path) = (inner, path + "[0]");
        }
        if let Some(anonymous) = ty.name().filter(|name| is_anonymous(name)) {
            let spelling = format!("__typeof__((({} *)0)->{path})", release.types[name].def.spelling);
            children.push((anonymous.to_owned(), format!("{name}_{}", field.name), spelling));
        }
    }
    release.types[name].def.kind = Kind::Record(record);
    for (anonymous, child, spelling) in children {
        // Two members that are declared together share a type, which the first has named.
        if let Some(item) = release.types.get_mut(&anonymous) {
            item.def.spelling = spelling;
            ensure!(!release.types.contains_key(&child), "an anonymous type of {name} would take the name {child}");
            rename(release, &anonymous, &child);
            settle_members(rules, release, &child)?;
        }
    }
    Ok(())
}

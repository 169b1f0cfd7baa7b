//! Enums, macros, and the tables of their names.

use super::rust::{enumerator, gate, ident, ty, value};
use super::{SourceFile, block, docs, enclosed, spaced};
use crate::merge::{Bindings, Entry};
use crate::model::{Constant, Kind, Value, home, plain};
use pins::config::Pattern;
use std::collections::HashSet;

pub fn enums(api: &Bindings) -> String {
    let mut text = String::new();
    for (name, entry) in api.own_types() {
        let Kind::Enum { signed } = entry.def.kind else { continue };
        let mut members: Vec<_> = api.enumerators(name).collect();
        // A number prints as its first name, which should not be a retired one.
        members.sort_by_key(|(_, member)| member.history.retired.is_some());
        let (mut numbers, mut firsts, mut others) = (HashSet::new(), Vec::new(), Vec::new());
        for (member, entry) in members {
            let number = enumerator(api, &entry.def.ty, entry.def.value.integer().unwrap_or_default());
            let line = format!("{}{member} = {number},", docs::comment(&docs::constant(api, member, entry)));
            if numbers.insert(number) { firsts.push(line) } else { others.push(line) }
        }
        let bits = if Pattern::any(&api.rules.enums.flags, name) { "#[debug(flags)]\n" } else { "" };
        let must_use = if api.rules.status.as_ref() == Some(name) { "#[must_use]\n" } else { "" };
        let doc = docs::item(api, name, &entry.history) + &docs::manual_line(docs::manual_of_type(api, name));
        let (doc, integer) = (docs::comment(&doc), if signed { "i32" } else { "u32" });
        let item = block(&format!("{doc}{bits}#[repr({integer})]\n{must_use}pub enum {name}"), firsts);
        text += &block(&format!("{}open_enum!", gate(&entry.history)), [item, block("other_names", others)]);
    }
    let is_flags = |name: &&String| {
        matches!(api.kind(name), Some(Kind::Enum { .. })) && Pattern::any(&api.rules.enums.flags, name)
    };
    text + &block("flags!", api.own_types().map(|(name, _)| name).filter(is_flags).map(|name| format!("{name},")))
}

/// Those of the root, or of one major's module.
pub fn macros(api: &Bindings, major: Option<u32>) -> String {
    let mut text = String::new();
    for (name, entry) in api.constants.iter().filter(|(name, _)| home(name) == major) {
        let Constant { ty: of, value: number, enumerator, group, .. } = &entry.def;
        if *enumerator || api.imported_from(name).is_some() {
            continue;
        }
        if *number == Value::Exported {
            let doc = docs::comment(&docs::item(api, name, &entry.history));
            text += &block("data!", [format!("{doc}pub static {}: {};", plain(name), ty(of))]);
            continue;
        }
        // Specifications give the members of a group in hexadecimal.
        let hexadecimal = number.integer().filter(|&number| number > 9 && group.is_some());
        let number = hexadecimal.map_or_else(|| value(api, of, number), |number| format!("{number:#X}"));
        let doc = docs::comment(&docs::constant(api, name, entry));
        text += &format!("{doc}{}pub const {}: {} = {number};\n", gate(&entry.history), plain(name), ty(of));
    }
    if major.is_none() { text + &initialisers(api) } else { text }
}

fn initialisers(api: &Bindings) -> String {
    let constants = api.initialisers.iter().filter_map(|(name, entry)| {
        let of = &entry.def.record;
        let record = api.kind(of)?.record()?;
        let members = entry.def.members.iter().filter_map(|(member, number)| {
            Some(format!("{}: {},", ident(member), value(api, &record.field(member)?.ty, number)))
        });
        let doc = docs::comment(&(docs::item(api, name, &entry.history) + " It is also the struct's `Default`."));
        Some(enclosed(
            &format!("\n{doc}pub const {name}: {of} = {of} {{"),
            members.chain([format!("..{of}::ZEROED")]),
            "};",
        ))
    });
    constants.collect()
}

/// A table of values and names for each group of constants.
pub fn name_tables(api: &Bindings) -> SourceFile {
    const DOC: &str = "A table of values and names for each group of constants, named for the group's type.\n\n\
        Where a value has several names, the core one comes first. A table that a program does not use adds nothing to it.";
    let tables = api.name_tables().into_iter().map(|(table, members)| {
        // A constant that is listed here besides has the type of its own table.
        let (_, own) =
            members.iter().find(|(name, _)| !api.rules.constants.also_listed.has(name)).unwrap_or(&members[0]);
        let of = ty(&own.def.ty);
        let is_gated = members.iter().all(|(_, entry)| entry.history.feature.is_some());
        let table_gate = if is_gated { gate(&own.history) } else { String::new() };
        let line = |(name, entry): &(&String, &Entry<Constant>)| {
            format!("{}{name},", if is_gated { String::new() } else { gate(&entry.history) })
        };
        let opening = format!("/// Values of `{of}`, with their names.\n{table_gate}pub const {table}: [{of}] = [");
        enclosed(&opening, members.iter().map(line), "];")
    });
    SourceFile::public("names", DOC, spaced("name_tables!", tables))
}

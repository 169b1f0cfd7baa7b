//! A record that is split by its alignment: a module for each form, and the root's names for one of them.

use super::functions::Exports;
use super::rust::{alias, attribute};
use super::{SourceFile, block, docs, types};
use crate::merge::{Bindings, Split};
use crate::model::{Kind, Record};
use anyhow::Result;

pub fn parts(api: &Bindings, exports: &Exports) -> Result<Vec<SourceFile>> {
    let mut parts = vec![SourceFile::inner("forms", api.splits.iter().map(|split| at_the_root(api, split)).collect())];
    for split in &api.splits {
        for (align, releases) in api.forms(split) {
            parts.push(module(api, exports, split, align, &releases)?);
        }
    }
    Ok(parts)
}

/// Rust cannot deprecate a `use`, so these are aliases.
fn at_the_root(api: &Bindings, split: &Split) -> String {
    let (title, root) = (&api.rules.title, split.root);
    let note = format!(
        "this is aligned to {root}, but in C that depends on the release; \
         take it from the module of the {title} that compiles the kernel"
    );
    let names = split.users.iter().filter(|name| api.split_of(name).is_some());
    let aliases = names.map(|name| {
        docs::comment(&docs::item(api, name, &api.types[name].history))
            + &attribute("deprecated", &[format!("note = {note:?}")])
            + &format!("pub type {name} = {}::{name};\n", split.module(root))
    });
    aliases.collect()
}

fn module(api: &Bindings, exports: &Exports, split: &Split, align: u64, releases: &[usize]) -> Result<SourceFile> {
    let (name, title) = (&split.record, &api.rules.title);
    let (first, last) = (&api.releases[releases[0]], &api.releases[releases[releases.len() - 1]]);
    // What is written with the root's form is in the root.
    let is_here = |user: &str| {
        split.users.contains(user) && last.declares(user) && (align != split.root || api.split_of(user).is_some())
    };
    let mut items = String::new();
    for (user, entry) in api.types.iter().filter(|(user, _)| is_here(user)) {
        items += &match &entry.def.kind {
            Kind::Record(record) => types::record(api, user, &Record { align: Some(align), ..record.clone() }),
            Kind::Alias(to) => docs::comment(&docs::item(api, user, &entry.history)) + &alias(api, user, to) + "\n",
            Kind::Opaque | Kind::Enum { .. } => String::new(),
        };
    }
    items += &exports.those(is_here)?;
    let others = api.forms(split).into_iter().filter(|(other, _)| *other != align);
    items += &block("same_bytes!", others.map(|(other, _)| format!("{}::{name} => {name},", split.module(other))));
    let doc = format!(
        "[`{name}`](self::{name}) aligned to {align}, as in {title} {} to {}.\n\n\
         The modules of those releases have these items. `From` converts between the forms.",
        first.version, last.version
    );
    Ok(SourceFile::public(&split.module(align), &doc, items))
}

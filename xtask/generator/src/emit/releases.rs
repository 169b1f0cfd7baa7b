//! The list of releases, and a module for each.
//!
//! A module takes what each release up to it has added, and lists the few names whose meaning changes. If it took the
//! whole module before it instead, rustc would follow each name through a chain of all of them, which is slow.

use super::rust::{attribute, ty, value};
use super::{SourceFile, block, enclosed, joined};
use crate::merge::{Bindings, Export};
use crate::model::{Value, plain};
use indexmap::IndexMap;
use std::collections::HashMap;

/// What each release's module takes from the root besides the API's own names.
pub const LOADER_ITEMS: [&str; 7] = ["Library", "LoadError", "Symbol", "Version", "load", "load_from", "load_with"];

pub fn list(api: &Bindings) -> String {
    let releases = api.releases.iter().filter(|_| api.rules.has_releases() && api.rules.library.is_some());
    let mut versions: Vec<_> = releases
        .map(|release| format!("Version::new({}, {}),", release.version.major, release.version.minor))
        .collect();
    versions.dedup();
    let opening =
        "/// The releases that this module is generated from, oldest first.\npub const RELEASES: &[Version] = &[";
    enclosed(opening, versions, "];")
}

pub fn modules(api: &Bindings) -> impl Iterator<Item = SourceFile> {
    let releases = 0..if api.rules.release_modules { api.releases.len() } else { 0 };
    let exports: Vec<_> = releases.clone().map(|release| api.exports(release)).collect();
    releases.map(move |release| module(api, &exports, release))
}

/// A constant with an older value than the root's.
pub fn own_value(api: &Bindings, name: &str, number: &Value) -> String {
    let of = &api.constants[name].def.ty;
    format!("/// Its value in this release.\npub const {}: {} = {};\n", plain(name), ty(of), value(api, of, number))
}

/// `exports` has what each release changes.
fn module(api: &Bindings, exports: &[Vec<Export>], release: usize) -> SourceFile {
    let mut counts = HashMap::<_, usize>::new();
    exports.iter().flatten().for_each(|export| *counts.entry(export.name()).or_default() += 1);
    let never_changes = |export: &&Export| matches!(export, Export::Root(_)) && counts[&export.name()] == 1;
    let added = exports[release].iter().filter(never_changes).map(|export| format!("{},", export.name()));
    let added = enclosed("#[doc(no_inline)]\npub use super::super::{", added, "};");

    let (mut imports, mut own_items) = (vec![joined(LOADER_ITEMS) + ","], Vec::new());
    let adding = (0..=release).filter(|&earlier| exports[earlier].iter().any(|export| never_changes(&export)));
    imports.extend(adding.map(|earlier| format!("{}::added::*,", api.version(earlier).module())));
    // Of the meanings that a name has had so far, the last counts.
    let changing = exports[..=release].iter().flatten().filter(|export| !never_changes(export));
    for export in changing.map(|export| (export.name(), export)).collect::<IndexMap<_, _>>().into_values() {
        match export {
            Export::Root(name) => imports.push(format!("{name},")),
            Export::Other { name, path } => imports.push(format!("{path} as {name},")),
            Export::StalePointer { name, symbol } => {
                let note = format!("here `{name}` calls `{symbol}`, whose type is `{}`", api.path("PFN_", symbol));
                let deprecated = attribute("deprecated", &[format!("note = {note:?}")]);
                own_items.push(format!(
                    "/// The type of the symbol `{name}`.\n{deprecated}pub type PFN_{name} = super::PFN_{name};\n"
                ));
            }
            Export::Constant { name, value } => own_items.push(own_value(api, name, value)),
        }
    }
    let (title, version) = (&api.rules.title, api.version(release));
    let doc = format!(
        "{title} {version}: each name as that release's headers have it, and nothing newer.\n{}",
        news(api, release)
    );
    let items = block("/// What this release adds.\npub(super) mod added", [added])
        + &enclosed("#[doc(no_inline)]\npub use super::{", imports, "};")
        + &own_items.concat();
    // The root's names would clash with those of the release before.
    SourceFile { uses: "core::ffi::*", ..SourceFile::public(&version.module(), &doc, items) }
}

/// Rustdoc for the functions that a release added and re-pointed.
fn news(api: &Bindings, release: usize) -> String {
    let (mut added, mut repointed) = (String::new(), String::new());
    for (name, meanings) in api.names.iter().filter(|_| release > 0) {
        if let Some(later) = meanings.later.iter().find(|later| later.from == release) {
            repointed += &format!("- `{name}` now calls [`{}`].\n", api.path("", &later.is));
        } else if meanings.first.from == release {
            added += &format!("- [`{name}`]\n");
        }
    }
    let section = |title: &str, list: &str| format!("\n# {title}\n\n{list}");
    match (release, &added[..], &repointed[..]) {
        (0, ..) => "\nIt is the oldest release that is pinned.\n".into(),
        (_, "", "") => "\nIt adds no function, and re-points no name.\n".into(),
        (_, _, "") => section("Functions added", &added),
        _ => section("Names re-pointed", &repointed) + &section("Functions added", &added),
    }
}

//! The list of releases, and a module for each: the one before it, and what differs.

use super::rust::{attribute, ty, value};
use super::{Part, enclosed, joined};
use crate::merge::{Api, Export};
use crate::model::{Value, plain};

/// What each release's module takes from the root besides the API's own names.
pub const LOADER_ITEMS: [&str; 7] = ["Library", "LoadError", "Symbol", "Version", "load", "load_from", "load_with"];

pub fn list(api: &Api) -> String {
    let releases = api.releases.iter().filter(|_| api.rules.has_releases() && api.rules.library.is_some());
    let versions =
        releases.map(|release| format!("Version::new({}, {}),", release.version.major, release.version.minor));
    let opening =
        "/// The releases that this module is generated from, oldest first.\npub const RELEASES: &[Version] = &[";
    enclosed(opening, versions, "];")
}

pub fn modules(api: &Api) -> impl Iterator<Item = Part> {
    (0..api.releases.len()).filter(|_| api.rules.release_modules).map(|release| module(api, release))
}

/// A constant with an older value than the root's.
pub fn own_value(api: &Api, name: &str, number: &Value) -> String {
    let of = &api.constants[name].def.ty;
    format!("/// Its value in this release.\npub const {}: {} = {};\n", plain(name), ty(of), value(api, of, number))
}

fn module(api: &Api, release: usize) -> Part {
    let (mut imports, mut own_items) = (Vec::new(), Vec::new());
    imports.push(match release {
        0 => joined(LOADER_ITEMS) + ",",
        _ => format!("{}::*,", api.version(release - 1).module()),
    });
    for export in api.exports(release) {
        match export {
            Export::Root(name) => imports.push(format!("{name},")),
            Export::Other { name, path } => imports.push(format!("{path} as {name},")),
            Export::StalePointer { name, symbol } => {
                let note = format!("here `{name}` calls `{symbol}`, whose type is `{}`", api.path("PFN_", &symbol));
                let deprecated = attribute("deprecated", &[format!("note = {note:?}")]);
                own_items.push(format!(
                    "/// The type of the export `{name}`.\n{deprecated}pub type PFN_{name} = super::PFN_{name};\n"
                ));
            }
            Export::Constant { name, value } => own_items.push(own_value(api, &name, &value)),
        }
    }
    let (title, version) = (&api.rules.title, api.version(release));
    let doc = format!(
        "{title} {version}: each name as that release's headers have it, and nothing newer.\n{}",
        news(api, release)
    );
    let items = enclosed(
        "#[doc(no_inline)]
pub use super::{",
        imports,
        "};",
    ) + &own_items.concat();
    // The root's names would clash with those of the release before.
    Part { uses: "core::ffi::*", ..Part::public(&version.module(), &doc, items) }
}

/// Rustdoc for the functions that a release added and re-pointed.
fn news(api: &Api, release: usize) -> String {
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

//! The list of releases, and a module for each: the one before it, and what differs.

use super::rust::{ty, value};
use super::{block, enclosed, joined};
use crate::merge::{Api, Export};

/// File names, without the extension, and contents.
pub fn modules(api: &Api) -> Vec<(String, String)> {
    let mut files = Vec::new();
    if api.rules.version_macro.is_some() {
        let versions = api
            .releases
            .iter()
            .map(|release| format!("Version::new({}, {}),", release.version.major, release.version.minor));
        let opening =
            "/// The releases that this module is generated from, oldest first.\npub const RELEASES: &[Version] = &[";
        files.push(("releases".to_owned(), enclosed(opening, versions, "];")));
    }
    if api.rules.release_modules {
        files.extend((0..api.releases.len()).map(|at| (api.version(at).module(), module(api, at))));
    }
    files
}

fn module(api: &Api, at: usize) -> String {
    const LOADER: [&str; 7] = ["Library", "LoadError", "Symbol", "Version", "load", "load_from", "load_with"];
    let (mut imports, mut constants) = (Vec::new(), Vec::new());
    imports.push(match at {
        0 => joined(LOADER) + ",",
        _ => format!("{}::*,", api.version(at - 1).module()),
    });
    for export in api.exports(at) {
        match export {
            Export::Root(name) => imports.push(format!("{name},")),
            Export::Other { name, path } => imports.push(format!("{path} as {name},")),
            Export::Constant { name, value: number } => {
                let of = &api.constants[&name].def.ty;
                // The module exports no `c_int`, so a primitive needs its path.
                let path = if ty(of).starts_with("c_") { "core::ffi::" } else { "" };
                constants.push(format!(
                    "/// Its value in this release.\npub const {name}: {path}{} = {};",
                    ty(of),
                    value(api, of, &number)
                ));
            }
        }
    }
    let (title, version) = (&api.rules.title, api.version(at));
    let opening = format!(
        "/// {title} {version}: each name as that release's headers have it, and nothing newer.\npub mod {}",
        version.module()
    );
    block(&opening, [enclosed("#[doc(no_inline)]\npub use super::{", imports, "};")].into_iter().chain(constants))
}

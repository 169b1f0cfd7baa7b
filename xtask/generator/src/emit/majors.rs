//! The module of each CUDA major: what it declares itself, and every other name that its headers have.

use super::functions::Exports;
use super::releases::{LOADER_ITEMS, own_value};
use super::{SourceFile, constants, enclosed, joined, types};
use crate::merge::Bindings;
use crate::model::{home, plain};
use anyhow::Result;

pub fn modules(api: &Bindings, exports: &Exports) -> Result<Vec<SourceFile>> {
    api.majors().into_iter().map(|major| module(api, exports, major)).collect()
}

fn module(api: &Bindings, exports: &Exports, major: u32) -> Result<SourceFile> {
    let module = api.major_module(major);
    let loading = LOADER_ITEMS.iter().filter(|_| api.rules.library.is_some());
    let (mut imports, mut own_values) = (Vec::from_iter(loading.map(|name| format!("{name},"))), String::new());
    let mut import = |name: &str, path: &str| match (home(path), path.rsplit("::").next() == Some(name)) {
        (Some(home), true) if home == major => {}
        (Some(home), false) if home == major => imports.push(format!("v{major}::{} as {name},", plain(path))),
        (_, true) => imports.push(format!("{path},")),
        (_, false) => imports.push(format!("{path} as {name},")),
    };
    module.types.iter().for_each(|(name, item)| import(name, item));
    for (name, &(item, value)) in &module.constants {
        if *value == api.constants[item].def.value {
            import(name, item);
        } else {
            own_values += &own_value(api, item, value);
        }
    }
    module.functions.iter().for_each(|(name, export)| import(name, &api.path("", export)));
    module.exports.iter().for_each(|(name, export)| import(&format!("PFN_{name}"), &api.path("PFN_", export)));
    module.others.iter().for_each(|name| import(name, name));

    let by_hand = module.by_hand.iter().map(|name| format!("{name},"));
    let declared = [
        types::aliases(api, Some(major)),
        types::structs(api, Some(major)),
        constants::macros(api, Some(major)) + &own_values + "\n",
        exports.of_major(major)?,
    ];
    let items = declared.concat().replace(&format!("v{major}::"), "")
        + &types::imports(api, Some(major))
        + &enclosed(&format!("pub use crate::{}::macros::v{major}::{{", api.rules.module), by_hand, "};")
        + &enclosed("#[doc(no_inline)]\npub use super::{", imports, "};");
    let newest =
        api.releases.iter().rfind(|release| release.cuda == major).map(|release| release.version).unwrap_or_default();
    let mut doc = format!("CUDA {major}: each name as the headers of {} {newest} have it.", api.rules.title);
    if api.rules.library.is_some() {
        doc +=
            "\n\nA function that differs between majors is available only if the loaded library has it in this form.";
    }
    Ok(SourceFile::public(&format!("v{major}"), &doc, items))
}

/// For the tests of real libraries: each function of each major's module, with a `_` for each argument.
pub fn test_table(api: &Bindings) -> String {
    let lines = api.majors().into_iter().flat_map(|major| {
        api.major_module(major).functions.into_iter().map(move |(name, export)| {
            let arguments = joined(api.functions[export].def.params.iter().map(|_| "_"));
            format!("function!({major}, v{major}::{name}({arguments})),")
        })
    });
    enclosed("&[", lines, "]")
}

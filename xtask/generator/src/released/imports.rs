//! A C type is one Rust type, so one module declares it and the others import it.

use super::surface::Surface;
use crate::merge::Bindings;
use pins::config::Rules;
use std::collections::BTreeMap;

/// `surfaces` has what each module offers.
pub fn problems_with_imports(api: &Bindings, all: &[Rules], surfaces: &BTreeMap<String, Surface>) -> Vec<String> {
    let (file, mut problems) = (api.rules.file(), Vec::new());
    let type_in = |module: &str, item: &str| surfaces.get(module)?.facts(item)?.first();
    let types = api.types.keys().map(|name| ("type", name));
    for (kind, name) in types.chain(api.constants.keys().map(|name| ("constant", name))) {
        let item = format!("{kind} {name}");
        let declares_it = |other: &&Rules| {
            other.api != api.rules.api && type_in(&other.module, &item).is_some() && !other.imports.has(name)
        };
        let ours = type_in(&api.rules.module, &item);
        problems.extend(match api.imported_from(name).map(|module| (module, type_in(module, &item))) {
            // rustc and the probe judge a module that people write, and a type of which only the name is kept.
            Some((module, _)) if !module.ends_with("_sys") || api.rules.part_of.is_some() => None,
            Some((module, None)) => Some(format!(
                "[imports] in {file}: {module} has no {name}. First pin a release of that API which has it"
            )),
            Some((module, Some(theirs))) if ours != Some(theirs) => Some(format!(
                "[imports] in {file}: {name} is `{}` here, and `{theirs}` in {module}",
                ours.map_or("", |ours| ours)
            )),
            None if kind == "type" => all.iter().find(declares_it).map(|other| {
                format!("another module has this type. Add to [imports] in {file}: {name} = {:?}", other.module)
            }),
            _ => None,
        });
    }
    problems
}

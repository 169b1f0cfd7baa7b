//! The surface of an API's generated items. What is provisional has no promise, and is left out.

use super::surface::Surface;
use crate::emit::default_of;
use crate::merge::{Bindings, Export, may_lengthen};
use crate::model::{Kind, Record, Type, home, plain, qualified};
use pins::config::{LibraryRules, Pattern};
use pins::toolkit::names::ForCuda;

pub fn of_api(api: &Bindings) -> Surface {
    let mut surface = Surface::default();
    api.rules.features().iter().for_each(|feature| surface.add_bare(format!("feature {feature}")));
    types(api, &mut surface);
    constants(api, &mut surface);
    functions(api, &mut surface);
    if let Some(library) = &api.rules.library {
        loading(api, library, &mut surface);
    }
    if api.rules.release_modules {
        release_modules(api, &mut surface);
    }
    api.majors().into_iter().for_each(|major| major_module(api, major, &mut surface));
    surface
}

/// What users rely on of the search, and of the calls that cannot be made.
fn loading(api: &Bindings, library: &LibraryRules, surface: &mut Surface) {
    let answers = [format!("with no library {}", library.no_library), format!("with no symbol {}", library.no_symbol)];
    let releases = api.releases.iter().filter(|_| api.rules.has_releases());
    let releases = releases.map(|release| format!("release {}.{}", release.version.major, release.version.minor));
    surface.add(format!("library {}", api.rules.module), answers.into_iter().chain(releases));

    let mut variables = ["LIBRARY", "INCLUDE", "RELEASE"].map(|what| api.rules.variable(what)).to_vec();
    if let Some(row) = api.rules.row() {
        let searched = row.names.files.iter().filter(|file| matches!(file.2, ForCuda::Majors(_)));
        let names = searched.flat_map(|file| [file.0, file.1]).chain(row.program_files).chain(row.own_tree);
        names.filter(|name| !name.is_empty()).for_each(|name| surface.add_bare(format!("file {name}")));
        row.names.wheel_folders.iter().for_each(|folder| surface.add_bare(format!("file nvidia/{folder}")));
        variables.extend(row.homes.iter().map(|&home| home.into()));
    }
    variables.iter().for_each(|variable| surface.add_bare(format!("variable {variable}")));
}

fn types(api: &Bindings, surface: &mut Surface) {
    for (name, entry) in api.types.iter().filter(|(_, entry)| !entry.history.provisional) {
        let facts = match &entry.def.kind {
            Kind::Alias(ty) if Pattern::any(&api.rules.pointers, name) => {
                vec![format!("non-null {}", api.canonical(ty))]
            }
            Kind::Alias(ty) => vec![api.canonical(ty).to_string()],
            Kind::Opaque => vec!["opaque".into()],
            Kind::Enum { signed } => {
                let kind = if Pattern::any(&api.rules.enums.flags, name) { "flags" } else { "enum" };
                vec![format!("{kind} of {}", if *signed { "i32" } else { "u32" })]
            }
            Kind::Record(record) => {
                members(api, name, record, surface);
                let default = format!("default {}", default_of(api, name).as_deref().unwrap_or("zeroes"));
                let listed = [(&api.rules.structs.eq, "Eq"), (&api.rules.structs.complete, "no hidden field")];
                let traits =
                    listed.into_iter().filter(|(names, _)| Pattern::any(names, name)).map(|(_, fact)| fact.into());
                [if record.union { "union" } else { "struct" }.into(), default].into_iter().chain(traits).collect()
            }
        };
        surface.add(format!("type {name}"), facts);
    }
}

fn members(api: &Bindings, name: &str, record: &Record, surface: &mut Surface) {
    for bits in &record.bit_fields {
        surface
            .add(format!("member {name}.{}", bits.name), [&format!("{} of {} bits", bits.ty, bits.count), "bit-field"]);
    }
    for field in record.fields().filter(|field| !field.hidden) {
        let ty = match api.canonical(&field.ty) {
            Type::Array(element, _) if may_lengthen(api.rules, record, field) => format!("[{element}]"),
            ty => ty.to_string(),
        };
        let form = if record.is_field(&field.name) { "field" } else { "accessor" };
        surface
            .add(format!("member {name}.{}", field.name), [&format!("{ty} at byte {}", field.places[0].offset), form]);
    }
}

fn constants(api: &Bindings, surface: &mut Surface) {
    for (name, entry) in api.constants.iter().filter(|(_, entry)| !entry.history.provisional) {
        let mut facts = vec![api.canonical(&entry.def.ty).to_string()];
        // A value that the vendor changes is a new fact, and the earlier ones stand.
        facts.extend(api.values(name).iter().map(|value| format!("= {}", value.is)));
        facts.extend(entry.def.enumerator.then(|| "enumerator".into()));
        facts.extend(entry.def.query.iter().map(|ty| format!("answered by {ty}")));
        surface.add(format!("constant {name}"), facts);
    }
    for (name, entry) in &api.initialisers {
        surface.add(format!("constant {name}"), [&entry.def.record]);
    }
    for (table, members) in api.name_tables() {
        for (name, _) in members.iter().filter(|(_, entry)| !entry.history.provisional) {
            surface.add(format!("constant {name}"), [format!("in the table {table}")]);
        }
    }
    for row in api.attribute_types() {
        surface.add(format!("attribute {}({})", row.of, row.number), [format!("{} in {}", row.value_type, row.major)]);
    }
    for name in api.releases.iter().flat_map(|release| release.fields.keys()) {
        surface.add_bare(format!("attribute Field::{name}"));
    }
}

fn functions(api: &Bindings, surface: &mut Surface) {
    let answers = api.answers();
    for (symbol, entry) in api.functions.iter().filter(|(_, entry)| !entry.history.provisional) {
        let mut facts = vec![api.canonical(&entry.def.pointer()).to_string()];
        facts.extend(answers.get(&**symbol).map(|answer| format!("answers {answer:?}")));
        facts.extend(api.is_legacy(symbol).then(|| "legacy".into()));
        facts.extend(api.has_root_pointer(symbol).then(|| "pointer".into()));
        surface.add(format!("function {symbol}"), facts);
    }
    for (number, symbol) in api.symbols().into_keys().enumerate() {
        surface.add(format!("function {symbol}"), [format!("number {number}")]);
    }
    for (name, meanings) in
        api.names.iter().filter(|(_, meanings)| !api.functions[&meanings.first.is].history.provisional)
    {
        let export = if meanings.first.is == *name { "itself" } else { &meanings.first.is };
        let later = meanings.later.iter().map(|later| format!("later calls {}", later.is));
        surface.add(format!("function {name}"), [format!("calls {export}")].into_iter().chain(later));
    }
    for (name, entry) in &api.inlines {
        surface.add(format!("function {name}"), [&api.canonical(&entry.def.signature.pointer()).to_string(), "inline"]);
    }
}

/// A module has all of the one before it. So the root's item names the first module that has it, and a module's item
/// is listed only where it is not the root's.
fn release_modules(api: &Bindings, surface: &mut Surface) {
    for release in 0..api.releases.len() {
        let modules: Vec<_> = api.releases[release..].iter().map(|release| release.version.module()).collect();
        for export in api.exports(release) {
            let kind = |name: &str| kind_of(api, name);
            match export {
                // A pointer type goes with its function.
                Export::Root(name) if name.starts_with("PFN_") && !api.types.contains_key(&name) => {}
                Export::StalePointer { .. } => {}
                Export::Root(name) => {
                    let item = format!("{} {name}", kind(&name));
                    surface.add(item.clone(), [format!("from {}", modules[0])]);
                    modules[1..].iter().for_each(|later| surface.imply(item.clone(), format!("from {later}")));
                    if let Some(constant) = api.constants.get(&name) {
                        surface.imply(format!("constant {}::{name}", modules[0]), format!("= {}", constant.def.value));
                    }
                }
                Export::Other { name, path } => {
                    let target = api.canonical(&Type::Named(path.trim_start_matches("legacy::").to_owned()));
                    differing(surface, kind(&name), &modules, &name, format!("is {target}"));
                }
                Export::Constant { name, value } => {
                    differing(surface, "constant", &modules, &name, format!("= {value}"))
                }
            }
        }
    }
}

fn differing(surface: &mut Surface, kind: &str, modules: &[String], name: &str, fact: String) {
    surface.add(format!("{kind} {}::{name}", modules[0]), [fact]);
    modules.iter().for_each(|module| surface.imply(format!("{kind} {name}"), format!("from {module}")));
}

fn kind_of(api: &Bindings, name: &str) -> &'static str {
    if api.types.contains_key(name) {
        "type"
    } else if api.constants.contains_key(name) || api.initialisers.contains_key(name) {
        "constant"
    } else {
        "function"
    }
}

/// An item names each major's module that has it under its own name. Any other name in a module is an item itself.
fn major_module(api: &Bindings, major: u32, surface: &mut Surface) {
    let module = api.major_module(major);
    let types = module.types.iter().map(|(name, item)| ("type", name, item));
    let constants = module.constants.iter().map(|(name, (item, _))| ("constant", name, item));
    let functions = module.functions.iter().map(|(name, export)| ("function", name, export));
    for (kind, name, item) in types.chain(constants).chain(functions) {
        let is_as_in_the_root = home(item).is_none() && api.names.get(*name).is_some_and(|root| root.first.is == *item);
        if is_as_in_the_root || plain(item) == *name {
            let own = if is_as_in_the_root { name } else { item };
            surface.add(format!("{kind} {own}"), [format!("in v{major}")]);
        } else {
            surface.add(format!("{kind} {}", qualified(major, name)), [format!("is {item}")]);
        }
    }
}

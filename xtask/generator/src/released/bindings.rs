//! The surface of an API's generated items. What is provisional has no promise, and is left out.

use super::surface::{Surface, Topic};
use crate::config::{Cuda, Library, Pattern};
use crate::emit::default_of;
use crate::merge::{Api, Export, may_lengthen};
use crate::model::{Kind, Type, qualified};
use anyhow::Result;

pub fn of_api(api: &Api) -> Result<Surface> {
    let mut surface = Surface::default();
    types(api, &mut surface);
    constants(api, &mut surface);
    functions(api, &mut surface);
    if let Some(library) = &api.rules.library {
        surface.add(Topic::Path, &api.rules.module, "");
        loading(library, &mut surface);
        for (function, answer) in api.answers()? {
            surface.add(Topic::Answer, function, format!("{answer:?}"));
        }
    }
    if api.rules.has_releases() {
        api.releases.iter().for_each(|release| surface.add(Topic::Release, release.version, ""));
    }
    if api.rules.release_modules {
        modules(api, &mut surface);
    }
    api.majors().into_iter().for_each(|major| major_module(api, major, &mut surface));
    Ok(surface)
}

/// What users rely on of the search, and of the calls that cannot be made.
fn loading(library: &Library, surface: &mut Surface) {
    surface.add(Topic::Answer, "with no library", &library.no_library);
    surface.add(Topic::Answer, "with no symbol", &library.no_symbol);
    let searched = library.files.iter().filter(|file| matches!(file.cuda, Cuda::Major(_) | Cuda::Any));
    let names = searched.flat_map(|file| [&file.linux, &file.windows]);
    let with_the_driver = library.with_the_driver.iter().flat_map(|file| [&file.linux, &file.windows]);
    for name in names
        .chain(with_the_driver)
        .chain(&library.program_files)
        .chain(&library.own_tree)
        .filter(|name| !name.is_empty())
    {
        surface.add(Topic::File, name, "");
    }
    library.wheel_folders.iter().for_each(|folder| surface.add(Topic::File, format!("nvidia/{folder}"), ""));
    library.homes.iter().for_each(|variable| surface.add(Topic::Variable, variable, ""));
}

fn types(api: &Api, surface: &mut Surface) {
    for (name, entry) in api.types.iter().filter(|(_, entry)| !entry.history.provisional) {
        let what = match &entry.def.kind {
            Kind::Alias(ty) if Pattern::any(&api.rules.pointers, name) => {
                format!("non-null {}", api.canonical(ty))
            }
            Kind::Alias(ty) => api.canonical(ty).to_string(),
            Kind::Opaque => "opaque".into(),
            Kind::Enum { signed } => {
                let kind = if Pattern::any(&api.rules.enums.flags, name) { "flags" } else { "enum" };
                format!("{kind} of {}", if *signed { "i32" } else { "u32" })
            }
            Kind::Record(record) => {
                surface.add(Topic::Size, name, record.layouts[0]);
                surface.add(Topic::Default, name, default_of(api, name).as_deref().unwrap_or("zeroes"));
                for field in record.fields().filter(|field| !field.hidden) {
                    let topic = if record.is_field(&field.name) { Topic::Field } else { Topic::Accessor };
                    let ty = match api.canonical(&field.ty) {
                        Type::Array(element, _) if may_lengthen(api.rules, record, field) => format!("[{element}]"),
                        ty => ty.to_string(),
                    };
                    let what = format!("{ty} at byte {}", field.places[0].offset);
                    surface.add(topic, format!("{name}.{}", field.name), what);
                }
                for (listed, has) in [(&api.rules.structs.eq, "Eq"), (&api.rules.structs.complete, "no hidden field")] {
                    if Pattern::any(listed, name) {
                        surface.add(Topic::Type, format!("{name} has {has}"), "");
                    }
                }
                if record.union { "union" } else { "struct" }.into()
            }
        };
        surface.add(Topic::Type, name, what);
    }
}

fn constants(api: &Api, surface: &mut Surface) {
    for (name, entry) in api.constants.iter().filter(|(_, entry)| !entry.history.provisional) {
        surface.add(Topic::Constant, name, api.canonical(&entry.def.ty));
        // A value that the vendor changes is a new entry, and the earlier ones stand.
        for (nth, value) in api.values(name).iter().enumerate() {
            let from = if nth == 0 { String::new() } else { format!(" from {}", api.version(value.from)) };
            surface.add(Topic::Value, format!("{name}{from}"), value.is);
        }
        if entry.def.enumerator {
            surface.add(Topic::Enumerator, name, &entry.def.ty);
        }
        if let Some(ty) = &entry.def.query {
            surface.add(Topic::Attribute, name, ty);
        }
        if entry.history.retired.is_some() {
            surface.add(Topic::Retirement, name, "kept");
        }
    }
    for (name, entry) in &api.initialisers {
        surface.add(Topic::Constant, name, &entry.def.record);
    }
    for (table, members) in api.name_tables() {
        for (name, _) in members.iter().filter(|(_, entry)| !entry.history.provisional) {
            surface.add(Topic::Listing, format!("{table} {name}"), "");
        }
    }
    for row in api.attribute_types() {
        surface.add(Topic::Attribute, format!("{}({}) in {}", row.of, row.number, row.major), row.value_type);
    }
}

fn functions(api: &Api, surface: &mut Surface) {
    for (symbol, entry) in api.functions.iter().filter(|(_, entry)| !entry.history.provisional) {
        let signature = api.canonical(&entry.def.pointer());
        surface.add(Topic::Symbol, symbol, format!("{signature}, since {}", api.since(&entry.history)));
        if api.is_legacy(symbol) {
            surface.add(Topic::Function, format!("legacy::{symbol}"), symbol);
        }
        if api.has_root_pointer(symbol) {
            surface.add(Topic::Pointer, format!("PFN_{symbol}"), "");
        }
    }
    for (number, symbol) in api.symbols().into_keys().enumerate() {
        surface.add(Topic::Number, symbol, number);
    }
    for (name, meanings) in &api.names {
        if !api.functions[&meanings.first.is].history.provisional {
            surface.add(Topic::Function, name, &meanings.first.is);
            for later in &meanings.later {
                surface.add(Topic::Redirect, format!("{name} in {}", api.version(later.from)), &later.is);
            }
        }
    }
    for (name, entry) in &api.inlines {
        surface.add(Topic::Function, name, api.canonical(&entry.def.signature.pointer()));
    }
}

/// A module is the one before it and its own exports, so those are all there is to list.
fn modules(api: &Api, surface: &mut Surface) {
    for release in 0..api.releases.len() {
        for export in api.exports(release) {
            let (name, what) = match export {
                Export::Root(name) => match (api.constants.get(&name), api.names.get(&name)) {
                    (Some(constant), _) => (name, constant.def.value.to_string()),
                    (_, Some(meanings)) => (name, meanings.first.is.clone()),
                    _ if name.starts_with("PFN_") => (name, String::new()),
                    _ => (name.clone(), api.canonical(&Type::Named(name)).to_string()),
                },
                Export::Other { name, path } => {
                    let target = Type::Named(path.trim_start_matches("legacy::").to_owned());
                    (name, api.canonical(&target).to_string())
                }
                Export::StalePointer { name, .. } => (format!("PFN_{name}"), String::new()),
                Export::Constant { name, value } => (name, value.to_string()),
            };
            surface.add(Topic::Module, format!("{}::{name}", api.version(release).module()), what);
        }
    }
}

/// A constant has its newest value within a major, so only its type is promised.
fn major_module(api: &Api, major: u32, surface: &mut Surface) {
    let module = api.major_module(major);
    let types = module.types.iter().map(|(name, item)| (name, Type::Named((*item).to_owned())));
    let constants = module.constants.iter().map(|(name, (item, _))| (name, api.constants[*item].def.ty.clone()));
    let functions = module.functions.iter().map(|(name, export)| (name, api.functions[*export].def.pointer()));
    for (name, ty) in types.chain(constants).chain(functions) {
        surface.add(Topic::Module, qualified(major, name), api.canonical(&ty));
    }
}

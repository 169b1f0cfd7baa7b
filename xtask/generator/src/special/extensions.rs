//! OpenCL's extension functions, which a platform gives and no library exports.

use crate::emit::rust::{attribute, declaration, gate};
use crate::emit::{docs, spaced};
use crate::merge::Bindings;
use crate::model::{Item, Kind, Release, Type};
use pins::config::Rules;

/// NVIDIA's headers declare no function for an extension, only its pointer type.
pub fn read(rules: &Rules, release: &mut Release) {
    let Some(rules) = &rules.extensions else { return };
    for (pointer, item) in &release.types {
        if let (Some(name), Kind::Alias(Type::Callback(signature))) = (pointer.strip_suffix("_fn"), &item.def.kind)
            && rules.functions.matches(name)
            && !release.functions.contains_key(name)
        {
            let function = Item { def: (**signature).clone(), variant: item.variant, notes: item.notes.clone() };
            release.functions.insert(name.to_owned(), function);
            release.only_pointers.insert(name.to_owned(), pointer.clone());
        }
    }
}

pub fn emit(api: &Bindings) -> String {
    let Some(rules) = &api.rules.extensions else { return String::new() };
    let functions = api.functions.iter().filter(|(name, _)| api.is_extension(name)).map(|(name, entry)| {
        let section = entry.history.notes.section.clone().unwrap_or_default();
        let version = api.constants.get(&format!("{}{}", section.to_uppercase(), rules.version_suffix));
        let version = version.and_then(|entry| entry.def.value.integer()).unwrap_or_default();
        let listed = rules.listed_as.get(&section).unwrap_or(&section);
        let values = [format!("name = {listed:?}"), format!("version = {version:#X}"), format!("pointer = PFN_{name}")];
        let doc = docs::comment(&(docs::item(api, name, &entry.history) + &docs::manual_line(docs::manual(api, name))));
        format!("{doc}{}{}{};", attribute("extension", &values), gate(&entry.history), declaration(name, &entry.def))
    });
    spaced("extensions!", functions)
}

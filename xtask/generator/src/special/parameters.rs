//! The structs of CUPTI's callbacks, which mention nearly every type of the driver and the runtime.

use crate::model::{Kind, Release, Type};
use pins::config::Rules;
use std::collections::BTreeSet;

/// Keeps only the names of imported structs and enums. Their own modules merge and test their definitions.
pub fn forget_imported_definitions(rules: &Rules, release: &mut Release) {
    if rules.part_of.is_none() {
        return;
    }
    release.constants.clear();
    let mut pending = Vec::new();
    for (name, item) in &mut release.types {
        // bindgen names an anonymous type after its parent.
        if !rules.imports.has(name.split("__bindgen").next().unwrap_or(name)) {
            pending.push(name.clone());
        } else if item.def.kind.record().is_some() {
            item.def.kind = Kind::Opaque;
        }
    }
    let mut used = BTreeSet::new();
    while let Some(name) = pending.pop() {
        let written_with = release.kind(&name).map(Kind::types).unwrap_or_default();
        if used.insert(name) {
            pending.extend(written_with.into_iter().flat_map(Type::parts).filter_map(Type::name).map(String::from));
        }
    }
    release.types.retain(|name, _| used.contains(name));
}

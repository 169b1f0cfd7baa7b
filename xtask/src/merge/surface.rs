//! A merged API as a flat list of what it offers, so that two can be compared.

use super::{Api, Export};
use crate::config::Pattern;
use crate::model::{Kind, Type};
use std::collections::BTreeMap;
use std::fmt;

/// What each item is, by a name such as `field CUmemLocation_st.id`.
#[derive(Default)]
pub struct Surface(pub BTreeMap<String, String>);

#[derive(Debug)]
pub struct Change {
    pub item: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

impl Surface {
    pub fn of(api: &Api) -> Self {
        let mut surface = Self::default();
        surface.types(api);
        surface.functions(api);
        for (name, entry) in api.constants.iter().filter(|(_, entry)| entry.history.feature.is_none()) {
            surface.add(format!("constant {name}"), api.canonical(&entry.def.ty));
            surface.add(format!("value of {name}"), &entry.def.value);
            if entry.def.enumerator {
                surface.add(format!("enumerator {name}"), &entry.def.ty);
            }
            if entry.history.retired.is_some() {
                surface.add(format!("retirement of {name}"), "kept");
            }
        }
        if api.rules.release_modules {
            surface.modules(api);
        }
        surface
    }

    fn add(&mut self, item: String, what: impl ToString) {
        self.0.insert(item, what.to_string());
    }

    fn types(&mut self, api: &Api) {
        for (name, entry) in api.types.iter().filter(|(_, entry)| entry.history.feature.is_none()) {
            let what = match &entry.def.kind {
                Kind::Alias(ty) => api.canonical(ty).to_string(),
                Kind::Opaque => "opaque".into(),
                Kind::Enum { signed } => {
                    let kind = if Pattern::any(&api.rules.enums.flags, name) { "flags" } else { "enum" };
                    format!("{kind} of {}", if *signed { "i32" } else { "u32" })
                }
                Kind::Record(record) => {
                    self.add(format!("size of {name}"), record.layouts[0]);
                    for field in record.fields().filter(|field| !field.hidden) {
                        let form = if record.is_field(&field.name) { "field" } else { "accessor" };
                        let what = format!("{} at byte {}", api.canonical(&field.ty), field.places[0].offset);
                        self.add(format!("{form} {name}.{}", field.name), what);
                    }
                    if record.union { "union" } else { "struct" }.into()
                }
            };
            self.add(format!("type {name}"), what);
        }
    }

    fn functions(&mut self, api: &Api) {
        for (symbol, entry) in api.functions.iter().filter(|(_, entry)| entry.history.feature.is_none()) {
            let signature = api.canonical(&entry.def.pointer());
            self.add(format!("symbol {symbol}"), format!("{signature}, since {}", api.since(&entry.history)));
            if api.is_legacy(symbol) {
                self.add(format!("function legacy::{symbol}"), symbol);
            }
            if api.has_root_pointer(symbol) {
                self.add(format!("pointer PFN_{symbol}"), signature);
            }
        }
        let stable = api.names.iter().filter(|(_, meanings)| api.functions[&meanings[0].1].history.feature.is_none());
        for (name, meanings) in stable {
            self.add(format!("function {name}"), &meanings[0].1);
            for (at, symbol) in &meanings[1..] {
                self.add(format!("redirect of {name} in {}", api.version(*at)), symbol);
            }
        }
        for (name, entry) in &api.inlines {
            self.add(format!("function {name}"), api.canonical(&entry.def.signature.pointer()));
        }
    }

    /// A module is the one before it and its own exports, so those are all there is to list.
    fn modules(&mut self, api: &Api) {
        for at in 0..api.releases.len() {
            for export in api.exports(at) {
                let (name, what) = match export {
                    Export::Root(name) => match (api.constants.get(&name), api.names.get(&name)) {
                        (Some(constant), _) => (name, constant.def.value.to_string()),
                        (_, Some(meanings)) => (name, meanings[0].1.clone()),
                        _ => (name.clone(), api.canonical(&Type::Named(name)).to_string()),
                    },
                    Export::Other { name, path } => {
                        let target = Type::Named(path.trim_start_matches("legacy::").to_owned());
                        (name, api.canonical(&target).to_string())
                    }
                    Export::Constant { name, value } => (name, value.to_string()),
                };
                self.add(format!("module {}::{name}", api.version(at).module()), what);
            }
        }
    }

    pub fn changes_to(&self, after: &Self) -> Vec<Change> {
        let added = after.0.keys().filter(|&item| !self.0.contains_key(item));
        let changes = self.0.keys().chain(added).map(|item| Change {
            item: item.clone(),
            before: self.0.get(item).cloned(),
            after: after.0.get(item).cloned(),
        });
        changes.filter(|change| change.before != change.after).collect()
    }
}

impl Change {
    /// Whether it goes beyond the promise's exceptions: sizes, and values that the vendor changes.
    pub fn breaks(&self) -> bool {
        let exempt = ["size of ", "value of "].iter().any(|kind| self.item.starts_with(kind));
        self.before.is_some() && !(exempt && self.after.is_some())
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.before, &self.after) {
            (Some(before), Some(after)) => write!(f, "~ {}: {before} -> {after}", self.item),
            (None, Some(after)) => write!(f, "+ {}: {after}", self.item),
            _ => write!(f, "- {}", self.item),
        }
    }
}

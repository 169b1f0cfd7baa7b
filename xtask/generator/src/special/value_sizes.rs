//! The room that an attribute's value needs, where it passes through a `void *` with no size.

use crate::emit::rust::ty;
use crate::emit::{block, spaced};
use crate::merge::Bindings;
use crate::model::Kind;
use anyhow::{Context, Result};
use pins::config::Pattern;
use std::collections::BTreeMap;

pub fn emit(api: &Bindings) -> Result<String> {
    let enums = api.own_types().filter(|(name, entry)| {
        matches!(entry.def.kind, Kind::Enum { .. }) && Pattern::any(&api.rules.enums.sized, name)
    });
    let tables = enums.map(|(name, _)| table(api, name));
    Ok(spaced("value_sizes!", tables.collect::<Result<Vec<_>>>()?))
}

fn table(api: &Bindings, of: &str) -> Result<String> {
    let mut rows = BTreeMap::new();
    for (name, entry) in api.enumerators(of) {
        let spelling = api.value_type(name).with_context(|| {
            format!("nothing gives the type of the value of {name}. Add it to [docs.values] in {}", api.rules.file())
        })?;
        if let Some(value) = spelling.fixed() {
            rows.entry(entry.def.value.integer()).or_insert(format!("{name} => {},", ty(&value)));
        }
    }
    Ok(block(&format!("impl {of}"), rows.into_values()))
}

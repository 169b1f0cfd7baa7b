//! The types of cuBLASLt's attributes, which only the header's comments give. No comment goes further than here.

use crate::emit::rust::ty;
use crate::emit::{block, joined, spaced};
use crate::merge::Bindings;
use crate::model::Release;
use anyhow::{Context, Result};
use indexmap::IndexMap;
use pins::config::Rules;
use std::collections::{BTreeMap, BTreeSet};

pub fn read(rules: &Rules, release: &mut Release) -> Result<()> {
    let comments = std::mem::take(&mut release.comments);
    let Some(attributes) = &rules.attributes else { return Ok(()) };
    for (name, item) in release.constants.iter_mut().filter(|(_, item)| item.def.enumerator) {
        if !item.def.ty.name().is_some_and(|owner| attributes.enums.matches(owner)) {
            continue;
        }
        let mut lines = comments[name].lines().rev().map(str::trim);
        let stated = lines.find_map(|line| attributes.spellings.get(line));
        let corrected = attributes.corrections.get(name).map(|correction| &correction.r#type);
        let ty = corrected.or(stated).with_context(|| {
            format!(
                "the comment on the attribute {name} gives no type that is known. \
                 Add it to [attributes.spellings] or [attributes.corrections] in {}",
                rules.file()
            )
        })?;
        item.def.attribute = Some(ty.clone());
    }
    Ok(())
}

/// For each attribute, its value's type in each major that has it.
pub fn emit(api: &Bindings) -> String {
    let mut tables = IndexMap::<_, IndexMap<_, BTreeMap<_, BTreeSet<_>>>>::new();
    for row in api.attribute_types() {
        let types = tables.entry(ty(row.of)).or_default().entry((row.number, row.name)).or_default();
        types.entry(row.value_type).or_default().insert(row.major.to_string());
    }
    let tables = tables.iter().map(|(of, rows)| {
        let rows = rows.iter().flat_map(|((number, name), types)| {
            let row =
                move |(value_type, majors)| format!("{number} in [{}] => {value_type}, // {name}", joined(majors));
            types.iter().map(row)
        });
        block(&format!("impl {of}"), rows)
    });
    spaced("attributes!", tables)
}

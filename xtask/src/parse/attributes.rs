//! Reads the facts that only an enumerator's comment holds. The comment itself goes no further.

use crate::config::Rules;
use crate::model::Release;
use anyhow::{Context, Result};
use regex::Regex;
use std::collections::HashMap;

pub fn annotate(rules: &Rules, comments: &HashMap<String, String>, release: &mut Release) -> Result<()> {
    for (name, item) in &mut release.constants {
        item.notes.deprecated = rules.markers.deprecated.finds(&comments[name]);
    }
    let Some(attributes) = &rules.attributes else { return Ok(()) };
    let spellings =
        attributes.spellings.iter().map(|(spelling, ty)| Ok((Regex::new(&format!("^(?:{spelling})"))?, ty)));
    let spellings = spellings.collect::<Result<Vec<_>>>().with_context(|| format!("{} has a mistake", rules.file()))?;
    for (name, item) in &mut release.constants {
        if !item.def.ty.name().is_some_and(|owner| attributes.enums.matches(owner)) {
            continue;
        }
        let mut lines = comments[name].lines().rev().map(str::trim);
        let stated = lines.find_map(|line| spellings.iter().find(|spelling| spelling.0.is_match(line)));
        let corrected = attributes.corrections.get(name).map(|correction| &correction.r#type);
        let ty = corrected.or(stated.map(|spelling| spelling.1)).with_context(|| {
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

//! What each item of an API does, in our own words: the files in `headers/reference/<api>/`.

use crate::names::plain;
use anyhow::{Context, Result, ensure};
use std::collections::BTreeMap;
use std::path::Path;

/// Texts by an item's name, or by `Struct.member`. A text's first sentence is the item's summary.
#[derive(Debug, Default)]
pub struct Sentences(pub BTreeMap<String, String>);

impl Sentences {
    /// An API with no folder has none.
    pub fn read(folder: &Path) -> Result<Self> {
        let mut all = BTreeMap::new();
        for file in folder.read_dir().into_iter().flatten() {
            let file = file?.path();
            if file.extension().is_none_or(|extension| extension != "toml") {
                continue;
            }
            let texts: BTreeMap<String, String> =
                toml::from_str(&super::read(&file)?).with_context(|| format!("{} has a mistake", file.display()))?;
            for (name, text) in texts {
                ensure!(!all.contains_key(&name), "{name} is in {} and in another file beside it", file.display());
                all.insert(name, text);
            }
        }
        Ok(Self(all))
    }

    /// The key and the text for a name. One key serves each version of an item, and a struct's tag and typedefs.
    pub fn entry(&self, name: &str) -> Option<(&String, &String)> {
        let (item, member) = name.split_at(name.find('.').unwrap_or(name.len()));
        let without = |is_dropped: fn(&str) -> bool| {
            Vec::from_iter(plain(item).split('_').filter(|part| !is_dropped(part))).join("_") + member
        };
        [without(is_decoration), without(|part| is_decoration(part) || is_version(part))]
            .iter()
            .find_map(|key| self.0.get_key_value(key))
    }
}

fn is_decoration(part: &str) -> bool {
    ["", "st", "struct", "union", "enum", "ptsz", "ptds"].contains(&part)
}

fn is_version(part: &str) -> bool {
    part.strip_prefix('v').is_some_and(|number| number.parse::<u8>().is_ok())
}

//! The order of an API's `Symbol`s: `headers/symbols/<api>.txt`. Programs may rely on each one's number, so a new
//! symbol has to come last, and no header tells which are new.

use anyhow::Result;
use std::collections::HashMap;
use std::path::PathBuf;
use xtask::project::Project;

const HEADING: &str = "# Each Symbol, in the order of its number. `cargo xtask regen` adds new ones at the end.\n";

#[derive(Clone, Default)]
pub struct SymbolOrder(HashMap<String, usize>);

impl SymbolOrder {
    /// A new API has no file yet.
    pub fn read(project: &Project, api: &str) -> Result<Self> {
        let file = project.root.join(path(api));
        let text = if file.exists() { super::read(&file)? } else { String::new() };
        let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim);
        Ok(Self::of(lines.filter(|line| !line.is_empty() && !line.starts_with('#'))))
    }

    pub fn of<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        Self(names.map(String::from).zip(0..).collect())
    }

    /// One that is not listed comes after all that are.
    pub fn place_of(&self, name: &str) -> usize {
        self.0.get(name).copied().unwrap_or(usize::MAX)
    }

    /// The file's path and text, unless there are no symbols.
    pub fn file<'a>(api: &str, names: impl Iterator<Item = &'a str>) -> Option<(PathBuf, String)> {
        let lines: String = names.map(|name| format!("{name}\n")).collect();
        (!lines.is_empty()).then(|| (path(api), HEADING.to_owned() + &lines))
    }
}

fn path(api: &str) -> PathBuf {
    format!("headers/symbols/{api}.txt").into()
}

//! The first release of each name that is older than its first pin: `headers/since/<api>.txt`. The audit finds these in
//! the wheels between the pins, so that `regen` need not download those.

use crate::version::Version;
use anyhow::{Context, Error, Result};
use std::collections::BTreeMap;
use std::path::PathBuf;
use xtask::project::Project;

const HEADING: &str =
    "# The first release of each name that is older than its first pin. `cargo xtask audit --record` writes this.\n";

#[derive(Debug, Default, PartialEq)]
pub struct FirstReleases(pub BTreeMap<String, Version>);

impl FirstReleases {
    /// Most APIs have no such file.
    pub fn read(project: &Project, api: &str) -> Result<Option<Self>> {
        let file = project.root.join(Self::path(api));
        if !file.exists() {
            return Ok(None);
        }
        let text = super::read(&file)?;
        let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim);
        let entries = lines.filter(|line| !line.is_empty() && !line.starts_with('#')).map(|line| {
            let (name, version) = line.split_once(' ').with_context(|| format!("{line:?} has no release"))?;
            Ok((name.to_owned(), version.trim().parse().map_err(Error::msg)?))
        });
        let entries = entries.collect::<Result<_>>();
        Ok(Some(Self(entries.with_context(|| format!("{} has a mistake", Self::path(api).display()))?)))
    }

    pub fn text(&self) -> String {
        HEADING.to_owned() + &String::from_iter(self.0.iter().map(|(name, version)| format!("{name} {version}\n")))
    }

    pub fn path(api: &str) -> PathBuf {
        format!("headers/since/{api}.txt").into()
    }
}

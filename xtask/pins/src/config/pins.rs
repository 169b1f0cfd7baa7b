//! The pinned releases: headers/pins.toml.

use crate::version::Version;
use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path};
use toml_edit::{ArrayOfTables, DocumentMut, Table, value};

pub const PINS: &str = "headers/pins.toml";
const WINDOWS: &str = "windows:";

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pins {
    /// In the file's order.
    #[serde(default, rename = "release")]
    pub releases: Vec<Pin>,
    #[serde(skip)]
    text: String,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pin {
    pub api: String,
    pub version: Version,
    /// The CUDA major that it belongs to, where no wheel's library tells.
    pub cuda: Option<u32>,
    #[serde(rename = "package")]
    pub packages: Vec<Package>,
}

/// Some files, known by their hashes.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Package {
    /// Whose files these are, in words, if they are not first published as a wheel.
    pub source: Option<String>,
    /// A wheel that has them, as `name==version` or `windows:name==version`. It is empty if none does.
    #[serde(default)]
    pub requirement: String,
    #[serde(default)]
    pub megabytes: u64,
    /// By the path that an `#include` gives.
    pub sha256: BTreeMap<String, String>,
    /// The hashes of the libraries that tests run, by path in the wheel.
    #[serde(default)]
    pub libraries: BTreeMap<String, String>,
}

impl Pins {
    pub fn read(headers: &Path) -> Result<Self> {
        Self::parse(&super::read(&headers.join("pins.toml"))?)
    }

    pub fn parse(text: &str) -> Result<Self> {
        let parse = || -> Result<Self> {
            let pins: Self = toml::from_str(text)?;
            let mut seen = BTreeSet::new();
            for pin in &pins.releases {
                ensure!(seen.insert((&pin.api, pin.version)), "{pin} is pinned twice; remove one");
                pin.validate().with_context(|| format!("in the release {pin}"))?;
            }
            Ok(Self { text: text.to_owned(), ..pins })
        };
        parse().context("headers/pins.toml has a mistake")
    }

    pub fn apis(&self) -> BTreeSet<&str> {
        self.releases.iter().map(|pin| pin.api.as_str()).collect()
    }

    /// One API's releases, oldest first.
    pub fn of(&self, api: &str) -> Vec<&Pin> {
        let mut pins: Vec<_> = self.releases.iter().filter(|pin| pin.api == api).collect();
        pins.sort_by_key(|pin| pin.version);
        pins
    }

    /// Those whose main header a wheel has. Only they can have a library.
    pub fn of_wheels(&self, api: &str) -> Vec<&Pin> {
        self.of(api).into_iter().filter(|pin| pin.is_of_wheels()).collect()
    }

    /// The newest pin of each of an API's main wheels. Each CUDA major has a wheel of its own name.
    pub fn newest_of_each_wheel(&self, api: &str) -> Vec<&Pin> {
        let mut pins = self.of_wheels(api);
        pins.reverse();
        pins.dedup_by_key(|pin| pin.packages[0].name());
        pins.reverse();
        pins
    }

    /// The file's text with the hashes of `pins`, which it has already.
    pub fn text_with_hashes_of(&self, pins: &[Pin]) -> Result<String> {
        self.edited(|entries| {
            for (entry, pinned) in entries.iter_mut().zip(&self.releases) {
                let new = pins.iter().find(|pin| (&pin.api, pin.version) == (&pinned.api, pinned.version));
                let tables = entry["package"].as_array_of_tables_mut().into_iter().flat_map(ArrayOfTables::iter_mut);
                for (table, package) in tables.zip(new.iter().flat_map(|pin| &pin.packages)) {
                    package.set_hashes(table);
                }
            }
        })
    }

    /// The file's text with `pin` in its place.
    pub fn text_with(&self, pin: &Pin) -> Result<String> {
        let next = self.releases.iter().position(|other| (&other.api, other.version) > (&pin.api, pin.version));
        self.edited(|entries| {
            let mut entry = pin.table();
            if let (Some(0), Some(first)) = (next, entries.get_mut(0)) {
                // What stands above the last blank line is the file's own comment, and stays on top.
                let above = first.decor().prefix().and_then(|text| text.as_str()).unwrap_or_default().to_owned();
                let (of_the_file, own) = above.split_at(above.rfind("\n\n").map_or(0, |blank| blank + 2));
                entry.decor_mut().set_prefix(of_the_file);
                first.decor_mut().set_prefix(format!("\n{own}"));
            }
            entries.insert(next.unwrap_or(entries.len()), entry);
        })
    }

    /// Comments, line endings and a byte order mark stay as they are.
    fn edited(&self, edit: impl FnOnce(&mut ArrayOfTables)) -> Result<String> {
        let mut document: DocumentMut = self.text.replace("\r\n", "\n").parse()?;
        let entries = document.entry("release").or_insert(toml_edit::array());
        edit(entries.as_array_of_tables_mut().context("headers/pins.toml must give each release as [[release]]")?);
        let mark = if self.text.starts_with('\u{feff}') { "\u{feff}" } else { "" };
        let newline = if self.text.contains("\r\n") { "\r\n" } else { "\n" };
        Ok(format!("{mark}{}", document.to_string().replace('\n', newline)))
    }
}

impl Pin {
    pub fn is_of_wheels(&self) -> bool {
        self.packages[0].is_wheel()
    }

    /// Checks the packages' names, which is all that can be done before they are fetched.
    pub fn validate_names(&self) -> Result<()> {
        ensure!(!self.packages.is_empty(), "it has no package");
        let mut names = BTreeSet::new();
        for package in self.packages.iter().filter(|package| package.is_wheel() || package.source.is_none()) {
            let (name, _) = package.name_and_version()?;
            // pip makes no difference between these.
            let plain = name.to_lowercase().replace(['_', '.'], "-");
            ensure!(names.insert((plain, package.is_for_windows())), "{name} is named twice");
        }
        Ok(())
    }

    fn validate(&self) -> Result<()> {
        self.validate_names()?;
        for package in &self.packages {
            ensure!(!package.sha256.is_empty(), "{package} has no sha256");
            for (file, hash) in package.sha256.iter().chain(&package.libraries) {
                let inside = Path::new(file).components().all(|part| matches!(part, Component::Normal(_)));
                ensure!(inside, "{file:?} must be a path below the wheel's include folder");
                let is_hash = hash.len() == 64 && hash.bytes().all(|digit| digit.is_ascii_hexdigit());
                ensure!(is_hash, "the sha256 of {file} must be 64 hexadecimal digits, not {hash:?}");
            }
        }
        Ok(())
    }

    fn table(&self) -> Table {
        let packages = self.packages.iter().map(|package| {
            let mut table = Table::new();
            table.extend(package.source.iter().map(|source| ("source", value(source))));
            if package.is_wheel() {
                table["requirement"] = value(&package.requirement);
                table["megabytes"] = value(package.megabytes.cast_signed());
            }
            package.set_hashes(&mut table);
            table
        });
        let mut table = Table::new();
        table["api"] = value(&self.api);
        table["version"] = value(self.version.to_string());
        table.extend(self.cuda.map(|major| ("cuda", value(i64::from(major)))));
        table["package"] = ArrayOfTables::from_iter(packages).into();
        table
    }
}

impl std::fmt::Display for Pin {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.api, self.version)
    }
}

impl std::fmt::Display for Package {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.source.as_ref().filter(|_| !self.is_wheel()).unwrap_or(&self.requirement))
    }
}

impl Package {
    /// One that has not been fetched yet.
    pub fn unhashed(requirement: &str) -> Self {
        Self { requirement: requirement.to_owned(), ..Self::default() }
    }

    pub fn is_wheel(&self) -> bool {
        !self.requirement.is_empty()
    }

    pub fn is_for_windows(&self) -> bool {
        self.requirement.starts_with(WINDOWS)
    }

    pub fn name_and_version(&self) -> Result<(&str, &str)> {
        let plain = |part: &str| {
            part.starts_with(|first: char| first.is_ascii_alphanumeric())
                && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
        };
        match self.requirement.trim_start_matches(WINDOWS).split_once("==") {
            Some((name, version)) if plain(name) && plain(version) => Ok((name, version)),
            _ => bail!("{:?} must name one exact version, as in name==1.2.3", self.requirement),
        }
    }

    pub fn name(&self) -> String {
        self.requirement.trim_start_matches(WINDOWS).split("==").next().unwrap_or_default().to_owned()
    }

    /// The numbers of its version, to compare with another's.
    pub fn numbers(&self) -> Vec<u32> {
        let version = self.requirement.rsplit("==").next().unwrap_or_default();
        version.split('.').map_while(|part| part.parse().ok()).collect()
    }

    /// The name of its folder in the cache.
    pub fn folder(&self) -> Result<String> {
        let system = if self.is_for_windows() { "-windows" } else { "" };
        self.name_and_version().map(|(name, version)| format!("{name}-{version}{system}"))
    }

    fn set_hashes(&self, table: &mut Table) {
        for (key, hashes) in [("sha256", &self.sha256), ("libraries", &self.libraries)] {
            let mut lines = Table::from_iter(hashes.iter().map(|(file, hash)| (file, value(hash))));
            lines.set_dotted(true);
            table[key] = lines.into();
        }
    }
}

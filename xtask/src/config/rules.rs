//! What is special about one API: `headers/<api>.toml`. docs/regenerating.md explains each key.

use super::{Pattern, Search, Table};
use crate::model::Version;
use anyhow::{Context, Result, ensure};
use indexmap::IndexMap;
use serde::Deserialize;
use std::path::Path;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rules {
    /// The stem of the file, and the API's name in pins.toml.
    #[serde(skip)]
    pub api: String,
    pub title: String,
    pub module: String,
    pub headers: Vec<String>,
    pub version_macro: Option<String>,
    #[serde(default)]
    pub release_modules: bool,
    pub status: Option<String>,
    pub libraries: Option<Pattern>,
    pub borrow: Option<Pattern>,
    pub extensions: Option<Pattern>,
    #[serde(rename = "variant")]
    pub variants: Vec<Variant>,
    #[serde(rename = "target")]
    pub targets: Vec<Target>,
    #[serde(default)]
    pub markers: Markers,
    pub vectors: Option<Vectors>,
    #[serde(default)]
    pub imports: Table<String>,
    #[serde(default)]
    pub skip: Table<String>,
    #[serde(default)]
    pub by_hand: Table<Vec<Vec<u32>>>,
    #[serde(default)]
    pub constants: Constants,
    #[serde(default)]
    pub enums: Enums,
    #[serde(default)]
    pub hidden: Table<Hidden>,
    #[serde(default)]
    pub renamed: Table<Renamed>,
    #[serde(default)]
    pub retired: Table<String>,
    #[serde(default)]
    pub frozen: Table<String>,
    pub attributes: Option<Attributes>,
    #[serde(default, rename = "fallback")]
    pub fallbacks: Vec<Fallback>,
}

/// One way to read the headers. The first is how a C program reads them by default.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Variant {
    pub name: String,
    #[serde(default)]
    pub defines: Vec<String>,
    pub feature: Option<String>,
    pub only_if: Option<String>,
}

/// A target to measure layouts on. The first is the one that declarations are read for.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Target {
    pub name: String,
    pub triple: String,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Markers {
    pub deprecated: Search,
    pub since: Search,
    pub since_otherwise: Option<Version>,
    pub section: Search,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Vectors {
    pub names: Pattern,
    pub member: String,
    pub reason: String,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Constants {
    pub heading: Search,
    pub remarks: Search,
    pub headings: Table<Heading>,
    pub types: Table<Typed>,
    pub otherwise: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Heading {
    pub r#type: String,
    pub group: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Typed {
    pub r#type: String,
    #[serde(default)]
    pub listed: bool,
    pub reason: String,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Enums {
    pub flags: Option<Pattern>,
    pub integers: Table<Typed>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Hidden {
    #[serde(default)]
    pub even_alone: bool,
    pub reason: String,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Renamed {
    pub from: String,
    pub reason: String,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Attributes {
    pub enums: Pattern,
    pub spellings: IndexMap<String, String>,
    #[serde(default)]
    pub corrections: Table<Typed>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fallback {
    pub function: Option<Pattern>,
    pub parameter: Option<String>,
    pub returns: Option<String>,
    pub call: String,
    pub then: Option<String>,
}

impl Rules {
    pub fn read(headers: &Path, api: &str) -> Result<Self> {
        Self::parse(api, &super::read(&headers.join(format!("{api}.toml")))?)
    }

    pub fn parse(api: &str, text: &str) -> Result<Self> {
        let mut rules: Self = toml::from_str(text).with_context(|| format!("headers/{api}.toml has a mistake"))?;
        rules.api = api.to_owned();
        ensure!(
            !(rules.headers.is_empty() || rules.variants.is_empty() || rules.targets.is_empty()),
            "{} needs at least one header, one [[variant]] and one [[target]]",
            rules.file()
        );
        Ok(rules)
    }

    /// This file's name, for messages.
    pub fn file(&self) -> String {
        format!("headers/{}.toml", self.api)
    }

    /// C that includes the headers, with a line for each.
    pub fn include_lines(&self) -> String {
        self.headers.iter().map(|header| format!("#include <{header}>\n")).collect()
    }

    pub fn feature(&self, variant: usize) -> Option<&str> {
        self.variants[variant].feature.as_deref()
    }

    /// The entries that nothing has matched so far.
    pub fn unused(&self) -> Vec<&str> {
        let corrections = self.attributes.as_ref().map(|rules| rules.corrections.unused());
        [
            self.imports.unused(),
            self.skip.unused(),
            self.by_hand.unused(),
            self.constants.headings.unused(),
            self.constants.types.unused(),
            self.enums.integers.unused(),
            self.hidden.unused(),
            self.renamed.unused(),
            self.retired.unused(),
            self.frozen.unused(),
            corrections.unwrap_or_default(),
        ]
        .concat()
    }
}

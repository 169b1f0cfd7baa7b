//! What is special about one API: `headers/<api>.toml`. docs/regenerating.md explains each key.

use super::sections::*;
use super::special::{Attributes, Extensions, FirstDriver, Queries, Vectors};
use super::{Answer, LibraryRules, Pattern, Sentences, Table};
use crate::toolkit::search::{description::Description, libraries};
use crate::version::Version;
use anyhow::{Context, Result, ensure};
use indexmap::IndexMap;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::sync::LazyLock;
use xshell::{Shell, cmd};
use xtask::project::Project;

/// libclang gives no error for a target that it does not know, so rustc's list stands in.
static TRIPLES: LazyLock<Option<String>> = LazyLock::new(|| {
    let sh = Shell::new().ok()?;
    cmd!(sh, "rustc --print target-list").read().ok()
});

pub fn include_if_present(header: &str) -> String {
    format!("#if __has_include(<{header}>)\n#include <{header}>\n#endif\n")
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rules {
    /// The stem of the file, and the API's name in pins.toml.
    #[serde(skip)]
    pub api: String,
    pub title: String,
    pub module: String,
    #[serde(default)]
    pub default: bool,
    /// Headers that come first, and whose declarations are not this API's.
    #[serde(default)]
    pub includes: Vec<String>,
    pub headers: Vec<String>,
    /// Headers that those include in some releases, and whose declarations are this API's too.
    #[serde(default)]
    pub included: Vec<String>,
    /// Headers that only the later releases have.
    #[serde(default)]
    pub later_headers: Vec<String>,
    /// Whether the library exports the headers' inline functions too, so that each is bound as an export.
    #[serde(default)]
    pub inlines_are_exports: bool,
    pub version_macro: Option<String>,
    /// What a major and a minor add to a version's number.
    pub version_steps: Option<[u32; 2]>,
    #[serde(default)]
    pub release_modules: bool,
    pub majors: Option<Majors>,
    pub status: Option<String>,
    /// With none, the module is private and has only types for others to import.
    pub library: Option<LibraryRules>,
    /// The API whose module shows these types, behind this one's feature.
    pub part_of: Option<String>,
    pub borrow: Option<Pattern>,
    /// The typedefs of function pointers that are never null.
    pub pointers: Option<Pattern>,
    pub extensions: Option<Extensions>,
    #[serde(default = "one_variant", rename = "variant")]
    pub variants: Vec<Variant>,
    #[serde(default = "one_target", rename = "target")]
    pub targets: Vec<Target>,
    #[serde(default)]
    pub markers: Markers,
    pub vectors: Option<Vectors>,
    #[serde(default)]
    pub imports: Table<String>,
    #[serde(default)]
    pub skip: Table<String>,
    /// The exports that some release declares only for the vendor's own build, with the reason.
    #[serde(default)]
    pub internal: Table<String>,
    #[serde(default)]
    pub by_hand: Table<Vec<Trial>>,
    #[serde(default)]
    pub constants: Constants,
    #[serde(default)]
    pub enums: Enums,
    #[serde(default)]
    pub hidden: Table<Hidden>,
    #[serde(default)]
    pub renamed: Table<Renamed>,
    /// The records whose alignment changes between releases.
    #[serde(default)]
    pub realigned: Table<Realigned>,
    /// A struct that repeats another member for member, and so becomes an alias of that one.
    #[serde(default)]
    pub twins: Table<String>,
    #[serde(default)]
    pub retired: Table<String>,
    /// The names that an earlier release of a major has in another meaning, with what users should know.
    #[serde(default)]
    pub superseded: Table<String>,
    /// The differences that `audit` finds and that need no pin, with the reason.
    #[serde(default)]
    pub handled: Table<String>,
    pub drivers: Option<BTreeMap<Version, FirstDriver>>,
    pub attributes: Option<Attributes>,
    pub queries: Option<Queries>,
    #[serde(default)]
    pub structs: Structs,
    /// The struct that each initialiser macro fills.
    #[serde(default)]
    pub initialisers: Table<String>,
    /// The constant that a struct's `Default` gives each of these members.
    #[serde(default)]
    pub defaults: Table<IndexMap<String, String>>,
    /// The typedefs and members whose C type depends on the system, with the reason.
    #[serde(default)]
    pub by_system: Table<String>,
    #[serde(default)]
    pub absent: Table<Answer>,
    #[serde(default)]
    pub docs: Docs,
    #[serde(skip)]
    pub sentences: Sentences,
}

impl Rules {
    pub fn read(project: &Project, api: &str) -> Result<Self> {
        let rules = Self::parse(api, &super::read(&project.headers().join(format!("{api}.toml")))?)?;
        Ok(Self { sentences: Sentences::read(&project.headers().join("reference").join(api))?, ..rules })
    }

    pub fn parse(api: &str, text: &str) -> Result<Self> {
        let mut rules: Self = toml::from_str(text).with_context(|| format!("headers/{api}.toml has a mistake"))?;
        rules.api = api.to_owned();
        rules.validate().with_context(|| format!("headers/{api}.toml has a mistake"))?;
        Ok(rules)
    }

    /// What can be checked without the headers.
    fn validate(&self) -> Result<()> {
        let is_plain = |name: &str| Pattern::new("[a-z][a-z0-9_]*").is_ok_and(|plain| plain.matches(name));
        ensure!(is_plain(&self.api), "its name becomes a feature, and must be lower-case letters, digits and _");
        ensure!(
            is_plain(&self.module) && self.module.ends_with("_sys"),
            "module = {:?} must be a lower-case name that ends in _sys",
            self.module
        );
        ensure!(
            !(self.headers.is_empty() || self.variants.is_empty() || self.targets.is_empty()),
            "it needs at least one header, one [[variant]] and one [[target]]"
        );
        ensure!(self.version_steps.is_none_or(|steps| !steps.contains(&0)), "version_steps cannot have a 0");
        ensure!(
            !self.release_modules || self.majors.is_none(),
            "it can have release_modules or [majors], and not both"
        );
        for Target { name, triple, .. } in &self.targets {
            let is_known = TRIPLES.as_ref().is_none_or(|known| known.lines().any(|line| line == triple));
            ensure!(is_known, "triple = {triple:?} of the target {name} is not in `rustc --print target-list`");
        }
        ensure!(self.library.is_none() || self.status.is_some(), "[library] needs the key status");
        Ok(())
    }

    /// The environment variable for this API's `LIBRARY`, `INCLUDE` or `RELEASE`.
    pub fn variable(&self, what: &str) -> String {
        format!("GPU_FFI_{}_{what}", self.api.to_uppercase())
    }

    /// Whether its versions are its releases'. Otherwise the headers mark those of a specification.
    pub fn has_releases(&self) -> bool {
        !self.markers.since.is_set()
    }

    /// Whether its declarations hold only where pointers have 64 bits.
    pub fn needs_64_bits(&self) -> bool {
        self.targets.iter().all(Target::is_for_64_bits)
    }

    /// Whether its declarations hold on Windows.
    pub fn is_for_windows(&self) -> bool {
        self.targets.iter().any(|target| !target.cfg.contains("not(windows)"))
    }

    /// Whether users see its items. Those of any other module are tested through the modules that import them.
    pub fn is_public(&self) -> bool {
        self.library.is_some() || self.part_of.is_some()
    }

    /// Whether the pinned wheels hold its library.
    pub fn pins_libraries(&self) -> bool {
        self.library.as_ref().is_some_and(|library| library.pinned.is_some())
    }

    /// Its row in the crate's table of the toolkit's libraries.
    pub fn row(&self) -> Option<&'static Description> {
        libraries::ALL.iter().copied().find(|row| row.names.variable == self.variable("LIBRARY"))
    }

    /// The headers whose declarations are this API's, in any variant.
    pub fn own_headers(&self) -> impl Iterator<Item = &String> {
        self.headers.iter().chain(self.variants.iter().flat_map(|variant| &variant.headers))
    }

    /// This file's name, for messages.
    pub fn file(&self) -> String {
        format!("headers/{}.toml", self.api)
    }

    /// C that includes a variant's headers, with a line for each.
    pub fn include_lines(&self, variant: usize) -> String {
        let headers = self.includes.iter().chain(&self.headers).chain(&self.variants[variant].headers);
        let lines = headers.map(|header| format!("#include <{header}>\n"));
        lines.chain(self.later_headers.iter().map(|header| include_if_present(header))).collect()
    }

    pub fn own_feature(&self) -> String {
        self.api.replace('_', "-")
    }

    /// Its own feature, and those of its variants.
    pub fn features(&self) -> Vec<String> {
        [self.own_feature()].into_iter().chain(self.variant_features().map(String::from)).collect()
    }

    pub fn variant_features(&self) -> impl Iterator<Item = &str> {
        self.variants.iter().filter_map(|variant| variant.feature.as_deref())
    }

    pub fn feature(&self, variant: usize) -> Option<&str> {
        self.variants[variant].feature.as_deref()
    }

    /// The entries that nothing has matched so far.
    pub fn unused(&self) -> Vec<&str> {
        let attributes =
            self.attributes.iter().flat_map(|rules| [rules.corrections.unused(), rules.spellings.unused()]);
        let queries =
            self.queries.iter().flat_map(|rules| [&rules.spellings, &rules.types, &rules.unknown].map(Table::unused));
        let extensions = self.extensions.iter().map(|rules| rules.listed_as.unused());
        [
            self.imports.unused(),
            self.skip.unused(),
            self.internal.unused(),
            self.by_hand.unused(),
            self.constants.headings.unused(),
            self.constants.types.unused(),
            self.enums.integers.unused(),
            self.hidden.unused(),
            self.renamed.unused(),
            self.realigned.unused(),
            self.twins.unused(),
            self.retired.unused(),
            self.superseded.unused(),
            self.defaults.unused(),
            self.constants.also_listed.unused(),
            self.markers.since_by_name.unused(),
            self.initialisers.unused(),
            self.by_system.unused(),
            self.absent.unused(),
            self.docs.manual.unused(),
            self.docs.manual_of_types.unused(),
            self.docs.topics.unused(),
        ]
        .into_iter()
        .chain(attributes)
        .chain(queries)
        .chain(extensions)
        .flatten()
        .collect()
    }
}

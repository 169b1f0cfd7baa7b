//! The tables of a rules file that any API may have, but for `[library]`.

use super::{Marker, Pattern, Table};
use crate::version::Version;
use serde::Deserialize;

/// One way to read the headers. The first is how a C program reads them by default.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Variant {
    pub name: String,
    #[serde(default)]
    pub language: Language,
    #[serde(default)]
    pub defines: Vec<String>,
    /// Headers that only this variant reads.
    #[serde(default)]
    pub headers: Vec<String>,
    pub feature: Option<String>,
    /// Whether the vendor may still change what it declares, so that nothing is promised.
    #[serde(default)]
    pub provisional: bool,
    pub only_if: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
pub enum Language {
    #[default]
    C,
    #[serde(rename = "C++")]
    Cpp,
}

/// A target to measure layouts on. The first is the one that declarations are read for.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Target {
    pub name: String,
    pub triple: String,
    /// The Rust targets that have its layouts.
    pub cfg: String,
}

impl Target {
    /// Whether only Rust's targets of 64 bits have its layouts.
    pub fn is_for_64_bits(&self) -> bool {
        self.cfg == ONLY_64_BITS || self.cfg.starts_with(&format!("all({ONLY_64_BITS},"))
    }
}

const ONLY_64_BITS: &str = "target_pointer_width = \"64\"";

pub fn one_variant() -> Vec<Variant> {
    vec![Variant { name: "public".into(), ..Variant::default() }]
}

pub fn one_target() -> Vec<Target> {
    let (triple, cfg) = ("x86_64-unknown-linux-gnu".into(), ONLY_64_BITS.into());
    vec![Target { name: "64bit".into(), triple, cfg }]
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Structs {
    /// Those whose tag changes between releases, and which therefore go by their typedef alone.
    pub untagged: Option<Pattern>,
    /// Those that can never gain a member.
    pub complete: Option<Pattern>,
    pub eq: Option<Pattern>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Docs {
    /// The vendor's guide to installing the library.
    pub installing: Option<String>,
    /// A function's page in the vendor's manual.
    pub manual: Table<String>,
    /// The same for an enum or a struct.
    pub manual_of_types: Table<String>,
    /// The functions, structs and constants that should have a sentence in headers/reference/. A type stands for its constants.
    pub explained: Option<Pattern>,
    /// Those among them that need none.
    pub unexplained: Option<Pattern>,
    /// Titles, by a function's Doxygen group, its name or its header.
    pub topics: Table<String>,
    /// The enum or the constants that go in a function's `flags`.
    pub flags: Table<Takes>,
    /// The same for a `function.parameter`, a `Struct.member`, an attribute or a typedef.
    pub takes: Table<Takes>,
    /// The type of an attribute's value, where no comment gives it.
    pub values: Table<String>,
    pub notes: Table<String>,
}

#[derive(Debug, Deserialize)]
#[serde(untagged, expecting = "a pattern, or 0")]
pub enum Takes {
    /// The enums or constants that match.
    Items(Pattern),
    /// This number alone.
    Only(u32),
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Markers {
    pub deprecated: Marker,
    pub since: Marker,
    pub since_otherwise: Option<Version>,
    /// Where the header marks nothing, and `since_otherwise` is wrong.
    pub since_by_name: Table<Version>,
    pub section: Marker,
    pub deprecated_since: Marker,
    pub value_type: Marker,
    pub value_member: Marker,
    pub value_record: Marker,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Constants {
    pub heading: Marker,
    pub remarks: Marker,
    pub headings: Table<Heading>,
    pub types: Table<Typed>,
    pub otherwise: Option<String>,
    /// A second table of names for a constant.
    pub also_listed: Table<String>,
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
    /// Those that say what a `void *` with no size points to.
    pub sized: Option<Pattern>,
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
#[serde(untagged, deny_unknown_fields, expecting = "{ split, root }, or { harmless }")]
pub enum Realigned {
    /// A type for each alignment, in a module whose name starts with `split`. The root keeps the alignment `root`.
    Split { split: String, root: u64 },
    /// One type with the largest alignment, and the reason why that misplaces nothing.
    Harmless { harmless: String },
}

/// With this table, each CUDA major gets a module, and a name may mean something else in each.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Majors {
    /// The newest major when the crate first released this table. A name that differs between the majors up to this one
    /// is only in their modules. The root has released any other, and keeps it when a later major changes it.
    pub up_to: u32,
    /// The constants that only count or bound something. The root has their newest values.
    pub counts: Option<Pattern>,
    /// The structs whose exact size matters, because callers pass arrays of them.
    pub in_arrays: Option<Pattern>,
    /// The imported structs that their own module has for each major.
    pub imported: Option<Pattern>,
    /// The functions that some major's library exports, though its header does not declare them. Nothing tells what such
    /// an export takes, so it is never called. A test compares this with the pinned libraries.
    pub exported_undeclared: Option<Pattern>,
}

/// One use of a function-like macro, for the probe to compare with C's.
#[derive(Debug, Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "a list of numbers, or { c, rust }")]
pub enum Trial {
    Arguments(Vec<u32>),
    /// For a macro that pastes names together, which Rust cannot.
    Expressions {
        c: String,
        rust: String,
    },
}

/// One value, as each language writes it.
#[derive(Clone, Debug)]
pub struct Expression {
    pub c: String,
    pub rust: String,
}

impl Trial {
    pub fn of(&self, name: &str) -> Expression {
        match self {
            Self::Expressions { c, rust } => Expression { c: c.clone(), rust: rust.clone() },
            Self::Arguments(numbers) => {
                let call = |suffix| {
                    let arguments: Vec<_> = numbers.iter().map(|number| format!("{number}{suffix}")).collect();
                    format!("{name}({})", arguments.join(", "))
                };
                Expression { c: call("u"), rust: call("") }
            }
        }
    }
}

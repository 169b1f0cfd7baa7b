//! The tables of a rules file that serve one API. The modules in `special` explain each.

use super::sections::Typed;
use super::{Marker, Pattern, Table};
use serde::Deserialize;

/// The functions that a platform gives, and no library exports.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Extensions {
    pub functions: Pattern,
    /// What follows an extension's name in the macro for its version.
    pub version_suffix: String,
    /// The name that platforms list, where it is not the header's.
    #[serde(default)]
    pub listed_as: Table<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Queries {
    /// The types of the constants that are queries.
    pub groups: Pattern,
    /// A file of the pinned wheels that gives types, and what finds a name and its type there.
    pub source: String,
    pub entry: Marker,
    /// C's way to write the source's types, as `size_t` or `char[]`.
    pub spellings: Table<String>,
    /// These outrank the source.
    pub types: Table<String>,
    /// Those that a caller only sets.
    pub only_set: Pattern,
    /// Those that get no type, with the reason. This outranks the source.
    pub unknown: Table<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Vectors {
    pub names: Pattern,
    pub member: String,
    pub reason: String,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Attributes {
    pub enums: Pattern,
    pub spellings: Table<String>,
    #[serde(default)]
    pub corrections: Table<Typed>,
}

/// The first driver that has a pinned release's numbers for NVML's fields, such as `580.82`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FirstDriver {
    pub linux: String,
    pub windows: String,
    /// An earlier driver that came with no header, and so may have either release's numbers.
    pub unsure_from: Option<String>,
}

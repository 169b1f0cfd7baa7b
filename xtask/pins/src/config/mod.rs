//! The files in headers/ that people edit.

mod library;
mod pattern;
mod pins;
mod rules;
mod sections;
mod sentences;
mod since;
mod special;
mod symbols;
mod wheels;

pub use library::{Answer, LibraryRules, VersionForm};
pub use pattern::{Marker, Pattern, Table};
pub use pins::{PINS, Package, Pin, Pins};
pub use rules::{Rules, include_if_present};
pub use sections::{Expression, Language, Majors, Realigned, Takes, Target, Variant};
pub use sentences::Sentences;
pub use since::FirstReleases;
pub use special::{FirstDriver, Queries};
pub use symbols::SymbolOrder;
pub use wheels::{PinnedFile, mistakes, part_matches};

use anyhow::{Context, Result};
use std::{fs, path::Path};

fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {} as UTF-8 text", path.display()))
}

//! What only one API has. The stages know nothing of these, and [`crate::reading`] adds them.

mod attributes;
mod extensions;
mod fields;
mod parameters;
mod queries;
mod value_sizes;
mod vectors;

pub use fields::read as read_fields;

use crate::emit::SourceFile;
use crate::merge::Bindings;
use crate::model::Release;
use anyhow::Result;
use pins::config::Rules;
use std::path::PathBuf;

/// Changes what one variant of the headers declares, before its anonymous types are named.
pub fn adjust(rules: &Rules, release: &mut Release) {
    parameters::forget_imported_definitions(rules, release);
    vectors::reduce(rules, release);
}

/// Adds to a release that has been read whole.
pub fn complete(rules: &Rules, includes: &[PathBuf], release: &mut Release) -> Result<()> {
    read_fields(rules, release);
    extensions::read(rules, release);
    attributes::read(rules, release)?;
    queries::read(rules, includes, release)
}

/// The files that they add to a module.
pub fn parts(api: &Bindings) -> Result<Vec<SourceFile>> {
    Ok(vec![
        SourceFile::inner("attributes", attributes::emit(api)),
        SourceFile::inner("extensions", extensions::emit(api)),
        SourceFile::inner("fields", fields::emit(api)?),
        SourceFile::inner("queries", queries::emit(api)?),
        SourceFile::inner("value_sizes", value_sizes::emit(api)?),
        SourceFile::inner("vectors", vectors::emit(api)),
    ])
}

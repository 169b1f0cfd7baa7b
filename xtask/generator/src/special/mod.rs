//! What only one API has. The stages know nothing of these, and [`crate::inputs`] adds them.

mod attributes;
mod extensions;
mod queries;
mod vectors;

use crate::config::Rules;
use crate::emit::Part;
use crate::merge::Api;
use crate::model::Release;
use anyhow::Result;
use std::path::PathBuf;

/// Changes what one variant of the headers declares, before its anonymous types are named.
pub fn adjust(rules: &Rules, release: &mut Release) {
    vectors::reduce(rules, release);
}

/// Adds to a release that has been read whole.
pub fn complete(rules: &Rules, includes: &[PathBuf], release: &mut Release) -> Result<()> {
    attributes::read(rules, release)?;
    queries::read(rules, includes, release)
}

/// The files that they add to a module.
pub fn parts(api: &Api) -> Result<Vec<Part>> {
    Ok(vec![
        Part::inner("attributes", attributes::emit(api)),
        Part::inner("extensions", extensions::emit(api)),
        Part::inner("queries", queries::emit(api)?),
        Part::inner("vectors", vectors::emit(api)),
    ])
}

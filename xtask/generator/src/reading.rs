//! Reads pinned headers into releases.

use crate::model::{Items, Release};
use crate::{parse, special};
use anyhow::{Context, Result, ensure};
use pins::config::{FirstReleases, Pin, Rules};
use pins::inputs::Inputs;
use rayon::prelude::*;
use std::collections::BTreeSet;

/// The releases of each chosen API.
pub fn all_releases(inputs: &Inputs) -> Result<Vec<Vec<Release>>> {
    all_or_every_error(inputs.chosen().into_par_iter().map(|rules| releases(inputs, rules)).collect())
}

/// Every pinned release of an API, oldest first.
pub fn releases(inputs: &Inputs, rules: &Rules) -> Result<Vec<Release>> {
    let pins = inputs.pins.of(&rules.api);
    eprintln!("Reading {} ({} pinned)", rules.api, pins.len());
    all_or_every_error(pins.into_par_iter().map(|pin| release(inputs, rules, pin)).collect())
}

pub fn release(inputs: &Inputs, rules: &Rules, pin: &Pin) -> Result<Release> {
    let includes = inputs.includes(pin)?;
    let mut release = parse::release(rules, pin.version, &includes, special::adjust)?;
    special::complete(rules, &includes, &mut release).with_context(|| format!("cannot read {pin}"))?;
    release.cuda = inputs.cuda_of(&inputs.with_libraries(pin)?);
    if let Some(first) = FirstReleases::read(&inputs.project, &rules.api)? {
        backdate(&mut release.types, &first, pin);
        backdate(&mut release.functions, &first, pin);
        backdate(&mut release.inlines, &first, pin);
        backdate(&mut release.constants, &first, pin);
    }
    Ok(release)
}

fn backdate<T>(items: &mut Items<T>, first: &FirstReleases, pin: &Pin) {
    for (name, item) in items {
        item.notes.since = first.0.get(name).copied().filter(|&first| first < pin.version).or(item.notes.since);
    }
}

/// A problem that many releases share is reported for the first.
fn all_or_every_error<T>(results: Vec<Result<T>>) -> Result<Vec<T>> {
    let mut seen = BTreeSet::new();
    let errors = results.iter().filter_map(|result| result.as_ref().err());
    let errors: Vec<_> =
        errors.filter(|error| seen.insert(error.root_cause().to_string())).map(|error| format!("{error:#}")).collect();
    ensure!(errors.is_empty(), "{}", errors.join("\n"));
    results.into_iter().collect()
}

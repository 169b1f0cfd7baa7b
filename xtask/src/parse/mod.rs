//! The second stage: reads one release's headers into the model.
//!
//! libclang, through bindgen, decides every type and value. The text is scanned only for
//! what a compiler discards: which macros exist, the comments, and the branches not taken.

mod account;
mod attributes;
mod clang;
mod declarations;
mod inlines;
mod macros;
mod measure;
mod naming;
mod scan;

pub use clang::{clang_arguments, require_libclang};

use crate::config::Rules;
use crate::model::{Items, Release, Version};
use anyhow::{Context, Result};
use clang::Reader;
use scan::Scan;
use std::path::PathBuf;

pub fn release(rules: &Rules, version: Version, includes: &[PathBuf]) -> Result<Release> {
    read(rules, version, includes).with_context(|| format!("cannot read {} {version}", rules.title))
}

fn read(rules: &Rules, version: Version, includes: &[PathBuf]) -> Result<Release> {
    let reader = Reader::new(rules, includes)?;
    let scan = Scan::new(rules, &reader.headers, &reader.sources()?)?;
    let mut release = Release { version, sources: scan.files.clone(), ..Release::default() };
    for variant in 0..rules.variants.len() {
        let bindings = reader.declarations(variant, &macros::expansion_probes(rules, &scan))?;
        let mut found = declarations::read(&bindings, variant)?;
        naming::settle(rules, &scan, &mut found.release)?;
        attributes::annotate(rules, &found.comments, &mut found.release)?;
        add_new(&mut release.types, found.release.types);
        add_new(&mut release.functions, found.release.functions);
        add_new(&mut release.constants, found.release.constants);
        let numbers = macros::classify(rules, &scan, &found.expansions, variant, &mut release)?;
        measure::layouts_and_values(rules, &reader, &scan, variant, &numbers, &mut release)?;
    }
    inlines::read(rules, &scan, &mut release)?;
    account::for_everything(rules, &scan, &mut release)?;
    Ok(release)
}

fn add_new<T>(known: &mut Items<T>, found: Items<T>) {
    for (name, item) in found {
        known.entry(name).or_insert(item);
    }
}

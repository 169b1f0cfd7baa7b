//! The second stage: reads one release's headers into the model.
//!
//! libclang, through bindgen, decides every type and value. The text is scanned only for
//! what a compiler discards: which macros exist, the comments, and the branches not taken.

mod account;
mod clang;
mod comments;
mod declarations;
mod evaluate;
mod initialisers;
mod inlines;
mod macros;
mod measure;
mod naming;
mod packing;
mod scan;
mod tokens;
mod twins;
mod variables;

pub use clang::{clang_arguments, find, require_libclang};

use crate::model::{Items, Release, Version};
use anyhow::{Context, Result};
use clang::Reader;
use indexmap::IndexMap;
use pins::config::Rules;
use scan::Scan;
use std::path::PathBuf;

/// What cannot be read is left out, and is among the release's `problems`.
/// `adjust` may change what each variant declares, before its anonymous types are named.
pub fn release(rules: &Rules, version: Version, includes: &[PathBuf], adjust: Adjust) -> Result<Release> {
    read(rules, version, includes, adjust).with_context(|| format!("cannot read {} {version}", rules.title))
}

type Adjust = fn(&Rules, &mut Release);

fn read(rules: &Rules, version: Version, includes: &[PathBuf], adjust: Adjust) -> Result<Release> {
    let reader = Reader::new(rules, includes)?;
    let scan = Scan::new(rules, &reader.headers, &reader.includes()?)?;
    let mut release = Release { version, cuda: version.major, ..Release::default() };
    let mut problems = Problems::default();
    for variant in 0..rules.variants.len() {
        let bindings = reader.declarations(variant, &macros::expansion_probes(rules, &scan), &release)?;
        let mut found = declarations::read(rules, &bindings, variant, &mut problems);
        naming::settle(rules, &scan, &mut found.release, adjust)?;
        comments::annotate(rules, &mut found.release);
        release.comments.extend(found.release.comments);
        add_new(&mut release.types, found.release.types);
        add_new(&mut release.functions, found.release.functions);
        add_new(&mut release.constants, found.release.constants);
        let reading = Reading { rules, reader: &reader, scan: &scan, variant };
        let numbers = macros::classify(&reading, &found.expansions, &mut release, &mut problems);
        measure::layouts_and_values(&reading, numbers, &mut release, &mut problems)?;
        initialisers::read(&reading, &found.expansions, &mut release, &mut problems);
    }
    release.sources = reader.files_read();
    inlines::read(rules, &scan, &mut release, &mut problems);
    variables::settle(rules, &scan, &mut release, &mut problems);
    account::for_every_name(rules, &scan, &mut release, &mut problems);
    account::for_every_type(rules, &mut release, &mut problems);
    packing::settle(&mut release);
    twins::unite(rules, &mut release)?;
    release.problems = problems.0;
    Ok(release)
}

/// One variant of one release.
struct Reading<'a> {
    rules: &'a Rules,
    reader: &'a Reader<'a>,
    scan: &'a Scan,
    variant: usize,
}

/// The first problem with each name, so that one run reports them all.
#[derive(Default)]
struct Problems(IndexMap<String, String>);

impl Problems {
    fn add(&mut self, name: &str, message: impl ToString) {
        self.0.entry(name.to_owned()).or_insert_with(|| message.to_string());
    }

    fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }
}

/// The advice for most problems.
fn skip_it(rules: &Rules) -> String {
    format!("List it under [skip] in {}, with the reason", rules.file())
}

fn add_new<T>(known: &mut Items<T>, found: Items<T>) {
    for (name, item) in found {
        known.entry(name).or_insert(item);
    }
}

//! The lists of APIs inside files that people write. Everything else in those files stays as it is.

use crate::config::Rules;
use anyhow::{Context, Result};
use std::collections::{BTreeMap, BTreeSet};

/// The feature that compiles the search for a library's `files`.
const SEARCH_FEATURE: &str = "toolkit";
const LIST_START: &str = "// `cargo xtask regen` writes this list of APIs.";
const LIST_END: &str = "// End of the list.";

/// src/lib.rs, with a module for each API.
pub fn crate_root(text: &str, all: &[Rules]) -> Result<String> {
    let marked = text.split_once(LIST_START).and_then(|(before, rest)| Some((before, rest.split_once(LIST_END)?.1)));
    let (before, after) =
        marked.with_context(|| format!("src/lib.rs needs the lines {LIST_START:?} and {LIST_END:?}"))?;
    let modules: BTreeMap<_, _> = all.iter().map(|rules| (&rules.module, rules)).collect();
    let lines = modules.into_iter().map(|(module, rules)| {
        let visibility = if rules.library.is_some() { "pub " } else { "" };
        format!("#[cfg(feature = {:?})]\n{visibility}mod {module};\n", rules.api)
    });
    Ok(format!("{before}{LIST_START}\n{}{LIST_END}{after}", lines.collect::<String>()))
}

/// Cargo.toml, with the features that the rules give.
pub fn crate_manifest(text: &str, all: &[Rules]) -> Result<String> {
    with_features(text, features(all)?)
}

/// The manifest of a package that has each of the crate's features, and all of them by default.
pub fn tests_manifest(text: &str, all: &[Rules]) -> Result<String> {
    let mut features = features(all)?;
    features.insert("log".into(), BTreeSet::new());
    for (feature, needs) in &mut features {
        needs.insert(format!("gpu-ffi/{feature}"));
    }
    features.insert("default".into(), features.keys().filter(|&feature| feature != "default").cloned().collect());
    with_features(text, features)
}

/// Each feature, with those that it turns on.
type Features = BTreeMap<String, BTreeSet<String>>;

fn features(all: &[Rules]) -> Result<Features> {
    let mut features = Features::new();
    for rules in all {
        let needs = features.entry(rules.api.clone()).or_default();
        for (_, module) in rules.imports.entries() {
            let other = all.iter().find(|other| other.module == *module);
            let unknown = || format!("[imports] in {} names {module}, which is no pinned API's module", rules.file());
            needs.insert(other.with_context(unknown)?.api.clone());
        }
        needs.extend(rules.pins_libraries().then(|| SEARCH_FEATURE.into()));
        for feature in rules.variant_features() {
            features.entry(feature.into()).or_default().insert(rules.api.clone());
        }
        features.entry("default".into()).or_default().extend(rules.default.then(|| rules.api.clone()));
    }
    Ok(features)
}

fn with_features(text: &str, features: Features) -> Result<String> {
    let mut manifest: toml_edit::DocumentMut = text.parse().context("a Cargo.toml has a mistake")?;
    for (feature, needs) in features {
        let entry = &mut manifest["features"][&feature];
        let listed =
            entry.as_array().map(|listed| listed.iter().filter_map(|need| Some(need.as_str()?.to_owned())).collect());
        if listed.as_ref() != Some(&needs) {
            *entry = toml_edit::value(toml_edit::Array::from_iter(needs));
        }
    }
    Ok(manifest.to_string())
}

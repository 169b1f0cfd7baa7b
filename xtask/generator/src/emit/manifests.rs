//! The lists of APIs inside files that people write. Everything else in those files stays as it is.

use anyhow::{Context, Result};
use pins::config::Rules;
use std::collections::{BTreeMap, BTreeSet};

/// The feature that finds the toolkit's libraries. A default one is found without it.
const SEARCH: &str = "search";
/// The feature for the types that the toolkit's libraries share.
const TOOLKIT: &str = "toolkit";
const LIST_START: &str = "// `cargo xtask regen` writes this list of APIs.";
const LIST_END: &str = "// End of the list.";

/// src/lib.rs, with a module for each API.
pub fn crate_root(text: &str, all: &[Rules]) -> Result<String> {
    let marked = text.split_once(LIST_START).and_then(|(before, rest)| Some((before, rest.split_once(LIST_END)?.1)));
    let (before, after) =
        marked.with_context(|| format!("src/lib.rs needs the lines {LIST_START:?} and {LIST_END:?}"))?;
    let modules: BTreeMap<_, _> = all.iter().map(|rules| (&rules.module, rules)).collect();
    let lines = modules.into_iter().map(|(module, rules)| {
        // Users reach the items of a module that has no library through the modules that import them.
        let hidden = if rules.library.is_some() { "" } else { "#[doc(hidden)]\n" };
        format!("#[cfg(feature = {:?})]\n{hidden}pub mod {module};\n", rules.own_feature())
    });
    Ok(format!("{before}{LIST_START}\n{}{LIST_END}{after}", lines.collect::<String>()))
}

/// Cargo.toml, with the features that the rules give. A new example whose name starts with an API's needs that feature.
pub fn crate_manifest(text: &str, all: &[Rules], examples: &[String]) -> Result<String> {
    let mut manifest: toml_edit::DocumentMut = with_features(text, features(all)?)?.parse()?;
    let Some(listed) = manifest["example"].as_array_of_tables_mut() else { return Ok(manifest.to_string()) };
    for name in examples {
        let is_listed = listed.iter().any(|example| example["name"].as_str() == Some(name));
        if let Some(rules) = all.iter().find(|rules| !is_listed && name.starts_with(&format!("{}_", rules.api))) {
            let needs = toml_edit::Array::from_iter([rules.own_feature()]);
            listed.push(toml_edit::Table::from_iter([
                ("name", toml_edit::value(name)),
                ("required-features", toml_edit::value(needs)),
            ]));
        }
    }
    Ok(manifest.to_string())
}

/// The manifest of a package that has each of the crate's features, and all of them by default.
pub fn tests_manifest(text: &str, all: &[Rules]) -> Result<String> {
    let mut features = features(all)?;
    features.extend(["abi-check", "log"].map(|feature| (feature.into(), BTreeSet::new())));
    for (feature, needs) in &mut features {
        needs.insert(format!("gpu-ffi/{feature}"));
    }
    // With the very features of `--all-features`, cargo compiles the crate once for both packages.
    let all =
        features.keys().map(|feature| if feature == "default" { "gpu-ffi/default".into() } else { feature.clone() });
    features.insert("default".into(), all.collect());
    with_features(text, features)
}

/// Each feature, with those that it turns on.
type Features = BTreeMap<String, BTreeSet<String>>;

fn features(all: &[Rules]) -> Result<Features> {
    let mut features = Features::from([(SEARCH.into(), BTreeSet::new())]);
    for rules in all {
        let needs = features.entry(rules.own_feature()).or_default();
        needs.extend(rules.part_of.clone());
        for (_, module) in rules.imports.entries().filter(|(_, module)| module.ends_with("_sys")) {
            let other = all.iter().find(|other| other.module == *module);
            let unknown = || format!("[imports] in {} names {module}, which is no pinned API's module", rules.file());
            needs.insert(other.with_context(unknown)?.own_feature());
        }
        needs.extend(rules.pins_libraries().then(|| TOOLKIT.into()));
        needs.extend((rules.pins_libraries() && !rules.default).then(|| SEARCH.into()));
        for feature in rules.variant_features() {
            features.entry(feature.into()).or_default().insert(rules.own_feature());
        }
        features.entry("default".into()).or_default().extend(rules.default.then(|| rules.own_feature()));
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

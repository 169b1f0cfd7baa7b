//! Asks pip which pins have a newer wheel, for each CUDA major that is pinned.

use crate::config::{Package, Pin, Rules};
use crate::inputs::Inputs;
use anyhow::Result;
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

/// The newest wheels of a pin's packages, of which the first is newer than the pin's.
pub struct Newer {
    /// It is `None` where the wheel's version does not tell, as for OpenCL's headers in a compiler's wheel.
    pub release: Option<String>,
    /// As `cargo xtask pin` takes them.
    pub wheels: Vec<String>,
}

/// The newest pin of each wheel of the chosen APIs, with what is newer. An API comes after those that it imports from.
pub fn find(inputs: &Inputs) -> Result<Vec<(&Pin, Option<Newer>)>> {
    let (pip, command) = (&inputs.cache.pip, inputs.cache.pip.find()?);
    let mut apis = inputs.chosen();
    apis.sort_by_cached_key(|rules| depth_of_imports(inputs, rules));
    let of_api = |rules: &Rules| inputs.pins.newest_of_each_wheel(&rules.api);
    let pins =
        Vec::from_iter(apis.into_iter().flat_map(|rules| of_api(rules).into_iter().map(move |pin| (rules, pin))));
    let names: BTreeSet<_> = pins.iter().flat_map(|(_, pin)| &pin.packages).map(Package::name).collect();
    let newest = |name: String| {
        let requirement = format!("{name}=={}", pip.versions(command, &name)?[0]);
        Ok((name, Package::unhashed(&requirement)))
    };
    let newest = names.into_par_iter().map(newest).collect::<Result<_>>()?;
    Ok(pins.into_iter().map(|(rules, pin)| (pin, newer(rules, pin, &newest))).collect())
}

/// The length of the longest chain of imports that starts at an API. Cargo's features allow no circle.
fn depth_of_imports(inputs: &Inputs, rules: &Rules) -> usize {
    let imported =
        inputs.rules.iter().filter(|other| rules.imports.entries().any(|(_, module)| *module == other.module));
    imported.map(|other| 1 + depth_of_imports(inputs, other)).max().unwrap_or_default()
}

/// The first wheel has the API's main header, and so decides whether there is anything new.
fn newer(rules: &Rules, pin: &Pin, newest: &BTreeMap<String, Package>) -> Option<Newer> {
    let numbers = newest[&pin.packages[0].name()].numbers();
    if numbers <= pin.packages[0].numbers() {
        return None;
    }
    let is_an_update = numbers.starts_with(&[pin.version.major, pin.version.minor]);
    let release: Vec<_> = numbers.iter().take(if is_an_update { 3 } else { 2 }).map(u32::to_string).collect();
    let newest_of = |package: &Package| {
        let system = if package.is_for_windows() { "windows:" } else { "" };
        format!("{system}{}", newest[&package.name()])
    };
    let wheels = pin.packages.iter().map(newest_of).collect();
    Some(Newer { release: rules.has_releases().then(|| release.join(".")), wheels })
}

//! `cargo xtask outdated`: asks pip which APIs have newer wheels.

use crate::config::{Pin, Rules};
use crate::inputs::Inputs;
use anyhow::Result;
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

pub fn run(inputs: &Inputs) -> Result<()> {
    report(inputs)?.iter().for_each(|line| println!("{line}"));
    Ok(())
}

/// What to say of each API's newest pin.
pub fn report(inputs: &Inputs) -> Result<Vec<String>> {
    let (pip, command) = (&inputs.cache.pip, inputs.cache.pip.find()?);
    let pins: Vec<_> =
        inputs.chosen().into_iter().filter_map(|rules| Some((rules, inputs.pins.of(&rules.api).pop()?))).collect();
    let packages = pins.iter().flat_map(|(_, pin)| &pin.packages);
    let names = packages.map(|package| Ok(package.name_and_version()?.0)).collect::<Result<BTreeSet<_>>>()?;
    let newest = names.into_par_iter().map(|name| Ok((name, pip.newest(command, name)?))).collect::<Result<_>>()?;
    pins.into_iter().map(|(rules, pin)| advice(rules, pin, &newest)).collect()
}

/// The first wheel has the API's main header, and so decides whether there is anything new.
fn advice(rules: &Rules, pin: &Pin, newest: &BTreeMap<&str, String>) -> Result<String> {
    let (name, pinned) = pin.packages[0].name_and_version()?;
    let numbers = |version: &str| version.split('.').map_while(|part| part.parse::<u64>().ok()).collect::<Vec<_>>();
    if numbers(&newest[name]) <= numbers(pinned) {
        return Ok(format!("{pin} is the newest."));
    }
    let release = match rules.has_releases() {
        true => newest[name].split('.').take(2).collect::<Vec<_>>().join("."),
        false => "<release>".into(),
    };
    let mut command = format!("cargo xtask pin {} {release}", pin.api);
    for package in &pin.packages {
        let (name, _) = package.name_and_version()?;
        command += &format!(" {name}=={}", newest[name]);
    }
    let first =
        if release == pin.version.to_string() { " Remove that release from headers/pins.toml first." } else { "" };
    Ok(format!("{pin} has a newer wheel, {name} {}.{first}\n  {command}", newest[name]))
}

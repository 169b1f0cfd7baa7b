//! `cargo xtask outdated`: asks pip which APIs have newer wheels, for each CUDA major that is pinned.
//! It fails if any has, so that a scheduled run tells someone.

use anyhow::{Result, ensure};
use pins::config::{Package, Pin, Rules};
use pins::inputs::Inputs;
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

pub fn run(inputs: &Inputs) -> Result<()> {
    let (pip, command) = (&inputs.cache.pip, inputs.cache.pip.find()?);
    let of_api = |rules: &Rules| inputs.pins.newest_of_each_wheel(&rules.api);
    let pins: Vec<_> =
        inputs.chosen().into_iter().flat_map(|rules| of_api(rules).into_iter().map(move |pin| (rules, pin))).collect();
    let names: BTreeSet<_> = pins.iter().flat_map(|(_, pin)| &pin.packages).map(Package::name).collect();
    let newest = |name: String| {
        let requirement = format!("{name}=={}", pip.versions(command, &name)?[0]);
        Ok((name, Package::unhashed(&requirement)))
    };
    let newest = names.into_par_iter().map(newest).collect::<Result<_>>()?;
    let mut newer = 0;
    for (rules, pin) in pins {
        let advice = advice(rules, pin, &newest);
        newer += usize::from(advice.is_some());
        println!("{}", advice.unwrap_or_else(|| format!("{pin} is the newest of {}.", pin.packages[0].name())));
    }
    ensure!(newer == 0, "{newer} of the pins have a newer wheel");
    Ok(())
}

/// The first wheel has the API's main header, and so decides whether there is anything new.
fn advice(rules: &Rules, pin: &Pin, newest: &BTreeMap<String, Package>) -> Option<String> {
    let main = &newest[&pin.packages[0].name()];
    let numbers = main.numbers();
    if numbers <= pin.packages[0].numbers() {
        return None;
    }
    let is_an_update = numbers.starts_with(&[pin.version.major, pin.version.minor]);
    let release: Vec<_> = numbers.iter().take(if is_an_update { 3 } else { 2 }).map(u32::to_string).collect();
    let release = if rules.has_releases() { release.join(".") } else { "<release>".into() };
    let newest_of = |package: &Package| {
        let system = if package.is_for_windows() { "windows:" } else { "" };
        format!("{system}{}", newest[&package.name()])
    };
    let wheels = Vec::from_iter(pin.packages.iter().map(newest_of)).join(" ");
    Some(format!("{pin} has a newer wheel, {main}.\n  cargo xtask pin {} {release} {wheels}", pin.api))
}

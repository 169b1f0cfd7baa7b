//! `cargo xtask abi`: runs tests/abi against every pinned release.

use super::testing::Variables;
use crate::config::Pin;
use crate::inputs::Inputs;
use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use std::collections::BTreeMap;
use xshell::{Cmd, Shell, cmd};

pub fn run(inputs: &Inputs) -> Result<()> {
    inputs.fetch()?;
    // One build checks a release of several APIs. It is much faster if the build before it had the same APIs,
    // so those with the same number of pins go together.
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for pins in inputs.public().into_iter().map(|rules| inputs.pins.of(&rules.api)) {
        groups.entry(pins.len()).or_default().push(pins);
    }
    groups.iter().rev().par_bridge().try_for_each(|(&rounds, apis)| {
        let sh = inputs.project.shell()?;
        sh.set_var("CARGO_TARGET_DIR", inputs.project.scratch("abi").join(rounds.to_string()));
        (0..rounds).try_for_each(|round| {
            let pins: Vec<_> = apis.iter().map(|pins| pins[round]).collect();
            check(inputs, &pins, command(inputs, &sh, &pins)?)
        })
    })
}

/// A test of the probe, with these releases' APIs and no others.
pub fn command<'a>(inputs: &Inputs, sh: &'a Shell, pins: &[&Pin]) -> Result<Cmd<'a>> {
    let features = pins.iter().map(|pin| Ok(inputs.rules_of(&pin.api)?.features())).collect::<Result<Vec<_>>>()?;
    let features = features.concat().join(",");
    Ok(cmd!(sh, "cargo test --quiet --no-default-features --features=abi-check,{features} --test=abi"))
}

/// Each API's newest release.
pub fn newest(inputs: &Inputs) -> Vec<&Pin> {
    inputs.public().into_iter().filter_map(|rules| inputs.pins.of(&rules.api).pop()).collect()
}

/// The variables that point the probe at these releases, and at no others.
pub fn aim(inputs: &Inputs, pins: &[&Pin]) -> Result<Variables> {
    let mut variables: Variables = inputs.rules.iter().map(|rules| (rules.variable("INCLUDE"), "".into())).collect();
    for pin in pins {
        let rules = inputs.rules_of(&pin.api)?;
        variables.push((rules.variable("INCLUDE"), std::env::join_paths(inputs.cache.includes(pin)?)?));
        variables.push((rules.variable("RELEASE"), pin.version.to_string().into()));
    }
    variables.push(("GPU_FFI_ABI_STRICT".into(), "1".into()));
    Ok(variables)
}

/// Runs `test`, a cargo command for tests/abi, and prints how much it checked of each release.
pub fn check(inputs: &Inputs, pins: &[&Pin], test: Cmd) -> Result<()> {
    let output = test.envs(aim(inputs, pins)?).args(["--", "--show-output"]).ignore_status().output()?;
    let text = String::from_utf8_lossy(&output.stdout);
    ensure!(output.status.success(), "the probe failed:\n{text}{}", String::from_utf8_lossy(&output.stderr));
    for pin in pins {
        let result = text.lines().find_map(|line| line.strip_prefix(&format!("{}: ", pin.api)));
        println!("{pin}: {}", result.with_context(|| format!("the probe of {pin} did not run:\n{text}"))?.trim());
    }
    Ok(())
}

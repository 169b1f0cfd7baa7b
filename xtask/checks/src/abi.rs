//! `cargo xtask abi`: runs tests/abi against every pinned release.

use super::testing::{Variables, program_of};
use anyhow::{Context, Result, ensure};
use pins::config::Pin;
use pins::inputs::Inputs;
use rayon::prelude::*;
use xshell::{Cmd, Shell, cmd};

pub fn run(inputs: &Inputs) -> Result<()> {
    inputs.fetch()?;
    let program = program_of(command(inputs, &inputs.project.shell()?))?;
    let pins: Vec<_> = inputs.public().into_iter().flat_map(|rules| inputs.pins.of(&rules.api)).collect();
    let mistyped = inputs.project.shell()?.cmd(&program).env("GPU_FFI_CUDAA_INCLUDE", ".").ignore_status().output()?;
    let is_named = String::from_utf8_lossy(&mistyped.stdout).contains("GPU_FFI_CUDAA_INCLUDE names no API");
    ensure!(is_named && !mistyped.status.success(), "the probe passes over a mistyped variable: {mistyped:?}");
    pins.par_iter().try_for_each(|pin| check(inputs, &[pin], inputs.project.shell()?.cmd(&program)))
}

/// A test of the probe, for the chosen APIs.
pub fn command<'a>(inputs: &Inputs, sh: &'a Shell) -> Cmd<'a> {
    cmd!(sh, "cargo test --quiet --test=abi").args(inputs.feature_flags())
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

/// Runs `test`, a command for tests/abi, and prints how much it checked of each release.
pub fn check(inputs: &Inputs, pins: &[&Pin], test: Cmd) -> Result<()> {
    let output = test.envs(aim(inputs, pins)?).ignore_status().output()?;
    let text = String::from_utf8_lossy(&output.stdout);
    ensure!(output.status.success(), "the probe failed:\n{text}{}", String::from_utf8_lossy(&output.stderr));
    for pin in pins {
        let result = text.lines().find_map(|line| line.strip_prefix(&format!("{}: ", pin.api)));
        println!("{pin}: {}", result.with_context(|| format!("the probe of {pin} did not run:\n{text}"))?.trim());
    }
    Ok(())
}

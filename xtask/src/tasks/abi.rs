//! `cargo xtask abi`: runs tests/abi against every pinned release.

use super::regen::Inputs;
use super::shell::{Run, cargo};
use crate::config::Pin;
use anyhow::{Result, ensure};
use std::process::Command;

pub const TEST: &str = "test --quiet --all-features --test abi";

pub fn run(inputs: &Inputs) -> Result<()> {
    inputs.fetch()?;
    let apis: Vec<_> = inputs.pins.apis().into_iter().map(|api| inputs.pins.of(api)).collect();
    // One build checks a release of each API.
    for round in 0..apis.iter().map(Vec::len).max().unwrap_or_default() {
        let pins: Vec<_> = apis.iter().filter_map(|pins| pins.get(round).copied()).collect();
        check(inputs, &pins, cargo(&inputs.project, TEST))?;
    }
    Ok(())
}

/// Each API's newest release.
pub fn newest(inputs: &Inputs) -> Vec<&Pin> {
    inputs.pins.apis().into_iter().filter_map(|api| inputs.pins.of(api).pop()).collect()
}

/// Points the probe at these releases, and at no others.
pub fn aim(inputs: &Inputs, pins: &[&Pin], test: &mut Command) -> Result<()> {
    let variable = |api: &str| format!("GPU_FFI_{}_INCLUDE", api.to_uppercase());
    for api in inputs.pins.apis() {
        test.env_remove(variable(api));
    }
    for pin in pins {
        test.env(variable(&pin.api), std::env::join_paths(inputs.cache.includes(pin)?)?);
    }
    test.env("GPU_FFI_ABI_STRICT", "1");
    Ok(())
}

/// Runs `test`, a cargo command for tests/abi, and prints each release's count of facts.
pub fn check(inputs: &Inputs, pins: &[&Pin], mut test: Command) -> Result<()> {
    aim(inputs, pins, &mut test)?;
    let output = test.args(["--", "--show-output"]).read()?;
    for pin in pins {
        let result = output.lines().find_map(|line| line.strip_prefix(&format!("{}: ", pin.api)));
        ensure!(result.is_some(), "the probe of {pin} did not run:\n{output}");
        println!("{pin}: {}", result.unwrap_or_default().trim());
    }
    Ok(())
}

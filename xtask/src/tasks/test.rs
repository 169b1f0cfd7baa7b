//! `cargo xtask test`: every check that needs no GPU and no emulator.

use super::install::{self, Need};
use super::regen::{self, Inputs};
use super::shell::{Run, cargo, step};
use super::{abi, demo, lint, package};
use crate::project::Project;
use anyhow::{Result, ensure};

pub fn run(project: &Project) -> Result<()> {
    let inputs = Inputs::read(project)?;
    step("Set-up", || {
        let has_pocl = demo::platforms(project)?.is_some_and(|text| text.contains("Portable Computing Language"));
        install::packages(
            Need::generator()
                .into_iter()
                .chain(lint::needs())
                .chain([Need::pocl(has_pocl), Need::program("git --version", "git")]),
        )?;
        install::rust_linters(project)?;
        inputs.fetch()
    })?;
    step("The generated files are current", || regen::run(project, true))?;
    step("Format, lints, features and rustdoc", || lint::run(project))?;
    step("Tests that need no library", || without_libraries(project))?;
    step("OpenCL, on this machine's platforms", || {
        cargo(project, "test --test opencl -- --ignored").run()?;
        demo::run(project)
    })?;
    step("Each pinned cuBLASLt", || real_libraries(&inputs))?;
    step("The ABI of each pinned release", || abi::run(&inputs))?;
    step("The generator, its history and its checkers", || {
        cargo(project, "test --package xtask -- --include-ignored").run()
    })?;
    step("The package", || package::run(project))?;
    println!("\nAll checks passed");
    Ok(())
}

fn without_libraries(project: &Project) -> Result<()> {
    cargo(project, "test --quiet --features opencl-beta").run()?;
    cargo(project, "run --quiet --example abort").args(["--config", "profile.dev.panic=\"abort\""]).run()?;
    if cfg!(target_os = "linux") && install::is_root() {
        cargo(project, "test --quiet --test loader set_user_id -- --ignored").run()
    } else {
        println!("Not run: the set-user-ID test, which needs root on Linux");
        Ok(())
    }
}

/// Runs an API's test of the same name on each library that its pinned wheels hold.
fn real_libraries(inputs: &Inputs) -> Result<()> {
    if !cfg!(all(target_os = "linux", target_arch = "x86_64")) {
        println!("Not run: the pinned libraries are for x86-64 Linux");
        return Ok(());
    }
    for rules in inputs.rules.iter().filter(|rules| rules.libraries.is_some()) {
        for pin in inputs.pins.of(&rules.api) {
            let folders = pin
                .packages
                .iter()
                .filter_map(|package| inputs.cache.package(package).ok()?.join("lib").read_dir().ok());
            let libraries: Vec<_> = folders.flatten().flatten().map(|entry| entry.path()).collect();
            ensure!(libraries.len() == 1, "the packages of {pin} should hold one library, and hold {libraries:?}");
            println!("{pin}");
            let mut test = cargo(&inputs.project, &format!("test --quiet --test {} -- --ignored", rules.api));
            test.env(format!("GPU_FFI_{}_LIBRARY", rules.api.to_uppercase()), &libraries[0]).run()?;
        }
    }
    Ok(())
}

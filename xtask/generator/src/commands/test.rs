//! `cargo xtask test`: every check that needs no GPU and no emulator.

use super::testing::{UNIT_TESTS, generator_needs, run_named};
use super::{abi, libraries, lint, package, regen};
use crate::config::Language;
use crate::inputs::Inputs;
use anyhow::Result;
use xshell::{Shell, cmd};
use xtask::cli::Regen;
use xtask::demo;
use xtask::install::{Installer, Prerequisite, is_root, works};
use xtask::report::{NotRun, step};

pub fn run(inputs: &Inputs, installer: Installer) -> Result<()> {
    let (project, sh) = (&inputs.project, &inputs.project.shell()?);
    let mut not_run = NotRun::default();
    step("Set-up", || set_up(inputs, sh, installer))?;
    // These need no wheel. In CI, `cargo xtask targets` downloads the wheels meanwhile.
    step("Format, lints, features and rustdoc", || lint::run(inputs, sh))?;
    step("The generated files are current, and keep what is released", || {
        regen::run(project, &Regen { check: true, apis: inputs.names().to_vec(), ..Regen::default() })
    })?;
    step("Tests that need no library", || without_libraries(inputs, sh, &mut not_run))?;
    if inputs.is_chosen("opencl") {
        step("OpenCL, on this machine's platforms and on Oclgrind", || libraries::opencl(inputs, sh))?;
        not_run.add("OpenCL on Intel's runtime");
    }
    if cfg!(all(target_os = "linux", target_arch = "x86_64")) {
        step("Each pinned library", || libraries::each_pin(inputs, sh))?;
        step("The wheels of one CUDA together", || libraries::toolkits(inputs, sh))?;
        step("Wheels of several releases together", || libraries::mixtures(inputs, sh))?;
        if inputs.is_chosen("nvrtc") {
            step("Beside cudarc", || libraries::beside_cudarc(inputs, sh))?;
        }
    } else {
        not_run.add("the pinned libraries, which are for x86-64 Linux");
    }
    if inputs.is_chosen("nvtx") {
        step("NVTX beside its C twin", || libraries::nvtx(inputs, sh))?;
    }
    step("The ABI of each pinned release", || abi::run(inputs))?;
    if inputs.names().is_empty() {
        step("Each example, and the demo", || {
            demo::run_each(sh, &demo::others(project))?;
            demo::run(project, installer)
        })?;
        step("The generator, its history and its checkers", || {
            let packages = ["--package=generator", "--package=xtask"];
            Ok(cmd!(sh, "cargo test --quiet {packages...} --profile=generator -- --include-ignored").run()?)
        })?;
        step("The package", || package::run(inputs, sh))?;
    } else {
        not_run.add("the other APIs, the linters of other languages, the demo, the generator's tests and the package");
    }
    not_run.add("the tests that need a GPU");
    println!("\n{}", not_run.closing_line());
    Ok(())
}

/// Installs what the chosen APIs need, and no more.
fn set_up(inputs: &Inputs, sh: &Shell, installer: Installer) -> Result<()> {
    let mut needs = Vec::from(generator_needs());
    if inputs.is_chosen("opencl") {
        needs.push(Prerequisite::pocl(
            demo::platforms(sh)?.is_some_and(|text| text.contains("Portable Computing Language")),
        ));
        needs.push(Prerequisite {
            what: "Oclgrind",
            packages: "oclgrind",
            present: sh.path_exists(libraries::OCLGRIND),
        });
    }
    if inputs.is_chosen("cublaslt") {
        let present = works(cmd!(sh, "python3 -m ensurepip --version"));
        needs.push(Prerequisite { what: "Python's venv", packages: "python3-venv", present });
    }
    if inputs.chosen().iter().flat_map(|rules| &rules.variants).any(|variant| variant.language == Language::Cpp) {
        needs.push(Prerequisite::program(sh, "c++", "g++"));
    }
    if inputs.names().is_empty() {
        needs.extend(["git", "cppcheck", "shellcheck"].map(|program| Prerequisite::program(sh, program, program)));
    }
    installer.install(sh, needs)?;
    // A minimal toolchain lacks these.
    if !works(cmd!(sh, "cargo fmt --version")) || !works(cmd!(sh, "cargo clippy --version")) {
        cmd!(sh, "rustup component add rustfmt clippy").run()?;
    }
    Ok(())
}

fn without_libraries(inputs: &Inputs, sh: &Shell, not_run: &mut NotRun) -> Result<()> {
    let tests = || cmd!(sh, "cargo test --quiet").args(inputs.feature_flags());
    tests().run()?;
    cmd!(sh, "cargo test --quiet --lib {UNIT_TESTS}").run()?;
    cmd!(sh, "cargo run --quiet --package=real --example=abort --config=profile.dev.panic='\"abort\"'").run()?;
    if cfg!(target_os = "linux") && inputs.is_chosen("cublaslt") {
        cmd!(sh, "cargo build --quiet --package=real --example=plugin").run()?;
        run_named(tests().arg("--test=loader"), &["python::"])?;
    }
    match inputs.is_chosen("cuda") {
        true if cfg!(target_os = "linux") && is_root(sh) => run_named(tests().arg("--test=loader"), &["as_root"])?,
        true => not_run.add("the tests of other users' files and of set-user-ID, which need root on Linux"),
        false => {}
    }
    Ok(())
}

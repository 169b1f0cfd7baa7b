//! `cargo xtask test`: every check that needs no GPU and no emulator.

use super::testing::{UNIT_TESTS, pip, run_named};
use super::{abi, libraries, lint, package};
use anyhow::Result;
use pins::config::Language;
use pins::inputs::Inputs;
use xshell::{Shell, cmd};
use xtask::demo;
use xtask::install::{Installer, Prerequisite, is_root, works};
use xtask::report::{NotRun, step};

const HAS_THE_PINNED_LIBRARIES: bool = cfg!(all(target_os = "linux", target_arch = "x86_64"));

pub fn run(inputs: &Inputs, installer: Installer) -> Result<()> {
    let (project, sh) = (&inputs.project, &inputs.project.shell()?);
    let mut not_run = NotRun::default();
    step("Set-up", || set_up(inputs, sh, installer))?;
    step("Format, lints, features and rustdoc", || lint::run(inputs, sh))?;
    step("The generated files are current, and keep what is released", || {
        Ok(cmd!(sh, "cargo xtask regen --check").args(inputs.names()).run()?)
    })?;
    step("Tests that need no library", || without_libraries(inputs, sh, &mut not_run))?;
    if inputs.is_chosen("opencl") {
        step("OpenCL, on this machine's platforms", || libraries::opencl(inputs, sh, &mut not_run))?;
        not_run.add("OpenCL on Intel's runtime");
    }
    if HAS_THE_PINNED_LIBRARIES {
        step("Each pinned library", || libraries::each_pin(inputs, sh))?;
        step("The wheels of one CUDA together", || libraries::toolkits(inputs, sh))?;
        step("Wheels of several releases together", || libraries::mixtures(inputs, sh))?;
        if inputs.is_chosen("nvrtc") {
            step("Beside cudarc", || libraries::beside_cudarc(inputs, sh))?;
        }
    } else {
        not_run.add("the pinned libraries, which are for x86-64 Linux");
    }
    for rules in inputs.chosen().into_iter().filter(|rules| rules.pins_libraries()) {
        let of_folders = inputs.pins.of(&rules.api).into_iter().filter(|pin| !pin.is_of_wheels());
        of_folders.for_each(|pin| not_run.add(&format!("the library of {pin}, which no wheel has")));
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
            let packages = ["--package=generator", "--package=checks", "--package=xtask"];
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
    let has_libclang = clang_sys::load_manually().is_ok();
    let mut needs = vec![Prerequisite { what: "libclang", packages: "libclang-dev", present: has_libclang }, pip()];
    if inputs.is_chosen("opencl") {
        needs.push(Prerequisite::pocl(
            demo::platforms(sh)?.is_some_and(|text| text.contains("Portable Computing Language")),
        ));
    }
    if inputs.is_chosen("cublaslt") {
        let present = works(cmd!(sh, "python3 -m ensurepip --version"));
        needs.push(Prerequisite { what: "Python's venv", packages: "python3-venv", present });
    }
    if inputs.chosen().iter().flat_map(|rules| &rules.variants).any(|variant| variant.language == Language::Cpp) {
        needs.push(Prerequisite::program(sh, "c++", "g++"));
    }
    if inputs.names().is_empty() {
        needs.extend(
            ["clang", "git", "cppcheck", "shellcheck"].map(|program| Prerequisite::program(sh, program, program)),
        );
    }
    installer.install(sh, needs)?;
    if inputs.is_chosen("opencl") {
        // Some distributions lack it, such as Debian 13.
        let present = sh.path_exists(libraries::OCLGRIND);
        if let Err(error) = installer.install(sh, [Prerequisite { what: "Oclgrind", packages: "oclgrind", present }]) {
            eprintln!("warning: the tests go on without Oclgrind: {error}");
        }
    }
    if HAS_THE_PINNED_LIBRARIES {
        let packages = inputs.packages().into_iter().filter(|package| !package.libraries.is_empty());
        inputs.cache.libraries().fetch(&Vec::from_iter(packages))?;
    }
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
        let plugin = || cmd!(sh, "cargo build --quiet --package=real --example=plugin");
        plugin().args(["--no-default-features", "--features=gpu-ffi/default,cublaslt"]).run()?;
        run_named(cmd!(sh, "cargo test --quiet --test=loader"), &["bundles::"])?;
        if inputs.names().is_empty() {
            plugin().run()?;
            run_named(tests().arg("--test=loader"), &["bundles::", "python::"])?;
        }
    }
    match inputs.is_chosen("cuda") {
        true if cfg!(target_os = "linux") && is_root(sh) => run_named(tests().arg("--test=loader"), &["as_root"])?,
        true => not_run.add("the tests of other users' files and of set-user-ID, which need root on Linux"),
        false => {}
    }
    Ok(())
}

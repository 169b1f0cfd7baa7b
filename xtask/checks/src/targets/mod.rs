//! `cargo xtask targets`: the other targets, from an x86-64 Linux machine.

mod oldest_rust;
mod real_libraries;
mod toolchain;
mod wine;

use super::abi;
use super::testing::{UNIT_TESTS, Variables, pip};
use anyhow::{Result, ensure};
use pins::config::Rules;
use pins::inputs::Inputs;
use std::path::Path;
use toolchain::Toolchain;
use xshell::cmd;
use xtask::install::{Installer, Prerequisite};
use xtask::project::Project;
use xtask::report::{NotRun, step};

const WINDOWS: &str = "x86_64-pc-windows-gnu";
const WASM: &str = "wasm32-unknown-unknown";
const MUSL: &str = "x86_64-unknown-linux-musl";

/// Each target whose tests run, with its C compiler and what runs its programs.
const RUN: [(&str, &str, &str); 3] = [
    (WINDOWS, "x86_64-w64-mingw32-gcc", "wine"),
    ("i686-unknown-linux-gnu", "i686-linux-gnu-gcc", "qemu-i386 -L /usr/i686-linux-gnu"),
    ("aarch64-unknown-linux-gnu", "aarch64-linux-gnu-gcc", "qemu-aarch64 -L /usr/aarch64-linux-gnu"),
];

/// Each target that is only compiled, with the target in the rules whose layouts it must have,
/// unless the rules name its own triple. A test of the generator has clang confirm those.
pub const COMPILED: [(&str, &str); 4] = [
    ("x86_64-pc-windows-msvc", "64bit"),
    ("i686-pc-windows-msvc", "x86_windows"),
    ("aarch64-apple-darwin", "64bit"),
    ("aarch64-linux-android", "64bit"),
];

/// Each program that this command uses, with Debian's packages for it.
const PROGRAMS: [(&str, &str); 6] = [
    ("aarch64-linux-gnu-g++", "g++-aarch64-linux-gnu libc6-dev-arm64-cross"),
    ("i686-linux-gnu-gcc", "gcc-i686-linux-gnu libc6-dev-i386-cross"),
    ("x86_64-w64-mingw32-g++", "g++-mingw-w64-x86-64-win32"),
    ("qemu-aarch64", "qemu-user"),
    ("wasm-interp", "wabt"),
    ("wine", "wine wine64"),
];

pub fn run(project: &Project, installer: Installer) -> Result<()> {
    ensure!(cfg!(all(target_os = "linux", target_arch = "x86_64")), "this command needs an x86-64 Linux machine");
    let (inputs, sh) = (Inputs::read(project)?, &project.shell()?);
    // Cargo locks its folder, and `cargo xtask test` may be running too.
    sh.set_var("CARGO_TARGET_DIR", project.scratch("targets"));
    let toolchain = step("Set-up", || {
        let programs = PROGRAMS.map(|(program, packages)| Prerequisite::program(sh, program, packages));
        installer.install(sh, programs.into_iter().chain([pip()]))?;
        let triples = [&RUN.map(|target| target.0)[..], &COMPILED.map(|target| target.0), &[MUSL, WASM]].concat();
        Toolchain::with(project, sh, &triples)
    })?;
    for (triple, compiler, runner) in RUN {
        step(&format!("{triple}, under {runner}"), || run_tests(&inputs, &toolchain, triple, compiler, runner))?;
    }
    let mut not_run = NotRun::default();
    if toolchain.builds_std() {
        not_run.add("static musl, whose linking needs rustup's target");
    } else {
        step(&format!("{MUSL}, static"), || static_musl(&toolchain))?;
    }
    step(&format!("{WASM}, which has no loader"), || without_a_loader(project, &toolchain))?;
    step("Every feature, with the oldest Rust", || oldest_rust::build(project, sh))?;
    for (triple, _) in COMPILED {
        step(&format!("{triple}, compiled only"), || {
            // With a standard library built for Android, that lint fires on what is already const.
            let lints = ["--", "-D", "warnings", "-A", "clippy::missing_const_for_thread_local"];
            Ok(toolchain.cargo("clippy --all-targets --all-features", triple).args(lints).run()?)
        })?;
    }
    not_run.add("tests on MSVC, macOS and Android, which are only compiled");
    println!("\n{}", not_run.closing_line());
    Ok(())
}

fn run_tests(inputs: &Inputs, toolchain: &Toolchain, triple: &str, compiler: &str, runner: &str) -> Result<()> {
    let (project, sh) = (&inputs.project, toolchain.sh);
    let setting = |name: &str| format!("CARGO_TARGET_{}_{name}", triple.replace('-', "_").to_uppercase());
    let mocks = project.scratch("mocks").join(triple);
    harness::mocks::build(triple, &mocks);
    let as_seen = |path: &Path| if triple == WINDOWS { wine::path(path) } else { path.into() };
    let mut variables: Variables = vec![(setting("LINKER"), compiler.into())];
    if triple == WINDOWS {
        variables.push((setting("RUNNER"), wine::command(sh).join(" ").into()));
        variables.extend(wine::prepare(project, sh, compiler, &mocks)?);
    } else {
        // Otherwise the cross loader takes the machine's own 32-bit C library, and hangs at the first thread.
        let rpath = format!("-Clink-arg=-Wl,-rpath,/usr/{}/lib", compiler.trim_end_matches("-gcc"));
        variables.extend([
            (setting("RUNNER"), runner.into()),
            (setting("RUSTFLAGS"), rpath.into()),
            ("GPU_FFI_TEST_RUNNER".into(), runner.into()),
            ("GPU_FFI_TEST_MOCKS".into(), mocks.into()),
        ]);
    }
    // CUDA's declarations are for 64 bits alone.
    let mut pins = abi::newest(inputs);
    pins.retain(|pin| {
        let fits = |rules: &Rules| {
            if triple == WINDOWS {
                // On Windows, CUPTI's headers are for MSVC alone. clang checks their layouts for that target.
                rules.is_for_windows() && !rules.api.starts_with("cupti")
            } else {
                !(triple.starts_with("i686") && rules.needs_64_bits())
            }
        };
        inputs.rules_of(&pin.api).is_ok_and(fits)
    });
    let cargo = |arguments| toolchain.cargo(arguments, triple).envs(variables.clone());
    cargo("test --lib").arg(UNIT_TESTS).run()?;
    cargo("test --all-features --test=api --test=layout --test=loader --test=no_library").run()?;

    inputs.cache.fetch(&Vec::from_iter(pins.iter().flat_map(|pin| &pin.packages)))?;
    let probes = project.scratch("probes").join(triple);
    let compile = abi::command(inputs, sh).envs(abi::aim(inputs, &pins)?).env("GPU_FFI_TEST_PROBES_FOR", triple);
    compile.env("GPU_FFI_TEST_PROBES", &probes).quiet().ignore_stdout().run()?;
    abi::check(inputs, &pins, cargo("test --all-features --test=abi").env("GPU_FFI_TEST_PROBES", as_seen(&probes)))?;
    real_libraries::run(inputs, triple, &as_seen, || cargo("test --all-features --test=compilers"))
}

fn static_musl(toolchain: &Toolchain) -> Result<()> {
    toolchain.cargo("test --test=no_library", MUSL).run()?;
    let said = toolchain.cargo("test --all-features --test=loader", MUSL).args(["--", "a_static_program"]).read()?;
    ensure!(said.contains(" 1 passed"), "the test of a static program did not run:\n{said}");
    Ok(())
}

fn without_a_loader(project: &Project, toolchain: &Toolchain) -> Result<()> {
    toolchain.cargo("clippy --all-features", WASM).args(["--", "-D", "warnings"]).run()?;
    let (sh, folder) = (toolchain.sh, project.scratch("wasm"));
    toolchain.cargo("build --package=real --example=no_loader", WASM).arg("--target-dir").arg(&folder).run()?;
    let output = cmd!(sh, "wasm-interp --run-all-exports {folder}/{WASM}/debug/examples/no_loader.wasm").read()?;
    ensure!(output.contains("check() => i32:1"), "tests/real/fixtures/no_loader.rs failed: {output}");
    Ok(())
}

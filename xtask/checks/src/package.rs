//! Builds a program outside the checkout, as a user would: from the archive, and from a git URL.

use super::testing::in_wheel;
use anyhow::{Context, Result, ensure};
use pins::config::Rules;
use pins::inputs::Inputs;
use std::path::Path;
use xshell::{Shell, cmd};
use xtask::demo::NOTHING_TO_RUN_ON;

const MOST_BYTES: u64 = 2_000_000;
const MOST_DEPENDENCIES: usize = 3;

pub fn run(inputs: &Inputs, sh: &Shell) -> Result<()> {
    let outside = sh.create_temp_dir()?;
    let outside = outside.path();
    let said = cmd!(sh, "cargo package --no-verify --allow-dirty --target-dir={outside}").read_stderr()?;
    ensure!(!said.contains("warning"), "cargo package warns:\n{said}");
    let files = sh.read_dir(outside.join("package"))?;
    let archive =
        files.iter().find(|path| path.extension() == Some("crate".as_ref())).context("cargo made no archive")?;
    let bytes = archive.metadata()?.len();
    println!("The archive has {bytes} bytes");
    ensure!(bytes < MOST_BYTES, "the archive must be under {MOST_BYTES} bytes");

    let unpacked = sh.create_dir(outside.join("unpacked"))?;
    cmd!(sh, "tar --strip-components=1 -xzf {archive} -C {unpacked}").run()?;
    let _target = sh.push_env("CARGO_TARGET_DIR", outside.join("target"));
    // The other tests need tests/harness, which is a package of its own and so is not in the archive.
    cmd!(
        sh,
        "cargo check --quiet --manifest-path={unpacked}/Cargo.toml --all-features --examples --test=abi --test=layout"
    )
    .run()?;

    programs(inputs, sh, &outside.join("from-archive"), &format!("path = {unpacked:?}"))?;
    // This takes the last commit, not the working tree.
    programs(
        inputs,
        sh,
        &outside.join("from-git"),
        &format!("git = {:?}", format!("file://{}", inputs.project.root.display())),
    )
}

/// Runs the README's sample and two examples as a project of their own, with `source` as the dependency's.
fn programs(inputs: &Inputs, sh: &Shell, folder: &Path, source: &str) -> Result<()> {
    println!("gpu-ffi = {{ {source} }}");
    // The examples' support asks which features are on.
    let features: String =
        inputs.rules.iter().flat_map(Rules::features).map(|feature| format!("{feature} = []\n")).collect();
    let manifest = format!(
        "[package]\nname = \"user\"\nedition = \"2021\"\n\n\
         [features]\ndefault = [\"opencl\", \"cuda\", \"nvrtc\"]\nlog = []\n{features}\n\
         [dependencies]\ngpu-ffi = {{ {source}, features = [\"nvrtc\"] }}\n\n[workspace]\n"
    );
    sh.write_file(folder.join("Cargo.toml"), manifest)?;
    let readme = sh.read_file("README.md")?;
    let sample =
        readme.split("```").find_map(|block| block.strip_prefix("rust\n")).context("the README has no sample")?;
    sh.write_file(folder.join("src/main.rs"), format!("#![deny(warnings)]\n{sample}"))?;
    cmd!(sh, "cp -r examples {folder}").run()?;

    let _folder = sh.push_dir(folder);
    let mut compile = cmd!(sh, "cargo run --quiet --example nvrtc_double");
    if cfg!(all(target_os = "linux", target_arch = "x86_64")) {
        compile = compile.envs(in_wheel(inputs, inputs.pins.of_wheels("nvrtc").last().context("NVRTC has no pin")?)?);
    }
    for (program, sayings) in [
        (cmd!(sh, "cargo run --quiet"), &["the CUDA driver was not found", " devices; batched copies"][..]),
        (cmd!(sh, "cargo run --quiet --example opencl_double"), &["Doubled 50000 floats"]),
        // With no GPU this one stops after compiling.
        (compile, &["Compiled a CUBIN"]),
    ] {
        let (command, output) = (program.to_string(), program.ignore_status().output()?);
        let text = String::from_utf8_lossy(&output.stdout);
        let ended_well = matches!(output.status.code(), Some(0 | NOTHING_TO_RUN_ON));
        ensure!(
            ended_well && sayings.iter().any(|part| text.contains(part)),
            "{command} did not say {sayings:?}: {output:?}"
        );
        println!("{}", text.lines().next().unwrap_or_default());
    }
    let tree = cmd!(sh, "cargo tree --quiet --package gpu-ffi --edges normal,build --prefix none").read()?;
    ensure!(
        tree.lines().count() <= MOST_DEPENDENCIES + 1,
        "the crate may bring {MOST_DEPENDENCIES} others, and brings:\n{tree}"
    );
    Ok(())
}

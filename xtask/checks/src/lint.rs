//! Formatters and linters, for each language in the checkout.

use super::testing::UNIT_TESTS;
use anyhow::Result;
use pins::config::Rules;
use pins::fetch::pip;
use pins::files::files_below;
use pins::inputs::Inputs;
use std::path::PathBuf;
use xshell::{Shell, cmd};
use xtask::project::Project;

const PYTHON_TOOLS: [&str; 2] = ["ruff==0.14.0", "mypy==1.18.2"];
/// The folders that have C or Python which people write.
const OTHER_LANGUAGES: [&str; 4] = ["benches/calls", "tests/harness/mocks", "tests/real", "examples"];

pub fn run(inputs: &Inputs, sh: &Shell) -> Result<()> {
    let features: Vec<_> = inputs.public().into_iter().flat_map(Rules::features).collect();
    let clippy = |arguments: &[&str]| cmd!(sh, "cargo clippy --quiet {arguments...} -- -D warnings");
    cmd!(sh, "cargo fmt --all --check").run()?;
    for feature in ["", "search", "search,log", "toolkit"].map(String::from).iter().chain(&features) {
        clippy(&["--all-targets", "--no-default-features", &format!("--features={feature}")]).run()?;
    }
    let features = features.join(",");
    // With the settings of docs.rs, which has a nightly compiler.
    let rustdoc = cmd!(sh, "cargo doc --quiet --no-deps --no-default-features --features=log,{features}");
    let target = inputs.project.scratch("doc");
    rustdoc
        .env("RUSTDOCFLAGS", "-D warnings --cfg docsrs")
        .env("RUSTC_BOOTSTRAP", "1")
        .env("CARGO_TARGET_DIR", target)
        .run()?;
    if !inputs.names().is_empty() {
        return Ok(());
    }
    clippy(&["--all-targets", "--all-features"]).run()?;
    clippy(&["--lib", "--profile=test", UNIT_TESTS]).run()?;
    clippy(&["--all-targets", "--package=real", "--package=harness"]).run()?;
    clippy(&[
        "--all-targets",
        "--package=xtask",
        "--package=pins",
        "--package=checks",
        "--package=generator",
        "--profile=generator",
    ])
    .run()?;
    for bench in ["calls", "hello"] {
        let manifest = format!("--manifest-path=benches/{bench}/Cargo.toml");
        cmd!(sh, "cargo fmt --check {manifest}").run()?;
        clippy(&[&manifest, "--all-features"]).env("CARGO_TARGET_DIR", inputs.project.scratch("bench")).run()?;
    }
    cmd!(sh, "cargo fmt --check --manifest-path=tests/beside_cudarc/Cargo.toml").run()?;
    let beside_cudarc = clippy(&["--manifest-path=tests/beside_cudarc/Cargo.toml", "--features=cuda-13,gpu"]);
    beside_cudarc.env("CARGO_TARGET_DIR", inputs.project.scratch("cudarc")).run()?;
    cmd!(sh, "shellcheck .ci/run tests/real/on_a_gpu.sh").run()?;
    let c_files = sources(&inputs.project, "c");
    cmd!(sh, "cppcheck --quiet --error-exitcode=1 --enable=warning,portability -DMOCK_NAME='\"mock\"' -DMOCK_MAJOR=1")
        .args(c_files)
        .run()?;
    python(&inputs.project, sh)
}

fn python(project: &Project, sh: &Shell) -> Result<()> {
    let (tools, files) = (project.scratch("python").join(PYTHON_TOOLS.join("-")), &sources(project, "py"));
    if !tools.join("bin").is_dir() {
        println!("Installing {} into {}", PYTHON_TOOLS.join(" and "), tools.display());
        let install = pip::unconstrained(sh, "python3 -m pip install --quiet --disable-pip-version-check");
        install.args(PYTHON_TOOLS).arg("--target").arg(&tools).run()?;
    }
    let _path = sh.push_env("PYTHONPATH", &tools);
    cmd!(sh, "python3 -m ruff check --no-cache {files...}").run()?;
    cmd!(sh, "python3 -m ruff format --check --no-cache {files...}").run()?;
    // PyTorch is too large to install for its types alone.
    Ok(cmd!(sh, "python3 -m mypy --strict --ignore-missing-imports --cache-dir=target/xtask/mypy {files...}").run()?)
}

fn sources(project: &Project, extension: &str) -> Vec<PathBuf> {
    let files = OTHER_LANGUAGES.iter().flat_map(|folder| files_below(&project.root.join(folder)));
    let files = files.filter_map(|file| Some(file.strip_prefix(&project.root).ok()?.to_owned()));
    files
        .filter(|file| file.extension() == Some(extension.as_ref()) && !file.iter().any(|part| part == "target"))
        .collect()
}

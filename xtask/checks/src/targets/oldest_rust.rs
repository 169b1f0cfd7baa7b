//! Builds every feature with the Rust that Cargo.toml names as its oldest.

use anyhow::{Context, Result};
use xshell::{Cmd, Shell, cmd};
use xtask::install::works;
use xtask::project::Project;

pub fn build(project: &Project, sh: &Shell) -> Result<()> {
    let manifest: toml::Table = sh.read_file("Cargo.toml")?.parse()?;
    let version = manifest["package"]
        .get("rust-version")
        .and_then(toml::Value::as_str)
        .context("Cargo.toml has no rust-version")?;
    let features: Vec<_> = manifest["features"].as_table().into_iter().flat_map(toml::Table::keys).collect();

    // That cargo cannot read xtask's manifest, so it builds a copy of the crate, as a user's dependency.
    let folder = sh.create_temp_dir()?;
    let (copy, user) = (sh.create_dir(folder.path().join("gpu-ffi"))?, folder.path().join("user"));
    cmd!(sh, "cp -r src build.rs {copy}").run()?;
    let mut alone = manifest.clone();
    alone.retain(|key, _| !["example", "test", "dev-dependencies", "workspace", "profile", "lints"].contains(&key));
    sh.write_file(copy.join("Cargo.toml"), alone.to_string())?;
    let dependency = format!("gpu-ffi = {{ path = {copy:?}, features = {features:?} }}");
    let user_manifest = format!("[package]\nname = \"user\"\nedition = \"2021\"\n\n[dependencies]\n{dependency}\n");
    sh.write_file(user.join("Cargo.toml"), user_manifest)?;
    sh.write_file(user.join("src/main.rs"), "fn main() { gpu_ffi::cuda_sys::cuInit::is_available(); }")?;
    let cargo = cargo_of(project, sh, version)?.env_remove("CARGO").env_remove("CARGO_TARGET_DIR");
    Ok(cargo.args(["run", "--quiet", "--manifest-path"]).arg(user.join("Cargo.toml")).run()?)
}

/// rustup's, or else conda-forge's.
fn cargo_of<'a>(project: &Project, sh: &'a Shell, version: &str) -> Result<Cmd<'a>> {
    println!("Installing Rust {version}, unless it is there");
    if works(cmd!(sh, "rustup toolchain install {version} --profile minimal --no-self-update")) {
        return Ok(cmd!(sh, "rustup run {version} cargo"));
    }
    let prefix = project.scratch("rust").join(version);
    if !prefix.join("bin/cargo").is_file() {
        cmd!(sh, "micromamba create --yes --quiet --channel conda-forge rust={version} --prefix {prefix}")
            .run()
            .context("the oldest Rust needs rustup or micromamba")?;
    }
    Ok(sh.cmd(prefix.join("bin/cargo")).env("RUSTC", prefix.join("bin/rustc")))
}

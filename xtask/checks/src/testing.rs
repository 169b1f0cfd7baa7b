//! What the commands that run tests share.

use anyhow::{Context, Result, ensure};
use pins::config::{Package, Pin};
use pins::fetch::pip::Pip;
use pins::inputs::Inputs;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use xshell::Cmd;
use xtask::install::Prerequisite;

pub type Variables = Vec<(String, OsString)>;

/// With the defaults, these features have all of the crate's unit tests.
pub const UNIT_TESTS: &str = "--features=nvtx,search";

pub fn pip() -> Prerequisite {
    Prerequisite { what: "Python with pip", packages: "python3-pip", present: Pip::default().find().is_ok() }
}

/// Runs the ignored tests that have one of these texts in their names. A text that picks no test is an error,
/// because libtest would report success.
pub fn run_named(cargo_test: Cmd, names: &[&str]) -> Result<()> {
    let output = cargo_test.args(["--", "--ignored", "--format=pretty"]).args(names).ignore_status().output()?;
    let text = String::from_utf8_lossy(&output.stdout);
    ensure!(output.status.success(), "a test failed:\n{text}{}", String::from_utf8_lossy(&output.stderr));
    let passed: Vec<_> = text.lines().filter_map(|line| line.strip_prefix("test ")?.split_once(" ... ")).collect();
    for name in names {
        ensure!(passed.iter().any(|(test, _)| test.contains(name)), "no test has {name:?} in its name, so none ran");
    }
    println!("{} passed: {}", passed.len(), names.join(", "));
    Ok(())
}

/// Builds the one test of a `cargo test` command, and gives its program.
pub fn program_of(cargo_test: Cmd) -> Result<PathBuf> {
    let messages = cargo_test.args(["--no-run", "--message-format=json-render-diagnostics"]).read()?;
    let program = |line| Some(serde_json::from_str::<serde_json::Value>(line).ok()?["executable"].as_str()?.into());
    messages.lines().rev().find_map(program).context("cargo built no test")
}

/// Makes a folder the virtual environment, and clears other ways to find a library.
pub fn in_environment(inputs: &Inputs, folder: &Path) -> Variables {
    let own = inputs.rules.iter().filter(|rules| rules.pins_libraries()).map(|rules| rules.variable("LIBRARY"));
    let cleared =
        own.chain(["LD_LIBRARY_PATH", "GPU_FFI_TOOLKIT"].map(String::from)).map(|name| (name, OsString::new()));
    cleared.chain([("VIRTUAL_ENV".into(), folder.into())]).collect()
}

/// The same for the wheel of a pin's library, and those of the libraries that it is linked to.
pub fn in_wheel(inputs: &Inputs, pin: &Pin) -> Result<Variables> {
    let mut wheels = Vec::new();
    add_with_linked(inputs, pin, &mut wheels)?;
    let folder = match wheels[..] {
        [alone] => inputs.cache.libraries().package(alone)?,
        _ => inputs.cache.libraries().environment(&pin.api, &wheels)?,
    };
    let mut variables = in_environment(inputs, &folder);
    variables.push(("GPU_FFI_TEST_RELEASE".into(), pin.version.to_string().into()));
    Ok(variables)
}

/// Each library is first checked against its hash.
fn add_with_linked<'a>(inputs: &'a Inputs, pin: &'a Pin, wheels: &mut Vec<&'a Package>) -> Result<()> {
    let rules = inputs.rules_of(&pin.api)?;
    let file = rules.pinned_file(pin).with_context(|| format!("{pin} pins no library"))?;
    if wheels.iter().any(|wheel| wheel.requirement == file.package.requirement) {
        return Ok(());
    }
    inputs.cache.libraries().files(pin)?;
    wheels.push(file.package);
    for dependency in rules.row().iter().flat_map(|row| row.dependencies).filter(|each| each.linked_below > 0) {
        let other = inputs.rules.iter().find(|other| other.row() == Some(dependency.library));
        if let Some((other, major)) = other.zip(file.cuda().filter(|&major| dependency.from <= major)) {
            add_with_linked(inputs, inputs.newest_for(&other.api, major)?, wheels)?;
        }
    }
    Ok(())
}

//! What the commands that run tests share.

use crate::config::Pin;
use crate::fetch::pip::Pip;
use crate::inputs::Inputs;
use crate::parse;
use anyhow::{Context, Result, ensure};
use std::ffi::OsString;
use std::path::Path;
use xshell::Cmd;
use xtask::install::Need;

pub type Variables = Vec<(String, OsString)>;

/// What it takes to read the pinned headers.
pub fn generator_needs() -> [Need; 2] {
    [
        Need { what: "libclang", packages: "libclang-dev", present: parse::require_libclang().is_ok() },
        Need { what: "Python with pip", packages: "python3-pip", present: Pip::default().find().is_ok() },
    ]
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

/// Makes a folder the virtual environment, and clears other ways to find a library.
pub fn in_environment(inputs: &Inputs, folder: &Path) -> Variables {
    let own = inputs.rules.iter().filter(|rules| rules.pins_libraries()).map(|rules| rules.variable("LIBRARY"));
    let cleared =
        own.chain(["LD_LIBRARY_PATH", "GPU_FFI_TOOLKIT"].map(String::from)).map(|name| (name, OsString::new()));
    cleared.chain([("VIRTUAL_ENV".into(), folder.into())]).collect()
}

/// The same for the wheel of a pin's library, which is first checked against its hash.
pub fn in_wheel(inputs: &Inputs, pin: &Pin) -> Result<Variables> {
    inputs.cache.libraries(pin)?;
    let package = pin.packages.iter().find(|package| !package.libraries.is_empty());
    let mut variables =
        in_environment(inputs, &inputs.cache.package(package.with_context(|| format!("{pin} pins no library"))?)?);
    variables.push(("GPU_FFI_TEST_RELEASE".into(), pin.version.to_string().into()));
    Ok(variables)
}

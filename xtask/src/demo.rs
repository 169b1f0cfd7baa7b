//! `cargo xtask demo`: runs the examples. It needs no headers.

use crate::install::{Installer, Need};
use crate::project::Project;
use crate::report::step;
use anyhow::{Result, bail};
use std::process::Command;
use xshell::{Cmd, Shell, cmd};

/// The exit code of an example that has no library or device.
pub const NOTHING_TO_RUN_ON: i32 = 3;
/// These come first, and must find something to run on.
const FOR_EVERY_MACHINE: [&str; 2] = ["devices", "opencl_double"];
/// This one prints hundreds of lines.
const NOT_SHOWN: &str = "opencl_info";

pub fn run(project: &Project, installer: Installer) -> Result<()> {
    let sh = project.shell()?;
    cmd!(sh, "cargo build --examples --all-features").run()?;
    installer.install(&sh, [Need::pocl(platforms(&sh)?.is_some())])?;
    for name in FOR_EVERY_MACHINE {
        step(name, || Ok(example(&sh, name).run()?))?;
    }
    for file in sh.read_dir("examples")?.iter().filter(|file| file.is_file()) {
        let name = &*file.file_stem().unwrap_or_default().to_string_lossy();
        if !FOR_EVERY_MACHINE.contains(&name) && name != NOT_SHOWN {
            step(name, || run_if_it_can(&sh, name))?;
        }
    }
    Ok(())
}

fn run_if_it_can(sh: &Shell, name: &str) -> Result<()> {
    let status = Command::from(example(sh, name)).status()?;
    match status.code() {
        Some(0) => {}
        Some(NOTHING_TO_RUN_ON) => println!("Stopped: this machine lacks a library or a GPU for the rest"),
        _ => bail!("the example ended with {status}"),
    }
    Ok(())
}

fn example<'a>(sh: &'a Shell, name: &str) -> Cmd<'a> {
    cmd!(sh, "cargo run --quiet --all-features --example {name}").quiet()
}

/// What `opencl_info` prints, if it finds a device.
pub fn platforms(sh: &Shell) -> Result<Option<String>> {
    let output = example(sh, "opencl_info").ignore_status().output()?;
    let text = String::from_utf8_lossy(&output.stdout).into_owned();
    match output.status.code() {
        Some(0 | NOTHING_TO_RUN_ON) => Ok(text.contains("\nDevice ").then_some(text)),
        _ => bail!("the example opencl_info failed:\n{}", String::from_utf8_lossy(&output.stderr)),
    }
}

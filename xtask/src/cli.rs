//! The command line of `cargo xtask`.

use crate::project::Project;
use anyhow::Result;
use clap::{Args, Parser, Subcommand};
use std::path::PathBuf;
use std::process::ExitCode;

/// Generates, tests and measures gpu-ffi.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
pub struct Cli {
    #[command(subcommand)]
    pub task: Task,
    /// Install missing packages with sudo, without asking first
    #[arg(long, global = true)]
    pub yes: bool,
}

#[derive(Subcommand)]
pub enum Task {
    /// Run the examples on every API that this machine has, installing PoCL if it has no OpenCL
    Demo,
    /// Install what the tests need, and run every check that needs no GPU
    Test {
        /// Fetch and check only these APIs
        apis: Vec<String>,
    },
    /// Test on aarch64, i686 and Windows under emulators, and compile for MSVC, macOS and Android
    Targets,
    /// Generate the bindings and their tests from the pinned headers
    Regen(Regen),
    /// Pin each newer wheel that pip has, and regenerate
    Update {
        /// Update only these APIs
        apis: Vec<String>,
    },
    /// Pin a new release, regenerate, and print what it adds and changes
    Pin(Pin),
    /// Ask pip which APIs have newer wheels, print the commands that pin them, and fail if there are any
    Outdated {
        /// Ask only about these APIs
        apis: Vec<String>,
    },
    /// Compare the bindings with the headers of the releases that pip lists, pinned or not
    Audit {
        /// Compare only these APIs. Versions such as 12.4 after them choose the wheels
        apis: Vec<String>,
        /// Write the first minor release of each name to headers/since/
        #[arg(long)]
        record: bool,
    },
    /// Mark all that the crate now offers as released, so that no later change may remove it
    Release,
    /// Compare the bindings with each pinned release's headers, through a C compiler
    Abi {
        /// Fetch and check only these APIs
        apis: Vec<String>,
    },
    /// Measure calls, build time and size beside raw pointers, cudarc and cl3
    Bench,
}

#[derive(Args, Default)]
pub struct Regen {
    /// Write nothing, and fail with the files that differ
    #[arg(long)]
    pub check: bool,
    /// Add to headers/pins.toml the hashes of files that the rules have begun to use
    #[arg(long, conflicts_with = "check")]
    pub pin_files: bool,
    /// Take each pinned header that this folder has, in place of a download. It may be repeated
    #[arg(long, value_name = "FOLDER")]
    pub from: Vec<PathBuf>,
    /// Fetch and generate only these APIs
    pub apis: Vec<String>,
}

#[derive(Args, Default)]
pub struct Pin {
    /// The name of a rules file in headers/, such as cuda
    pub api: String,
    /// The release, such as 13.6. A second update of one has three numbers, such as 13.0.87
    pub version: String,
    /// Take the headers from this folder: a checkout of Khronos's, or a toolkit
    #[arg(long, value_name = "FOLDER")]
    pub from: Option<PathBuf>,
    /// The wheels that hold its headers, or those that the folder lacks, each as name==version
    #[arg(required_unless_present = "from", value_parser = wheel)]
    pub wheels: Vec<String>,
}

fn wheel(text: &str) -> Result<String, &'static str> {
    if text.contains("==") {
        Ok(text.into())
    } else {
        Err("a wheel is given as name==version, and a folder with --from")
    }
}

/// Reads the command line, runs the command, and prints its error.
pub fn main(run: impl FnOnce(Project, Cli) -> Result<ExitCode>) -> ExitCode {
    let project = Project::current();
    // `cargo run` sets the first two, and build scripts that watch them would all run again.
    // bindgen takes more arguments from the third, and its output must not depend on the machine.
    let unwanted = ["CARGO_PKG_", "CARGO_MANIFEST_", "BINDGEN_EXTRA_CLANG_ARGS"];
    for (name, _) in std::env::vars_os() {
        if unwanted.iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
            // SAFETY: no other thread has started.
            unsafe { std::env::remove_var(name) };
        }
    }
    run(project, Cli::parse()).unwrap_or_else(|error| {
        eprintln!("error: {error}");
        error.chain().skip(1).for_each(|cause| eprintln!("cause: {cause}"));
        ExitCode::FAILURE
    })
}

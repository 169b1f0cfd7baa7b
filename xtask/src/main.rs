use anyhow::Result;
use clap::Parser;
use std::process::ExitCode;
use xtask::model::Version;
use xtask::project::Project;
use xtask::tasks::{self, regen::Inputs};

/// Generates, tests and measures gpu-ffi.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Run the examples on every API that this machine has, installing PoCL if it has no OpenCL
    Demo,
    /// Install what the tests need, and run every check that needs no GPU
    Test,
    /// Test on aarch64, i686 and Windows under emulators, and compile for MSVC, macOS and Android
    Targets,
    /// Generate the bindings and their tests from the pinned headers
    Regen {
        /// Write nothing, and fail with the files that differ
        #[arg(long)]
        check: bool,
    },
    /// Pin a new release, regenerate, and print what it adds and changes
    Pin {
        /// The name of a rules file in headers/, such as cuda
        api: String,
        /// The release, such as 13.6
        version: Version,
        /// The wheels that hold its headers, each as name==version
        #[arg(required = true)]
        packages: Vec<String>,
    },
    /// Compare the bindings with each pinned release's headers, through a C compiler
    Abi,
    /// Measure calls, build time and size beside raw pointers, cudarc and cl3
    Bench,
}

fn run(task: Task) -> Result<()> {
    let project = Project::current();
    match task {
        Task::Demo => tasks::demo::run(&project),
        Task::Test => tasks::test::run(&project),
        Task::Targets => tasks::targets::run(&project),
        Task::Regen { check } => tasks::regen::run(&project, check),
        Task::Pin { api, version, packages } => tasks::pin::run(&Inputs::read(&project)?, &api, version, &packages)
            .map(|changes| tasks::pin::print(&changes)),
        Task::Abi => tasks::abi::run(&Inputs::read(&project)?),
        Task::Bench => tasks::bench::run(&project),
    }
}

fn main() -> ExitCode {
    // bindgen takes more arguments from these, and the output must not depend on the machine.
    for (name, _) in
        std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("BINDGEN_EXTRA_CLANG_ARGS"))
    {
        // SAFETY: no other thread has started.
        unsafe { std::env::remove_var(name) };
    }
    match run(Task::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            error.chain().skip(1).for_each(|cause| eprintln!("cause: {cause}"));
            ExitCode::FAILURE
        }
    }
}

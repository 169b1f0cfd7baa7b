use anyhow::Result;
use std::process::{Command, ExitCode};
use xtask::cli::{self, Cli, Task};
use xtask::install::Installer;
use xtask::project::Project;
use xtask::{bench, demo, folder};

fn main() -> ExitCode {
    cli::main(|project, Cli { task, yes }| match task {
        Task::Demo => demo::run(&project, Installer { yes }).map(|()| ExitCode::SUCCESS),
        Task::Bench => bench::run(&project, Installer { yes }).map(|()| ExitCode::SUCCESS),
        Task::Test { .. } | Task::Targets | Task::Abi { .. } | Task::Outdated { .. } => pass_on(&project, "checks"),
        // The generator takes minutes to build, so a wrong folder is refused here.
        Task::Pin(options) => folder::check_for_pin(&project, &options).and_then(|()| pass_on(&project, "generator")),
        Task::Regen(options) => {
            folder::check_for_regen(&project, &options).and_then(|()| pass_on(&project, "generator"))
        }
        Task::Update { .. } | Task::Audit { .. } | Task::Release => pass_on(&project, "generator"),
    })
}

/// Builds another of our programs, and gives it this command line and this working folder. It reports its own errors.
fn pass_on(project: &Project, package: &str) -> Result<ExitCode> {
    let mut cargo = Command::new("cargo");
    cargo.args(["run", "--package", package, "--profile=generator", "--manifest-path"]);
    let status = cargo.arg(project.root.join("Cargo.toml")).arg("--").args(std::env::args_os().skip(1)).status()?;
    Ok(if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

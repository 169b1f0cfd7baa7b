use anyhow::Result;
use std::process::ExitCode;
use xshell::cmd;
use xtask::cli::{self, Cli, Task};
use xtask::install::Installer;
use xtask::project::Project;
use xtask::{bench, demo};

fn main() -> ExitCode {
    cli::main(|project, Cli { task, yes }| {
        match task {
            Task::Demo => demo::run(&project, Installer { yes })?,
            Task::Bench => bench::run(&project, Installer { yes })?,
            _ => return in_the_generator(&project),
        }
        Ok(ExitCode::SUCCESS)
    })
}

/// Builds the generator, and gives it this command line. It reports its own errors.
fn in_the_generator(project: &Project) -> Result<ExitCode> {
    let (sh, arguments) = (project.shell()?, std::env::args_os().skip(1));
    let generator = cmd!(sh, "cargo run --package generator --profile generator -- {arguments...}");
    let status = std::process::Command::from(generator).status()?;
    Ok(if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

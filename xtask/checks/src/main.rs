use anyhow::{Result, bail};
use checks::{abi, outdated, targets, test};
use pins::inputs::Inputs;
use std::process::ExitCode;
use xtask::cli::{self, Cli, Task};
use xtask::install::Installer;
use xtask::project::Project;

fn run(project: &Project, Cli { task, yes }: Cli) -> Result<()> {
    match task {
        Task::Test { apis } => test::run(&Inputs::read(project)?.only(&apis)?, Installer { yes }),
        Task::Targets => targets::run(project, Installer { yes }),
        Task::Abi { apis } => abi::run(&Inputs::read(project)?.only(&apis)?),
        Task::Outdated { apis } => outdated::run(&Inputs::read(project)?.only(&apis)?),
        _ => bail!("this command is no check. Run it through `cargo xtask`"),
    }
}

fn main() -> ExitCode {
    cli::main(|project, cli| run(&project, cli).map(|()| ExitCode::SUCCESS))
}

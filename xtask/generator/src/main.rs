use anyhow::{Result, bail};
use generator::commands::{audit, pin, regen, update};
use pins::fetch::pip::Pip;
use std::process::ExitCode;
use xtask::cli::{self, Task};
use xtask::project::Project;

fn run(project: &Project, task: Task) -> Result<()> {
    match task {
        Task::Regen(options) => regen::run(project, &options),
        Task::Release => regen::release(project, &[]),
        Task::Pin(options) => {
            pin::run(project, Pip::default(), &options)?.iter().for_each(|line| println!("{line}"));
            Ok(())
        }
        Task::Update { apis } => update::run(project, Pip::default(), &apis, |line| println!("{line}")),
        Task::Audit { apis, record } => audit::run(project, &apis, record),
        _ => bail!("this command is not the generator's. Run it through `cargo xtask`"),
    }
}

fn main() -> ExitCode {
    cli::main(|project, cli| run(&project, cli.task).map(|()| ExitCode::SUCCESS))
}

fn main() { if let Err(e) = xtask::tasks::regen::run(&xtask::project::Project::current(), false) { eprintln!("{e:#}") } }

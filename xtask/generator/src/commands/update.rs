//! `cargo xtask update`: pins each newer wheel, with every API after those that it imports from.

use super::pin;
use anyhow::{Context, Result, ensure};
use pins::fetch::pip::Pip;
use pins::inputs::Inputs;
use pins::newer::{self, Newer};
use xtask::cli;
use xtask::project::Project;

/// Each pin is whole or not made, so a failure keeps those before it. `say` gets the lines to print.
pub fn run(project: &Project, pip: Pip, apis: &[String], mut say: impl FnMut(&str)) -> Result<()> {
    let mut inputs = Inputs::read(project)?.only(apis)?;
    inputs.cache.pip = pip.clone();
    let (mut wanted, mut by_hand) = (Vec::new(), Vec::new());
    for (pin, Newer { release, wheels }) in
        newer::find(&inputs)?.into_iter().filter_map(|(pin, newer)| Some((pin, newer?)))
    {
        match release {
            Some(version) => wanted.push(cli::Pin { api: pin.api.clone(), version, from: None, wheels }),
            None => by_hand.push(format!("cargo xtask pin {} <release> {}", pin.api, wheels.join(" "))),
        }
    }
    let mut done = Vec::new();
    for (index, options) in wanted.iter().enumerate() {
        let pinned = pin::add(project, pip.clone(), options).with_context(|| {
            let left = Vec::from_iter(wanted[index..].iter().map(|pin| format!("{} {}", pin.api, pin.version)));
            format!(
                "{} Left to do: {}. Remove the cause, and run `cargo xtask update` again",
                pin::closing_line(&done),
                left.join(", ")
            )
        })?;
        pinned.lines.iter().for_each(|line| say(line));
        done.push(pinned.summary);
    }
    say(&pin::closing_line(&done));
    ensure!(
        by_hand.is_empty(),
        "these wheels do not tell their headers' release, so name it:\n  {}",
        by_hand.join("\n  ")
    );
    Ok(())
}

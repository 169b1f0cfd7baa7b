//! `cargo xtask outdated`: says which pins have a newer wheel. It fails if any has, so that a scheduled run tells someone.

use anyhow::{Result, ensure};
use pins::inputs::Inputs;
use pins::newer::{self, Newer};

pub fn run(inputs: &Inputs) -> Result<()> {
    let mut count = 0;
    for (pin, newer) in newer::find(inputs)? {
        let Some(Newer { release, wheels }) = newer else {
            println!("{pin} is the newest of {}.", pin.packages[0].name());
            continue;
        };
        let release = release.as_deref().unwrap_or("<release>");
        println!(
            "{pin} has a newer wheel, {}.\n  cargo xtask pin {} {release} {}",
            wheels[0],
            pin.api,
            wheels.join(" ")
        );
        count += 1;
    }
    ensure!(count == 0, "{count} of the pins have a newer wheel. Run `cargo xtask update` to pin them all");
    Ok(())
}

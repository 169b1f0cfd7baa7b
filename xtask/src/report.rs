//! How a command tells what it is doing, and what it left out.

use anyhow::{Context, Result};
use std::time::Instant;

/// Prints a heading, does the work, and says how long it took.
pub fn step<T>(title: &str, work: impl FnOnce() -> Result<T>) -> Result<T> {
    println!("\n== {title}");
    let start = Instant::now();
    let done = work().with_context(|| format!("the step \"{title}\" failed"))?;
    println!("== {title}: done in {} s", start.elapsed().as_secs());
    Ok(done)
}

/// The checks that a command left out.
#[derive(Default)]
pub struct NotRun(Vec<String>);

impl NotRun {
    pub fn add(&mut self, what: &str) {
        self.0.push(what.to_owned());
    }

    pub fn closing_line(&self) -> String {
        if self.0.is_empty() {
            "All checks passed".into()
        } else {
            format!("What ran passed. Not run: {}", self.0.join("; "))
        }
    }
}

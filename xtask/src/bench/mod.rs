//! `cargo xtask bench`: measures us beside raw pointers and other crates, and prints a table of ratios.

mod builds;
mod calls;

use crate::install::{Installer, Prerequisite};
use crate::project::Project;
use anyhow::{Result, ensure};

/// Marks a row that could not be measured.
const FAILED: &str = "FAILED";

pub fn run(project: &Project, installer: Installer) -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "the benchmarks need Linux");
    let sh = project.shell()?;
    installer.install(&sh, ["valgrind", "strace"].map(|program| Prerequisite::program(&sh, program, program)))?;
    let rows = [calls::rows(project, &sh)?, builds::rows(&sh)?].concat();
    println!("\n| Measure | gpu-ffi | Beside | Result | Goal |\n|---|---|---|---|---|");
    rows.iter().for_each(|row| println!("{row}"));
    ensure!(!rows.iter().any(|row| row.contains(FAILED)), "a benchmark failed");
    Ok(())
}

/// Our figure and another's, of which less is better.
struct Row<'a> {
    measure: &'a str,
    unit: &'a str,
    ours: f64,
    peer: &'a str,
    theirs: f64,
}

impl Row<'_> {
    fn ratio(&self, goal: Option<f64>) -> String {
        let ratio = self.ours / self.theirs;
        self.text(&format!("{ratio:.3} ×"), goal.map(|goal| (format!("≤ {goal:.2} ×"), ratio <= goal)))
    }

    /// For counts, which are exact but for a trace of start-up noise.
    fn difference(&self, goal: Option<f64>) -> String {
        let more = ((self.ours - self.theirs) * 10.0).round() / 10.0 + 0.0;
        self.text(&format!("{more:+}"), goal.map(|goal| (format!("≤ {goal:+}"), more <= goal)))
    }

    fn text(&self, result: &str, goal: Option<(String, bool)>) -> String {
        let Self { measure, unit, ours, peer, theirs } = self;
        let goal = goal.map_or(String::new(), |(goal, met)| format!("{goal}: {}", if met { "met" } else { "MISSED" }));
        format!("| {measure} | {ours:.2} {unit} | {peer}: {theirs:.2} | {result} | {goal} |")
    }
}

/// Measures each subject in turn, `rounds` times, and gives each one's median.
fn alternate<const N: usize>(
    rounds: usize,
    subjects: [&str; N],
    measure: impl Fn(&str) -> Result<f64>,
) -> Result<[f64; N]> {
    let mut samples = Vec::new();
    for turn in 0..rounds * N {
        let at = (turn + turn / N) % N;
        samples.push((at, measure(subjects[at])?));
    }
    samples.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    Ok(std::array::from_fn(|at| samples[at * rounds + rounds / 2].1))
}

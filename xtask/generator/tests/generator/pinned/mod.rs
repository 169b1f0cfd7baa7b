//! The generator and the checkers, on the real pins. `cargo xtask test` runs these.

mod exports;
mod history;
mod modules;
mod needs;
mod new_library;
mod other_targets;
mod planted;
mod reference;
mod released;
mod rules;
mod sentences;

use generator::merge::{self, Bindings};
use generator::model::Release;
use pins::config::SymbolOrder;
use pins::files::{files_below, make_parent};
use pins::inputs::Inputs;
use std::fs;
use std::sync::LazyLock;
use xshell::Shell;
use xtask::project::Project;

static INPUTS: LazyLock<Inputs> = LazyLock::new(|| {
    let inputs = Inputs::read(&Project::current()).unwrap();
    inputs.fetch().unwrap();
    inputs
});

static RELEASES: LazyLock<Vec<Vec<Release>>> = LazyLock::new(|| generator::reading::all_releases(&INPUTS).unwrap());

/// One API, as `regen` merges it.
fn merged(api: &str) -> Bindings<'static> {
    let index = INPUTS.rules.iter().position(|rules| rules.api == api).unwrap();
    let order = SymbolOrder::read(&INPUTS.project, api).unwrap();
    merge::api(&INPUTS.rules[index], RELEASES[index].clone(), &order).unwrap()
}

/// A copy of the crate to change, which shares the cache. Its `target` lasts between runs.
fn copy_of_the_crate(name: &str) -> Project {
    let (from, to) = (&INPUTS.project.root, INPUTS.project.scratch(name));
    for part in ["src", "tests", "examples", "docs", "headers", "xtask/released", "README.md", "build.rs", "Cargo.lock"]
    {
        let _ = fs::remove_dir_all(to.join(part));
        for file in files_below(&from.join(part)) {
            let copy = to.join(file.strip_prefix(from).unwrap());
            make_parent(&copy).and_then(|()| fs::write(copy, fs::read(file)?)).unwrap();
        }
    }
    let manifest = fs::read_to_string(from.join("Cargo.toml"))
        .unwrap()
        .replace(r#", "xtask", "xtask/checks", "xtask/generator", "xtask/pins""#, "");
    fs::write(to.join("Cargo.toml"), manifest.split("[profile.generator]").next().unwrap()).unwrap();
    Project { root: to, cache: INPUTS.project.cache.clone() }
}

/// A shell in a copy, whose cargo builds into that copy.
fn shell_in(copy: &Project) -> Shell {
    let sh = copy.shell().unwrap();
    sh.set_var("CARGO_TARGET_DIR", copy.root.join("target"));
    sh
}

//! The generator and the checkers, on the real pins. `cargo xtask test` runs these.

mod exports;
mod history;
mod modules;
mod new_library;
mod planted;
mod reference;
#[path = "../stages/wheel.rs"]
mod wheel;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use xtask::model::Release;
use xtask::project::Project;
use xtask::tasks::Inputs;

static INPUTS: LazyLock<Inputs> = LazyLock::new(|| {
    let inputs = Inputs::read(&Project::current()).unwrap();
    inputs.fetch().unwrap();
    inputs
});

static RELEASES: LazyLock<Vec<Vec<Release>>> = LazyLock::new(|| INPUTS.all_releases().unwrap());

/// A copy of the crate to change. Its `target` lasts between runs.
fn copy_of_the_crate(name: &str) -> PathBuf {
    fn copy(from: &Path, to: &Path) {
        if from.is_dir() {
            fs::create_dir_all(to).unwrap();
            from.read_dir().unwrap().flatten().for_each(|entry| copy(&entry.path(), &to.join(entry.file_name())));
        } else {
            fs::write(to, fs::read(from).unwrap()).unwrap();
        }
    }
    let (root, to) = (&INPUTS.project.root, INPUTS.project.scratch(name));
    for part in ["src", "tests", "examples", "headers", "xtask/released", "build.rs", "Cargo.lock"] {
        let _ = fs::remove_dir_all(to.join(part));
        copy(&root.join(part), &to.join(part));
    }
    let manifest = fs::read_to_string(root.join("Cargo.toml")).unwrap().replace("members = [\"xtask\"]", "");
    fs::write(to.join("Cargo.toml"), manifest.split("[profile.dev.package]").next().unwrap()).unwrap();
    to
}

#[test]
#[ignore = "needs the pinned headers"]
fn pinning_a_release_again_gives_the_same_bytes() {
    let root = copy_of_the_crate("repin");
    let pin = INPUTS.pins.of("nvrtc")[1];
    let file = root.join("headers/pins.toml");
    let original = fs::read_to_string(&file).unwrap();
    let start = format!("\napi = \"nvrtc\"\nversion = \"{}\"", pin.version);
    let others: Vec<_> = original.split("[[release]]").filter(|entry| !entry.starts_with(&start)).collect();
    fs::write(&file, others.join("[[release]]")).unwrap();
    fs::remove_dir_all(root.join("src/nvrtc_sys/generated")).unwrap();

    let project = Project { root: root.clone(), cache: INPUTS.project.cache.clone() };
    let packages: Vec<_> = pin.packages.iter().map(|package| package.requirement.clone()).collect();
    assert!(!xtask::tasks::pin::run(&project, Default::default(), "nvrtc", pin.version, &packages).unwrap().is_empty());
    for folder in ["headers", "src", "tests/generated", "xtask/released"] {
        for ours in xtask::project::files_below(&INPUTS.project.root.join(folder)) {
            let copy = root.join(ours.strip_prefix(&INPUTS.project.root).unwrap());
            assert!(fs::read(&ours).unwrap() == fs::read(copy).unwrap(), "{ours:?}");
        }
    }
}

#[test]
#[ignore = "needs the pinned headers"]
fn the_rules_have_no_entry_that_nothing_needs_and_nearly_every_function_links_to_its_manual() {
    for (rules, releases) in INPUTS.rules.iter().zip(&*RELEASES) {
        let api = xtask::merge::api(rules, releases.clone()).unwrap();
        xtask::emit::api(&api, &INPUTS.rules).unwrap();
        assert_eq!(rules.unused(), [""; 0], "{}", rules.file());
        // OpenCL's extension functions are among these, and have no page for `reference` to count.
        let unlinked: Vec<_> = api.functions.keys().filter(|name| xtask::emit::manual(&api, name).is_empty()).collect();
        assert!(unlinked.len() * 20 <= api.functions.len(), "{unlinked:?}");
    }
}

//! The generator and the checkers, on the real pins. `cargo xtask test` runs these.

mod history;
mod modules;
mod planted;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use xtask::model::Release;
use xtask::project::Project;
use xtask::tasks::{pin, regen::Inputs};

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
    for part in ["src", "tests", "examples", "headers", "build.rs", "Cargo.lock"] {
        let _ = fs::remove_dir_all(to.join(part));
        copy(&root.join(part), &to.join(part));
    }
    let manifest = fs::read_to_string(root.join("Cargo.toml")).unwrap().replace("members = [\"xtask\"]", "");
    fs::write(to.join("Cargo.toml"), manifest.split("[profile.dev.package]").next().unwrap()).unwrap();
    to
}

#[test]
#[ignore = "needs the pinned headers"]
fn pinning_the_newest_cuda_again_gives_the_same_bytes() {
    let root = copy_of_the_crate("repin");
    let newest = *INPUTS.pins.of("cuda").last().unwrap();
    let (file, module) =
        (root.join("headers/pins.toml"), format!("src/cuda_sys/generated/{}.rs", newest.version.module()));
    let original = fs::read_to_string(&file).unwrap();
    let others = original
        .split("[[release]]")
        .filter(|entry| !entry.starts_with(&format!("\napi = \"cuda\"\nversion = \"{}\"", newest.version)));
    fs::write(&file, others.collect::<Vec<_>>().join("[[release]]")).unwrap();
    fs::remove_dir_all(root.join("src/cuda_sys/generated")).unwrap();

    let inputs = Inputs::read(&Project { root: root.clone(), cache: INPUTS.project.cache.clone() }).unwrap();
    let packages: Vec<_> = newest.packages.iter().map(|package| package.requirement.clone()).collect();
    assert!(!pin::run(&inputs, "cuda", newest.version, &packages).unwrap().is_empty());
    assert_eq!(fs::read_to_string(&file).unwrap(), original);
    assert!(root.join(module).is_file());
    for folder in ["src/cuda_sys/generated", "tests/abi/generated", "tests/layout/generated"] {
        for entry in INPUTS.project.root.join(folder).read_dir().unwrap().flatten() {
            assert!(
                fs::read(entry.path()).unwrap() == fs::read(root.join(folder).join(entry.file_name())).unwrap(),
                "{entry:?}"
            );
        }
    }
}

#[test]
#[ignore = "needs the pinned headers"]
fn the_rules_have_no_entry_that_nothing_needs() {
    for (rules, releases) in INPUTS.rules.iter().zip(&*RELEASES) {
        xtask::emit::api(&xtask::merge::api(rules, releases.clone()).unwrap()).unwrap();
        assert_eq!(rules.unused(), [""; 0], "{}", rules.file());
    }
}

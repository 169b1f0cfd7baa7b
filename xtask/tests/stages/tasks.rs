//! `regen` and `pin`, on a checkout of the toy API.

use crate::fetch::{offline_cache, wheel};
use crate::{RULES, assert_has, assert_stops};
use anyhow::Result;
use std::fs;
use std::process::Command;
use xtask::project::Project;
use xtask::tasks::{pin, regen};

struct Checkout {
    folder: tempfile::TempDir,
    project: Project,
}

impl Checkout {
    /// With release 1.0 pinned and fetched.
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let project = Project::at(folder.path());
        let (_, package) = wheel(folder.path(), "1.0", "int f(void);");
        offline_cache(folder.path(), &project.cache).fetch(&[(&package, &None)]).unwrap();
        let pins = format!(
            "[[release]]\napi = 'toy'\nversion = '1.0'\n[[release.package]]\nrequirement = 'toy==1.0'\nmegabytes = 1\nsha256.'toy.h' = '{}'\n",
            package.sha256["toy.h"]
        );
        fs::create_dir(project.headers()).unwrap();
        fs::write(project.headers().join("pins.toml"), pins).unwrap();
        fs::write(project.headers().join("toy.toml"), RULES).unwrap();
        Self { folder, project }
    }

    fn pin(&self, version: &str, header: &str) -> Result<String> {
        let mut inputs = regen::Inputs::read(&self.project)?;
        inputs.cache = offline_cache(self.folder.path(), &self.project.cache);
        let (_, package) = wheel(self.folder.path(), version, header);
        let changes = pin::run(&inputs, "toy", version.parse().unwrap(), &[package.requirement])?;
        Ok(changes.iter().map(|change| format!("{change}\n")).collect())
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.project.root.join(path)).unwrap()
    }
}

#[test]
fn check_lists_what_differs_and_writes_nothing() {
    let checkout = Checkout::new();
    let (project, file) = (&checkout.project, "src/toy_sys/generated/functions.rs");
    assert_stops(regen::run(project, true), &[file]);
    assert!(!project.root.join("src").exists());

    regen::run(project, false).unwrap();
    fs::write(project.root.join(file), checkout.read(file).replace('\n', "\r\n")).unwrap();
    regen::run(project, true).unwrap();
    fs::write(project.root.join(file), "edited").unwrap();
    assert_stops(regen::run(project, true), &[file, "cargo xtask regen"]);
    assert_eq!(checkout.read(file), "edited");
}

#[test]
fn pin_reports_a_release_and_removing_it_removes_only_its_files() {
    let checkout = Checkout::new();
    let (project, pins) = (&checkout.project, checkout.read("headers/pins.toml"));
    assert_has(
        &checkout.pin("2.0", "int f(void); int g(int x);").unwrap(),
        &["+ symbol g: fn(c_int) -> c_int, since 2.0"],
    );
    regen::run(project, true).unwrap();

    let generated = project.root.join("src/toy_sys/generated");
    fs::write(generated.join("notes.txt"), "someone's").unwrap();
    fs::write(project.headers().join("pins.toml"), pins).unwrap();
    assert_stops(regen::run(project, true), &["v2_0.rs"]);
    regen::run(project, false).unwrap();
    assert!(!generated.join("v2_0.rs").exists() && generated.join("notes.txt").exists());
}

#[test]
fn a_refused_pin_changes_nothing() {
    let checkout = Checkout::new();
    regen::run(&checkout.project, false).unwrap();
    let pins = checkout.read("headers/pins.toml");
    assert_stops(checkout.pin("2.0", "int f(int x);"), &["f: in Toy 2.0 its signature changes"]);
    assert_stops(checkout.pin("1.0", "int f(void);"), &["already pinned"]);
    assert_stops(checkout.pin("0.5", "int f(void);"), &["would change what users already have"]);
    assert_eq!(checkout.read("headers/pins.toml"), pins);
    regen::run(&checkout.project, true).unwrap();
}

#[test]
fn no_libclang_is_explained() {
    let empty = tempfile::tempdir().unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_xtask"))
        .args(["regen", "--check"])
        .env("LIBCLANG_PATH", empty.path())
        .output()
        .unwrap();
    assert!(!output.status.success());
    assert_has(&String::from_utf8_lossy(&output.stderr), &["libclang was not found", "libclang-dev"]);
}

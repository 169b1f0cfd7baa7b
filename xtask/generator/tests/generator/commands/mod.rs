//! The commands, on a checkout of the toy API.

mod audit;
mod folders;
mod pin;
mod record;
mod regen;
mod update;

use crate::wheel::{named_wheel, offline_pip, pin_of};
use crate::{RULES, assert_stops};
use anyhow::Result;
use generator::commands;
use pins::files::files_below;
use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use xtask::cli::{Pin, Regen};
use xtask::project::Project;

const PINS: &str = "headers/pins.toml";
const TOY_RULES: &str = "headers/toy.toml";
const FUNCTIONS: &str = "src/toy_sys/generated/functions.rs";
/// The exports of every release's library.
const LIBRARY: &str = "void a(void) {} void f(void) {} void g(void) {} void version(void) {}";

fn header(version: &str, more: &str) -> String {
    let number = version[..3].replace('.', "0");
    format!("#define VERSION {number}\n#define GONE 9\n#define OLD 8\nint f(void);\n{more}")
}

struct Checkout {
    project: Project,
    index: tempfile::TempDir,
    _folder: tempfile::TempDir,
}

impl Checkout {
    /// With 1.0 pinned and released.
    fn new() -> Self {
        let (folder, index) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let checkout = Self { project: Project::at(folder.path()), index, _folder: folder };
        checkout.write(PINS, "");
        checkout.write(
            TOY_RULES,
            &format!("version_macro = 'VERSION'\nversion_steps = [100, 1]\nconstants.otherwise = 'c_int'{RULES}"),
        );
        checkout.pin("1.0", "").unwrap();
        checkout.release();
        checkout
    }

    /// A release with `f`, and these declarations.
    fn publish(&self, version: &str, more: &str) -> String {
        self.publish_as("toy", version, more)
    }

    fn publish_as(&self, name: &str, version: &str, more: &str) -> String {
        named_wheel(self.index.path(), name, version, &header(version, more), LIBRARY).1.requirement
    }

    fn pin_as(&self, version: &str, packages: &[String]) -> Result<String> {
        self.pin_with(&pin_of("toy", version, packages))
    }

    fn pin_with(&self, options: &Pin) -> Result<String> {
        let changes = commands::pin::run(&self.project, offline_pip(self.index.path()), options)?;
        Ok(changes.iter().map(|change| format!("{change}\n")).collect())
    }

    fn pin(&self, version: &str, more: &str) -> Result<String> {
        self.pin_as(version, &[self.publish(version, more)])
    }

    fn regen(&self, check: bool) -> Result<()> {
        commands::regen::run(&self.project, &Regen { check, ..Regen::default() })
    }

    fn release(&self) {
        commands::regen::release(&self.project, &[]).unwrap();
    }

    /// Checks that `regen` stops at each change of the rules, and changes no file. It then puts the rules back.
    #[track_caller]
    fn assert_refuses(&self, changes: &[(&str, &str, &str)]) {
        let rules = self.read(TOY_RULES);
        for (right, wrong, message) in changes {
            assert!(rules.contains(right), "{right}");
            self.write(TOY_RULES, &rules.replace(right, wrong));
            let before = self.snapshot();
            assert_stops(self.regen(false), &[message]);
            self.assert_is(&before);
        }
        self.write(TOY_RULES, &rules);
    }

    /// What the program writes to standard error.
    fn complaints_of(&self, arguments: &str) -> String {
        String::from_utf8(self.xtask(arguments).output().unwrap().stderr).unwrap()
    }

    /// The program, as cargo would start it in this checkout.
    fn xtask(&self, arguments: &str) -> Command {
        let mut xtask = Command::new(env!("CARGO_BIN_EXE_generator"));
        xtask.args(arguments.split(' ')).env("CARGO_MANIFEST_DIR", self.path("xtask"));
        xtask.env("PIP_NO_INDEX", "true").env("PIP_FIND_LINKS", self.index.path());
        xtask
    }

    fn path(&self, below: &str) -> PathBuf {
        self.project.root.join(below)
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    fn write(&self, path: &str, text: &str) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), text).unwrap();
    }

    #[track_caller]
    fn assert_is(&self, snapshot: &BTreeMap<PathBuf, Vec<u8>>) {
        let now = self.snapshot();
        let differing = now.keys().chain(snapshot.keys()).find(|file| now.get(*file) != snapshot.get(*file));
        assert_eq!(differing, None);
    }

    /// Every file but those of the cache and of builds.
    fn snapshot(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let is_kept = |file: &PathBuf| ![".cache", "target"].iter().any(|folder| file.starts_with(self.path(folder)));
        files_below(&self.project.root)
            .into_iter()
            .filter(is_kept)
            .map(|file| (file.clone(), fs::read(file).unwrap()))
            .collect()
    }
}

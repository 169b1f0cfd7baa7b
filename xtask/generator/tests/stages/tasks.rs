//! `regen` and `pin`, on a checkout of the toy API.

use crate::wheel::{offline_pip, wheel};
use crate::{RULES, assert_has, assert_stops};
use anyhow::Result;
use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};
use xtask::cli::Regen;
use xtask::project::{Project, files_below};
use xtask::tasks::{pin, regen};

const PINS: &str = "headers/pins.toml";
const FUNCTIONS: &str = "src/toy_sys/generated/functions.rs";

struct Checkout {
    project: Project,
    index: tempfile::TempDir,
    _folder: tempfile::TempDir,
}

impl Checkout {
    /// With release 1.0 pinned, as the API's first.
    fn new() -> Self {
        let (folder, index) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let checkout = Self { project: Project::at(folder.path()), index, _folder: folder };
        checkout.write(PINS, "");
        checkout.write(
            "headers/toy.toml",
            &format!("version_macro = 'VERSION'\nversion_steps = [100, 1]\nconstants.otherwise = 'c_int'{RULES}"),
        );
        checkout.pin("1.0", "").unwrap();
        checkout
    }

    /// A release with `f`, and these declarations.
    fn publish(&self, version: &str, more: &str) -> String {
        let header = format!("#define VERSION {}\n#define GONE 9\nint f(void);\n{more}", version.replace('.', "0"));
        wheel(self.index.path(), version, &header, b"").1.requirement
    }

    fn pin_as(&self, version: &str, packages: &[String]) -> Result<String> {
        let changes =
            pin::run(&self.project, offline_pip(self.index.path()), "toy", version.parse().unwrap(), packages)?;
        Ok(changes.iter().map(|change| format!("{change}\n")).collect())
    }

    fn pin(&self, version: &str, more: &str) -> Result<String> {
        self.pin_as(version, &[self.publish(version, more)])
    }

    fn regen(&self, check: bool) -> Result<()> {
        regen::run(&self.project, &Regen { check, ..Regen::default() })
    }

    /// The program, as cargo would start it in this checkout.
    fn xtask(&self, arguments: &str) -> Command {
        let mut xtask = Command::new(env!("CARGO_BIN_EXE_xtask"));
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

fn stderr(output: Output) -> String {
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn check_lists_what_differs_and_writes_nothing() {
    let checkout = Checkout::new();
    checkout.write(FUNCTIONS, &checkout.read(FUNCTIONS).replace('\n', "\r\n"));
    checkout.regen(true).unwrap();
    checkout.write(FUNCTIONS, "edited");
    assert_stops(checkout.regen(true), &[FUNCTIONS, "cargo xtask regen"]);
    assert_eq!(checkout.read(FUNCTIONS), "edited");
}

#[test]
fn pin_reports_a_release_and_removing_an_unreleased_one_removes_only_its_files() {
    let checkout = Checkout::new();
    let [pins, record] = [PINS, "xtask/released/toy.txt"].map(|file| checkout.read(file));
    assert_has(&checkout.pin("2.0", "int g(int x);").unwrap(), &["+ symbol g: fn(c_int) -> c_int, since 2.0"]);
    checkout.regen(true).unwrap();

    checkout.write("src/toy_sys/generated/notes.txt", "someone's");
    checkout.write(PINS, "");
    assert_stops(checkout.regen(false), &["pins no release of toy"]);
    checkout.write(PINS, &pins);
    assert_stops(checkout.regen(false), &["- symbol g"]);
    checkout.write("xtask/released/toy.txt", &record);
    assert_stops(checkout.regen(true), &["v2_0.rs"]);
    // The program was built from another checkout, and works on the one that it is run in.
    assert_has(&stderr(checkout.xtask("regen").output().unwrap()), &["generated files, and removed 1"]);
    assert!(
        !checkout.path("src/toy_sys/generated/v2_0.rs").exists()
            && checkout.path("src/toy_sys/generated/notes.txt").exists()
    );
}

#[test]
fn a_release_that_is_removed_and_pinned_again_gives_the_same_bytes() {
    let checkout = Checkout::new();
    checkout.pin("2.0", "int g(void);").unwrap();
    checkout.pin("3.0", "int g(void); int a(void);").unwrap();
    let (before, pins) = (checkout.snapshot(), checkout.read(PINS));
    let others: Vec<_> = pins.split("[[release]]").filter(|entry| !entry.contains("\"2.0\"")).collect();
    checkout.write(PINS, &others.join("[[release]]"));
    checkout.pin("2.0", "int g(void);").unwrap();
    assert!(checkout.snapshot() == before);
}

#[test]
fn a_refused_pin_changes_nothing() {
    let checkout = Checkout::new();
    let before = checkout.snapshot();
    assert_stops(checkout.pin("2.0", "#undef GONE"), &["GONE would be dropped"]);
    assert_stops(checkout.pin("1.0", ""), &["already pinned"]);
    assert_stops(checkout.pin("0.5", ""), &["lists as released", "~ symbol f"]);
    let third = checkout.publish("3.0", "");
    assert_stops(checkout.pin_as("4.0", std::slice::from_ref(&third)), &["VERSION is 300 in what is pinned as 4.0"]);
    assert_stops(checkout.pin_as("3.0", &[third.clone(), third.to_uppercase()]), &["TOY is named twice"]);
    let cached = ".cache/wheels/toy-3.0/include/toy.h";
    checkout.write(cached, &(checkout.read(cached) + "int added(void);"));
    assert_stops(checkout.pin_as("3.0", &[third]), &["SHA-256 of toy.h", "delete"]);
    assert!(checkout.snapshot() == before);
}

#[test]
fn a_pin_that_cannot_write_every_file_changes_none() {
    let checkout = Checkout::new();
    // A file where a folder has to go fails after others have been replaced, as a full disk might.
    fs::remove_dir_all(checkout.path("tests")).unwrap();
    checkout.write("tests", "in the way");
    let before = checkout.snapshot();
    assert_stops(checkout.pin("2.0", "int g(void);"), &["nothing was changed", "cannot replace tests/"]);
    assert!(checkout.snapshot() == before);

    let mut permissions = checkout.path(PINS).metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(checkout.path(PINS), permissions).unwrap();
    assert_stops(checkout.pin("2.0", "int g(void);"), &["headers/pins.toml is read-only"]);
    assert!(checkout.snapshot() == before);
}

#[test]
fn the_run_after_a_kill_puts_back_what_was_replaced() {
    let checkout = Checkout::new();
    let before = checkout.snapshot();
    checkout.write(&format!(".staging/old/{PINS}"), &checkout.read(PINS));
    checkout.write(".staging/journal", "src/added.rs\n");
    checkout.write(PINS, "half of the next pins");
    checkout.write("src/added.rs", "");
    checkout.regen(true).unwrap();
    assert!(checkout.snapshot() == before);

    checkout.write(".cache/partial/toy-9.0/half.whl", "");
    checkout.pin("2.0", "").unwrap();
    assert!(!checkout.path(".cache/partial").exists());
}

#[test]
fn a_second_pin_waits_for_the_first_whatever_pips_settings() {
    let checkout = Checkout::new();
    checkout.write("constraints.txt", "toy==1.0");
    let lock = xtask::checkout::Checkout::lock(&checkout.project).unwrap();
    let mut second = checkout.xtask(&format!("pin toy 2.0 {}", checkout.publish("2.0", "")));
    second.env("PIP_REQUIRE_VIRTUALENV", "true").env("PIP_CONSTRAINT", checkout.path("constraints.txt"));
    let mut second = second.stderr(std::process::Stdio::piped()).spawn().unwrap();
    let mut lines = std::io::BufRead::lines(std::io::BufReader::new(second.stderr.take().unwrap()));
    assert_has(&lines.next().unwrap().unwrap(), &["Waiting for another run"]);
    checkout.write(PINS, &format!("# The first run's change.\n{}", checkout.read(PINS)));
    drop(lock);
    let said: Vec<_> = lines.collect();
    assert!(second.wait().unwrap().success(), "{said:?}");
    assert_has(&checkout.read(PINS), &["# The first run's change.", "toy==2.0"]);
}

#[test]
fn a_slip_in_the_rules_names_its_entry_and_changes_nothing() {
    let checkout = Checkout::new();
    let rules = checkout.read("headers/toy.toml");
    for (right, wrong, message) in [
        ("status = \"c_int\"", "status = \"c_itn\"", "status = \"c_itn\" is no type"),
        ("'VERSION'", "'VERSOIN'", "version_macro = \"VERSOIN\""),
        ("toy_sys", "toy sys", "module = \"toy sys\""),
        ("toy_sys", "tyo_sys", "- path toy_sys"),
        ("no_symbol = \"GONE\"", "no_symbol = \"GOEN\"", "no_symbol = \"GOEN\""),
        ("entry_point = \"f\"", "entry_point = \"ff\"", "entry_point = \"ff\""),
        ("release_modules", "enums.flags = 'none'\nrelease_modules", "enums.flags = 'none' matches nothing"),
        ("release_modules", "absent.f = 'null'\nrelease_modules", "[absent] gives f the answer Null"),
        ("release_modules", "imports.GONE = 'other_sys'\nrelease_modules", "other_sys has no GONE"),
    ] {
        checkout.write("headers/toy.toml", &rules.replace(right, wrong));
        let before = checkout.snapshot();
        assert_stops(checkout.regen(false), &[message]);
        assert!(checkout.snapshot() == before);
    }
    checkout.write("headers/toy.toml", &format!("absent.g = 'null'\n{rules}"));
    assert_has(&stderr(checkout.xtask("regen").output().unwrap()), &["no pinned release needs the entry 'g'"]);
}

#[test]
fn a_file_with_no_hash_is_refused_until_it_is_pinned() {
    let checkout = Checkout::new();
    let pins = checkout.read(PINS);
    checkout.write(PINS, &pins[..pins.find("libraries.").unwrap()]);
    assert_stops(checkout.regen(false), &["libtoy.so.1, which has no hash", "--pin-files"]);
    regen::run(&checkout.project, &Regen { pin_files: true, ..Regen::default() }).unwrap();
    assert_eq!(checkout.read(PINS), pins);
}

#[test]
fn an_unknown_api_and_no_libclang_are_explained() {
    let checkout = Checkout::new();
    for arguments in ["regen tyo", "test tyo", "abi tyo", "pin tyo 1.0 a==1"] {
        assert_has(&stderr(checkout.xtask(arguments).output().unwrap()), &["no API named \"tyo\". The APIs are toy"]);
    }
    let output = checkout.xtask("regen --check").env("LIBCLANG_PATH", checkout.index.path()).output().unwrap();
    assert!(!output.status.success());
    assert_has(&stderr(output), &["libclang was not found", "libclang-dev"]);
}

#[test]
fn the_closing_line_names_what_did_not_run() {
    let mut not_run = xtask::tasks::shell::NotRun::default();
    assert_eq!(not_run.closing_line(), "All checks passed");
    not_run.add("musl");
    assert_eq!(not_run.closing_line(), "What ran passed. Not run: musl");
}

//! What the checks decide for themselves.

use checks::testing::run_named;
use xshell::{Shell, cmd};

const RULES: &str = "title = 'Toy'\nmodule = 'toy_sys'\nheaders = ['toy.h']";

/// Runs a command where each of `pinned` is a release's wheel and pip also has `others`. It gives success, and the output.
fn run(arguments: &str, pinned: &[&str], others: &[&str]) -> (bool, String) {
    let sh = Shell::new().unwrap();
    let folder = sh.create_temp_dir().unwrap();
    sh.change_dir(folder.path());
    let entry = |wheel: &&str| {
        let (version, hash) = (wheel.split_once("==").unwrap().1, "0".repeat(64));
        format!(
            "[[release]]\napi = 'toy'\nversion = '{version}'\npackage = [{{ requirement = '{wheel}', sha256.a = '{hash}' }}]\n"
        )
    };
    sh.write_file("headers/pins.toml", String::from_iter(pinned.iter().map(entry))).unwrap();
    sh.write_file("headers/toy.toml", RULES).unwrap();
    for wheel in pinned.iter().chain(others) {
        sh.write_file(format!("index/{}-py3-none-any.whl", wheel.replace("==", "-")), "").unwrap();
    }
    let checks = sh.cmd(env!("CARGO_BIN_EXE_checks")).args(arguments.split(' '));
    let checks = checks.env("CARGO_MANIFEST_DIR", folder.path().join("xtask"));
    let output = checks.env("PIP_NO_INDEX", "true").env("PIP_FIND_LINKS", "index").ignore_status().output().unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn an_unknown_api_is_explained() {
    for arguments in ["test tyo", "abi tyo", "outdated tyo"] {
        let (passed, said) = run(arguments, &["toy==1.0"], &[]);
        assert!(!passed && said.contains("no API named \"tyo\". The APIs are toy"), "{said}");
    }
}

#[test]
fn outdated_prints_the_command_that_pins_a_newer_wheel_and_fails() {
    assert_eq!(run("outdated", &["toy==1.0"], &[]), (true, "toy 1.0 is the newest of toy.\n".into()));
    for (wheel, release) in [("toy==1.0.7", "1.0.7"), ("toy==2.0", "2.0")] {
        let (passed, said) = run("outdated", &["toy==1.0"], &[wheel]);
        assert!(!passed && said.contains(&format!("\n  cargo xtask pin toy {release} {wheel}\n")), "{said}");
    }
}

#[test]
fn outdated_also_sees_an_update_of_an_older_major_which_has_a_wheel_of_its_own() {
    let (_, said) = run("outdated", &["toy==1.0", "toy_next==2.0"], &["toy==1.1"]);
    assert!(said.contains("pin toy 1.1 toy==1.1\n") && said.contains("toy 2.0 is the newest of toy_next."), "{said}");
}

#[test]
fn a_step_fails_if_its_name_picks_no_test() {
    let sh = Shell::new().unwrap();
    let folder = sh.create_temp_dir().unwrap();
    sh.change_dir(folder.path());
    sh.write_file("Cargo.toml", "[package]\nname = 'tests'\nedition = '2021'").unwrap();
    sh.write_file("src/main.rs", "#[test] #[ignore] fn renamed() {}").unwrap();
    let tests = || cmd!(sh, "cargo test --quiet --target-dir=target");
    run_named(tests(), &["renamed"]).unwrap();
    let error = run_named(tests(), &["renamed", "original"]).unwrap_err().to_string();
    assert!(error.contains("no test has \"original\" in its name"), "{error}");
}

#[test]
fn the_closing_line_names_what_did_not_run() {
    let mut not_run = xtask::report::NotRun::default();
    assert_eq!(not_run.closing_line(), "All checks passed");
    not_run.add("musl");
    assert_eq!(not_run.closing_line(), "What ran passed. Not run: musl");
}

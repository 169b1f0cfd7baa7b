//! `cargo xtask pin`.

use super::{Checkout, FUNCTIONS, PINS};
use crate::{assert_has, assert_stops};
use std::fs;

#[test]
fn a_release_that_is_removed_and_pinned_again_gives_the_same_bytes() {
    let checkout = Checkout::new();
    checkout.pin("2.0", "int g(void);").unwrap();
    checkout.pin("3.0", "int g(void); int a(void);").unwrap();
    let (before, pins) = (checkout.snapshot(), checkout.read(PINS));
    let others: Vec<_> = pins.split("[[release]]").filter(|entry| !entry.contains("\"2.0\"")).collect();
    checkout.write(PINS, &others.join("[[release]]"));
    checkout.pin("2.0", "int g(void);").unwrap();
    checkout.assert_is(&before);
}

#[test]
fn a_release_can_be_pinned_between_two_others_and_so_can_a_second_update() {
    let checkout = Checkout::new();
    checkout.pin("2.0", "int g(void); int a(void);").unwrap();
    checkout.release();
    let numbers = checkout.read("headers/symbols/toy.txt");
    checkout.pin("1.5", "int g(void);").unwrap();
    checkout.pin("1.5.7", "int g(void); int a(void);").unwrap();
    // A truer `since` is a correction, and no symbol gets another number.
    let symbols = checkout.read("src/toy_sys/generated/symbols.rs");
    assert_eq!(symbols.matches("#[since(major = 1, minor = 5)]").count(), 2, "{symbols}");
    assert_eq!(checkout.read("headers/symbols/toy.txt"), numbers);
    assert_has(&checkout.read(PINS), &["version = \"1.5\"", "version = \"1.5.7\""]);
    checkout.regen(true).unwrap();
}

#[test]
fn one_run_names_every_entry_that_the_rules_need() {
    let checkout = Checkout::new();
    checkout.pin("2.0", "int g(void); int a(int x);").unwrap();
    let outcome = checkout.pin("3.0", "int a(int x, int y); void version(void);\n#define ODD(x) x");
    assert_stops(
        outcome,
        &["g: in Toy 3.0 it is gone", "a: in Toy 3.0 its signature", "what version does", "ODD would be dropped"],
    );
}

#[test]
fn a_refused_pin_changes_nothing() {
    let checkout = Checkout::new();
    let before = checkout.snapshot();
    assert_stops(checkout.pin("2.0", "#undef GONE"), &["GONE would be dropped"]);
    assert_stops(checkout.pin("1.0", ""), &["already pinned", "killed, `cargo xtask regen`"]);
    let third = checkout.publish("3.0", "");
    assert_stops(checkout.pin_as("4.0", std::slice::from_ref(&third)), &["VERSION is 300 in what is pinned as 4.0"]);
    assert_stops(checkout.pin_as("3.0", &[third.clone(), third.to_uppercase()]), &["TOY is named twice"]);
    let cached = ".cache/headers/toy-3.0/include/toy.h";
    checkout.write(cached, &(checkout.read(cached) + "int added(void);"));
    assert_stops(checkout.pin_as("3.0", &[third]), &["SHA-256 of toy.h", "delete"]);
    checkout.assert_is(&before);
}

#[test]
fn a_pin_that_cannot_write_every_file_changes_none() {
    let checkout = Checkout::new();
    // A file where a folder has to go fails after others have been replaced, as a full disk might.
    fs::remove_dir_all(checkout.path("tests")).unwrap();
    checkout.write("tests", "in the way");
    let before = checkout.snapshot();
    assert_stops(checkout.pin("2.0", "int g(void);"), &["nothing was changed", "cannot replace tests/"]);
    checkout.assert_is(&before);

    let mut permissions = checkout.path(PINS).metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(checkout.path(PINS), permissions).unwrap();
    assert_stops(checkout.pin("2.0", "int g(void);"), &["headers/pins.toml is read-only"]);
    checkout.assert_is(&before);
}

#[test]
fn after_a_killed_pin_no_run_touches_what_a_person_changed() {
    let checkout = Checkout::new();
    let (pins, functions) = (checkout.read(PINS), checkout.read(FUNCTIONS));
    checkout.pin("2.0", "int g(void);").unwrap();
    let finished = checkout.snapshot();
    let kill = || {
        checkout.write(FUNCTIONS, &functions);
        checkout.write(".staging/next", "half of a file");
    };

    kill();
    checkout.regen(false).unwrap();
    checkout.assert_is(&finished);

    kill();
    let edited = format!("# Someone's edit.\n{pins}");
    checkout.write(PINS, &edited);
    let before = checkout.snapshot();
    assert_stops(checkout.regen(true), &["cargo xtask regen"]);
    checkout.assert_is(&before);
    checkout.regen(false).unwrap();
    assert_eq!(checkout.read(PINS), edited);
}

#[test]
fn what_a_killed_download_left_goes_with_the_next() {
    let checkout = Checkout::new();
    checkout.write(".cache/partial/toy-9.0/half.whl", "");
    checkout.pin("2.0", "").unwrap();
    assert!(!checkout.path(".cache/partial").exists());
}

#[test]
fn a_second_pin_waits_for_the_first_whatever_pips_settings() {
    let checkout = Checkout::new();
    checkout.write("constraints.txt", "toy==1.0");
    let lock = generator::checkout::Checkout::lock(&checkout.project).unwrap();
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

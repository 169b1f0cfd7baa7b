//! `cargo xtask regen`.

use super::{Checkout, FUNCTIONS, PINS, TOY_RULES};
use crate::{assert_has, assert_stops};
use generator::commands::regen;
use xtask::cli::Regen;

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
fn a_slip_in_the_rules_names_its_entry_and_changes_nothing() {
    let checkout = Checkout::new();
    checkout.assert_refuses(&[
        ("status = \"c_int\"", "status = \"c_itn\"", "status = \"c_itn\" is no type"),
        ("'VERSION'", "'VERSOIN'", "version_macro = \"VERSOIN\""),
        ("toy_sys", "toy sys", "module = \"toy sys\""),
        ("no_symbol = \"GONE\"", "no_symbol = \"GOEN\"", "no_symbol = \"GOEN\""),
        ("release_modules", "enums.flags = 'none'\nrelease_modules", "enums.flags = 'none' matches nothing"),
        ("release_modules", "absent.f = 'null'\nrelease_modules", "[absent] gives f the answer Null"),
        ("release_modules", "imports.GONE = 'other_sys'\nrelease_modules", "other_sys has no GONE"),
        ("library.name", "library.version = { function = 'f', form = 'pair' }\nlibrary.name", "version.form = Pair"),
    ]);
    checkout.write(TOY_RULES, &format!("absent.g = 'null'\n{}", checkout.read(TOY_RULES)));
    assert_has(&checkout.complaints_of("regen"), &["no pinned release needs the entry 'g'"]);
}

#[test]
fn a_type_that_another_module_has_must_be_imported() {
    let (checkout, more) = (Checkout::new(), "typedef struct stream_st *stream;");
    checkout.pin("2.0", more).unwrap();
    checkout.write("headers/second.toml", &checkout.read(TOY_RULES).replace("toy_sys", "second_sys"));
    let error = checkout.complaints_of("pin second 2.0 toy==2.0");
    assert_has(&error, &["[imports] in headers/second.toml", "stream_st = \"toy_sys\""]);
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
    for arguments in ["regen tyo", "audit tyo", "pin tyo 1.0 a==1"] {
        assert_has(&checkout.complaints_of(arguments), &["no API named \"tyo\". The APIs are toy"]);
    }
    let output = checkout.xtask("regen --check").env("LIBCLANG_PATH", checkout.index.path()).output().unwrap();
    assert!(!output.status.success());
    assert_has(&String::from_utf8_lossy(&output.stderr), &["libclang was not found", "libclang-dev"]);
}

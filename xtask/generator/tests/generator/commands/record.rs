//! The record of what is released.

use super::{Checkout, PINS, TOY_RULES};
use crate::{assert_has, assert_stops};

#[test]
fn a_pin_may_be_tried_and_taken_back_until_a_release_has_it() {
    let checkout = Checkout::new();
    checkout.write("src/toy_sys/generated/notes.txt", "someone's");
    let (before, pins) = (checkout.snapshot(), checkout.read(PINS));
    assert_has(&checkout.pin("2.0", "int g(int x);").unwrap(), &["+ function g: fn(c_int) -> c_int"]);
    checkout.regen(true).unwrap();

    checkout.write(PINS, &pins);
    assert_stops(checkout.regen(true), &["v2_0.rs"]);
    // The program was built from another checkout, and works on the one that it is run in.
    assert_has(&checkout.complaints_of("regen"), &["generated files, and removed 1"]);
    checkout.assert_is(&before);

    checkout.pin("2.0", "int g(int x);").unwrap();
    checkout.release();
    checkout.write(PINS, &pins);
    assert_stops(checkout.regen(false), &["- function g"]);
    checkout.write(PINS, "");
    assert_stops(checkout.regen(false), &["pins no release of toy"]);
}

#[test]
fn what_is_removed_is_named_before_what_that_renumbers() {
    let checkout = Checkout::new();
    checkout.pin("2.0", "int a(void);").unwrap();
    checkout.release();
    checkout.assert_refuses(&[(
        "library.name",
        "skip.f = 'Unwanted.'\nlibrary.name",
        "as released:\n  - function f\n",
    )]);
}

#[test]
fn answers_are_kept() {
    let checkout = Checkout::new();
    checkout.write(TOY_RULES, &(checkout.read(TOY_RULES) + "absent.g = 'reason'"));
    checkout.pin("2.0", "const char *g(int status);").unwrap();
    checkout.release();
    checkout.assert_refuses(&[
        ("no_symbol = \"GONE\"", "no_symbol = \"OLD\"", "~ library toy_sys: with no symbol GONE -> with no symbol OLD"),
        ("'reason'", "'name'", "~ function g: answers Reason -> answers Name"),
        ("toy_sys", "tyo_sys", "- library toy_sys"),
    ]);
}

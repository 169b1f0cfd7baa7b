//! `cargo xtask update`, on two APIs of which the one that sorts first imports from the other.

use super::{Checkout, PINS, TOY_RULES};
use crate::wheel::{offline_pip, pin_of};
use crate::{assert_has, assert_stops};
use anyhow::Result;
use generator::commands;

/// With `addon` 1.0, which takes each type named `Toy…` from `toy`.
fn checkout() -> Checkout {
    let checkout = Checkout::new();
    checkout.pin("1.1", "typedef struct ToyA *ToyFirst;").unwrap();
    let rules = checkout.read(TOY_RULES).replace("toy_sys", "addon_sys");
    checkout.write("headers/addon.toml", &(rules + "imports.'Toy\\w+' = 'toy_sys'\n"));
    let wheel = checkout.publish_as("addon", "1.0", "typedef struct ToyA *ToyFirst;");
    checkout.pin_with(&pin_of("addon", "1.0", &[wheel])).unwrap();
    checkout
}

const BOTH_TYPES: &str = "typedef struct ToyA *ToyFirst; typedef struct ToyB *ToySecond;";

/// The last line that it prints.
fn update(checkout: &Checkout, apis: &[&str]) -> Result<String> {
    let (mut last, apis) = (String::new(), Vec::from_iter(apis.iter().map(|api| api.to_string())));
    commands::update::run(&checkout.project, offline_pip(checkout.index.path()), &apis, |line| last = line.into())?;
    Ok(last)
}

#[test]
fn with_nothing_newer_it_changes_nothing() {
    let checkout = checkout();
    let before = checkout.snapshot();
    assert_eq!(update(&checkout, &[]).unwrap(), "Pinned nothing.");
    assert_stops(update(&checkout, &["tyo"]), &["no API named \"tyo\""]);
    checkout.assert_is(&before);
}

#[test]
fn an_api_is_pinned_after_the_one_that_it_imports_from() {
    let checkout = checkout();
    checkout.publish("2.0", BOTH_TYPES);
    checkout.publish_as("addon", "2.0", &format!("{BOTH_TYPES} int g(ToySecond of);"));
    assert_stops(update(&checkout, &["addon"]), &["Pinned nothing. Left to do: addon 2.0.", "ToySecond"]);
    let last = update(&checkout, &["addon", "toy"]).unwrap();
    assert!(last.starts_with("Pinned toy 2.0, which adds ") && last.contains(", and addon 2.0, which adds "), "{last}");
    assert_has(&checkout.read("src/addon_sys/generated/functions.rs"), &["fn g(of: ToySecond)"]);
    checkout.regen(true).unwrap();
}

#[test]
fn a_stop_in_the_middle_keeps_what_is_done_and_says_what_is_left() {
    let checkout = checkout();
    checkout.publish("2.0", BOTH_TYPES);
    checkout.publish_as("addon", "2.0", &format!("{BOTH_TYPES}\n#define ODD(x) x"));
    assert_stops(
        update(&checkout, &[]),
        &["Pinned toy 2.0, which adds", "Left to do: addon 2.0.", "ODD would be dropped"],
    );
    let pins = checkout.read(PINS);
    assert!(pins.contains("toy==2.0") && !pins.contains("addon==2.0"), "{pins}");
    checkout.regen(true).unwrap();

    checkout.write("headers/addon.toml", &(checkout.read("headers/addon.toml") + "skip.ODD = 'A macro.'\n"));
    assert!(update(&checkout, &[]).unwrap().starts_with("Pinned addon 2.0, which adds"));
}

#[test]
fn a_release_that_adds_nothing_says_so() {
    let checkout = Checkout::new();
    checkout.publish("1.0.7", "");
    assert_eq!(update(&checkout, &[]).unwrap(), "Pinned toy 1.0.7, which adds nothing.");
    assert_eq!(checkout.pin("1.0.8", "").unwrap(), "Pinned toy 1.0.8, which adds nothing.\n");
}

#[test]
fn a_new_item_with_no_sentence_is_listed_and_stops_nothing() {
    let checkout = Checkout::new();
    checkout.write(TOY_RULES, &(checkout.read(TOY_RULES) + "docs.explained = '[fg]'\n"));
    checkout.write("headers/reference/toy/all.toml", "\u{feff}f = 'Does a thing. It takes no `g`.'\r\n");
    let said = checkout.pin("2.0", "int g(void);").unwrap();
    assert_has(&said, &["These have no sentence in headers/reference/toy/ yet: g.\n"]);
    assert_has(&checkout.read(super::FUNCTIONS), &["/// Does a thing.\n    ///\n    /// It takes no [`g`]."]);
}

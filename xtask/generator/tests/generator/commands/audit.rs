//! `cargo xtask audit`, with a folder in place of the package index.

use super::{Checkout, TOY_RULES};
use crate::assert_has;
use pins::files::files_below;

const PINNED: &str = "struct s { int a, b; }; enum e { A, B }; int g(struct s *it);";

/// Whether it passes, and what it prints.
fn audit(checkout: &Checkout, arguments: &str) -> (bool, String) {
    let output = checkout.xtask(arguments).output().unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn it_prints_a_line_for_each_version_and_keeps_only_their_headers() {
    let checkout = Checkout::new();
    checkout.pin("2.0", PINNED).unwrap();
    checkout.publish("1.5", "");
    checkout.publish("2.1", &format!("{PINNED} int a(void);"));
    let (passed, text) = audit(&checkout, "audit");
    assert_has(&text, &["toy==1.0 is pinned\n", "toy==1.5 agrees with 1.0\n", "toy==2.1 agrees with 2.0\n"]);
    assert!(passed);
    let kept = files_below(&checkout.path(".cache"));
    assert!(!kept.is_empty() && kept.iter().all(|file| !file.to_string_lossy().contains(".so")), "{kept:?}");
    assert!(!audit(&checkout, "audit toy 2.1").1.contains("1.5"));
    assert_has(&audit(&checkout, "audit toy 7").1, &["pip lists no wheel of toy with the version 7"]);
}

#[test]
fn a_planted_difference_fails_it_until_the_rules_handle_it() {
    let checkout = Checkout::new();
    checkout.pin("2.0", PINNED).unwrap();
    let faults = [
        ("2.0.1", "A, B", "B, A", "A: its value changes"),
        ("2.1", "int a, b", "int b, a", "s: its member `a` moves"),
        ("2.2", "int a, b", "int a, b, c", "s: it has 12 bytes, and ours has 8"),
        ("2.3", "*it", "*it, int more", "g: its signature changes"),
    ];
    for (version, right, wrong, _) in faults {
        checkout.publish(version, &PINNED.replace(right, wrong));
    }
    let (passed, text) = audit(&checkout, "audit");
    for (version, .., message) in faults {
        assert_has(text.split(&format!("toy=={version} DIFFERS:")).nth(1).expect(&text), &[message]);
    }
    assert!(!passed && text.contains("4 releases have a difference"), "{text}");

    checkout.write(TOY_RULES, &(checkout.read(TOY_RULES) + "handled.'A|B|s|g' = 'why'"));
    assert!(audit(&checkout, "audit").0);
}

#[test]
fn it_records_the_first_release_of_a_name_that_is_older_than_its_pin() {
    let checkout = Checkout::new();
    checkout.pin("2.0", "int g(void); int a(void);").unwrap();
    checkout.publish("1.5", "int g(void);");
    assert!(audit(&checkout, "audit --record toy").0);
    checkout.regen(false).unwrap();
    let functions = checkout.read(super::FUNCTIONS);
    assert_eq!(["1.5", "2.0"].map(|release| functions.matches(&format!("Since Toy {release}.")).count()), [1, 1]);

    checkout.publish("1.2", "int g(void);");
    assert_has(&audit(&checkout, "audit").1, &["headers/since/toy.txt is out of date"]);
}

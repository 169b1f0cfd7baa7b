use crate::{assert_has, assert_stops};
use pins::config::{Pins, Rules};

fn entry(version: &str) -> String {
    let package =
        format!("requirement = \"toy=={version}\"\nmegabytes = 1\nsha256.\"toy.h\" = \"{}\"\n", "ab".repeat(32));
    format!("[[release]]\napi = \"toy\"\nversion = \"{version}\"\n\n[[release.package]]\n{package}")
}

#[test]
fn a_mistake_in_the_pins_is_named() {
    let good = entry("1.0");
    let cases = [
        (good.replace("version = \"1.0\"", "version = \"one\""), "\"one\" is not a version"),
        (good.replace("megabytes", "megabyte"), "unknown field `megabyte`"),
        (good.replace("toy==", "toy>="), "must name one exact version"),
        (good.replace("toy==", "--toy=="), "must name one exact version"),
        (good.replace("abab\"", "\""), "64 hexadecimal digits"),
        (good.replace("toy.h", "../toy.h"), "below the wheel's include folder"),
        (good.repeat(2), "toy 1.0 is pinned twice"),
        (good.replace("api = \"toy\"", "api = toy"), "line 2"),
    ];
    for (text, message) in cases {
        assert_stops(Pins::parse(&text), &["headers/pins.toml", message]);
    }
}

#[test]
fn a_mistake_in_the_rules_is_named() {
    for (more, message) in [
        ("skips.a = 'why'", "unknown field `skips`"),
        ("skip.'(' = 'why'", "unclosed group"),
        ("absent.a = 'nul'", "unknown variant `nul`"),
        ("target = [{ name = 'a', triple = 'x86_46-linux', cfg = 'unix' }]", "triple = \"x86_46-linux\""),
        ("hidden.a = {}", "missing field `reason`"),
    ] {
        assert_stops(Rules::parse("toy", &format!("{}{more}", crate::RULES)), &["headers/toy.toml", message]);
    }
}

#[test]
fn a_new_pin_goes_in_order_and_leaves_the_editors_text_alone() {
    let pin = &Pins::parse(&entry("1.9")).unwrap().releases[0];
    let (older, newer) = (entry("1.2"), format!("# About 1.10.\n{}", entry("1.10")));
    for (mark, newline) in [("", "\n"), ("\u{feff}", "\r\n")] {
        let saved = |entries: &[&str]| format!("{mark}{}", entries.join("\n").replace('\n', newline));
        let with = |entries: &[&str]| Pins::parse(&saved(entries)).unwrap().text_with(pin).unwrap();
        assert_eq!(with(&[&older, &newer]), saved(&[&older, &entry("1.9"), &newer]));
        assert_eq!(with(&[older.trim_end()]), saved(&[&older, &entry("1.9")]));
        assert_eq!(with(&[&entry("1.10")]), saved(&[&entry("1.9"), &entry("1.10")]));
        assert_has(&with(&[&newer]), &["1.9"]);
    }
}

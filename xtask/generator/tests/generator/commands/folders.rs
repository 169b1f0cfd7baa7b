//! `pin --from` and `regen --from`. pip's index is empty wherever a test shows that it is not needed.

use super::{Checkout, FUNCTIONS, PINS, header};
use crate::wheel::pin_of;
use crate::{assert_has, assert_stops};
use anyhow::Result;
use generator::commands::regen;
use std::fs;
use xtask::cli::{Pin, Regen};

impl Checkout {
    /// Writes a header below `target`, which no snapshot has.
    fn drop_header(&self, file: &str, text: &str) {
        self.write(&format!("target/{file}"), text);
    }

    fn pin_from(&self, version: &str, folder: &str, wheels: &[String]) -> Result<String> {
        self.pin_with(&Pin { from: Some(self.path("target").join(folder)), ..pin_of("toy", version, wheels) })
    }

    /// `regen --check` with no cache.
    fn check_afresh(&self, folders: &[&str]) -> Result<()> {
        let _ = fs::remove_dir_all(&self.project.cache);
        let from = folders.iter().map(|folder| self.path("target").join(folder)).collect();
        regen::run(&self.project, &Regen { check: true, from, ..Regen::default() })
    }
}

#[test]
fn a_folder_is_pinned_by_its_hashes_and_found_again_in_any_layout() {
    let checkout = Checkout::new();
    checkout.drop_header("one/toy.h", &header("1.0", ""));
    checkout.drop_header("toolkit/targets/x86_64-linux/include/toy.h", &header("2.0", "int g(void);"));
    checkout.drop_header("toolkit/include/stdint.h", "#error This is the machine's own");
    assert_has(&checkout.pin_from("2.0", "toolkit", &[]).unwrap(), &["+ function g"]);
    let pins = checkout.read(PINS);
    assert!(pins.contains("source = \"a folder\"") && !pins.contains("toolkit") && !pins.contains("stdint"), "{pins}");
    checkout.regen(true).unwrap();

    assert_stops(checkout.check_afresh(&["one"]), &["no wheel has the toy.h of a folder", "regen --from"]);
    checkout.check_afresh(&["one", "toolkit"]).unwrap();
    checkout.check_afresh(&["one", "toolkit/targets/x86_64-linux/include"]).unwrap();
    assert!(!checkout.path(".cache/headers/toy-1.0").exists());
}

#[test]
fn a_header_as_windows_saves_it_gives_the_same_pin_and_bindings() {
    let text = header("2.0", "#define LONG \\\n 3\n/* A comment. */\nint g(void);\n");
    let [clean, saved] = [text.clone(), format!("\u{feff}{}", text.replace('\n', "\r\n"))].map(|text| {
        let checkout = Checkout::new();
        checkout.drop_header("drop/toy.h", &text);
        checkout.pin_from("2.0", "drop", &[]).unwrap();
        let pins = checkout.read(PINS);
        [
            pins[pins.find("\"2.0\"").unwrap()..].to_owned(),
            checkout.read(FUNCTIONS),
            checkout.read("xtask/released/toy.txt"),
        ]
    });
    assert_eq!(clean, saved);
}

#[test]
fn what_the_folder_lacks_comes_from_a_named_wheel_or_else_from_the_newest_pin() {
    let checkout = Checkout::new();
    for (version, folder) in [("2.0", "second"), ("3.0", "third")] {
        checkout.drop_header(&format!("{folder}/toy.h"), &header(version, "#include <tool.h>"));
    }
    let said = checkout.pin_from("2.0", "second", &[]).unwrap();
    assert_has(&said, &["The folder lacks tool.h, which comes from toy==1.0."]);
    let said = checkout.pin_from("3.0", "third", &[checkout.publish("3.0", "")]).unwrap();
    assert_has(&said, &["The folder lacks tool.h, which comes from toy==3.0."]);
    // An older release's library is not this one's.
    assert_eq!(checkout.read(PINS).matches("libraries.").count(), 1);
    checkout.regen(true).unwrap();
}

#[test]
fn a_folder_of_another_release_is_refused_and_changes_nothing() {
    let checkout = Checkout::new();
    checkout.drop_header("drop/toy.h", &header("3.0", ""));
    let before = checkout.snapshot();
    assert_stops(checkout.pin_from("2.0", "drop", &[]), &["VERSION is 300 in what is pinned as 2.0"]);
    assert_stops(checkout.check_afresh(&["drop"]), &["of a release that is not pinned", "cargo xtask pin"]);
    checkout.assert_is(&before);
}

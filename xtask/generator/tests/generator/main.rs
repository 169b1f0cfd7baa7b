//! The generator's tests. They need libclang, pip and a C compiler.
//!
//! Those of `pinned` also need the pinned wheels, and so are ignored unless `cargo xtask test` runs them.

mod commands;
mod pinned;
mod stages;
mod wheel;

use anyhow::Result;

/// The rules of a toy API, whose headers each test writes.
const RULES: &str = r#"
title = "Toy"
module = "toy_sys"
headers = ["toy.h"]
release_modules = true
status = "c_int"
variant = [{ name = "public" }, { name = "internal", defines = ["INTERNAL"] }]
library.name = "Toy"
library.no_library = "GONE"
library.no_symbol = "GONE"
library.pinned = "libtoy"
"#;

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

#[track_caller]
fn assert_stops<T>(outcome: Result<T>, parts: &[&str]) {
    assert_has(&format!("{:#}", outcome.err().expect("it should have stopped")), parts);
}

//! The generator's stages, on small headers of our own. They need libclang and pip, and no network.

mod fetch;
mod merge;
mod parse;
mod pins;
mod tasks;
mod wheel;

use anyhow::Result;
use std::fs;
use xtask::config::Rules;
use xtask::model::{Release, Version};
use xtask::project::Project;

const RULES: &str = r#"
title = "Toy"
module = "toy_sys"
headers = ["toy.h"]
release_modules = true
status = "c_int"
variant = [{ name = "public" }, { name = "internal", defines = ["INTERNAL"] }]
library = { name = "Toy", entry_point = "f", cure = "Install it", no_library = "GONE", no_symbol = "GONE", wheel_folder = "toy", files = [{ linux = "libtoy.so.1", cuda = "any" }] }
"#;

fn rules(more: &str) -> Rules {
    Rules::parse("toy", &format!("{RULES}{more}")).unwrap()
}

/// Reads each header as a release: 1.0, 2.0 and so on.
fn releases(rules: &Rules, headers: &[&str]) -> Result<Vec<Release>> {
    let read = |(header, major): (&&str, u32)| {
        let folder = tempfile::tempdir()?;
        fs::write(folder.path().join("toy.h"), header)?;
        let includes = [&[folder.path().to_owned()][..], &Project::current().own_includes()].concat();
        xtask::parse::release(rules, Version { major, minor: 0 }, &includes)
    };
    headers.iter().zip(1..).map(read).collect()
}

/// The text of all that is generated for users.
fn generate(more_rules: &str, headers: &[&str]) -> Result<String> {
    let rules = rules(more_rules);
    let files = xtask::emit::api(&xtask::merge::api(&rules, releases(&rules, headers)?)?, &[])?;
    Ok(files.into_iter().filter(|file| file.0.starts_with("src")).map(|file| file.1).collect())
}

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

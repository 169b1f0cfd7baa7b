//! Each library's parts and dependencies in the crate's table, against the names of other libraries in its real files.

use super::INPUTS;
use pins::config::{Pattern, Rules};
use pins::toolkit::search::description::Description;
use pins::toolkit::search::libraries::{ALL, NVRTC};
use regex::bytes::Regex;
use std::collections::BTreeSet;
use std::fs;

/// The C library's own, and the driver's.
const ALWAYS_THERE: &str = r"lib(c|m|dl|rt|pthread|util|gcc_s|stdc\+\+|cuda|nvidia-[\w-]+)";

/// Each name such as `libnvrtc` that stands before `.so` in the files of the API's pins.
fn named_in_the_files_of(api: &str) -> BTreeSet<String> {
    let ending = Regex::new(r"(?-u)\.so[.0-9%dsu]*\x00").unwrap();
    let start = Regex::new(r"(?-u)lib[\w+-]+$").unwrap();
    let mut names = BTreeSet::new();
    for file in INPUTS.pins.of(api).into_iter().flat_map(|pin| INPUTS.cache.libraries().files(pin).unwrap()) {
        let bytes = fs::read(file).unwrap();
        let before = ending.find_iter(&bytes).map(|found| &bytes[found.start().saturating_sub(48)..found.start()]);
        names
            .extend(before.filter_map(|text| Some(String::from_utf8_lossy(start.find(text)?.as_bytes()).into_owned())));
    }
    names
}

fn stem(file: &str) -> &str {
    file.split(".so").next().unwrap()
}

/// The library's parts, and the libraries that it opens. With `is_deep`, also those that these open.
fn brought_by(row: &Description, is_deep: bool) -> Vec<&'static str> {
    let with_its_own = |other: &Description| {
        [vec![stem(other.names.files[0].0)], if is_deep { brought_by(other, true) } else { Vec::new() }].concat()
    };
    row.parts.iter().map(|part| stem(part.0)).chain(row.brings().flat_map(with_its_own)).collect()
}

fn disagreements(rules: &Rules, row: &Description) -> Vec<String> {
    let (library, named) = (rules.library.as_ref().unwrap(), named_in_the_files_of(&rules.api));
    let matches = |listed: &str, name: &str| pins::config::part_matches(listed, name);
    let (always_there, brought) = (Pattern::new(ALWAYS_THERE).unwrap(), brought_by(row, true));
    let unlisted = named.iter().filter(|name| {
        let is_brought = *name == stem(row.names.files[0].0) || brought.iter().any(|listed| matches(listed, name));
        !is_brought && !always_there.matches(name) && !library.unopened.has(name)
    });
    let unlisted: Vec<_> = unlisted.map(|name| format!("its files name {name}, and its row does not")).collect();
    let unnamed = brought_by(row, false).into_iter().filter(|listed| !named.iter().any(|name| matches(listed, name)));
    let unnamed = unnamed
        .chain(library.unopened.unused())
        .map(|name| format!("its row or its rules name {name}, and its files do not"));
    unlisted.into_iter().chain(unnamed).collect()
}

#[test]
#[ignore = "needs the pinned wheels"]
fn the_table_accounts_for_each_library_that_a_real_file_names() {
    for rules in INPUTS.rules.iter().filter(|rules| rules.pins_libraries()) {
        let found = disagreements(rules, rules.row().unwrap());
        assert_eq!(found, [""; 0], "correct its row, or [library.unopened] in {}", rules.file());
    }
}

#[test]
#[ignore = "needs the pinned wheels"]
fn a_part_that_the_table_lacks_is_noticed() {
    let row = Description { parts: &[], ..NVRTC.clone() };
    let found = disagreements(INPUTS.rules_of("nvrtc").unwrap(), &row);
    assert_eq!(found, ["its files name libnvrtc-builtins, and its row does not"]);
}

/// The planner relies on both.
#[test]
fn each_row_is_at_its_components_index_and_depends_on_itself_in_no_way() {
    fn leads_to(from: &Description, to: &Description) -> bool {
        from.dependencies.iter().any(|dependency| dependency.library == to || leads_to(dependency.library, to))
    }
    for (index, row) in ALL.iter().enumerate() {
        assert!(row.number() == index && !leads_to(row, row), "{}", row.names.title);
    }
}

//! Each library's parts and needs in the rules, against the names of other libraries in its real files.

use super::INPUTS;
use pins::config::{LibraryRules, Need, Pattern, Rules};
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
fn brought_by(library: &'static LibraryRules, is_deep: bool) -> Vec<&'static str> {
    let others = library.needed_libraries().map(|api| INPUTS.rules_of(api).unwrap().library.as_ref().unwrap());
    let others = others.flat_map(|other| {
        [vec![stem(&other.files[0].linux)], if is_deep { brought_by(other, true) } else { Vec::new() }].concat()
    });
    library.parts().map(|(part, _)| stem(part)).chain(others).collect()
}

fn disagreements(library: &'static LibraryRules, named: &BTreeSet<String>) -> Vec<String> {
    let matches = |listed: &str, name: &str| pins::config::part_matches(listed, name);
    let (always_there, brought) = (Pattern::new(ALWAYS_THERE).unwrap(), brought_by(library, true));
    let unlisted = named.iter().filter(|name| {
        let is_brought = *name == stem(&library.files[0].linux) || brought.iter().any(|listed| matches(listed, name));
        !is_brought && !always_there.matches(name) && !library.unopened.has(name)
    });
    let unlisted: Vec<_> = unlisted.map(|name| format!("its files name {name}, and its rules do not")).collect();
    let unnamed =
        brought_by(library, false).into_iter().filter(|listed| !named.iter().any(|name| matches(listed, name)));
    let unnamed =
        unnamed.chain(library.unopened.unused()).map(|name| format!("its rules name {name}, and its files do not"));
    unlisted.into_iter().chain(unnamed).collect()
}

#[test]
#[ignore = "needs the pinned wheels"]
fn the_rules_account_for_each_library_that_a_real_file_names() {
    for rules in INPUTS.rules.iter().filter(|rules| rules.pins_libraries()) {
        let found = disagreements(rules.library.as_ref().unwrap(), &named_in_the_files_of(&rules.api));
        assert_eq!(found, [""; 0], "correct needs or [library.unopened] in {}", rules.file());
    }
}

#[test]
#[ignore = "needs the pinned wheels"]
fn a_part_that_the_rules_lack_is_noticed() {
    let rules = Box::leak(Box::new(Rules::read(&INPUTS.project, "nvrtc").unwrap()));
    let library = rules.library.as_mut().unwrap();
    library.needs.retain(|need| !matches!(need, Need::Part { .. }));
    let found = disagreements(library, &named_in_the_files_of("nvrtc"));
    assert_eq!(found, ["its files name libnvrtc-builtins, and its rules do not"]);
}

//! Each pinned library's exports against its header's text, and against what we declare. Likewise OpenCL's headers.

use crate::{INPUTS, RELEASES};
use regex::Regex;
use std::collections::BTreeSet;
use xtask::tasks::shell::{Run, command};

#[test]
#[ignore = "needs the pinned wheels"]
fn we_declare_each_export_that_a_header_names_and_each_library_has_what_we_say() {
    let (comment, call) = (Regex::new(r"(?s)/\*.*?\*/|//[^\n]*").unwrap(), Regex::new(r"(\w+)\s*\(").unwrap());
    for (rules, releases) in INPUTS.rules.iter().zip(&*RELEASES).filter(|(rules, _)| rules.pins_libraries()) {
        let library = rules.library.as_ref().unwrap();
        for (pin, release) in INPUTS.pins.of(&rules.api).into_iter().zip(releases) {
            let files = INPUTS.cache.libraries(pin).unwrap();
            let file =
                files.iter().find(|file| library.is_named(&file.file_name().unwrap().to_string_lossy())).unwrap();
            let listing = command("nm --dynamic --defined-only --format=posix").arg(file).read().unwrap();
            let exports: BTreeSet<_> = listing.lines().filter_map(|line| line.split([' ', '@']).next()).collect();

            // This reading of the headers shares nothing with the generator's.
            let own =
                release.sources.iter().filter(|source| rules.own_headers().any(|header| source.ends_with(header)));
            let text: String =
                own.map(|header| String::from_utf8_lossy(&std::fs::read(header).unwrap()).into_owned()).collect();
            let text = comment.replace_all(&text, "");
            let named = call.captures_iter(&text).map(|found| found.get(1).unwrap().as_str());
            let public: BTreeSet<_> = named.filter(|name| exports.contains(name)).collect();

            let undeclared: Vec<_> = public.iter().filter(|&&name| !release.functions.contains_key(name)).collect();
            let absent = release.functions.keys().filter(|name| !exports.contains(name.as_str()));
            let absent: Vec<_> = absent.filter(|name| !library.unexported.has(name)).collect();
            println!("{pin}: {} public exports", public.len());
            assert!(
                public.len() > 15 && undeclared.is_empty() && absent.is_empty(),
                "{pin}: we lack {undeclared:?}, and it lacks {absent:?}"
            );
        }
        assert_eq!(library.unexported.unused(), [""; 0], "{}", rules.file());
    }
}

#[test]
#[ignore = "needs the pinned headers"]
fn each_of_khronoss_headers_is_bound_or_listed_with_its_reason() {
    let rules = INPUTS.rules_of("opencl").unwrap();
    let text = std::fs::read_to_string(INPUTS.project.root.join(rules.file())).unwrap();
    let (opening_comment, _) = text.split_once("\n\n").unwrap();
    let listed: BTreeSet<_> = opening_comment.split([' ', ',']).filter(|word| word.ends_with(".h")).collect();
    let bound: BTreeSet<_> = rules.own_headers().filter_map(|header| header.strip_prefix("CL/")).collect();

    let folder = INPUTS.cache.includes(INPUTS.pins.of("opencl").last().unwrap()).unwrap()[0].join("CL");
    let names = folder.read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let names: BTreeSet<_> = names.filter(|name| name.ends_with(".h")).collect();
    assert_eq!(BTreeSet::from_iter(names.iter().map(String::as_str)), &listed | &bound);
}

//! Each pinned library's exports against its headers' text, and against what we declare. Likewise OpenCL's headers.

use super::{INPUTS, RELEASES};
use generator::model::{Release, Value};
use pins::config::{Pattern, Pin, Rules};
use regex::Regex;
use std::collections::BTreeSet;
use xshell::{Shell, cmd};

fn exports_of(rules: &Rules, pin: &Pin) -> BTreeSet<String> {
    let file = rules.library.as_ref().unwrap().pinned_file(pin).unwrap();
    let file = INPUTS.cache.libraries().files(pin).unwrap().into_iter().find(|path| path.ends_with(file.path)).unwrap();
    let sh = Shell::new().unwrap();
    let listing = cmd!(sh, "nm --dynamic --defined-only --format=posix {file}").read().unwrap();
    listing.lines().filter_map(|line| line.split([' ', '@']).next()).map(String::from).collect()
}

/// Each API that pins libraries, with each of its pins that has one.
fn with_libraries() -> impl Iterator<Item = (&'static Rules, Vec<(&'static Pin, &'static Release)>)> {
    INPUTS.rules.iter().zip(&*RELEASES).filter(|(rules, _)| rules.pins_libraries()).map(|(rules, releases)| {
        (rules, INPUTS.pins.of(&rules.api).into_iter().zip(releases).filter(|(pin, _)| pin.is_of_wheels()).collect())
    })
}

/// The exports that any header of the library's wheel names, and that are neither bound nor listed.
/// This reading of the headers shares nothing with the generator's.
fn omissions(rules: &Rules, pin: &Pin, release: &Release, exports: &BTreeSet<String>) -> Vec<String> {
    let comment = Regex::new(r"(?s)/\*.*?\*/|//[^\n]*").unwrap();
    // A macro may stand between a name and its parameters, as in `WRAP(name)(…)`.
    let call = Regex::new(r"(?-u)(\w+)\s*\)?\s*\(").unwrap();
    let headers = pins::files::files_below(&INPUTS.cache.include(&pin.packages[0]).unwrap());
    let text: String =
        headers.iter().map(|file| String::from_utf8_lossy(&std::fs::read(file).unwrap()).into_owned()).collect();
    let text = comment.replace_all(&text, "");
    let named = call.captures_iter(&text).map(|found| found.get(1).unwrap().as_str());
    let public: BTreeSet<_> = named.filter(|&name| exports.contains(name)).collect();
    let library = rules.library.as_ref().unwrap();
    assert!(public.contains(&*library.entry_point), "{pin}: {public:?}");
    let unbound = public.into_iter().filter(|name| release.meaning(name).is_none());
    let unlisted = unbound.filter(|name| !rules.skip.has(name) && !rules.internal.has(name));
    unlisted.filter(|name| !library.unbound.has(name)).map(String::from).collect()
}

#[test]
#[ignore = "needs the pinned wheels"]
fn we_bind_each_export_that_a_header_of_the_wheel_declares_and_each_library_has_what_we_bind() {
    let mut problems = Vec::new();
    for (rules, pins) in with_libraries() {
        let library = rules.library.as_ref().unwrap();
        for (pin, release) in pins {
            let exports = exports_of(rules, pin);
            let data = release.constants.iter().filter(|(_, item)| item.def.value == Value::Exported);
            // The pinned libraries are Linux's.
            let functions = release.functions.iter().filter(|(_, item)| rules.variants[item.variant].only_if.is_none());
            let bound = functions.map(|(name, _)| name).chain(data.map(|(name, _)| name));
            let absent = Vec::from_iter(bound.filter(|&name| !exports.contains(name) && !library.unexported.has(name)));
            let omitted = omissions(rules, pin, release, &exports);
            problems.extend((!absent.is_empty()).then(|| format!("{pin} lacks {absent:?}. See [library.unexported]")));
            problems.extend(
                (!omitted.is_empty()).then(|| format!("{pin} has {omitted:?}. Bind them, or see [library.unbound]")),
            );
        }
        let unused = [library.unexported.unused(), library.unbound.unused()].concat();
        problems.extend(unused.iter().map(|entry| format!("no library needs '{entry}' in {}", rules.file())));
    }
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}

#[test]
#[ignore = "needs the pinned wheels"]
fn a_planted_omission_is_noticed() {
    let (rules, pins) = with_libraries().find(|(rules, _)| rules.api == "nvrtc").unwrap();
    let (pin, mut release) = (pins[0].0, pins[0].1.clone());
    release.remove(["nvrtcGetPTX".to_owned()].into());
    assert_eq!(omissions(rules, pin, &release, &exports_of(rules, pin)), ["nvrtcGetPTX"]);
}

/// A call by such a name would reach an export whose shape nothing tells.
#[test]
#[ignore = "needs the pinned wheels"]
fn no_function_can_be_called_in_a_major_that_exports_it_and_does_not_declare_it() {
    for (rules, pins) in with_libraries().filter(|(rules, _)| rules.majors.is_some()) {
        let (api, mut undeclared) = (super::merged(&rules.api), BTreeSet::new());
        for (pin, release) in &pins {
            let exports = exports_of(rules, pin);
            let of_its_major = || pins.iter().filter(|(_, other)| other.cuda == release.cuda);
            let is_declared = |name: &str| of_its_major().any(|(_, other)| other.functions.contains_key(name));
            undeclared.extend(api.functions.keys().filter(|&name| exports.contains(name) && !is_declared(name)));
        }
        let listed = &rules.majors.as_ref().unwrap().exported_undeclared;
        let wrong = api.functions.keys().filter(|&name| match undeclared.contains(name) {
            true => api.only_in(name).is_none(),
            false => Pattern::any(listed, name),
        });
        assert_eq!(Vec::from_iter(wrong), [""; 0], "correct majors.exported_undeclared in {}", rules.file());
    }
}

/// headers/opencl.toml says why each of these has no bindings.
const UNBOUND: [&str; 5] = ["opencl.h", "cl_gl_ext.h", "cl_ext_intel.h", "cl_dx9_media_sharing_intel.h", "cl_half.h"];

#[test]
#[ignore = "needs the pinned headers"]
fn each_of_khronoss_headers_is_bound_or_listed_with_its_reason() {
    let rules = INPUTS.rules_of("opencl").unwrap();
    let listed = BTreeSet::from(UNBOUND);
    let bound: BTreeSet<_> = rules.own_headers().filter_map(|header| header.strip_prefix("CL/")).collect();

    let folder = INPUTS.cache.includes(INPUTS.pins.of("opencl").last().unwrap()).unwrap()[0].join("CL");
    let names = folder.read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let names: BTreeSet<_> = names.filter(|name| name.ends_with(".h")).collect();
    assert_eq!(BTreeSet::from_iter(names.iter().map(String::as_str)), &listed | &bound);
}

/// Our cl_vendor.h has what no pinned header of Khronos's has, so the probe can only compare it with itself. NVIDIA's
/// own header is a second source for NVIDIA's names.
#[test]
#[ignore = "needs the pinned headers"]
fn nvidias_names_in_our_own_header_have_the_values_of_nvidias_header() {
    let define = Regex::new(r"#define\s+(CL_\w+_NV)\s+(0x\w+)").unwrap();
    let values = |file: std::path::PathBuf| -> BTreeSet<_> {
        let text = std::fs::read_to_string(file).unwrap();
        define.captures_iter(&text).map(|found| (found[1].to_owned(), found[2].to_uppercase())).collect()
    };
    let pins = INPUTS.pins.of("opencl");
    let wheel = pins.last().unwrap().packages.iter().find(|wheel| wheel.name() == "nvidia-cuda-opencl").unwrap();
    let theirs = values(INPUTS.cache.include(wheel).unwrap().join("CL/cl_ext.h"));
    let ours = values(INPUTS.project.headers().join("include/cl_vendor.h"));
    assert!(ours.len() >= 4 && ours.is_subset(&theirs), "{:?}", ours.difference(&theirs));
}

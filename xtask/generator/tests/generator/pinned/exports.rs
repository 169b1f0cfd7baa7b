//! Each pinned library's exports against its headers' text, and against what we declare. Likewise OpenCL's headers.

use super::{INPUTS, RELEASES};
use generator::model::{Release, Value};
use pins::config::{Package, Pattern, Pin, Rules};
use regex::Regex;
use std::collections::BTreeSet;
use xshell::{Shell, cmd};

fn exports_of(rules: &Rules, pin: &Pin) -> BTreeSet<String> {
    let file = rules.pinned_file(pin).unwrap();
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

/// Each header of these wheels, by its path, without its comments.
fn headers_of<'a>(packages: impl IntoIterator<Item = &'a Package>) -> Vec<(String, String)> {
    let comment = Regex::new(r"(?s)/\*.*?\*/|//[^\n]*").unwrap();
    let mut headers = Vec::new();
    for folder in packages.into_iter().map(|package| INPUTS.cache.include(package).unwrap()) {
        for file in pins::files::files_below(&folder) {
            let text = String::from_utf8_lossy(&std::fs::read(&file).unwrap()).into_owned();
            let name = file.strip_prefix(&folder).unwrap().to_string_lossy().into_owned();
            headers.push((name, comment.replace_all(&text, "").into_owned()));
        }
    }
    headers
}

/// The functions that a header declares, and that are neither bound nor listed. `declared` finds their names.
/// This reading of the headers shares nothing with the generator's.
fn omissions(
    rules: &Rules,
    release: &Release,
    headers: &[(String, String)],
    declared: impl Fn(&str) -> Vec<String>,
) -> BTreeSet<String> {
    let (library, mut omitted, mut count) = (rules.library.as_ref().unwrap(), BTreeSet::new(), 0);
    for (header, text) in headers {
        let mut names = declared(text);
        count += names.len();
        names.retain(|name| release.meaning(name).is_none() && !rules.skip.has(name) && !rules.internal.has(name));
        if !names.is_empty() && !library.unbound.has(header) {
            omitted.extend(names.iter().map(|name| format!("{name} in {header}")));
        }
    }
    assert!(count >= 10, "the test finds only {count} functions in the headers of {}", rules.api);
    omitted
}

/// Of the exports that any header of the library's wheel names.
fn omitted_exports(rules: &Rules, pin: &Pin, release: &Release, exports: &BTreeSet<String>) -> BTreeSet<String> {
    // A macro may stand between a name and its parameters, as in `WRAP(name)(…)`.
    let call = Regex::new(r"(?-u)(\w+)\s*\)?\s*\(").unwrap();
    omissions(rules, release, &headers_of([&pin.packages[0]]), |text| {
        call.captures_iter(text).map(|found| found[1].to_owned()).filter(|name| exports.contains(name)).collect()
    })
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
            let omitted = omitted_exports(rules, pin, release, &exports);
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
    let omitted = omitted_exports(rules, pin, &release, &exports_of(rules, pin));
    assert_eq!(Vec::from_iter(omitted), ["nvrtcGetPTX in nvrtc.h"]);
}

/// No wheel has these libraries, so a function is known by the word that stands before its name.
const WITH_NO_PINNED_LIBRARY: [(&str, &str, &str); 4] = [
    ("cuda", r"CUDAAPI\s+(cu[A-Z]\w+)\s*\(", "cuGraphicsD3D11RegisterResource"),
    ("nvml", r"DECLDIR\s+(nvml\w+)\s*\(", "nvmlShutdown"),
    ("nvtx", r"NVTX_API\s+(nvtx\w+)\s*\(", "nvtxRangePop"),
    ("opencl", r"CL_API_CALL\s+(cl[A-Z]\w+)\s*\(", "clFinish"),
];

#[test]
#[ignore = "needs the pinned headers"]
fn we_bind_each_function_that_the_wheels_declare_for_a_library_which_comes_with_a_driver() {
    let apis = INPUTS.rules.iter().zip(&*RELEASES).filter(|(rules, _)| rules.library.is_some());
    for (rules, releases) in apis.filter(|(rules, _)| !rules.pins_libraries()) {
        let (_, declaration, planted) = WITH_NO_PINNED_LIBRARY.iter().find(|row| row.0 == rules.api).unwrap();
        let declaration = Regex::new(&format!("(?-u){declaration}")).unwrap();
        let declared = |text: &str| declaration.captures_iter(text).map(|found| found[1].to_owned()).collect();
        for (pin, release) in INPUTS.pins.of(&rules.api).into_iter().zip(releases) {
            let (headers, mut release) = (headers_of(&pin.packages), release.clone());
            let omitted = omissions(rules, &release, &headers, declared);
            assert!(omitted.is_empty(), "{pin} has {omitted:?}. Bind them, or see [library.unbound]");
            release.remove([planted.to_string()].into());
            assert!(!omissions(rules, &release, &headers, declared).is_empty(), "{pin} does not miss {planted}");
        }
        assert_eq!(rules.library.as_ref().unwrap().unbound.unused(), [""; 0], "{}", rules.file());
    }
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
    let of_nvidia = BTreeSet::from(["cl_d3d9_ext.h", "cl_d3d10_ext.h", "cl_d3d11_ext.h"]);

    let folder = INPUTS.cache.includes(INPUTS.pins.of("opencl").last().unwrap()).unwrap()[0].join("CL");
    let names = folder.read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let names: BTreeSet<_> = names.filter(|name| name.ends_with(".h")).collect();
    assert_eq!(BTreeSet::from_iter(names.iter().map(String::as_str)), &listed | &(&bound - &of_nvidia));
}

/// Our cl_vendor.h has what no pinned header of Khronos's has, so the probe can only compare it with itself. NVIDIA's
/// own header is a second source for NVIDIA's names.
#[test]
#[ignore = "needs the pinned headers"]
fn nvidias_names_in_our_own_header_have_the_values_of_nvidias_header() {
    let define = Regex::new(r"(CL_\w+_NV)[ =]+(\d\w*|\(1 << \d\))").unwrap();
    let values = |file: std::path::PathBuf| -> BTreeSet<_> {
        let text = std::fs::read_to_string(file).unwrap();
        define.captures_iter(&text).map(|found| (found[1].to_owned(), found[2].to_uppercase())).collect()
    };
    let pins = INPUTS.pins.of("opencl");
    let wheel = pins.last().unwrap().packages.iter().find(|wheel| wheel.name() == "nvidia-cuda-opencl").unwrap();
    let theirs = values(INPUTS.cache.include(wheel).unwrap().join("CL/cl_ext.h"));
    let ours = values(INPUTS.project.headers().join("include/cl_vendor.h"));
    assert!(ours.len() >= 8 && ours.is_subset(&theirs), "{ours:?} has {:?}", ours.difference(&theirs));
}

//! The rules and the pins of the real APIs.

use super::{INPUTS, copy_of_the_crate, merged};
use crate::assert_stops;
use generator::commands::pin;
use generator::{emit, merge, special};
use pins::config::Rules;
use pins::files::files_below;
use std::fs;

#[test]
#[ignore = "needs the pinned headers"]
fn pinning_a_release_again_gives_the_same_bytes() {
    let copy = copy_of_the_crate("repin");
    let pin = INPUTS.pins.of("nvrtc")[1];
    let file = copy.root.join("headers/pins.toml");
    let original = fs::read_to_string(&file).unwrap();
    let start = format!("\napi = \"nvrtc\"\nversion = \"{}\"", pin.version);
    let others: Vec<_> = original.split("[[release]]").filter(|entry| !entry.starts_with(&start)).collect();
    fs::write(&file, others.join("[[release]]")).unwrap();
    fs::remove_dir_all(copy.root.join("src/nvrtc_sys/generated")).unwrap();

    let packages: Vec<_> = pin.packages.iter().map(|package| package.requirement.clone()).collect();
    pin::run(&copy, Default::default(), &crate::wheel::pin_of("nvrtc", &pin.version.to_string(), &packages)).unwrap();
    for folder in ["headers", "src", "tests/generated", "xtask/released"] {
        for ours in files_below(&INPUTS.project.root.join(folder)) {
            let theirs = copy.root.join(ours.strip_prefix(&INPUTS.project.root).unwrap());
            assert!(fs::read(&ours).unwrap() == fs::read(theirs).unwrap(), "{ours:?}");
        }
    }
}

#[test]
#[ignore = "needs the pinned headers"]
fn the_rules_have_no_entry_that_nothing_needs() {
    for rules in &INPUTS.rules {
        let api = merged(&rules.api);
        assert_eq!(merge::problems_with_rules(&api), [""; 0]);
        emit::api(&api, special::parts(&api).unwrap()).unwrap();
        assert_eq!(rules.unused(), [""; 0], "{}", rules.file());
    }
}

#[test]
#[ignore = "needs the pinned wheels"]
fn a_slip_about_a_librarys_files_is_found_in_the_wheels() {
    for (api, right, wrong, message) in [
        ("nvrtc", "libnvrtc.so.12", "libnvrct.so.12", "no entry of files is the library of nvrtc 12"),
        ("nvrtc", "libnvrtc.so.14", "libnvrct.so.14", "files has \"libnvrct.so.14\""),
        ("nvrtc", "nvrtc64_120_0.dll", "nvrtc64_210_0.dll", "files has \"nvrtc64_210_0.dll\""),
        ("nvrtc", "cuda = 12", "cuda = 21", "cuda of libnvrtc.so.12 must be 12"),
        ("nvrtc", "[\"cuda_nvrtc\"]", "[\"cuda_nvrct\"]", "wheel_folders lacks \"cuda_nvrtc\""),
        ("nvrtc", "nvidia-cuda-nvrtc-cu12", "nvidia-nvrtc-cu12", "wheels gives nvidia-nvrtc-cu12 for CUDA 12"),
        ("cudnn", "libcudnn_ops.so", "libcudnn_opz.so", "needs has the part \"libcudnn_opz.so"),
    ] {
        let text = fs::read_to_string(INPUTS.project.headers().join(format!("{api}.toml"))).unwrap();
        let rules = Rules::parse(api, &text.replace(right, wrong)).unwrap();
        assert_stops(INPUTS.check_files(&rules, &INPUTS.pins.of(api)), &[message]);
    }
}

#[test]
#[ignore = "needs the pinned headers"]
fn a_misspelt_entry_point_is_refused_though_no_header_declares_it() {
    let text = fs::read_to_string(INPUTS.project.headers().join("nvtx.toml")).unwrap();
    let rules = Rules::parse("nvtx", &text.replace("InitializeInjectionNvtx2", "InitializeInjectionNvtx")).unwrap();
    let outcome = generator::reading::release(&INPUTS, &rules, INPUTS.pins.of("nvtx")[0]);
    assert_stops(outcome, &["entry_point = \"InitializeInjectionNvtx\" is not in"]);
}

//! The rules and the pins of the real APIs.

use super::{INPUTS, copy_of_the_crate, merged};
use crate::assert_has;
use generator::commands::pin;
use generator::{emit, merge, special};
use pins::config::mistakes;
use pins::files::files_below;
use pins::toolkit::names::{FileName, ForCuda};
use pins::toolkit::search::description::{Description, NeededBy, Part};
use pins::toolkit::search::libraries::NVRTC;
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
    const TWELVE: ForCuda = ForCuda::Majors(&[12]);
    const RIGHT: FileName = FileName("libnvrtc.so.12", "", TWELVE);
    type Slip = fn(&mut Description);
    let slips: [(Slip, &str); 7] = [
        (|row| row.names.files = &[FileName("libnvrct.so.12", "", TWELVE)], "no entry of files is the library of"),
        (|row| row.names.files = &[RIGHT, FileName("libnvrct.so.14", "", TWELVE)], "files has \"libnvrct.so.14\""),
        (|row| row.names.files = &[FileName(RIGHT.0, "nvrtc64_210_0.dll", TWELVE)], "has \"nvrtc64_210_0.dll\""),
        (|row| row.names.files = &[FileName(RIGHT.0, "", ForCuda::Majors(&[21]))], "must be for CUDA 12"),
        (|row| row.names.wheel_folders = &["cuda_nvrct"], "wheel_folders lacks \"cuda_nvrtc\""),
        (|row| row.names.wheels = &[(12, "nvidia-nvrtc-cu12")], "wheels gives nvidia-nvrtc-cu12 for CUDA 12"),
        (|row| row.parts = &[Part("libnvrtc-biultins.so*", "", NeededBy::SomeCalls)], "has \"libnvrtc-biultins"),
    ];
    let (rules, pin) = (INPUTS.rules_of("nvrtc").unwrap(), INPUTS.newest_for("nvrtc", 12).unwrap());
    assert_eq!(mistakes(rules, &NVRTC, &[pin]), [""; 0]);
    for (slip, message) in slips {
        let mut row = NVRTC.clone();
        slip(&mut row);
        assert_has(&mistakes(rules, &row, &[pin]).join("\n"), &[message]);
    }
}

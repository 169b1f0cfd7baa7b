//! A library of our own joins a copy of the crate through its rules and a row of the table. The record then guards it.

use super::{copy_of_the_crate, shell_in};
use crate::wheel::{offline_pip, pin_of, wheel};
use anyhow::Result;
use checks::{abi, testing};
use generator::commands::{pin, regen};
use pins::inputs::Inputs;
use std::fs;
use xshell::cmd;
use xtask::cli::Regen;
use xtask::project::Project;

const RULES: &str = r#"
title = "Toy"
module = "toy_sys"
headers = ["toy.h"]
status = "toyStatus"
absent.toyName = "name"

[library]
name = "Toy"
no_library = "TOY_GONE"
no_symbol = "TOY_OLD"
version = { function = "toyVersion", form = "pair" }
pinned = "libtoy"
"#;

const ROW: &str = r#"pub static TOY: Description = Description {
    component: Component::Toy,
    names: Names {
        title: "Toy",
        variable: "GPU_FFI_TOY_LIBRARY",
        module: "gpu_ffi::toy_sys",
        entry_point: "toyArea",
        files: &[FileName("libtoy.so.1", "", Majors(&[]))],
        wheels: &[],
        wheel_folders: &["toy"],
    },
    ..PLAIN
};
pub static NVVM:"#;

/// The steps of docs/regenerating.md, as edits of the files in src/toolkit/search.
const EDITS: [(&str, &str, &str); 4] = [
    ("description.rs", "Nvvm,", "Nvvm, Toy,"),
    ("libraries.rs", "&NVVM,", "&NVVM, &TOY,"),
    ("libraries.rs", "pub static NVVM:", ROW),
    ("loaders.rs", "NVVM)", "NVVM TOY)"),
];

const HEADER: &str = "typedef enum { TOY_OK, TOY_GONE, TOY_OLD } toyStatus;
typedef struct { int width, height; } toyBox;
toyStatus toyArea(toyBox box, int *area);
toyStatus toyVersion(int *major, int *minor);
toyStatus toyUnbuilt(void);
const char *toyName(toyStatus status);
";

const MOCK: &str = "toyStatus toyArea(toyBox box, int *area) { *area = box.width * box.height; return TOY_OK; }
toyStatus toyVersion(int *major, int *minor) { *major = 1, *minor = 0; return TOY_OK; }";

const PROGRAM: &str = r#"use gpu_ffi::toy_sys::*;
fn main() {
    let mut area = 0;
    unsafe { toyArea(toyBox { width: 6, height: 7, ..toyBox::ZEROED }, &mut area) }.result().unwrap();
    println!("{area}, {}", unsafe { toyUnbuilt() });
}"#;

struct Copy {
    project: Project,
    index: tempfile::TempDir,
}

impl Copy {
    fn pin(&self, release: &str, version: &str, header: &str) -> Result<()> {
        let (_, package) = wheel(self.index.path(), version, header, &format!("{header}{MOCK}"));
        pin::run(&self.project, offline_pip(self.index.path()), &pin_of("toy", release, &[package.requirement]))
            .map(drop)
    }

    fn regen(&self) -> Result<()> {
        regen::run(&self.project, &Regen { apis: vec!["toy".into()], ..Regen::default() })
    }

    /// Makes a change, checks that `then` stops at it by name, and takes it back.
    #[track_caller]
    fn assert_caught(&self, file: &str, [right, wrong]: [&str; 2], then: impl Fn() -> Result<()>, message: &str) {
        let file = self.project.root.join(file);
        let original = fs::read_to_string(&file).unwrap();
        assert_eq!(original.matches(right).count(), 1, "{right}");
        fs::write(&file, original.replace(right, wrong)).unwrap();
        let error = format!("{:#}", then().unwrap_err());
        assert!(error.contains(message), "{message:?} is not in:\n{error}");
        fs::write(file, original).unwrap();
    }
}

#[test]
#[ignore = "builds a copy of the crate"]
fn a_library_comes_from_its_rules_and_its_row_and_what_it_released_is_kept() {
    let copy =
        Copy { project: Project::at(&copy_of_the_crate("new_library").root), index: tempfile::tempdir().unwrap() };
    let root = &copy.project.root;
    let _ = fs::remove_dir_all(&copy.project.cache);
    fs::write(root.join("headers/toy.toml"), RULES).unwrap();
    copy.pin("1.0", "1.0", HEADER).unwrap();
    for (file, before, after) in EDITS {
        let file = root.join("src/toolkit/search").join(file);
        fs::write(&file, fs::read_to_string(&file).unwrap().replace(before, after)).unwrap();
    }
    it_is_called_and_tested(&copy);
    regen::release(&copy.project, &["toy".into()]).unwrap();

    let regen = || copy.regen();
    copy.assert_caught(
        "headers/toy.toml",
        ["absent.", "skip.toyUnbuilt = 'why'\nabsent."],
        regen,
        "- function toyUnbuilt",
    );
    let pins = fs::read_to_string(root.join("headers/pins.toml")).unwrap();
    let entry = &pins[pins.find("[[release]]\napi = \"toy\"").unwrap()..];
    let retyped = || copy.pin("1.0", "1.0.1", &HEADER.replace("int width, height", "int width; unsigned height"));
    copy.assert_caught("headers/pins.toml", [entry, ""], retyped, "~ member toyBox.height: c_int at byte 4 -> c_uint");

    // This name sorts first, and its number comes last.
    copy.pin("2.0", "2.0", &format!("{HEADER}toyStatus toyAdded(void);")).unwrap();
    let order = fs::read_to_string(root.join("headers/symbols/toy.txt")).unwrap();
    assert!(order.contains("\ntoyArea\n") && order.ends_with("\ntoyAdded\n"), "{order}");
}

fn it_is_called_and_tested(Copy { project, index }: &Copy) {
    let mut inputs = Inputs::read(project).unwrap();
    inputs.cache.pip = offline_pip(index.path());
    let pins = inputs.pins.of("toy");
    let sh = shell_in(project);
    let run = |verb: &str, rest: &str| {
        let rest = rest.split(' ');
        let cargo = cmd!(sh, "cargo {verb} --quiet --no-default-features --features=toy,abi-check {rest...}");
        let cargo = cargo.envs(testing::in_wheel(&inputs, pins[0]).unwrap()).envs(abi::aim(&inputs, &pins).unwrap());
        cargo.read().unwrap() + "\n"
    };
    fs::write(project.root.join("examples/toy.rs"), PROGRAM).unwrap();
    assert_eq!(run("run", "--example toy"), "42, TOY_OLD (2)\n");
    let devices = run("run", "--example devices");
    assert!(devices.contains("found by: VIRTUAL_ENV\n  symbols: 2 of 4\n  version: 1.0\n"), "{devices}");
    run("test", "--test no_library");
    assert!(run("test", "--test abi").contains("1 passed, 0 failed"));
    let tests = run("test", "--test layout -- --format pretty toy");
    assert!(tests.contains("layout_of_toyBox ... ok"), "{tests}");
    // What a maintainer goes on to fill in is there already.
    for file in ["src/toy_sys/front.md", "tests/real/nvidia/libraries/toy.rs"] {
        assert!(project.root.join(file).is_file(), "{file}");
    }
}

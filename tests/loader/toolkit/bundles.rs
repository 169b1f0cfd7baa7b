//! Programs that have folders built in. They link the example `plugin`, which must be built with this test's features.

use super::files::*;
use harness::{in_own_process, Machine};
use std::path::PathBuf;
use std::process::Command;

const PROGRAM: &str = "#include <stdio.h>\nconst char *library_path(const char *api);\n\
    int main(int count, char **words) { puts(library_path(words[1])); }";

/// The folder from which a program gets a library, if its RPATH or RUNPATH is its own `lib`.
fn found_by_a_program(machine: &Machine, has_a_runpath: bool, api: &str) -> PathBuf {
    machine.write("app/main.c", PROGRAM.as_bytes());
    let rpath = format!("-Wl,--{}-new-dtags,-rpath,$ORIGIN/lib", if has_a_runpath { "enable" } else { "disable" });
    output(Command::new("cc").current_dir(machine.path("app")).args(["main.c", &rpath]).arg(plugin()));
    PathBuf::from(output(Command::new(machine.path("app/a.out")).arg(api))).parent().unwrap().into()
}

#[test]
#[ignore = "needs the example plugin"]
fn a_bundle_beats_the_environments_and_only_the_library_path_overrides_a_runpath() {
    let venv = wheel("env", "cublas");
    // Whether the program has a RUNPATH, the folders that have a copy besides the venv, and the one that is taken.
    let cases: [(bool, &[&str], &str); 4] = [
        (false, &["app/lib", "first"], "app/lib"),
        (true, &["app/lib"], "app/lib"),
        (true, &["app/lib", "first"], "first"),
        (true, &["first"], &venv),
    ];
    for (has_a_runpath, folders, expected) in cases {
        let setup = |machine: &mut Machine| {
            folders
                .iter()
                .chain([&&*venv])
                .for_each(|folder| install_all(machine, folder, &["cublaslt", "cublas"], 12));
            machine.set("VIRTUAL_ENV", machine.path("env"));
        };
        in_own_process(setup, |machine| {
            for api in ["cublaslt"].into_iter().chain(cfg!(feature = "cublas").then_some("cublas")) {
                assert_eq!(
                    found_by_a_program(machine, has_a_runpath, api),
                    machine.path(expected).canonicalize().unwrap()
                );
            }
        });
    }
}

#[test]
#[ignore = "needs the example plugin"]
fn a_runpath_that_the_loader_drops_during_a_load_is_harmless() {
    let setup = |machine: &mut Machine| machine.install("driver", "first/libcuda.so.1");
    in_own_process(setup, |machine| {
        machine.write("main.c", include_bytes!("../../real/fixtures/shrinking_list.c"));
        let runpath = "-Wl,--enable-new-dtags,-rpath,/absent/one:/absent/two:/absent/three";
        output(Command::new("cc").current_dir(machine.path("")).args(["main.c", "-rdynamic", runpath, "-ldl"]));
        // With the C library on this path, no search has come to the RUNPATH yet.
        let libc = PathBuf::from(output(Command::new("cc").arg("-print-file-name=libc.so.6")));
        let path = std::env::join_paths([&machine.path("first"), libc.parent().unwrap()]).unwrap();
        let found = output(Command::new(machine.path("a.out")).arg(plugin()).env("LD_LIBRARY_PATH", path));
        assert_eq!(PathBuf::from(found), machine.path("first/libcuda.so.1"));
    });
}

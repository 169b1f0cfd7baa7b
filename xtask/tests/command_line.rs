//! The command lines that the manual gives, and what is refused before anything else is built.

use clap::Parser;
use std::process::Command;
use xshell::Shell;
use xtask::cli::Cli;

#[test]
fn each_documented_command_line_is_understood() {
    let lines = "demo --yes; test; test nvrtc cuda; targets; abi cuda; bench; release; outdated cuda; audit; \
        audit cublaslt 12.4 12.6; audit --record cublaslt; regen; regen --check nvrtc; regen --pin-files; \
        regen --check --from a --from b opencl; pin cuda 13.5 a==1 b==2; pin opencl 2026.6 --from a; \
        pin cuda 13.6 --from a b==2";
    for line in lines.split("; ") {
        assert!(Cli::try_parse_from(["xtask"].into_iter().chain(line.split(' '))).is_ok(), "{line}");
    }
}

/// With no cargo on the path, any later step would fail with another message.
#[test]
fn a_wrong_folder_is_refused_at_once() {
    let sh = Shell::new().unwrap();
    let folder = sh.create_temp_dir().unwrap();
    sh.change_dir(folder.path());
    sh.write_file("empty/README", "").and_then(|()| sh.write_file("nvrtc/include/nvrtc.h", "")).unwrap();
    for (line, message) in [
        ("pin opencl 2027.1 --from absent", "cannot open the folder absent"),
        ("pin opencl 2027.1 --from empty", "the folder empty has no header"),
        ("pin opencl 2027.1 --from empty/README", "is a file, and --from takes a folder"),
        ("pin opencl 2027.1 --from nvrtc", "nvrtc has no CL/cl.h, so it does not hold the headers of opencl"),
        ("pin opencl 2027.1 nvrtc", "a folder with --from"),
        ("regen --from absent", "cannot open the folder absent"),
        ("regen --from empty", "the folder empty has no header"),
        ("regen opencl --from nvrtc", "nvrtc has none of the headers of opencl"),
    ] {
        let mut xtask = Command::new(env!("CARGO_BIN_EXE_xtask"));
        let output = xtask.args(line.split(' ')).current_dir(folder.path()).env("PATH", "").output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && said.contains(message), "{line}: {said}");
    }
}

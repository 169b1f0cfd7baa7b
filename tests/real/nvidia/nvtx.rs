//! NVTX beside C. `cargo xtask test` runs these with each pinned release's headers.

use crate::process::{output, scratch};
use gpu_ffi::nvtx_sys::Symbol;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

const VARIABLE: &str = "NVTX_INJECTION64_PATH";

/// One of the C fixtures, which are built against the headers in `GPU_FFI_NVTX_INCLUDE`.
fn built(name: &str) -> PathBuf {
    static FOLDER: OnceLock<PathBuf> = OnceLock::new();
    let build = || {
        let (folder, includes) = (scratch("nvtx"), std::env::var_os("GPU_FFI_NVTX_INCLUDE").unwrap());
        let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures");
        for (source, file) in [("nvtx_profiler.c", "profiler.so"), ("nvtx_twin.c", "twin.so"), ("nvtx_twin.c", "twin")]
        {
            let mut cc = Command::new("cc");
            cc.args(std::env::split_paths(&includes).map(|folder| format!("-I{}", folder.display())));
            cc.arg(sources.join(source)).arg("-o").arg(folder.join(file)).args(["-pthread", "-ldl", "-fPIC"]);
            output(cc.args(file.ends_with(".so").then_some("-shared")));
        }
        folder
    };
    FOLDER.get_or_init(build).join(name)
}

fn rust_twin() -> Command {
    let program = std::env::current_exe().unwrap().ancestors().nth(2).unwrap().join("examples/nvtx_twin");
    assert!(program.is_file(), "first run: cargo build --package real --example nvtx_twin");
    Command::new(program)
}

/// What both twins print with these variables, which must be the same.
fn in_both(variables: &[(&str, &Path)]) -> String {
    let run = |mut twin: Command| output(twin.env_remove(VARIABLE).envs(variables.iter().copied()));
    let from_c = run(Command::new(built("twin")));
    assert_eq!(run(rust_twin()), from_c);
    from_c
}

#[test]
#[ignore = "needs NVTX's headers"]
fn a_profiler_gets_the_same_calls_from_rust_as_from_c_though_threads_race_to_the_first() {
    let calls = in_both(&[(VARIABLE, &built("profiler.so"))]);
    assert_eq!((calls.matches(" version 3, sizes").count(), calls.matches("MarkA raced").count()), (1, 8), "{calls}");
    for symbol in Symbol::ALL {
        assert!(calls.contains(&format!("\n{} ", &symbol.name()["nvtx".len()..])), "{symbol:?} is not in:\n{calls}");
    }
}

#[test]
#[ignore = "needs NVTX's headers"]
fn with_no_profiler_that_works_each_call_returns_what_cs_does() {
    let alone = in_both(&[]);
    assert!(alone.contains("got 0\n") && alone.contains("got -2\n"), "{alone}");
    for file in [&built("absent.so"), &built("twin.so"), Path::new("./.")] {
        assert_eq!(in_both(&[(VARIABLE, file)]), alone);
    }
    let refused = in_both(&[(VARIABLE, &built("profiler.so")), ("MOCK_PROFILER", "refuses".as_ref())]);
    assert!(refused.ends_with(&alone) && !refused.contains("MarkA"), "{refused}");
}

#[test]
#[ignore = "needs NVTX's headers"]
fn a_function_that_the_profiler_leaves_out_does_nothing() {
    let calls = in_both(&[(VARIABLE, &built("profiler.so")), ("MOCK_PROFILER", "marks".as_ref())]);
    assert!(calls.ends_with(&("MarkA raced\n".repeat(8) + &in_both(&[]))), "{calls}");
}

#[test]
#[ignore = "needs NVTX's headers"]
fn rust_and_c_in_one_process_both_reach_the_profiler() {
    let calls = output(rust_twin().arg(built("twin.so")).env(VARIABLE, built("profiler.so")));
    let marks: Vec<_> = calls.lines().filter_map(|line| line.strip_prefix("MarkA from ")).collect();
    assert_eq!(marks, ["Rust", "C", "Rust", "C"]);
}

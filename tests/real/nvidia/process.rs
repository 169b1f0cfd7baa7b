//! A library is loaded once in a process, so some tests run again in a new one.

use std::path::PathBuf;
use std::process::Command;

const CASE: &str = "GPU_FFI_TEST_CASE";

/// In a process that `run_again` started, the case that it was given.
pub fn case() -> Option<String> {
    std::env::var(CASE).ok()
}

/// Runs the test with this name in a new process, with more variables.
pub fn run_again(test: &str, case: &str, variables: &[(&str, &str)]) {
    let mut child = Command::new(std::env::current_exe().unwrap());
    child.args([test, "--ignored", "--nocapture"]).env(CASE, case).envs(variables.iter().copied());
    assert!(output(&mut child).contains(" 1 passed"), "no one test is named {test}");
}

/// What a program prints, if it succeeds.
#[track_caller]
pub fn output(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    assert!(output.status.success(), "{command:?} ended with {}:\n{stdout}{stderr}", output.status);
    stdout
}

/// The files of this process that have `part` in their paths.
pub fn mapped(part: &str) -> Vec<PathBuf> {
    let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
    let paths = maps.lines().filter_map(|line| Some(&line[line.find('/')?..])).filter(|path| path.contains(part));
    paths.map(PathBuf::from).collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}

/// An empty folder beside the test's program.
pub fn scratch(name: &str) -> PathBuf {
    let folder = std::env::current_exe().unwrap().with_file_name("scratch").join(name);
    let _ = std::fs::remove_dir_all(&folder);
    std::fs::create_dir_all(&folder).unwrap();
    folder
}

//! The time and memory of `cudnn_sys::load()`, beside opening the same files by hand. It prints rows of a Markdown table.

use std::ffi::CString;
use std::process::Command;
use std::time::Instant;

const GOAL: f64 = 1.2;

fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    match arguments.first().map(String::as_str) {
        None => compare(),
        Some("ours") => measure(|| assert!(gpu_ffi::cudnn_sys::load().is_ok())),
        Some(_) => measure(|| arguments[1..].iter().for_each(|file| open_by_hand(file))),
    }
}

fn compare() {
    let before = loaded_files().len();
    if gpu_ffi::cudnn_sys::load().is_err() {
        std::process::exit(3);
    }
    let by_hand = [vec!["by-hand".to_owned()], loaded_files().split_off(before)].concat();
    for (column, (what, unit)) in [("time", "ms"), ("memory", "MB")].into_iter().enumerate() {
        let run = |arguments: &[String]| {
            let output = Command::new(std::env::current_exe().unwrap()).args(arguments).output().unwrap();
            assert!(output.status.success(), "{output:?}");
            String::from_utf8(output.stdout).unwrap().split_whitespace().nth(column).unwrap().parse().unwrap()
        };
        let [ours, theirs] = calls::alternate(21, [&mut || run(&["ours".into()]), &mut || run(&by_hand)]);
        let (ratio, files) = (ours / theirs, by_hand.len() - 1);
        let verdict = if ratio <= GOAL { "met" } else { "MISSED" };
        println!("| Loading cuDNN, {what} | {ours:.2} {unit} | dlopen of its {files} files: {theirs:.2} | {ratio:.3} × | ≤ {GOAL:.2} ×: {verdict} |");
    }
}

/// Prints the milliseconds that `load` takes, and the megabytes that the process then has in memory.
fn measure(load: impl FnOnce()) {
    let start = Instant::now();
    load();
    let milliseconds = start.elapsed().as_secs_f64() * 1e3;
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let resident = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap();
    println!("{milliseconds} {}", resident.trim_end_matches("kB").trim().parse::<f64>().unwrap() / 1000.0);
}

fn open_by_hand(file: &str) {
    let name = CString::new(file).unwrap();
    // SAFETY: it is one of the files that the crate has opened.
    assert!(!unsafe { libc::dlopen(name.as_ptr(), libc::RTLD_NOW) }.is_null(), "cannot open {file}");
}

/// In the order in which they were loaded.
fn loaded_files() -> Vec<String> {
    unsafe extern "C" fn visit(object: *mut libc::dl_phdr_info, _: usize, files: *mut libc::c_void) -> libc::c_int {
        (*files.cast::<Vec<String>>()).push(std::ffi::CStr::from_ptr((*object).dlpi_name).to_string_lossy().into());
        0
    }
    let mut files = Vec::<String>::new();
    // SAFETY: `visit` gets the vector that it expects.
    unsafe { libc::dl_iterate_phdr(Some(visit), std::ptr::from_mut(&mut files).cast()) };
    files
}

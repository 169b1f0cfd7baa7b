//! The time and memory of a real library's `load`, beside opening the same files by hand. It prints rows of a Markdown
//! table. Its argument is `cuBLASLt`, `cuSOLVER` or `cuDNN`.

use std::ffi::CString;
use std::process::Command;
use std::time::Instant;

fn load(library: &str) -> bool {
    match library {
        "cuBLASLt" => gpu_ffi::cublaslt_sys::load().is_ok(),
        "cuSOLVER" => gpu_ffi::cusolver_sys::load().is_ok(),
        _ => gpu_ffi::cudnn_sys::load().is_ok(),
    }
}

fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    match &*arguments[0] {
        "ours" => measure(|| assert!(load(&arguments[1]))),
        "by-hand" => measure(|| arguments[1..].iter().for_each(|file| open_by_hand(file))),
        library => compare(library),
    }
}

fn compare(library: &str) {
    let before = loaded_files().len();
    if !load(library) {
        std::process::exit(3);
    }
    let by_hand = [vec!["by-hand".to_owned()], loaded_files().split_off(before)].concat();
    let by_us = ["ours".into(), library.into()];
    for (column, (what, unit)) in [("time", "ms"), ("memory", "MB")].into_iter().enumerate() {
        let run = |arguments: &[String]| {
            let output = Command::new(std::env::current_exe().unwrap()).args(arguments).output().unwrap();
            assert!(output.status.success(), "{output:?}");
            String::from_utf8(output.stdout).unwrap().split_whitespace().nth(column).unwrap().parse().unwrap()
        };
        let [ours, theirs] = calls::alternate(41, [&mut || run(&by_us), &mut || run(&by_hand)]);
        let (files, result) = (by_hand.len() - 1, format!("{:.3} ×, {:+.1} {unit}", ours / theirs, ours - theirs));
        println!(
            "| Loading {library}, {what} | {ours:.2} {unit} | dlopen of its {files} files: {theirs:.2} | {result} | |"
        );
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

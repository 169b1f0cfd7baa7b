//! A real cuDNN, with no GPU.

use super::{text, version};
use crate::process::mapped;
use gpu_ffi::cudnn_sys::*;
use harness::{in_own_process, Machine};
use std::fs;
use std::path::PathBuf;

#[test]
#[ignore = "needs cuDNN 9"]
fn it_reports_its_version_and_gives_each_status_the_name_that_we_do() {
    assert_eq!(version("cudnn").major, 9);
    let statuses = (0..6000).map(cudnnStatus_t).filter(|status| format!("{status:?}").starts_with("CUDNN"));
    let mut named = 0;
    for status in statuses {
        // SAFETY: it gives a string literal.
        let theirs = unsafe { text(cudnnGetErrorString(status)) };
        // A library that is older than our pin may lack a status.
        if theirs != "CUDNN_UNKNOWN_STATUS" {
            assert_eq!(theirs, format!("{status:?}"));
            named += 1;
        }
    }
    assert!(named > 30, "only {named} statuses have names");
}

#[test]
#[ignore = "needs cuDNN 9"]
fn a_call_reaches_a_part_of_the_library_that_is_another_file() -> Result<(), cudnnStatus_t> {
    let (mut tensor, mut bytes) = (std::ptr::null_mut(), 0);
    // SAFETY: the pointers are to locals.
    unsafe {
        cudnnCreateTensorDescriptor(&mut tensor).result()?;
        cudnnSetTensor4dDescriptor(tensor, CUDNN_TENSOR_NCHW, CUDNN_DATA_HALF, 2, 3, 5, 7).result()?;
        cudnnGetTensorSizeInBytes(tensor, &mut bytes).result()?;
    }
    assert_eq!(bytes, 2 * 3 * 5 * 7 * 2);
    Ok(())
}

const SITE: &str = "env/lib/python3.12/site-packages";
const IN_THE_WHEEL: &str = "env/lib/python3.12/site-packages/nvidia/cudnn/lib";

/// Puts those files of the real cuDNN whose names start with `start` in a folder of the machine.
fn install_real(machine: &Machine, start: &str, folder: &str) {
    let real = load().unwrap().path().unwrap().parent().unwrap();
    fs::create_dir_all(machine.path(folder)).unwrap();
    for entry in
        real.read_dir().unwrap().flatten().filter(|entry| entry.file_name().to_string_lossy().starts_with(start))
    {
        let to = machine.path(folder).join(entry.file_name());
        fs::hard_link(entry.path(), &to).or_else(|_| fs::copy(entry.path(), &to).map(drop)).unwrap();
    }
}

fn with_the_wheel(machine: &mut Machine) {
    install_real(machine, "libcudnn", IN_THE_WHEEL);
    machine.set("VIRTUAL_ENV", machine.path("env"));
}

/// A mock of another cuDNN 9, for CUDA 12.
fn install_mock(machine: &Machine, folder: &str) {
    for (mock, part) in [("cudnn9", ""), ("graph12", "_graph"), ("ops", "_ops"), ("other", "_adv"), ("other", "_cnn")] {
        machine.install(mock, &format!("{folder}/libcudnn{part}.so.9"));
    }
}

/// The one folder that all of cuDNN's files in this process are in, after a call that needs a part.
fn folder_in_use() -> PathBuf {
    // SAFETY: the pointer is to a temporary.
    assert_eq!(unsafe { cudnnCreateTensorDescriptor(&mut std::ptr::null_mut()) }, CUDNN_STATUS_SUCCESS, "{:?}", load());
    let files = mapped("/libcudnn");
    assert!(files.iter().all(|file| file.parent() == files[0].parent()), "{files:?}");
    files[0].parent().unwrap().into()
}

#[test]
#[ignore = "needs the wheel of cuDNN 9"]
fn every_part_comes_from_the_venv_though_the_library_path_has_others() {
    let setup = |machine: &mut Machine| {
        with_the_wheel(machine);
        install_mock(machine, "first");
    };
    in_own_process(setup, |machine| assert_eq!(folder_in_use(), machine.path(IN_THE_WHEEL)));
}

#[test]
#[ignore = "needs the wheel of cuDNN 9"]
fn the_main_file_alone_is_an_error_that_names_the_part_and_the_search_goes_on() {
    let setup = |machine: &mut Machine| {
        install_real(machine, "libcudnn.so", "first");
        install_real(machine, "libcudnn", "later/lib");
    };
    in_own_process(setup, |machine| {
        assert!(load().unwrap_err().to_string().contains("its part libcudnn_graph.so.9"));
        std::env::set_var("CUDNN_PATH", machine.path("later"));
        load().unwrap();
        assert_eq!(folder_in_use(), machine.path("later/lib"));
    });
}

#[test]
#[ignore = "needs the wheel of cuDNN 9"]
fn a_whole_wheel_with_no_usable_zlib_is_an_error_that_names_both() {
    let setup = |machine: &mut Machine| {
        with_the_wheel(machine);
        machine.write("first/libz.so.1", b"junk");
    };
    in_own_process(setup, |_| {
        let error = load().unwrap_err().to_string();
        assert!(error.contains("libcudnn_graph.so.9") && error.contains("libz.so.1"), "{error}");
    });
}

#[test]
#[ignore = "needs the wheel of cuDNN 9 for CUDA 13"]
fn a_wheel_for_12_that_the_one_for_13_has_overwritten_gives_way_to_a_copy_that_fits() {
    let setup = |machine: &mut Machine| {
        with_the_wheel(machine);
        let real_size = machine.path(IN_THE_WHEEL).join("libcudnn.so.9").metadata().unwrap().len();
        for (cuda, size) in [("cu12", 1), ("cu13", real_size)] {
            let line = format!("nvidia/cudnn/lib/libcudnn.so.9,sha256=x,{size}\r\n");
            machine.write(&format!("{SITE}/nvidia_cudnn_{cuda}-9.0.dist-info/RECORD"), line.as_bytes());
        }
        machine.install_driver(12020);
        install_mock(machine, "system");
    };
    in_own_process(setup, |machine| assert_eq!(folder_in_use(), machine.path("system")));
}

/// Only the library itself can tell its CUDA here, and glibc cannot unload it once it has answered.
#[test]
#[ignore = "needs the wheel of cuDNN 9 for CUDA 13"]
fn a_copy_that_turns_out_too_new_is_kept_whole_with_a_warning_and_never_mixed_with_another() {
    let setup = |machine: &mut Machine| {
        install_real(machine, "libcudnn", "first");
        machine.install_driver(12020);
        install_mock(machine, "system");
    };
    in_own_process(setup, |machine| {
        assert_eq!(folder_in_use(), machine.path("first"));
        let warnings = load().unwrap().warnings();
        assert!(warnings.iter().any(|warning| warning.contains("can only run CUDA 12")), "{warnings:?}");
    });
}

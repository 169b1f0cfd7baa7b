//! Files that have a library's name and are none.

use super::files::{assert_loads, file, install};
use gpu_ffi::cublaslt_sys::load;
use harness::{in_own_process, Machine, LIBRARY_PATH};

type Damage = fn(&Machine, &str);

const DAMAGES: &[(Damage, &str)] = &[
    (|machine, at| machine.write(at, b""), "the file is empty"),
    (|machine, at| machine.write(&format!("{at}/file"), b""), "not a regular file"),
    #[cfg(unix)]
    (Machine::make_fifo, "not a regular file"),
    #[cfg(unix)]
    (|machine, at| machine.install_for_another_processor("cublaslt12", at), "another processor"),
    #[cfg(unix)]
    (|machine, at| machine.install_cut_off("cublaslt12", at), "cut off"),
    #[cfg(unix)]
    (|machine, at| machine.install_without_its_end("cublaslt12", at), "cut off"),
];

#[test]
fn each_is_passed_over_with_the_true_reason() {
    for (damage, reason) in DAMAGES {
        in_own_process(
            |machine| damage(machine, &file("first", 12)),
            |machine| {
                assert!(load().unwrap_err().to_string().contains(reason), "{:?}", load());
                install(machine, "system", 12);
                load().unwrap();
                assert_loads(machine, "system", 12, LIBRARY_PATH);
            },
        );
    }
}

#[test]
#[cfg(unix)]
fn a_driver_in_a_fixed_folder_is_checked_too() {
    for (damage, reason) in DAMAGES {
        in_own_process(
            |machine| damage(machine, "root/usr/lib64/libcuda.so.1"),
            |machine| {
                let error = gpu_ffi::cuda_sys::load().unwrap_err();
                assert!(error.to_string().contains(reason), "{error}");
                machine.install("driver", "root/usr/local/nvidia/lib/libcuda.so.1");
                gpu_ffi::cuda_sys::load().unwrap();
            },
        );
    }
}

#[test]
#[cfg(all(unix, feature = "cudnn", feature = "nvrtc"))]
fn a_copy_with_a_part_that_was_cut_off_is_passed_over_whole() {
    use super::files::{folder_of, install_all, name, CUDNN};
    type Load = fn() -> Result<&'static gpu_ffi::Library, gpu_ffi::LoadError>;
    let cases: [(Load, &[&str], &str); 2] =
        [(gpu_ffi::cudnn_sys::load, CUDNN, "ops"), (gpu_ffi::nvrtc_sys::load, &["nvrtc", "builtins"], "builtins")];
    for (load, files, part) in cases {
        let setup = |machine: &mut Machine| {
            install_all(machine, "first", files, 12);
            machine.install_cut_off("other", &format!("first/{}", name(part, 12)));
        };
        in_own_process(setup, |machine| {
            assert!(load().unwrap_err().to_string().contains("cut off") && machine.log().is_empty(), "{:?}", load());
            install_all(machine, "system", files, 12);
            assert_eq!(folder_of(load()), machine.path("system"));
        });
    }
}

//! The driver under WSL, on a Jetson, and below a layer that is preloaded.

use gpu_ffi::cuda_sys::*;
use harness::{in_own_process, Machine};

#[test]
#[cfg(target_arch = "x86_64")]
fn a_layer_that_answers_dlsym_gets_the_calls_and_is_not_taken_for_the_driver() {
    let setup = |machine: &mut Machine| {
        machine.install("driver", "system/libcuda.so.1");
        machine.install("quota", "libquota.so");
        machine.set("LD_PRELOAD", machine.path("libquota.so"));
    };
    in_own_process(setup, |machine| {
        let driver = load().unwrap();
        assert_eq!((driver.path().unwrap(), driver.warnings()), (&*machine.path("system/libcuda.so.1"), &[][..]));
        // SAFETY: it has no conditions.
        assert_eq!(unsafe { cuInit(0) }, CUresult(42));
    });
}

#[test]
fn under_wsl_another_driver_that_comes_first_has_a_warning() {
    for is_another in [true, false] {
        let setup = |machine: &mut Machine| {
            machine.install("driver", "root/usr/lib/wsl/lib/libcuda.so.1");
            machine.install(if is_another { "stub" } else { "driver" }, "system/libcuda.so.1");
        };
        in_own_process(setup, |_| {
            let warnings = load().unwrap().warnings();
            assert_eq!(warnings.iter().any(|warning| warning.contains("wsl/lib/libcuda.so.1")), is_another);
        });
    }
}

#[test]
fn a_jetsons_driver_is_found_with_the_files_that_it_is_linked_to() {
    for folder in ["tegra", "nvidia"].map(|name| format!("root/usr/lib/aarch64-linux-gnu/{name}")) {
        let setup = |machine: &mut Machine| {
            machine.install("tegra", &format!("{folder}/libcuda.so.1"));
            machine.install("graph12", &format!("{folder}/libcudnn_graph.so.9"));
        };
        in_own_process(setup, |machine| {
            assert!(load().unwrap().path().unwrap().starts_with(machine.path(&folder)));
            // SAFETY: it has no conditions.
            assert_eq!(unsafe { cuInit(0) }, CUDA_SUCCESS);
        });
    }
}

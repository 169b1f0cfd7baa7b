//! The places that come last, for a machine on which the usual ones have nothing.

use super::files::*;
use harness::{by_system, in_own_process, Machine};

#[test]
fn the_variables_of_other_tools_come_after_the_usual_places() {
    for variable in ["CUDA_TOOLKIT_PATH", "NVHPC_CUDA_HOME"] {
        for has_another in [true, false] {
            let setup = |machine: &mut Machine| {
                install(machine, &format!("cuda/{LIB}"), 12);
                machine.set(variable, machine.path("cuda"));
                if has_another {
                    install(machine, "system", 12);
                }
            };
            in_own_process(setup, |machine| match has_another {
                true => assert_loads(machine, "system", 12, harness::LIBRARY_PATH),
                false => assert_loads(machine, &format!("cuda/{LIB}"), 12, variable),
            });
        }
    }
}

#[test]
#[cfg(unix)]
fn the_nvcc_on_the_path_leads_to_its_toolkit_also_through_a_link() {
    for folder in ["cuda/bin", "links"] {
        let setup = |machine: &mut Machine| {
            install(machine, "cuda/lib64", 12);
            machine.write("cuda/bin/nvcc", b"");
            machine.write("links/README", b"");
            std::os::unix::fs::symlink(machine.path("cuda/bin/nvcc"), machine.path("links/nvcc")).unwrap();
        };
        in_own_process(setup, |machine| {
            std::env::set_var("PATH", machine.path(folder));
            assert_loads(machine, "cuda/lib64", 12, "the toolkit of the nvcc on PATH");
        });
    }
}

#[test]
fn a_loaded_library_leads_to_the_rest_of_its_installation() {
    in_own_process(
        |machine| install_wheels(machine, &["cudart", "cublaslt"], [12, 4]),
        |machine| {
            open_as_other_code(machine.path(&format!("{}/{}", wheel("env", "cuda_runtime"), name("cudart", 12))));
            assert_loads(machine, &wheel("env", "cublas"), 12, "the installation of a loaded library");
        },
    );
}

#[test]
fn a_bundle_has_its_wheels_in_a_folder_above_this_crates_binary() {
    let folder = format!("app/_internal/nvidia/cublas/{LIB}");
    let setup = |machine: &mut Machine| {
        machine.copy_program("app/_internal/package/program.exe");
        install(machine, &folder, 12);
        // The nearest counts.
        install(machine, &format!("app/nvidia/cublas/{LIB}"), 12);
    };
    in_own_process(setup, |machine| assert_loads(machine, &folder, 12, "the wheels around this program"));
}

#[test]
fn a_venv_leads_to_its_base_if_python_would_read_its_settings_so() {
    let settings = [
        ("include-system-site-packages = true\n", true),
        ("Include-System-Site-Packages=TRUE\r\n", true),
        ("", true),
        ("include-system-site-packages = true\nINCLUDE-SYSTEM-SITE-PACKAGES = false\n", false),
    ];
    for (setting, is_shared) in settings {
        let setup = |machine: &mut Machine| {
            install(machine, &wheel("base", "cublas"), 12);
            let home = machine.path(by_system("base/bin", "base"));
            machine.write("env/pyvenv.cfg", format!("\u{feff}HOME = {}\r\n{setting}", home.display()).as_bytes());
            machine.write(&format!("{SITE}/README"), b"");
            machine.set("VIRTUAL_ENV", machine.path("env"));
        };
        in_own_process(setup, |machine| match is_shared {
            true => assert_loads(machine, &wheel("base", "cublas"), 12, "the base Python of VIRTUAL_ENV"),
            false => assert!(gpu_ffi::cublaslt_sys::load().is_err()),
        });
    }
}

#[test]
#[cfg(all(feature = "cudart", target_os = "linux"))]
fn a_loaded_copy_that_a_wheel_has_renamed_is_taken_if_there_is_no_other() {
    const RENAMED: &str = "package.libs/libcudart-d0da41ae.so.12";
    for has_another in [true, false] {
        let setup = |machine: &mut Machine| {
            machine.install("renamed_cudart", RENAMED);
            install_all(machine, "system", if has_another { &["cudart"] } else { &[] }, 12);
        };
        in_own_process(setup, |machine| {
            open_as_other_code(machine.path(RENAMED));
            let (runtime, expected) =
                (gpu_ffi::cudart_sys::load(), if has_another { "system" } else { "package.libs" });
            assert_eq!((folder_of(runtime.clone()), runtime.unwrap().cuda_major()), (machine.path(expected), Some(12)));
        });
    }
}

#[test]
#[cfg(feature = "cupti")]
fn cupti_is_found_in_a_toolkits_extras_and_is_of_the_major_in_use() {
    let extras = |root: &str| format!("{root}/extras/CUPTI/lib64");
    for uses_12 in [true, false] {
        let setup = |machine: &mut Machine| {
            machine.install_driver(13000);
            for (variable, root, major) in [("CUDA_HOME", "new", 13), ("CUDA_PATH", "old", 12)] {
                install_all(machine, &extras(root), &["cupti"], major);
                machine.set(variable, machine.path(root));
            }
            install(machine, "first", 12);
        };
        in_own_process(setup, |machine| {
            if uses_12 {
                gpu_ffi::cublaslt_sys::load().unwrap();
            }
            assert_eq!(
                folder_of(gpu_ffi::cupti_sys::load()),
                machine.path(&extras(if uses_12 { "old" } else { "new" }))
            );
        });
    }
}

#[test]
fn a_variable_may_name_a_toolkits_folder_of_libraries() {
    let setup = |machine: &mut Machine| {
        install(machine, "cuda/lib64", 12);
        machine.set("CUDA_HOME", machine.path("cuda/lib64"));
    };
    in_own_process(setup, |machine| assert_loads(machine, "cuda/lib64", 12, "CUDA_HOME"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_loaded_cublaslt_that_a_wheel_has_renamed_is_taken_if_there_is_no_other() {
    const RENAMED: &str = "torch/lib/libcublasLt-17d45838.so.11";
    in_own_process(
        |machine| machine.install("renamed_cublaslt", RENAMED),
        |machine| {
            open_as_other_code(machine.path(RENAMED));
            let library = gpu_ffi::cublaslt_sys::load().unwrap();
            assert_eq!((library.path().unwrap(), library.cuda_major()), (&*machine.path(RENAMED), Some(11)));
        },
    );
}

//! The toolkit's search, with cuBLASLt as the library. "12" and "13" are mock copies of it.

use super::files::{assert_loads, file, install, install_all, wheel};
use gpu_ffi::cublaslt_sys::*;
use harness::{in_own_process, Machine, LIBRARY_PATH as PATH};

#[test]
fn in_one_place_the_newest_major_that_the_driver_can_run_wins() {
    for (driver, expected) in [(Some(12080), 12), (Some(13000), 13), (Some(11080), 11), (Some(14000), 13), (None, 13)] {
        let setup = |machine: &mut Machine| {
            match driver {
                Some(version) => machine.install_driver(version),
                None => machine.choose("GPU_FFI_CUDA_LIBRARY", "other"),
            }
            (11..=14).for_each(|major| install(machine, "first", major));
        };
        in_own_process(setup, |machine| {
            assert_loads(machine, "first", expected, PATH);
            assert_eq!(machine.log().iter().filter(|line| line.contains("cublaslt")).count(), 1);
        });
    }
}

#[test]
fn an_environments_12_beats_a_13_on_the_path() {
    let setup = |machine: &mut Machine| {
        machine.install_driver(13000);
        install(machine, &wheel("env", "cublas"), 12);
        install(machine, "first", 13);
        machine.set("VIRTUAL_ENV", machine.path("env"));
    };
    in_own_process(setup, |machine| assert_loads(machine, &wheel("env", "cublas"), 12, "VIRTUAL_ENV"));
}

#[test]
fn the_first_folder_of_the_path_beats_a_newer_copy_in_the_second() {
    let setup = |machine: &mut Machine| {
        machine.install_driver(13000);
        install(machine, "first", 12);
        install(machine, "system", 13);
    };
    in_own_process(setup, |machine| assert_loads(machine, "first", 12, PATH));
}

#[test]
fn a_copy_that_is_too_new_waits_until_no_place_has_another() {
    for on_path in [true, false] {
        let setup = |machine: &mut Machine| {
            machine.install_driver(11080);
            (12..=13).for_each(|major| install(machine, &wheel("env", "cublas"), major));
            machine.set("VIRTUAL_ENV", machine.path("env"));
            if on_path {
                install(machine, "first", 11);
            }
        };
        in_own_process(setup, |machine| match on_path {
            true => assert_loads(machine, "first", 11, PATH),
            false => {
                assert_loads(machine, &wheel("env", "cublas"), 12, "VIRTUAL_ENV");
                super::files::assert_one_warning(load().unwrap(), &["for CUDA 12", "only run CUDA 11"]);
            }
        });
    }
}

#[test]
fn a_copy_that_is_already_loaded_wins_over_any_on_disk() {
    for major in [12, 13, 14] {
        let setup = |machine: &mut Machine| {
            machine.install_driver(13000);
            install(machine, "torch", major);
            install(machine, &wheel("env", "cu13"), 13);
            machine.set("VIRTUAL_ENV", machine.path("env"));
        };
        in_own_process(setup, |machine| {
            // SAFETY: it is the mock.
            let theirs = unsafe { libloading::Library::new(machine.path(&file("torch", major))) }.unwrap();
            load().unwrap();
            theirs.close().unwrap();
            assert_loads(machine, "torch", major, "what the process has loaded");
        });
    }
}

/// The variable, the folder that it names, the library's folder, its major, and the rule if that is not the variable.
const LAYOUTS: &[(&str, &str, &str, u32, &str)] = if cfg!(windows) {
    &[
        ("VIRTUAL_ENV", "my env", "my env/Lib/site-packages/nvidia/cu13/bin/x86_64", 13, ""),
        ("VIRTUAL_ENV", "env", "env/Lib/site-packages/nvidia/cu13/bin/arm64", 13, ""),
        ("VIRTUAL_ENV", "env", "env/Lib/site-packages/nvidia/cublas/bin", 12, ""),
        ("VIRTUAL_ENV", "env", "env/Lib/site-packages/torch/lib", 12, ""),
        ("CONDA_PREFIX", "env", "env/Lib/site-packages/torch/lib", 12, ""),
        ("CONDA_PREFIX", "env", "env/Library/bin", 12, ""),
        ("CONDA_PREFIX", "env", "env/Library/bin/x64", 13, ""),
        ("CUDA_HOME", "cuda", "cuda/bin", 12, ""),
        ("CUDA_PATH", "cuda", "cuda/bin/x64", 13, ""),
        ("CUDA_ROOT", "cuda", "cuda/bin/x86_64", 13, ""),
        ("CUDA_PATH", "cuda", "cuda/bin/12.9/x64", 12, ""),
        ("ProgramFiles", "all", "all/NVIDIA GPU Computing Toolkit/CUDA/v12.9/bin", 12, "the toolkit's default folders"),
        (
            "LOCALAPPDATA",
            "me",
            "me/Programs/Python/Python312/Lib/site-packages/torch/lib",
            12,
            "the system's Python packages",
        ),
        (
            "LOCALAPPDATA",
            "me",
            "me/Python/pythoncore-3.14-64/Lib/site-packages/torch/lib",
            12,
            "the system's Python packages",
        ),
        ("APPDATA", "me", "me/Python/Python311/site-packages/nvidia/cublas/bin", 12, "the user's Python packages"),
    ]
} else {
    &[
        ("VIRTUAL_ENV", "my env", "my env/lib/python3.12/site-packages/nvidia/cu13/lib", 13, ""),
        ("VIRTUAL_ENV", "env", "env/lib64/python3.13t/site-packages/nvidia/cublas/lib", 12, ""),
        ("VIRTUAL_ENV", "env", "env/lib/python3.9/site-packages/torch/lib", 11, ""),
        ("VIRTUAL_ENV", "env", "env/local/lib/python3.11/dist-packages/nvidia/cublas/lib", 12, ""),
        ("VIRTUAL_ENV", "env", "env/lib/python3/dist-packages/nvidia/cublas/lib", 12, ""),
        ("VIRTUAL_ENV", "env", "env/lib/pypy3.10/site-packages/nvidia/cublas/lib", 12, ""),
        ("GPU_FFI_TEST_ROOT", "root", "root/usr/local/cuda-12.4/lib64", 12, "the toolkit's default folders"),
        ("GPU_FFI_TEST_ROOT", "root", "root/usr/lib", 12, "the system's loader"),
        (
            "GPU_FFI_TEST_ROOT",
            "root",
            "root/usr/lib/python3/dist-packages/torch/lib",
            12,
            "the system's Python packages",
        ),
        ("CONDA_PREFIX", "env", "env/lib/python3.9/site-packages/nvidia/cublas/lib", 11, ""),
        ("CONDA_PREFIX", "env", "env/lib", 13, ""),
        ("CUDA_HOME", "cuda", "cuda/lib64", 12, ""),
        ("CUDA_PATH", "cuda", "cuda/lib", 13, ""),
        ("CUDA_ROOT", "cuda", "cuda/lib64", 13, ""),
        ("CUDA_HOME", "sdk/24.5/cuda/12.4", "sdk/24.5/math_libs/12.4/lib64", 12, ""),
        ("CUDA_HOME", "sdk/24.5/cuda", "sdk/24.5/math_libs/lib64", 12, ""),
    ]
};

#[test]
fn a_copy_is_found_in_each_kind_of_installation() {
    for &(variable, root, folder, major, rule) in LAYOUTS {
        let is_found = cfg!(feature = "search") || !rule.ends_with("Python packages");
        let setup = |machine: &mut Machine| {
            machine.install_driver(major * 1000);
            install(machine, folder, major);
            machine.write(&format!("{root}/version.txt"), b"");
        };
        in_own_process(setup, |machine| {
            // Wine resets `ProgramFiles` as a process starts.
            std::env::set_var(variable, machine.path(root));
            match is_found {
                true => assert_loads(machine, folder, major, if rule.is_empty() { variable } else { rule }),
                false => assert!(load().unwrap_err().to_string().contains("set GPU_FFI_TOOLKIT to a site-packages")),
            }
        });
    }
}

#[test]
fn each_place_outranks_those_after_it() {
    let (conda, home) = if cfg!(windows) { ("conda/Library/bin", "home/bin") } else { ("conda/lib", "home/lib") };
    let (venv, root) = (wheel("env", "cublas"), home.replace("home", "root"));
    let mut order = vec![(&*venv, "VIRTUAL_ENV"), (conda, "CONDA_PREFIX"), (home, "CUDA_HOME"), (&root, "CUDA_ROOT")];
    // Windows's PATH is the system's, and Linux's LD_LIBRARY_PATH is the program's.
    order.insert(if cfg!(windows) { 4 } else { 2 }, ("first", PATH));
    for first in 0..order.len() {
        let setup = |machine: &mut Machine| {
            machine.install_driver(13000);
            install(machine, order[first].0, 12);
            order[first + 1..].iter().for_each(|(folder, _)| install(machine, folder, 13));
            for (variable, root) in
                [("VIRTUAL_ENV", "env"), ("CONDA_PREFIX", "conda"), ("CUDA_HOME", "home"), ("CUDA_ROOT", "root")]
            {
                machine.set(variable, machine.path(root));
            }
        };
        in_own_process(setup, |machine| assert_loads(machine, order[first].0, 12, order[first].1));
    }
}

#[test]
#[cfg(unix)]
fn of_an_environments_pythons_the_highest_version_comes_first() {
    for (first, second) in [("3.14", "3.13t"), ("3.13", "3.13t"), ("3.10", "3.9")] {
        let folder = |version| format!("env/lib/python{version}/site-packages/nvidia/cublas/lib");
        let setup = |machine: &mut Machine| {
            machine.install_driver(12080);
            [first, second].into_iter().for_each(|version| install(machine, &folder(version), 12));
            machine.set("VIRTUAL_ENV", machine.path("env"));
        };
        in_own_process(setup, |machine| assert_loads(machine, &folder(first), 12, "VIRTUAL_ENV"));
    }
}

#[test]
#[cfg(windows)]
fn the_programs_own_folder_beats_the_toolkit() {
    let setup = |machine: &mut Machine| {
        machine.install_driver(13000);
        machine.copy_program("app/program.exe");
        install(machine, "app", 12);
        install(machine, "cuda/bin", 13);
        machine.set("CUDA_PATH", machine.path("cuda"));
    };
    in_own_process(setup, |machine| assert_loads(machine, "app", 12, "the program's folder"));
}

#[test]
#[cfg(all(feature = "search", windows))]
fn a_python_takes_the_wheel_of_its_own_environment() {
    let setup = |machine: &mut Machine| {
        machine.install_driver(13000);
        machine.install("python", "python/python312.dll");
        machine.write("env/pyvenv.cfg", b"include-system-site-packages = false\r\n");
        machine.set("MOCK_PYTHON", machine.path("env/Scripts/python.exe"));
        install(machine, "env/Lib/site-packages/torch/lib", 12);
        install(machine, "first", 13);
    };
    in_own_process(setup, |machine| {
        // SAFETY: it is the mock.
        let _python = unsafe { libloading::Library::new(machine.path("python/python312.dll")) }.unwrap();
        assert_loads(machine, "env/Lib/site-packages/torch/lib", 12, "this Python's packages");
    });
}

#[test]
fn a_failed_load_from_leaves_the_search_to_run() {
    let setup = |machine: &mut Machine| {
        machine.install_driver(12080);
        (12..=13).for_each(|major| install(machine, "first", major));
    };
    in_own_process(setup, |machine| {
        // SAFETY: there is no such file.
        unsafe {
            gpu_ffi::cuda_sys::load_from(machine.path("absent")).unwrap_err();
            load_from(machine.path("absent")).unwrap_err();
        }
        assert_loads(machine, "first", 12, PATH);
    });
}

#[test]
fn the_chosen_driver_is_the_only_one_however_the_library_is_loaded() {
    let (driver, library) = (if cfg!(windows) { "nvcuda.dll" } else { "libcuda.so.1" }, file("lt", 13));
    for by_variable in [true, false] {
        let setup = |machine: &mut Machine| {
            machine.install("driver", &format!("chosen/{driver}"));
            machine.install("stub", &format!("first/{driver}"));
            install(machine, "lt", 13);
            machine.set("GPU_FFI_CUDA_LIBRARY", machine.path(&format!("chosen/{driver}")));
            machine.set("GPU_FFI_CUBLASLT_LIBRARY", if by_variable { machine.path(&library) } else { "".into() });
        };
        // SAFETY: the files are mocks, and the pointer is to a temporary.
        in_own_process(setup, |machine| unsafe {
            if !by_variable {
                assert_eq!(load_from(machine.path(&library)).unwrap().found_by(), "load_from");
            }
            cublasLtCreate(&mut std::ptr::null_mut()).result().unwrap();
            assert_eq!(machine.log(), ["open driver", "open cublaslt13"]);
            // The driver's module has made no choice yet.
            gpu_ffi::cuda_sys::load_with(|_| std::ptr::null()).unwrap();
        });
    }
}

#[test]
fn a_missing_symbol_is_not_supported_and_a_status_always_has_a_name() {
    // SAFETY: the mock lacks the first function, and gives null from the second.
    in_own_process(
        |machine| machine.choose("GPU_FFI_CUBLASLT_LIBRARY", "cublaslt13"),
        |_| unsafe {
            assert_eq!(cublasLtLoggerSetLevel(0), CUBLAS_STATUS_NOT_SUPPORTED);
            let name = cublasLtGetStatusName(CUBLAS_STATUS_ALLOC_FAILED);
            assert_eq!(name.as_ref().map(|name| std::ffi::CStr::from_ptr(name)), Some(c"CUBLAS_STATUS_ALLOC_FAILED"));
        },
    );
}

#[test]
#[cfg(all(feature = "search", target_os = "linux"))]
fn the_system_loaders_cache_is_read() {
    let setup = |machine: &mut Machine| {
        install(machine, "vendor", 12);
        super::files::put_in_the_loaders_cache(machine, &[file("vendor", 12)]);
    };
    in_own_process(setup, |machine| assert_loads(machine, "vendor", 12, "the system's loader"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_relative_folder_on_the_library_path_counts_as_it_does_for_the_systems_loader() {
    let setup = |machine: &mut Machine| {
        install(machine, "work/lib", 12);
        machine.set(PATH, "lib");
    };
    in_own_process(setup, |machine| assert_loads(machine, "work/lib", 12, "the system's loader"));
}

#[test]
#[cfg(all(feature = "nccl", unix))]
fn nccl_is_found_in_its_own_homes_and_in_the_hpc_sdk() {
    let cases = [
        ("NCCL_HOME", "nccl", "nccl/lib"),
        ("NCCL_HOME", "nccl", "nccl/build/lib"),
        ("NCCL_ROOT", "nccl", "nccl/lib"),
        ("CUDA_HOME", "sdk/cuda/12.4", "sdk/comm_libs/12.4/nccl/lib"),
    ];
    for (variable, root, folder) in cases {
        let setup = |machine: &mut Machine| {
            machine.install("nccl", &format!("{folder}/libnccl.so.2"));
            machine.write(&format!("{root}/version.txt"), b"");
            machine.set(variable, machine.path(root));
        };
        in_own_process(setup, |_| assert_eq!(gpu_ffi::nccl_sys::load().unwrap().found_by(), variable));
    }
}

#[test]
#[cfg(all(feature = "cufile", feature = "nccl", windows))]
fn windows_is_told_that_it_has_no_cufile_and_no_nccl() {
    in_own_process(
        |_| {},
        |_| {
            for (title, outcome) in [("cuFile", gpu_ffi::cufile_sys::load()), ("NCCL", gpu_ffi::nccl_sys::load())] {
                let error = outcome.unwrap_err().to_string();
                assert!(error.starts_with(title), "{error}");
                crate::wording::assert_is_in_section("A system that lacks the library", &error);
            }
        },
    );
}

#[test]
fn the_major_of_a_loaded_runtime_comes_first_within_a_place() {
    in_own_process(
        |machine| [12, 13].iter().for_each(|&major| install_all(machine, "first", &["cublaslt", "cudart"], major)),
        |machine| {
            super::files::open_as_other_code(machine.path(&format!("first/{}", super::files::name("cudart", 12))));
            assert_loads(machine, "first", 12, PATH);
        },
    );
}

#[test]
fn a_cublas_that_is_loaded_or_named_leads_to_the_cublaslt_beside_it() {
    for is_loaded in [true, false] {
        let setup = |machine: &mut Machine| {
            install_all(machine, "mine", &["cublas", "cublaslt"], 12);
            install(machine, "mine", 13);
            install(machine, "first", 12);
        };
        in_own_process(setup, |machine| {
            let cublas = machine.path(&format!("mine/{}", super::files::name("cublas", 12)));
            match is_loaded {
                true => super::files::open_as_other_code(cublas),
                false => std::env::set_var("GPU_FFI_CUBLAS_LIBRARY", cublas),
            }
            assert_loads(machine, "mine", 12, "the folder of its partner");
        });
    }
}

/// The constructor of a file that is turned down stands in for another thread.
#[test]
#[cfg(target_os = "linux")]
fn a_copy_that_is_loaded_during_the_search_is_taken() {
    in_own_process(
        |machine| {
            machine.install("other", &file("first", 12));
            ["system", "rival"].iter().for_each(|folder| install(machine, folder, 12));
        },
        |machine| {
            super::files::open_in_a_constructor("other", machine.path(&file("rival", 12)));
            assert_loads(machine, "rival", 12, "what the process has loaded");
        },
    );
}

#[test]
#[cfg(unix)]
fn a_folder_that_anyone_can_write_is_no_hpc_sdk() {
    let setup = |machine: &mut Machine| {
        install(machine, "tmp/math_libs/lib64", 12);
        machine.write("tmp/cuda/README", b"");
        std::fs::set_permissions(machine.path("tmp"), std::os::unix::fs::PermissionsExt::from_mode(0o1777)).unwrap();
        machine.set("CUDA_HOME", machine.path("tmp/cuda"));
    };
    in_own_process(setup, |_| assert!(load().is_err()));
}

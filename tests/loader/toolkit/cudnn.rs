//! cuDNN's main file only forwards to its parts, which open cuBLASLt and NVRTC. Like the real one, the
//! mock ends the process when it finds no part.

use super::files::*;
use gpu_ffi::cudnn_sys::*;
use harness::{by_system, in_own_process, Machine};
use std::ptr::null_mut;

const EIGHT: &str = by_system("libcudnn.so.8", "cudnn64_8.dll");
const NEEDED: &[&str] = &["cublaslt", "nvrtc", "builtins"];

fn in_home(root: &str) -> String {
    format!("{root}/{LIB}")
}

/// What was opened, in order. Under Wine, every machine has a driver.
fn besides_the_driver(machine: &Machine) -> Vec<String> {
    machine.log().into_iter().filter(|line| line != "open driver").collect()
}

#[test]
fn every_part_and_needed_library_comes_from_its_own_installation() {
    for folder in [wheel("env", "cudnn"), wheel("env", "cudnn_jit")] {
        let setup = |machine: &mut Machine| {
            install_all(machine, &folder, CUDNN, 12);
            install_all(machine, &wheel("env", "cublas"), &["cublaslt"], 12);
            install_all(machine, &wheel("env", "cuda_nvrtc"), &["nvrtc", "builtins"], 12);
            install_all(machine, "first", &[CUDNN, NEEDED].concat(), 12);
            machine.set("VIRTUAL_ENV", machine.path("env"));
        };
        in_own_process(setup, |machine| {
            assert_eq!(load().unwrap().warnings(), [""; 0]);
            for library in ["cudnn", "graph", "ops", "cublaslt", "nvrtc", "builtins"] {
                assert!(folder_given_for(library, 12).starts_with(machine.path("env")), "{library}");
            }
            assert_eq!(besides_the_driver(machine)[..3], ["open cudnn9", "open graph12", "open ops"]);
        });
    }
}

#[test]
fn its_installation_beats_an_earlier_place_and_the_other_modules_can_still_choose() {
    let setup = |machine: &mut Machine| {
        install_all(machine, "mine", &[CUDNN, NEEDED].concat(), 12);
        install_all(machine, "first", NEEDED, 12);
    };
    // SAFETY: the files are mocks.
    in_own_process(setup, |machine| unsafe {
        load_from(machine.path(&format!("mine/{}", name("cudnn", 12)))).unwrap();
        assert_eq!(folder_given_for("cublaslt", 12), machine.path("mine"));
        let chosen = gpu_ffi::cublaslt_sys::load_from(machine.path(&file("first", 12)));
        assert_eq!(folder_of(chosen), machine.path("first"));
    });
}

#[test]
fn what_its_installation_lacks_comes_from_the_search_for_its_own_major() {
    for variable in ["CUDNN_PATH", "CUDNN_ROOT", "CUDNN_HOME"] {
        let setup = |machine: &mut Machine| {
            machine.install_driver(13000);
            install_all(machine, &in_home("cudnn"), CUDNN, 12);
            install_all(machine, "first", NEEDED, 13);
            install_all(machine, &in_home("cuda"), NEEDED, 12);
            machine.set(variable, machine.path("cudnn"));
            machine.set("CUDA_HOME", machine.path("cuda"));
        };
        in_own_process(setup, |machine| {
            assert_eq!((load().unwrap().found_by(), load().unwrap().warnings()), (variable, &[][..]));
            NEEDED.iter().for_each(|library| assert_eq!(folder_given_for(library, 12), machine.path(&in_home("cuda"))));
        });
    }
}

#[test]
fn a_needed_library_comes_from_its_variable() {
    let setup = |machine: &mut Machine| {
        install_all(machine, "first", &[CUDNN, NEEDED].concat(), 12);
        install(machine, "mine", 12);
        machine.set("GPU_FFI_CUBLASLT_LIBRARY", machine.path(&file("mine", 12)));
    };
    in_own_process(setup, |machine| {
        load().unwrap();
        assert_eq!(folder_given_for("cublaslt", 12), machine.path("mine"));
    });
}

#[test]
fn no_cublaslt_anywhere_is_a_warning() {
    in_own_process(
        |machine| install_all(machine, "first", &[CUDNN, &["nvrtc", "builtins"]].concat(), 12),
        |_| assert_one_warning(load().unwrap(), &[&name("cublaslt", 12), "was not found", "nvidia-cublas-cu12"]),
    );
}

#[test]
fn a_copy_whose_first_part_is_missing_or_broken_is_refused_by_every_route() {
    let faults: [fn(&Machine, &str); 2] = [|_, _| {}, |machine, to| machine.write(to, b"junk")];
    for fault in faults {
        let main_file = format!("first/{}", name("cudnn", 12));
        let setup = |machine: &mut Machine| {
            machine.copy_program("first/program.exe");
            install_all(machine, "first", &["cudnn"], 12);
            fault(machine, &format!("first/{}", name("graph", 12)));
        };
        in_own_process(setup, |machine| {
            // SAFETY: it is the mock.
            let [by_path, by_name] =
                [machine.path(&main_file), name("cudnn", 12).into()].map(|file| unsafe { load_from(file) });
            std::env::set_var("GPU_FFI_CUDNN_LIBRARY", machine.path(&main_file));
            let by_variable = load();
            std::env::remove_var("GPU_FFI_CUDNN_LIBRARY");
            for outcome in [by_path, by_name, by_variable, load()] {
                assert!(format!("{:?}", outcome.as_ref().unwrap_err()).contains("cudnn_graph"), "{outcome:?}");
            }
            install_all(machine, "system", CUDNN, 12);
            assert_eq!([folder_of(load()), folder_given_for("graph", 12)], [(); 2].map(|()| machine.path("system")));
        });
    }
}

#[test]
fn a_function_whose_part_is_missing_is_unavailable() {
    let all_but_ops: Vec<_> = [CUDNN, NEEDED].concat().into_iter().filter(|&file| file != "ops").collect();
    // SAFETY: the mock reads no argument.
    in_own_process(
        |machine| install_all(machine, "first", &all_but_ops, 12),
        |_| unsafe {
            assert_one_warning(load().unwrap(), &["cudnn_ops"]);
            assert_eq!(cudnnCreate(null_mut()), CUDNN_STATUS_SUCCESS);
            assert_eq!(cudnnCreateTensorDescriptor(null_mut()), CUDNN_STATUS_NOT_SUPPORTED);
        },
    );
}

#[test]
fn a_part_of_another_release_in_the_process_rules_a_copy_out() {
    let setup =
        |machine: &mut Machine| ["first", "system"].iter().for_each(|folder| install_all(machine, folder, CUDNN, 12));
    in_own_process(setup, |machine| {
        // SAFETY: it is the mock.
        let _theirs =
            unsafe { libloading::Library::new(machine.path(&format!("system/{}", name("graph", 12)))) }.unwrap();
        assert_eq!(folder_of(load()), machine.path("system"));
    });
}

#[test]
fn a_copy_that_tells_only_when_open_that_it_is_too_new_waits_for_a_better_one() {
    for has_a_12 in [true, false] {
        let setup = |machine: &mut Machine| {
            machine.install_driver(12040);
            install_all(machine, "first", &[CUDNN, NEEDED].concat(), 13);
            install_all(machine, "system", if has_a_12 { CUDNN } else { &[] }, 12);
        };
        in_own_process(setup, |machine| {
            let expected = machine.path(if has_a_12 { "system" } else { "first" });
            assert_eq!([folder_of(load()), folder_given_for("graph", 12)], [expected.clone(), expected]);
            if !has_a_12 {
                assert_one_warning(load().unwrap(), &["for CUDA 13", "only run CUDA 12"]);
            }
        });
    }
}

fn assert_refused(error: LoadError) {
    assert!(error.to_string().contains("renumbered"), "{error}");
    // SAFETY: it has no conditions.
    assert_eq!(unsafe { cudnnGetVersion() }, 0);
}

#[test]
fn another_major_is_refused_by_every_route_whatever_its_name() {
    type Install = fn(&mut Machine, &str);
    let cases: &[(String, Install)] = &[
        (EIGHT.into(), |machine, file| machine.install("cudnn8", file)),
        (name("cudnn", 12), |machine, _| {
            install_all(machine, "first", CUDNN, 12);
            machine.set("MOCK_CUDNN_VERSION", "100000");
        }),
        #[cfg(unix)]
        (name("cudnn", 12), |machine, file| {
            machine.install("cudnn8", "first/libcudnn.so.8.9.7");
            std::os::unix::fs::symlink("libcudnn.so.8.9.7", machine.path(file)).unwrap();
        }),
    ];
    for (name, install) in cases {
        let file = format!("first/{name}");
        let setup = |machine: &mut Machine| install(machine, &file);
        in_own_process(setup, |machine| {
            assert_refused(load().unwrap_err());
            // SAFETY: it is the mock.
            assert_refused(unsafe { load_from(machine.path(&file)) }.unwrap_err());
            std::env::set_var("GPU_FFI_CUDNN_LIBRARY", machine.path(&file));
            assert_refused(load().unwrap_err());
        });
    }
}

#[test]
fn an_8_in_an_earlier_place_is_not_even_opened_if_there_is_a_9() {
    let setup = |machine: &mut Machine| {
        machine.install("cudnn8", &format!("first/{EIGHT}"));
        install_all(machine, "system", &["cudnn", "graph"], 12);
    };
    in_own_process(setup, |machine| {
        load().unwrap();
        assert_eq!(besides_the_driver(machine), ["open cudnn9", "open graph12"]);
    });
}

#[test]
fn a_copy_that_is_whole_in_one_file_loads_by_every_route() {
    let file = format!("first/{}", name("cudnn", 12));
    for route in ["search", "variable", "path", "bare name", "loaded"] {
        let setup = |machine: &mut Machine| {
            machine.copy_program("first/program.exe");
            machine.install("whole_cudnn", &file);
        };
        // SAFETY: it is the mock, which reads no argument.
        in_own_process(setup, |machine| unsafe {
            match route {
                "variable" => std::env::set_var("GPU_FFI_CUDNN_LIBRARY", machine.path(&file)),
                "path" => assert!(load_from(machine.path(&file)).is_ok()),
                "bare name" => assert!(load_from(name("cudnn", 12)).is_ok()),
                "loaded" => open_as_other_code(machine.path(&file)),
                _ => {}
            }
            assert_eq!(load().unwrap().warnings(), [""; 0]);
            assert_eq!([cudnnCreate(null_mut()), cudnnCreateTensorDescriptor(null_mut())], [CUDNN_STATUS_SUCCESS; 2]);
        });
    }
}

#[test]
#[cfg(target_os = "linux")]
fn of_two_copies_in_the_system_loaders_cache_the_one_that_it_would_give_is_taken() {
    let setup = |machine: &mut Machine| {
        install_all(machine, "cudnn/lib", CUDNN, 12);
        install_all(machine, "cuda/lib", &[CUDNN, &["cublaslt", "nvrtc", "builtins"]].concat(), 12);
        // ldconfig sorts the entries by name, from the last to the first.
        let files = [
            "cuda/lib/libnvrtc.so.12",
            "cudnn/lib/libcudnn.so.9",
            "cuda/lib/libcudnn.so.9",
            "cuda/lib/libcublasLt.so.12",
        ];
        put_in_the_loaders_cache(machine, &files.map(String::from));
    };
    in_own_process(setup, |machine| assert_eq!(folder_of(gpu_ffi::cudnn_sys::load()), machine.path("cudnn/lib")));
}

#[test]
#[cfg(target_os = "linux")]
fn a_dependency_that_another_thread_has_loaded_meanwhile_is_not_opened_again() {
    let setup = |machine: &mut Machine| {
        install_all(machine, "first", &[CUDNN, &["cublaslt", "nvrtc", "builtins", "cudart"]].concat(), 12);
        install(machine, "rival", 12);
    };
    in_own_process(setup, |machine| {
        open_in_a_constructor("cudnn9", machine.path(&file("rival", 12)));
        assert_eq!(gpu_ffi::cudnn_sys::load().unwrap().warnings(), [""; 0]);
        assert_eq!(machine.log().iter().filter(|line| *line == "open cublaslt12").count(), 1);
    });
}

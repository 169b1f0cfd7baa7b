//! cuBLAS works only with the cuBLASLt of its own release.

use super::files::{folder_given_for, folder_of, install_all, name, open_as_other_code, LIB};
use gpu_ffi::{cublas_sys, cublaslt_sys};
use harness::{by_system, in_own_process, Machine};

const BLAS: &str = by_system("libcublas.so.12", "cublas64_12.dll");
const LT: &str = by_system("libcublasLt.so.12", "cublasLt64_12.dll");

/// The user's installation, and another on the path, whose files are of another length.
fn two_installations(machine: &mut Machine) {
    machine.install_driver(13000);
    for (mock, file) in [("cublas12", BLAS), ("cublaslt12", LT)] {
        machine.install(mock, &format!("mine/{file}"));
        let bytes = std::fs::read(machine.path(&format!("mine/{file}"))).unwrap();
        machine.write(&format!("first/{file}"), &[&bytes[..], b"another release"].concat());
    }
}

fn assert_both_are_in(machine: &Machine, folder: &str) {
    for library in [cublas_sys::load(), cublaslt_sys::load()] {
        assert_eq!(library.unwrap().path().unwrap().parent().unwrap(), machine.path(folder));
    }
    assert_eq!(machine.log(), ["open driver", "open cublaslt12", "open cublas12"]);
}

#[test]
fn whichever_loads_first_the_other_comes_from_its_folder() {
    for first in [BLAS, LT] {
        in_own_process(two_installations, |machine| {
            let path = machine.path(&format!("mine/{first}"));
            // SAFETY: both are mocks.
            unsafe {
                if first == BLAS {
                    cublas_sys::load_from(path)
                } else {
                    cublaslt_sys::load_from(path)
                }
            }
            .unwrap();
            assert_both_are_in(machine, "mine");
        });
    }
}

#[test]
fn a_variable_for_one_chooses_the_folder_of_both() {
    for (variable, file) in [("GPU_FFI_CUBLASLT_LIBRARY", LT), ("GPU_FFI_CUBLAS_LIBRARY", BLAS)] {
        let setup = |machine: &mut Machine| {
            two_installations(machine);
            machine.set(variable, machine.path(&format!("mine/{file}")));
        };
        in_own_process(setup, |machine| {
            if file == BLAS { cublaslt_sys::load() } else { cublas_sys::load() }.unwrap();
            assert_both_are_in(machine, "mine");
        });
    }
}

#[test]
fn a_copy_that_someone_else_loaded_chooses_the_folder_of_the_other() {
    for theirs in [BLAS, LT] {
        in_own_process(two_installations, |machine| {
            // SAFETY: it is the mock.
            let _theirs = unsafe { libloading::Library::new(machine.path(&format!("mine/{theirs}"))) }.unwrap();
            let ours = if theirs == BLAS { cublaslt_sys::load() } else { cublas_sys::load() }.unwrap();
            assert_eq!(ours.path().unwrap().parent().unwrap(), machine.path("mine"));
            assert_eq!(ours.found_by(), "the folder of its partner");
        });
    }
}

#[test]
fn a_mixed_pair_is_refused() {
    in_own_process(two_installations, |machine| {
        cublaslt_sys::load().unwrap();
        // SAFETY: it is the mock.
        let error = unsafe { cublas_sys::load_from(machine.path(&format!("mine/{BLAS}"))) }.unwrap_err();
        assert!(error.to_string().contains(&format!("it needs the {LT} of its own folder")), "{error}");
        assert_both_are_in(machine, "first");
    });
}

#[test]
fn a_pair_that_is_turned_down_leaves_the_next_one_free() {
    let faults: [fn(&Machine, &str); 2] =
        [|machine, to| machine.write(to, b""), |machine, to| machine.install("other", to)];
    for fault in faults {
        let setup = |machine: &mut Machine| {
            for (variable, root) in [("CUDA_HOME", "broken"), ("CUDA_PATH", "good")] {
                install_all(machine, &format!("{root}/{LIB}"), &["cublas", "cublaslt"], 12);
                machine.set(variable, machine.path(root));
            }
            fault(machine, &format!("broken/{LIB}/{BLAS}"));
        };
        in_own_process(setup, |machine| {
            let good = machine.path(&format!("good/{LIB}"));
            assert_eq!([folder_of(cublas_sys::load()), folder_given_for("cublaslt", 12)], [good.clone(), good]);
        });
    }
}

#[test]
fn with_no_cublaslt_beside_it_the_search_finds_one_or_the_error_names_it() {
    let setup = |machine: &mut Machine| {
        install_all(machine, "first", &["cublas"], 12);
        install_all(machine, "first", &["cublaslt"], 13);
    };
    in_own_process(setup, |machine| {
        assert!(cublas_sys::load().unwrap_err().to_string().contains(&format!("linked to {LT}, which was not found")));
        install_all(machine, "system", &["cublaslt"], 12);
        cublas_sys::load().unwrap();
        assert_eq!(folder_given_for("cublaslt", 12), machine.path("system"));
    });
}

#[test]
#[cfg(target_os = "linux")]
fn a_partner_that_was_opened_by_a_relative_path_does_not_lead_to_the_working_folder() {
    let setup = |machine: &mut Machine| {
        install_all(machine, "work/lib", &["cublas", "cublaslt"], 12);
        install_all(machine, "elsewhere/lib", &["cublas", "cublaslt"], 12);
    };
    in_own_process(setup, |machine| {
        // SAFETY: it is the mock.
        let _theirs = unsafe { libloading::Library::new(format!("lib/{LT}")) }.unwrap();
        std::env::set_current_dir(machine.path("elsewhere")).unwrap();
        for library in [cublas_sys::load(), cublaslt_sys::load()] {
            assert_eq!(folder_of(library), machine.path("work/lib").canonicalize().unwrap());
        }
    });
}

#[test]
fn a_cublas_that_is_linked_to_nothing_loads_by_every_route_with_no_cublaslt() {
    let file = format!("first/{BLAS}");
    for route in ["search", "variable", "path", "bare name", "loaded"] {
        let setup = |machine: &mut Machine| {
            machine.copy_program("first/program.exe");
            machine.install("cublas12", &file);
        };
        // SAFETY: it is the mock, which reads no argument.
        in_own_process(setup, |machine| unsafe {
            match route {
                "variable" => std::env::set_var("GPU_FFI_CUBLAS_LIBRARY", machine.path(&file)),
                "path" => assert!(cublas_sys::load_from(machine.path(&file)).is_ok()),
                "bare name" => assert!(cublas_sys::load_from(BLAS).is_ok()),
                "loaded" => open_as_other_code(machine.path(&file)),
                _ => {}
            }
            assert_eq!(cublas_sys::load().unwrap().warnings(), [""; 0]);
            cublas_sys::cublasCreate_v2(std::ptr::null_mut()).result().unwrap();
        });
    }
}

#[test]
fn the_variable_of_one_chooses_the_major_of_the_other_in_a_folder_that_has_two() {
    let setup = |machine: &mut Machine| {
        machine.install_driver(13000);
        [12, 13].into_iter().for_each(|major| install_all(machine, "mine", &["cublas", "cublaslt"], major));
        machine.set("GPU_FFI_CUBLASLT_LIBRARY", machine.path(&format!("mine/{}", name("cublaslt", 12))));
    };
    in_own_process(setup, |machine| {
        assert_eq!(cublas_sys::load().unwrap().cuda_major(), Some(12));
        assert_both_are_in(machine, "mine");
    });
}

#[test]
fn two_releases_whose_files_have_one_size_are_told_apart() {
    let setup = |machine: &mut Machine| {
        ["one", "two"].iter().for_each(|folder| install_all(machine, folder, &["cublas", "cublaslt"], 12));
    };
    in_own_process(setup, |machine| {
        let [one, two] = ["one", "two"].map(|folder| machine.path(&format!("{folder}/{LT}")));
        assert_eq!(one.metadata().unwrap().len(), two.metadata().unwrap().len());
        open_as_other_code(one);
        // SAFETY: it is the mock.
        let error = unsafe { cublas_sys::load_from(machine.path(&format!("two/{BLAS}"))) }.unwrap_err();
        assert!(error.to_string().contains("of its own folder"), "{error}");
    });
}

/// A thread that loads cuDNN can bring another cuBLASLt between the check and the opening. Here the dynamic loader's
/// own call of a constructor stands in for that moment, so that the race is lost every time.
#[test]
#[cfg(target_os = "linux")]
fn a_partner_whose_name_another_thread_has_taken_meanwhile_is_refused() {
    let setup = |machine: &mut Machine| {
        install_all(machine, "rival", &["cublaslt"], 12);
        install_all(machine, "mine", &["cublas"], 12);
        // This one has no soname of its own, so it does not take the name as it opens.
        machine.install("curand", &format!("mine/{LT}"));
    };
    in_own_process(setup, |machine| {
        super::files::open_in_a_constructor("curand", machine.path(&format!("rival/{LT}")));
        // SAFETY: it is the mock.
        let error = unsafe { cublas_sys::load_from(machine.path(&format!("mine/{BLAS}"))) }.unwrap_err();
        assert!(error.to_string().contains("of its own folder"), "{error}");
        assert!(!machine.log().contains(&"open cublas12".into()));
    });
}

#[test]
#[cfg(feature = "cudnn")]
fn the_variable_of_cublas_steers_the_cublaslt_that_cudnn_brings() {
    let setup = |machine: &mut Machine| {
        let set = [super::files::CUDNN, &["cublas", "cublaslt", "nvrtc", "builtins"]].concat();
        install_all(machine, by_system("conda/lib", "conda/Library/bin"), &set, 12);
        install_all(machine, "mine", &["cublas", "cublaslt"], 12);
        machine.set("CONDA_PREFIX", machine.path("conda"));
        machine.set("GPU_FFI_CUBLAS_LIBRARY", machine.path(&format!("mine/{BLAS}")));
    };
    in_own_process(setup, |machine| {
        gpu_ffi::cudnn_sys::load().unwrap();
        assert_eq!(
            [cublas_sys::load(), cublaslt_sys::load()].map(folder_of),
            ["mine"; 2].map(|mine| machine.path(mine))
        );
    });
}

#[test]
#[cfg(feature = "cusolver")]
fn the_variable_of_cublaslt_steers_the_cublas_that_cusolver_brings() {
    let setup = |machine: &mut Machine| {
        install_all(machine, "first", &["cusolver", "cusparse", "nvjitlink", "cublas", "cublaslt", "cudart"], 12);
        install_all(machine, "mine", &["cublas", "cublaslt"], 12);
        machine.set("GPU_FFI_CUBLASLT_LIBRARY", machine.path(&format!("mine/{LT}")));
    };
    in_own_process(setup, |machine| {
        gpu_ffi::cusolver_sys::load().unwrap();
        assert_eq!(
            ["cublas", "cublaslt"].map(|name| folder_given_for(name, 12)),
            ["mine"; 2].map(|mine| machine.path(mine))
        );
    });
}

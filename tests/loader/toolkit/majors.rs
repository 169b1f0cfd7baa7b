//! Which CUDA a copy is for, and which one a process gets. cuRAND stands for the libraries whose names do not tell.

use super::files::*;
use gpu_ffi::{cublaslt_sys, curand_sys, nvrtc_sys};
use harness::{by_system, in_own_process, Machine, LIBRARY_PATH};

#[test]
fn where_the_name_tells_no_cuda_the_surroundings_do() {
    let conda = by_system("env/lib", "env/Library/bin");
    let cases = [
        (wheel("env", "cu13"), "unrelated".to_owned()),
        (wheel("env", "curand"), format!("{SITE}/nvidia_curand_cu13-10.4.dist-info/RECORD")),
        (conda.to_owned(), format!("{conda}/{}", name("cudart", 13))),
    ];
    for (folder, sign) in cases {
        for (driver, expected) in [(13000, folder.as_str()), (12080, "first")] {
            let setup = |machine: &mut Machine| {
                machine.install_driver(driver);
                [&folder, "first"].iter().for_each(|folder| install_all(machine, folder, &["curand"], 0));
                machine.write(&sign, b"");
                machine.set("CONDA_PREFIX", machine.path("env"));
            };
            in_own_process(setup, |machine| assert_eq!(folder_of(curand_sys::load()), machine.path(expected)));
        }
    }
}

#[test]
fn of_two_wheels_with_one_path_the_one_that_wrote_the_file_counts() {
    for (last, expected) in [(12, wheel("env", "curand")), (13, "first".into())] {
        let setup = |machine: &mut Machine| {
            machine.install_driver(12020);
            [&wheel("env", "curand"), "first"].iter().for_each(|folder| install_all(machine, folder, &["curand"], 0));
            let file = format!("nvidia/curand/{LIB}/{}", name("curand", 0));
            let size = machine.path(&format!("{SITE}/{file}")).metadata().unwrap().len();
            for major in [12, 13] {
                let record = format!("{file},sha256=x,{}\r\n", if major == last { size } else { size + 1 });
                machine.write(&format!("{SITE}/nvidia_curand_cu{major}-10.3.dist-info/RECORD"), record.as_bytes());
            }
            machine.set("VIRTUAL_ENV", machine.path("env"));
        };
        in_own_process(setup, |machine| assert_eq!(folder_of(curand_sys::load()), machine.path(&expected)));
    }
}

#[test]
fn a_copy_on_the_library_path_that_is_too_new_is_not_taken_by_its_bare_name() {
    let users = by_system("home/.local/lib/python3.12/site-packages", "home/Python/Python312/site-packages");
    let users = format!("{users}/nvidia/curand/{LIB}");
    let setup = |machine: &mut Machine| {
        machine.install_driver(12040);
        install_all(machine, "first", &["curand", "cudart"], 13);
        install_all(machine, &users, &["curand"], 12);
    };
    in_own_process(setup, |machine| {
        std::env::set_var("APPDATA", machine.path("home"));
        assert_eq!(folder_of(curand_sys::load()), machine.path(&users));
    });
}

#[test]
fn a_number_in_a_path_is_no_cuda_major() {
    for folder in ["local/nvidia/lib64", "nvidia/2024/lib", "bin/32"] {
        let setup = |machine: &mut Machine| {
            machine.install_driver(12040);
            [folder, "system"].iter().for_each(|folder| install_all(machine, folder, &["curand"], 0));
            machine.set(LIBRARY_PATH, std::env::join_paths([machine.path(folder), machine.path("system")]).unwrap());
        };
        in_own_process(setup, |machine| {
            assert_eq!(
                (folder_of(curand_sys::load()), curand_sys::load().unwrap().warnings()),
                (machine.path(folder), &[][..])
            );
        });
    }
}

#[test]
fn within_a_place_the_major_that_the_process_uses_comes_first() {
    let setup = |machine: &mut Machine| {
        machine.install_driver(13000);
        install(machine, "system", 12);
        [12, 13].into_iter().for_each(|major| install_all(machine, "first", &["nvrtc"], major));
    };
    in_own_process(setup, |_| {
        cublaslt_sys::load().unwrap();
        assert!(nvrtc_sys::load().unwrap().path().unwrap().ends_with(name("nvrtc", 12)));
    });
}

#[test]
fn a_curand_that_is_newer_than_the_pins_is_taken_only_if_it_is_loaded() {
    let file = by_system("first/libcurand.so.11", "first/curand64_11.dll");
    in_own_process(
        |machine| machine.install("curand11", file),
        |machine| {
            curand_sys::load().unwrap_err();
            // SAFETY: it is the mock.
            let _theirs = unsafe { libloading::Library::new(machine.path(file)) }.unwrap();
            assert_eq!(curand_sys::load().unwrap().path().unwrap(), machine.path(file));
        },
    );
}

#[test]
fn a_chosen_file_that_is_too_new_gets_the_warning_too() {
    let setup = |machine: &mut Machine| {
        machine.install_driver(12040);
        install(machine, "mine", 13);
    };
    in_own_process(setup, |machine| {
        // SAFETY: it is the mock.
        let library = unsafe { cublaslt_sys::load_from(machine.path(&file("mine", 13))) }.unwrap();
        assert_one_warning(library, &["for CUDA 13", "Update the driver"]);
    });
}

//! The packages that a Python would import, found without starting one.

use super::files::*;
use harness::{by_system, in_own_process, Machine};
#[cfg(unix)]
use libloading::os::unix::{RTLD_GLOBAL, RTLD_NOW};

#[test]
fn the_folders_that_a_pth_file_adds_are_searched_however_it_was_saved() {
    let texts: [fn(&str) -> String; 4] = [
        |site| format!("{site}\n"),
        |site| format!("\u{feff}{site}\r\n# a comment\r\n"),
        |site| format!("import site; site.addsitedir({site:?})"),
        |site| {
            let add = |site| format!("site.addsitedir(__import__(\"os\").fsdecode(b{site:?}))");
            format!("import site; {}; {}", add("/absent"), add(site))
        },
    ];
    let folder = format!("cache/nvidia/cublas/{LIB}");
    for text in texts {
        let setup = |machine: &mut Machine| {
            install(machine, &folder, 12);
            machine.write(&format!("{SITE}/overlay.pth"), text(machine.path("cache").to_str().unwrap()).as_bytes());
            // The two sites name each other.
            machine.write("cache/back.pth", text(machine.path(SITE).to_str().unwrap()).as_bytes());
            machine.set("VIRTUAL_ENV", machine.path("env"));
        };
        in_own_process(setup, |machine| assert_loads(machine, &folder, 12, "VIRTUAL_ENV"));
    }
}

#[test]
fn pyenvs_shims_lead_to_the_version_that_they_would_start() {
    let cases = [("pyenv/version", "3.11.7\r\n"), ("pyenv/version", "3.11"), ("", "3.11.7:3.12.1")];
    for (file, choice) in cases {
        let setup = |machine: &mut Machine| {
            for version in ["3.11.2", "3.11.7", "3.12.1"] {
                install(machine, &wheel(&format!("pyenv/versions/{version}"), "cublas"), 12);
            }
            machine.write(by_system("pyenv/shims/python3", "pyenv/shims/python.bat"), b"");
            machine.write("pyenv/version", b"3.12.1");
            // The working directory decides nothing.
            machine.write("work/.python-version", b"3.11.2");
            match file {
                "" => machine.set("PYENV_VERSION", choice),
                file => machine.write(file, choice.as_bytes()),
            }
        };
        in_own_process(setup, |machine| {
            std::env::set_var("PATH", machine.path("pyenv/shims"));
            assert_loads(machine, &wheel("pyenv/versions/3.11.7", "cublas"), 12, "the system's Python packages");
        });
    }
}

#[test]
fn a_preferred_folder_that_is_a_site_packages_has_its_pth_files_read_but_not_the_hidden_ones() {
    let setup = |machine: &mut Machine| {
        for (file, folder) in [("site/.hidden.pth", "hidden"), ("site/overlay.pth", "cache")] {
            install(machine, &format!("{folder}/nvidia/cublas/{LIB}"), 12);
            machine.write(file, machine.path(folder).to_str().unwrap().as_bytes());
        }
        machine.set("GPU_FFI_TOOLKIT", machine.path("site"));
    };
    in_own_process(setup, |machine| {
        assert_loads(machine, &format!("cache/nvidia/cublas/{LIB}"), 12, "GPU_FFI_TOOLKIT")
    });
}

#[test]
fn a_text_file_that_is_far_too_large_is_passed_over_with_the_reason() {
    let setup = |machine: &mut Machine| {
        install(machine, &wheel("env", "cublas"), 12);
        std::fs::File::create(machine.path(&format!("{SITE}/huge.pth"))).unwrap().set_len(100_000_000).unwrap();
        machine.set("VIRTUAL_ENV", machine.path("env"));
    };
    in_own_process(setup, |_| {
        assert_one_warning(gpu_ffi::cublaslt_sys::load().unwrap(), &["huge.pth is ignored", "more than 8000000"]);
    });
}

/// The mock ends the process at a call of `Py_GetVersion`, which races with Python's own threads.
#[test]
fn a_pythons_version_comes_from_the_name_of_its_library() {
    let (library, user) = (
        by_system("libpython3.12.so.1.0", "python312.dll"),
        by_system("home/.local/lib/python3.#", "home/Python/Python3#"),
    );
    let wheel_of = |minor| format!("{}/site-packages/nvidia/cublas/{LIB}", user.replace('#', minor));
    let setup = |machine: &mut Machine| {
        machine.install("python", &format!("python/{library}"));
        machine.set("MOCK_PYTHON", machine.path(by_system("python/bin/python", "python/python.exe")));
        ["12", "13"].into_iter().for_each(|minor| install(machine, &wheel_of(minor), 12));
    };
    in_own_process(setup, |machine| {
        std::env::set_var("APPDATA", machine.path("home"));
        let library = machine.path(&format!("python/{library}"));
        #[cfg(unix)]
        // SAFETY: it is the mock.
        let _python = unsafe { libloading::os::unix::Library::open(Some(library), RTLD_NOW | RTLD_GLOBAL) }.unwrap();
        #[cfg(windows)]
        open_as_other_code(library);
        assert_loads(machine, &wheel_of("12"), 12, "this Python's packages");
    });
}

#[test]
fn the_text_of_pyenvs_file_is_no_pattern() {
    let setup = |machine: &mut Machine| {
        install(machine, &wheel(&format!("pyenv/versions/{}", "3".repeat(60)), "cublas"), 12);
        machine.write(by_system("pyenv/shims/python3", "pyenv/shims/python.bat"), b"");
        machine.write("pyenv/version", format!("* {}x", "*".repeat(60)).as_bytes());
    };
    in_own_process(setup, |machine| {
        std::env::set_var("PATH", machine.path("pyenv/shims"));
        gpu_ffi::cublaslt_sys::load().unwrap_err();
    });
}

#[test]
#[cfg(unix)]
fn the_users_packages_are_shut_out_by_what_python_takes_for_true() {
    for (value, is_found) in [("0", true), ("", true), ("1", false), ("no", false)] {
        let setup = |machine: &mut Machine| {
            install(machine, &wheel("home/.local", "cublas"), 12);
            machine.set("PYTHONNOUSERSITE", value);
        };
        in_own_process(setup, |_| assert_eq!(gpu_ffi::cublaslt_sys::load().is_ok(), is_found, "{value:?}"));
    }
}

#[test]
#[cfg(unix)]
fn the_packages_of_the_python_that_a_venvs_settings_name_come_first() {
    const OWN: &str = "env/lib/python3.10/site-packages/nvidia/cublas/lib";
    let setup = |machine: &mut Machine| {
        [OWN, &wheel("env", "cublas")].iter().for_each(|folder| install(machine, folder, 12));
        machine.write("env/pyvenv.cfg", b"\xEF\xBB\xBFversion = 3.10.14\r\n");
        machine.set("VIRTUAL_ENV", machine.path("env"));
    };
    in_own_process(setup, |machine| assert_loads(machine, OWN, 12, "VIRTUAL_ENV"));
}

#[test]
fn a_venv_whose_settings_name_a_python_with_no_packages_has_those_that_are_there() {
    let setup = |machine: &mut Machine| {
        install(machine, &wheel("env", "cublas"), 12);
        machine.write("env/pyvenv.cfg", b"version = 3.13.1\n");
        machine.set("VIRTUAL_ENV", machine.path("env"));
    };
    in_own_process(setup, |machine| assert_loads(machine, &wheel("env", "cublas"), 12, "VIRTUAL_ENV"));
}

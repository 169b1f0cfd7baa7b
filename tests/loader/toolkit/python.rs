//! Real Pythons. `cargo build -p real --example plugin` makes the extension module.

use super::files::{assert_loads, file, install, output, plugin};
use harness::{in_own_process, Machine};
use std::path::{Path, PathBuf};
use std::process::Command;

const ASK: &str = "import ctypes, sys
plugin = ctypes.CDLL(sys.argv[1])
plugin.library_path.restype = ctypes.c_char_p
print(plugin.library_path(b'cublaslt').decode())";

/// Makes a venv, and gives the folder of its cuBLAS wheel.
fn venv(machine: &Machine, options: &[&str]) -> String {
    output(Command::new("python3").args(["-m", "venv", "--without-pip"]).args(options).arg(machine.path("é venv")));
    format!("é venv/lib/{}/site-packages/nvidia/cublas/lib", version())
}

/// Such as `python3.11`.
fn version() -> String {
    output(Command::new("python3").args(["-c", "import sys; print('python%d.%d' % sys.version_info[:2])"]))
}

fn user_wheel() -> String {
    format!("home/.local/lib/{}/site-packages/nvidia/cublas/lib", version())
}

fn found_under(python: impl AsRef<Path>, plugin: &Path) -> PathBuf {
    output(Command::new(python.as_ref()).args(["-c", ASK]).arg(plugin)).into()
}

/// A machine with a driver, on which the real `python3` can be started.
fn with_python(machine: &mut Machine) {
    machine.install_driver(13000);
    machine.set("PATH", std::env::var_os("PATH").unwrap());
}

/// A machine with a 13 on the path.
fn with_another_copy(machine: &mut Machine) {
    with_python(machine);
    install(machine, "first", 13);
}

#[test]
#[ignore = "needs Python, and the example plugin"]
fn an_extension_module_takes_the_wheel_of_a_venv_that_is_not_activated() {
    in_own_process(with_another_copy, |machine| {
        let wheel = venv(machine, &[]);
        install(machine, &wheel, 12);
        // Another Python's packages in the same environment are not this one's.
        install(machine, "é venv/lib/python3.99/site-packages/nvidia/cublas/lib", 13);
        for python in [machine.path("é venv/bin/python"), "../é venv/bin/python".into()] {
            let found = found_under(python, &plugin()).canonicalize().unwrap();
            assert_eq!(found, machine.path(&file(&wheel, 12)).canonicalize().unwrap());
        }
    });
}

#[test]
#[ignore = "needs Python, and the example plugin"]
fn the_users_wheels_come_first_only_for_a_python_that_would_import_them() {
    for sees_them in [true, false] {
        in_own_process(with_another_copy, |machine| {
            venv(machine, if sees_them { &["--system-site-packages"] } else { &[] });
            install(machine, &user_wheel(), 12);
            let expected = if sees_them { file(&user_wheel(), 12) } else { file("first", 13) };
            assert_eq!(found_under(machine.path("é venv/bin/python"), &plugin()), machine.path(&expected));
        });
    }
}

#[test]
#[ignore = "needs Python"]
fn any_program_finds_the_users_wheel_when_there_is_nothing_else() {
    let setup = |machine: &mut Machine| {
        with_python(machine);
        install(machine, &user_wheel(), 12);
    };
    in_own_process(setup, |machine| assert_loads(machine, &user_wheel(), 12, "the user's Python packages"));
}

#[test]
#[ignore = "needs Python"]
fn any_program_finds_the_wheel_of_the_python_on_the_path_when_there_is_nothing_else() {
    in_own_process(with_python, |machine| {
        let wheel = venv(machine, &[]);
        install(machine, &wheel, 12);
        std::env::set_var("PATH", machine.path("é venv/bin"));
        assert_loads(machine, &wheel, 12, "the system's Python packages");
    });
}

#[test]
#[ignore = "needs Python, and the example plugin"]
fn a_relative_home_of_a_venv_does_not_lead_to_the_working_folder() {
    in_own_process(with_another_copy, |machine| {
        venv(machine, &["--system-site-packages"]);
        machine.write("é venv/pyvenv.cfg", b"home = base/bin\ninclude-system-site-packages = true\n");
        install(machine, &format!("work/base/lib/{}/site-packages/nvidia/cublas/lib", version()), 12);
        let real_home = output(Command::new("python3").args(["-c", "import sys; print(sys.base_prefix)"]));
        std::env::set_var("PYTHONHOME", real_home);
        assert_eq!(found_under(machine.path("é venv/bin/python"), &plugin()), machine.path(&file("first", 13)));
    });
}

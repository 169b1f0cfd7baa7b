//! The packages that a Python would import, found without starting one.

use super::files::*;
use harness::{by_system, in_own_process, Machine};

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
    let cases = [("pyenv/version", "3.11.7\r\n"), ("work/.python-version", "3.11"), ("", "3.11.7:3.12.1")];
    for (file, choice) in cases {
        let setup = |machine: &mut Machine| {
            for version in ["3.11.2", "3.11.7", "3.12.1"] {
                install(machine, &wheel(&format!("pyenv/versions/{version}"), "cublas"), 12);
            }
            machine.write(by_system("pyenv/shims/python3", "pyenv/shims/python.bat"), b"");
            machine.write("pyenv/version", b"3.12.1");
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

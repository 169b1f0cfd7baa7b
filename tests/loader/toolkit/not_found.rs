//! What a failed search says.

use super::files::file;
use gpu_ffi::cublaslt_sys::load;
use harness::{in_own_process, Machine};

fn bare(machine: &mut Machine) {
    machine.choose("GPU_FFI_CUDA_LIBRARY", "driver");
}

#[test]
fn the_message_leads_with_the_advice_and_groups_the_empty_places() {
    let setup = |machine: &mut Machine| {
        bare(machine);
        machine.write("cuda/version.txt", b"");
        machine.set("CUDA_HOME", machine.path("cuda"));
    };
    in_own_process(setup, |machine| {
        let error = load().unwrap_err();
        let text = error.to_string();
        let [advice, .., places] = text.lines().collect::<Vec<_>>()[..] else { panic!("{text}") };
        assert!(advice.starts_with("cuBLASLt was not found. Install") && advice.contains("GPU_FFI_CUBLASLT_LIBRARY"));
        assert!(places.contains("CUDA_HOME") && places.contains(harness::LIBRARY_PATH) && places.len() < 400, "{text}");
        let tried = machine.path(&file(if cfg!(windows) { "cuda/bin" } else { "cuda/lib64" }, 12));
        assert!(error.attempts().len() > 20 && error.attempts().iter().any(|attempt| attempt.path() == tried));
    });
}

#[test]
fn each_variable_that_is_ignored_is_named_with_the_reason() {
    let cases = [
        ("CUDA_HOME", "~/cuda", "no shell has expanded"),
        ("CUDA_HOME", "\"/usr/local/cuda\"", "quotes"),
        ("CUDA_PATH", "cuda", "not an absolute path"),
        ("CONDA_PREFIX", "@absent", "cannot be read"),
        ("VIRTUAL_ENV", "@work", "no site-packages"),
    ];
    for (variable, value, reason) in cases {
        let setup = |machine: &mut Machine| {
            bare(machine);
            machine.set(variable, value.strip_prefix('@').map_or(value.into(), |below| machine.path(below)));
        };
        in_own_process(setup, |_| {
            let text = load().unwrap_err().to_string();
            let [advice, ignored, ..] = text.lines().collect::<Vec<_>>()[..] else { panic!("{text}") };
            assert!(advice.starts_with("cuBLASLt was not found. Install"), "{text}");
            assert!(ignored.starts_with(&format!("  {variable} is ignored")) && ignored.contains(reason), "{text}");
        });
    }
}

#[test]
fn a_file_that_failed_has_a_line_of_its_own() {
    let folder = if cfg!(windows) { "cuda/bin" } else { "cuda/lib" };
    let setup = |machine: &mut Machine| {
        bare(machine);
        machine.install("other", &file(folder, 12));
        machine.set("CUDA_HOME", machine.path("cuda"));
    };
    in_own_process(setup, |machine| {
        let text = load().unwrap_err().to_string();
        let [advice, failed, ..] = text.lines().collect::<Vec<_>>()[..] else { panic!("{text}") };
        assert!(advice.contains("Install the CUDA toolkit"), "{text}");
        let path = machine.path(&file(folder, 12));
        assert!(failed.starts_with(&format!("  {}: it has no cublasLtCreate", path.display())), "{text}");
    });
}

/// Loads while nobody may enter a folder.
#[cfg(target_os = "linux")]
fn load_without(machine: &Machine, folder: &str) -> Result<&'static gpu_ffi::Library, gpu_ffi::LoadError> {
    super::files::with_mode(machine, folder, 0o000, load)
}

#[test]
#[cfg(target_os = "linux")]
fn an_environment_that_cannot_be_read_is_named() {
    let setup = |machine: &mut Machine| {
        super::files::install(machine, "env/lib", 12);
        machine.set("CONDA_PREFIX", machine.path("env"));
    };
    in_own_process(setup, |machine| {
        let text = load_without(machine, "env").unwrap_err().to_string();
        assert!(text.contains("CONDA_PREFIX is ignored") && text.contains("Permission denied"), "{text}");
    });
}

#[test]
#[cfg(target_os = "linux")]
fn a_folder_of_a_venv_that_cannot_be_read_is_named_though_the_system_has_a_copy() {
    use super::files::{assert_one_warning, install, wheel, SITE};
    let setup = |machine: &mut Machine| {
        [&wheel("env", "cublas"), "system"].iter().for_each(|folder| install(machine, folder, 12));
        machine.set("VIRTUAL_ENV", machine.path("env"));
    };
    for folder in [SITE, "env/lib/python3.12", "env/lib", &format!("{SITE}/nvidia")] {
        in_own_process(setup, |machine| {
            let named = format!("{} cannot be read", machine.path(folder).display());
            assert_one_warning(load_without(machine, folder).unwrap(), &["VIRTUAL_ENV", &named]);
        });
    }
}

#[test]
fn a_slip_in_the_librarys_own_variable_is_pointed_out() {
    for (value, hint) in [("~/lib/file", "no shell has expanded"), ("'/lib/file'", "quotes"), ("@work", "not a folder")]
    {
        let setup = |machine: &mut Machine| {
            let value = value.strip_prefix('@').map_or(value.into(), |below| machine.path(below));
            machine.set("GPU_FFI_CUBLASLT_LIBRARY", value);
        };
        in_own_process(setup, |_| {
            let text = load().unwrap_err().to_string();
            assert!(text.starts_with("GPU_FFI_CUBLASLT_LIBRARY is set") && text.contains(hint), "{text}");
        });
    }
}

#[test]
fn the_advice_names_the_wheel_that_the_driver_can_run() {
    for (driver, wheel) in [(11080, "nvidia-cublas-cu11,"), (12020, "nvidia-cublas-cu12,"), (14000, "nvidia-cublas,")] {
        in_own_process(
            |machine| machine.install_driver(driver),
            |_| assert!(load().unwrap_err().to_string().contains(&format!("the wheel {wheel}")), "{:?}", load()),
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn fixed_folders_are_spelled_out() {
    in_own_process(
        |_| {},
        |_| {
            let driver = gpu_ffi::cuda_sys::load().unwrap_err().to_string();
            assert!(driver.contains("; /usr/lib; /usr/lib/wsl/lib; /run/opengl-driver/lib;"), "{driver}");
            assert!(load().unwrap_err().to_string().contains("/usr/local/cuda*; /opt/cuda"));
        },
    );
}

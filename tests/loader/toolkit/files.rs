//! The names and folders that installations have, and mock copies in them. With no library named, it is cuBLASLt.

// Which parts are used depends on the features.
#![allow(dead_code)]

use gpu_ffi::{cublaslt_sys, Library, LoadError};
use harness::{by_system, Machine};
use std::ffi::{c_char, CStr};
use std::path::PathBuf;

pub const SITE: &str = by_system("env/lib/python3.12/site-packages", "env/Lib/site-packages");
/// The libraries' folder in a wheel or a toolkit.
pub const LIB: &str = by_system("lib", "bin");
pub const NVVM: &str = by_system("nvvm/lib64", "nvvm/bin");

/// The file's name of a mock such as `nvrtc`, for a CUDA major.
pub fn name(library: &str, major: u32) -> String {
    let pattern = match library {
        "cublaslt" => by_system("libcublasLt.so.#", "cublasLt64_#.dll"),
        "cublas" => by_system("libcublas.so.#", "cublas64_#.dll"),
        "nvrtc" => by_system("libnvrtc.so.#", "nvrtc64_#0_0.dll"),
        "builtins" => by_system("libnvrtc-builtins.so.#.0", "nvrtc-builtins64_#0.dll"),
        "cudart" => by_system("libcudart.so.#", "cudart64_#.dll"),
        "cufft" => return by_system("libcufft.so.#", "cufft64_#.dll").replace('#', &(major - 1).to_string()),
        "nvjitlink" => by_system("libnvJitLink.so.#", "nvJitLink_#0_0.dll"),
        "nvvm" => by_system("libnvvm.so.4", "nvvm64_40_0.dll"),
        "curand" => by_system("libcurand.so.10", "curand64_10.dll"),
        "nccl" => "libnccl.so.2",
        "cusparse" => by_system("libcusparse.so.12", "cusparse64_12.dll"),
        "cusolver" => by_system("libcusolver.so.11", "cusolver64_11.dll"),
        "cupti" if cfg!(windows) && major == 12 => "cupti64_2025.2.1.dll",
        "cupti" => by_system("libcupti.so.#", "cupti64_2025.3.1.dll"),
        "nvperf" => by_system("libnvperf_host.so", "nvperf_host.dll"),
        "cufile" => "libcufile.so.0",
        "cutensor" => by_system("libcutensor.so.2", "cutensor.dll"),
        "cudnn" => by_system("libcudnn.so.9", "cudnn64_9.dll"),
        part => return by_system("libcudnn_#.so.9", "cudnn_#64_9.dll").replace('#', part),
    };
    pattern.replace('#', &major.to_string())
}

pub fn mock(library: &str, major: u32) -> String {
    match library {
        "cudnn" => "cudnn9".into(),
        "curand" | "nccl" | "nvvm" | "ops" | "cusparse" | "cufile" | "nvperf" => library.into(),
        part if part != "graph" && CUDNN.contains(&part) => "other".into(),
        _ => format!("{library}{major}"),
    }
}

/// The other libraries that a real copy names in its file, because it is linked to them or opens them.
fn needs(library: &str, major: u32) -> &'static [&'static str] {
    match library {
        "cublas" => &["cublaslt"],
        "cufft" if major >= 12 => &["nvjitlink", "nvrtc"],
        "cusparse" => &["nvjitlink"],
        "cusolver" => &["cublas", "nvjitlink", "cusparse"],
        "cutensor" => &["cublaslt", "nvrtc"],
        _ => &[],
    }
}

/// A whole cuDNN.
pub const CUDNN: &[&str] =
    &["cudnn", "graph", "ops", "cnn", "adv", "heuristic", "engines_precompiled", "engines_runtime_compiled"];

/// Installs libraries of a release that no other folder has. Those that can be asked say that it is 12.4 or 13.4.
pub fn install_all(machine: &Machine, folder: &str, libraries: &[&str], major: u32) {
    install_of_release(machine, folder, libraries, [major, 4]);
}

pub fn install_of_release(machine: &Machine, folder: &str, libraries: &[&str], [major, minor]: [u32; 2]) {
    for library in libraries {
        let needed: Vec<_> = needs(library, major).iter().map(|other| name(other, major)).collect();
        let end = format!("{}\0{folder}\0minor={minor}", needed.join("\0"));
        machine.install_release(&mock(library, major), &format!("{folder}/{}", name(library, major)), &end);
    }
}

/// A toolkit with these libraries, and the file that tells its release.
pub fn install_toolkit(machine: &Machine, root: &str, libraries: &[&str], release @ [major, minor]: [u32; 2]) {
    for &library in libraries {
        let folder = if library == "nvvm" { NVVM } else { LIB };
        install_of_release(machine, &format!("{root}/{folder}"), &[library], release);
    }
    machine.write(&format!("{root}/{LIB}/{}", name("cudart", major)), b"");
    let text = format!("{{\r\n  \"cuda\" : {{ \"name\" : \"CUDA SDK\", \"version\" : \"{major}.{minor}.1\" }}\r\n}}");
    machine.write(&format!("{root}/version.json"), text.as_bytes());
}

/// The wheels of these libraries in the environment `env`, with pip's record of each.
pub fn install_wheels(machine: &Machine, libraries: &[&str], release @ [major, minor]: [u32; 2]) {
    for &library in libraries {
        let own = match library {
            "nvrtc" | "builtins" => "cuda_nvrtc",
            "nvvm" => "cuda_nvcc",
            "cublaslt" => "cublas",
            "cudart" => "cuda_runtime",
            other if CUDNN.contains(&other) => "cudnn",
            other => other,
        };
        let (folder, record) = match (major, library) {
            (13, "nvvm") => (wheel("env", "cu13"), "nvvm".into()),
            (13, _) => (wheel("env", "cu13"), own.into()),
            (_, "nvvm") => (format!("{SITE}/nvidia/{own}/{NVVM}"), format!("{own}_cu{major}")),
            _ => (wheel("env", own), format!("{own}_cu{major}")),
        };
        install_of_release(machine, &folder, &[library], release);
        machine.write(&format!("{SITE}/nvidia_{record}-{major}.{minor}.1.dist-info/RECORD"), b"");
    }
}

/// Writes glibc's cache: a header that counts the entries, the entries, and then their paths.
pub fn put_in_the_loaders_cache(machine: &Machine, files: &[String]) {
    let mut table = [&b"glibc-ld.so.cache1.1"[..], &(files.len() as u32).to_ne_bytes(), &[0; 24]].concat();
    let mut paths = Vec::new();
    for file in files {
        table.extend(
            [0, 0, 48 + 24 * files.len() + paths.len(), 0, 0, 0].map(|word| (word as u32).to_ne_bytes()).concat(),
        );
        paths.extend(machine.path(file).into_os_string().into_encoded_bytes().into_iter().chain([0]));
    }
    machine.write("root/etc/ld.so.cache", &[table, paths].concat());
}

/// Opens a mock as other code in the process would, and keeps it open.
pub fn open_as_other_code(file: impl AsRef<std::ffi::OsStr>) {
    // SAFETY: it is a mock.
    std::mem::forget(unsafe { libloading::Library::new(file) }.unwrap());
}

pub fn file(folder: &str, major: u32) -> String {
    format!("{folder}/{}", name("cublaslt", major))
}

pub fn install(machine: &Machine, folder: &str, major: u32) {
    install_all(machine, folder, &["cublaslt"], major);
}

/// The folder of a CUDA 12 wheel in an environment.
pub fn wheel(environment: &str, library: &str) -> String {
    format!("{}/nvidia/{library}/{LIB}", SITE.replacen("env", environment, 1))
}

#[track_caller]
pub fn assert_loads(machine: &Machine, folder: &str, major: u32, rule: &str) {
    // SAFETY: it has no conditions.
    assert_eq!(unsafe { cublaslt_sys::cublasLtGetVersion() }, major as usize * 10_000, "{:?}", cublaslt_sys::load());
    let library = cublaslt_sys::load().unwrap();
    assert_eq!((library.path().unwrap(), library.found_by()), (&*machine.path(&file(folder, major)), rule));
}

#[track_caller]
pub fn folder_of(outcome: Result<&Library, LoadError>) -> PathBuf {
    outcome.unwrap().path().unwrap().parent().unwrap().into()
}

/// The folder of the mock that a library gets when it opens this one by its bare name.
#[track_caller]
pub fn folder_given_for(library: &str, major: u32) -> PathBuf {
    // SAFETY: every mock has this function.
    unsafe {
        let mock = libloading::Library::new(name(library, major)).unwrap();
        let path = mock.get::<extern "C" fn() -> *const c_char>(b"mock_path").unwrap()();
        PathBuf::from(CStr::from_ptr(path).to_str().unwrap()).parent().unwrap().into()
    }
}

#[track_caller]
pub fn assert_one_warning(library: &Library, parts: &[&str]) {
    assert!(matches!(library.warnings(), [warning] if parts.iter().all(|part| warning.contains(part))), "{library:?}");
}

pub fn plugin() -> PathBuf {
    let plugin = std::env::current_exe().unwrap().ancestors().nth(2).unwrap().join("examples/libplugin.so");
    assert!(plugin.is_file(), "first run: cargo build -p real --example plugin");
    plugin
}

pub fn output(command: &mut std::process::Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

/// Has other code open `file` at the moment when the mock `mock` is opened, as another thread might.
#[cfg(target_os = "linux")]
pub fn open_in_a_constructor(mock: &str, file: PathBuf) {
    /// # Safety
    ///
    /// `name` is a C string.
    unsafe extern "C" fn open(name: *const c_char) {
        if CStr::from_ptr(name).to_str() == Ok(&std::env::var("RIVAL_AT").unwrap()) {
            std::env::remove_var("MOCK_CONSTRUCTOR");
            open_as_other_code(std::env::var_os("RIVAL").unwrap());
        }
    }
    std::env::set_var("RIVAL_AT", mock);
    std::env::set_var("RIVAL", file);
    crate::hangs::in_constructors(open);
}

/// Runs `work` while a folder has this mode.
#[cfg(target_os = "linux")]
pub fn with_mode<T: Send + 'static>(machine: &Machine, folder: &str, mode: u32, work: fn() -> T) -> T {
    use std::os::unix::fs::PermissionsExt;
    extern "C" {
        /// Root reads everything, until a thread gives up its capabilities.
        fn capset(header: *mut [u32; 2], sets: *const [u32; 6]) -> i32;
    }
    const THIS_THREAD: [u32; 2] = [0x2008_0522, 0];
    let set_mode = |mode| std::fs::set_permissions(machine.path(folder), PermissionsExt::from_mode(mode)).unwrap();
    set_mode(mode);
    let outcome = std::thread::spawn(move || {
        // SAFETY: both have the sizes of that version of the call.
        assert_eq!(unsafe { capset(&mut { THIS_THREAD }, &[0; 6]) }, 0);
        work()
    });
    let outcome = outcome.join().unwrap();
    set_mode(0o755);
    outcome
}

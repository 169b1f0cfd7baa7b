//! A folder and an environment that a test's process takes for its machine.

use crate::mocks;
use std::cell::Cell;
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::process::Command;
use std::sync::OnceLock;
use std::time::Duration;
use std::{env, fs, thread};

/// The variable that holds the machine's folders `first` and `system`.
pub const LIBRARY_PATH: &str = by_system("LD_LIBRARY_PATH", "PATH");

/// The variables of the real machine that a search would read, besides our own.
const CLEARED: &[&str] = &[
    "VIRTUAL_ENV",
    "CONDA_PREFIX",
    "CUDA_",
    "CUDNN_",
    "CUTENSOR_",
    "NCCL_",
    "NVHPC_",
    "NVTX_",
    "PYTHON",
    "PYENV_",
    "GPU_FFI_",
];
const CASE: &str = "GPU_FFI_TEST_CASE";
const FOLDER: &str = "GPU_FFI_TEST_FOLDER";
const MOCKS: &str = "GPU_FFI_TEST_MOCKS";
const LONGEST_TEST: Duration = Duration::from_secs(120);

pub const fn by_system(linux: &'static str, windows: &'static str) -> &'static str {
    if cfg!(windows) {
        windows
    } else {
        linux
    }
}

pub struct Machine {
    root: PathBuf,
    variables: Vec<(String, OsString)>,
    pub program: PathBuf,
    /// A command that starts the program, if any.
    pub launcher: Vec<PathBuf>,
}

/// Runs `setup` here, and `test` in a new process whose working folder is the machine's `work`,
/// and whose library path is its `first` and `system`. The machine's `root` stands in for `/`, so
/// that the test finds nothing which the real machine has.
pub fn in_own_process(setup: impl FnOnce(&mut Machine), test: impl FnOnce(&Machine)) {
    answer_of_own_process(setup, test);
}

/// The same, for a test that writes its machine's file `answer`. It gives that text with `<machine>` for the
/// machine's folder, and `None` if this is itself such a process.
pub fn answer_of_own_process(setup: impl FnOnce(&mut Machine), test: impl FnOnce(&Machine)) -> Option<String> {
    run(|case| scratch().join(case), setup, test)
}

/// Like `in_own_process`, for a test that becomes another user. That user may have no way into the checkout, so this
/// machine is in the folder for temporary files.
pub fn in_own_process_of_any_user(setup: impl FnOnce(&mut Machine), test: impl FnOnce(&Machine)) {
    run(|case| env::temp_dir().join(format!("{case}-{}", std::process::id())), setup, test);
}

fn run<Test: FnOnce(&Machine)>(
    folder_for: fn(&str) -> PathBuf,
    setup: impl FnOnce(&mut Machine),
    test: Test,
) -> Option<String> {
    thread_local!(static CALLS: Cell<u32> = const { Cell::new(0) });
    let name = std::any::type_name::<Test>().split_once("::").unwrap().1.trim_end_matches("::{{closure}}");
    let case = format!("{}-{}", name.replace("::", "-"), CALLS.replace(CALLS.get() + 1));
    let root = env::var_os(FOLDER).map_or_else(|| folder_for(&case), PathBuf::from);
    let mut machine =
        Machine { root, variables: Vec::new(), program: env::current_exe().unwrap(), launcher: Vec::new() };
    if let Some(chosen) = env::var_os(CASE) {
        if chosen == *case {
            fail_a_hang();
            test(&machine);
            println!("ran {case}");
        }
        return None;
    }
    let _ = fs::remove_dir_all(&machine.root);
    ["work", "root", "first", "system"].iter().for_each(|folder| fs::create_dir_all(machine.path(folder)).unwrap());
    machine.set(LIBRARY_PATH, env::join_paths(["first", "system"].map(|folder| machine.path(folder))).unwrap());
    for (variable, below) in [("GPU_FFI_TEST_ROOT", "root"), ("HOME", "home"), ("MOCK_LOG", "log"), (FOLDER, "")] {
        machine.set(variable, machine.path(below));
    }
    machine.set(MOCKS, mocks_folder());
    setup(&mut machine);

    // Under an emulator, this is the emulator's command.
    let runner = env::var("GPU_FFI_TEST_RUNNER").unwrap_or_default();
    let mut words = runner
        .split_whitespace()
        .map(OsStr::new)
        .chain(machine.launcher.iter().chain([&machine.program]).map(|word| word.as_os_str()));
    let mut command = Command::new(words.next().unwrap());
    command.args(words).args([name, "--exact", "--include-ignored", "--nocapture"]).current_dir(machine.path("work"));
    for (name, _) in env::vars_os() {
        if CLEARED.iter().any(|start| name.to_string_lossy().starts_with(start)) {
            command.env_remove(name);
        }
    }
    // A Python on the real machine's path may have CUDA's wheels, and an nvcc there has a toolkit.
    let has_python = |folder: &PathBuf| folder.join("python3").exists() && !folder.starts_with("/usr");
    let leads_to_no_cuda = |folder: &PathBuf| !has_python(folder) && !folder.join("nvcc").exists();
    let path = env::var_os("PATH").unwrap_or_default();
    command.env("PATH", env::join_paths(env::split_paths(&path).filter(leads_to_no_cuda)).unwrap());
    if cfg!(all(target_os = "linux", target_env = "gnu")) {
        let auditor = mocks_folder().join("hide_system.mock");
        // The emulator's own loader could not use it.
        match runner.is_empty() {
            true => command.env("LD_AUDIT", auditor),
            false => command.env("QEMU_SET_ENV", format!("LD_AUDIT={}", auditor.display())),
        };
    }
    let output = command.envs(machine.variables.clone()).env(CASE, &case).output().unwrap();
    let (stdout, stderr) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    assert!(output.status.success() && stdout.contains(&format!("ran {case}")), "{case}:\n{stdout}{stderr}");
    assert_eq!(stderr, "", "nothing may print");
    let answer = fs::read_to_string(machine.path("answer")).unwrap_or_default();
    fs::remove_dir_all(&machine.root).unwrap();
    Some(answer.replace(machine.root.to_str().unwrap(), "<machine>"))
}

/// Returns once its thread runs, since no thread can start while another waits inside `dlopen`.
fn fail_a_hang() {
    let (started, has_started) = std::sync::mpsc::channel();
    thread::spawn(move || {
        started.send(()).unwrap();
        thread::sleep(LONGEST_TEST);
        eprintln!("the test hangs");
        std::process::abort();
    });
    has_started.recv().unwrap();
}

/// Beside the tests' programs, unless `GPU_FFI_TEST_MOCKS` names a folder that has the mocks.
fn scratch() -> PathBuf {
    env::var_os(MOCKS).map_or_else(|| env::current_exe().unwrap().with_file_name("machines"), PathBuf::from)
}

fn mocks_folder() -> PathBuf {
    static BUILT: OnceLock<()> = OnceLock::new();
    if env::var_os(MOCKS).is_none() {
        BUILT.get_or_init(|| mocks::build(&mocks::own_target(), &scratch()));
    }
    scratch()
}

impl Machine {
    pub fn path(&self, below: &str) -> PathBuf {
        self.root.join(below.replace('/', std::path::MAIN_SEPARATOR_STR))
    }

    pub fn set(&mut self, variable: &str, value: impl Into<OsString>) {
        self.variables.push((variable.to_owned(), value.into()));
    }

    pub fn write(&self, to: &str, bytes: &[u8]) {
        fs::create_dir_all(self.path(to).parent().unwrap()).unwrap();
        fs::write(self.path(to), bytes).unwrap();
    }

    pub fn install(&self, name: &str, to: &str) {
        self.install_release(name, to, "");
    }

    /// A copy of a mock that ends in the text `release`. Files that differ count as different releases.
    pub fn install_release(&self, name: &str, to: &str, release: &str) {
        let bytes = fs::read(mocks_folder().join(format!("{name}.mock"))).unwrap();
        self.write(to, &[&bytes, release.as_bytes()].concat());
    }

    /// Gives the machine a driver with this `CUDA_VERSION`.
    pub fn install_driver(&mut self, version: u32) {
        self.choose("GPU_FFI_CUDA_LIBRARY", "driver");
        self.set("MOCK_DRIVER_VERSION", version.to_string());
    }

    #[cfg(unix)]
    pub fn make_fifo(&self, at: &str) {
        fs::create_dir_all(self.path(at).parent().unwrap()).unwrap();
        assert!(Command::new("mkfifo").arg(self.path(at)).status().unwrap().success());
    }

    /// Installs the start of a mock, as a download that broke off leaves it.
    pub fn install_cut_off(&self, name: &str, to: &str) {
        self.install(name, to);
        fs::File::options().write(true).open(self.path(to)).unwrap().set_len(5000).unwrap();
    }

    /// Installs a mock whose last segment ends after the file does, though its table of sections is whole.
    pub fn install_without_its_end(&self, name: &str, to: &str) {
        self.install(name, to);
        let mut bytes = fs::read(self.path(to)).unwrap();
        // The table of segments follows the header, and this is the first one's size in the file.
        let too_long = bytes.len() as u64 + 8192;
        bytes[64 + 32..64 + 40].copy_from_slice(&too_long.to_le_bytes());
        self.write(to, &bytes);
    }

    /// Installs a mock whose header says that it is for 64-bit PowerPC.
    pub fn install_for_another_processor(&self, name: &str, to: &str) {
        self.install(name, to);
        let mut bytes = fs::read(self.path(to)).unwrap();
        bytes[18] = 21;
        self.write(to, &bytes);
    }

    /// Has the test run from a copy of the program.
    pub fn copy_program(&mut self, to: &str) {
        let copy = self.path(to);
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        if cfg!(windows) {
            fs::copy(&self.program, &copy).unwrap();
        } else {
            // If we wrote it, another test's fork could inherit the open file, and Linux would refuse to run it.
            assert!(Command::new("cp").arg(&self.program).arg(&copy).status().unwrap().success());
        }
        self.program = copy;
    }

    /// Installs a mock where no search looks, and names it in an override variable.
    pub fn choose(&mut self, variable: &str, name: &str) {
        let file = format!("chosen/{name}.dll");
        self.install(name, &file);
        self.set(variable, self.path(&file));
    }

    /// Lines such as `open driver`, in order.
    pub fn log(&self) -> Vec<String> {
        fs::read_to_string(self.path("log")).unwrap_or_default().lines().map(String::from).collect()
    }
}

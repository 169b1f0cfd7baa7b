//! Where Pythons keep their packages. No Python is started, and no interpreter's lock is taken.

use crate::loader::folders::{entries, name_of, read_text, version_in};
use crate::loader::machine::Machine;
use crate::loader::system::{self, Handle, WideChar};
use crate::loader::Address;
use core::ffi::{c_char, CStr};
use core::mem::transmute;
use std::path::{Path, PathBuf};

/// The names of a Python's folder, whatever its version.
pub(super) const ANY_VERSION: &[&str] = if cfg!(windows) { &["Python3*"] } else { &["python3*", "pypy3*"] };

/// The Python that this process is, or embeds.
pub(super) struct Running {
    /// Its venv, if it runs in one.
    pub(super) environment: Option<PathBuf>,
    /// Its installation, unless the venv shuts out the packages of that and of the user.
    pub(super) installation: Option<PathBuf>,
    /// As its folders spell it: `python3.13`, or `python3.13t` for a free-threaded one.
    pub(super) version: String,
}

impl Running {
    pub(super) fn find() -> Option<Self> {
        let python = Handle::python()?;
        let version = python.symbol("Py_GetVersion")?;
        // SAFETY: this is the signature in Python's stable ABI. It needs no lock, and gives a C string.
        let text = unsafe { CStr::from_ptr(transmute::<Address, extern "C" fn() -> *const c_char>(version)()) };
        let text = text.to_str().ok()?;
        let [major, minor, _] = version_in(text);
        let threading = if text.contains("free-threading") { "t" } else { "" };
        let version = if cfg!(windows) {
            // A processor's name may follow.
            format!("Python{major}{minor}{threading}*")
        } else {
            format!("python{major}.{minor}{threading}")
        };
        let prefix = prefix_of(&executable(&python)?)?;
        let Some(settings) = read_text(&prefix.join("pyvenv.cfg")) else {
            return Some(Self { environment: None, installation: Some(prefix), version });
        };
        Some(Self { environment: Some(prefix), installation: shared_installation(&settings), version })
    }
}

/// The installation whose packages a venv with these settings can import, if there is one.
fn shared_installation(settings: &str) -> Option<PathBuf> {
    if !setting(settings, "include-system-site-packages")?.eq_ignore_ascii_case("true") {
        return None;
    }
    // A relative home would lead to the working folder.
    let home = setting(settings, "home").map(Path::new).filter(|home| home.is_absolute())?;
    prefix_of(&home.join("python"))
}

/// `sys.executable`. The system's own record of the program follows a venv's link, and so loses the venv.
fn executable(python: &Handle) -> Option<PathBuf> {
    let Some(full_path) = python.symbol("Py_GetProgramFullPath") else {
        return std::env::args_os().next().map(PathBuf::from).filter(|path| path.is_absolute());
    };
    // SAFETY: as for `Py_GetVersion`. It gives null before Python has started, and otherwise a wide C string.
    unsafe {
        let start = transmute::<Address, extern "C" fn() -> *const WideChar>(full_path)();
        if start.is_null() {
            return None;
        }
        let mut length = 0;
        while *start.add(length) != 0 {
            length += 1;
        }
        Some(system::path_from_wide(core::slice::from_raw_parts(start, length))).filter(|path| path.is_absolute())
    }
}

/// The environment or installation that a Python's executable belongs to.
fn prefix_of(executable: &Path) -> Option<PathBuf> {
    let above = executable.parent()?.parent()?;
    if above.join("pyvenv.cfg").is_file() {
        Some(above.into())
    } else if cfg!(windows) {
        Some(executable.parent()?.into())
    } else {
        // Outside a venv, Python follows links to find its installation.
        let real = executable.canonicalize().ok();
        Some(real.as_deref().and_then(|real| real.parent()?.parent()).unwrap_or(above).into())
    }
}

fn setting<'a>(settings: &'a str, key: &str) -> Option<&'a str> {
    let mut pairs = settings.lines().filter_map(|line| line.split_once('='));
    pairs.find(|(name, _)| name.trim() == key).map(|(_, value)| value.trim())
}

/// The folder below which `pip install --user` puts packages.
pub(super) fn user_base(machine: &Machine) -> Option<PathBuf> {
    if std::env::var_os("PYTHONNOUSERSITE").is_some_and(|value| !value.is_empty()) {
        return None;
    }
    let (home, below) = if cfg!(windows) { ("APPDATA", "Python") } else { ("HOME", ".local") };
    // Services often have a home that does not exist, which is nothing to report.
    let usual = || Some(machine.variable(home).filter(|home| home.is_absolute())?.join(below));
    machine.folder("PYTHONUSERBASE").or_else(usual)
}

/// The environment or installation of the Python that a shell would start, as in a container.
pub(super) fn on_the_path(machine: &Machine) -> Option<PathBuf> {
    let path = machine.variable("PATH")?;
    std::env::split_paths(&path).filter(|folder| folder.is_absolute()).find_map(|folder| {
        if name_of(&folder) == "shims" {
            return chosen_in_pyenv(machine, folder.parent()?);
        }
        let python = folder.join(if cfg!(windows) { "python.exe" } else { "python3" });
        python.is_file().then(|| prefix_of(&python))?
    })
}

/// The installation that pyenv's shims would start. It is always one of those below `root`.
fn chosen_in_pyenv(machine: &Machine, root: &Path) -> Option<PathBuf> {
    let of_variable = || Some(machine.variable("PYENV_VERSION")?.to_string_lossy().replace(':', "\n"));
    let of_project =
        || std::env::current_dir().ok()?.ancestors().find_map(|folder| read_text(&folder.join(".python-version")));
    let choices = of_variable().or_else(of_project).or_else(|| read_text(&root.join("version")))?;
    let versions = root.join("versions");
    choices.split_whitespace().find_map(|choice| {
        // `3.12` stands for the newest 3.12 that is installed.
        [entries(&versions, choice), entries(&versions, &format!("{choice}.*"))].concat().into_iter().next()
    })
}

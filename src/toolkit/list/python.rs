//! Where Pythons keep their packages. No Python is started, and no interpreter's lock is taken.

use super::listing::entries_where;
use super::text::read_text;
use crate::loader::file::name_of;
use crate::loader::machine::Machine;
use crate::loader::process::{self, Loaded};
use crate::loader::system::{Address, Handle};
use crate::nvidia::folders::version_in;
use core::ffi::c_ulong;
use core::mem::transmute;
use std::path::{Path, PathBuf};

/// The names of a Python's folder, whatever its version.
pub(super) fn any_version() -> Vec<String> {
    if cfg!(windows) {
        vec!["Python3*".into()]
    } else {
        vec!["python3*".into(), "pypy3*".into()]
    }
}

/// The Python that this process is, or embeds.
pub(super) struct Running {
    /// Its venv, if it runs in one.
    pub(super) environment: Option<PathBuf>,
    /// Its installation, unless the venv shuts out the packages of that and of the user.
    pub(super) installation: Option<PathBuf>,
    /// The names that its folders may have, such as `python3.13`, or `python3.13t` for a free-threaded one.
    pub(super) versions: Vec<String>,
}

impl Running {
    pub(super) fn find(machine: &Machine, loaded: &[Loaded]) -> Option<Self> {
        let python = process::python().filter(|python| python.symbol("Py_IsInitialized").is_some())?;
        let prefix = prefix_of(&executable(&python)?)?;
        let versions = version_in_a_name(loaded).or_else(|| version_exported(&python));
        let versions = versions.unwrap_or_else(|| versions_of(machine, &prefix));
        if !prefix.join("pyvenv.cfg").is_file() {
            return Some(Self { environment: None, installation: Some(prefix), versions });
        }
        Some(Self { installation: shared_by(machine, &prefix), environment: Some(prefix), versions })
    }
}

/// From the name of Python's library or of the program, such as `libpython3.13t.so.1.0` or `python313.dll`.
fn version_in_a_name(loaded: &[Loaded]) -> Option<Vec<String>> {
    let program = std::env::current_exe().map(|program| name_of(&program).to_owned());
    loaded.iter().map(|library| library.name.clone()).chain(program).find_map(|name| {
        let rest = name.trim_start_matches("lib").strip_prefix("python3")?.trim_start_matches('.');
        let flags = rest.trim_start_matches(|letter: char| letter.is_ascii_digit());
        let minor = rest[..rest.len() - flags.len()].parse().ok()?;
        Some(vec![folder_name(minor, if flags.starts_with('t') { "t" } else { "" })])
    })
}

/// Python has this constant from 3.11 on. `Py_GetVersion` would race, since each call writes its text again.
fn version_exported(python: &Handle) -> Option<Vec<String>> {
    // SAFETY: in Python's stable ABI it is a constant `unsigned long`.
    let number = unsafe { python.symbol("Py_Version")?.cast::<c_ulong>().as_ptr().read() };
    Some(folder_names(u32::from((number >> 16) as u8)))
}

/// The names that a venv's folder for its Python may have. Any other installation may be of any version.
pub(super) fn versions_of(machine: &Machine, environment: &Path) -> Vec<String> {
    let settings = read_text(machine, &environment.join("pyvenv.cfg")).unwrap_or_default();
    match setting(&settings, "version").or(setting(&settings, "version_info")).map(version_in) {
        Some([3, minor, _]) => folder_names(minor),
        _ => any_version(),
    }
}

fn folder_names(minor: u32) -> Vec<String> {
    vec![folder_name(minor, ""), folder_name(minor, "t"), format!("pypy3.{minor}")]
}

fn folder_name(minor: u32, threading: &str) -> String {
    if cfg!(windows) {
        // A processor's name may follow.
        format!("Python3{minor}{threading}*")
    } else {
        format!("python3.{minor}{threading}")
    }
}

/// The installation whose packages a venv can import, if there is one.
pub(super) fn shared_by(machine: &Machine, environment: &Path) -> Option<PathBuf> {
    let settings = &read_text(machine, &environment.join("pyvenv.cfg"))?;
    if !setting(settings, "include-system-site-packages").unwrap_or("true").eq_ignore_ascii_case("true") {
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
    // SAFETY: this is the signature in Python's stable ABI. It takes no lock and writes nothing. It gives null before
    // Python has started, and otherwise a wide C string that lasts until Python ends.
    unsafe {
        let start = transmute::<Address, extern "C" fn() -> *const WideChar>(full_path)();
        if start.is_null() {
            return None;
        }
        let mut length = 0;
        while *start.add(length) != 0 {
            length += 1;
        }
        Some(path_from_wide(core::slice::from_raw_parts(start, length))).filter(|path| path.is_absolute())
    }
}

#[cfg(windows)]
type WideChar = u16;
#[cfg(not(windows))]
type WideChar = u32;

#[cfg(windows)]
fn path_from_wide(wide: &[WideChar]) -> PathBuf {
    <std::ffi::OsString as std::os::windows::ffi::OsStringExt>::from_wide(wide).into()
}

/// Python writes a byte that is not UTF-8 as a number from 0xDC80 up, whose low byte it is.
#[cfg(not(windows))]
fn path_from_wide(wide: &[WideChar]) -> PathBuf {
    let mut bytes = Vec::new();
    for &number in wide {
        match char::from_u32(number) {
            Some(letter) => bytes.extend_from_slice(letter.encode_utf8(&mut [0; 4]).as_bytes()),
            None => bytes.push(number as u8),
        }
    }
    crate::loader::system::path_from_bytes(bytes)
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

/// As Python's `site` reads it: in any case, and the last one counts.
fn setting<'a>(settings: &'a str, key: &str) -> Option<&'a str> {
    let mut pairs = settings.lines().filter_map(|line| line.split_once('='));
    pairs.rfind(|(name, _)| name.trim().eq_ignore_ascii_case(key)).map(|(_, value)| value.trim())
}

/// The folder below which `pip install --user` puts packages, after the folder that a variable named.
pub(super) fn user_base(machine: &Machine) -> Option<(PathBuf, PathBuf)> {
    // Python reads a number from it, and any other text counts as 1.
    let is_on = |value: &str| !value.is_empty() && value.trim_start().parse() != Ok(0);
    if std::env::var_os("PYTHONNOUSERSITE").is_some_and(|value| is_on(&value.to_string_lossy())) {
        return None;
    }
    let (home, below) = if cfg!(windows) { ("APPDATA", "Python") } else { ("HOME", ".local") };
    // Services often have a home that does not exist, which is nothing to report.
    let usual =
        || machine.variable(home).filter(|home| home.is_absolute()).map(|home| (home.clone(), home.join(below)));
    machine.folder("PYTHONUSERBASE").map(|base| (base.clone(), base)).or_else(usual)
}

/// The folder of the Python that a shell would start, as in a container, and its environment or installation.
pub(super) fn on_the_path(machine: &Machine) -> Option<(PathBuf, PathBuf)> {
    let path = machine.variable("PATH")?;
    std::env::split_paths(&path).filter(|folder| folder.is_absolute()).find_map(|folder| {
        let python = folder.join(if cfg!(windows) { "python.exe" } else { "python3" });
        let prefix = match name_of(&folder) {
            "shims" => chosen_in_pyenv(machine, folder.parent()?),
            _ => python.is_file().then(|| prefix_of(&python))?,
        };
        Some((folder, prefix?))
    })
}

/// The installation that pyenv's shims would start. It is always one of those below `root`.
fn chosen_in_pyenv(machine: &Machine, root: &Path) -> Option<PathBuf> {
    let of_variable = || Some(machine.variable("PYENV_VERSION")?.to_string_lossy().into_owned());
    let of_project = || {
        std::env::current_dir().ok()?.ancestors().find_map(|folder| read_text(machine, &folder.join(".python-version")))
    };
    let choices = of_variable().or_else(of_project).or_else(|| read_text(machine, &root.join("version")))?;
    let installed = entries_where(machine, &root.join("versions"), &|_| true);
    choices
        .split(|letter: char| letter == ':' || letter.is_ascii_whitespace())
        .filter(|choice| !choice.is_empty())
        .find_map(|choice| {
            // `3.12` stands for the newest 3.12 that is installed.
            let is_an_update = |name: &str| name.strip_prefix(choice).is_some_and(|rest| rest.starts_with('.'));
            let exact = installed.iter().find(|folder| name_of(folder) == choice);
            exact.or_else(|| installed.iter().find(|folder| is_an_update(name_of(folder)))).cloned()
        })
}

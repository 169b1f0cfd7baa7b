//! Where Pythons keep their packages. No Python is started, and no interpreter's lock is taken.

use super::text::lines;
use crate::loader::file::name_of;
use crate::loader::process;
use crate::loader::search::Search;
use crate::loader::system::{Address, Handle};
use crate::nvidia::folders::expand;
use crate::nvidia::versions::version_in;
use crate::toolkit::layouts::{by_system, Patterns, ANY_PYTHON};
use core::ffi::c_ulong;
use core::mem::transmute;
use std::path::{Path, PathBuf};

/// The packages that `pip install --user` puts below the user's base, where `{}` is such as `python3.13`.
pub(super) const USER_SITES: Patterns =
    by_system(&["lib/{}/site-packages", "lib64/{}/site-packages"], &["{}/site-packages"]);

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
    pub(super) fn find() -> Option<Self> {
        let python = c_api().filter(|python| python.symbol("Py_IsInitialized").is_some())?;
        let prefix = prefix_of(&executable(&python)?)?;
        let versions = version_in_a_name().or_else(|| version_constant(&python));
        let versions = versions.unwrap_or_else(|| ANY_PYTHON.iter().map(|&name| name.into()).collect());
        if !prefix.join("pyvenv.cfg").is_file() {
            return Some(Self { environment: None, installation: Some(prefix), versions });
        }
        Some(Self { installation: base_of(&prefix), environment: Some(prefix), versions })
    }
}

/// Where Python's C API would be: among the program's global symbols, or in a DLL that is named for its version.
fn c_api() -> Option<Handle> {
    #[cfg(unix)]
    return Some(Handle::of(libloading::os::unix::Library::this()));
    #[cfg(not(unix))]
    (6..40)
        .flat_map(|minor| ["", "t"].map(|flag| format!("python3{minor}{flag}.dll")))
        .find_map(|name| process::open_loaded(Path::new(&name)).ok())
}

/// From the name of Python's library or of the program, such as `libpython3.13t.so.1.0` or `python313.dll`.
fn version_in_a_name() -> Option<Vec<String>> {
    let program = std::env::current_exe().map(|program| name_of(&program).to_owned());
    process::loaded_libraries().into_iter().map(|library| library.name).chain(program).find_map(|name| {
        let rest = name.trim_start_matches("lib").strip_prefix("python3")?.trim_start_matches('.');
        let flags = rest.trim_start_matches(|letter: char| letter.is_ascii_digit());
        let minor = rest[..rest.len() - flags.len()].parse().ok()?;
        Some(vec![folder_name(minor, if flags.starts_with('t') { "t" } else { "" })])
    })
}

/// Python has this constant from 3.11 on. `Py_GetVersion` would race, since each call writes its text again.
fn version_constant(python: &Handle) -> Option<Vec<String>> {
    // SAFETY: in Python's stable ABI it is a constant `unsigned long`.
    let number = unsafe { python.symbol("Py_Version")?.cast::<c_ulong>().as_ptr().read() };
    Some(folder_names(u32::from((number >> 16) as u8)))
}

/// The names that a venv's folder for its Python may have. There are none unless its `pyvenv.cfg` has a version.
pub(super) fn versions_of(environment: &Path) -> Vec<String> {
    let version = setting(environment, "version").or_else(|| setting(environment, "version_info"));
    version.map(|version| folder_names(version_in(&version)[1])).unwrap_or_default()
}

/// Whether a site-packages is left over from another Python than the one that its venv has now.
pub(super) fn is_of_another_python(site: &Path) -> bool {
    let versions = site.ancestors().nth(3).filter(|_| !cfg!(windows)).map(versions_of).unwrap_or_default();
    !versions.is_empty() && !versions.iter().any(|name| site.parent().is_some_and(|python| python.ends_with(name)))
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
pub(super) fn base_of(environment: &Path) -> Option<PathBuf> {
    let is_shut_out =
        setting(environment, "include-system-site-packages").is_some_and(|is| !is.eq_ignore_ascii_case("true"));
    // A relative home would lead to the working directory.
    let home = setting(environment, "home").map(PathBuf::from).filter(|home| home.is_absolute() && !is_shut_out)?;
    prefix_of(&home.join("python"))
}

/// `sys.executable`. The system's own record of the program follows a venv's symlink, and so loses the venv.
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
        // Outside a venv, Python follows symlinks to find its installation.
        let real = executable.canonicalize().ok();
        Some(real.as_deref().and_then(|real| real.parent()?.parent()).unwrap_or(above).into())
    }
}

/// A value in a venv's `pyvenv.cfg`, as Python's `site` reads it: the key in any case, and the last line counts.
fn setting(environment: &Path, key: &str) -> Option<String> {
    let value = |line: String| {
        Some(line.split_once('=').filter(|(name, _)| name.trim().eq_ignore_ascii_case(key))?.1.trim().into())
    };
    lines(&environment.join("pyvenv.cfg")).filter_map(value).last()
}

/// Python reads a number from this variable, and any other text counts as 1.
pub(super) fn has_no_user_site() -> bool {
    let value = std::env::var_os("PYTHONNOUSERSITE").unwrap_or_default();
    !value.is_empty() && value.to_string_lossy().trim_start().parse() != Ok(0)
}

/// The environment or installation of the Python that a shell would start, as in a container.
pub(super) fn on_the_path(search: &mut Search) -> Option<PathBuf> {
    search.folders("PATH").into_iter().find_map(|folder| {
        let python = folder.join(if cfg!(windows) { "python.exe" } else { "python3" });
        match name_of(&folder) {
            "shims" => chosen_in_pyenv(search, folder.parent()?),
            _ => python.is_file().then(|| prefix_of(&python))?,
        }
    })
}

/// The installation below `root` that pyenv's variable or its global setting names.
fn chosen_in_pyenv(search: &mut Search, root: &Path) -> Option<PathBuf> {
    let choices = search.variable("PYENV_VERSION").map(|choices| vec![choices.to_string_lossy().into_owned()]);
    let (choices, installed) =
        (choices.unwrap_or_else(|| lines(&root.join("version")).collect()), expand(root, "versions/*"));
    choices.iter().flat_map(|line| line.split([':', ' '])).filter(|choice| !choice.is_empty()).find_map(|choice| {
        // `3.12` stands for the newest 3.12 that is installed.
        let is_an_update = |name: &str| name.strip_prefix(choice).is_some_and(|rest| rest.starts_with('.'));
        let exact = installed.iter().find(|folder| name_of(folder) == choice);
        exact.or_else(|| installed.iter().find(|folder| is_an_update(name_of(folder)))).cloned()
    })
}

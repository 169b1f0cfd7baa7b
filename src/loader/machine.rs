//! The machine as a search sees it: its variables, and the folder that its own files are below.

use super::system;
use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::{env, fmt};

/// Names a folder that stands in for `/`, so that a test finds only what it has installed itself.
const TEST_ROOT: &str = "GPU_FFI_TEST_ROOT";

#[derive(Default)]
pub(crate) struct Machine {
    ignored: RefCell<Vec<Ignored>>,
    /// The names in each folder that the search has listed.
    #[cfg(feature = "search")]
    pub(crate) listings: RefCell<std::collections::HashMap<PathBuf, Vec<String>>>,
}

/// A setting or a file that could not be used.
#[derive(Clone)]
pub(crate) struct Ignored {
    pub(crate) name: String,
    pub(crate) why: String,
    /// Whether only one entry of the list `name` is ignored.
    pub(crate) is_an_entry: bool,
    /// Whether it is seldom what went wrong, as a relative entry of `PATH` is. Only an error mentions those.
    pub(crate) is_minor: bool,
}

impl fmt::Display for Ignored {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{} is ignored: {}", if self.is_an_entry { "An entry of " } else { "" }, self.name, self.why)
    }
}

impl Machine {
    /// An empty variable counts as unset.
    pub(crate) fn variable(&self, name: &'static str) -> Option<PathBuf> {
        let value = env::var_os(name).filter(|value| !value.is_empty())?;
        if system::is_privileged() {
            self.note(name, "the program is privileged".into(), name == "PATH" || name == "HOME");
            return None;
        }
        Some(value.into())
    }

    /// The folder that a variable names, if it is one that can be read.
    pub(crate) fn folder(&self, name: &'static str) -> Option<PathBuf> {
        self.usable(name, self.variable(name)?)
    }

    /// The folder of the setting `name`, unless that has to be ignored.
    pub(crate) fn usable(&self, name: &str, folder: PathBuf) -> Option<PathBuf> {
        let why = match (typing_mistake(&folder), folder.join(".").metadata()) {
            // A folder that can be entered and not listed is good enough.
            (_, Ok(_)) if folder.is_absolute() => return Some(folder),
            (Some(mistake), _) => mistake.into(),
            (None, Err(error)) if folder.is_absolute() => format!("cannot be read: {error}"),
            (None, _) => NOT_ABSOLUTE.into(),
        };
        self.note(name, format!("{} {why}", folder.to_string_lossy().trim_end()), false);
        None
    }

    /// The folders of a list such as `PATH`. Lists often name folders that do not exist.
    #[cfg(feature = "search")]
    pub(crate) fn folders(&self, name: &'static str) -> Vec<PathBuf> {
        let mut folders = Vec::new();
        for folder in env::split_paths(&self.variable(name).unwrap_or_default()) {
            if folder.is_absolute() {
                folders.push(folder);
            } else if !folder.as_os_str().is_empty() {
                let mistake = typing_mistake(&folder);
                let why = format!("{} {}", folder.display(), mistake.unwrap_or(NOT_ABSOLUTE));
                let is_minor = mistake.is_none() || name == "PATH";
                self.remember(Ignored { name: name.into(), why, is_an_entry: true, is_minor });
            }
        }
        folders
    }

    /// Where one of the system's own paths is, such as `/usr/local/cuda`.
    pub(crate) fn system_path(&self, path: &str) -> PathBuf {
        self.folder(TEST_ROOT).map_or_else(|| path.into(), |root| root.join(path.trim_start_matches('/')))
    }

    /// Whether a test's root hides a file that the system's loader gave, which is so unless the test's machine has it.
    pub(super) fn hides(&self, file: &Path, of_this_machine: &[PathBuf]) -> bool {
        self.folder(TEST_ROOT).is_some() && std::path::absolute(file).is_ok_and(|file| !of_this_machine.contains(&file))
    }

    pub(crate) fn note(&self, name: &str, why: String, is_minor: bool) {
        self.remember(Ignored { name: name.into(), why, is_an_entry: false, is_minor });
    }

    /// Only the first reason for each name counts.
    pub(crate) fn remember(&self, ignored: Ignored) {
        let mut all = self.ignored.borrow_mut();
        if !all.iter().any(|earlier| earlier.name == ignored.name) {
            all.push(ignored);
        }
    }

    #[cfg(feature = "search")]
    pub(crate) fn count_ignored(&self) -> usize {
        self.ignored.borrow().len()
    }

    pub(crate) fn take_ignored(&self) -> Vec<Ignored> {
        self.ignored.take()
    }
}

/// A relative folder would depend on the working folder.
const NOT_ABSOLUTE: &str = "is not an absolute path";

/// What a shell would have removed from a path, and a settings file does not.
pub(crate) fn typing_mistake(path: &Path) -> Option<&'static str> {
    match path.as_os_str().as_encoded_bytes() {
        [b'~', ..] => Some("starts with a ~ that no shell has expanded"),
        [b'"' | b'\'', ..] => Some("has quotes around it"),
        [b' ', ..] => Some("starts with a space"),
        [.., b' '] => Some("ends with a space"),
        [.., b'\r'] => Some("ends with a carriage return, as the lines of a file from Windows do"),
        _ => None,
    }
}

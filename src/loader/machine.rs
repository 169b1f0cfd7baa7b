//! The machine as a search sees it: its variables, and the folder that its own files are below.

use super::system;
use std::cell::RefCell;
use std::env;
use std::path::{Path, PathBuf};

/// Names a folder that stands in for `/`, so that a test finds only what it has installed itself.
const TEST_ROOT: &str = "GPU_FFI_TEST_ROOT";

#[derive(Default)]
pub(crate) struct Machine {
    ignored: RefCell<Vec<Ignored>>,
}

/// A variable that is set and could not be used.
#[derive(Clone)]
pub(crate) struct Ignored {
    pub(crate) variable: &'static str,
    pub(crate) why: String,
    /// Whether it holds many folders, as `PATH` does. One stray entry of those is seldom what went wrong.
    pub(crate) is_list: bool,
}

impl Machine {
    /// An empty variable counts as unset.
    pub(crate) fn variable(&self, name: &'static str) -> Option<PathBuf> {
        let value = env::var_os(name).filter(|value| !value.is_empty())?;
        if system::is_privileged() {
            self.ignore(name, "the program is privileged".into());
            return None;
        }
        Some(value.into())
    }

    /// The folder that a variable names, if it is one that can be read.
    pub(crate) fn folder(&self, name: &'static str) -> Option<PathBuf> {
        let folder = self.variable(name)?;
        // A folder that can be entered and not listed is good enough.
        let unreadable =
            || Some(format!("{} cannot be read: {}", folder.display(), folder.join(".").metadata().err()?));
        match why_not_absolute(&folder).or_else(unreadable) {
            Some(why) => {
                self.ignore(name, why);
                None
            }
            None => Some(folder),
        }
    }

    /// The folders of a list such as `PATH`. Lists often name folders that do not exist.
    pub(crate) fn folders(&self, name: &'static str) -> Vec<PathBuf> {
        let mut folders = Vec::new();
        for folder in env::split_paths(&self.variable(name).unwrap_or_default()) {
            match why_not_absolute(&folder) {
                None => folders.push(folder),
                Some(_) if folder.as_os_str().is_empty() => {}
                Some(why) => self.note(Ignored { variable: name, why, is_list: true }),
            }
        }
        folders
    }

    pub(crate) fn test_root(&self) -> Option<PathBuf> {
        self.folder(TEST_ROOT)
    }

    /// Where one of the system's own paths is, such as `/usr/local/cuda`.
    pub(crate) fn system_path(&self, path: &str) -> PathBuf {
        self.test_root().map_or_else(|| path.into(), |root| root.join(path.trim_start_matches('/')))
    }

    pub(crate) fn ignore(&self, variable: &'static str, why: String) {
        self.note(Ignored { variable, why, is_list: false });
    }

    pub(crate) fn ignored(&self) -> Vec<Ignored> {
        self.ignored.borrow().clone()
    }

    fn note(&self, new: Ignored) {
        let mut all = self.ignored.borrow_mut();
        if !all.iter().any(|ignored| ignored.variable == new.variable) {
            all.push(new);
        }
    }
}

/// A relative folder would depend on the working folder.
fn why_not_absolute(folder: &Path) -> Option<String> {
    let why = || format!("{} {}", folder.display(), typing_mistake(folder).unwrap_or("is not an absolute path"));
    folder.is_relative().then(why)
}

/// What a shell would have removed from a path, and a settings file does not.
pub(crate) fn typing_mistake(path: &Path) -> Option<&'static str> {
    match path.as_os_str().as_encoded_bytes().first()? {
        b'~' => Some("starts with a ~ that no shell has expanded"),
        b'"' | b'\'' => Some("has quotes around it"),
        b' ' => Some("starts with a space"),
        _ => None,
    }
}

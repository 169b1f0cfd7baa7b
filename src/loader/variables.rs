//! Reads the environment for a search, which records each value that cannot be used.

use super::file::typing_mistake;
use super::search::Search;
use super::system;
use std::env;
use std::path::PathBuf;

/// A relative folder would depend on the working directory.
const NOT_ABSOLUTE: &str = "is not an absolute path";

impl Search {
    /// The value of an environment variable. An empty one counts as unset, and a privileged program trusts none.
    pub(crate) fn variable(&mut self, name: &'static str) -> Option<PathBuf> {
        let value = env::var_os(name).filter(|value| !value.is_empty())?;
        if system::is_privileged() {
            self.ignore(name, "the program is privileged".into(), name == "PATH" || name == "HOME");
            return None;
        }
        Some(value.into())
    }

    /// The folder that a variable names, if it can be used.
    pub(crate) fn folder(&mut self, name: &'static str) -> Option<PathBuf> {
        let folder = self.variable(name)?;
        self.usable(name, folder)
    }

    /// The folder of the setting `name`, if it is absolute and can be entered.
    pub(crate) fn usable(&mut self, name: &str, folder: PathBuf) -> Option<PathBuf> {
        let why = match (typing_mistake(&folder), folder.join(".").metadata()) {
            (_, Ok(_)) if folder.is_absolute() => return Some(folder),
            (Some(mistake), _) => mistake.into(),
            (None, Err(error)) if folder.is_absolute() => format!("cannot be read: {error}"),
            (None, _) => NOT_ABSOLUTE.into(),
        };
        self.ignore(name, format!("{} {why}", folder.to_string_lossy().trim_end()), false);
        None
    }

    /// The absolute folders of a list such as `PATH`. Lists often name folders that do not exist, so none is checked.
    pub(crate) fn folders(&mut self, name: &'static str) -> Vec<PathBuf> {
        let mut folders = Vec::new();
        for folder in env::split_paths(&self.variable(name).unwrap_or_default()) {
            if folder.is_absolute() {
                folders.push(folder);
            } else if !folder.as_os_str().is_empty() {
                let mistake = typing_mistake(&folder);
                let why = format!("{} {}", folder.display(), mistake.unwrap_or(NOT_ABSOLUTE));
                self.ignore(&format!("An entry of {name}"), why, mistake.is_none() || name == "PATH");
            }
        }
        folders
    }

    /// One of our fixed paths, such as `/usr/local/cuda`. A test can move all of them below a folder of its own.
    pub(crate) fn fixed_path(&mut self, path: &str) -> PathBuf {
        self.folder("GPU_FFI_TEST_ROOT").map_or_else(|| path.into(), |root| root.join(path.trim_start_matches('/')))
    }
}

//! One try at loading a library, with the files that have failed so far.

use super::attempt::{Attempt, Failure, FailureKind, Step};
use super::error::Cause;
use super::file::{self, is_bare_name};
use super::library::Library;
use super::machine::Machine;
use super::{process, system_loader};
use std::collections::HashSet;
use std::ffi::OsString;
use std::path::Path;

pub(crate) struct Search<'a> {
    pub(crate) machine: &'a Machine,
    /// A symbol that every version of the library has.
    pub(crate) entry_point: &'static str,
    pub(crate) attempts: Vec<Attempt>,
    /// Why nothing was found, if the finder knows better than the attempts tell.
    pub(crate) cause: Option<Cause>,
    failed: HashSet<OsString>,
}

/// A way to open a file that has passed its checks, or a bare name.
pub(crate) type Opener<'a> = &'a dyn Fn(&Path) -> Result<Library, Failure>;

impl<'a> Search<'a> {
    pub(crate) fn new(machine: &'a Machine, entry_point: &'static str) -> Self {
        Self { machine, entry_point, attempts: Vec::new(), cause: None, failed: HashSet::new() }
    }

    /// Runs `open`, and remembers its failure. A path that has failed already is not tried again.
    pub(crate) fn attempt<T>(
        &mut self,
        path: &Path,
        step: Step,
        open: impl FnOnce() -> Result<T, Failure>,
    ) -> Option<T> {
        if self.failed.contains(path.as_os_str()) {
            return None;
        }
        open().map_err(|failure| self.remember(path, step, failure)).ok()
    }

    fn remember(&mut self, path: &Path, step: Step, failure: Failure) {
        self.failed.insert(path.into());
        self.attempts.push(Attempt { path: path.into(), step, failure });
    }

    /// Tries a library that needs no other file, by its absolute path or its bare name.
    pub(crate) fn try_file(&mut self, path: &Path, step: Step) -> Option<Library> {
        let entry_point = self.entry_point;
        self.try_with(path, step, &|path| Library::of_file(file::open(path)?, path, entry_point, step))
    }

    /// The same, for a library that has its own way to be opened.
    pub(crate) fn try_with(&mut self, path: &Path, step: Step, open: Opener<'_>) -> Option<Library> {
        if !is_bare_name(path) {
            return self.attempt(path, step, || file::check(path).and_then(|()| open(path)));
        }
        let (machine, name) = (self.machine, &*path.to_string_lossy());
        let files = if ARE_FOLDERS_KNOWN { system_loader::files(machine, name) } else { Vec::new() };
        let is_loaded = process::loaded_libraries().iter().any(|library| library.name == name);
        // The system's loader would wait for ever on a FIFO, and would end the process on a file that was cut off.
        if is_loaded || files.first().map_or(true, |first| file::check(first).is_ok()) {
            let is_hidden = |file: &Path| ARE_FOLDERS_KNOWN && !is_loaded && machine.hides(file, &files);
            let library = self.attempt(path, step, || match open(path)? {
                library if library.path().is_some_and(is_hidden) => Err(Failure::missing(NO_SUCH_FILE)),
                library => Ok(library),
            });
            let is_missing = self.attempts.last().is_some_and(|attempt| attempt.failure.kind == FailureKind::Missing);
            if library.is_some() || !is_missing {
                return library;
            }
        }
        // This also gives the true reason for a file that the system's loader passes over in silence.
        files.iter().find_map(|file| self.try_with(file, step, open))
    }
}

/// Whether we can tell where the system's loader looks, without asking it.
const ARE_FOLDERS_KNOWN: bool = cfg!(all(target_os = "linux", target_pointer_width = "64"));

pub(crate) const NO_SUCH_FILE: &str = "the system's loader finds no such file";

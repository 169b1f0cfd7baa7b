//! One try at loading a library, with the files that have failed so far.

use super::attempt::{Attempt, Failure, FailureKind, Rule};
use super::library::Library;
use super::machine::Machine;
use super::system::Open;
use super::system_loader;
use std::path::Path;

pub(crate) struct Search {
    pub(crate) machine: Machine,
    /// A symbol that every version of the library has.
    pub(crate) entry_point: &'static str,
    pub(crate) attempts: Vec<Attempt>,
}

impl Search {
    pub(crate) fn new(entry_point: &'static str) -> Self {
        Self { machine: Machine::default(), entry_point, attempts: Vec::new() }
    }

    /// Runs `open`, and remembers its failure. A path that has failed already is not tried again.
    pub(crate) fn attempt<T>(
        &mut self,
        path: &Path,
        rule: Rule,
        open: impl FnOnce() -> Result<T, Failure>,
    ) -> Option<T> {
        if self.attempts.iter().any(|attempt| attempt.path.as_os_str() == path.as_os_str()) {
            return None;
        }
        open().map_err(|failure| self.attempts.push(Attempt { path: path.into(), rule, failure })).ok()
    }

    /// Tries a file that needs no other.
    pub(crate) fn try_file(&mut self, path: &Path, how: Open, rule: Rule) -> Option<Library> {
        let entry_point = self.entry_point;
        self.attempt(path, rule, || Library::open(path, how, entry_point, rule))
    }

    /// Has the system's loader find a file that needs no other.
    pub(crate) fn try_name(&mut self, name: &Path, rule: Rule) -> Option<Library> {
        if self.can_hand_over(name) {
            let library = self.try_file(name, Open::Named, rule);
            let is_missing = self.attempts.last().is_some_and(|attempt| attempt.failure.kind == FailureKind::Missing);
            if library.is_some() || !is_missing {
                return library;
            }
        }
        // This also gives the true reason for a file that the system's loader passes over in silence.
        self.try_each_file_named(name, rule, |search, file| search.try_file(file, Open::Named, rule))
    }

    /// Tries each file that the system's loader would, by its path.
    pub(crate) fn try_each_file_named(
        &mut self,
        name: &Path,
        rule: Rule,
        mut try_file: impl FnMut(&mut Self, &Path) -> Option<Library>,
    ) -> Option<Library> {
        let files = system_loader::files(&self.machine, &name.to_string_lossy());
        if files.is_empty() {
            return self.attempt(name, rule, || Err(Failure::missing("the system's loader finds no such file")));
        }
        files.iter().find_map(|file| try_file(self, file))
    }

    /// Whether the system's loader can be given this name. It would wait for ever on a FIFO, and it knows of no test's root.
    fn can_hand_over(&self, name: &Path) -> bool {
        if !cfg!(all(target_os = "linux", target_pointer_width = "64")) {
            return true;
        }
        match self.machine.folders("LD_LIBRARY_PATH").iter().find_map(|folder| folder.join(name).metadata().ok()) {
            Some(first) => first.is_file(),
            None => self.machine.test_root().is_none(),
        }
    }
}

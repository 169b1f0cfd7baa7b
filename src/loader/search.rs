//! One search for an API's library, with its record of what was tried.

use super::attempt::{Attempt, Failure, FailureKind, Ignored, Step};
use super::file;
use super::library::Library;
use super::process::{self, Loaded};
use std::path::Path;

/// What the loader needs to know of an API.
#[derive(Clone, Copy)]
pub(crate) struct Api {
    /// The library's name for messages, written as in the middle of a sentence.
    pub(crate) title: &'static str,
    /// The environment variable that names the file.
    pub(crate) variable: &'static str,
    /// A symbol that every version of the library has.
    pub(crate) entry_point: &'static str,
    /// What to do if the library is nowhere, as the start of a sentence.
    pub(crate) advice: &'static str,
    pub(crate) needs_64_bits: bool,
    /// The target of its records with the feature `log`. An API that loggers call has none, and reports nothing.
    #[cfg_attr(not(feature = "log"), allow(dead_code))]
    pub(crate) log_target: Option<&'static str>,
}

/// The first line of an error.
#[derive(Clone)]
pub(crate) enum Cause {
    /// No place had a working copy. It holds what to do, as the start of a sentence.
    NotFound(String),
    /// The one file that the user chose has failed. It holds whole sentences.
    Chosen(String),
    /// Any other cause, in whole sentences.
    Other(String),
}

#[derive(Clone)]
pub(crate) struct Search {
    pub(crate) api: Api,
    pub(crate) attempts: Vec<Attempt>,
    pub(crate) ignored: Vec<Ignored>,
    /// Why nothing was found, if the finder knows better than the attempts tell.
    pub(crate) cause: Option<Cause>,
}

/// A way to open a soname, or a file that has passed its checks.
pub(crate) type Opener<'a> = &'a dyn Fn(&Path) -> Result<Library, Failure>;

impl Search {
    pub(crate) fn new(api: Api) -> Self {
        Self { api, attempts: Vec::new(), ignored: Vec::new(), cause: None }
    }

    /// Tries a library that needs no other file, by its absolute path or its soname.
    pub(crate) fn try_file(&mut self, path: &Path, step: Step) -> Option<Library> {
        let entry_point = self.api.entry_point;
        self.try_with(path, step, &|path| Library::of_file(file::open(path)?, path, entry_point, step))
    }

    /// Like `try_file`, for a library that has its own way to be opened.
    pub(crate) fn try_with(&mut self, path: &Path, step: Step, open: Opener<'_>) -> Option<Library> {
        let checked = file::check(path);
        let is_there = !checked.as_ref().is_err_and(|failure| failure.kind.is_absence());
        // Several places may lead to one file, which is opened and reported once.
        if is_there && self.failure_of(path).is_some() {
            return None;
        }
        checked.and_then(|()| open(path)).map_err(|failure| self.record(path, step, failure)).ok()
    }

    /// Tries a library that the process has loaded, whose file may be gone by now.
    pub(crate) fn try_loaded(&mut self, copy: &Loaded) -> Option<Library> {
        let (entry_point, step) = (self.api.entry_point, Step::ALREADY_LOADED);
        let handle = process::open_loaded(&copy.opened_as).ok()?;
        let library = Library::of_file(handle, &copy.path, entry_point, step);
        library.map_err(|failure| self.record(&copy.path, step, failure)).ok()
    }

    pub(crate) fn record(&mut self, path: &Path, step: Step, failure: Failure) {
        self.attempts.push(Attempt { path: path.into(), step, failure });
    }

    pub(crate) fn failure_of(&self, path: &Path) -> Option<&Failure> {
        Some(&self.attempts.iter().find(|attempt| attempt.path.as_os_str() == path)?.failure)
    }

    /// Records a setting that could not be used. Only the first reason for each name counts.
    pub(crate) fn ignore(&mut self, name: &str, why: String, is_minor: bool) {
        if !self.ignored.iter().any(|earlier| earlier.name == name) {
            self.ignored.push(Ignored { name: name.into(), why, is_minor });
        }
    }

    /// What a user should know of this record, although a library was found.
    pub(crate) fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for warning in self.attempts.iter().filter_map(warning_for) {
            if !warnings.contains(&warning) {
                warnings.push(warning);
            }
        }
        warnings.extend(self.ignored.iter().filter(|ignored| !ignored.is_minor).map(|ignored| format!("{ignored}.")));
        warnings
    }
}

pub(crate) fn warning_for(attempt: &Attempt) -> Option<String> {
    if let (FailureKind::Denied, Step::Variable(variable)) = (attempt.failure.kind, attempt.step) {
        let closed = attempt.path.ancestors().find(|folder| folder.exists())?.display();
        return Some(format!("{variable} was not searched whole, because {closed} cannot be read."));
    }
    let is_damaged = attempt.failure.kind.is_damage();
    is_damaged.then(|| format!("A copy was passed over. {}.", attempt.describe().trim_end_matches('.')))
}

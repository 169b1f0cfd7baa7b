//! The entries of a search's record: a file that was passed over, and a setting that was ignored.

use core::fmt;
use std::path::{Path, PathBuf};

/// A file that was tried and passed over.
#[derive(Clone, Debug)]
pub struct Attempt {
    pub(crate) path: PathBuf,
    pub(crate) step: Step,
    pub(crate) failure: Failure,
}

impl Attempt {
    /// The path, or the soname that was given to the system loader.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Why it was passed over, for people to read.
    pub fn reason(&self) -> &str {
        &self.failure.reason
    }

    /// The path and the reason. The system's reason often starts with the path, which is not repeated.
    pub(crate) fn describe(&self) -> String {
        let start = format!("{}: ", self.path.display());
        format!("{start}{}", self.reason().strip_prefix(&start).unwrap_or(self.reason()))
    }
}

/// The step of a search that led to a file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Step {
    /// An environment variable that names one file or folder.
    Variable(&'static str),
    /// A step that looks where nobody has pointed, by the name that `Library::found_by` gives.
    Guessed(&'static str),
    /// Any other step, by that name.
    Named(&'static str),
    /// A step that looks in fixed folders, which an error spells out.
    Fixed { name: &'static str, folders: &'static str },
}

impl Step {
    pub(crate) const SYSTEM_LOADER: Self = Self::Named("the system's loader");
    pub(crate) const LOAD_FROM: Self = Self::Named("load_from");
    pub(crate) const ALREADY_LOADED: Self = Self::Named("what the process has loaded");

    pub(crate) fn name(self) -> &'static str {
        let (Self::Variable(name) | Self::Guessed(name) | Self::Named(name) | Self::Fixed { name, .. }) = self;
        name
    }

    /// Where the step looks, as an error says it.
    pub(crate) fn place(self) -> &'static str {
        let (Self::Variable(place) | Self::Guessed(place) | Self::Named(place) | Self::Fixed { folders: place, .. }) =
            self;
        place
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Failure {
    /// The cause, in the system's words if it gives any. It is printed, and never parsed.
    pub(crate) reason: String,
    pub(crate) kind: FailureKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum FailureKind {
    Missing,
    /// This user may not enter a folder on the path.
    Denied,
    /// The file is there, and does not work.
    Unusable,
    /// The file is shorter than its headers say, so the system loader would crash on it.
    Truncated,
    /// No sign of a fault: the file is for another CUDA, or the system loader did not open a soname.
    Declined,
}

impl FailureKind {
    pub(crate) fn because(self, reason: impl Into<String>) -> Failure {
        Failure { reason: reason.into(), kind: self }
    }

    pub(crate) fn is_damage(self) -> bool {
        matches!(self, Self::Unusable | Self::Truncated)
    }

    pub(crate) fn is_absence(self) -> bool {
        matches!(self, Self::Missing | Self::Denied)
    }
}

/// A variable, a preference or a text file that could not be used.
#[derive(Clone)]
pub(crate) struct Ignored {
    pub(crate) name: String,
    pub(crate) why: String,
    /// Whether it is seldom what went wrong, as a relative entry of `PATH` is. Only an error mentions those.
    pub(crate) is_minor: bool,
}

impl fmt::Display for Ignored {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} is ignored: {}", self.name, self.why)
    }
}

//! A file that was tried, what led to it, and why it was passed over.

use std::path::{Path, PathBuf};

/// A file that was tried and passed over.
#[derive(Clone, Debug)]
pub struct Attempt {
    pub(crate) path: PathBuf,
    pub(crate) step: Step,
    pub(crate) failure: Failure,
}

impl Attempt {
    /// The path, or the name that was given to the system's loader.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Why it was passed over, for people to read.
    pub fn reason(&self) -> &str {
        &self.failure.reason
    }
}

/// What led to a file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Step {
    /// A variable that names one file or folder.
    Variable(&'static str),
    /// A step of the search, or a function of ours.
    Named(&'static str),
    /// A step that looks in fixed folders, which an error spells out.
    Fixed { name: &'static str, folders: &'static str },
}

impl Step {
    pub(crate) const SYSTEM_LOADER: Self = Self::Named("the system's loader");
    pub(crate) const LOAD_FROM: Self = Self::Named("load_from");
    #[cfg(any(feature = "opencl", feature = "search"))]
    pub(crate) const ALREADY_LOADED: Self = Self::Named("what the process has loaded");

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Variable(name) | Self::Named(name) | Self::Fixed { name, .. } => name,
        }
    }

    /// Where it looks, as an error says it.
    pub(crate) fn place(self) -> &'static str {
        match self {
            Self::Variable(place) | Self::Named(place) | Self::Fixed { folders: place, .. } => place,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Failure {
    /// In the system's words, where it has any.
    pub(crate) reason: String,
    pub(crate) kind: FailureKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum FailureKind {
    Missing,
    /// A folder on the way is closed to this user.
    Hidden,
    /// The file is there.
    Unusable,
    /// The file is sound, and is not what this process can use.
    #[cfg_attr(not(feature = "search"), allow(dead_code))]
    Unwanted,
}

impl Failure {
    pub(crate) fn missing(reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), kind: FailureKind::Missing }
    }

    #[cfg(feature = "search")]
    pub(crate) fn unwanted(reason: String) -> Self {
        Self { reason, kind: FailureKind::Unwanted }
    }

    pub(crate) fn unusable(reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), kind: FailureKind::Unusable }
    }
}

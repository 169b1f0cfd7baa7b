use super::{system, Api, Library};
use core::fmt;
use std::path::Path;

/// Why no library was loaded. It prints each attempt with the system's reason, and what to do.
#[derive(Clone)]
pub struct LoadError {
    api: &'static Api,
    cause: Cause,
    attempts: Vec<Attempt>,
}

#[derive(Clone, Copy)]
pub(super) enum Cause {
    NotFound,
    Variable,
    File,
    Needs64Bits,
    AlreadyLoaded(&'static Library),
}

/// A file that was tried and passed over.
#[derive(Clone, Debug)]
pub struct Attempt {
    path: std::path::PathBuf,
    reason: String,
}

impl Attempt {
    /// The path, or the name that was given to the system's loader.
    #[inline]
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Why it was passed over, for people to read.
    #[inline]
    pub fn reason(&self) -> &str {
        &self.reason
    }
}

impl LoadError {
    pub(super) fn new(api: &'static Api, cause: Cause) -> Self {
        Self { api, cause, attempts: Vec::new() }
    }

    pub(super) fn add(&mut self, path: &Path, reason: String) {
        self.attempts.push(Attempt { path: path.into(), reason });
    }

    /// The files that were tried, in order.
    #[inline]
    pub fn attempts(&self) -> &[Attempt] {
        &self.attempts
    }

    /// Whether `load_from` or `load_with` came too late. The earlier library stays in use.
    #[inline]
    pub fn is_already_loaded(&self) -> bool {
        matches!(self.cause, Cause::AlreadyLoaded(_))
    }
}

impl fmt::Display for LoadError {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Api { title, variable, .. } = self.api;
        match self.cause {
            Cause::NotFound if system::is_privileged() => {
                write!(f, "{title} was not found. A set-user-ID program ignores {variable} and other variables.")
            }
            Cause::NotFound => write!(f, "{title} was not found. Install it, or set {variable} to its file."),
            Cause::Variable => write!(
                f,
                "{variable} is set, and {title} could not be loaded from it. Correct it, or unset it to search."
            ),
            Cause::File => write!(f, "{title} could not be loaded from the file given."),
            Cause::Needs64Bits => write!(f, "{title} needs a 64-bit program."),
            Cause::AlreadyLoaded(library) => match library.path() {
                Some(path) => write!(f, "{title} is already loaded, from {}.", path.display()),
                None => write!(f, "{title} is already loaded, from a closure."),
            },
        }?;
        for Attempt { path, reason } in &self.attempts {
            let path = path.to_string_lossy();
            // The system's reason often starts with the path.
            let short = reason.strip_prefix(&*path).and_then(|rest| rest.strip_prefix(": "));
            write!(f, "\n  {path}: {}", short.unwrap_or(reason))?;
        }
        Ok(())
    }
}

/// The same as `Display`, because `main` and `unwrap` show users this one.
impl fmt::Debug for LoadError {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for LoadError {}

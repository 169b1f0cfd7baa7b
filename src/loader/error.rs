//! Why no library was loaded, and what to do about it.

use super::attempt::{Attempt, FailureKind};
use super::file::{name_of, typing_mistake};
use super::search::{Api, Cause, Search};
use super::system;
use core::fmt::{self, Formatter};

/// Why no library was loaded.
///
/// It prints what to do, each variable that was set and ignored, each file that failed,
/// and then the places that had no file.
#[derive(Clone)]
pub struct LoadError {
    pub(crate) cause: Cause,
    pub(crate) search: Box<Search>,
    pub(crate) is_already_loaded: bool,
}

impl LoadError {
    /// Every file that was tried, in order.
    pub fn attempts(&self) -> &[Attempt] {
        &self.search.attempts
    }

    /// Whether `load_from` or `load_with` came too late. The earlier library stays in use.
    pub fn is_already_loaded(&self) -> bool {
        self.is_already_loaded
    }

    /// An error that no search led to. `message` has whole sentences.
    pub(crate) fn of(api: Api, message: String) -> Self {
        Self { cause: Cause::Other(message), search: Box::new(Search::new(api)), is_already_loaded: false }
    }

    /// Writes one line for all the attempts that failed in this way.
    #[inline]
    fn write_group(&self, kind: FailureKind, f: &mut Formatter<'_>) -> fmt::Result {
        let (mut names, mut places) = (Vec::new(), Vec::new());
        for attempt in self.attempts().iter().filter(|attempt| attempt.failure.kind == kind) {
            for (list, entry) in [(&mut names, name_of(&attempt.path)), (&mut places, attempt.step.place())] {
                if !list.contains(&entry) {
                    list.push(entry);
                }
            }
        }
        match kind {
            _ if places.is_empty() => Ok(()),
            FailureKind::Denied => write!(f, "\n  No permission to look in: {}", places.join("; ")),
            _ => write!(f, "\n  No {} in: {}", names.join(" or "), places.join("; ")),
        }
    }
}

#[inline]
fn write_attempt(attempt: &Attempt, f: &mut Formatter<'_>) -> fmt::Result {
    write!(f, "\n  {}", attempt.describe())?;
    match typing_mistake(&attempt.path) {
        Some(mistake) => write!(f, " (the path {mistake})"),
        None if attempt.path.is_absolute() && attempt.path.is_dir() => f.write_str(" (name a file, not a folder)"),
        None => Ok(()),
    }
}

impl fmt::Display for LoadError {
    #[inline]
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Api { title, variable, .. } = self.search.api;
        match &self.cause {
            Cause::NotFound(_) if system::is_privileged() => write!(
                f,
                "{title} was not found. Install it where the system's loader finds it, or call load_from: \
                 a privileged program (set-user-ID, setcap, an Android app) ignores {variable} and other variables."
            ),
            Cause::NotFound(advice) => write!(f, "{title} was not found. {advice}, or set {variable} to its file."),
            Cause::Chosen(message) | Cause::Other(message) => f.write_str(message),
        }?;
        self.search.ignored.iter().try_for_each(|ignored| write!(f, "\n  {ignored}"))?;
        if matches!(self.cause, Cause::Chosen(_)) {
            return self.attempts().iter().try_for_each(|attempt| write_attempt(attempt, f));
        }
        let mut failed = self.attempts().iter().filter(|attempt| !attempt.failure.kind.is_absence());
        failed.try_for_each(|attempt| write_attempt(attempt, f))?;
        self.write_group(FailureKind::Denied, f)?;
        self.write_group(FailureKind::Missing, f)
    }
}

/// The same as `Display`, because `main` and `unwrap` show users this one.
impl fmt::Debug for LoadError {
    #[inline]
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for LoadError {}

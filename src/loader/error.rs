//! Why no library was loaded, and what to do about it.

use super::attempt::{Attempt, FailureKind, Step};
use super::file::name_of;
use super::machine::{typing_mistake, Ignored};
use super::system;
use core::fmt::{self, Formatter};

/// Why no library was loaded.
///
/// It prints what to do, each variable that was set and ignored, each file that failed,
/// and then the places that had no file.
#[derive(Clone)]
pub struct LoadError {
    pub(crate) title: &'static str,
    /// The variable that names the library's file.
    pub(crate) variable: &'static str,
    pub(crate) cause: Cause,
    pub(crate) attempts: Vec<Attempt>,
    pub(crate) ignored: Vec<Ignored>,
    pub(crate) is_already_loaded: bool,
}

#[derive(Clone)]
pub(crate) enum Cause {
    /// With what to do, as the start of a sentence.
    NotFound(String),
    /// The one file that the user chose has failed. With what to say of that, in whole sentences.
    Chosen(String),
    /// In whole sentences.
    Other(String),
}

impl LoadError {
    /// Every file that was tried, in order.
    pub fn attempts(&self) -> &[Attempt] {
        &self.attempts
    }

    /// Whether `load_from` or `load_with` came too late. The earlier library stays in use.
    pub fn is_already_loaded(&self) -> bool {
        self.is_already_loaded
    }

    fn failed(&self, kind: FailureKind) -> impl Iterator<Item = &Attempt> {
        self.attempts.iter().filter(move |attempt| attempt.failure.kind == kind)
    }

    fn that_were_there(&self) -> impl Iterator<Item = &Attempt> {
        self.attempts
            .iter()
            .filter(|attempt| matches!(attempt.failure.kind, FailureKind::Unusable | FailureKind::Unwanted))
    }

    fn write_not_found(&self, advice: &str, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { title, variable, .. } = self;
        if system::is_privileged() {
            return write!(
                f,
                "{title} was not found. Install it where the system's loader finds it, or call load_from: \
                 a privileged program (set-user-ID, setcap, an Android app) ignores {variable} and other variables."
            );
        }
        write!(f, "{title} was not found. ")?;
        let is_of_a_variable = |attempt: &&Attempt| matches!(attempt.step, Step::Variable(_));
        if let Some(ignored) = self.ignored.iter().find(|ignored| !ignored.is_minor) {
            write!(f, "Correct {}", ignored.name)?;
        } else if let Some(attempt) = self.failed(FailureKind::Hidden).find(is_of_a_variable) {
            write!(f, "Make the folders of {} readable", attempt.step.name())?;
        } else if self.that_were_there().next().is_some() {
            write!(f, "Repair or replace what failed below")?;
        } else {
            write!(f, "{advice}")?;
        }
        write!(f, ", or set {variable} to its file.")
    }

    /// One line for all the attempts that failed in this way.
    fn write_group(&self, kind: FailureKind, f: &mut Formatter<'_>) -> fmt::Result {
        let (mut names, mut places) = (Vec::new(), Vec::new());
        for attempt in self.failed(kind) {
            let name = name_of(&attempt.path);
            if !names.contains(&name) {
                names.push(name);
            }
            if !places.contains(&attempt.step.place()) {
                places.push(attempt.step.place());
            }
        }
        match kind {
            _ if places.is_empty() => Ok(()),
            FailureKind::Hidden => write!(f, "\n  No permission to look in: {}", places.join("; ")),
            _ => write!(f, "\n  No {} in: {}", names.join(" or "), places.join("; ")),
        }
    }
}

/// The path and the reason. The system's reason often starts with the path.
pub(super) fn with_its_reason(attempt: &Attempt) -> String {
    let path = attempt.path.to_string_lossy();
    let short = attempt.reason().strip_prefix(&*path).and_then(|rest| rest.strip_prefix(": "));
    format!("{path}: {}", short.unwrap_or(attempt.reason()))
}

fn write_failure(attempt: &Attempt, f: &mut Formatter<'_>) -> fmt::Result {
    write!(f, "\n  {}", with_its_reason(attempt))?;
    match typing_mistake(&attempt.path) {
        Some(mistake) => write!(f, " (the path {mistake})"),
        None if attempt.path.is_absolute() && attempt.path.is_dir() => f.write_str(" (name a file, not a folder)"),
        None => Ok(()),
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match &self.cause {
            Cause::NotFound(advice) => self.write_not_found(advice, f)?,
            Cause::Chosen(message) | Cause::Other(message) => f.write_str(message)?,
        }
        self.ignored.iter().try_for_each(|ignored| write!(f, "\n  {ignored}"))?;
        if matches!(self.cause, Cause::Chosen(_)) {
            return self.attempts.iter().try_for_each(|attempt| write_failure(attempt, f));
        }
        self.that_were_there().try_for_each(|attempt| write_failure(attempt, f))?;
        self.write_group(FailureKind::Hidden, f)?;
        self.write_group(FailureKind::Missing, f)
    }
}

/// The same as `Display`, because `main` and `unwrap` show users this one.
impl fmt::Debug for LoadError {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for LoadError {}

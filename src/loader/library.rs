//! A library that is open.

use super::attempt::{Failure, Step};
use super::system::{Address, Handle};
use crate::Version;
use core::ffi::c_void;
use core::fmt;
use once_cell::race::OnceBox;
use std::path::{Path, PathBuf};

pub(crate) type Resolver = Box<dyn Fn(&str) -> *const c_void + Send + Sync>;

/// How to learn which series and release of its API a library is. It is asked only when someone wants to know.
pub(crate) trait Lineage: Send + Sync {
    /// An export may have another shape in each series.
    fn series_of(&self, library: &Library) -> Option<u32>;
    fn release_of(&self, library: &Library) -> Option<Version>;
}

/// All warnings so far. A library that is shared can only be added to, so each new one starts a longer list.
struct Warnings {
    all: Vec<String>,
    longer: OnceBox<Warnings>,
}

/// A loaded library. It is never closed or replaced.
pub struct Library {
    /// Its file, unless a closure is all that it has.
    pub(crate) handle: Option<Handle>,
    /// The files that were opened for it. They close with it, if it is turned down.
    pub(crate) others: Vec<Handle>,
    /// Answers in place of the file's exports.
    pub(crate) resolver: Option<Resolver>,
    /// Whether an export counts only if one of the other files has it too.
    pub(crate) asks_others: bool,
    /// The exports that it has in a shape which we do not declare.
    pub(crate) withheld: &'static [&'static str],
    /// While this is false, calls fail as if there were no library.
    pub(crate) can_be_called: fn() -> bool,
    /// An export that every version of the library has.
    entry_point: &'static str,
    pub(crate) step: Step,
    /// `None` where the system's loader chose the file.
    pub(crate) path: Option<PathBuf>,
    pub(crate) lineage: Option<Box<dyn Lineage>>,
    /// Those from loading it.
    pub(crate) warnings: Vec<String>,
    later_warnings: OnceBox<Warnings>,
}

impl Library {
    /// The file that the system opened, or `None` after `load_with`.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref().or_else(|| self.handle.as_ref()?.path(self.entry_point))
    }

    /// What chose it, for people to read: a variable's name, a step of the search, `load_from` or `load_with`.
    pub fn found_by(&self) -> &'static str {
        self.step.name()
    }

    /// Each reason why this library may fail later or may not be the one you meant, with what to do about it.
    /// Most libraries have none.
    pub fn warnings(&self) -> &[String] {
        self.later().last().map_or(&self.warnings, |later| &later.all)
    }

    fn later(&self) -> impl Iterator<Item = &Warnings> {
        core::iter::successors(self.later_warnings.get(), |warnings| warnings.longer.get())
    }

    /// Adds a warning to a library that is in use, unless it has that one.
    #[cfg(feature = "search")]
    pub(crate) fn warn(&self, text: String) {
        loop {
            let (all, end) =
                self.later().last().map_or((&self.warnings, &self.later_warnings), |last| (&last.all, &last.longer));
            let longer = || {
                Box::new(Warnings { all: [&all[..], core::slice::from_ref(&text)].concat(), longer: OnceBox::new() })
            };
            // If another thread came first, its list is the end now.
            if all.contains(&text) || end.set(longer()).is_ok() {
                return;
            }
        }
    }

    pub(crate) fn series(&self) -> Option<u32> {
        self.lineage.as_ref()?.series_of(self)
    }

    /// One that has no exports yet.
    pub(crate) fn new(entry_point: &'static str, step: Step) -> Self {
        Self {
            handle: None,
            others: Vec::new(),
            resolver: None,
            asks_others: false,
            withheld: &[],
            can_be_called: || true,
            entry_point,
            step,
            path: None,
            lineage: None,
            later_warnings: OnceBox::new(),
            warnings: Vec::new(),
        }
    }

    /// A file that lacks the entry point is closed again.
    pub(crate) fn of_file(handle: Handle, path: &Path, entry_point: &'static str, step: Step) -> Result<Self, Failure> {
        if handle.symbol(entry_point).is_none() {
            return Err(Failure::unusable(format!("it has no {entry_point}, so it is some other library, or too old")));
        }
        Ok(Self { handle: Some(handle), path: path.is_absolute().then(|| path.into()), ..Self::new(entry_point, step) })
    }

    pub(crate) fn symbol(&self, name: &str) -> Option<Address> {
        let no_part_has_it = self.asks_others && self.others.iter().all(|part| part.symbol(name).is_none());
        if no_part_has_it || self.withheld.contains(&name) {
            return None;
        }
        match &self.resolver {
            Some(resolver) => Address::new(resolver(name).cast_mut()),
            None => self.handle.as_ref()?.symbol(name),
        }
    }
}

impl fmt::Debug for Library {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Library")
            .field("path", &self.path())
            .field("found_by", &self.found_by())
            .field("warnings", &self.warnings())
            .finish()
    }
}

//! Opens one copy of a library with its parts. If it is turned down, all that was opened closes again.

use super::description::{Accepts, Description};
use super::major;
use super::ranking::Candidate;
use crate::loader::attempt::Failure;
use crate::loader::file;
use crate::loader::library::Library;
use crate::loader::parts::Parts;
use crate::loader::system::{Address, Open};

/// A copy whose files have been found and checked. Nothing is open yet.
pub(super) struct Checked<'a> {
    library: &'a Description,
    candidate: &'a Candidate,
    parts: Parts,
}

/// A copy that can answer calls, and can still be turned down.
pub(super) struct Opened {
    library: Library,
    parts: Parts,
    forwards: bool,
    /// The CUDA that it is for, in its own words if it has any.
    pub(super) major: Option<u32>,
}

pub(super) fn check<'a>(library: &'a Description, candidate: &'a Candidate) -> Result<Checked<'a>, Failure> {
    let is_loaded = candidate.loaded_as.is_some();
    if !is_loaded {
        file::check(&candidate.path)?;
    }
    if let (true, Some(accepts)) = (candidate.is_refused, &library.accepts) {
        return Err(Failure::unusable(format!("it is of another major. {}", accepts.why)));
    }
    let mut parts = Parts::find(&candidate.path, library.parts, candidate.major)?;
    parts.refuse_another_release(is_loaded)?;
    Ok(Checked { library, candidate, parts })
}

impl Checked<'_> {
    /// No function of the library is called before its parts are open.
    pub(super) fn open(self, linked: Vec<Library>) -> Result<Opened, Failure> {
        let Self { library: description, candidate, mut parts } = self;
        let (path, how) = match &candidate.loaded_as {
            Some(path) => (path, Open::Loaded),
            None => (&candidate.path, Open::Named),
        };
        let mut library = Library::open(path, how, description.entry_point, candidate.rule)?;
        library.path = Some(candidate.path.clone());
        library.brought = linked;
        parts.open_required()?;

        let opened = Opened { library, parts, forwards: description.forwards, major: candidate.major };
        if let Some(accepts) = &description.accepts {
            opened.check_version(accepts)?;
        }
        let built_for = description.built_for.and_then(|function| major::of_version(opened.ask(function)?));
        Ok(Opened { major: built_for.or(opened.major), ..opened })
    }
}

impl Opened {
    /// Opens the rest of its parts.
    pub(super) fn choose(mut self) -> Library {
        self.library.open_parts(self.parts, self.forwards);
        self.library
    }

    fn check_version(&self, accepts: &Accepts) -> Result<(), Failure> {
        let Accepts { function, versions, why } = accepts;
        match self.ask(function) {
            Some(version) if versions.contains(&version) => Ok(()),
            Some(version) => Err(Failure::unusable(format!("its version is {version}. {why}"))),
            None => Err(Failure::unusable(format!("it has no {function}, so it is some other library"))),
        }
    }

    fn ask(&self, function: &str) -> Option<usize> {
        // A main file that forwards the call would open the part again, and never close it.
        let address = match self.forwards {
            true => self.parts.handles.iter().find_map(|part| part.symbol(function))?,
            false => self.library.symbol(function)?,
        };
        // SAFETY: the generator has checked this signature against each pinned header.
        Some(unsafe { core::mem::transmute::<Address, unsafe extern "system" fn() -> usize>(address)() })
    }
}

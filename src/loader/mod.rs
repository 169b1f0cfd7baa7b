//! Opens an API's library once, and looks each symbol up once. Nothing here is generic, so all
//! APIs and all functions share one copy.

mod error;
mod library;
pub(crate) mod search;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

pub use error::{Attempt, LoadError};
pub use library::Library;

use core::ffi::c_void;
use core::ptr::{null_mut, NonNull};
use core::sync::atomic::{AtomicBool, AtomicPtr, Ordering};
use error::Cause;
use library::Resolver;
use once_cell::sync::OnceCell;
use search::{Candidate, Host, Open};
use std::path::Path;

pub(crate) type Address = NonNull<c_void>;

/// Why a call cannot be made.
#[derive(Clone, Copy)]
pub(crate) enum Absent {
    Library,
    Symbol,
}

/// What is known of one symbol. It is written at the first call, and only read after.
pub(crate) struct Slot {
    address: AtomicPtr<c_void>,
    missing: AtomicBool,
}

impl Slot {
    pub const fn new() -> Self {
        Self { address: AtomicPtr::new(null_mut()), missing: AtomicBool::new(false) }
    }

    #[inline(always)]
    pub fn get(&self) -> Option<Address> {
        // Acquire, so that a thread which sees the address also sees the library's initialisers' work.
        let address = self.address.load(Ordering::Acquire);
        // SAFETY: null is `None`. This is `NonNull::new`, which in a debug build would be a call.
        unsafe { core::mem::transmute::<*mut c_void, Option<Address>>(address) }
    }
}

/// What the loader needs to know of an API.
pub(crate) struct Api {
    pub title: &'static str,
    /// The environment variable that names the file.
    pub variable: &'static str,
    /// A symbol that every version of the library has.
    pub entry_point: &'static str,
    pub candidates: fn(&Host) -> Vec<Candidate>,
    pub needs_64_bits: bool,
}

pub(crate) enum Source<'a> {
    Search,
    /// A search on a call's behalf, which is not repeated after a failure.
    FirstCall,
    File(&'a Path),
    Resolver(Resolver),
}

pub(crate) struct Loader {
    api: &'static Api,
    library: OnceCell<Library>,
    failed: AtomicBool,
}

impl Loader {
    pub const fn new(api: &'static Api) -> Self {
        Self { api, library: OnceCell::new(), failed: AtomicBool::new(false) }
    }

    pub fn load(&'static self, source: Source<'_>) -> Result<&'static Library, LoadError> {
        let chosen = matches!(source, Source::File(_) | Source::Resolver(_));
        let mut opened_here = false;
        let library = self.library.get_or_try_init(|| {
            opened_here = true;
            let opened = self.open(source);
            self.failed.store(opened.is_err(), Ordering::Relaxed);
            opened
        })?;
        if chosen && !opened_here {
            return Err(LoadError::new(self.api, Cause::AlreadyLoaded(library)));
        }
        Ok(library)
    }

    #[cold]
    #[inline(never)]
    pub fn resolve(&'static self, slot: &Slot, name: &str) -> Result<Address, Absent> {
        if slot.missing.load(Ordering::Relaxed) {
            return Err(Absent::Symbol);
        }
        let library = match self.library.get() {
            Some(library) => library,
            None if self.failed.load(Ordering::Relaxed) => return Err(Absent::Library),
            None => self.load(Source::FirstCall).map_err(|_| Absent::Library)?,
        };
        let found = library.symbol(name);
        match found {
            Some(address) => slot.address.store(address.as_ptr(), Ordering::Release),
            None => slot.missing.store(true, Ordering::Relaxed),
        }
        found.ok_or(Absent::Symbol)
    }

    fn open(&self, source: Source<'_>) -> Result<Library, LoadError> {
        let host = Host::REAL;
        let (cause, candidates) = match source {
            Source::Resolver(resolver) => return Ok(Library::from_resolver(resolver)),
            _ if self.api.needs_64_bits && usize::BITS != 64 => (Cause::Needs64Bits, Vec::new()),
            // Threads that waited for a load which failed.
            Source::FirstCall if self.failed.load(Ordering::Relaxed) => (Cause::NotFound, Vec::new()),
            Source::File(path) => (Cause::File, vec![Candidate { path: path.into(), open: Open::Chosen }]),
            Source::Search | Source::FirstCall => match host.variable(self.api.variable.as_ref()) {
                Some(path) => (Cause::Variable, vec![Candidate { path, open: Open::Chosen }]),
                None => (Cause::NotFound, (self.api.candidates)(&host)),
            },
        };
        let mut error = LoadError::new(self.api, cause);
        for candidate in &candidates {
            match Library::open(candidate, self.api.entry_point) {
                Ok(library) => return Ok(library),
                Err(reason) => error.add(Path::new(&candidate.path), reason),
            }
        }
        Err(error)
    }
}

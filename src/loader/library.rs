use super::search::{Candidate, Open};
use super::{system, Address};
use core::ffi::c_void;
use core::fmt;
use std::path::Path;

pub(crate) type Resolver = Box<dyn Fn(&str) -> *const c_void + Send + Sync>;

/// A loaded library. It is never closed or replaced.
pub struct Library(Inner);

enum Inner {
    File(system::File),
    Resolver(Resolver),
}

impl Library {
    /// The file that the system opened, or `None` after `load_with`.
    #[inline]
    pub fn path(&self) -> Option<&Path> {
        match &self.0 {
            Inner::File(file) => file.path(),
            Inner::Resolver(_) => None,
        }
    }

    pub(super) fn from_resolver(resolver: Resolver) -> Self {
        Self(Inner::Resolver(resolver))
    }

    /// The error is the reason, in the system's words where it has any.
    pub(super) fn open(candidate: &Candidate, entry_point: &'static str) -> Result<Self, String> {
        if candidate.path.is_empty() {
            // To dlopen, the empty name means the program itself.
            return Err("the path is empty".into());
        }
        match system::File::open(candidate, entry_point) {
            Ok(Some(file)) => Ok(Self(Inner::File(file))),
            Ok(None) => Err(format!("it has no {entry_point}, so it is some other library")),
            Err(_) if matches!(candidate.open, Open::Loaded) => Err("this process has not loaded it".into()),
            Err(reason) => Err(reason),
        }
    }

    pub(super) fn symbol(&self, name: &str) -> Option<Address> {
        match &self.0 {
            Inner::File(file) => file.symbol(name),
            Inner::Resolver(resolver) => Address::new(resolver(name).cast_mut()),
        }
    }
}

impl fmt::Debug for Library {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Library").field("path", &self.path()).finish()
    }
}

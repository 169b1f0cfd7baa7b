//! A library that is open.

use super::attempt::{Failure, FailureKind, Step};
use super::system::{Address, Handle};
use crate::Version;
use core::ffi::c_void;
use core::fmt;
use once_cell::race::OnceBox;
use std::path::{Path, PathBuf};

pub(crate) type Resolver = Box<dyn Fn(&str) -> *const c_void + Send + Sync>;

/// The hook by which a library that has a known fault keeps calls away from a symbol, which it gets by name.
pub(crate) type Guard = Box<dyn Fn(&str) -> Result<(), Absent> + Send + Sync>;

/// Why a call cannot be made.
#[derive(Clone, Copy)]
pub(crate) enum Absent {
    Library,
    Symbol,
}

/// How to learn which CUDA a library is for. It is asked only when someone wants to know.
pub(crate) trait CudaVersion: Send + Sync {
    fn release(&self, library: &Library) -> Option<Version>;

    fn major(&self, library: &Library) -> Option<u32> {
        Some(self.release(library)?.major)
    }
}

/// A loaded library. It is never closed or replaced.
pub struct Library {
    /// The open file. A library from `load_with` has none.
    pub(crate) handle: Option<Handle>,
    /// The other files that were opened for it. They close with it, if it is turned down.
    pub(crate) others: Vec<Handle>,
    /// Answers in place of the file's symbols.
    pub(crate) resolver: Option<Resolver>,
    pub(crate) guard: Option<Guard>,
    pub(crate) step: Step,
    path: Option<PathBuf>,
    pub(crate) cuda: Option<Box<dyn CudaVersion>>,
    pub(crate) warnings: Warnings,
}

/// A library's warnings. Once the library is in use the list is shared, so a later warning goes into a longer copy.
#[derive(Default)]
pub(crate) struct Warnings {
    pub(crate) list: Vec<String>,
    pub(crate) longer: OnceBox<Warnings>,
}

impl Warnings {
    pub(crate) fn longest(&self) -> &Self {
        self.longer.get().map_or(self, Self::longest)
    }
}

impl Library {
    /// The file that the system opened, or `None` after `load_with`.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// What chose it, for people to read: a variable's name, a step of the search, `load_from` or `load_with`.
    pub fn found_by(&self) -> &'static str {
        self.step.name()
    }

    /// Each reason why this library may fail later or may not be the one you meant, with what to do about it.
    /// Most libraries have none.
    pub fn warnings(&self) -> &[String] {
        &self.warnings.longest().list
    }

    /// The CUDA major version that this copy is for, such as 12, if anything tells it.
    pub fn cuda_major(&self) -> Option<u32> {
        self.cuda.as_ref()?.major(self)
    }

    /// The CUDA release that this copy came with, such as 12.9, if anything tells it.
    ///
    /// For the driver it is the newest that it can run. cuDNN, cuTENSOR and NCCL belong to no one release.
    /// Each call may read the files of the copy's installation.
    pub fn cuda_release(&self) -> Option<Version> {
        self.cuda.as_ref()?.release(self)
    }

    /// A library that has no symbols yet.
    pub(crate) fn new(step: Step) -> Self {
        let (others, warnings) = (Vec::new(), Warnings::default());
        Self { handle: None, others, resolver: None, guard: None, step, path: None, cuda: None, warnings }
    }

    /// The library in an open file. A file that lacks the entry point is closed again.
    pub(crate) fn of_file(handle: Handle, path: &Path, entry_point: &str, step: Step) -> Result<Self, Failure> {
        if handle.symbol(entry_point).is_none() {
            let reason = format!("it has no {entry_point}, so it is some other library, or too old");
            return Err(FailureKind::Unusable.because(reason));
        }
        // A relative entry of `LD_LIBRARY_PATH` gives a relative path.
        let path = if path.is_absolute() { Some(path) } else { handle.path(entry_point) };
        let path = path.and_then(|path| std::path::absolute(path).ok());
        Ok(Self { handle: Some(handle), path, ..Self::new(step) })
    }

    pub(crate) fn warn(&mut self, warnings: impl IntoIterator<Item = String>) {
        self.warnings.list.extend(warnings);
    }

    /// The address of a symbol, whatever the guard says of it.
    pub(crate) fn symbol(&self, name: &str) -> Option<Address> {
        match &self.resolver {
            Some(resolver) => Address::new(resolver(name).cast_mut()),
            None => self.handle.as_ref()?.symbol(name),
        }
    }
}

/// A guard that makes these symbols unavailable.
pub(crate) fn withholding(symbols: &'static [&'static str]) -> Option<Guard> {
    Some(Box::new(move |name| if symbols.contains(&name) { Err(Absent::Symbol) } else { Ok(()) }))
}

impl fmt::Debug for Library {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Library")
            .field("path", &self.path())
            .field("found_by", &self.found_by())
            .field("warnings", &self.warnings())
            .finish()
    }
}

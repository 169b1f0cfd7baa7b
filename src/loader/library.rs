//! A library that is open.

use super::attempt::{Failure, Rule};
use super::file;
use super::parts::Parts;
use super::system::{Address, Handle, Open};
use core::ffi::{c_int, c_void};
use core::fmt;
use std::path::{Path, PathBuf};

pub(crate) type Resolver = Box<dyn Fn(&str) -> *const c_void + Send + Sync>;

/// A loaded library. It is never closed or replaced.
pub struct Library {
    exports: Exports,
    rule: Rule,
    /// `None` where the system's loader chose the file.
    pub(crate) path: Option<PathBuf>,
    pub(crate) warnings: Vec<String>,
    parts: Vec<Handle>,
    /// Whether an export counts only if one of the parts has it too.
    asks_parts: bool,
    /// The other libraries that were opened for it. They close with it, if it is turned down.
    pub(crate) brought: Vec<Library>,
}

enum Exports {
    File { handle: Handle, entry_point: Address },
    Resolver(Resolver),
}

impl Library {
    /// The file that the system opened, or `None` after `load_with`.
    pub fn path(&self) -> Option<&Path> {
        match &self.exports {
            Exports::File { handle, entry_point } => self.path.as_deref().or_else(|| handle.path(*entry_point)),
            Exports::Resolver(_) => self.brought.first()?.path(),
        }
    }

    /// What chose it, for people to read: a variable's name, a step of the search, `load_from` or `load_with`.
    pub fn found_by(&self) -> &'static str {
        self.rule.name()
    }

    /// Each reason why this library may fail later, with what to do about it. Most libraries have none.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// A file that opens and lacks the entry point is closed again.
    pub(crate) fn open(path: &Path, how: Open, entry_point: &str, rule: Rule) -> Result<Self, Failure> {
        let handle = file::open(path, how)?;
        let lacks_it =
            || Failure::unusable(format!("it has no {entry_point}, so it is some other library, or too old"));
        let entry_point = handle.symbol(entry_point).ok_or_else(lacks_it)?;
        let library = Self::new(Exports::File { handle, entry_point }, rule);
        Ok(Self { path: path.is_absolute().then(|| path.into()), ..library })
    }

    pub(crate) fn from_resolver(resolver: Resolver, rule: Rule) -> Self {
        Self::new(Exports::Resolver(resolver), rule)
    }

    /// The same file, with `resolver` in place of its exports.
    pub(crate) fn answered_by(self, resolver: Resolver) -> Self {
        let library = Self::from_resolver(resolver, self.rule);
        Self { brought: vec![self], ..library }
    }

    fn new(exports: Exports, rule: Rule) -> Self {
        Self {
            exports,
            rule,
            path: None,
            warnings: Vec::new(),
            parts: Vec::new(),
            asks_parts: false,
            brought: Vec::new(),
        }
    }

    /// Opens the rest of its parts. A library that only `forwards` calls to them would end the process at a call
    /// whose part is missing, so such a function becomes unavailable.
    pub(crate) fn open_parts(&mut self, mut parts: Parts, forwards: bool) {
        parts.open_others();
        self.asks_parts = forwards && !parts.warnings.is_empty();
        self.parts = parts.handles;
        self.warnings.extend(parts.warnings);
    }

    /// The address that tells this file from another.
    pub(super) fn entry_point(&self) -> Option<Address> {
        match self.exports {
            Exports::File { entry_point, .. } => Some(entry_point),
            Exports::Resolver(_) => None,
        }
    }

    /// The number that one of its exports writes, if that succeeds.
    ///
    /// # Safety
    ///
    /// The export takes a pointer to an `int`, and returns 0 for success.
    pub(crate) unsafe fn ask(&self, name: &str) -> Option<u32> {
        let function =
            core::mem::transmute::<Address, unsafe extern "system" fn(*mut c_int) -> c_int>(self.symbol(name)?);
        let mut number = 0;
        (function(&mut number) == 0).then(|| number.try_into().ok())?
    }

    pub(crate) fn symbol(&self, name: &str) -> Option<Address> {
        match &self.exports {
            _ if self.asks_parts && self.parts.iter().all(|part| part.symbol(name).is_none()) => None,
            Exports::File { handle, .. } => handle.symbol(name),
            Exports::Resolver(resolver) => Address::new(resolver(name).cast_mut()),
        }
    }
}

// SAFETY: the one address that is kept is only compared, and passed to the system.
unsafe impl Send for Exports {}
// SAFETY: as above.
unsafe impl Sync for Exports {}

impl fmt::Debug for Library {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Library")
            .field("path", &self.path())
            .field("found_by", &self.found_by())
            .field("warnings", &self.warnings)
            .finish()
    }
}

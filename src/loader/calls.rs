//! What a module of bindings asks of its loader: the three ways to load, and the address of each symbol.

use super::attempt::Step;
use super::error::LoadError;
use super::library::{Absent, Library, Resolver};
use super::search::{Cause, Search};
use super::slot::Slot;
use super::state::Loader;
use super::system::Address;
use core::mem::{size_of, transmute_copy};
use core::sync::atomic::Ordering;
use std::path::Path;

impl Loader {
    /// Looks a symbol up and fills its slot. Every function calls this until its slot is filled.
    #[cold]
    #[inline(never)]
    pub(crate) fn resolve(&self, slot: &Slot, name: &str) -> Result<Address, Absent> {
        let found = self.look_up(slot, name);
        if let Ok(symbol) = found {
            slot.fill(symbol.as_ptr());
        }
        slot.get_unless_idle().map_or(found, Ok)
    }

    /// The library's own symbol, even if it has been replaced. It loads the library if need be.
    fn look_up(&self, slot: &Slot, name: &str) -> Result<Address, Absent> {
        if slot.is_missing.load(Ordering::Relaxed) {
            return Err(Absent::Symbol);
        }
        let library = match self.library.get() {
            Some(library) => library,
            None if self.search_failed.load(Ordering::Relaxed) => return Err(Absent::Library),
            None => self.load().map_err(|_| Absent::Library)?,
        };
        library.guard.as_ref().map_or(Ok(()), |guard| guard(name))?;
        let has_this_abi = match slot.majors() {
            // A library that cannot tell its major version yet is asked again at the next call.
            Some(majors) => majors.contains(&library.cuda_major().ok_or(Absent::Symbol)?),
            None => true,
        };
        let found = has_this_abi.then(|| library.symbol(name)).flatten();
        slot.is_missing.store(found.is_none(), Ordering::Relaxed);
        found.ok_or(Absent::Symbol)
    }

    pub(crate) fn load(&self) -> Result<&Library, LoadError> {
        if let Some(library) = self.library.get() {
            return Ok(library);
        }
        self.find().map(|library| self.choose(Box::new(library))).or_else(|error| {
            self.search_failed.store(true, Ordering::Relaxed);
            self.library.get().ok_or(error)
        })
    }

    #[inline]
    pub(crate) fn load_from(&self, path: &Path) -> Result<&Library, LoadError> {
        self.library.get().map_or(Ok(()), |earlier| Err(self.too_late(earlier)))?;
        let mut search = self.start()?;
        let found = self.open_file(&mut search, path, Step::LOAD_FROM);
        search
            .cause
            .get_or_insert(Cause::Chosen(format!("{} could not be loaded from the file given.", self.api.title)));
        self.insist_on(self.finish(search, found)?)
    }

    #[inline]
    pub(crate) fn load_with(&self, resolver: Resolver) -> Result<&Library, LoadError> {
        self.library.get().map_or(Ok(()), |earlier| Err(self.too_late(earlier)))?;
        self.finder.prepare();
        let mut library = Library::new(Step::Named("load_with"));
        library.resolver = Some(resolver);
        self.insist_on(self.finish(Search::new(self.api), Some(library))?)
    }

    /// Chooses a library that the user named, for whom it is an error if another came first.
    #[inline]
    fn insist_on(&self, ours: Library) -> Result<&Library, LoadError> {
        let ours = Box::new(ours);
        let (our_address, our_file) = (core::ptr::from_ref(&*ours), ours.path().map(Path::to_owned));
        let winner = self.choose(ours);
        // The file's own constructor may have called the crate, and so loaded that very file.
        let is_same_file = our_file.is_some() && our_file.as_deref() == winner.path();
        if core::ptr::eq(winner, our_address) || is_same_file {
            Ok(winner)
        } else {
            Err(self.too_late(winner))
        }
    }

    #[inline]
    fn too_late(&self, earlier: &Library) -> LoadError {
        let source = earlier.path().map_or("a closure".into(), Path::to_string_lossy);
        let message = format!("{} is already loaded, from {source}.", self.api.title);
        LoadError { is_already_loaded: true, ..LoadError::of(self.api, message) }
    }

    /// # Safety
    ///
    /// `Pointer` is the type of a pointer to the function `name`.
    #[inline]
    pub(crate) unsafe fn replace<Pointer>(&self, slot: &Slot, name: &str, new: Option<Pointer>) -> Option<Pointer> {
        const { assert!(size_of::<Option<Pointer>>() == size_of::<Option<Address>>()) };
        let new: Option<Address> = transmute_copy(&new);
        let symbol = self.look_up(slot, name).ok();
        // A slot that no call has filled yet stands for the library's symbol.
        let reached_before: Option<Address> = slot.swap(new).or(symbol);
        transmute_copy(&reached_before)
    }
}

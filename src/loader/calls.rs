//! What a module of bindings asks of its loader: the three ways to load, and the address of each export.

use super::attempt::Step;
use super::error::{Cause, LoadError};
use super::library::{Library, Resolver};
use super::search::Search;
use super::slot::Slot;
use super::state::Loader;
use super::system::Address;
use core::mem::{size_of, transmute_copy};
use core::sync::atomic::Ordering;
use std::path::Path;

/// Why a call cannot be made.
#[derive(Clone, Copy)]
pub(crate) enum Absent {
    Library,
    Symbol,
}

impl Loader {
    pub(crate) fn load(&self) -> Result<&Library, LoadError> {
        if let Some(library) = self.library.get() {
            return Ok(library);
        }
        match self.open(&mut |search| self.find(search)) {
            Ok(library) => Ok(self.choose(Box::new(library))),
            Err(error) => {
                self.search_failed.store(true, Ordering::Relaxed);
                self.library.get().ok_or(error)
            }
        }
    }

    pub(crate) fn load_from(&self, path: &Path) -> Result<&Library, LoadError> {
        let failed = || Cause::Chosen(format!("{} could not be loaded from the file given.", self.api.title));
        self.load_as_told(&mut |search| {
            self.can_open_files()?;
            self.open_file(search, path, Step::LOAD_FROM).ok_or_else(|| search.cause.take().unwrap_or_else(failed))
        })
    }

    pub(crate) fn load_with(&self, resolver: Resolver) -> Result<&Library, LoadError> {
        let mut resolver = Some(resolver);
        self.load_as_told(&mut |search| {
            let mut library = Library::new(search.entry_point, Step::Named("load_with"));
            library.resolver = resolver.take();
            Ok(library)
        })
    }

    /// The user has chosen, so it is an error if another library comes first.
    fn load_as_told(&self, way: &mut dyn FnMut(&mut Search) -> Result<Library, Cause>) -> Result<&Library, LoadError> {
        if let Some(earlier) = self.library.get() {
            return Err(self.too_late(earlier));
        }
        let ours = Box::new(self.open(way)?);
        let (our_place, our_file) = (core::ptr::from_ref(&*ours), ours.path().map(Path::to_owned));
        let winner = self.choose(ours);
        // The file's own constructor may have called the crate, and so loaded that very file.
        let is_same_file = our_file.is_some() && our_file.as_deref() == winner.path();
        if core::ptr::eq(winner, our_place) || is_same_file {
            Ok(winner)
        } else {
            Err(self.too_late(winner))
        }
    }

    fn too_late(&self, earlier: &Library) -> LoadError {
        let source = earlier.path().map_or("a closure".into(), Path::to_string_lossy);
        let message = format!("{} is already loaded, from {source}.", self.api.title);
        LoadError { is_already_loaded: true, ..self.error(Cause::Other(message)) }
    }

    /// The way that a call takes until its slot is filled. All functions share this one body.
    #[cold]
    #[inline(never)]
    pub(crate) fn resolve(&self, slot: &Slot, name: &str) -> Result<Address, Absent> {
        let found = self.look_up(slot, name);
        if let Ok(export) = found {
            slot.fill(export.as_ptr());
        }
        slot.get_unless_idle().map_or(found, Ok)
    }

    /// # Safety
    ///
    /// `Pointer` is the type of a pointer to the export.
    #[inline]
    pub(crate) unsafe fn replace<Pointer>(&self, slot: &Slot, name: &str, new: Option<Pointer>) -> Option<Pointer> {
        const { assert!(size_of::<Option<Pointer>>() == size_of::<Option<Address>>()) };
        let new: Option<Address> = transmute_copy(&new);
        let export = self.look_up(slot, name).ok();
        // A slot that no call has filled yet stands for the library's export.
        let reached_before: Option<Address> = slot.swap(new).or(export);
        transmute_copy(&reached_before)
    }

    /// The library's own export, whatever has replaced it.
    fn look_up(&self, slot: &Slot, name: &str) -> Result<Address, Absent> {
        if slot.is_missing.load(Ordering::Relaxed) {
            return Err(Absent::Symbol);
        }
        let library = match self.library.get() {
            Some(library) => library,
            None if self.search_failed.load(Ordering::Relaxed) => return Err(Absent::Library),
            None => self.load().map_err(|_| Absent::Library)?,
        };
        if !(library.can_be_called)() {
            return Err(Absent::Library);
        }
        let has_this_shape = match slot.series() {
            // A library that cannot tell its series yet is asked again at the next call.
            Some(series) => series.contains(&library.series().ok_or(Absent::Symbol)?),
            None => true,
        };
        let found = has_this_shape.then(|| library.symbol(name)).flatten();
        slot.is_missing.store(found.is_none(), Ordering::Relaxed);
        found.ok_or(Absent::Symbol)
    }
}

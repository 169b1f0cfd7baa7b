//! A module's library, and the look-up of each export in it.
//!
//! Nothing here waits for another thread. A fork, a library's constructor or another thread's
//! `dlopen` could leave a lock held for ever, so racing loads each open the file, and one wins.

use super::api::Api;
use super::attempt::{Failure, Rule};
use super::error::{Cause, LoadError};
use super::file::is_bare_name;
use super::library::{Library, Resolver};
use super::search::Search;
use super::slot::Slot;
use super::system::{self, Address};
use core::mem::{size_of, transmute_copy};
use core::sync::atomic::{fence, AtomicBool, Ordering};
use once_cell::race::OnceBox;
use std::path::Path;

/// Why a call cannot be made.
#[derive(Clone, Copy)]
pub(crate) enum Absent {
    Library,
    Symbol,
}

pub(crate) enum Source<'a> {
    Search,
    File(&'a Path),
    Resolver(Resolver),
}

pub(crate) struct Loader {
    api: &'static Api,
    library: OnceBox<Library>,
    /// What a search found before the module made its choice.
    ahead: OnceBox<Library>,
    /// Once set, calls fail without searching again.
    search_failed: AtomicBool,
}

impl Loader {
    pub(crate) const fn new(api: &'static Api) -> Self {
        Self { api, library: OnceBox::new(), ahead: OnceBox::new(), search_failed: AtomicBool::new(false) }
    }

    pub(crate) fn load(&'static self, source: Source<'_>) -> Result<&'static Library, LoadError> {
        let is_search = matches!(source, Source::Search);
        let too_late = |library| self.error(Cause::AlreadyLoaded(library), Search::new(self.api.entry_point));
        if let Some(library) = self.library.get() {
            return if is_search { Ok(library) } else { Err(too_late(library)) };
        }
        let ours = match self.open(source) {
            Ok(library) => Box::new(library),
            Err(error) if is_search => {
                self.search_failed.store(true, Ordering::Relaxed);
                return self.library.get().ok_or(error);
            }
            Err(error) => return Err(error),
        };
        let entry_point = ours.entry_point();
        let our_place: *const Library = &*ours;
        let winner = self.library.get_or_init(|| ours);
        self.wake_idle_slots();
        // The file's own constructor may have called the crate, and so loaded that very file.
        let is_same_file = entry_point.is_some() && entry_point == winner.entry_point();
        if is_search || is_same_file || core::ptr::eq(winner, our_place) {
            Ok(winner)
        } else {
            Err(too_late(winner))
        }
    }

    /// Puts the library that a search finds into the process, and leaves the choice open:
    /// `load_from` and `load_with` may still follow.
    pub(crate) fn open_ahead(&self) {
        if self.library.get().is_none() {
            let _ = self.ahead.get_or_try_init(|| self.open(Source::Search).map(Box::new));
        }
    }

    /// An export of the library that is chosen, or else of the one that was opened ahead.
    pub(crate) fn symbol_ahead(&self, name: &str) -> Option<Address> {
        self.library.get().or(self.ahead.get())?.symbol(name)
    }

    /// The way that a call takes until its slot is filled. All functions share this one body.
    #[cold]
    #[inline(never)]
    pub(crate) fn resolve(&'static self, slot: &Slot, name: &str) -> Result<Address, Absent> {
        let found = self.look_up(slot, name);
        match found {
            Ok(export) => slot.fill(export),
            Err(why) if self.api.is_optional() => {
                slot.make_idle();
                // Another thread may have loaded a library since, and have woken the slots too early for this one.
                fence(Ordering::SeqCst);
                if matches!(why, Absent::Library) && self.library.get().is_some() {
                    slot.wake();
                }
            }
            Err(_) => {}
        }
        slot.get_unless_idle().map_or(found, Ok)
    }

    /// The way that a call takes where having no library is the usual case, and so must be the cheap one.
    #[inline(always)]
    pub(crate) fn resolve_optional(&'static self, slot: &Slot, name: &str) -> Result<Address, Absent> {
        if slot.is_idle() {
            return Err(Absent::Symbol);
        }
        slot.get_unless_idle().map_or_else(|| self.resolve(slot, name), Ok)
    }

    /// # Safety
    ///
    /// `Pointer` is the type of a pointer to the export.
    #[inline]
    pub(crate) unsafe fn replace<Pointer>(
        &'static self,
        slot: &Slot,
        name: &str,
        new: Option<Pointer>,
    ) -> Option<Pointer> {
        const { assert!(size_of::<Option<Pointer>>() == size_of::<Option<Address>>()) };
        let own = self.look_up(slot, name).ok();
        transmute_copy(&slot.swap(transmute_copy(&new)).or(own))
    }

    #[cfg(feature = "log")]
    #[inline]
    pub(crate) fn module(&self) -> &'static str {
        self.api.module
    }

    /// The library's own export, whatever has replaced it.
    fn look_up(&'static self, slot: &Slot, name: &str) -> Result<Address, Absent> {
        if slot.is_missing.load(Ordering::Relaxed) {
            return Err(Absent::Symbol);
        }
        let library = match self.library.get() {
            Some(library) => library,
            None if self.search_failed.load(Ordering::Relaxed) => return Err(Absent::Library),
            None => self.load(Source::Search).map_err(|_| Absent::Library)?,
        };
        let mut has_this_shape = true;
        if slot.depends_on_the_major() {
            // A library that cannot tell its major yet is asked again at the next call.
            let major = self.api.major_of.and_then(|major_of| major_of(library)).ok_or(Absent::Symbol)?;
            has_this_shape = slot.is_for(major);
        }
        let found = has_this_shape.then(|| library.symbol(name)).flatten();
        slot.is_missing.store(found.is_none(), Ordering::Relaxed);
        found.ok_or(Absent::Symbol)
    }

    fn wake_idle_slots(&self) {
        fence(Ordering::SeqCst);
        self.api.optional_slots.iter().for_each(Slot::wake);
    }

    fn open(&self, source: Source<'_>) -> Result<Library, LoadError> {
        let api = self.api;
        api.finder.prepare();
        let mut search = Search::new(api.entry_point);
        let found = match source {
            Source::Resolver(resolver) => Ok(Library::from_resolver(resolver, Rule::Step("load_with"))),
            _ if !system::HAS_LOADER => Err(Cause::NoLoader),
            _ if api.needs_64_bits && usize::BITS != 64 => Err(Cause::Needs64Bits),
            Source::File(path) => self.open_file(&mut search, path, Rule::Step("load_from")).ok_or(Cause::File),
            Source::Search => match search.machine.variable(api.variable) {
                Some(path) => self.open_file(&mut search, &path, Rule::Variable(api.variable)).ok_or(Cause::Variable),
                None => api.finder.search(&mut search).ok_or_else(|| self.why_not_found(&search)),
            },
        };
        #[cfg(feature = "log")]
        crate::trace::search(api.module, &search.attempts, found.as_ref().ok());
        found.map_err(|cause| self.error(cause, search))
    }

    fn open_file(&self, search: &mut Search, path: &Path, rule: Rule) -> Option<Library> {
        if path.is_absolute() || is_bare_name(path) {
            return self.api.finder.open(search, path, rule);
        }
        // The working folder may change, and the library's parts are looked for by this path.
        let absolute = || {
            path.symlink_metadata()
                .and_then(|_| std::path::absolute(path))
                .map_err(|error| Failure::missing(error.to_string()))
        };
        let absolute = search.attempt(path, rule, absolute)?;
        self.api.finder.open(search, &absolute, rule)
    }

    fn why_not_found(&self, search: &Search) -> Cause {
        match self.api.finder.wheel() {
            _ if search.attempts.is_empty() && self.api.is_optional() => Cause::Other(self.api.advice.into()),
            _ if search.attempts.is_empty() => Cause::OtherSystem,
            Some(wheel) => Cause::NotFound(format!("{} or the wheel {wheel}", self.api.advice)),
            None => Cause::NotFound(self.api.advice.into()),
        }
    }

    /// An error about something other than the library's own file.
    pub(crate) fn explain(&self, message: String) -> LoadError {
        self.error(Cause::Other(message), Search::new(self.api.entry_point))
    }

    fn error(&self, cause: Cause, search: Search) -> LoadError {
        let Api { title, variable, .. } = *self.api;
        LoadError { title, variable, cause, ignored: search.machine.ignored(), attempts: search.attempts }
    }
}

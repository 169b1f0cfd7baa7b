//! An API's library: how it is loaded, and which one it is.
//!
//! Nothing here waits for another thread. A fork, a library's constructor or another thread's
//! `dlopen` could leave a lock held for ever, so racing loads each open the file, and one wins.

use super::attempt::Step;
use super::error::LoadError;
use super::file::{entry_at, is_soname};
use super::library::Library;
use super::search::{Api, Cause, Search};
use super::system;
use core::sync::atomic::AtomicBool;
use once_cell::race::OnceBox;
use std::path::Path;

/// Where an API's library is, and what opening it takes.
pub(crate) trait Finder: Sync {
    /// Tries each candidate in order. It tries none on a system that has no such library.
    fn search(&self, search: &mut Search) -> Option<Library>;

    /// Tries the file that the user chose, which is an absolute path or a soname.
    fn open(&self, search: &mut Search, file: &Path, step: Step) -> Option<Library> {
        search.try_file(file, step)
    }

    /// Runs before each load, whatever its source.
    fn prepare(&self) {}

    /// Runs after each load, whatever its source, and before any call can reach the library.
    fn complete(&self, _: &mut Library) {}

    /// Runs once calls can reach the library.
    fn announce(&self) {}
}

pub(crate) struct Loader {
    pub(crate) api: Api,
    pub(crate) finder: &'static dyn Finder,
    pub(crate) library: OnceBox<Library>,
    /// Once set, calls fail without searching again.
    #[cfg_attr(not(any(feature = "opencl", feature = "cuda", feature = "nvml")), allow(dead_code))]
    pub(super) search_failed: AtomicBool,
}

impl Loader {
    pub(crate) const fn new(api: Api, finder: &'static dyn Finder) -> Self {
        Self { api, finder, library: OnceBox::new(), search_failed: AtomicBool::new(false) }
    }

    /// Opens the file that the API's variable names, or else the one that its finder finds. It does not yet `choose` it.
    pub(crate) fn find(&self) -> Result<Library, LoadError> {
        let mut search = self.start()?;
        let variable = self.api.variable;
        let Some(path) = search.variable(variable) else {
            let found = self.finder.search(&mut search);
            return self.finish(search, found);
        };
        let found = self.open_file(&mut search, &path, Step::Variable(variable));
        search.cause.get_or_insert_with(|| Cause::Chosen(variable_failed(&self.api)));
        self.finish(search, found)
    }

    /// Starts a search, unless this program can open no file of the API.
    pub(crate) fn start(&self) -> Result<Search, LoadError> {
        let why_not = if !system::HAS_LOADER {
            "cannot be loaded: this target has no dynamic loader. Use load_with."
        } else if self.api.needs_64_bits && usize::BITS != 64 {
            "needs a 64-bit program."
        } else {
            self.finder.prepare();
            return Ok(Search::new(self.api));
        };
        Err(LoadError::of(self.api, format!("{} {why_not}", self.api.title)))
    }

    /// Opens a file that the user chose. A relative path is made absolute, since the working directory may change.
    pub(super) fn open_file(&self, search: &mut Search, path: &Path, step: Step) -> Option<Library> {
        if path.is_absolute() || is_soname(path) {
            return self.finder.open(search, path, step);
        }
        entry_at(path).map_err(|failure| search.record(path, step, failure)).ok()?;
        self.finder.open(search, &std::path::absolute(path).ok()?, step)
    }

    /// Ends a search. Its record becomes the library's warnings, or the error.
    pub(crate) fn finish(&self, mut search: Search, mut found: Option<Library>) -> Result<Library, LoadError> {
        if let Some(library) = &mut found {
            self.finder.complete(library);
            library.warn(search.warnings());
        }
        #[cfg(feature = "log")]
        crate::trace::search(self.api.log_target, &search.attempts, found.as_ref());
        found.ok_or_else(|| {
            let Api { title, advice, .. } = self.api;
            let cause = search.cause.take().unwrap_or_else(|| match search.attempts.is_empty() {
                true => Cause::Other(format!("{title} does not exist for this system ({}).", std::env::consts::OS)),
                false => Cause::NotFound(advice.into()),
            });
            LoadError { cause, search: Box::new(search), is_already_loaded: false }
        })
    }

    /// Makes this the API's library, unless another came first. It returns whichever is in use.
    pub(crate) fn choose(&self, library: Box<Library>) -> &Library {
        let winner = self.library.get_or_init(|| library);
        self.finder.announce();
        winner
    }
}

pub(crate) fn variable_failed(Api { variable, title, .. }: &Api) -> String {
    format!("{variable} is set, and {title} could not be loaded from it. Correct it, or unset it to search.")
}

//! An API's library: how it is loaded, and which one it is.
//!
//! Nothing here waits for another thread. A fork, a library's constructor or another thread's
//! `dlopen` could leave a lock held for ever, so racing loads each open the file, and one wins.

use super::attempt::{Failure, FailureKind, Step};
use super::error::{with_its_reason, Cause, LoadError};
use super::file::is_bare_name;
use super::library::Library;
use super::machine::Machine;
use super::search::Search;
use super::system;
use once_cell::race::OnceBox;
use std::path::Path;

/// What the loader needs to know of an API.
pub(crate) struct Api {
    #[cfg(feature = "log")]
    pub(crate) log_target: crate::trace::Target,
    /// As the middle of a sentence has it.
    pub(crate) title: &'static str,
    /// The environment variable that names the file.
    pub(crate) variable: &'static str,
    /// A symbol that every version of the library has.
    pub(crate) entry_point: &'static str,
    /// What to do if it is nowhere, as the start of a sentence.
    pub(crate) advice: &'static str,
    pub(crate) needs_64_bits: bool,
    pub(crate) finder: &'static dyn Finder,
}

/// Where a library is, and what opening it takes.
pub(crate) trait Finder: Sync {
    /// Tries each file in order. It tries none on a system that has no such library.
    fn search(&self, search: &mut Search) -> Option<Library>;

    /// Tries the file that the user chose, which is an absolute path or a bare name.
    fn open(&self, search: &mut Search, file: &Path, step: Step) -> Option<Library> {
        search.try_file(file, step)
    }

    /// Runs before each load, whatever its source.
    fn prepare(&self) {}

    /// Runs after each load, whatever its source, and before any call can reach the library.
    fn complete(&self, _: &mut Library) {}

    /// Runs once calls can reach it.
    fn announce(&self) {}
}

/// Why a search that has ended found nothing.
pub(crate) fn not_found(api: &Api, search: &mut Search) -> Cause {
    search.cause.take().unwrap_or_else(|| match search.attempts.is_empty() {
        true => Cause::Other(format!("{} does not exist for this system ({}).", api.title, std::env::consts::OS)),
        false => Cause::NotFound(api.advice.into()),
    })
}

pub(crate) fn variable_failed(Api { variable, title, .. }: &Api) -> String {
    format!("{variable} is set, and {title} could not be loaded from it. Correct it, or unset it to search.")
}

pub(crate) struct Loader {
    pub(crate) api: &'static Api,
    pub(crate) library: OnceBox<Library>,
    /// Once set, calls fail without searching again.
    #[cfg(any(feature = "opencl", feature = "cuda", feature = "nvml"))]
    pub(super) search_failed: core::sync::atomic::AtomicBool,
}

impl Loader {
    pub(crate) const fn new(api: &'static Api) -> Self {
        Self {
            api,
            library: OnceBox::new(),
            #[cfg(any(feature = "opencl", feature = "cuda", feature = "nvml"))]
            search_failed: core::sync::atomic::AtomicBool::new(false),
        }
    }

    /// Opens a library in some way, with what comes before and after every load. It leaves the choice open.
    pub(crate) fn open(
        &self,
        way: &mut dyn FnMut(&mut Search) -> Result<Library, Cause>,
    ) -> Result<Library, LoadError> {
        let (api, machine) = (self.api, Machine::default());
        api.finder.prepare();
        let mut search = Search::new(&machine, api.entry_point);
        let mut found = way(&mut search);
        let (attempts, ignored) = (search.attempts, machine.take_ignored());
        if let Ok(library) = &mut found {
            api.finder.complete(library);
            let damaged = attempts.iter().filter(|attempt| attempt.failure.kind == FailureKind::Unusable);
            let sentence =
                |attempt| format!("A copy was passed over. {}.", with_its_reason(attempt).trim_end_matches('.'));
            library.warnings.extend(damaged.map(sentence));
            library
                .warnings
                .extend(ignored.iter().filter(|ignored| !ignored.is_minor).map(|ignored| format!("{ignored}.")));
        }
        #[cfg(feature = "log")]
        crate::trace::search(api.log_target, &attempts, found.as_ref().ok());
        found.map_err(|cause| LoadError { attempts, ignored, ..self.error(cause) })
    }

    /// The usual way: the file that the API's variable names, or else the search.
    pub(crate) fn find(&self, search: &mut Search) -> Result<Library, Cause> {
        let Api { variable, finder, .. } = *self.api;
        self.can_open_files()?;
        let Some(path) = search.machine.variable(variable) else {
            return finder.search(search).ok_or_else(|| not_found(self.api, search));
        };
        self.open_file(search, &path, Step::Variable(variable))
            .ok_or_else(|| search.cause.take().unwrap_or(Cause::Chosen(variable_failed(self.api))))
    }

    pub(crate) fn can_open_files(&self) -> Result<(), Cause> {
        let title = self.api.title;
        if !system::HAS_LOADER {
            Err(Cause::Other(format!("{title} cannot be loaded: this target has no dynamic loader. Use load_with.")))
        } else if self.api.needs_64_bits && usize::BITS != 64 {
            Err(Cause::Other(format!("{title} needs a 64-bit program.")))
        } else {
            Ok(())
        }
    }

    pub(super) fn open_file(&self, search: &mut Search, path: &Path, step: Step) -> Option<Library> {
        if path.is_absolute() || is_bare_name(path) {
            return self.api.finder.open(search, path, step);
        }
        // The working folder may change, and the library's parts are looked for by this path.
        let absolute = || {
            path.symlink_metadata()
                .and_then(|_| std::path::absolute(path))
                .map_err(|error| Failure::missing(error.to_string()))
        };
        let absolute = search.attempt(path, step, absolute)?;
        self.api.finder.open(search, &absolute, step)
    }

    /// Makes this the API's library, unless another came first. It gives the one that is.
    pub(crate) fn choose(&self, library: Box<Library>) -> &Library {
        let winner = self.library.get_or_init(|| library);
        self.api.finder.announce();
        winner
    }

    pub(crate) fn error(&self, cause: Cause) -> LoadError {
        let Api { title, variable, .. } = *self.api;
        LoadError { title, variable, cause, attempts: Vec::new(), ignored: Vec::new(), is_already_loaded: false }
    }
}

//! Finds a library that comes with NVIDIA's driver: the CUDA driver itself, or NVML.

use super::contents::is_same_release;
use super::folders::{files_beside, is_named};
use crate::loader::attempt::{Failure, Step};
use crate::loader::file::{self, is_soname, name_of};
use crate::loader::library::Library;
use crate::loader::search::Search;
use crate::loader::state::Finder;
use crate::loader::system::Handle;
use crate::loader::{elf, process};
use std::path::Path;

pub(crate) struct WithTheDriver {
    /// The library's soname, or on Windows its DLL's name.
    pub(crate) name: &'static str,
    /// Patterns for the files that the library opens later by their sonames. Not every release has each.
    pub(crate) parts: &'static [&'static str],
    /// Adds what is particular to this library.
    pub(crate) complete: fn(&mut Library),
}

impl Finder for WithTheDriver {
    #[cfg(windows)]
    fn search(&self, search: &mut Search) -> Option<Library> {
        let (entry_point, step) = (search.api.entry_point, Step::Named("System32"));
        search.try_with(Path::new(self.name), step, &|name| {
            let handle = Handle::open_with(name, libloading::os::windows::LOAD_LIBRARY_SEARCH_SYSTEM32);
            Library::of_file(handle.map_err(|reason| file::not_opened(name, reason))?, name, entry_point, step)
        })
    }

    #[cfg(not(windows))]
    fn search(&self, search: &mut Search) -> Option<Library> {
        super::unix::search(self, self.name, search)
    }

    fn open(&self, search: &mut Search, path: &Path, step: Step) -> Option<Library> {
        // Where the system loader finds the library, it will find the parts too.
        if is_soname(path) {
            return search.try_file(path, step);
        }
        let entry_point = search.api.entry_point;
        let mut library = search.try_with(path, step, &|path| {
            Library::of_file(open_with_dependencies(path, DEEPEST_DEPENDENCY)?, path, entry_point, step)
        })?;
        // Once a file is loaded, the system loader answers its soname with that file.
        for pattern in self.parts {
            for part in files_beside(path, pattern) {
                match file::check(&part).and_then(|()| file::open(&part)) {
                    Ok(handle) => library.others.push(handle),
                    Err(failure) => library.warn(Some(part_warning(&part_failed(&part, &failure)))),
                }
            }
        }
        Some(library)
    }

    fn complete(&self, library: &mut Library) {
        library.warn(library.path().and_then(stub_warning));
        library.warn(library.path().and_then(|path| second_copy_warning(self.name, path)));
        (self.complete)(library);
    }
}

/// This limit ends a cycle of `DT_NEEDED` entries.
const DEEPEST_DEPENDENCY: u32 = 6;

/// Opens a file, after its `DT_NEEDED` entries in the same folder if it fails without them. A Jetson's driver has
/// such dependencies, which the system loader does not find unless it knows the folder.
fn open_with_dependencies(path: &Path, depth: u32) -> Result<Handle, Failure> {
    file::open(path).or_else(|failure| {
        let needed = (depth > 0).then(|| elf::needed(path)).ok_or(failure)?;
        let beside = needed.iter().map(|name| path.with_file_name(name)).filter(|file| file::check(file).is_ok());
        // Once the library is open, it keeps these open itself.
        let _dependencies: Vec<_> = beside.map(|file| open_with_dependencies(&file, depth - 1)).collect();
        file::open(path)
    })
}

pub(crate) fn part_failed(part: &Path, failure: &Failure) -> String {
    format!("its part {} failed: {}", name_of(part), failure.reason)
}

pub(crate) fn part_warning(problem: &str) -> String {
    format!("Some calls may fail, because {problem}. Keep all files of one release together.")
}

fn second_copy_warning(name: &str, path: &Path) -> Option<String> {
    let first = process::loaded_libraries().into_iter().find(|other| is_named(&other.name, name))?;
    (!is_same_release(path, &first.path)).then(|| {
        format!(
            "The process had loaded another {name} before this one, and other libraries use that: {}. \
             Name the same file for both, or choose this one before anything else loads CUDA.",
            first.path.display()
        )
    })
}

fn stub_warning(path: &Path) -> Option<String> {
    let targets =
        core::iter::successors(Some(path.to_owned()), |link| Some(link.with_file_name(link.read_link().ok()?)));
    let is_a_stub = targets.take(8).any(|file| file.parent().is_some_and(|folder| folder.ends_with("stubs")));
    let path = path.display();
    is_a_stub.then(|| {
        format!("{path} is the toolkit's stub, and every call to it fails. Take its folder off the library path.")
    })
}

//! Finds the libraries that come with NVIDIA's driver.

use super::contents::is_same_release;
use super::folders::{is_named, link_target};
use super::parts::{PartNames, Parts};
use crate::loader::attempt::{Failure, Step};
use crate::loader::file::{self, is_bare_name};
use crate::loader::library::Library;
use crate::loader::search::Search;
use crate::loader::state::Finder;
use crate::loader::system::Handle;
use crate::loader::{binary, process, trust};
use std::path::Path;

/// Where some systems keep the driver without telling their loader. A `compat` folder is never among
/// them, because its library must match the kernel's module.
#[cfg(not(windows))]
const FOLDERS: &[&str] = &[
    WSL,
    // NixOS
    "/run/opengl-driver/lib",
    // Google's Kubernetes Engine, and older container runtimes
    "/usr/local/nvidia/lib64",
    "/usr/local/nvidia/lib",
    // Apptainer and Singularity
    "/.singularity.d/libs",
    // Google Colab
    "/usr/lib64-nvidia",
    // Jetson
    "/usr/lib/aarch64-linux-gnu/nvidia",
    "/usr/lib/aarch64-linux-gnu/tegra",
];

#[cfg(not(windows))]
const WSL: &str = "/usr/lib/wsl/lib";

pub(super) struct WithTheDriver {
    /// It is empty on a system that has no CUDA.
    pub(super) name: &'static str,
    pub(super) parts: PartNames,
    /// Adds what is particular to this library.
    pub(super) complete: fn(&mut Library),
}

impl Finder for WithTheDriver {
    fn search(&self, search: &mut Search) -> Option<Library> {
        let name = Path::new(self.name);
        if self.name.is_empty() {
            return None;
        }
        #[cfg(windows)]
        return from_system32(search, name);
        #[cfg(not(windows))]
        self.of_the_systems_loader(search, name).or_else(|| {
            FOLDERS.iter().find_map(|folder| {
                let file = search.machine.system_path(folder).join(name);
                self.open(search, &file, Step::Fixed { name: "the usual folders", folders: folder })
            })
        })
    }

    fn open(&self, search: &mut Search, path: &Path, step: Step) -> Option<Library> {
        // Where the system's loader finds the driver, it will find the parts too.
        if is_bare_name(path) {
            return search.try_file(path, step);
        }
        let entry_point = search.entry_point;
        search.try_with(path, step, &|path| {
            let mut parts = Parts::find(path, &self.parts, None, false)?;
            let mut library =
                Library::of_file(open_with_its_links(path, MOST_LINKS_IN_A_ROW)?, path, entry_point, step)?;
            parts.open_vital(&mut library)?;
            parts.open_others(&mut library);
            Ok(library)
        })
    }

    fn complete(&self, library: &mut Library) {
        if let Some(path) = library.path() {
            let warnings = [stub_warning(path), self.second_copy_warning(path)];
            library.warnings.extend(warnings.into_iter().flatten());
        }
        (self.complete)(library);
    }
}

impl WithTheDriver {
    #[cfg(not(windows))]
    fn of_the_systems_loader(&self, search: &mut Search, name: &Path) -> Option<Library> {
        let mut library = search.try_file(name, Step::SYSTEM_LOADER)?;
        let of_wsl = search.machine.system_path(WSL).join(name);
        if of_wsl.is_file() && library.path().is_some_and(|path| !is_same_release(path, &of_wsl)) {
            library.warnings.push(format!(
                "Under WSL only {} reaches the GPU, and the system's loader prefers another file. \
                 Remove the driver for Linux, or put {WSL} first in LD_LIBRARY_PATH.",
                of_wsl.display()
            ));
        }
        Some(library)
    }

    fn second_copy_warning(&self, path: &Path) -> Option<String> {
        let first = process::loaded_libraries().into_iter().find(|other| is_named(&other.name, self.name))?;
        (!is_same_release(path, &first.path)).then(|| {
            format!(
                "The process had loaded another {} before this one, and other libraries use that: {}. \
                 Name the same file for both, or choose this one before anything else loads CUDA.",
                self.name,
                first.path.display()
            )
        })
    }
}

/// It ends a circle of links.
const MOST_LINKS_IN_A_ROW: u32 = 6;

/// A Jetson's driver is linked to files beside it, which the system's loader does not find unless it knows the folder.
fn open_with_its_links(path: &Path, depth: u32) -> Result<Handle, Failure> {
    file::open(path).or_else(|failure| {
        let names = binary::linked_names(path).filter(|_| depth > 0).ok_or(failure)?;
        let beside = names.iter().map(|name| path.with_file_name(name));
        let usable = beside.filter(|link| file::check(link).and_then(|()| trust::check(link, path)).is_ok());
        // Once the file is open, it keeps these open itself.
        let _links: Vec<_> = usable.map(|link| open_with_its_links(&link, depth - 1)).collect();
        file::open(path)
    })
}

fn stub_warning(path: &Path) -> Option<String> {
    let real = link_target(path);
    let is_in_stubs = |file: &Path| file.parent().is_some_and(|folder| folder.ends_with("stubs"));
    (is_in_stubs(path) || real.as_deref().is_some_and(is_in_stubs)).then(|| {
        format!(
            "{} is the toolkit's stub, and every call to it fails. Take its folder off the library path.",
            path.display()
        )
    })
}

#[cfg(windows)]
fn from_system32(search: &mut Search, name: &Path) -> Option<Library> {
    let (entry_point, step) = (search.entry_point, Step::Named("System32"));
    search.attempt(name, step, || {
        let handle = Handle::open_with(name, libloading::os::windows::LOAD_LIBRARY_SEARCH_SYSTEM32);
        Library::of_file(handle.map_err(|reason| file::failure_of(name, reason))?, name, entry_point, step)
    })
}

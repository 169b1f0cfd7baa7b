//! Finds the libraries that come with NVIDIA's driver.

use super::api::Finder;
use super::attempt::Rule;
use super::file::is_bare_name;
use super::library::Library;
use super::parts::{Part, Parts};
use super::search::Search;
use super::system::Open;
use std::path::Path;

/// Where some systems keep the driver without telling their loader. A `compat` folder is never among
/// them, because its library must match the kernel's module.
const FOLDERS: &[&str] = &[
    // WSL
    "/usr/lib/wsl/lib",
    // NixOS
    "/run/opengl-driver/lib",
    // Google's Kubernetes Engine, and older container runtimes
    "/usr/local/nvidia/lib64",
    "/usr/local/nvidia/lib",
    // Apptainer and Singularity
    "/.singularity.d/libs",
];

pub(crate) struct WithTheDriver {
    /// It is empty on a system that has no CUDA.
    pub(crate) name: &'static str,
    pub(crate) parts: &'static [Part],
}

impl Finder for WithTheDriver {
    fn search(&self, search: &mut Search) -> Option<Library> {
        let name = Path::new(self.name);
        if self.name.is_empty() {
            return None;
        }
        if cfg!(windows) {
            return search.try_file(name, Open::System32, Rule::Step("System32"));
        }
        search.try_name(name, Rule::SYSTEM_LOADER).or_else(|| {
            FOLDERS.iter().find_map(|folder| {
                let file = search.machine.system_path(folder).join(name);
                self.open(search, &file, Rule::Fixed { step: "the usual folders", folders: folder })
            })
        })
    }

    fn open(&self, search: &mut Search, file: &Path, rule: Rule) -> Option<Library> {
        // Where the system's loader finds the driver, it will find the parts too.
        if is_bare_name(file) {
            return search.try_name(file, rule);
        }
        let entry_point = search.entry_point;
        search.attempt(file, rule, || {
            let mut library = Library::open(file, Open::Named, entry_point, rule)?;
            let mut parts = Parts::find(file, self.parts, None)?;
            parts.refuse_another_release(false)?;
            parts.open_required()?;
            library.open_parts(parts, false);
            Ok(library)
        })
    }
}

//! Where the libraries that come with NVIDIA's driver are, on any system but Windows.

use super::contents::is_same_release;
use super::folders::expand;
use crate::loader::attempt::Step;
use crate::loader::file::DISTRIBUTION_FOLDERS;
use crate::loader::library::Library;
use crate::loader::search::Search;
use crate::loader::state::Finder;
use std::path::Path;

/// Where some systems keep the driver without telling their loader. A `compat` folder is never among
/// them, because its library must match the kernel's module.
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
    // Flatpak
    "/usr/lib/*-linux-gnu/GL/nvidia-*/lib",
    // Snap
    "/var/lib/snapd/lib/gl",
];

const WSL: &str = "/usr/lib/wsl/lib";

/// Asks the system loader for the soname `name`, and then has `finder` open it in each fixed folder.
pub(super) fn search(finder: &impl Finder, name: &str, search: &mut Search) -> Option<Library> {
    if cfg!(target_vendor = "apple") {
        return None;
    }
    let root = search.fixed_path("/");
    if let Some(mut library) = search.try_file(Path::new(name), Step::SYSTEM_LOADER) {
        library.warn(wsl_warning(&library, &search.fixed_path(WSL).join(name)));
        return Some(library);
    }
    DISTRIBUTION_FOLDERS.iter().chain(FOLDERS).find_map(|folders| {
        let step = Step::Fixed { name: "the usual folders", folders };
        expand(&root, folders).iter().find_map(|folder| finder.open(search, &folder.join(name), step))
    })
}

fn wsl_warning(library: &Library, of_wsl: &Path) -> Option<String> {
    (of_wsl.is_file() && !is_same_release(library.path()?, of_wsl)).then(|| {
        format!(
            "Under WSL only {} reaches the GPU, and the system's loader prefers another file. \
             Remove the driver for Linux, or put {WSL} first in LD_LIBRARY_PATH.",
            of_wsl.display()
        )
    })
}

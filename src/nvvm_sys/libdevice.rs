//! Finds the libdevice that belongs to a libNVVM.

use crate::nvidia::folders::{expand, symlink_target};
use crate::toolkit::layouts::{Patterns, TOOLKIT};
use crate::toolkit::search::installation::root_of;
use crate::toolkit::search::places::guessed_folders;
use crate::Library;
use std::path::{Path, PathBuf};

/// Where libdevice is, below the folder that has libNVVM's `lib64` or `bin`.
const LIBDEVICE: Patterns = &[
    "libdevice",
    "nvvm/libdevice",
    "",
    // conda's cudatoolkit 11
    "lib",
    "bin",
    // Debian
    "lib/nvidia-cuda-toolkit/libdevice",
    "usr/lib/nvidia-cuda-toolkit/libdevice",
    // Fedora
    "share/nvcc",
    "usr/share/nvcc",
];

/// The error is a message for the user.
pub(super) fn of(nvvm: &Library) -> Result<PathBuf, String> {
    let file = nvvm.path().ok_or("This libNVVM came from load_with, so it has no installation with a libdevice.")?;
    let of_target = symlink_target(file).and_then(|target| beside(&target));
    of_target.or_else(|| beside(file)).ok_or_else(|| {
        format!(
            "The installation of {} has no libdevice. Install the whole CUDA toolkit, or the wheel \
             nvidia-nvvm (for CUDA 12, nvidia-cuda-nvcc-cu12).",
            file.display()
        )
    })
}

fn beside(library: &Path) -> Option<PathBuf> {
    let folder = library.parent()?;
    let folders = guessed_folders(root_of(folder, TOOLKIT).unwrap_or(folder), LIBDEVICE);
    folders.iter().flat_map(|folder| expand(folder, "libdevice.*.bc")).find(|file| file.is_file())
}

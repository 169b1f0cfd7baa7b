//! Finds the libdevice that belongs to a libNVVM.

use super::list::layouts::{self, LIBDEVICE, TOOLKIT};
use crate::loader::machine::Machine;
use crate::loader::trust;
use crate::nvidia::folders::{entries, link_target};
use crate::Library;
use std::path::{Path, PathBuf};

/// The error is a message for the user.
pub(crate) fn of(nvvm: &Library) -> Result<PathBuf, String> {
    let file = nvvm.path().ok_or("This libNVVM came from load_with, so it has no installation with a libdevice.")?;
    let of_target = link_target(file).and_then(|target| beside(&target));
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
    let root = layouts::root_of(folder, TOOLKIT).unwrap_or(folder);
    let folders = layouts::folders(&Machine::default(), root, LIBDEVICE, &[]);
    let mut files = folders.iter().flat_map(|folder| entries(folder, "libdevice.*.bc"));
    files.find(|file| file.is_file() && trust::check(file, library).is_ok())
}

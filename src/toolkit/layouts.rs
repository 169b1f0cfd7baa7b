//! Which folders each kind of installation has.

use crate::loader::file::name_of;
use crate::nvidia::folders::expand;
use std::path::{Path, PathBuf};

/// Folders below a root. `{}` stands for each of the names that the caller gives. A name with a `*`
/// stands for every entry that matches it, highest version first.
pub(crate) type Patterns = &'static [&'static str];

pub(crate) const fn by_system(linux: Patterns, windows: Patterns) -> Patterns {
    if cfg!(windows) {
        windows
    } else {
        linux
    }
}

pub(crate) const ROOT_ITSELF: Patterns = &[""];

/// The libraries in a site-packages, where `{}` is a wheel's own folder. From CUDA 13 on, most wheels share one.
/// On Windows, a DLL for another processor fails to open, and is passed over.
pub(crate) const WHEELS: Patterns = by_system(
    &["nvidia/cu1*/lib", "nvidia/{}/lib", "torch/lib", "cutensor/lib"],
    &[
        "nvidia/cu1*/bin/x64",
        "nvidia/cu1*/bin/x86_64",
        "nvidia/cu1*/bin/arm64",
        "nvidia/cu1*/bin",
        "nvidia/{}/bin/x64",
        "nvidia/{}/bin/x86_64",
        "nvidia/{}/bin/arm64",
        "nvidia/{}/bin",
        "torch/lib",
        "cutensor/bin",
        "cutensor/lib",
    ],
);

pub(crate) const CONDA: Patterns =
    by_system(&["lib"], &["Library/bin/x64", "Library/bin/x86_64", "Library/bin/arm64", "Library/bin", "bin"]);

/// cuDNN's installer for Windows has a folder for each CUDA, as bin\12.9.
pub(crate) const TOOLKIT: Patterns = by_system(
    if cfg!(target_arch = "aarch64") {
        &["lib64", "lib", "targets/sbsa-linux/lib", "targets/aarch64-linux/lib", "lib/aarch64-linux-gnu"]
    } else {
        &["lib64", "lib", "targets/x86_64-linux/lib", "lib/x86_64-linux-gnu"]
    },
    &["bin/x64", "bin/x86_64", "bin/arm64", "bin", "bin/1*/x64", "bin/1*"],
);

/// The parts of the HPC SDK beside its toolkit. The second has a folder for each library.
pub(crate) const SDK_PARTS: [(&str, Patterns); 2] = [("math_libs", TOOLKIT), ("comm_libs", &["{}/lib64", "{}/lib"])];

/// Toolkits, below `/` or `%ProgramFiles%`.
pub(crate) const DEFAULT_TOOLKITS: Patterns =
    by_system(&["usr/local/cuda", "usr/local/cuda-*", "opt/cuda"], &["NVIDIA GPU Computing Toolkit/CUDA/v*"]);

/// The packages of a Python's environment or installation, where `{}` is such as `python3.13`.
/// A distribution's pip installs below `local`, and Debian's `python3` serves every version.
pub(crate) const SITES: Patterns = by_system(
    &[
        "local/lib/{}/site-packages",
        "local/lib/{}/dist-packages",
        "local/lib64/{}/site-packages",
        "lib/{}/site-packages",
        "lib/{}/dist-packages",
        "lib/python3/dist-packages",
        "lib64/{}/site-packages",
    ],
    &["Lib/site-packages"],
);

/// The names of a Python's folder, whatever its version.
pub(crate) const ANY_PYTHON: Patterns = by_system(&["python3*", "pypy3*"], &["Python3*"]);

/// The folders that `layout` has below `root`. Those with no `*` in their pattern may not exist.
pub(crate) fn folders(root: &Path, layout: Patterns, names: &[&str]) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for pattern in layout {
        match pattern.split_once("{}") {
            Some((start, end)) => {
                names.iter().for_each(|name| folders.extend(expand(root, &format!("{start}{name}{end}"))))
            }
            None => folders.extend(expand(root, pattern)),
        }
    }
    folders
}

/// The HPC SDK has `cuda/12.4`, `math_libs/12.4` and `comm_libs/12.4/nccl` side by side, and the
/// same with no version. Given either form of the first, this gives the SDK's folder and the version.
pub(crate) fn hpc_sdk_of(toolkit: &Path) -> Option<(&Path, &str)> {
    let parent = toolkit.parent()?;
    match (name_of(parent), name_of(toolkit)) {
        (_, "cuda") => Some((parent, "")),
        ("cuda", version) => Some((parent.parent()?, version)),
        _ => None,
    }
}

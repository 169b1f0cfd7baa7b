//! Which folders each kind of installation has.

use super::listing::entries_matching;
use crate::loader::file::name_of;
use crate::loader::machine::Machine;
use crate::nvidia::folders::matches;
use std::path::{Path, PathBuf};

/// Folders below a root. `{}` stands for each of the names that the caller gives. A name with a `*`
/// stands for every entry that matches it, highest version first.
pub(crate) type Patterns = &'static [&'static str];

const fn by_system(linux: Patterns, windows: Patterns) -> Patterns {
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

/// The libraries of one part of an installation: of a wheel's folder, or of a toolkit's `nvvm`.
pub(crate) const TREE: Patterns = by_system(&["lib64", "lib"], &["bin/x64", "bin/x86_64", "bin/arm64", "bin", "lib64"]);

/// Toolkits and conda have the headers in one of these, and Debian in the last.
pub(crate) const HEADERS: Patterns = by_system(
    if cfg!(target_arch = "aarch64") {
        &["include", "targets/sbsa-linux/include", "targets/aarch64-linux/include", "usr/include"]
    } else {
        &["include", "targets/x86_64-linux/include", "usr/include"]
    },
    &["include", "Library/include", "Library/include/targets/x64"],
);

/// Where libdevice is, below the folder that has libNVVM's `lib64` or `bin`.
#[cfg(feature = "nvvm")]
pub(crate) const LIBDEVICE: Patterns = &[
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

/// A checkout of a library's source that has been built, as NCCL's often is.
pub(crate) const BUILD_TREE: Patterns = &["build/lib"];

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

/// The packages that `pip install --user` puts below the user's base.
pub(crate) const USER_SITES: Patterns =
    by_system(&["lib/{}/site-packages", "lib64/{}/site-packages"], &["{}/site-packages"]);

/// The folders that `layout` has below `root`. Those with no `*` in their pattern may not exist.
pub(crate) fn folders(machine: &Machine, root: &Path, layout: Patterns, names: &[&str]) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for pattern in layout {
        match pattern.split_once("{}") {
            Some((start, end)) => {
                folders.extend(names.iter().flat_map(|name| expand(machine, root, &format!("{start}{name}{end}"))));
            }
            None => folders.extend(expand(machine, root, pattern)),
        }
    }
    folders
}

fn expand(machine: &Machine, root: &Path, pattern: &str) -> Vec<PathBuf> {
    let mut folders = vec![root.to_path_buf()];
    for part in pattern.split_terminator('/') {
        for folder in core::mem::take(&mut folders) {
            if part.contains('*') {
                folders.extend(entries_matching(machine, &folder, part));
            } else {
                folders.push(folder.join(part));
            }
        }
    }
    folders
}

/// The reverse of `folders`: the root below which `layout` has this folder. The longest pattern counts.
pub(crate) fn root_of(folder: &Path, layout: Patterns) -> Option<&Path> {
    let root_by = |pattern: &&str| {
        let mut root = folder;
        for part in pattern.rsplit('/') {
            root = root.parent().filter(|_| part == "{}" || matches(part, name_of(root)))?;
        }
        Some(root)
    };
    layout.iter().filter_map(root_by).min_by_key(|root| root.as_os_str().len())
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

//! The installation that a library's folder belongs to.

use super::libraries::ALL;
use crate::loader::file::name_of;
use crate::nvidia::folders::matches;
use crate::toolkit::layouts::{by_system, Patterns, CONDA, TOOLKIT, WHEELS};
use std::path::Path;

/// The libraries of one part of an installation: of a wheel's folder, or of a toolkit's `nvvm`.
pub(super) const TREE: Patterns = by_system(&["lib64", "lib"], &["bin/x64", "bin/x86_64", "bin/arm64", "bin", "lib64"]);

/// Toolkits and conda have the headers in one of these, and Debian in the last.
pub(crate) const HEADERS: Patterns = by_system(
    if cfg!(target_arch = "aarch64") {
        &["include", "targets/sbsa-linux/include", "targets/aarch64-linux/include", "usr/include"]
    } else {
        &["include", "targets/x86_64-linux/include", "usr/include"]
    },
    &["include", "Library/include", "Library/include/targets/x64"],
);

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Installation<'a> {
    /// A site-packages, whose wheels may be for several CUDAs.
    Wheels(&'a Path),
    /// A toolkit, a conda environment, a distribution's `/usr`, or a plain folder.
    Prefix(&'a Path),
}

impl<'a> Installation<'a> {
    pub(crate) fn of(folder: &'a Path) -> Self {
        let above_own_tree = |tree: &'a Path| {
            let name = ALL.iter().find_map(|library| library.own_tree.filter(|name| tree.ends_with(name)))?;
            tree.ancestors().nth(name.split('/').count())
        };
        if let Some(above) = root_of(folder, TREE).and_then(above_own_tree) {
            return root_of(above, &["nvidia/{}"]).map_or(Self::Prefix(above), Self::Wheels);
        }
        let prefix = || root_of(folder, TOOLKIT).or(root_of(folder, CONDA)).unwrap_or(folder);
        root_of(folder, WHEELS).map_or_else(|| Self::Prefix(prefix()), Self::Wheels)
    }

    pub(crate) fn root(self) -> &'a Path {
        let (Self::Wheels(root) | Self::Prefix(root)) = self;
        root
    }

    /// The folders below its root that have libraries.
    pub(super) fn layout(self) -> Patterns {
        match self {
            Self::Wheels(_) => WHEELS,
            Self::Prefix(_) => TOOLKIT,
        }
    }
}

/// The reverse of `layouts::folders`: the root below which `layout` has this folder. The longest pattern counts.
pub(crate) fn root_of(folder: &Path, layout: Patterns) -> Option<&Path> {
    let root_by = |pattern: &&str| {
        let mut root = folder;
        for component in pattern.rsplit('/') {
            root = root.parent().filter(|_| component == "{}" || matches(component, name_of(root)))?;
        }
        Some(root)
    };
    layout.iter().filter_map(root_by).min_by_key(|root| root.as_os_str().len())
}

//! The installation that a library's folder belongs to.

use super::layouts::{self, Patterns, CONDA, TOOLKIT, TREE, WHEELS};
use crate::toolkit::generated;
use std::path::Path;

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
            let name =
                generated::ALL.iter().find_map(|library| library.own_tree.filter(|name| tree.ends_with(name)))?;
            tree.ancestors().nth(name.split('/').count())
        };
        if let Some(above) = layouts::root_of(folder, TREE).and_then(above_own_tree) {
            return layouts::root_of(above, &["nvidia/{}"]).map_or(Self::Prefix(above), Self::Wheels);
        }
        let prefix = || layouts::root_of(folder, TOOLKIT).or(layouts::root_of(folder, CONDA)).unwrap_or(folder);
        layouts::root_of(folder, WHEELS).map_or_else(|| Self::Prefix(prefix()), Self::Wheels)
    }

    pub(crate) fn root(self) -> &'a Path {
        let (Self::Wheels(root) | Self::Prefix(root)) = self;
        root
    }

    /// The folders below its root that have libraries.
    pub(crate) fn layout(self) -> Patterns {
        match self {
            Self::Wheels(_) => WHEELS,
            Self::Prefix(_) => TOOLKIT,
        }
    }
}

//! The columns of the table in `libraries.rs`. `cargo xtask` compiles both files too, to compare them with real wheels.

#![allow(unreachable_pub)]

use crate::toolkit::names::{FileName, ForCuda, Names};
use core::ops::Range;

/// A library of the search, named after its feature.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Component {
    Cublas,
    Cublaslt,
    /// The CUDA runtime.
    Cudart,
    Cudnn,
    Cufft,
    Cufile,
    Cupti,
    Curand,
    Cusolver,
    Cusparse,
    Cutensor,
    Nccl,
    Nvjitlink,
    Nvrtc,
    Nvvm,
}

#[derive(Clone)]
pub struct Description {
    pub component: Component,
    pub names: Names,
    /// What to install if it is nowhere, besides its wheel, as the start of a sentence.
    pub advice: &'static str,
    /// A folder of an installation that has this library in a `lib64` or `bin` of its own.
    pub own_tree: Option<&'static str>,
    /// The folders that it may have below any folder of libraries, as for one copy for each CUDA major version.
    pub subfolders: &'static [&'static str],
    /// The variables that name an installation of this library alone.
    pub homes: &'static [&'static str],
    /// Where its own installer puts it on Windows, below `%ProgramFiles%`.
    pub program_files: Option<&'static str>,
    /// Each part comes after those that it depends on.
    pub parts: &'static [Part],
    /// Each comes after those that it depends on itself. No library depends on itself, even through others.
    pub dependencies: &'static [Dependency],
    /// The libraries that a program is likely to load after this one, and that must then suit it.
    pub foresees: &'static [&'static Description],
    /// Whether it is of no use in another major version than the process's.
    pub follows_the_process: bool,
    /// A symbol of the releases that are too old for our declarations, and still serve other libraries.
    pub oldest_entry_point: Option<&'static str>,
    /// A function that writes the major and the minor version of its CUDA release.
    pub tells_release: Option<&'static str>,
    /// A function that returns, as a `size_t`, the `CUDA_VERSION` that the library was built for.
    pub built_for: Option<&'static str>,
    pub versions: Versions,
    pub accepts: Option<Accepts>,
}

/// A file that must come from its library's own folder, by its names for Linux and for Windows.
/// In a name, `*` is any text and `{cuda}` is the library's CUDA major version.
pub struct Part(pub &'static str, pub &'static str, pub NeededBy);

#[derive(Clone, Copy, PartialEq)]
pub enum NeededBy {
    /// The main file only passes each call on, so a copy that lacks the part is turned down.
    AllCalls,
    /// A copy that lacks the part gets a warning.
    SomeCalls,
    /// The part may be missing.
    SomeReleases,
}

/// Another library, which has to be of the same CUDA major version.
pub struct Dependency {
    pub library: &'static Description,
    /// The first CUDA major version that has this dependency.
    pub from: u32,
    /// Below this CUDA major version it is a `DT_NEEDED` entry. From then on the dependent opens it while it runs.
    pub linked_below: u32,
    /// Whether the dependent never opens it, and the program gives it what the dependent has made.
    pub is_for_output: bool,
    /// Whether an older release of the major version does as well.
    pub any_release: bool,
}

/// How a library's own versions relate to CUDA's releases.
#[derive(Clone)]
pub enum Versions {
    /// They are the same.
    OfCuda,
    /// Each row is a CUDA release, as 124 for 12.4, and the starts of the versions that came with it, with spaces between.
    /// Of any other version, only the installation tells.
    Own(&'static [(u32, &'static str)]),
    /// It is published apart from the toolkit, and belongs to no one release.
    Apart,
}

/// The versions that our declarations are true of.
#[derive(Clone)]
pub struct Accepts {
    /// It takes nothing, and returns the version as a `size_t`.
    pub function: &'static str,
    pub versions: Range<u32>,
    pub why: &'static str,
}

impl PartialEq for Description {
    fn eq(&self, other: &Self) -> bool {
        self.component == other.component
    }
}

impl Description {
    /// Its index in the table, by which the planner knows it.
    pub fn number(&self) -> usize {
        self.component as usize
    }

    /// The libraries that are opened with it, in some major version.
    pub fn brings(&self) -> impl Iterator<Item = &'static Self> {
        self.dependencies.iter().filter(|dependency| !dependency.is_for_output).map(|dependency| dependency.library)
    }

    pub fn is_a_compiler(&self) -> bool {
        self.dependencies.iter().any(|dependency| dependency.is_for_output)
    }

    /// The names that a copy for this CUDA can have. With `None`, all but those that are newer than the pins.
    pub fn files_for(&self, major: Option<u32>) -> impl Iterator<Item = &'static FileName> {
        self.names.on_this_system().filter(move |file| match (major, file.2) {
            (None, cuda) => cuda != ForCuda::Unpinned,
            (Some(major), ForCuda::Majors(majors)) => majors.is_empty() || majors.contains(&major),
            (Some(_), _) => false,
        })
    }

    /// The name that other libraries for this CUDA ask for.
    pub fn soname(&self, major: Option<u32>) -> Option<&'static str> {
        Some(self.files_for(Some(major?)).next()?.name())
    }
}

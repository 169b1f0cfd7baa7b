//! What the search knows of a library. The generator writes a description from each library's rules.

use crate::loader::folders::{is_named, link_target, name_of};
use crate::loader::parts::Part;
use crate::loader::system;
use core::ops::Range;
use std::path::Path;

pub(crate) struct Description {
    pub(crate) title: &'static str,
    /// The variable that names its file.
    pub(crate) variable: &'static str,
    /// A symbol that every version has.
    pub(crate) entry_point: &'static str,
    /// Newest first.
    pub(crate) files: &'static [FileName],
    /// The wheel for each CUDA major, oldest first.
    pub(crate) wheels: &'static [(u32, &'static str)],
    /// Its folders below `nvidia` in site-packages, for the wheels that have one each.
    pub(crate) wheel_folders: &'static [&'static str],
    /// A folder beside an installation's libraries, which has this one in a `lib64` or `bin` of its own.
    pub(crate) own_tree: Option<&'static str>,
    /// The variables that name an installation of this library alone.
    pub(crate) homes: &'static [&'static str],
    /// Where its own installer puts it on Windows, below `%ProgramFiles%`.
    pub(crate) program_files: Option<&'static str>,
    /// Its other files, each after those that it is linked to.
    pub(crate) parts: &'static [Part],
    /// Whether its main file only passes each call on to a part.
    pub(crate) forwards: bool,
    /// The other libraries that it uses.
    pub(crate) needs: &'static [Need],
    /// A function that takes nothing, and returns as a `size_t` the `CUDA_VERSION` that the library was built for.
    pub(crate) built_for: Option<&'static str>,
    pub(crate) accepts: Option<Accepts>,
}

pub(crate) struct FileName {
    /// It is empty if this system has none.
    pub(crate) name: &'static str,
    pub(crate) cuda: Cuda,
}

impl FileName {
    pub(crate) const fn new(linux: &'static str, windows: &'static str, cuda: Cuda) -> Self {
        let has_a_toolkit = cfg!(any(target_os = "linux", windows));
        Self { name: if has_a_toolkit { system::file_name(linux, windows) } else { "" }, cuda }
    }
}

/// What a file's name tells of the CUDA that it is for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Cuda {
    Major(u32),
    /// Nothing, so its surroundings have to.
    Any,
    /// It is newer than the pins, and a search takes it only if the process has loaded it.
    Unpinned,
    /// It is of a version that our declarations are not true of. An error names it, and it is never opened.
    Refused,
}

/// Another library, which has to be of the same CUDA major.
pub(crate) struct Need {
    pub(crate) library: &'static Description,
    /// Whether ours is linked to it. The two then work only as a pair from one installation.
    pub(crate) is_linked: bool,
    /// The first CUDA major whose library opens it.
    pub(crate) from: u32,
}

/// The versions that our declarations are true of.
pub(crate) struct Accepts {
    /// It takes nothing, and returns the version as a `size_t`.
    pub(crate) function: &'static str,
    pub(crate) versions: Range<usize>,
    pub(crate) why: &'static str,
}

impl Description {
    /// The names that it has on this system.
    pub(super) fn names(&self) -> impl Iterator<Item = &'static FileName> {
        self.files.iter().filter(|file| !file.name.is_empty())
    }

    pub(super) fn name_for(&self, major: u32) -> Option<&'static FileName> {
        self.names().find(|file| file.cuda == Cuda::Major(major))
    }

    /// What a file's name tells. It may have its full version, and of a link the target counts first.
    pub(super) fn cuda_of(&self, path: &Path) -> Cuda {
        let named = |path: &Path| self.names().find(|file| is_named(name_of(path), file.name));
        let of_target = link_target(path).and_then(|target| named(&target));
        of_target.or(named(path)).map_or(Cuda::Any, |file| file.cuda)
    }

    /// The newest wheel that is no newer than this CUDA, or else the oldest.
    pub(super) fn wheel_for(&self, major: u32) -> Option<&'static str> {
        let fitting = self.wheels.iter().rfind(|(cuda, _)| *cuda <= major);
        fitting.or(self.wheels.first()).map(|(_, wheel)| *wheel)
    }

    pub(super) fn is_linked_to(&self, other: &Self) -> bool {
        self.needs.iter().any(|need| need.is_linked && core::ptr::eq(need.library, other))
    }
}

//! What the search knows of a library. The generator writes a description from each library's rules.

use super::component::Component;
use super::generated::ALL;
use super::plan::Kind;
use crate::loader::file::name_of;
use crate::loader::state::Loader;
use crate::nvidia::folders::{is_named, link_target};
use crate::nvidia::parts::PartNames;
use crate::Version;
use core::ops::Range;
use std::path::Path;

pub(crate) struct Description {
    pub(crate) component: Component,
    /// It has the library's title, variable and entry point, and the copy that is chosen.
    pub(crate) loader: &'static Loader,
    /// Newest first.
    pub(crate) files: &'static [FileName],
    /// The wheel for each CUDA major, oldest first.
    pub(crate) wheels: &'static [(u32, &'static str)],
    /// Its folders below `nvidia` in site-packages, for the wheels that have one each.
    pub(crate) wheel_folders: &'static [&'static str],
    /// A folder of an installation that has this library in a `lib64` or `bin` of its own.
    pub(crate) own_tree: Option<&'static str>,
    /// The folders that it may have below any folder of libraries, as for one copy for each CUDA major.
    pub(crate) subfolders: &'static [&'static str],
    /// The variables that name an installation of this library alone.
    pub(crate) homes: &'static [&'static str],
    /// Where its own installer puts it on Windows, below `%ProgramFiles%`.
    pub(crate) program_files: Option<&'static str>,
    pub(crate) parts: PartNames,
    /// The other libraries that it uses, each after those that it is linked to.
    pub(crate) needs: &'static [Need],
    /// The libraries that a program is likely to load after this one, and that must then suit it.
    pub(crate) foresees: &'static [&'static Description],
    /// Whether it is of no use in another major than the process's.
    pub(crate) follows_the_process: bool,
    /// An export of the releases that are too old for our declarations, and still serve other libraries.
    pub(crate) oldest_entry_point: Option<&'static str>,
    /// An export that writes the major and the minor of its CUDA release.
    pub(crate) tells_release: Option<&'static str>,
    /// An export that returns, as a `size_t`, the `CUDA_VERSION` that it was built for.
    pub(crate) built_for: Option<&'static str>,
    pub(crate) versions: Versions,
    pub(crate) accepts: Option<Accepts>,
}

pub(crate) struct FileName {
    /// It is empty if this system has none. On Windows, a `*` stands for any text.
    pub(crate) name: &'static str,
    pub(crate) tells: NameTells,
}

impl FileName {
    pub(crate) const fn new(linux: &'static str, windows: &'static str, tells: NameTells) -> Self {
        let has_a_toolkit = cfg!(any(target_os = "linux", windows));
        Self { name: if has_a_toolkit { crate::nvidia::file_name(linux, windows) } else { "" }, tells }
    }

    /// Whether a copy for this CUDA can have the name.
    pub(super) fn may_be_for(&self, major: u32) -> bool {
        match self.tells {
            NameTells::Majors(majors) => majors.contains(&major),
            NameTells::Nothing => true,
            NameTells::Unpinned | NameTells::Refused => false,
        }
    }
}

/// What a file's name tells of the CUDA that it is for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum NameTells {
    /// It is for one of these. If there are two, its surroundings have to tell which.
    Majors(&'static [u32]),
    /// Its surroundings have to tell.
    Nothing,
    /// It is newer than the pins, and a search takes it only if the process has loaded it.
    Unpinned,
    /// It is of a version that our declarations are not true of. An error names it, and it is never opened.
    Refused,
}

/// How a library's own versions relate to CUDA's releases.
pub(crate) enum Versions {
    /// They are the same.
    OfCuda,
    /// It has its own. Those that start with one of these texts came with that release, and of the others only the
    /// installation tells.
    Own(&'static [(&'static str, Version)]),
    /// It is published apart from the toolkit, and belongs to no one release.
    Apart,
}

/// Another library, which has to be of the same CUDA major.
pub(crate) struct Need {
    pub(crate) library: &'static Description,
    /// The first CUDA major whose library needs it.
    pub(crate) from: u32,
    /// For a CUDA major below this one, the library is linked to it. From then on it opens it while it runs.
    pub(crate) linked_below: u32,
    /// Whether the library never opens it, and the program gives it what the library has made.
    pub(crate) is_for_output: bool,
    /// Whether an older release of the major does as well.
    pub(crate) any_release: bool,
}

impl Need {
    /// How a copy for this major needs it, if at all. Without the major, nothing tells which name the copy asks for.
    pub(super) fn kind_in(&self, major: Option<u32>) -> Option<Kind> {
        if self.is_for_output {
            return Some(Kind::Output);
        }
        let major = major.filter(|&major| major >= self.from && self.library.name_for(major).is_some())?;
        Some(if major < self.linked_below { Kind::Linked } else { Kind::Opened })
    }
}

/// The versions that our declarations are true of.
pub(crate) struct Accepts {
    /// It takes nothing, and returns the version as a `size_t`.
    pub(crate) function: &'static str,
    pub(crate) versions: Range<usize>,
    pub(crate) why: &'static str,
}

impl Component {
    pub(super) fn description(self) -> &'static Description {
        ALL[self as usize]
    }
}

impl PartialEq for Description {
    fn eq(&self, other: &Self) -> bool {
        self.component == other.component
    }
}

impl Description {
    /// Its place in `ALL`, by which the planner knows it.
    pub(super) fn number(&self) -> usize {
        self.component as usize
    }

    /// The libraries that are opened with it, in some major.
    pub(super) fn brings(&self) -> impl Iterator<Item = &'static Self> {
        self.needs.iter().filter(|need| !need.is_for_output).map(|need| need.library)
    }

    pub(super) fn has_need_of(&self, other: &Self) -> bool {
        self.needs.iter().any(|need| need.library == other)
    }

    /// Whether it is a compiler.
    pub(super) fn makes_code(&self) -> bool {
        self.needs.iter().any(|need| need.is_for_output)
    }

    /// Some libraries came later than CUDA 11.
    pub(super) fn exists_for(&self, major: u32) -> bool {
        self.wheels.first().is_some_and(|&(oldest, _)| oldest <= major)
    }

    pub(super) fn title(&self) -> &'static str {
        self.loader.api.title
    }

    /// The names that it has on this system.
    pub(super) fn names(&self) -> impl Iterator<Item = &'static FileName> {
        self.files.iter().filter(|file| !file.name.is_empty())
    }

    /// Those that a copy for this CUDA can have. With `None`, all but those that are newer than the pins.
    pub(super) fn names_to_look_for(&self, major: Option<u32>) -> impl Iterator<Item = &'static FileName> {
        self.names().filter(move |file| major.map_or(file.tells != NameTells::Unpinned, |major| file.may_be_for(major)))
    }

    pub(super) fn names_for(&self, major: Option<u32>) -> Vec<&'static str> {
        self.names_to_look_for(major).map(|file| file.name).collect()
    }

    /// Whether a file's name allows it to be for this CUDA.
    pub(super) fn may_name(&self, path: &Path, major: Option<u32>) -> bool {
        self.named(name_of(path)).zip(major).map_or(true, |(file, major)| file.may_be_for(major))
    }

    /// The name that other libraries for this CUDA ask for.
    pub(super) fn name_for(&self, major: u32) -> Option<&'static str> {
        Some(self.names().find(|file| file.may_be_for(major))?.name)
    }

    /// Which of its names this is. It may have more of its version.
    pub(super) fn named(&self, name: &str) -> Option<&'static FileName> {
        self.names().find(|file| is_named(name, file.name))
    }

    /// What a file's name tells. Of a link, the target counts first.
    pub(super) fn told_by(&self, path: &Path) -> NameTells {
        let of_target = link_target(path).and_then(|target| self.named(name_of(&target)));
        of_target.or(self.named(name_of(path))).map_or(NameTells::Nothing, |file| file.tells)
    }

    /// The newest wheel that is no newer than this CUDA, or else the oldest.
    pub(super) fn wheel_for(&self, major: u32) -> &'static str {
        let fitting = self.wheels.iter().rfind(|(cuda, _)| *cuda <= major);
        fitting.or(self.wheels.first()).map_or("", |(_, wheel)| *wheel)
    }

    /// Whether the two come in one wheel, and so work only as a pair of one release.
    pub(super) fn is_partner_of(&self, other: &Self) -> bool {
        self.component != other.component && self.wheels == other.wheels
    }
}

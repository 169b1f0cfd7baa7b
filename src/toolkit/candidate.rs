//! One copy of a library, as the machine shows it before it is opened.

use super::cuda;
use super::description::{Description, NameTells};
use crate::loader::attempt::{Failure, Step};
use crate::loader::file;
use crate::loader::machine::Machine;
use crate::loader::process::{self, Loaded};
use crate::Version;
use std::path::PathBuf;

/// A file to try. It may not exist, so that an error can tell where the search looked.
#[derive(Clone)]
pub(super) struct Candidate {
    pub(super) library: &'static Description,
    pub(super) path: PathBuf,
    pub(super) step: Step,
    /// Why it must not be opened.
    pub(super) defect: Option<Failure>,
    pub(super) name_tells: NameTells,
    pub(super) major: Option<u32>,
    /// Reading this takes more files, so it is `None` until `learn_release`.
    pub(super) release: Option<Version>,
    /// For a copy that the process has loaded, the path that the system knows it by.
    pub(super) loaded_as: Option<PathBuf>,
}

impl Candidate {
    pub(super) fn of_file(machine: &Machine, library: &'static Description, path: PathBuf, step: Step) -> Self {
        let defect = file::check(&path).err();
        let (mut name_tells, mut major) = (NameTells::Nothing, None);
        if defect.is_none() {
            name_tells = library.told_by(&path);
            major = cuda::major_of_file(machine, library, &path, name_tells);
        }
        Self { library, path, step, defect, name_tells, major, release: None, loaded_as: None }
    }

    /// The process's copies of a library, in the order in which they were loaded.
    pub(super) fn all_loaded(machine: &Machine, library: &'static Description, loaded: &[Loaded]) -> Vec<Self> {
        loaded.iter().filter_map(|copy| Self::of_loaded(machine, library, copy, &copy.name)).collect()
    }

    /// A loaded file, if `name` is one of the library's. The file may have any name, and the one that it answers to
    /// tells more.
    pub(super) fn of_loaded(
        machine: &Machine,
        library: &'static Description,
        copy: &Loaded,
        name: &str,
    ) -> Option<Self> {
        let name_tells = library.named(name)?.tells;
        Some(Self {
            library,
            path: copy.path.clone(),
            step: Step::ALREADY_LOADED,
            defect: None,
            name_tells,
            major: cuda::major_of_file(machine, library, &copy.path, name_tells),
            release: None,
            loaded_as: Some(copy.opened_as.clone()),
        })
    }

    /// A copy that is loaded can be asked, and of any other the files have to tell.
    pub(super) fn learn_release(&mut self, machine: &Machine) {
        if self.release.is_some() || self.defect.is_some() {
            return;
        }
        let handle = self.loaded_as.as_ref().and_then(|path| process::open_loaded(path).ok());
        let asked = handle.and_then(|handle| cuda::release_when_asked(self.library, &|name| handle.symbol(name)));
        self.release = asked.or_else(|| cuda::release_of_file(machine, self.library, &self.path, self.major));
    }

    /// Such as `12.4`, or `12` if only that is known.
    pub(super) fn cuda(&self) -> String {
        self.release.map_or_else(|| self.major.unwrap_or_default().to_string(), |release| release.to_string())
    }
}

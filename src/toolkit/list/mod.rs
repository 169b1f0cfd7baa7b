//! The first step: reads the machine into a list of copies. It opens none.
//!
//! | Module | Job |
//! |---|---|
//! | `listing`, `text`, `pth`, `python` | Read a folder, a text file, a site-packages and a Python's settings. |
//! | `layouts`, `installation`, `places` | Say which folders there are to look in, and in what order. |
//! | `cuda` | Tells from files which CUDA a copy is for. |
//! | `sources`, `needs` | Put the copies into the list, and link each to what it needs. |

pub(super) mod cuda;
pub(super) mod installation;
pub(super) mod layouts;
mod listing;
mod needs;
pub(super) mod places;
mod pth;
mod python;
mod sources;
mod text;

pub(super) use sources::of_the_system;

use super::description::Description;
use super::generated::ALL;
use super::plan::{Candidate, Wishes};
use crate::loader::attempt::{Failure, FailureKind, Step};
use crate::loader::machine::Ignored;
use crate::Version;
use std::path::{Path, PathBuf};

/// What a search is for.
pub(super) struct Request<'a> {
    pub(super) wanted: &'a [&'static Description],
    /// The file that the caller chose for the one wanted library: an absolute path, or a bare name.
    pub(super) file: Option<(&'a Path, Step)>,
    /// For a set that other code will use, the one CUDA major that will do.
    pub(super) only: Option<u32>,
}

pub(super) struct List {
    /// What the planner needs of each copy.
    pub(super) copies: Vec<Candidate>,
    /// The file of each. Many do not exist, and are listed so that an error can tell where the search looked.
    pub(super) files: Vec<File>,
    pub(super) wishes: Wishes,
    pub(super) only: Option<u32>,
    /// The settings that could not be used, in the order in which they were read.
    pub(super) ignored: Vec<Ignored>,
}

pub(super) struct File {
    pub(super) path: PathBuf,
    pub(super) step: Step,
    /// For a copy that the process has loaded, the path that the system knows it by.
    pub(super) loaded_as: Option<PathBuf>,
    /// Why it is struck from the list.
    pub(super) failure: Option<Failure>,
    /// What the system said when it last failed with a library that it needs.
    pub(super) with_a_need: Option<String>,
    /// How many of the ignored settings come before its place.
    pub(super) ignored: usize,
    /// The needed libraries that the file is known to name.
    names: Vec<usize>,
}

/// What opening a copy has shown that the list did not have.
pub(super) enum Correction {
    Failed(Failure),
    /// It does not open with this other copy, for this reason.
    FailedWith(usize, String),
    IsOf {
        major: Option<u32>,
        release: Option<Version>,
    },
}

impl List {
    pub(super) fn library_of(&self, copy: usize) -> &'static Description {
        ALL[self.copies[copy].library]
    }

    pub(super) fn present(&self) -> Vec<Vec<usize>> {
        let mut present = vec![Vec::new(); ALL.len()];
        for (copy, file) in self.files.iter().enumerate() {
            if file.failure.as_ref().map_or(true, |failure| failure.kind != FailureKind::Missing) {
                present[self.copies[copy].library].push(copy);
            }
        }
        present
    }

    pub(super) fn correct(&mut self, copy: usize, correction: Correction) {
        match correction {
            Correction::Failed(failure) => self.strike(copy, failure),
            Correction::FailedWith(other, reason) => {
                self.copies[copy].needs.iter_mut().for_each(|need| need.failed_with.push(other));
                self.files[copy].with_a_need = Some(reason);
            }
            Correction::IsOf { major, release } => {
                self.copies[copy].release = release;
                if core::mem::replace(&mut self.copies[copy].major, major) != major {
                    self.copies[copy].needs = needs::of(self.library_of(copy), &self.copies[copy]);
                    self.strike_if_of_another_major(copy);
                }
            }
        }
    }

    fn strike(&mut self, copy: usize, failure: Failure) {
        self.copies[copy].is_usable = false;
        self.files[copy].failure.get_or_insert(failure);
    }

    fn strike_if_of_another_major(&mut self, copy: usize) {
        if let Some(only) = self.only.filter(|_| !self.copies[copy].may_be_for(self.only)) {
            let own = self.copies[copy].major.map_or("another CUDA".into(), |major| format!("CUDA {major}"));
            self.strike(copy, Failure::unwanted(format!("it is for {own}, and not for {only}")));
        }
    }
}

//! Lists the copies of a library, best first. It only reads the machine.
//!
//! The place outranks the version. Within a place, the CUDA major that the process uses comes first,
//! and then the newest. A copy that is only a last resort waits until every place has been seen.

use super::description::{Cuda, Description, FileName};
use super::layouts::{self, TOOLKIT, TREE};
use super::places::{self, Place, Question};
use super::{generated, major};
use crate::loader::attempt::Rule;
use crate::loader::folders::is_named;
use crate::loader::system::Loaded;
use std::cmp::Reverse;
use std::collections::VecDeque;
use std::path::{Path, PathBuf};

/// A file to try. It may not exist, so that an error can tell where the search looked.
#[derive(Clone)]
pub(super) struct Candidate {
    pub(super) path: PathBuf,
    pub(super) rule: Rule,
    pub(super) major: Option<u32>,
    pub(super) is_refused: bool,
    /// For a copy that the process has loaded, the path that the system knows it by.
    pub(super) loaded_as: Option<PathBuf>,
}

/// What the process and the program want of a copy's CUDA major.
#[derive(Clone, Copy)]
pub(super) struct Wishes {
    /// The newest that the driver can run.
    pub(super) driver: Option<u32>,
    /// That of the first library that the process loaded.
    pub(super) in_use: Option<u32>,
    pub(super) preferred: Option<u32>,
}

/// Best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    Fits,
    PerhapsPreferred,
    NotPreferred,
    TooNew,
    Refused,
}

pub(super) struct Ranking<'a> {
    library: &'a Description,
    names: Vec<&'static FileName>,
    wishes: Wishes,
    places: Box<dyn Iterator<Item = Place> + 'a>,
    /// What is left of the current place.
    ready: VecDeque<Candidate>,
    last_resorts: Vec<Candidate>,
}

impl Candidate {
    pub(super) fn new(library: &Description, path: &Path, rule: Rule) -> Self {
        let (major, is_refused) = (major::of_file(library, path), library.cuda_of(path) == Cuda::Refused);
        Self { path: path.into(), rule, major, is_refused, loaded_as: None }
    }

    /// The process's copies of a library, in the order in which they were loaded.
    pub(super) fn loaded<'a>(library: &'a Description, loaded: &'a Loaded) -> Option<Self> {
        // Its file may have any name, and the name that it answers to tells more.
        let file = library.names().find(|file| is_named(&loaded.name, file.name))?;
        let copy = Self::new(library, &loaded.path, Rule::Step("what the process has loaded"));
        let major = if let Cuda::Major(major) = file.cuda { Some(major) } else { copy.major };
        Some(Self { major, is_refused: file.cuda == Cuda::Refused, loaded_as: Some(loaded.opened_as.clone()), ..copy })
    }
}

impl Wishes {
    pub(super) fn new(driver: Option<u32>, preferred: Option<u32>, loaded: &[Loaded]) -> Self {
        let major_of = |file| generated::ALL.iter().find_map(|library| Candidate::loaded(library, file)?.major);
        Self { driver, in_use: loaded.iter().find_map(major_of), preferred }
    }

    pub(super) fn is_too_new(self, major: u32) -> bool {
        self.driver.is_some_and(|driver| major > driver)
    }

    fn standing(self, candidate: &Candidate) -> Standing {
        match (candidate.major, self.preferred) {
            _ if candidate.is_refused => Standing::Refused,
            (Some(major), Some(preferred)) if major == preferred => Standing::Fits,
            (Some(major), _) if self.is_too_new(major) => Standing::TooNew,
            (Some(_), Some(_)) => Standing::NotPreferred,
            (None, Some(_)) => Standing::PerhapsPreferred,
            (_, None) => Standing::Fits,
        }
    }
}

impl<'a> Ranking<'a> {
    /// Only files with these names are listed.
    pub(super) fn new(question: Question<'a>, names: Vec<&'static FileName>, wishes: Wishes) -> Self {
        let Question { library, loaded, .. } = question;
        let has_a_name = |copy: &&Loaded| names.iter().any(|file| is_named(&copy.name, file.name));
        let loaded = loaded.iter().filter(has_a_name).filter_map(|copy| Candidate::loaded(library, copy)).collect();
        let places = Box::new(places::in_order(question));
        let mut ranking = Self { library, names, wishes, places, ready: VecDeque::new(), last_resorts: Vec::new() };
        ranking.add_place(loaded);
        ranking
    }

    /// Some libraries tell their CUDA only once they are open. If that makes this copy a worse
    /// choice than it seemed, it is listed again later, and the answer is true. If the system cannot unload
    /// it, other releases are then refused, and the search comes back to it.
    pub(super) fn put_off(&mut self, candidate: &Candidate, real_major: Option<u32>) -> bool {
        let corrected = Candidate { major: real_major, ..candidate.clone() };
        let is_worse = self.wishes.standing(&corrected) > self.wishes.standing(candidate);
        if is_worse {
            self.last_resorts.push(corrected);
        }
        is_worse
    }

    fn files_in(&self, place: &Place) -> Vec<Candidate> {
        let mut folders = place.folders.clone();
        if let Some(tree) = self.library.own_tree {
            let roots = place.folders.iter().filter_map(|folder| layouts::root_of(folder, TOOLKIT));
            folders.extend(roots.flat_map(|root| layouts::folders(&root.join(tree), TREE, &[])));
        }
        let mut candidates = Vec::new();
        for file in self.names.iter().filter(|file| file.cuda != Cuda::Unpinned) {
            for path in folders.iter().map(|folder| folder.join(file.name)) {
                if file.cuda != Cuda::Refused || path.exists() {
                    candidates.push(Candidate::new(self.library, &path, place.rule));
                }
            }
        }
        candidates
    }

    fn add_place(&mut self, mut candidates: Vec<Candidate>) {
        let wishes = self.wishes;
        candidates.sort_by_key(|candidate| match wishes.standing(candidate) {
            // Of the copies that are too new, the oldest has the best chance.
            Standing::TooNew => (true, candidate.major, Reverse(None)),
            _ => (wishes.in_use.is_some() && candidate.major != wishes.in_use, None, Reverse(candidate.major)),
        });
        for candidate in candidates {
            if wishes.standing(&candidate) == Standing::Fits {
                self.ready.push_back(candidate);
            } else {
                self.last_resorts.push(candidate);
            }
        }
    }

    fn best_last_resort(&mut self) -> Option<Candidate> {
        let standings = self.last_resorts.iter().map(|candidate| self.wishes.standing(candidate));
        let (best, _) = standings.enumerate().min_by_key(|&(_, standing)| standing)?;
        Some(self.last_resorts.remove(best))
    }
}

impl Iterator for Ranking<'_> {
    type Item = Candidate;

    fn next(&mut self) -> Option<Candidate> {
        while self.ready.is_empty() {
            let Some(place) = self.places.next() else { return self.best_last_resort() };
            self.add_place(self.files_in(&place));
        }
        self.ready.pop_front()
    }
}

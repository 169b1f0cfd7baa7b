//! What the planner is given, and what it gives. A library is a number here, and a copy is its index in the list.

use crate::toolkit::majors::Majors;
use crate::Version;
use std::collections::BTreeSet;
use std::ffi::OsString;

/// One copy of a library.
#[derive(Clone, Debug, Default)]
pub(crate) struct Candidate {
    pub(crate) library: usize,
    /// The number of its place. A lower one comes first.
    pub(crate) place: usize,
    /// Copies that were installed together have the same root.
    pub(crate) installation: OsString,
    pub(crate) route: Route,
    pub(crate) major: Option<u32>,
    /// If nothing tells its major, those that its name allows. With none, any is possible.
    pub(crate) possible_majors: &'static [u32],
    pub(crate) release: Option<Version>,
    /// No library depends on itself, even through others.
    pub(crate) dependencies: Vec<Dependency>,
    /// Whether nothing is known to be wrong with its file.
    pub(crate) is_usable: bool,
    /// Whether it may be taken where its library is wanted. A variable rules out all other copies.
    pub(crate) is_offered: bool,
    /// Whether another library would get it by its soname. Once the process has a copy of that name, no other does.
    pub(crate) answers_to_its_soname: bool,
    /// Whether it is of no use in another major than the process's.
    pub(crate) follows_the_process: bool,
}

/// How a copy came into the list. A dependency that came by one of the first three is taken before any other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Route {
    Loaded,
    /// The set is for other code, which would get this copy from the system loader.
    OtherCodes,
    /// A variable or `load_from` names it, or it lies beside its partner in use.
    Named,
    /// It came with the distribution, and so may be of any age.
    Distribution,
    #[default]
    Place,
}

#[derive(Clone, Debug)]
pub(crate) struct Dependency {
    pub(crate) library: usize,
    pub(crate) kind: Kind,
    /// Whether an older release of the major does as well.
    pub(crate) any_release: bool,
    /// The copy that came in one wheel with the dependent. No other will do.
    pub(crate) partner: Option<usize>,
    /// The copies with which the dependent would not open.
    pub(crate) failed_with: BTreeSet<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    /// The dependent does not open without it.
    Linked,
    /// The dependent opens it by its soname, for some calls.
    Opened,
    /// The program may give it what the dependent has made. It counts only if it is wanted too, or loaded.
    Output,
}

/// What the caller and the process want.
#[derive(Clone, Debug, Default)]
pub(crate) struct Goal {
    /// How many libraries there are.
    pub(crate) libraries: usize,
    pub(crate) wanted: Vec<usize>,
    /// Libraries that the program is likely to load later. The set leaves room for them, and does not open them.
    pub(crate) foreseen: Vec<usize>,
    pub(crate) majors: Majors,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Plan {
    /// The copy of each library that is in the set.
    pub(crate) chosen: Vec<Option<usize>>,
    pub(crate) to_open: Vec<usize>,
    /// Whether the set has no drawback, so that no copy in a later place could change it.
    pub(crate) is_settled: bool,
    /// A library that the set must have, and has no copy of. The plan has then failed.
    pub(crate) missing: Option<usize>,
    /// Each copy that was chosen or passed over and has a dependency which no copy provides, with that library, sorted.
    pub(crate) lacking: Vec<(usize, usize)>,
    /// Each dependent whose dependency is not met, with the copy that it gets.
    pub(crate) mismatches: Vec<[usize; 2]>,
}

impl Candidate {
    pub(crate) fn is_loaded(&self) -> bool {
        self.route == Route::Loaded
    }

    pub(crate) fn may_be_for(&self, major: Option<u32>) -> bool {
        let Some(major) = major else { return true };
        self.major.map_or(self.possible_majors.is_empty() || self.possible_majors.contains(&major), |own| own == major)
    }
}

impl Dependency {
    /// The one rule: a dependency is of its dependent's major version, and no older. What nothing tells is taken to suit.
    pub(super) fn is_met(&self, dependent: &Candidate, copy: &Candidate) -> bool {
        if !copy.may_be_for(dependent.major) {
            // A dependent that asks by name never gets this copy, and so is not harmed by it.
            return self.kind != Kind::Output;
        }
        self.any_release || copy.release.zip(dependent.release).map_or(true, |(own, dependents)| own >= dependents)
    }
}

impl Goal {
    /// The major in use, for a copy that is of no use in another.
    pub(crate) fn to_follow(&self, copy: &Candidate) -> Option<u32> {
        self.majors.in_use.filter(|_| copy.follows_the_process && self.majors.preferred.is_none())
    }
}

//! What the planner is given, and what it gives. A library is a number here, and a copy is its index in the list.

use crate::Version;

/// One copy of a library.
#[derive(Clone, Debug, Default)]
pub(crate) struct Candidate {
    pub(crate) library: usize,
    /// The number of its place. A lower one comes first.
    pub(crate) place: usize,
    /// Copies that were installed together have the same number.
    pub(crate) installation: usize,
    pub(crate) major: Option<u32>,
    /// If nothing tells its major, those that its name allows. With none, any is possible.
    pub(crate) possible_majors: &'static [u32],
    pub(crate) release: Option<Version>,
    /// No library needs itself, even through others.
    pub(crate) needs: Vec<Need>,
    /// Whether nothing is known to be wrong with its file.
    pub(crate) is_usable: bool,
    /// Whether it may be taken where its library is wanted. A variable rules out all other copies.
    pub(crate) is_offered: bool,
    /// Whether another library would get it by its name. Once the process has a copy of that name, no other does.
    pub(crate) answers_to_its_name: bool,
    pub(crate) is_loaded: bool,
    /// Whether a variable or `load_from` names it.
    pub(crate) is_named: bool,
    /// Whether the set is for other code, and that would get this copy from the system's loader.
    pub(crate) is_the_systems: bool,
    /// Whether it came with the distribution. The user has put a copy in any other place.
    pub(crate) may_be_of_any_age: bool,
    /// Whether it is of no use in another major than the process's.
    pub(crate) follows_the_process: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Need {
    pub(crate) library: usize,
    pub(crate) kind: Kind,
    /// Whether an older release of the major does as well.
    pub(crate) any_release: bool,
    /// The copy that came in one wheel with the user. No other will do.
    pub(crate) partner: Option<usize>,
    /// The copies with which the user would not open.
    pub(crate) failed_with: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    /// The user does not open without it.
    Linked,
    /// The user opens it by its name, for some calls.
    Opened,
    /// The program may give it what the user has made. It counts only if it is wanted too, or loaded.
    Output,
}

/// What the caller and the process want.
#[derive(Clone, Debug, Default)]
pub(crate) struct Wishes {
    /// How many libraries there are.
    pub(crate) libraries: usize,
    pub(crate) wanted: Vec<usize>,
    /// Libraries that the program is likely to load later. The set leaves room for them, and does not open them.
    pub(crate) foreseen: Vec<usize>,
    /// The newest CUDA that the driver can run.
    pub(crate) driver: Option<Version>,
    pub(crate) preferred: Option<u32>,
    /// The major that the process uses already.
    pub(crate) in_use: Option<u32>,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Plan {
    /// The copy of each library that is in the set.
    pub(crate) chosen: Vec<Option<usize>>,
    pub(crate) to_open: Vec<usize>,
    /// A library that the set must have, and has no copy of. The plan has then failed.
    pub(crate) missing: Option<usize>,
    /// Each copy that was chosen or passed over and needs a library which no copy provides, with that library. They are
    /// in the order of the list.
    pub(crate) lacking: Vec<(usize, usize)>,
    /// Each user whose need is not met, with the copy that it gets.
    pub(crate) mismatches: Vec<[usize; 2]>,
}

impl Candidate {
    pub(crate) fn may_be_for(&self, major: Option<u32>) -> bool {
        let Some(major) = major else { return true };
        self.major.map_or(self.possible_majors.is_empty() || self.possible_majors.contains(&major), |own| own == major)
    }
}

impl Need {
    /// The one rule: a needed library is of its user's major, and no older. What nothing tells is taken to suit.
    pub(super) fn is_met(&self, user: &Candidate, copy: &Candidate) -> bool {
        if !copy.may_be_for(user.major) {
            // A user that asks by name never gets this copy, and so is not harmed by it.
            return self.kind != Kind::Output;
        }
        self.any_release || copy.release.zip(user.release).map_or(true, |(own, users)| own >= users)
    }
}

impl Wishes {
    pub(crate) fn is_too_new(&self, copy: &Candidate) -> bool {
        self.driver.zip(copy.major).is_some_and(|(driver, major)| major > driver.major)
    }

    /// The major in use, for a copy that is of no use in another.
    pub(crate) fn to_follow(&self, copy: &Candidate) -> Option<u32> {
        self.in_use.filter(|_| copy.follows_the_process && self.preferred.is_none())
    }
}

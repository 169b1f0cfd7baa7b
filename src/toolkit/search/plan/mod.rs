//! The second step: chooses a copy of each wanted library, and of all their dependencies.
//!
//! It reads nothing and names no library. It rates every copy, starting with the libraries that have no dependency. Then it
//! chooses in the other direction, dependents first. It never has to go back, because a dependency only asks for a release that is
//! no older: if each of two dependents has a copy that suits it, the newer of those suits both.

mod facts;
#[cfg(test)]
#[path = "../../../../tests/unit/plan.rs"]
mod tests;

pub(super) use facts::{Candidate, Dependency, Goal, Kind, Plan, Route};

/// How well a copy can do, with the best copies of its dependencies. The worst comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rating {
    Unusable,
    /// It opens, though some dependency is not met.
    Flawed,
    /// Every dependency is met, though some copy takes the place of the one that other code would get.
    Displacing,
    Sound,
}

/// Why a copy waits for others. The fields are compared in this order, so the worst comes first.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct Drawbacks {
    /// It is not of the preferred major version, or is too new for the driver.
    of_its_major: u8,
    is_flawed: bool,
    does_not_suit_a_dependent: bool,
    cannot_take_an_output: bool,
    is_displacing: bool,
    is_not_of_the_major_in_use: bool,
    /// Nothing tells its major, and another copy may be known to have the right one.
    is_in_doubt: bool,
}

pub(super) fn plan(copies: &[Candidate], goal: &Goal) -> Plan {
    let mut planner = Planner::new(copies, goal);
    let dependencies_first = planner.dependencies_first();
    dependencies_first.iter().for_each(|&library| planner.rate(library));
    let mut missing = None;
    for &library in dependencies_first.iter().rev() {
        if !planner.choose(library) {
            missing.get_or_insert(library);
        }
    }
    let (to_open, lacking, mismatches) = (planner.in_order_of_opening(), planner.lacking(), planner.mismatches());
    let is_settled = missing.is_none() && lacking.is_empty() && planner.is_settled();
    Plan { chosen: planner.chosen, to_open, is_settled, missing, lacking, mismatches }
}

struct Planner<'a> {
    copies: &'a [Candidate],
    goal: &'a Goal,
    /// The usable copies of each library.
    of_library: Vec<Vec<usize>>,
    loaded: Vec<usize>,
    ratings: Vec<Rating>,
    chosen: Vec<Option<usize>>,
}

impl<'a> Planner<'a> {
    fn new(copies: &'a [Candidate], goal: &'a Goal) -> Self {
        let usable = || (0..copies.len()).filter(|&index| copies[index].is_usable);
        let mut of_library = vec![Vec::new(); goal.libraries];
        usable().for_each(|index| of_library[copies[index].library].push(index));
        let loaded = usable().filter(|&index| copies[index].is_loaded()).collect();
        let (ratings, chosen) = (vec![Rating::Unusable; copies.len()], vec![None; goal.libraries]);
        Self { copies, goal, of_library, loaded, ratings, chosen }
    }

    /// Every library, each after its dependencies.
    fn dependencies_first(&self) -> Vec<usize> {
        fn visit(planner: &Planner<'_>, library: usize, order: &mut Vec<usize>) {
            if !order.contains(&library) {
                let dependencies =
                    planner.of_library[library].iter().flat_map(|&index| &planner.copies[index].dependencies);
                dependencies.for_each(|dependency| visit(planner, dependency.library, order));
                order.push(library);
            }
        }
        let mut order = Vec::new();
        (0..self.goal.libraries).for_each(|library| visit(self, library, &mut order));
        order
    }

    fn rate(&mut self, library: usize) {
        let has_a_favourite =
            self.of_library[library].iter().any(|&index| self.copies[index].route == Route::OtherCodes);
        for &index in &self.of_library[library] {
            let copy = &self.copies[index];
            let own = if !self.suits_the_loaded(copy) {
                Rating::Flawed
            } else if has_a_favourite && copy.route > Route::OtherCodes {
                Rating::Displacing
            } else {
                Rating::Sound
            };
            // To pass a loaded copy over would give the process two.
            let dependencies = copy.dependencies.iter().filter(|_| !copy.is_loaded());
            self.ratings[index] =
                dependencies.map(|dependency| self.rate_dependency(copy, dependency)).fold(own, Rating::min);
        }
    }

    fn rate_dependency(&self, dependent: &Candidate, dependency: &Dependency) -> Rating {
        let mut best = None;
        for index in self.providers(dependent, dependency) {
            let copy = &self.copies[index];
            let rating =
                if copy.is_loaded() && !self.is_wanted(copy.library) { Rating::Sound } else { self.ratings[index] };
            best = best.max(Some(if dependency.is_met(dependent, copy) { rating } else { Rating::Flawed }));
            if best == Some(Rating::Sound) {
                break;
            }
        }
        best.unwrap_or(match dependency.kind {
            Kind::Linked => Rating::Unusable,
            Kind::Opened => Rating::Flawed,
            Kind::Output => Rating::Sound,
        })
    }

    /// The copies that a dependent could get for a dependency, whether or not they are new enough.
    fn providers<'s>(
        &'s self,
        dependent: &'s Candidate,
        dependency: &'s Dependency,
    ) -> impl Iterator<Item = usize> + 's {
        let copies =
            dependency.partner.as_ref().map_or(&self.of_library[dependency.library][..], core::slice::from_ref);
        copies.iter().copied().filter(move |&index| self.can_provide(dependent, dependency, index))
    }

    fn can_provide(&self, dependent: &Candidate, dependency: &Dependency, index: usize) -> bool {
        let copy = &self.copies[index];
        self.ratings[index] > Rating::Unusable
            && match dependency.kind {
                Kind::Output if self.is_wanted(copy.library) => copy.is_offered,
                Kind::Output => copy.is_loaded(),
                Kind::Linked | Kind::Opened => {
                    let is_reached = dependency.partner.map_or(copy.answers_to_its_soname, |partner| partner == index);
                    is_reached && copy.may_be_for(dependent.major) && !dependency.failed_with.contains(&index)
                }
            }
    }

    fn is_wanted(&self, library: usize) -> bool {
        self.goal.wanted.contains(&library)
    }

    /// The dependencies of these copies on one library.
    fn dependencies_on(
        &self,
        dependents: impl Iterator<Item = usize>,
        library: usize,
    ) -> Vec<(&'a Candidate, &'a Dependency)> {
        let dependents = dependents.map(|index| &self.copies[index]);
        dependents
            .filter_map(|dependent| {
                Some((dependent, dependent.dependencies.iter().find(|dependency| dependency.library == library)?))
            })
            .collect()
    }

    fn suits_the_loaded(&self, copy: &Candidate) -> bool {
        self.dependencies_on(self.loaded.iter().copied(), copy.library)
            .iter()
            .all(|(dependent, dependency)| dependency.is_met(dependent, copy))
    }

    fn members(&self) -> impl Iterator<Item = usize> + '_ {
        self.chosen.iter().flatten().copied()
    }

    /// Chooses a library's copy, if the set has a use for one. It says false if the set cannot do without, and there is none.
    fn choose(&mut self, library: usize) -> bool {
        let mut dependents = self.dependencies_on(self.members(), library);
        dependents.retain(|(_, dependency)| dependency.kind != Kind::Output);
        let is_asked_for = self.is_wanted(library) || self.goal.foreseen.contains(&library);
        let can_serve = |&index: &usize| match dependents.is_empty() {
            true => is_asked_for && self.copies[index].is_offered && self.ratings[index] > Rating::Unusable,
            false => dependents.iter().all(|(dependent, dependency)| self.can_provide(dependent, dependency, index)),
        };
        let order = |&index: &usize| {
            let copy = &self.copies[index];
            // A mere dependency comes from its variable, or else from its dependent's installation.
            let is_fixed = !is_asked_for && copy.route <= Route::Named;
            let is_near =
                !is_asked_for && dependents.iter().any(|(dependent, _)| dependent.installation == copy.installation);
            (self.drawbacks(index), !is_fixed, !is_near, copy.place, self.goal.majors.order_in_a_place(copy.major))
        };
        self.chosen[library] = self.of_library[library].iter().copied().filter(can_serve).min_by_key(order);
        let is_required =
            self.is_wanted(library) || dependents.iter().any(|(_, dependency)| dependency.kind == Kind::Linked);
        self.chosen[library].is_some() || !is_required
    }

    fn drawbacks(&self, index: usize) -> Drawbacks {
        let (copy, goal) = (&self.copies[index], self.goal);
        let to_follow = goal.to_follow(copy);
        let mut unmet = self.dependencies_on(self.members(), copy.library);
        unmet.retain(|(dependent, dependency)| !dependency.is_met(dependent, copy));
        Drawbacks {
            of_its_major: goal.majors.drawback(copy.major),
            is_flawed: self.ratings[index] == Rating::Flawed,
            does_not_suit_a_dependent: unmet.iter().any(|(_, dependency)| dependency.kind != Kind::Output),
            cannot_take_an_output: unmet.iter().any(|(_, dependency)| dependency.kind == Kind::Output),
            is_displacing: self.ratings[index] == Rating::Displacing,
            is_not_of_the_major_in_use: to_follow.zip(copy.major).is_some_and(|(major, own)| major != own),
            is_in_doubt: copy.major.is_none()
                && (goal.majors.preferred.is_some() || to_follow.is_some() && copy.route == Route::Distribution),
        }
    }

    /// A copy that ranks higher than the chosen one may be waiting for a dependency, which a later place may have.
    fn is_settled(&self) -> bool {
        let is_the_best = |index: usize| {
            let mut earlier = self.of_library[self.copies[index].library]
                .iter()
                .filter(|&&other| self.copies[other].place <= self.copies[index].place);
            self.drawbacks(index) == Drawbacks::default() && earlier.all(|&other| self.ratings[other] > Rating::Flawed)
        };
        self.members().all(is_the_best) && self.goal.foreseen.iter().all(|&library| self.chosen[library].is_some())
    }

    /// Each copy comes after its `DT_NEEDED` entries, and before those that it opens itself.
    fn in_order_of_opening(&self) -> Vec<usize> {
        let mut order = Vec::new();
        let wanted = (0..self.goal.libraries).filter(|&library| self.is_wanted(library));
        wanted.for_each(|library| self.add_to_order(library, &mut order));
        order
    }

    fn add_to_order(&self, library: usize, order: &mut Vec<usize>) {
        let Some(index) = self.chosen[library].filter(|index| !order.contains(index)) else { return };
        let dependencies =
            |kind| self.copies[index].dependencies.iter().filter(move |dependency| dependency.kind == kind);
        dependencies(Kind::Linked).for_each(|dependency| self.add_to_order(dependency.library, order));
        if !order.contains(&index) {
            order.push(index);
        }
        dependencies(Kind::Opened).for_each(|dependency| self.add_to_order(dependency.library, order));
    }

    fn lacking(&self) -> Vec<(usize, usize)> {
        let mut lacking = Vec::new();
        for (index, copy) in self.copies.iter().enumerate().filter(|(_, copy)| copy.is_usable) {
            let is_in_play = copy.is_offered || !copy.is_loaded() || self.chosen[copy.library] == Some(index);
            if is_in_play && self.chosen[copy.library].map_or(true, |chosen| copy.place <= self.copies[chosen].place) {
                let dependencies = copy.dependencies.iter().filter(|dependency| dependency.kind != Kind::Output);
                let unserved = dependencies.filter(|dependency| self.providers(copy, dependency).next().is_none());
                lacking.extend(unserved.map(|dependency| (index, dependency.library)));
            }
        }
        lacking.sort_unstable();
        lacking
    }

    fn mismatches(&self) -> Vec<[usize; 2]> {
        let others =
            self.loaded.iter().copied().filter(|&index| self.chosen[self.copies[index].library] != Some(index));
        let mut mismatches = Vec::new();
        for index in self.members().chain(others) {
            let dependent = &self.copies[index];
            for dependency in &dependent.dependencies {
                let given: Vec<_> = match self.chosen[dependency.library] {
                    Some(chosen) => vec![chosen],
                    None => {
                        self.providers(dependent, dependency).filter(|&other| self.copies[other].is_loaded()).collect()
                    }
                };
                if !given.iter().any(|&other| dependency.is_met(dependent, &self.copies[other])) {
                    mismatches.extend(given.first().map(|&other| [index, other]));
                }
            }
        }
        mismatches
    }
}

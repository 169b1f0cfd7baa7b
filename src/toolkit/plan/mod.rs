//! The second step: chooses a copy of each wanted library, and of all that those need.
//!
//! It reads nothing and names no library. It rates every copy, starting with the libraries that need no other. Then it
//! chooses in the other direction, users first. It never has to go back, because a need only asks for a release that is
//! no older: if each of two users has a copy that suits it, the newer of those suits both.

mod facts;
#[cfg(test)]
mod tests;

pub(super) use facts::{Candidate, Kind, Need, Plan, Wishes};

use core::cmp::Reverse;

/// How well a copy can do, with the best copies of all that it needs. The worst comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rating {
    Unusable,
    /// It opens, though some need is not met.
    Flawed,
    /// Every need is met, though some copy takes the place of the one that other code would get.
    Displacing,
    Sound,
}

/// Why a copy waits for others. The fields are compared in this order, so the worst comes first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Drawbacks {
    is_not_of_the_preferred_major: bool,
    is_too_new_for_the_driver: bool,
    is_flawed: bool,
    does_not_suit_a_user: bool,
    cannot_take_an_output: bool,
    is_displacing: bool,
    is_not_of_the_major_in_use: bool,
    /// Nothing tells its major, and another copy may be known to have the right one.
    is_in_doubt: bool,
}

pub(super) fn plan(copies: &[Candidate], wishes: &Wishes) -> Plan {
    let mut planner = Planner::new(copies, wishes);
    let needs_first = planner.needs_first();
    needs_first.iter().for_each(|&library| planner.rate(library));
    let mut missing = None;
    for &library in needs_first.iter().rev() {
        if !planner.choose(library) {
            missing.get_or_insert(library);
        }
    }
    let (to_open, lacking, mismatches) = (planner.in_order_of_opening(), planner.lacking(), planner.mismatches());
    Plan { chosen: planner.chosen, to_open, missing, lacking, mismatches }
}

struct Planner<'a> {
    copies: &'a [Candidate],
    wishes: &'a Wishes,
    /// The usable copies of each library.
    of_library: Vec<Vec<usize>>,
    loaded: Vec<usize>,
    ratings: Vec<Rating>,
    chosen: Vec<Option<usize>>,
}

impl<'a> Planner<'a> {
    fn new(copies: &'a [Candidate], wishes: &'a Wishes) -> Self {
        let usable = || (0..copies.len()).filter(|&index| copies[index].is_usable);
        let mut of_library = vec![Vec::new(); wishes.libraries];
        usable().for_each(|index| of_library[copies[index].library].push(index));
        let loaded = usable().filter(|&index| copies[index].is_loaded).collect();
        let (ratings, chosen) = (vec![Rating::Unusable; copies.len()], vec![None; wishes.libraries]);
        Self { copies, wishes, of_library, loaded, ratings, chosen }
    }

    /// Every library, each after those that it needs.
    fn needs_first(&self) -> Vec<usize> {
        fn visit(planner: &Planner<'_>, library: usize, order: &mut Vec<usize>) {
            if !order.contains(&library) {
                let needs = planner.of_library[library].iter().flat_map(|&index| &planner.copies[index].needs);
                needs.for_each(|need| visit(planner, need.library, order));
                order.push(library);
            }
        }
        let mut order = Vec::new();
        (0..self.wishes.libraries).for_each(|library| visit(self, library, &mut order));
        order
    }

    fn rate(&mut self, library: usize) {
        let has_a_favourite = self.of_library[library].iter().any(|&index| self.copies[index].is_the_systems);
        for &index in &self.of_library[library] {
            let copy = &self.copies[index];
            let own = if !self.suits_the_loaded(copy) {
                Rating::Flawed
            } else if has_a_favourite && !copy.is_the_systems && !copy.is_loaded {
                Rating::Displacing
            } else {
                Rating::Sound
            };
            // To pass a loaded copy over would give the process two.
            let needs = copy.needs.iter().filter(|_| !copy.is_loaded);
            self.ratings[index] = needs.map(|need| self.rate_need(copy, need)).fold(own, Rating::min);
        }
    }

    fn rate_need(&self, user: &Candidate, need: &Need) -> Rating {
        let mut best = None;
        for index in self.providers(user, need) {
            let copy = &self.copies[index];
            let rating =
                if copy.is_loaded && !self.is_wanted(copy.library) { Rating::Sound } else { self.ratings[index] };
            best = best.max(Some(if need.is_met(user, copy) { rating } else { Rating::Flawed }));
            if best == Some(Rating::Sound) {
                break;
            }
        }
        best.unwrap_or(match need.kind {
            Kind::Linked => Rating::Unusable,
            Kind::Opened => Rating::Flawed,
            Kind::Output => Rating::Sound,
        })
    }

    /// The copies that a user could get for a need, whether or not they are new enough.
    fn providers<'s>(&'s self, user: &'s Candidate, need: &'s Need) -> impl Iterator<Item = usize> + 's {
        let copies = need.partner.as_ref().map_or(&self.of_library[need.library][..], core::slice::from_ref);
        copies.iter().copied().filter(move |&index| self.can_provide(user, need, index))
    }

    fn can_provide(&self, user: &Candidate, need: &Need, index: usize) -> bool {
        let copy = &self.copies[index];
        self.ratings[index] > Rating::Unusable
            && match need.kind {
                Kind::Output if self.is_wanted(copy.library) => copy.is_offered,
                Kind::Output => copy.is_loaded,
                Kind::Linked | Kind::Opened => {
                    let is_reached = need.partner.map_or(copy.answers_to_its_name, |partner| partner == index);
                    is_reached && copy.may_be_for(user.major) && !need.failed_with.contains(&index)
                }
            }
    }

    fn is_wanted(&self, library: usize) -> bool {
        self.wishes.wanted.contains(&library)
    }

    /// What these copies need of one library.
    fn needs_of(&self, users: impl Iterator<Item = usize>, library: usize) -> Vec<(&'a Candidate, &'a Need)> {
        let users = users.map(|index| &self.copies[index]);
        users.filter_map(|user| Some((user, user.needs.iter().find(|need| need.library == library)?))).collect()
    }

    fn suits_the_loaded(&self, copy: &Candidate) -> bool {
        self.needs_of(self.loaded.iter().copied(), copy.library).iter().all(|(user, need)| need.is_met(user, copy))
    }

    fn members(&self) -> impl Iterator<Item = usize> + '_ {
        self.chosen.iter().flatten().copied()
    }

    /// Chooses a library's copy, if the set has a use for one. It says false if the set cannot do without, and there is none.
    fn choose(&mut self, library: usize) -> bool {
        let mut users = self.needs_of(self.members(), library);
        users.retain(|(_, need)| need.kind != Kind::Output);
        let is_asked_for = self.is_wanted(library) || self.wishes.foreseen.contains(&library);
        let can_serve = |&index: &usize| match users.is_empty() {
            true => is_asked_for && self.copies[index].is_offered && self.ratings[index] > Rating::Unusable,
            false => users.iter().all(|(user, need)| self.can_provide(user, need, index)),
        };
        let order = |&index: &usize| {
            let copy = &self.copies[index];
            // What is only needed comes from its variable, or else from its user's installation.
            let is_fixed = !is_asked_for && (copy.is_loaded || copy.is_the_systems || copy.is_named);
            let is_near = !is_asked_for && users.iter().any(|(user, _)| user.installation == copy.installation);
            (self.drawbacks(index), !is_fixed, !is_near, copy.place, self.order_in_a_place(copy))
        };
        self.chosen[library] = self.of_library[library].iter().copied().filter(can_serve).min_by_key(order);
        let is_required = self.is_wanted(library) || users.iter().any(|(_, need)| need.kind == Kind::Linked);
        self.chosen[library].is_some() || !is_required
    }

    fn drawbacks(&self, index: usize) -> Drawbacks {
        let (copy, wishes) = (&self.copies[index], self.wishes);
        let differs_from = |major: Option<u32>| major.zip(copy.major).is_some_and(|(major, own)| major != own);
        let to_follow = wishes.to_follow(copy);
        let mut unmet = self.needs_of(self.members(), copy.library);
        unmet.retain(|(user, need)| !need.is_met(user, copy));
        Drawbacks {
            is_not_of_the_preferred_major: differs_from(wishes.preferred),
            is_too_new_for_the_driver: wishes.is_too_new(copy) && copy.major != wishes.preferred,
            is_flawed: self.ratings[index] == Rating::Flawed,
            does_not_suit_a_user: unmet.iter().any(|(_, need)| need.kind != Kind::Output),
            cannot_take_an_output: unmet.iter().any(|(_, need)| need.kind == Kind::Output),
            is_displacing: self.ratings[index] == Rating::Displacing,
            is_not_of_the_major_in_use: differs_from(to_follow),
            is_in_doubt: copy.major.is_none()
                && (wishes.preferred.is_some() || to_follow.is_some() && copy.may_be_of_any_age),
        }
    }

    /// The major in use, and then the newest. Of two that are too new for the driver, the older has the better chance.
    fn order_in_a_place(&self, copy: &Candidate) -> impl Ord {
        let is_in_use = self.wishes.in_use.is_some() && copy.major == self.wishes.in_use;
        (copy.major.filter(|_| self.wishes.is_too_new(copy)), !is_in_use, Reverse(copy.major))
    }

    /// Each copy comes after those that it is linked to, and before those that it opens itself.
    fn in_order_of_opening(&self) -> Vec<usize> {
        let mut order = Vec::new();
        let wanted = (0..self.wishes.libraries).filter(|&library| self.is_wanted(library));
        wanted.for_each(|library| self.add_to_order(library, &mut order));
        order
    }

    fn add_to_order(&self, library: usize, order: &mut Vec<usize>) {
        let Some(index) = self.chosen[library].filter(|index| !order.contains(index)) else { return };
        let needs = |kind| self.copies[index].needs.iter().filter(move |need| need.kind == kind);
        needs(Kind::Linked).for_each(|need| self.add_to_order(need.library, order));
        if !order.contains(&index) {
            order.push(index);
        }
        needs(Kind::Opened).for_each(|need| self.add_to_order(need.library, order));
    }

    fn lacking(&self) -> Vec<(usize, usize)> {
        let mut lacking = Vec::new();
        for (index, copy) in self.copies.iter().enumerate().filter(|(_, copy)| copy.is_usable) {
            let is_in_play = copy.is_offered || !copy.is_loaded || self.chosen[copy.library] == Some(index);
            if is_in_play && self.chosen[copy.library].map_or(true, |chosen| copy.place <= self.copies[chosen].place) {
                let needs = copy.needs.iter().filter(|need| need.kind != Kind::Output);
                let unserved = needs.filter(|need| self.providers(copy, need).next().is_none());
                lacking.extend(unserved.map(|need| (index, need.library)));
            }
        }
        lacking
    }

    fn mismatches(&self) -> Vec<[usize; 2]> {
        let others =
            self.loaded.iter().copied().filter(|&index| self.chosen[self.copies[index].library] != Some(index));
        let mut mismatches = Vec::new();
        for index in self.members().chain(others) {
            let user = &self.copies[index];
            for need in &user.needs {
                let given: Vec<_> = match self.chosen[need.library] {
                    Some(chosen) => vec![chosen],
                    None => self.providers(user, need).filter(|&other| self.copies[other].is_loaded).collect(),
                };
                if !given.iter().any(|&other| need.is_met(user, &self.copies[other])) {
                    mismatches.extend(given.first().map(|&other| [index, other]));
                }
            }
        }
        mismatches
    }
}

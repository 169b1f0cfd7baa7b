//! Puts into words what a search has passed over, and why it has failed. It reads only the list and the plan.

use super::description::{Description, Versions};
use super::generated::ALL;
use super::list::cuda::release_in;
use super::open::misses_a_symbol_of;
use super::plan::{Kind, Need};
use super::search::Outcome;
use crate::loader::attempt::{Attempt, Failure, FailureKind, Step};
use crate::loader::error::Cause;
use crate::loader::search::Search;
use crate::loader::state::variable_failed;
use crate::Version;

impl Outcome {
    /// Tells `search` of the files and settings that came before a wanted library's copy, or of all if it has none.
    pub(super) fn report(&self, wanted: &'static Description, search: &mut Search) {
        let Some(chosen) = self.plan.chosen[wanted.number()] else {
            self.list.ignored.iter().for_each(|ignored| search.machine.remember(ignored.clone()));
            search.attempts.extend(
                self.copies_of(wanted).filter(|&copy| self.is_offered(copy)).filter_map(|copy| self.attempt(copy)),
            );
            search.cause = self.cause(wanted, &search.attempts);
            return;
        };
        let ignored = &self.list.ignored[..self.list.files[chosen].ignored];
        ignored.iter().for_each(|ignored| search.machine.remember(ignored.clone()));
        for member in self.with_all_it_brings(chosen) {
            let (copies, taken) = (&self.list.copies, &self.list.copies[member]);
            let earlier =
                self.copies_of(ALL[taken.library]).filter(|&copy| copy != member && copies[copy].place <= taken.place);
            // Of what is only needed, a copy matters only if it could have been for the same major.
            let matters = |&copy: &usize| match member == chosen {
                true => self.is_offered(copy),
                false => self.list.library_of(copy).may_name(&self.list.files[copy].path, taken.major),
            };
            search.attempts.extend(earlier.filter(matters).filter_map(|copy| self.attempt(copy)));
        }
    }

    fn copies_of(&self, library: &Description) -> impl Iterator<Item = usize> + '_ {
        let number = library.number();
        (0..self.list.copies.len()).filter(move |&copy| self.list.copies[copy].library == number)
    }

    fn is_offered(&self, copy: usize) -> bool {
        self.list.copies[copy].is_offered
    }

    /// A chosen copy, and the others of the set that it needs, directly or not.
    pub(super) fn with_all_it_brings(&self, copy: usize) -> Vec<usize> {
        let mut members = vec![copy];
        let needs = self.list.copies[copy].needs.iter().filter(|need| need.kind != Kind::Output);
        for member in
            needs.filter_map(|need| self.plan.chosen[need.library]).flat_map(|other| self.with_all_it_brings(other))
        {
            if !members.contains(&member) {
                members.push(member);
            }
        }
        members
    }

    /// The needs of a copy that no other provides.
    pub(super) fn lacks(&self, copy: usize) -> impl Iterator<Item = &Need> + '_ {
        let lacking = &self.plan.lacking;
        let own = &lacking
            [lacking.partition_point(|&(user, _)| user < copy)..lacking.partition_point(|&(user, _)| user <= copy)];
        self.list.copies[copy].needs.iter().filter(move |need| own.contains(&(copy, need.library)))
    }

    fn attempt(&self, copy: usize) -> Option<Attempt> {
        let file = &self.list.files[copy];
        Some(Attempt { path: file.path.clone(), step: file.step, failure: self.failure(copy)? })
    }

    /// Why a copy was not taken, unless another was simply better.
    fn failure(&self, copy: usize) -> Option<Failure> {
        if let Some(mut failure) = self.list.files[copy].failure.clone() {
            // Its major may be unknown, and then the plan gave it nothing.
            let mut needed = self.list.library_of(copy).brings();
            if let Some(other) = needed.find(|other| misses_a_symbol_of(other, &failure.reason)) {
                let advice = self.advice_for_symbol(copy, other, &failure.reason);
                failure.reason += &format!(". The {} that it was given is too old. {advice}", other.title());
            }
            return Some(failure);
        }
        let need = self.lacks(copy).min_by_key(|need| need.kind != Kind::Linked)?;
        let name = self.name_asked_for(copy, need);
        Some(Failure::unusable(match (need.partner, &self.list.files[copy].with_a_need) {
            (Some(partner), _) => format!("the {name} beside it failed: {}", self.failure(partner)?.reason),
            (_, Some(reason)) if self.too_old_for(need).is_some() => reason.clone(),
            _ if need.kind == Kind::Linked => format!("it is linked to {name}, which {}", self.why_lacking(copy, need)),
            _ => format!("some calls need {name}, which {}", self.why_lacking(copy, need)),
        }))
    }

    pub(super) fn name_asked_for(&self, user: usize, need: &Need) -> &'static str {
        self.list.copies[user].major.and_then(|major| ALL[need.library].name_for(major)).unwrap_or_default()
    }

    /// The first copy that the user would not open with.
    fn too_old_for(&self, need: &Need) -> Option<usize> {
        need.failed_with.iter().copied().find(|&other| self.list.copies[other].library == need.library)
    }

    /// It completes "which".
    pub(super) fn why_lacking(&self, user: usize, need: &Need) -> String {
        let (library, major) = (ALL[need.library], self.list.copies[user].major);
        let advice =
            major.map(|major| format!("Install the CUDA {major} toolkit or the wheel {}", library.wheel_for(major)));
        let present = self.present[need.library].iter().copied();
        let fitting = present.filter(|&copy| library.may_name(&self.list.files[copy].path, major));
        let failed =
            fitting.filter_map(|copy| self.attempt(copy)).find(|attempt| attempt.failure.kind == FailureKind::Unusable);
        let why = failed.map_or("was not found".into(), |attempt| {
            format!("failed in {}: {}", attempt.path.display(), attempt.reason().trim_end_matches('.'))
        });
        format!("{why}. {}", advice.unwrap_or_default())
    }

    /// The first line of an error. With none, it is that of any library whose chosen file has failed.
    fn cause(&self, wanted: &'static Description, attempts: &[Attempt]) -> Option<Cause> {
        let mut offered = self.copies_of(wanted).filter(|&copy| self.is_offered(copy));
        let blocked = offered.find_map(|copy| Some((copy, self.lacks(copy).find(|need| need.kind == Kind::Linked)?)));
        if let Some((copy, need)) = blocked.filter(|(_, need)| need.partner.is_none()) {
            return Some(Cause::Other(self.cause_in_a_need(copy, need)));
        }
        let (api, wishes) = (wanted.loader.api, &self.list.wishes);
        match attempts.iter().find(|attempt| [Step::Variable(api.variable), Step::LOAD_FROM].contains(&attempt.step)) {
            Some(attempt) if attempt.step == Step::LOAD_FROM => return None,
            Some(_) => return Some(Cause::Chosen(variable_failed(api))),
            None => {}
        }
        let is_at_fault =
            |attempt: &Attempt| [FailureKind::Unusable, FailureKind::Hidden].contains(&attempt.failure.kind);
        let has_a_fault = attempts.iter().any(is_at_fault) || self.list.ignored.iter().any(|ignored| !ignored.is_minor);
        if let Some(major) = self.list.only.filter(|_| !has_a_fault) {
            let wheel = wanted.wheels.iter().find(|(cuda, _)| *cuda == major);
            let advice =
                wheel.map_or("These bindings know none".into(), |(_, wheel)| format!("Install the wheel {wheel}"));
            return Some(Cause::Other(format!("No copy of {} for CUDA {major} was found. {advice}.", api.title)));
        }
        let major = self.list.only.or(wishes.preferred).or(wishes.in_use).or(wishes.driver.map(|driver| driver.major));
        Some(Cause::NotFound(format!("{} or the wheel {}", api.advice, wanted.wheel_for(major.unwrap_or(u32::MAX)))))
    }

    fn cause_in_a_need(&self, user: usize, need: &Need) -> String {
        let (title, needed) = (self.list.library_of(user).title(), ALL[need.library]);
        if let Some((old, reason)) = self.too_old_for(need).zip(self.list.files[user].with_a_need.as_ref()) {
            let (path, advice) = (self.list.files[old].path.display(), self.advice_for_symbol(user, needed, reason));
            return format!(
                "The {} of CUDA {} is too old for {title}: {path}. {advice}",
                needed.title(),
                self.cuda_of(old)
            );
        }
        if self.copies_of(needed).any(|copy| self.list.copies[copy].is_named && self.list.files[copy].failure.is_some())
        {
            return format!("{title} needs {}. {}", needed.title(), variable_failed(needed.loader.api));
        }
        format!("{title} needs {}, which {}.", needed.title(), self.why_lacking(user, need))
    }

    /// Such as `12.4`, or `12` if only that is known.
    pub(super) fn cuda_of(&self, copy: usize) -> String {
        let copy = &self.list.copies[copy];
        copy.release.map_or_else(|| copy.major.unwrap_or_default().to_string(), |release| release.to_string())
    }

    /// A symbol such as `__nvJitLinkAddData_12_4` tells the release that it came with.
    fn advice_for_symbol(&self, user: usize, needed: &Description, reason: &str) -> String {
        let of_symbol =
            reason.rsplit_once("symbol").map(|(_, symbol)| release_in(symbol.split(',').next().unwrap_or(symbol)));
        let user = &self.list.copies[user];
        let of_symbol = of_symbol.filter(|release| release.major == user.major.unwrap_or(release.major.max(11)));
        advice_for_newer(needed, user.release.or(of_symbol), user.major)
    }
}

/// How to get a copy that is no older than its user.
pub(super) fn advice_for_newer(needed: &Description, release: Option<Version>, major: Option<u32>) -> String {
    let wheel = needed.wheel_for(release.map(|release| release.major).or(major).unwrap_or(u32::MAX));
    match (release, &needed.versions) {
        (Some(release), Versions::OfCuda) => {
            format!("Install the wheel {wheel}=={release}.*, or a later one of CUDA {}.", release.major)
        }
        (Some(release), _) => format!("Install the wheel {wheel} of CUDA {release} or later."),
        (None, _) => format!("Install the newest wheel {wheel}."),
    }
}

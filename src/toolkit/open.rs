//! The third step: opens the copies of a plan. It decides nothing, and stops at the first that is not as the list has it.

use super::asking;
use super::description::{Accepts, Description};
use super::list::{Correction, List};
use super::plan::{Kind, Plan};
use crate::loader::attempt::Failure;
use crate::loader::library::Library;
use crate::loader::{file, process};
use crate::nvidia::parts::{is_what_its_name_gives, Parts};

/// The copies that are open, in the order of opening. They stay open from one plan to the next.
#[derive(Default)]
pub(super) struct Opened(Vec<Open>);

struct Open {
    copy: usize,
    library: Library,
    /// The parts that are still to be opened. Some can never be closed, so they wait until the copy is as it seemed.
    parts: Option<Parts>,
}

impl Opened {
    /// Closes what the plan does not have, and opens the rest.
    pub(super) fn follow(&mut self, list: &List, plan: &Plan) -> Result<(), (usize, Correction)> {
        // A copy keeps open what it is linked to, so it goes if that goes.
        let stays = self.0.iter().zip(&plan.to_open).take_while(|(open, &copy)| open.copy == copy).count();
        self.close_from(stays);
        for (position, &copy) in plan.to_open.iter().enumerate() {
            if position == self.0.len() {
                self.0.push(open(list, copy).map_err(|failure| (copy, blame(list, plan, copy, failure)))?);
                news_of(list, &self.0[position]).map_or(Ok(()), |news| Err((copy, news)))?;
            }
            let Open { library, parts, .. } = &mut self.0[position];
            if let Some(parts) = parts.take() {
                parts.open_others(library);
            }
        }
        Ok(())
    }

    pub(super) fn close_from(&mut self, position: usize) {
        self.0.drain(position..).rev().for_each(drop);
    }

    pub(super) fn get(&self, copy: usize) -> Option<&Library> {
        Some(&self.0.iter().find(|open| open.copy == copy)?.library)
    }

    pub(super) fn take(&mut self, copy: usize) -> Option<Library> {
        Some(self.0.remove(self.0.iter().position(|open| open.copy == copy)?).library)
    }

    pub(super) fn into_libraries(self) -> impl Iterator<Item = Library> {
        self.0.into_iter().map(|open| open.library)
    }
}

fn open(list: &List, copy: usize) -> Result<Open, Failure> {
    let (description, facts, file) = (list.library_of(copy), &list.copies[copy], &list.files[copy]);
    // Another thread may have opened a copy of the partner's name since the list was read.
    for partner in facts.needs.iter().filter_map(|need| need.partner) {
        is_what_its_name_gives(&list.files[partner].path).map_err(Failure::unusable)?;
    }
    let mut parts = Parts::find(&file.path, &description.parts, facts.major, facts.is_loaded)?;
    let handle = match &file.loaded_as {
        Some(path) => process::open_loaded(path).map_err(Failure::unusable)?,
        None => file::open(&file.path)?,
    };
    let is_only_needed = !list.wishes.wanted.contains(&facts.library);
    let oldest = description.oldest_entry_point.filter(|name| is_only_needed && handle.symbol(name).is_some());
    let entry_point = oldest.unwrap_or(description.loader.api.entry_point);
    let mut library = Library::of_file(handle, &file.path, entry_point, file.step)?;
    parts.open_vital(&mut library)?;
    description.accepts.iter().try_for_each(|accepts| check_version(&library, accepts))?;
    Ok(Open { copy, library, parts: Some(parts) })
}

fn check_version(library: &Library, Accepts { function, versions, why }: &Accepts) -> Result<(), Failure> {
    match asking::number(library, function) {
        Some(version) if versions.contains(&version) => Ok(()),
        Some(version) => Err(Failure::unusable(format!("its version is {version}. {why}"))),
        None => Err(Failure::unusable(format!("it has no {function}, so it is some other library"))),
    }
}

/// Some libraries tell their CUDA only once they are open.
fn news_of(list: &List, Open { copy, library, .. }: &Open) -> Option<Correction> {
    let (description, listed) = (list.library_of(*copy), &list.copies[*copy]);
    let release = asking::release(description, &|name| library.symbol(name)).or(listed.release);
    let major = asking::built_for(description, library).or(listed.major).or(release.map(|release| release.major));
    ((major, release) != (listed.major, listed.release)).then_some(Correction::IsOf { major, release })
}

/// A copy that misses a symbol of a library which it is linked to may still open with another copy of that.
fn blame(list: &List, plan: &Plan, copy: usize, failure: Failure) -> Correction {
    let linked = list.copies[copy].needs.iter().filter(|need| need.kind == Kind::Linked && need.partner.is_none());
    let mut given = linked.filter_map(|need| plan.chosen[need.library]);
    match given.find(|&other| misses_a_symbol_of(list.library_of(other), &failure.reason)) {
        Some(other) => Correction::FailedWith(other, failure.reason),
        None => Correction::Failed(failure),
    }
}

/// Each library's symbols have its name in them, as `__nvJitLinkAddData_12_4` does.
pub(super) fn misses_a_symbol_of(library: &Description, reason: &str) -> bool {
    let symbol = reason.rsplit_once("symbol").map(|(_, rest)| rest.to_lowercase());
    symbol.is_some_and(|symbol| symbol.contains(&library.title().to_lowercase()))
}

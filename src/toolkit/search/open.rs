//! The third step: opens the copies of a plan. It decides nothing. What it learns goes into the list, for a new plan.

use super::description::Accepts;
use super::list::List;
use super::parts::{gets_this_release, Parts};
use super::plan::{Kind, Plan};
use super::queries;
use crate::loader::attempt::Failure;
use crate::loader::attempt::FailureKind::Unusable;
use crate::loader::library::Library;
use crate::loader::{elf, file, process};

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
    /// Closes what the plan does not have, and opens the rest. It says false if it had to correct the list instead.
    pub(super) fn follow(&mut self, list: &mut List, plan: &Plan) -> bool {
        // A dependent keeps its dependencies open, so it goes if one of those goes.
        self.close_from(self.0.iter().zip(&plan.to_open).take_while(|(open, &copy)| open.copy == copy).count());
        for (position, &copy) in plan.to_open.iter().enumerate() {
            if position == self.0.len() && !self.open_next(list, plan, copy) {
                return false;
            }
            let Open { library, parts, .. } = &mut self.0[position];
            if let Some(parts) = parts.take() {
                parts.open_others(library);
                list.files[copy].warnings = library.warnings().into();
            }
        }
        true
    }

    fn open_next(&mut self, list: &mut List, plan: &Plan, copy: usize) -> bool {
        // Another thread may have loaded a copy since the list was read.
        if list.add_newly_loaded() {
            return false;
        }
        list.files[copy].was_tried = true;
        let open = open(list, copy).map_err(|failure| self.blame(list, plan, copy, failure));
        let Ok(open) = open else { return false };
        // Some libraries tell their CUDA only once they are open.
        let (description, listed) = (list.library_of(copy), &mut list.copies[copy]);
        let release = queries::release(description, &|name| open.library.symbol(name)).or(listed.release);
        let major = queries::built_for(description, &open.library).or(listed.major).or(release.map(|own| own.major));
        self.0.push(open);
        let is_as_listed = (major, release) == (listed.major, core::mem::replace(&mut listed.release, release));
        if major != listed.major {
            list.set_major(copy, major);
            list.update_which_are_reached();
        }
        is_as_listed
    }

    /// Strikes a copy that has failed, unless it imports a symbol which the plan's copy of a dependency lacks.
    /// It may then still open with another copy of that, and so may every other copy that imports the symbol.
    fn blame(&self, list: &mut List, plan: &Plan, copy: usize, failure: Failure) {
        let (facts, imports) = (&list.copies[copy], elf::imports(&list.files[copy].path));
        let linked = facts.dependencies.iter().filter(|each| each.kind == Kind::Linked && each.partner.is_none());
        let unresolved = linked.filter_map(|dependency| plan.chosen[dependency.library]).find_map(|given| {
            // Each library's symbols start with its name, as `__nvJitLinkAddData_12_4` does.
            let start = list.library_of(given).names.title.to_lowercase();
            let mut its = imports.iter().filter(|name| name.trim_start_matches('_').to_lowercase().starts_with(&start));
            let open = self.0.iter().find(|open| open.copy == given)?;
            Some((given, its.find(|name| open.library.symbol(name).is_none())?))
        });
        let (library, Some((given, symbol))) = (facts.library, unresolved) else { return list.strike(copy, failure) };
        for (index, (other, file)) in list.copies.iter_mut().zip(&mut list.files).enumerate() {
            if index == copy || other.library == library && elf::imports(&file.path).contains(symbol) {
                other.dependencies.iter_mut().for_each(|each| _ = each.failed_with.insert(given));
                file.unresolved = Some(symbol.clone());
            }
        }
    }

    pub(super) fn close_from(&mut self, position: usize) {
        self.0.drain(position..).rev().for_each(drop);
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
    file.loaded_as.as_ref().map_or_else(|| file::check(&file.path), |_| Ok(()))?;
    for partner in facts.dependencies.iter().filter_map(|dependency| dependency.partner) {
        gets_this_release(&list.files[partner].path).map_err(|reason| Unusable.because(reason))?;
    }
    let mut parts = Parts::find(&file.path, description, facts.major, facts.is_loaded())?;
    let handle = match &file.loaded_as {
        Some(path) => process::open_loaded(path).map_err(|reason| Unusable.because(reason))?,
        None => file::open(&file.path)?,
    };
    let is_only_a_dependency = !list.goal.wanted.contains(&facts.library);
    let oldest = description.oldest_entry_point.filter(|name| is_only_a_dependency && handle.symbol(name).is_some());
    let mut library = Library::of_file(handle, &file.path, oldest.unwrap_or(description.names.entry_point), file.step)?;
    parts.open_vital(&mut library)?;
    if let Some(Accepts { function, versions, why }) = &description.accepts {
        match queries::number(&library, function) {
            Some(version) if versions.contains(&version) => {}
            Some(version) => return Err(Unusable.because(format!("its version is {version}. {why}"))),
            None => return Err(Unusable.because(format!("it has no {function}, so it is some other library"))),
        }
    }
    Ok(Open { copy, library, parts: Some(parts) })
}

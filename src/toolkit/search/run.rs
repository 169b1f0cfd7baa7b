//! Runs the three steps, for one library or for several.

use super::description::Description;
use super::list::{List, Request};
use super::open::Opened;
use super::plan::{plan, Plan};
use super::queries::Chosen;
use super::{explain, warnings};
use crate::loader::attempt::Step;
use crate::loader::library::Library;
use crate::loader::search::Search;
use std::path::Path;

/// The last plan, with its copies open. If it has failed, nothing is open.
pub(super) struct Outcome {
    list: List,
    pub(super) plan: Plan,
    pub(super) opened: Opened,
}

/// Lists, plans and opens until a plan holds. The loop ends, because each turn adds a fact to the list for good.
pub(super) fn run(request: &Request<'_>) -> Outcome {
    let (mut list, mut opened) = (List::start(request), Opened::default());
    loop {
        let plan = plan(&list.copies, &list.goal);
        if list.read_more(&plan) {
            continue;
        }
        if plan.missing.is_some() {
            opened.close_from(0);
        } else if !opened.follow(&mut list, &plan) {
            continue;
        }
        explain::record_lacking(&mut list, &plan);
        return Outcome { list, plan, opened };
    }
}

impl Outcome {
    /// Hands over a wanted library with its warnings, and the record of the search for it.
    pub(super) fn take(&mut self, wanted: &'static Description) -> (Search, Option<Library>) {
        let Self { list, plan, opened } = self;
        let mut search = list.records[wanted.number()].clone();
        let Some(copy) = plan.chosen[wanted.number()] else {
            search.cause = explain::cause(list, plan, wanted);
            return (search, None);
        };
        let library = opened.take(copy).map(|mut library| {
            library.warn(warnings::of(list, plan, copy));
            library.cuda = Some(Box::new(Chosen(wanted, list.copies[copy].major)));
            library
        });
        (search, library)
    }
}

/// Loads one library, which then owns all that was opened for it. `file` is the one that the user chose, if any.
pub(super) fn load(wanted: &'static Description, file: Option<(&Path, Step)>, search: &mut Search) -> Option<Library> {
    let mut outcome = run(&Request { wanted: &[wanted], file, only: None });
    let (record, library) = outcome.take(wanted);
    *search = record;
    let mut library = library?;
    for dependency in outcome.opened.into_libraries() {
        library.others.extend(dependency.handle.into_iter().chain(dependency.others));
    }
    Some(library)
}

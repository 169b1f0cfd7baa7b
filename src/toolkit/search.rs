//! Runs the three steps, for one library or for several.

use super::asking::Chosen;
use super::description::Description;
use super::list::{List, Request};
use super::open::Opened;
use super::plan::{plan, Plan};
use super::{driver, other_shapes};
use crate::loader::attempt::Step;
use crate::loader::library::Library;
use crate::loader::search::Search;
use crate::loader::state::Finder;
use std::path::Path;

/// The last plan, with its copies open. If it has failed, nothing is.
pub(super) struct Outcome {
    pub(super) list: List,
    pub(super) plan: Plan,
    pub(super) opened: Opened,
    /// For each library, the copies whose file is there. Most of the list is places where none is.
    pub(super) present: Vec<Vec<usize>>,
}

/// Each turn either ends the search or corrects one entry of the list for good.
pub(super) fn run(request: &Request<'_>) -> Outcome {
    let (mut list, mut opened) = (List::read(request), Opened::default());
    loop {
        let plan = plan(&list.copies, &list.wishes);
        if list.drop_unnamed(&plan.lacking) {
            continue;
        }
        if plan.missing.is_some() {
            opened.close_from(0);
        } else if let Err((copy, correction)) = opened.follow(&list, &plan) {
            list.correct(copy, correction);
            continue;
        }
        return Outcome { present: list.present(), list, plan, opened };
    }
}

impl Outcome {
    /// Hands over a wanted library with its warnings, and tells `search` what was tried, or why the plan has failed.
    pub(super) fn take(
        &mut self,
        wanted: &'static Description,
        warnings: Vec<String>,
        search: &mut Search,
    ) -> Option<Library> {
        self.report(wanted, search);
        let copy = self.plan.chosen[wanted.number()]?;
        let mut library = self.opened.take(copy)?;
        library.warnings.extend(warnings);
        library.lineage = Some(Box::new(Chosen(wanted, self.list.copies[copy].major)));
        Some(library)
    }
}

/// The library owns all that was opened for it.
fn load(wanted: &'static Description, file: Option<(&Path, Step)>, search: &mut Search) -> Option<Library> {
    let mut outcome = run(&Request { wanted: &[wanted], file, only: None });
    let mut library = outcome.take(wanted, outcome.warnings(wanted), search)?;
    for brought in outcome.opened.into_libraries() {
        library.others.extend(brought.handle.into_iter().chain(brought.others));
    }
    Some(library)
}

impl Finder for Description {
    fn prepare(&self) {
        driver::open_ahead();
    }

    fn search(&self, search: &mut Search) -> Option<Library> {
        self.names().next()?;
        load(self.component.description(), None, search)
    }

    fn open(&self, search: &mut Search, file: &Path, step: Step) -> Option<Library> {
        load(self.component.description(), Some((file, step)), search)
    }

    fn complete(&self, library: &mut Library) {
        library.lineage.get_or_insert_with(|| Box::new(Chosen(self.component.description(), None)));
        other_shapes::withhold(self.component, library);
    }
}

//! The search: it takes the best copy that opens, and brings the other libraries which that one needs.

use super::description::{Description, FileName, Need};
use super::open::{self, Opened};
use super::places::Question;
use super::ranking::{Candidate, Ranking, Wishes};
use super::{major, preferences};
use crate::cuda_sys;
use crate::loader::api::Finder;
use crate::loader::attempt::{Failure, FailureKind, Rule};
use crate::loader::file::{is_bare_name, is_same_release};
use crate::loader::folders::{is_named, link_target};
use crate::loader::library::Library;
use crate::loader::machine::Machine;
use crate::loader::search::Search;
use crate::loader::system::{self, Address, Loaded};
use std::path::Path;

impl Finder for Description {
    /// The library opens the driver by its bare name, and must get the one that the user chose.
    fn prepare(&self) {
        cuda_sys::LOADER.open_ahead();
    }

    fn search(&self, search: &mut Search) -> Option<Library> {
        self.names().next()?;
        let (loaded, machine) = (system::loaded_libraries(), Machine::default());
        let wishes = Wishes::new(driver_major(), preferences::major(), &loaded);
        let question = Question { library: self, machine: &machine, loaded: &loaded, needed_by: None };
        let found = first_that_opens(self, Ranking::new(question, self.names().collect(), wishes), search);
        search.machine = machine;
        found.map(|opened| finish(self, opened, wishes))
    }

    fn open(&self, search: &mut Search, file: &Path, rule: Rule) -> Option<Library> {
        let loaded = system::loaded_libraries();
        let wishes = Wishes::new(driver_major(), None, &loaded);
        let try_copy = |search: &mut Search, candidate: Candidate| {
            let opened = search.attempt(&candidate.path, rule, || open_with_linked(self, &candidate))?;
            Some(finish(self, opened, wishes))
        };
        if !is_bare_name(file) {
            return try_copy(search, Candidate::new(self, file, rule));
        }
        // As the system's loader does, answer a bare name with the copy that the process has.
        match loaded.iter().filter(|copy| file == Path::new(&copy.name)).find_map(|copy| Candidate::loaded(self, copy))
        {
            Some(candidate) => try_copy(search, Candidate { rule, ..candidate }),
            None => search
                .try_each_file_named(file, rule, |search, file| try_copy(search, Candidate::new(self, file, rule))),
        }
    }

    fn wheel(&self) -> Option<&'static str> {
        let wishes = Wishes::new(driver_major(), preferences::major(), &system::loaded_libraries());
        self.wheel_for(wishes.preferred.or(wishes.in_use).or(wishes.driver).unwrap_or(u32::MAX))
    }
}

fn first_that_opens(library: &Description, mut ranking: Ranking<'_>, search: &mut Search) -> Option<Opened> {
    while let Some(candidate) = ranking.next() {
        match search.attempt(&candidate.path, candidate.rule, || open_with_linked(library, &candidate)) {
            Some(opened) if !ranking.put_off(&candidate, opened.major) => return Some(opened),
            _ => {}
        }
    }
    None
}

/// Opens a copy after the libraries that it is linked to, so that the system gives it those.
fn open_with_linked(library: &Description, candidate: &Candidate) -> Result<Opened, Failure> {
    let checked = open::check(library, candidate)?;
    let mut linked = Vec::new();
    if let (Some(major), None) = (candidate.major, &candidate.loaded_as) {
        for need in library.needs.iter().filter(|need| need.is_linked) {
            if let Some(name) = need.library.name_for(major) {
                linked.push(open_partner(need.library, name, major, &candidate.path)?.choose());
            }
        }
    }
    checked.open(linked)
}

/// The library that `ours` is linked to. A pair of two releases would load, and fail later.
fn open_partner(partner: &Description, file: &'static FileName, major: u32, ours: &Path) -> Result<Opened, Failure> {
    let name = file.name;
    let real = link_target(ours);
    let mut places = [Some(ours), real.as_deref()].into_iter().flatten().map(|ours| ours.with_file_name(name));
    let Some(beside) = places.find(|beside| beside.symlink_metadata().is_ok()) else {
        // Some installations keep the two apart.
        let found = find_needed(partner, file, major, ours);
        return found.map_err(|why| Failure::unusable(format!("it is linked to {name}, which {why}")));
    };
    let loaded = system::loaded_libraries();
    let candidate = match loaded_copy(partner, name, &loaded) {
        Some(other) if !is_same_release(&beside, &other.path) => {
            let other = other.path.display();
            return Err(Failure::unusable(format!(
                "it needs the {name} of its own folder, and the process has loaded {other}"
            )));
        }
        Some(same) => same,
        None => Candidate::new(partner, &beside, Rule::Step("the folder of its partner")),
    };
    let opened = open_with_linked(partner, &candidate);
    opened.map_err(|failure| Failure::unusable(format!("the {name} beside it failed: {}", failure.reason)))
}

/// Brings the libraries that a chosen copy opens later, and notes why it may fail.
fn finish(description: &Description, opened: Opened, wishes: Wishes) -> Library {
    let (major, mut library) = (opened.major, opened.choose());
    let Some(major) = major else { return library };
    let title = description.title;
    if let (true, Some(driver)) = (wishes.is_too_new(major), wishes.driver) {
        library.warnings.push(format!(
            "This {title} is for CUDA {major}, and the driver can only run CUDA {driver}. \
             Update the driver, or install {title} for CUDA {driver}."
        ));
    }
    if let Some(preferred) = wishes.preferred.filter(|&preferred| preferred != major) {
        library.warnings.push(format!(
            "This {title} is for CUDA {major}, and the program prefers CUDA {preferred}. Install {title} for that."
        ));
    }
    let path = library.path.clone().unwrap_or_default();
    for Need { library: other, .. } in description.needs.iter().filter(|need| !need.is_linked && need.from <= major) {
        let Some(file) = other.name_for(major) else { continue };
        match find_needed(other, file, major, &path).map(Opened::choose) {
            Ok(brought) => {
                let of_the_other = brought.warnings.iter().map(|warning| format!("It uses {}. {warning}", other.title));
                library.warnings.extend(of_the_other);
                library.brought.push(brought);
            }
            Err(why) => library.warnings.push(format!(
                "Some calls need {}, which {why}. Install the CUDA {major} toolkit or the wheel {}.",
                file.name,
                other.wheel_for(major).unwrap_or_default()
            )),
        }
    }
    library
}

/// Opens one major of a library for the sake of another, whose file is `needed_by`. The error completes "which".
fn find_needed(library: &Description, file: &'static FileName, major: u32, needed_by: &Path) -> Result<Opened, String> {
    let (loaded, machine) = (system::loaded_libraries(), Machine::default());
    let mut search = Search::new(library.entry_point);

    // The library's own module will take what its variable names, and the process should have one copy.
    let chosen = machine.variable(library.variable).filter(|path| !is_bare_name(path));
    let chosen = chosen.and_then(|path| std::path::absolute(path).ok());
    let chosen = chosen.map(|path| Candidate::new(library, &path, Rule::Variable(library.variable)));
    let chosen =
        chosen.filter(|chosen| chosen.major == Some(major) && loaded_copy(library, file.name, &loaded).is_none());
    let from_variable =
        chosen.and_then(|chosen| search.attempt(&chosen.path, chosen.rule, || open_with_linked(library, &chosen)));

    let question = Question { library, machine: &machine, loaded: &loaded, needed_by: Some(needed_by) };
    let wishes = Wishes { driver: None, in_use: None, preferred: None };
    let found =
        from_variable.or_else(|| first_that_opens(library, Ranking::new(question, vec![file], wishes), &mut search));
    found.ok_or_else(|| match search.attempts.iter().find(|attempt| attempt.failure.kind == FailureKind::Unusable) {
        Some(attempt) => format!("failed in {}: {}", attempt.path.display(), attempt.reason()),
        None => "was not found".into(),
    })
}

/// The copy that the system would answer this name with.
fn loaded_copy(library: &Description, name: &str, loaded: &[Loaded]) -> Option<Candidate> {
    Candidate::loaded(library, loaded.iter().find(|copy| is_named(&copy.name, name))?)
}

/// `None` with no driver, or with the toolkit's stub. It does not fix the choice of the driver's module.
fn driver_major() -> Option<u32> {
    let address = cuda_sys::LOADER.symbol_ahead("cuDriverGetVersion")?;
    let mut version = 0;
    // SAFETY: it is that export, and the pointer is valid. The call needs no `cuInit`, so the process may still fork.
    let status = unsafe { core::mem::transmute::<Address, cuda_sys::PFN_cuDriverGetVersion>(address)(&mut version) };
    status.result().ok().and_then(|()| major::of_version(version.try_into().ok()?))
}

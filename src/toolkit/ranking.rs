//! Lists the copies of a library, best first. It only reads the machine, and no more of it than it must.
//!
//! The place outranks the version. Within a place, the CUDA major that the process uses comes first,
//! and then the newest. A copy that has a drawback waits until every place has been seen.

use super::candidate::Candidate;
use super::component::Component;
use super::criteria::{Criteria, Drawbacks};
use super::description::{Description, FileName, NameTells};
use super::generated::NVRTC;
use super::layouts::{self, TOOLKIT, TREE};
use super::linking::{is_linker, suits};
use super::places::{self, Place, Request};
use crate::loader::attempt::{Failure, Step};
use crate::loader::file::is_bare_name;
use crate::loader::trust;
use crate::nvidia::folders::{entries, without_version};
use core::cell::OnceCell;
use std::path::PathBuf;

pub(super) struct Ranking<'a> {
    request: Request<'a>,
    pub(super) criteria: Criteria,
    places: places::InOrder<'a>,
    /// What is left of the current place, with the best last.
    ready: Vec<Candidate>,
    last_resorts: Vec<(Drawbacks, Candidate)>,
    /// For a linker, the NVRTC that a search would take.
    next_nvrtc: OnceCell<Option<Candidate>>,
    has_seen_every_place: bool,
}

impl<'a> Ranking<'a> {
    pub(super) fn new(request: Request<'a>) -> Self {
        let mut ranking = Self {
            request,
            criteria: Criteria::of(request),
            places: places::in_order(request),
            ready: Vec::new(),
            last_resorts: Vec::new(),
            next_nvrtc: OnceCell::new(),
            has_seen_every_place: false,
        };
        // The last that is added comes first.
        if let Some(copy) = of_its_variable(request) {
            ranking.add(vec![copy]);
        }
        if request.is_for_other_code {
            for copy in of_the_system(request).into_iter().rev() {
                ranking.add(vec![copy]);
            }
        }
        ranking.add(Candidate::all_loaded(request.machine, request.library, request.loaded));
        ranking
    }

    /// Some libraries tell their CUDA only once they are open. If that makes this copy a worse choice than it seemed,
    /// it is listed again later, and the answer is true. If the system cannot unload it, other releases may then be
    /// refused, and the search comes back to it.
    pub(super) fn put_off(&mut self, seemed: &Candidate, proved: &Candidate) -> bool {
        let drawbacks = self.drawbacks(proved);
        let is_worse = drawbacks > self.drawbacks(seemed);
        if is_worse {
            self.last_resorts.push((drawbacks, proved.clone()));
        }
        is_worse
    }

    pub(super) fn drawbacks(&self, copy: &Candidate) -> Drawbacks {
        let mut drawbacks = self.criteria.drawbacks(copy);
        if self.next_nvrtc().is_some_and(|nvrtc| !suits(copy, nvrtc)) {
            drawbacks.misses_the_next_nvrtc = true;
            drawbacks.suits_no_nvrtc = self.first_nvrtc(&|nvrtc| suits(copy, nvrtc)).is_none();
        }
        drawbacks
    }

    /// The order of loading must not matter, so a linker that comes first suits the compiler that would follow.
    pub(super) fn next_nvrtc(&self) -> Option<&Candidate> {
        let has_nvrtc = self.criteria.peers.iter().any(|peer| peer.library.component == Component::Nvrtc);
        if !is_linker(self.request.library) || has_nvrtc {
            return None;
        }
        self.next_nvrtc.get_or_init(|| self.first_nvrtc(&|_| true)).as_ref()
    }

    fn first_nvrtc(&self, is_wanted: &dyn Fn(&Candidate) -> bool) -> Option<Candidate> {
        let mut ranking = Ranking::new(Request { library: &NVRTC, ..self.request });
        ranking.criteria.peers.clear();
        while let Some(mut nvrtc) = ranking.next() {
            nvrtc.learn_release(self.request.machine);
            if nvrtc.defect.is_none() && is_wanted(&nvrtc) {
                return Some(nvrtc);
            }
        }
        None
    }

    pub(super) fn next(&mut self) -> Option<Candidate> {
        while let Some(mut copy) = self.next_in_order_of_places() {
            // A file that cannot be opened is listed only so that an error can name it.
            if copy.defect.is_some() {
                return Some(copy);
            }
            if is_linker(copy.library) || !self.criteria.peers.is_empty() {
                copy.learn_release(self.request.machine);
            }
            match self.drawbacks(&copy) {
                drawbacks if drawbacks == Drawbacks::default() => return Some(copy),
                drawbacks => self.last_resorts.push((drawbacks, copy)),
            }
        }
        let best = (0..self.last_resorts.len()).min_by_key(|&index| self.last_resorts[index].0)?;
        Some(self.last_resorts.remove(best).1)
    }

    fn next_in_order_of_places(&mut self) -> Option<Candidate> {
        while self.ready.is_empty() && !self.has_seen_every_place {
            let copies = match self.places.next() {
                Some(place) => copies_in(self.request, &place),
                None => {
                    self.has_seen_every_place = true;
                    renamed_by_a_wheel(self.request)
                }
            };
            self.add(copies);
        }
        self.ready.pop()
    }

    /// Puts the copies of one place before all that are ready.
    fn add(&mut self, copies: Vec<Candidate>) {
        let mut best_first = Vec::<Candidate>::new();
        for mut copy in copies {
            if let Some((only, major)) = self.request.only.zip(copy.major).filter(|(only, major)| only != major) {
                copy.defect = Some(Failure::unusable(format!("it is for CUDA {major}, and not for {only}")));
            }
            let is_worse = |other: &Candidate| self.criteria.comes_before(&copy, other);
            best_first.insert(best_first.iter().position(is_worse).unwrap_or(best_first.len()), copy);
        }
        while let Some(worst) = best_first.pop() {
            self.ready.push(worst);
        }
    }
}

/// The names to look for.
fn names(request: Request<'_>) -> impl Iterator<Item = &'static FileName> {
    let only = request.only;
    request.library.names().filter(move |file| match only {
        Some(major) => file.may_be_for(major),
        None => file.tells != NameTells::Unpinned,
    })
}

fn copies_in(request: Request<'_>, place: &Place) -> Vec<Candidate> {
    let (folders, mut copies) = (with_own_trees(request.library, &place.folders), Vec::new());
    for file in names(request) {
        for folder in &folders {
            // An error need not list where a name that we refuse is not.
            let is_listed = file.name.contains('*') || file.tells == NameTells::Refused;
            let paths = if is_listed { existing(folder, file.name) } else { vec![folder.join(file.name)] };
            for path in paths {
                let mut copy = Candidate::of_file(request.machine, request.library, path, place.step);
                let origin =
                    place.origin.as_ref().or(place.folders.first().filter(|_| !place.folders.contains(folder)));
                copy.defect = copy.defect.or_else(|| trust::check(&copy.path, origin?).err());
                copies.push(copy);
            }
        }
    }
    copies
}

fn existing(folder: &std::path::Path, name: &str) -> Vec<PathBuf> {
    if name.contains('*') {
        return entries(folder, name);
    }
    let path = folder.join(name);
    if path.exists() {
        vec![path]
    } else {
        Vec::new()
    }
}

/// These folders, and those in which their installations keep this library apart.
fn with_own_trees(library: &Description, folders: &[PathBuf]) -> Vec<PathBuf> {
    let mut all = folders.to_vec();
    for folder in folders {
        if let Some((tree, root)) = library.own_tree.and_then(|tree| Some((tree, layouts::root_of(folder, TOOLKIT)?))) {
            all.extend(layouts::folders(&root.join(tree), TREE, &[]));
        }
    }
    all
}

/// The library's own module takes what its variable names, and the process should have one copy.
fn of_its_variable(request: Request<'_>) -> Option<Candidate> {
    let variable = request.library.loader.api.variable;
    let path = request.machine.variable(variable).filter(|path| !is_bare_name(path))?;
    Some(Candidate::of_file(
        request.machine,
        request.library,
        std::path::absolute(path).ok()?,
        Step::Variable(variable),
    ))
}

/// What other code gets when it asks the system's loader: first for a name such as libcublas.so, and then for the
/// name with its number.
pub(super) fn of_the_system(request: Request<'_>) -> Vec<Candidate> {
    let mut all_names = request.library.names_for(request.only);
    if let Some(&first) = all_names.first().filter(|&&first| without_version(first) != first) {
        all_names.insert(0, without_version(first));
    }
    let (folders, mut copies) = (places::of_the_systems_loader(request.machine, &all_names), Vec::new());
    for name in all_names {
        if let Some(path) = folders.iter().find_map(|folder| existing(folder, name).into_iter().next()) {
            copies.push(Candidate::of_file(request.machine, request.library, path, Step::SYSTEM_LOADER));
        }
    }
    copies
}

/// The loaded copies with a name such as libcudart-d0da41ae.so.12. No other code would ask for those.
fn renamed_by_a_wheel(request: Request<'_>) -> Vec<Candidate> {
    let usual_name = |name: &str| {
        let (stem, ending) = name.split_once('.')?;
        let (stem, hash) = stem.rsplit_once('-')?;
        (hash.len() >= 8 && hash.bytes().all(|digit| digit.is_ascii_hexdigit())).then(|| format!("{stem}.{ending}"))
    };
    let mut copies = Vec::new();
    for copy in request.loaded.iter().filter(|_| request.only.is_none()) {
        let Some(name) = usual_name(&copy.name) else { continue };
        if let Some(copy) = Candidate::of_loaded(request.machine, request.library, copy, &name) {
            copies.push(copy);
        }
    }
    copies
}

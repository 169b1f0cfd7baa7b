//! The list of copies that a search has found so far. `sources` and `dependencies` fill it, and `open` corrects it.

use super::description::Description;
use super::installation::Installation;
use super::libraries::ALL;
use super::plan::{Candidate, Dependency, Goal, Kind, Route};
use super::queries;
use super::versions::Inspector;
use crate::loader::attempt::{Failure, FailureKind::Declined, Step};
use crate::loader::file::name_of;
use crate::loader::process::{self, Loaded};
use crate::loader::search::Search;
use crate::loader::system::Handle;
use crate::nvidia::folders::is_named;
use crate::toolkit::cublaslt::api;
use crate::toolkit::names::{FileName, ForCuda};
use crate::toolkit::places::BESIDE_THE_PARTNER;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// The places that only another copy leads to are numbered from here, and so rank after all others.
pub(super) const AFTER_ALL_PLACES: usize = usize::MAX / 2;

/// What a search is for.
pub(super) struct Request<'a> {
    pub(super) wanted: &'a [&'static Description],
    /// The file that the user chose for the one wanted library: an absolute path, or a soname.
    pub(super) file: Option<(&'a Path, Step)>,
    /// For a set that other code will use, the one CUDA major version that will do.
    pub(super) only: Option<u32>,
}

#[derive(Default)]
pub(super) struct List {
    /// What the planner needs to know of each copy.
    pub(super) copies: Vec<Candidate>,
    /// The file of each copy.
    pub(super) files: Vec<File>,
    pub(super) goal: Goal,
    /// As in `Request`.
    pub(super) only: Option<u32>,
    /// For each library of the table, what was tried and ignored.
    pub(super) records: Vec<Search>,
    /// For each library of the table, the file that the user chose, if any.
    pub(super) named: Vec<Option<(PathBuf, Step)>>,
    /// The wanted and foreseen libraries and all that they bring, each before its dependencies.
    pub(super) libraries: Vec<&'static Description>,
    /// The libraries for which places are read.
    pub(super) searched: Vec<&'static Description>,
    /// The next source of places to read, until none is left.
    pub(super) next_source: Option<usize>,
    /// How many places have been read.
    pub(super) places: usize,
    /// How often a copy has been added or has moved up.
    pub(super) changes: usize,
    /// How many copies have had their partner and their installation listed.
    pub(super) followed: usize,
    /// The copy for each path, since many places lead to the same file.
    pub(super) by_path: BTreeMap<OsString, usize>,
    /// The toolkit's libraries that other code has loaded. The handle keeps each so while the search lasts.
    pub(super) loaded: Vec<(Loaded, Handle)>,
    inspector: Inspector,
}

pub(super) struct File {
    pub(super) path: PathBuf,
    pub(super) step: Step,
    /// For a copy that the process has loaded, the path that the system loader knows it by.
    pub(super) loaded_as: Option<PathBuf>,
    pub(super) was_tried: bool,
    /// What was wrong with its parts.
    pub(super) warnings: Vec<String>,
    /// A symbol that it imports, and that a copy of a dependency lacked.
    pub(super) unresolved: Option<String>,
    /// The dependencies that the file is known to name.
    pub(super) mentions: Vec<usize>,
}

impl File {
    fn new(path: &Path, step: Step) -> Self {
        let (path, warnings, mentions) = (path.into(), Vec::new(), Vec::new());
        Self { path, step, loaded_as: None, was_tried: false, warnings, unresolved: None, mentions }
    }
}

impl List {
    pub(super) fn new(request: &Request<'_>) -> Self {
        let wanted = request.wanted.iter().map(|library| library.number()).collect();
        let goal = Goal { libraries: ALL.len(), wanted, ..Goal::default() };
        let mut list = Self { goal, only: request.only, ..Self::default() };
        for library in ALL {
            let (mut record, variable) = (Search::new(api(&library.names, library.advice)), library.names.variable);
            list.named.push(match request.file.filter(|_| request.wanted.contains(library)) {
                Some((file, step)) => Some((file.into(), step)),
                None => record.variable(variable).map(|file| (file, Step::Variable(variable))),
            });
            list.records.push(record);
        }
        list
    }

    /// Lists a file of a place, or moves it up to this rank if it is listed lower.
    pub(super) fn add_file(&mut self, library: &'static Description, path: &Path, step: Step, place: usize) {
        let route = match step {
            BESIDE_THE_PARTNER if place < AFTER_ALL_PLACES => Route::Named,
            Step::SYSTEM_LOADER => Route::Distribution,
            _ => Route::Place,
        };
        match self.by_path.get(path.as_os_str()) {
            Some(&copy) if self.copies[copy].place <= place => {}
            Some(&copy) => {
                (self.copies[copy].place, self.copies[copy].route, self.files[copy].step) = (place, route, step);
                self.changes += 1;
            }
            None => self.add(library, File::new(path, step), None, route, place),
        }
    }

    /// Lists a file as a place of its own, even if another route has led to it too.
    pub(super) fn add_apart(&mut self, library: &'static Description, path: &Path, step: Step, route: Route) {
        self.places += 1;
        self.add(library, File::new(path, step), None, route, self.places);
    }

    /// `name` is the one that the copy answers to, which tells more than its file's.
    pub(super) fn add_loaded(&mut self, library: &'static Description, copy: &Loaded, name: &FileName, place: usize) {
        let file = File { loaded_as: Some(copy.opened_as.clone()), ..File::new(&copy.path, Step::ALREADY_LOADED) };
        self.add(library, file, Some(name), Route::Loaded, place);
    }

    fn add(&mut self, library: &Description, file: File, name: Option<&FileName>, route: Route, place: usize) {
        let (index, path) = (self.copies.len(), &file.path);
        let cuda = name.or_else(|| library.names.name_of_file(path)).map_or(ForCuda::Majors(&[]), |name| name.2);
        let major = self.inspector.major_of_file(library, path, cuda);
        let handle = file.loaded_as.as_ref().and_then(|path| process::open_loaded(path).ok());
        let told = handle.and_then(|handle| queries::release(library, &|name| handle.symbol(name)));
        // Reading a release takes more files, and it matters only between a dependent and its dependency.
        let is_a_dependency = ALL.iter().any(|other| other.brings().any(|each| each == library));
        let matters = is_a_dependency || !library.dependencies.is_empty();
        self.copies.push(Candidate {
            library: library.number(),
            place,
            installation: Installation::of(path.parent().unwrap_or(path)).root().into(),
            route,
            major,
            possible_majors: if let ForCuda::Majors(majors) = cuda { majors } else { &[] },
            release: told.or_else(|| matters.then(|| self.inspector.release_of_file(library, path, major))?),
            is_usable: true,
            follows_the_process: library.follows_the_process,
            ..Candidate::default()
        });
        self.by_path.entry(path.into()).or_insert(index);
        self.files.push(file);
        self.changes += 1;
        if let Some(accepts) = library.accepts.as_ref().filter(|_| cuda == ForCuda::Refused) {
            self.strike(index, Declined.because(format!("it is of another major version. {}", accepts.why)));
        }
        self.set_major(index, major);
    }

    /// Sets a copy's CUDA major version, with the dependencies that the table gives it for that one.
    pub(super) fn set_major(&mut self, index: usize, major: Option<u32>) {
        let (library, copy) = (self.library_of(index), &mut self.copies[index]);
        let dependencies = library.dependencies.iter().filter_map(|row| {
            // Without the major version, nothing tells which soname the copy asks for.
            let major = major.filter(|&own| own >= row.from && row.library.soname(major).is_some());
            let kind = match row.is_for_output {
                true => Kind::Output,
                false if major? >= row.linked_below => Kind::Opened,
                // A copy that is loaded has its `DT_NEEDED` entries already.
                false => (!copy.is_loaded()).then_some(Kind::Linked)?,
            };
            let (library, any_release) = (row.library.number(), row.any_release);
            Some(Dependency { library, kind, any_release, partner: None, failed_with: [].into() })
        });
        (copy.dependencies, copy.major) = (dependencies.collect(), major);
        if let Some(only) = self.only.filter(|_| !copy.may_be_for(self.only)) {
            let own = major.map_or("another CUDA".into(), |major| format!("CUDA {major}"));
            self.strike(index, Declined.because(format!("it is for {own}, and not for {only}")));
        }
    }

    /// Works out which copies another library would get by their soname, and which may be taken where they are wanted.
    pub(super) fn update_which_are_reached(&mut self) {
        for (copy, file) in self.copies.iter_mut().zip(&self.files) {
            let soname = ALL[copy.library].soname(copy.major).unwrap_or(name_of(&file.path));
            copy.answers_to_its_soname = match copy.route {
                Route::Loaded => self.loaded.iter().any(|(loaded, _)| loaded.path == file.path),
                _ => !self.loaded.iter().any(|(loaded, _)| is_named(&loaded.name, soname)),
            };
            let is_allowed = self.named[copy.library].as_ref().map_or(true, |(_, step)| *step == file.step);
            copy.is_offered = match self.only {
                Some(_) => copy.answers_to_its_soname && (is_allowed || copy.route <= Route::OtherCodes),
                None => is_allowed,
            };
        }
    }

    pub(super) fn library_of(&self, copy: usize) -> &'static Description {
        ALL[self.copies[copy].library]
    }

    /// Rules a copy out, and records why.
    pub(super) fn strike(&mut self, copy: usize, failure: Failure) {
        if core::mem::take(&mut self.copies[copy].is_usable) {
            let File { path, step, .. } = &self.files[copy];
            self.records[self.copies[copy].library].record(path, *step, failure);
        }
    }
}

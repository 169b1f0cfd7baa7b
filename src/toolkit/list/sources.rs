//! Puts each copy into the list: those that are loaded, those that are named, and those of each place.

use super::installation::Installation;
use super::listing::entries_matching;
use super::places::{self, Place};
use super::{cuda, needs, File, List, Request};
use crate::loader::attempt::{Failure, Step};
use crate::loader::file::{self, is_bare_name};
use crate::loader::machine::Machine;
use crate::loader::process::{self, Loaded};
use crate::loader::search::NO_SUCH_FILE;
use crate::loader::{system_loader, trust};
use crate::nvidia::folders::{is_named, without_version};
use crate::toolkit::description::{Description, NameTells};
use crate::toolkit::generated::ALL;
use crate::toolkit::plan::{Candidate, Wishes};
use crate::toolkit::{asking, driver, preferences};
use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub(super) struct Lister<'a> {
    pub(super) list: List,
    machine: &'a Machine,
    pub(super) loaded: &'a [Loaded],
    /// The libraries that are listed or loaded.
    in_play: Vec<&'static Description>,
    /// The number of the place that is being read, and how many settings were ignored up to there.
    place: (usize, usize),
    /// Each path that is listed, since many places lead to the same.
    pub(super) listed: HashMap<OsString, usize>,
    installations: HashMap<OsString, usize>,
}

impl List {
    pub(in crate::toolkit) fn read(request: &Request<'_>) -> Self {
        let (machine, loaded) = (Machine::default(), process::loaded_libraries());
        let is_loaded = |library: &Description| loaded.iter().any(|copy| library.named(&copy.name).is_some());
        let foreseen = request.wanted.iter().flat_map(|library| library.foresees).filter(|library| !is_loaded(library));
        let foreseen: Vec<_> = foreseen.copied().collect();
        let libraries = needs::with_all_they_need(&[request.wanted, &foreseen].concat());
        let wishes = Wishes {
            libraries: ALL.len(),
            wanted: request.wanted.iter().map(|library| library.number()).collect(),
            foreseen: foreseen.iter().map(|library| library.number()).collect(),
            driver: driver::release(),
            ..Wishes::default()
        };
        let mut lister = Lister {
            list: Self { copies: Vec::new(), files: Vec::new(), wishes, only: request.only, ignored: Vec::new() },
            machine: &machine,
            loaded: &loaded,
            in_play: ALL.iter().copied().filter(|library| libraries.contains(library) || is_loaded(library)).collect(),
            place: (0, 0),
            listed: HashMap::new(),
            installations: HashMap::new(),
        };
        lister.add_all(request, &libraries);
        if request.only.is_none() {
            lister.list.wishes.preferred = preferences::major();
            lister.list.wishes.in_use = lister.major_in_use(request.wanted);
        }
        Self { ignored: machine.take_ignored(), ..lister.list }
    }
}

impl Lister<'_> {
    /// `libraries` has each user before what it needs.
    fn add_all(&mut self, request: &Request<'_>, libraries: &[&'static Description]) {
        // A slip in these is reported even if the process has a copy already.
        places::preferred_folders(self.machine);
        self.place = (0, self.machine.count_ignored());
        for copy in self.loaded {
            ALL.iter().for_each(|library| _ = self.add_loaded(library, copy, &copy.name));
        }
        let is_searched = |library: &&Description| request.file.is_none() || !request.wanted.contains(library);
        let searched: Vec<_> = libraries.iter().copied().filter(is_searched).collect();
        let places = if searched.is_empty() { Vec::new() } else { places::all(self.machine, self.loaded, &searched) };

        for &library in libraries {
            self.place = (1, self.place.1);
            let first = self.list.copies.len();
            if let Some(major) = request.only {
                self.add_the_systems(library, major);
            }
            let variable = library.loader.api.variable;
            let named = match request.file.filter(|_| !is_searched(&library)) {
                Some((file, step)) => Some((file.into(), step)),
                None => self.machine.variable(variable).map(|file| (file, Step::Variable(variable))),
            };
            named.iter().for_each(|(file, step)| self.add_named(library, file, *step));
            if is_searched(&library) {
                let before = self.place.1;
                places.iter().for_each(|place| self.add_place(library, place));
                self.add_renamed_by_a_wheel(library);
                self.add_installations_of_users(library, first);
                self.place.1 = before;
            }
            for copy in self.list.copies.iter_mut().filter(|copy| copy.library == library.number()) {
                let is_unavoidable = request.only.is_some() && (copy.is_loaded || copy.is_the_systems);
                let can_be_reached = request.only.is_none() || copy.answers_to_its_name || !copy.is_usable;
                copy.is_offered = (named.is_none() || copy.is_named || is_unavoidable) && can_be_reached;
            }
        }
        self.link_partners();
    }

    /// A loaded file, if `name` is one of the library's. The file may have any name, and the one that it answers to tells more.
    fn add_loaded(&mut self, library: &'static Description, copy: &Loaded, name: &str) -> Option<usize> {
        let tells = library.named(name)?.tells;
        let index = self.add(library, &copy.path, Step::ALREADY_LOADED, Ok(tells), Some(&copy.opened_as));
        self.list.copies[index].answers_to_its_name = name == copy.name;
        Some(index)
    }

    fn add_the_systems(&mut self, library: &'static Description, major: u32) {
        let mut names = library.names_for(Some(major));
        // Other code asks first for a name such as libcublas.so.
        names.insert(0, names.first().map_or("", |name| without_version(name)));
        names.dedup();
        for path in of_the_system(self.machine, &names) {
            self.place.0 += 1;
            let index = self.add_file(library, &path, Step::SYSTEM_LOADER, None);
            self.list.copies[index].is_the_systems = true;
        }
    }

    fn add_named(&mut self, library: &'static Description, file: &Path, step: Step) {
        let first = self.list.copies.len();
        self.place.0 += 1;
        // As the system's loader does, answer a bare name with the copy that the process has.
        let namesake = self.loaded.iter().find(|copy| file == Path::new(&copy.name));
        if namesake.and_then(|copy| self.add_loaded(library, copy, &copy.name)).is_none() {
            let files = match is_bare_name(file) {
                true => system_loader::files(self.machine, &file.to_string_lossy()),
                false => vec![std::path::absolute(file).ok().filter(|file| file.exists()).unwrap_or(file.into())],
            };
            for path in &files {
                self.add_file(library, path, step, None);
                self.place.0 += 1;
            }
            if files.is_empty() {
                self.add(library, file, step, Err(Failure::missing(NO_SUCH_FILE)), None);
            }
        }
        for (copy, file) in self.list.copies[first..].iter_mut().zip(&mut self.list.files[first..]) {
            (copy.is_named, file.step) = (true, step);
        }
    }

    fn add_place(&mut self, library: &'static Description, place: &Place) {
        self.place = (self.place.0 + 1, place.ignored.max(self.place.1));
        let folders = place.folders(self.machine, library);
        for name in library.names_to_look_for(self.list.only) {
            for (folder, origin) in &folders {
                // An error need not list where a name that we refuse is not.
                let paths = match name.name.contains('*') || name.tells == NameTells::Refused {
                    true => existing(self.machine, folder, name.name),
                    false => vec![folder.join(name.name)],
                };
                for path in paths {
                    if !self.listed.contains_key(path.as_os_str()) {
                        self.add_file(library, &path, place.step, origin.as_deref());
                    }
                }
            }
        }
    }

    /// The loaded copies with a name such as libcudart-d0da41ae.so.12. No other code would ask for those.
    fn add_renamed_by_a_wheel(&mut self, library: &'static Description) {
        let usual_name = |name: &str| {
            let (stem, ending) = name.split_once('.')?;
            let (stem, hash) = stem.rsplit_once('-')?;
            (hash.len() >= 8 && hash.bytes().all(|digit| digit.is_ascii_hexdigit())).then(|| format!("{stem}.{ending}"))
        };
        self.place.0 += 1;
        for copy in self.loaded {
            usual_name(&copy.name).and_then(|name| self.add_loaded(library, copy, &name));
        }
    }

    /// A user's installation may be in no place. The users are among the copies before `end`.
    fn add_installations_of_users(&mut self, library: &'static Description, end: usize) {
        const STEP: Step = Step::Named("the installation of the library that needs it");
        for user in 0..end {
            if self.list.copies[user].is_usable && self.list.library_of(user).brings().any(|other| other == library) {
                self.add_place(library, &Place::of_installation(STEP, &self.list.files[user].path));
            }
        }
    }

    /// If nobody named the file, `origin` is what led to it.
    pub(super) fn add_file(
        &mut self,
        library: &'static Description,
        path: &Path,
        step: Step,
        origin: Option<&Path>,
    ) -> usize {
        let checked = file::check(path);
        // A later place may name the file that this one cannot trust.
        let trusted = origin.filter(|_| checked.is_ok()).map_or(Ok(()), |origin| trust::check(path, origin));
        if trusted.is_ok() {
            self.listed.entry(path.into()).or_insert(self.list.copies.len());
        }
        self.add(library, path, step, checked.and(trusted).map(|()| library.told_by(path)), None)
    }

    fn add(
        &mut self,
        library: &'static Description,
        path: &Path,
        step: Step,
        tells: Result<NameTells, Failure>,
        loaded_as: Option<&Path>,
    ) -> usize {
        let (index, (place, ignored)) = (self.list.copies.len(), self.place);
        let mut copy =
            Candidate { library: library.number(), place, is_loaded: loaded_as.is_some(), ..Candidate::default() };
        let failure = match (tells, &library.accepts) {
            (Ok(NameTells::Refused), Some(accepts)) => {
                Some(Failure::unwanted(format!("it is of another major. {}", accepts.why)))
            }
            (Ok(tells), _) => {
                self.describe(&mut copy, path, tells, loaded_as);
                copy.may_be_of_any_age = step == Step::SYSTEM_LOADER;
                None
            }
            (Err(failure), _) => Some(failure),
        };
        let loaded_as = loaded_as.map(PathBuf::from);
        self.list.copies.push(copy);
        self.list.files.push(File {
            path: path.into(),
            step,
            loaded_as,
            failure,
            with_a_need: None,
            ignored,
            names: Vec::new(),
        });
        self.list.strike_if_of_another_major(index);
        index
    }

    /// Fills in the facts of a file that looks like a library.
    fn describe(&mut self, copy: &mut Candidate, path: &Path, tells: NameTells, loaded_as: Option<&Path>) {
        let library = ALL[copy.library];
        copy.is_usable = true;
        copy.follows_the_process = library.follows_the_process;
        copy.possible_majors = if let NameTells::Majors(majors) = tells { majors } else { &[] };
        copy.major = cuda::major_of_file(self.machine, library, path, tells);
        // Reading this takes more files.
        if library.makes_code()
            || self.in_play.iter().any(|other| other.has_need_of(library) || library.has_need_of(other))
        {
            let handle = loaded_as.and_then(|path| process::open_loaded(path).ok());
            let asked = handle.and_then(|handle| asking::release(library, &|name| handle.symbol(name)));
            copy.release = asked.or_else(|| cuda::release_of_file(self.machine, library, path, copy.major));
        }
        copy.needs = needs::of(library, copy);
        let name = copy.major.and_then(|major| library.name_for(major)).unwrap_or(file::name_of(path));
        copy.answers_to_its_name = !self.loaded.iter().any(|other| is_named(&other.name, name));
        let (root, count) = (Installation::of(path.parent().unwrap_or(path)).root(), self.installations.len());
        copy.installation = *self.installations.entry(root.into()).or_insert(count);
    }

    /// That of a wanted library's partner, or else of the first library that the process loaded.
    fn major_in_use(&self, wanted: &[&'static Description]) -> Option<u32> {
        let mut partners = ALL.iter().filter(|other| wanted.iter().any(|library| other.is_partner_of(library)));
        let loaded = || self.list.copies.iter().filter(|copy| copy.is_loaded && copy.answers_to_its_name);
        let of_partner = partners.find_map(|partner| {
            let file = self.machine.variable(partner.loader.api.variable).filter(|file| file::check(file).is_ok());
            file.and_then(|file| cuda::major_of_file(self.machine, partner, &file, partner.told_by(&file)))
                .or_else(|| loaded().find(|copy| copy.library == partner.number())?.major)
        });
        of_partner.or_else(|| loaded().find_map(|copy| copy.major))
    }
}

/// The file that other code gets from the system's loader for each of these names, of those that it has.
pub(in crate::toolkit) fn of_the_system(machine: &Machine, names: &[&str]) -> Vec<PathBuf> {
    let mut folders = system_loader::folders(machine, names);
    if cfg!(windows) {
        folders.extend(machine.folders("PATH"));
    }
    let names = names.iter().filter(|name| !name.is_empty());
    names
        .filter_map(|name| folders.iter().find_map(|folder| existing(machine, folder, name).into_iter().next()))
        .collect()
}

fn existing(machine: &Machine, folder: &Path, name: &str) -> Vec<PathBuf> {
    if name.contains('*') {
        entries_matching(machine, folder, name)
    } else {
        Vec::from_iter(Some(folder.join(name)).filter(|path| path.exists()))
    }
}

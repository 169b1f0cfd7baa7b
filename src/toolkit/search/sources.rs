//! The first step: lists the copies that are loaded, those that are named, and then those of one source after another.

use super::description::Description;
use super::libraries::ALL;
use super::list::{List, Request, AFTER_ALL_PLACES};
use super::plan::{Plan, Route};
use super::{dependencies, places, system_loader};
use crate::loader::attempt::Step;
use crate::loader::file::{entry_at, is_soname, name_of};
use crate::loader::process::{self, Loaded};
use crate::nvidia::folders::expand;
use crate::toolkit::majors::Majors;
use crate::toolkit::names::{FileName, ForCuda};
use crate::toolkit::places::{Place, BESIDE_THE_PARTNER};
use std::path::Path;

impl List {
    pub(super) fn start(request: &Request<'_>) -> Self {
        let mut list = Self::new(request);
        list.add_newly_loaded();
        let foreseen = request.wanted.iter().flat_map(|library| library.foresees.iter().copied());
        let foreseen =
            Vec::from_iter(foreseen.filter(|each| list.copies.iter().all(|copy| copy.library != each.number())));
        list.goal.foreseen = foreseen.iter().map(|library| library.number()).collect();
        list.libraries = dependencies::with_all(&[request.wanted, &foreseen].concat());
        list.searched = list.libraries.clone();
        list.searched.retain(|library| request.file.is_none() || !request.wanted.contains(library));
        for library in list.libraries.clone() {
            list.add_other_codes(library);
            list.add_named(library);
        }
        // The first source has a partner's folder, which steers as a library's own variable does.
        list.read_source();
        let majors = Majors::now(list.major_in_use(request.wanted));
        list.goal.majors =
            if list.only.is_some() { Majors { preferred: None, in_use: None, ..majors } } else { majors };
        list
    }

    /// Reads on if that could change the plan, and says whether the list has changed.
    pub(super) fn read_more(&mut self, plan: &Plan) -> bool {
        let mut asked_for = self.goal.wanted.iter().chain(&self.goal.foreseen).filter_map(|&each| plan.chosen[each]);
        if plan.is_settled && asked_for.all(|copy| self.copies[copy].place < AFTER_ALL_PLACES) {
            return false;
        }
        while self.next_source.is_some() {
            if self.read_source() {
                return true;
            }
        }
        // No place is left. What remains to be read is the text of the files themselves.
        self.drop_dependencies_not_mentioned(&plan.lacking)
    }

    /// Reads the next source, and says whether it had a copy.
    fn read_source(&mut self) -> bool {
        let (position, before) = (self.next_source.take().unwrap_or_default(), self.changes);
        for library in self.searched.clone() {
            if let Some(places) = places::nth(position, &mut self.records[library.number()], library) {
                self.next_source = Some(position + 1);
                places.iter().for_each(|place| self.add_place(library, place, 0));
            } else {
                renamed(library).iter().for_each(|(copy, name)| self.add_loaded(library, copy, name, self.places));
            }
        }
        while self.followed < self.copies.len() {
            self.add_around(self.followed);
            self.followed += 1;
        }
        self.update_which_are_reached();
        self.changes > before
    }

    /// Lists the installation of a dependent, which may be in no place that a source has.
    fn add_around(&mut self, copy: usize) {
        for library in self.library_of(copy).brings() {
            if self.copies[copy].is_usable && self.searched.contains(&library) {
                let places = places::around(&self.files[copy].path, &mut self.records[library.number()], library);
                places.iter().for_each(|place| self.add_place(library, place, AFTER_ALL_PLACES));
            }
        }
        if let Some((partner, file)) = self.partner_beside(copy) {
            self.add_file(partner, &file, BESIDE_THE_PARTNER, AFTER_ALL_PLACES);
        }
        self.tie_to_partner(copy);
    }

    /// Lists each copy that other code has loaded and the list lacks, and says whether there was one.
    pub(super) fn add_newly_loaded(&mut self) -> bool {
        let before = self.changes;
        for copy in process::loaded_libraries() {
            let Some((library, name)) = ALL.iter().find_map(|&each| Some((each, each.names.named(&copy.name)?))) else {
                continue;
            };
            let is_ours = self.by_path.get(copy.path.as_os_str()).is_some_and(|&ours| self.files[ours].was_tried);
            let is_new = !is_ours && self.loaded.iter().all(|(known, _)| known.path != copy.path);
            if let Some(handle) = is_new.then(|| process::open_loaded(&copy.opened_as).ok()).flatten() {
                self.add_loaded(library, &copy, name, 0);
                self.loaded.push((copy, handle));
                (0..self.followed).for_each(|copy| self.tie_to_partner(copy));
                self.update_which_are_reached();
            }
        }
        self.changes > before
    }

    /// For `preload`, lists the files that other code would get from the system loader.
    fn add_other_codes(&mut self, library: &'static Description) {
        let Some(soname) = library.soname(self.only) else { return };
        // Other code asks first for a name such as libcublas.so.
        let plain = Some(system_loader::without_version(soname)).filter(|&plain| plain != soname);
        for name in plain.into_iter().chain(library.files_for(self.only).map(FileName::name)) {
            if let Some(path) = system_loader::file_for_other_code(&mut self.records[library.number()], name) {
                self.add_apart(library, &path, Step::SYSTEM_LOADER, Route::OtherCodes);
            }
        }
    }

    fn add_named(&mut self, library: &'static Description) {
        let Some((file, step)) = self.named[library.number()].clone() else { return };
        // The system loader answers a soname with the copy that the process has.
        let same_name = self.loaded.iter().find(|(copy, _)| file == Path::new(&copy.name));
        if let Some(&copy) = same_name.and_then(|(copy, _)| self.by_path.get(copy.path.as_os_str())) {
            return self.files[copy].step = step;
        }
        let record = &mut self.records[library.number()];
        let files = match is_soname(&file) {
            true => system_loader::files(record, name_of(&file)),
            false => entry_at(&file).map(|_| Vec::from_iter(std::path::absolute(&file))),
        };
        let files = files.map_err(|failure| record.record(&file, step, failure)).unwrap_or_default();
        files.iter().for_each(|path| self.add_apart(library, path, step, Route::Named));
    }

    fn add_place(&mut self, library: &'static Description, place: &Place, first_rank: usize) {
        self.places += 1;
        for name in library.files_for(self.only) {
            for path in place.folders.iter().flat_map(|folder| expand(folder, name.name())) {
                let (record, rank) = (&mut self.records[library.number()], first_rank + self.places);
                let found = match (is_soname(&path), name.2) {
                    (true, ForCuda::Refused) => Ok(system_loader::predicted(record, name.name())),
                    (true, _) => system_loader::files(record, name.name()),
                    (false, _) => entry_at(&path).map(|_| vec![path.clone()]),
                };
                match found {
                    Ok(files) => files.iter().for_each(|file| self.add_file(library, file, place.step, rank)),
                    // An error need not list where a name that we refuse is not.
                    Err(_) if name.2 == ForCuda::Refused => {}
                    Err(failure) => record.record(&path, place.step, failure),
                }
            }
        }
    }

    /// The CUDA major version of a wanted library's partner, or else of the first library that the process loaded.
    fn major_in_use(&self, wanted: &[&'static Description]) -> Option<u32> {
        let loaded = || self.copies.iter().filter(|copy| copy.is_loaded() && copy.answers_to_its_soname);
        let of_partner = wanted.iter().filter_map(|library| dependencies::partner_of(library)).find_map(|partner| {
            let named = self.named[partner.number()].as_ref().and_then(|(file, _)| partner.names.name_of_file(file));
            named.and_then(FileName::major).or_else(|| loaded().find(|copy| copy.library == partner.number())?.major)
        });
        of_partner.or_else(|| loaded().find_map(|copy| copy.major))
    }
}

/// The loaded copies that a wheel has renamed, such as libcudart-d0da41ae.so.12, each with its usual name.
pub(super) fn renamed(library: &Description) -> Vec<(Loaded, &'static FileName)> {
    let with_usual_name = |copy: Loaded| {
        let (stem, ending) = copy.name.split_once('.')?;
        let (stem, hash) = stem.rsplit_once('-')?;
        let is_a_hash = hash.len() >= 8 && hash.bytes().all(|digit| digit.is_ascii_hexdigit());
        let name = library.names.named(&format!("{stem}.{ending}")).filter(|_| is_a_hash)?;
        Some((copy, name))
    };
    process::loaded_libraries().into_iter().filter_map(with_usual_name).collect()
}

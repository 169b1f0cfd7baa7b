//! How a module of bindings, or `preload`, reaches the search.

use super::candidate::Candidate;
use super::component::Component;
use super::criteria::Criteria;
use super::description::Description;
use super::places::Request;
use super::{driver, generated, open, other_shapes};
use crate::loader::attempt::{Failure, Step};
use crate::loader::error::Cause;
use crate::loader::file::is_bare_name;
use crate::loader::library::Library;
use crate::loader::process::loaded_libraries;
use crate::loader::search::{Search, NO_SUCH_FILE};
use crate::loader::state::{not_found, Api, Finder};
use crate::loader::system_loader;
use std::path::Path;

impl Component {
    pub(super) fn description(self) -> &'static Description {
        generated::ALL[self as usize]
    }
}

impl Finder for Description {
    fn prepare(&self) {
        driver::open_ahead();
    }

    fn search(&self, search: &mut Search) -> Option<Library> {
        self.names().next()?;
        open::best(Request::new(self.component.description(), search.machine, &loaded_libraries()), search)
    }

    fn open(&self, search: &mut Search, file: &Path, step: Step) -> Option<Library> {
        let loaded = loaded_libraries();
        open_file(Request::new(self.component.description(), search.machine, &loaded), search, file, step)
    }

    fn complete(&self, library: &mut Library) {
        library.cuda = Some(self.component.description());
        other_shapes::withhold(self.component, library);
    }

    fn why_not_found(&self, api: &Api, search: &Search) -> Cause {
        let criteria = Criteria::of(Request::new(self.component.description(), search.machine, &loaded_libraries()));
        let major = criteria.preferred.or(criteria.in_use).or(criteria.driver.map(|driver| driver.major));
        not_found(api, search, format!("{} or the wheel {}", api.advice, self.wheel_for(major.unwrap_or(u32::MAX))))
    }
}

/// Opens the file that the user chose, which is an absolute path or a bare name.
pub(super) fn open_file(request: Request<'_>, search: &mut Search, file: &Path, step: Step) -> Option<Library> {
    let Request { library, machine, loaded, .. } = request;
    let of_file = |path| Candidate::of_file(machine, library, path, step);
    // As the system's loader does, answer a bare name with the copy that the process has.
    let namesake = loaded.iter().find(|copy| file == Path::new(&copy.name));
    let copies = match namesake.and_then(|copy| Candidate::of_loaded(machine, library, copy, &copy.name)) {
        Some(copy) => vec![Candidate { step, ..copy }],
        None if is_bare_name(file) => {
            system_loader::files(machine, &file.to_string_lossy()).into_iter().map(of_file).collect()
        }
        None => vec![of_file(file.into())],
    };
    if copies.is_empty() {
        return search.attempt(file, step, || Err(Failure::missing(NO_SUCH_FILE)));
    }
    copies.iter().find_map(|copy| search.attempt(&copy.path, step, || open::chosen(request, copy)))
}

//! Opens the best copy of a library, with the other libraries that it needs.
//!
//! If a copy is turned down, all that was opened for it closes again.

use super::candidate::Candidate;
use super::cuda;
use super::description::{Accepts, Description, NameTells};
use super::linking::{self, is_compiler, is_linker, OLDEST_ENTRY_POINT};
use super::places::Request;
use super::ranking::Ranking;
use super::warnings;
use crate::loader::attempt::{Failure, FailureKind, Step};
use crate::loader::file;
use crate::loader::library::Library;
use crate::loader::process;
use crate::loader::search::Search;
use crate::loader::system::Address;
use crate::nvidia::contents::first_mentioned;
use crate::nvidia::folders::link_target;
use crate::nvidia::parts::{is_what_its_name_gives, namesake_of, Parts};
use crate::nvidia::release_of;
use std::path::Path;

/// A copy that can answer calls, and can still be turned down.
struct Opened {
    library: Library,
    parts: Parts,
    /// With what the copy has told of itself.
    copy: Candidate,
}

/// Takes the best copy that opens.
pub(super) fn best(request: Request<'_>, search: &mut Search) -> Option<Library> {
    let mut ranking = Ranking::new(request);
    while let Some(copy) = ranking.next() {
        match search.attempt(&copy.path, copy.step, || open(request, &copy)) {
            Some(opened) if !ranking.put_off(&copy, &opened.copy) => return Some(finish(request, opened, &ranking)),
            _ => {}
        }
    }
    None
}

/// Takes this copy, whatever its drawbacks.
pub(super) fn chosen(request: Request<'_>, copy: &Candidate) -> Result<Library, Failure> {
    Ok(finish(request, open(request, copy)?, &Ranking::new(request)))
}

/// Opens a copy after the libraries that it is linked to, so that the system gives it those.
fn open(request: Request<'_>, copy: &Candidate) -> Result<Opened, Failure> {
    let (description, mut copy) = (copy.library, copy.clone());
    if let Some(defect) = copy.defect {
        return Err(defect);
    }
    if let (NameTells::Refused, Some(accepts)) = (copy.name_tells, &description.accepts) {
        return Err(Failure::unusable(format!("it is of another major. {}", accepts.why)));
    }
    let mut parts = Parts::find(&copy.path, &description.parts, copy.major, copy.loaded_as.is_some())?;
    let linked = open_linked(request, &mut copy)?;
    let mut library = open_file(request, &copy)?;
    for (other, brought) in linked {
        keep(&mut library, other, brought);
    }
    parts.open_vital(&mut library)?;

    if let Some(accepts) = &description.accepts {
        check_version(&library, accepts)?;
    }
    let built_for =
        cuda::built_for(description).and_then(|function| release_of(ask(&library, function)?.try_into().ok()?));
    copy.release = cuda::release_when_asked(description, &|name| library.symbol(name)).or(copy.release);
    copy.major = built_for.map(|release| release.major).or(copy.major).or(copy.release.map(|release| release.major));
    match request.only.zip(copy.major) {
        Some((only, major)) if only != major => {
            Err(Failure::unusable(format!("it is for CUDA {major}, and not for {only}")))
        }
        _ => Ok(Opened { library, parts, copy }),
    }
}

fn open_file(request: Request<'_>, copy: &Candidate) -> Result<Library, Failure> {
    let mut handle = match &copy.loaded_as {
        Some(path) => process::open_loaded(path).map_err(Failure::unusable),
        None => file::open(&copy.path),
    };
    if let Err(Failure { reason, .. }) = &mut handle {
        if let Some(advice) = linking::advice_on(reason) {
            *reason = format!("{reason}. {advice}");
        }
    }
    let handle = handle?;
    let is_an_old_linker =
        is_linker(copy.library) && request.needed_by.is_some() && handle.symbol(OLDEST_ENTRY_POINT).is_some();
    let entry_point = if is_an_old_linker { OLDEST_ENTRY_POINT } else { copy.library.loader.api.entry_point };
    Library::of_file(handle, &copy.path, entry_point, copy.step)
}

fn check_version(library: &Library, Accepts { function, versions, why }: &Accepts) -> Result<(), Failure> {
    match ask(library, function) {
        Some(version) if versions.contains(&version) => Ok(()),
        Some(version) => Err(Failure::unusable(format!("its version is {version}. {why}"))),
        None => Err(Failure::unusable(format!("it has no {function}, so it is some other library"))),
    }
}

/// Calls an export that takes nothing and returns a `size_t`.
fn ask(library: &Library, function: &str) -> Option<usize> {
    // A main file that passes the call on would open the part again, and never close it.
    let address = library.others.iter().find_map(|part| part.symbol(function)).or_else(|| library.symbol(function))?;
    // SAFETY: each function that is asked has this signature in every pinned header.
    Some(unsafe { core::mem::transmute::<Address, unsafe extern "system" fn() -> usize>(address)() })
}

/// Opens the rest of a copy that is chosen, and notes why it may fail.
fn finish(request: Request<'_>, Opened { mut library, parts, mut copy }: Opened, ranking: &Ranking<'_>) -> Library {
    parts.open_others(&mut library);
    if is_compiler(copy.library) || is_linker(copy.library) {
        copy.learn_release(request.machine);
    }
    library.major = copy.major;
    library.warnings.extend(warnings::of(request, &copy, ranking));
    let Some(major) = copy.major else { return library };
    // Those that it is linked to are open already, unless someone else opened it.
    for need in copy.library.needs.iter().filter(|need| need.from <= major && need.linked_below <= major) {
        let Some(name) = need.library.name_for(major) else { continue };
        match open_needed(request, need.library, &mut copy, name) {
            Ok(brought) => keep(&mut library, need.library, brought),
            Err(why) if may_need(&copy, name) => library.warnings.push(format!("Some calls need {name}, which {why}.")),
            Err(_) => {}
        }
    }
    library
}

/// Whether a copy asks for another library at all. Older releases may not, and neither does a test double.
fn may_need(copy: &Candidate, name: &str) -> bool {
    // Where the main file only passes calls on, it is the parts that name it.
    let vital_part = copy.library.parts.vital_stem().unwrap_or(name);
    first_mentioned(&copy.path, &[vital_part, name]).is_some()
}

/// Makes a library the owner of another that was opened for it.
fn keep(library: &mut Library, other: &Description, brought: Library) {
    for warning in &brought.warnings {
        library.warnings.push(format!("It uses {}. {warning}", other.title()));
    }
    library.others.extend(brought.handle);
    library.others.extend(brought.others);
}

fn open_linked(request: Request<'_>, copy: &mut Candidate) -> Result<Vec<(&'static Description, Library)>, Failure> {
    let mut linked = Vec::new();
    let (Some(major), None) = (copy.major, &copy.loaded_as) else { return Ok(linked) };
    for need in copy.library.needs.iter().filter(|need| (need.from..need.linked_below).contains(&major)) {
        let Some(name) = need.library.name_for(major) else { continue };
        // Some installations keep even partners apart.
        let partner = beside(&copy.path, name).filter(|_| need.library.is_partner_of(copy.library));
        if let Some(partner) = partner {
            linked
                .push((need.library, open_partner(request, need.library, copy, &partner).map_err(Failure::unusable)?));
            continue;
        }
        match open_needed(request, need.library, copy, name) {
            Ok(brought) => linked.push((need.library, brought)),
            Err(why) if may_need(copy, name) => {
                return Err(Failure::unusable(format!("it is linked to {name}, which {why}")))
            }
            Err(_) => {}
        }
    }
    Ok(linked)
}

fn beside(file: &Path, name: &str) -> Option<std::path::PathBuf> {
    let if_there = |file: &Path| Some(file.with_file_name(name)).filter(|beside| beside.symlink_metadata().is_ok());
    if_there(file).or_else(|| if_there(&link_target(file)?))
}

/// Opens the library that came in one wheel with `user`. A pair of two releases would load, and fail later.
fn open_partner(
    request: Request<'_>,
    library: &'static Description,
    user: &Candidate,
    path: &Path,
) -> Result<Library, String> {
    is_what_its_name_gives(path)?;
    let loaded = namesake_of(path).and_then(|same| Candidate::of_loaded(request.machine, library, &same, &same.name));
    let in_the_file =
        || Candidate::of_file(request.machine, library, path.into(), Step::Named("the folder of its partner"));
    let request = Request { library, needed_by: Some(user), only: user.major, ..request };
    let opened = chosen(request, &loaded.unwrap_or_else(in_the_file))
        .map_err(|failure| format!("the {} beside it failed: {}", file::name_of(path), failure.reason))?;
    // Another thread may have opened a copy of the same name first.
    is_what_its_name_gives(path)?;
    Ok(opened)
}

/// Opens the library that `user` asks for by `name`. The error completes "which".
fn open_needed(
    request: Request<'_>,
    library: &'static Description,
    user: &mut Candidate,
    name: &str,
) -> Result<Library, String> {
    let (machine, loaded, major) = (request.machine, process::loaded_libraries(), user.major.unwrap_or_default());
    if is_linker(library) {
        user.learn_release(machine);
    }
    let request = Request { library, loaded: &loaded, needed_by: Some(user), only: user.major, ..request };
    let mut search = Search::new(machine, library.loader.api.entry_point);
    // If the process has a copy of that name, the user gets that one, whatever else we open.
    let found =
        match namesake_of(Path::new(name)).and_then(|same| Candidate::of_loaded(machine, library, &same, &same.name)) {
            Some(copy) => search.attempt(&copy.path, copy.step, || chosen(request, &copy)),
            None => best(request, &mut search),
        };
    found.ok_or_else(|| {
        let advice = format!("Install the CUDA {major} toolkit or the wheel {}", library.wheel_for(major));
        match search.attempts.iter().find(|attempt| attempt.failure.kind == FailureKind::Unusable) {
            Some(attempt) => {
                format!("failed in {}: {}. {advice}", attempt.path.display(), attempt.reason().trim_end_matches('.'))
            }
            None => format!("was not found. {advice}"),
        }
    })
}

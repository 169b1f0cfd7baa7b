//! The search, for programs that call the libraries through other bindings.

use super::description::{Component, Description};
use super::libraries::ALL;
use super::list::Request;
use super::parts::vital_stem;
use super::run::run;
use super::system_loader::{file_for_other_code, without_version};
use super::versions::Inspector;
use crate::loader::attempt::Step;
use crate::loader::library::Warnings;
use crate::loader::search::Search;
use crate::nvidia::contents::is_same_release;
use crate::toolkit::names::ForCuda;
use crate::{Library, LoadError};
use std::path::PathBuf;

/// Puts a working set of libraries for one CUDA major into the process, and returns it in the order asked.
///
/// Other code, such as cudarc or onnxruntime, then gets these copies when it asks the system loader for a library's
/// usual name. That is how it can use pip's wheels. `major` must be the one that the other code was built for. Call this
/// before that code, and before any `load` of this crate, whose modules then get the same copies. It may be called again.
///
/// ```no_run
/// use gpu_ffi::toolkit::{self, Component};
///
/// if let Err(why) = toolkit::preload(13, &[Component::Nvrtc, Component::Cublas]) {
///     eprintln!("{why}");
/// }
/// ```
///
/// A copy that the system loader has comes first if it can serve, since other code would get that anyway. If the loader
/// has another copy under a name that such code tries, the library has a warning. The order of `components` does not matter.
///
/// # Errors
///
/// Some component has no copy for this major, or is loaded for another. The error says what to install. What this call had
/// opened is closed again, as far as the system can close it.
pub fn preload(major: u32, components: &[Component]) -> Result<Vec<&'static Library>, LoadError> {
    let asked = ALL.iter().copied().filter(|library| components.contains(&library.component));
    let asked: Vec<_> = asked.map(|library| (library, Rival::all(library, major))).collect();
    let mut wanted = Vec::new();
    for (library, rivals) in &asked {
        match library.loader().library.get() {
            Some(earlier) => check_major(library, earlier, major)?,
            None => wanted.push(check_before_opening(library, rivals, major).map(|()| *library)?),
        }
    }
    if !wanted.is_empty() {
        open(&wanted, major)?;
    }
    for (library, rivals) in &asked {
        let Some(ours) = library.loader().library.get() else { continue };
        let others = rivals.iter().filter(|rival| ours.path().is_some_and(|path| !is_same_release(path, &rival.path)));
        others.for_each(|rival| warn_later(ours, rival.warning(major)));
    }
    Ok(components.iter().filter_map(|&component| ALL[component as usize].loader().library.get()).collect())
}

fn open(wanted: &[&'static Description], major: u32) -> Result<(), LoadError> {
    let (mut outcome, mut opened) = (run(&Request { wanted, file: None, only: Some(major) }), Vec::new());
    // If the plan has failed, only the library that it failed for has anything to say.
    for library in outcome.plan.missing.map(|missing| ALL[missing]).iter().chain(wanted) {
        let ((mut search, found), variable) = (outcome.take(library), library.names.variable);
        if let Some((named, ours)) = search.variable(variable).zip(found.as_ref()) {
            if ours.step != Step::Variable(variable) && ours.path().is_some_and(|ours| !is_same_release(&named, ours)) {
                search.ignore(variable, format!("other code would get the copy of {}", ours.found_by()), false);
            }
        }
        opened.push(library.loader().finish(search, found)?);
    }
    // Every call chooses in one order, so of two that race for different majors, the loser has chosen nothing that they share.
    for (library, ours) in wanted.iter().zip(opened) {
        check_major(library, library.loader().choose(Box::new(ours)), major)?;
    }
    // Their dependencies stay open for ever, as they do.
    core::mem::forget(outcome.opened);
    Ok(())
}

fn check_major(library: &Description, earlier: &Library, major: u32) -> Result<(), LoadError> {
    let Some(other) = earlier.cuda_major().filter(|&other| other != major) else { return Ok(()) };
    let (title, wheel) = (library.names.title, library.names.wheel_for(major));
    let message = format!(
        "{title} is already loaded for CUDA {other}, and CUDA {major} was asked for. Call preload before any load, \
         and install the wheel {wheel}."
    );
    Err(LoadError { is_already_loaded: true, ..LoadError::of(library.loader().api, message) })
}

fn check_before_opening(library: &Description, rivals: &[Rival], major: u32) -> Result<(), LoadError> {
    let (loader, search) = (library.loader(), library.loader().start()?);
    if library.names.on_this_system().next().is_none() {
        return loader.finish(search, None).map(drop);
    }
    // The system's main file would get our copy's parts, and fail.
    let would_mix = |rival: &&Rival| vital_stem(library).is_some() && rival.major.is_some_and(|own| own != major);
    let Some(rival) = rivals.iter().find(would_mix) else { return Ok(()) };
    Err(LoadError::of(
        loader.api,
        format!("{} Replace it with {} for CUDA {major}.", rival.warning(major), loader.api.title),
    ))
}

/// Adds a warning to a library that is in use, unless it has that one.
fn warn_later(library: &Library, text: String) {
    let Warnings { list, longer } = library.warnings.longest();
    let with_it =
        || Box::new(Warnings { list: [&list[..], core::slice::from_ref(&text)].concat(), ..Warnings::default() });
    // If another thread came first, its list is the longest now.
    if !list.contains(&text) && longer.set(with_it()).is_err() {
        warn_later(library, text);
    }
}

/// A file that the system loader gives for a name which other code tries, and which our copy does not answer to.
struct Rival {
    path: PathBuf,
    name_tells: ForCuda,
    major: Option<u32>,
}

impl Rival {
    /// For the plain name, such as libcufft.so, and for the one that ends in the CUDA major, which may be another CUDA's.
    fn all(library: &Description, major: u32) -> Vec<Self> {
        let (mut search, Some(usual)) = (Search::new(library.loader().api), library.soname(Some(major))) else {
            return Vec::new();
        };
        let (plain, with_major) = match usual.split_once("64_") {
            Some((stem, _)) => (format!("{stem}.dll"), format!("{stem}64_{major}.dll")),
            None => (without_version(usual).into(), format!("{}.{major}", without_version(usual))),
        };
        // A library with a vital part cannot be mixed, so the system's copy of its usual name counts as well.
        let names = [&*plain, &with_major].into_iter().filter(|&name| name != usual);
        let names = names.chain(vital_stem(library).map(|_| usual));
        let files = names.filter_map(|name| file_for_other_code(&mut search, name)).map(|path| {
            let name_tells = library.names.name_of_file(&path).map_or(ForCuda::Majors(&[]), |name| name.2);
            Self { major: Inspector::default().major_of_file(library, &path, name_tells), name_tells, path }
        });
        files.collect()
    }

    fn warning(&self, ours: u32) -> String {
        let what = match self.major.filter(|&major| major != ours) {
            Some(major) => format!("for CUDA {major}"),
            None if !matches!(self.name_tells, ForCuda::Majors(_)) => "of another major".into(),
            None => "another copy".into(),
        };
        format!(
            "The system's loader has {}, which is {what}. Code that asks for that name gets it.",
            self.path.display()
        )
    }
}

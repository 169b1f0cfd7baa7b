//! The search, for programs that call the libraries through other bindings.

use super::component::Component;
use super::description::{Description, NameTells};
use super::generated::ALL;
use super::list::{self, cuda, Request};
use super::{driver, search};
use crate::loader::attempt::Step;
use crate::loader::error::Cause;
use crate::loader::machine::Machine;
use crate::loader::state::not_found;
use crate::nvidia::contents::is_same_release;
use crate::nvidia::folders::without_version;
use crate::{Library, LoadError};
use std::path::PathBuf;

/// Puts a working set of libraries for one CUDA major into the process, and returns it in the order asked.
///
/// Other code, such as cudarc or onnxruntime, then gets these copies when it asks the system's loader for a library's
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
/// A copy that the system's loader has comes first if it can serve, since other code would get that anyway. If the loader
/// has another copy under a name that such code tries, the library has a warning. The order of `components` does not matter.
///
/// # Errors
///
/// Some component has no copy for this major, or is loaded for another. The error says what to install. What this call had
/// opened is closed again, as far as the system can close it.
pub fn preload(major: u32, components: &[Component]) -> Result<Vec<&'static Library>, LoadError> {
    let asked: Vec<_> = ALL.iter().copied().filter(|library| components.contains(&library.component)).collect();
    let rivals: Vec<_> = asked.iter().map(|library| Rival::all(library, major)).collect();
    let mut wanted = Vec::new();
    for (&library, rivals) in asked.iter().zip(&rivals) {
        match library.loader.library.get() {
            Some(earlier) => check_major(library, earlier, major)?,
            None => wanted.push(check_before_opening(library, rivals, major).map(|()| library)?),
        }
    }
    if !wanted.is_empty() {
        open(&wanted, major)?;
    }
    for (library, rivals) in asked.iter().zip(&rivals) {
        let Some(ours) = library.loader.library.get() else { continue };
        let others = rivals.iter().filter(|rival| ours.path().is_some_and(|path| !is_same_release(path, &rival.path)));
        others.for_each(|rival| ours.warn(rival.warning(major)));
    }
    Ok(components.iter().filter_map(|component| component.description().loader.library.get()).collect())
}

fn open(wanted: &[&'static Description], major: u32) -> Result<(), LoadError> {
    driver::open_ahead();
    let mut outcome = search::run(&Request { wanted, file: None, only: Some(major) });
    // If the plan has failed, only the library that it failed for has anything to say.
    let failed = outcome.plan.missing.map(|missing| ALL[missing]);
    let in_turn: Vec<_> = failed.iter().chain(wanted).map(|&library| (library, outcome.warnings(library))).collect();
    let mut opened = Vec::new();
    for (library, mut warnings) in in_turn {
        opened.push(library.loader.open(&mut |search| {
            let found = outcome.take(library, core::mem::take(&mut warnings), search);
            let found = found.ok_or_else(|| not_found(library.loader.api, search))?;
            let variable = library.loader.api.variable;
            let named = search.machine.variable(variable).filter(|_| found.step != Step::Variable(variable));
            if named.zip(found.path()).is_some_and(|(named, ours)| !is_same_release(&named, ours)) {
                search.machine.note(variable, format!("other code would get the copy of {}", found.found_by()), false);
            }
            Ok(found)
        })?);
    }
    // Every call chooses in one order, so of two that race for different majors, the loser has chosen nothing that they share.
    for (library, ours) in wanted.iter().zip(opened) {
        check_major(library, library.loader.choose(Box::new(ours)), major)?;
    }
    // What they need stays open for ever, as they do.
    core::mem::forget(outcome.opened);
    Ok(())
}

fn check_major(library: &Description, earlier: &Library, major: u32) -> Result<(), LoadError> {
    let Some(other) = earlier.cuda_major().filter(|&other| other != major) else { return Ok(()) };
    let message = format!(
        "{} is already loaded for CUDA {other}, and CUDA {major} was asked for. Call preload before any load, \
         and install the wheel {}.",
        library.title(),
        library.wheel_for(major)
    );
    Err(LoadError { is_already_loaded: true, ..library.loader.error(Cause::Other(message)) })
}

fn check_before_opening(library: &Description, rivals: &[Rival], major: u32) -> Result<(), LoadError> {
    let loader = library.loader;
    loader.can_open_files().map_err(|cause| loader.error(cause))?;
    if library.names().next().is_none() {
        return loader.open(&mut |search| Err(not_found(loader.api, search))).map(drop);
    }
    // The system's main file would get our copy's parts, and fail.
    let would_mix = |rival: &&Rival| !library.parts.vital.is_empty() && rival.major.is_some_and(|own| own != major);
    rivals.iter().find(would_mix).map_or(Ok(()), |rival| {
        let message = format!("{} Replace it with {} for CUDA {major}.", rival.warning(major), library.title());
        Err(loader.error(Cause::Other(message)))
    })
}

/// A file that the system's loader gives for a name which other code tries, and which our copy does not answer to.
struct Rival {
    path: PathBuf,
    tells: NameTells,
    major: Option<u32>,
}

impl Rival {
    /// For the plain name, such as libcufft.so, and for the one that ends in the CUDA major, which may be another CUDA's.
    fn all(library: &Description, major: u32) -> Vec<Self> {
        let (machine, usual) = (Machine::default(), library.name_for(major).unwrap_or_default());
        let (plain, with_major) = match usual.split_once("64_") {
            Some((stem, _)) => (format!("{stem}.dll"), format!("{stem}64_{major}.dll")),
            None => (without_version(usual).into(), format!("{}.{major}", without_version(usual))),
        };
        // A library with a vital part cannot be mixed, so the system's copy of its usual name counts as well.
        let names = [&*plain, &with_major].into_iter().filter(|&name| name != usual && !usual.is_empty());
        let names: Vec<_> = names.chain(library.parts.vital.first().map(|_| usual)).collect();
        let files = list::of_the_system(&machine, &names).into_iter().map(|path| {
            let tells = library.told_by(&path);
            Self { major: cuda::major_of_file(&machine, library, &path, tells), tells, path }
        });
        files.collect()
    }

    fn warning(&self, ours: u32) -> String {
        let what = match self.major.filter(|&major| major != ours) {
            Some(major) => format!("for CUDA {major}"),
            None if matches!(self.tells, NameTells::Refused | NameTells::Unpinned) => "of another major".into(),
            None => "another copy".into(),
        };
        format!(
            "The system's loader has {}, which is {what}. Code that asks for that name gets it.",
            self.path.display()
        )
    }
}

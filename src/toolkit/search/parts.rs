//! Opens a library with the other files that belong to it. If it is turned down, all of them close again.
//!
//! A library opens its parts by their sonames, so the system loader could give it those of another
//! installation. Once a file is loaded, though, the system loader answers its soname with that file.

use super::description::{Description, NeededBy, Part};
use super::system_loader::without_version;
use super::text::first_mentioned;
use crate::loader::attempt::{Failure, FailureKind};
use crate::loader::file::{self, name_of};
use crate::loader::library::{Absent, Library};
use crate::loader::process::{self, Loaded};
use crate::loader::system::Handle;
use crate::nvidia::contents::is_same_release;
use crate::nvidia::driver::{part_failed, part_warning};
use crate::nvidia::folders::{files_beside, is_named};
use std::path::{Path, PathBuf};

/// The parts of one copy, first found and then opened.
#[derive(Default)]
pub(super) struct Parts {
    /// Those that all calls need.
    vital: Vec<PathBuf>,
    others: Vec<PathBuf>,
    /// Whether the copy was in the process before. No other copy can then do better.
    is_loaded: bool,
    warnings: Vec<String>,
}

impl Parts {
    /// Finds and checks the parts beside a file, and opens none.
    pub(super) fn find(
        file: &Path,
        library: &Description,
        cuda: Option<u32>,
        is_loaded: bool,
    ) -> Result<Self, Failure> {
        let mut parts = Self { is_loaded, ..Self::default() };
        // A test double, or another maker's library, may do all its work itself. It then does not name the vital part.
        if vital_stem(library).is_some_and(|part| file.is_file() && first_mentioned(file, &[part]).is_none()) {
            return Ok(parts);
        }
        for part @ Part(.., needed_by) in library.parts {
            let pattern = name(part).replace("{cuda}", &cuda.map(|major| major.to_string()).unwrap_or_default());
            let (is_vital, files) = (*needed_by == NeededBy::AllCalls, files_beside(file, &pattern));
            if files.is_empty() && *needed_by != NeededBy::SomeReleases {
                parts.report(is_vital, why_missing(file, &pattern))?;
            }
            for path in files {
                match file::check(&path) {
                    _ if parts.vital.contains(&path) || parts.others.contains(&path) => {}
                    Ok(()) if is_vital => parts.vital.push(path),
                    Ok(()) => parts.others.push(path),
                    Err(failure) => {
                        // The library or another part would open a truncated part anyway, and crash.
                        let is_fatal = failure.kind == FailureKind::Truncated && !is_loaded;
                        parts.report(is_vital || is_fatal, part_failed(&path, &failure))?;
                    }
                }
            }
        }
        parts.refuse_another_release()?;
        Ok(parts)
    }

    /// Opens the parts that all calls need. No function of the library may be called before this.
    pub(super) fn open_vital(&mut self, library: &mut Library) -> Result<(), Failure> {
        for path in &self.vital {
            library.others.push(open(path).map_err(|failure| failure.kind.because(part_failed(path, &failure)))?);
        }
        // Another thread may have opened a part of the same name first.
        self.refuse_another_release()
    }

    /// Opens the rest. Some can never be unloaded, so the copy must be chosen by now.
    pub(super) fn open_others(mut self, library: &mut Library) {
        for path in &self.others {
            match open(path) {
                Ok(handle) => library.others.push(handle),
                Err(failure) => self.warnings.push(part_warning(&part_failed(path, &failure))),
            }
        }
        // A main file that passes a call on to a missing part would end the process, so that call becomes unavailable.
        if !self.vital.is_empty() && !self.warnings.is_empty() {
            let parts = core::mem::take(&mut library.others);
            let guard =
                move |name: &str| parts.iter().find_map(|part| part.symbol(name)).map(drop).ok_or(Absent::Symbol);
            library.guard = Some(Box::new(guard));
        }
        library.warn(self.warnings);
    }

    /// The library would get a part of another release, if the process has one by the same name.
    fn refuse_another_release(&mut self) -> Result<(), Failure> {
        for (paths, is_vital) in [(self.vital.clone(), !self.is_loaded), (self.others.clone(), false)] {
            let mut problems = paths.iter().filter_map(|path| gets_this_release(path).err());
            problems.try_for_each(|problem| self.report(is_vital, problem))?;
        }
        Ok(())
    }

    /// A problem with a vital part is a failure, and any other is a warning.
    fn report(&mut self, is_vital: bool, problem: String) -> Result<(), Failure> {
        if is_vital {
            return Err(FailureKind::Unusable.because(problem));
        }
        let warning = part_warning(&problem);
        self.warnings.extend((!self.warnings.contains(&warning)).then_some(warning));
        Ok(())
    }
}

fn name(Part(linux, windows, _): &Part) -> &'static str {
    if cfg!(windows) {
        windows
    } else {
        linux
    }
}

/// How a library's main file names the part that all calls need, if it has one.
pub(super) fn vital_stem(library: &Description) -> Option<&'static str> {
    Some(without_version(name(library.parts.iter().find(|part| part.2 == NeededBy::AllCalls)?)))
}

/// The copy that the system loader would answer this file's name with, if the process has one.
fn loaded_by_name_of(path: &Path) -> Option<Loaded> {
    process::loaded_libraries().into_iter().find(|other| is_named(name_of(path), &other.name))
}

/// Fails if a library that asks for this file's name would get another release.
pub(super) fn gets_this_release(path: &Path) -> Result<(), String> {
    let other = loaded_by_name_of(path).filter(|other| !is_same_release(path, &other.path));
    other.map_or(Ok(()), |other| Err(other_release(&other)))
}

pub(super) fn other_release(Loaded { name, path, .. }: &Loaded) -> String {
    format!("it needs the {name} of its own folder, and the process has loaded {}", path.display())
}

/// Opens a part, or the copy that the library will get in its place.
fn open(path: &Path) -> Result<Handle, Failure> {
    loaded_by_name_of(path)
        .and_then(|other| process::open_loaded(&other.opened_as).ok())
        .map_or_else(|| file::open(path), Ok)
}

fn why_missing(library: &Path, pattern: &str) -> String {
    match library.with_file_name(".").read_dir() {
        Ok(_) => format!("its part {pattern} is not in its folder"),
        Err(error) => format!("its folder cannot be listed to find its part {pattern}: {error}"),
    }
}

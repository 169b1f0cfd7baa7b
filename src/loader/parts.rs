//! The other files that belong to a library.
//!
//! A library opens its parts by their bare names, so the system could give it those of another
//! installation. Once a file is loaded, though, the system answers its name with that file.

use super::attempt::Failure;
use super::file;
use super::folders::{entries, is_named, link_target, name_of};
use super::system::{self, Handle, Open};
use std::path::{Path, PathBuf};

/// A part, as a library's rules describe it.
pub(crate) struct Part {
    /// Its file's name, where `*` is any text and `{cuda}` is the library's CUDA major. It is empty if this system has none.
    pattern: &'static str,
    needed_by: NeededBy,
}

impl Part {
    pub(crate) const fn new(linux: &'static str, windows: &'static str, needed_by: NeededBy) -> Self {
        Self { pattern: system::file_name(linux, windows), needed_by }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum NeededBy {
    /// A copy that lacks it is turned down.
    AllCalls,
    /// A copy that lacks it gets a warning.
    SomeCalls,
    /// Only some releases have it, so it may be missing.
    SomeReleases,
}

/// The parts of one copy, first found and then opened.
#[derive(Default)]
pub(crate) struct Parts {
    files: Vec<(PathBuf, NeededBy)>,
    pub(crate) handles: Vec<Handle>,
    pub(crate) warnings: Vec<String>,
}

impl Parts {
    /// Finds and checks the parts beside `library`, and opens none.
    pub(crate) fn find(library: &Path, parts: &[Part], cuda: Option<u32>) -> Result<Self, Failure> {
        let mut found = Self::default();
        for part in parts.iter().filter(|part| !part.pattern.is_empty()) {
            let pattern = part.pattern.replace("{cuda}", &cuda.map(|major| major.to_string()).unwrap_or_default());
            let files = files_beside(library, &pattern);
            if files.is_empty() && part.needed_by != NeededBy::SomeReleases {
                found.report(part.needed_by, format!("its part {pattern} is not in its folder"))?;
            }
            for path in files {
                if found.files.iter().any(|(known, _)| *known == path) {
                    continue;
                }
                match file::check(&path) {
                    Ok(()) => found.files.push((path, part.needed_by)),
                    Err(failure) => found.report(part.needed_by, failed(&path, &failure))?,
                }
            }
        }
        Ok(found)
    }

    /// The library would get a part of another release, if the process has one by the same name.
    /// That is only a warning for a library that is loaded itself, since no other copy can then do better.
    pub(crate) fn refuse_another_release(&mut self, is_loaded: bool) -> Result<(), Failure> {
        if self.files.is_empty() {
            return Ok(());
        }
        let loaded = system::loaded_libraries();
        for (path, needed_by) in std::mem::take(&mut self.files) {
            let Some(other) = loaded.iter().find(|other| is_named(name_of(&path), &other.name)) else {
                self.files.push((path, needed_by));
                continue;
            };
            if !file::is_same_release(&path, &other.path) {
                let (name, other) = (&other.name, other.path.display());
                let problem = format!("it needs the {name} of its own folder, and the process has loaded {other}");
                self.report(if is_loaded { NeededBy::SomeCalls } else { needed_by }, problem)?;
            }
            self.handles.extend(Handle::open(&other.opened_as, Open::Loaded).ok());
        }
        Ok(())
    }

    /// Opens those that all calls need.
    pub(crate) fn open_required(&mut self) -> Result<(), Failure> {
        for (path, _) in self.files.iter().filter(|(_, needed_by)| *needed_by == NeededBy::AllCalls) {
            let handle = file::open(path, Open::Named).map_err(|failure| Failure::unusable(failed(path, &failure)))?;
            self.handles.push(handle);
        }
        Ok(())
    }

    /// Opens the others, in the order of the rules. Some can never be unloaded, so the copy must be chosen by now.
    pub(super) fn open_others(&mut self) {
        for (path, _) in self.files.iter().filter(|(_, needed_by)| *needed_by != NeededBy::AllCalls) {
            match file::open(path, Open::Named) {
                Ok(handle) => self.handles.push(handle),
                Err(failure) => self.warnings.push(warning(&failed(path, &failure))),
            }
        }
    }

    fn report(&mut self, needed_by: NeededBy, problem: String) -> Result<(), Failure> {
        if needed_by == NeededBy::AllCalls {
            return Err(Failure::unusable(problem));
        }
        let warning = warning(&problem);
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
        Ok(())
    }
}

fn failed(part: &Path, failure: &Failure) -> String {
    format!("its part {} failed: {}", name_of(part), failure.reason)
}

fn warning(problem: &str) -> String {
    format!("Some calls may fail, because {problem}. Keep all files of one release together.")
}

fn files_beside(library: &Path, pattern: &str) -> Vec<PathBuf> {
    // Behind a link, as on Debian, are the installation's own folder and the file's full version.
    let real = link_target(library).unwrap_or_else(|| library.into());
    let in_folder_of = |file: &Path| entries(file.parent().unwrap_or(file), pattern);
    let mut files = in_folder_of(&real);
    if files.is_empty() {
        files = in_folder_of(library);
    }
    // A file with `.alt` in its name belongs to another build.
    files.retain(|file| !name_of(file).contains(".alt."));

    // Where a folder has several releases of a part, the library's own is the one.
    let own_version = version_of(&real);
    let of_own_version: Vec<_> = files.iter().filter(|file| version_of(file) == own_version).cloned().collect();
    if of_own_version.is_empty() {
        files
    } else {
        of_own_version
    }
}

/// The `9.1.0` of `libcudnn.so.9.1.0`.
fn version_of(file: &Path) -> Option<&str> {
    Some(name_of(file).split_once(".so.")?.1)
}

//! Opens a library with the other files that belong to it. If it is turned down, all of them close again.
//!
//! A library opens its parts by their bare names, so the system could give it those of another
//! installation. Once a file is loaded, though, the system answers its name with that file.

use super::contents::{first_mentioned, is_same_release};
use super::folders::{entries, is_named, link_target, version_of, without_version};
use crate::loader::attempt::Failure;
use crate::loader::file::{self, name_of};
use crate::loader::library::Library;
use crate::loader::process::{self, Loaded};
use crate::loader::system::Handle;
use crate::loader::{binary, trust};
use std::path::{Path, PathBuf};

/// A library's parts, each after those that it is linked to. In a name, `*` is any text and `{cuda}` is the library's
/// CUDA major. A name is empty if this system has no such part.
pub(crate) struct PartNames {
    /// All calls need these, because the main file only passes each call on. A copy that lacks one is turned down.
    pub(crate) vital: &'static [&'static str],
    /// Some calls need these. A copy that lacks one gets a warning.
    pub(crate) usual: &'static [&'static str],
    /// Only some releases have these, so they may be missing.
    pub(crate) occasional: &'static [&'static str],
}

impl PartNames {
    /// How the main file names its first vital part, if it has one on this system.
    pub(crate) fn vital_stem(&self) -> Option<&'static str> {
        Some(without_version(self.vital.first()?)).filter(|stem| !stem.is_empty())
    }
}

/// The parts of one copy, first found and then opened.
#[derive(Default)]
pub(crate) struct Parts {
    vital: Vec<PathBuf>,
    others: Vec<PathBuf>,
    /// Whether the copy was in the process before. No other copy can then do better, so it is never turned down.
    is_loaded: bool,
    warnings: Vec<String>,
}

impl Parts {
    /// Finds and checks the parts beside `library`, and opens none.
    pub(crate) fn find(library: &Path, names: &PartNames, cuda: Option<u32>, is_loaded: bool) -> Result<Self, Failure> {
        let mut parts = Self { is_loaded, ..Self::default() };
        if is_whole_in_one_file(library, names) {
            return Ok(parts);
        }
        let cuda = cuda.map(|major| major.to_string()).unwrap_or_default();
        for name in names.vital.iter().chain(names.usual).chain(names.occasional).filter(|name| !name.is_empty()) {
            let (pattern, is_vital) = (name.replace("{cuda}", &cuda), names.vital.contains(name));
            let files = files_beside(library, &pattern);
            if files.is_empty() && !names.occasional.contains(name) {
                report(&mut parts.warnings, is_vital, why_missing(library, &pattern))?;
            }
            for path in files {
                parts.add(library, path, is_vital)?;
            }
        }
        parts.refuse_another_release()?;
        Ok(parts)
    }

    /// Opens the parts that all calls need. No function of the library may be called before this.
    pub(crate) fn open_vital(&mut self, library: &mut Library) -> Result<(), Failure> {
        for path in &self.vital {
            library.others.push(open(path).map_err(|failure| Failure::unusable(failed(path, &failure)))?);
        }
        // Another thread may have opened a part of the same name first.
        self.refuse_another_release()
    }

    /// Opens the rest. Some can never be unloaded, so the copy must be chosen by now.
    pub(crate) fn open_others(mut self, library: &mut Library) {
        for path in &self.others {
            match open(path) {
                Ok(handle) => library.others.push(handle),
                Err(failure) => self.warnings.push(warning(&failed(path, &failure))),
            }
        }
        // A main file that passes a call on to a missing part would end the process, so that call becomes unavailable.
        library.asks_others = !self.vital.is_empty() && !self.warnings.is_empty();
        library.warnings.append(&mut self.warnings);
    }

    fn add(&mut self, library: &Path, path: PathBuf, is_vital: bool) -> Result<(), Failure> {
        if self.vital.contains(&path) || self.others.contains(&path) {
            return Ok(());
        }
        match file::check(&path).and_then(|()| trust::check(&path, library)) {
            Ok(()) if is_vital => self.vital.push(path),
            Ok(()) => self.others.push(path),
            Err(failure) => {
                // The library or another part would open it anyway, and that ends the process.
                let is_fatal = failure.reason == binary::CUT_OFF && !self.is_loaded;
                report(&mut self.warnings, is_vital || is_fatal, failed(&path, &failure))?
            }
        }
        Ok(())
    }

    /// The library would get a part of another release, if the process has one by the same name.
    fn refuse_another_release(&mut self) -> Result<(), Failure> {
        for (paths, is_vital) in [(&self.vital, !self.is_loaded), (&self.others, false)] {
            for path in paths {
                if let Err(problem) = is_what_its_name_gives(path) {
                    report(&mut self.warnings, is_vital, problem)?;
                }
            }
        }
        Ok(())
    }
}

/// A problem with a vital part is a failure, and any other is a warning.
fn report(warnings: &mut Vec<String>, is_vital: bool, problem: String) -> Result<(), Failure> {
    if is_vital {
        return Err(Failure::unusable(problem));
    }
    let warning = warning(&problem);
    if !warnings.contains(&warning) {
        warnings.push(warning);
    }
    Ok(())
}

/// The copy that the system would answer this file's name with, if the process has one.
fn namesake_of(path: &Path) -> Option<Loaded> {
    process::loaded_libraries().into_iter().find(|other| is_named(name_of(path), &other.name))
}

/// Fails if a library that asks for this file's name would get another release.
pub(crate) fn is_what_its_name_gives(path: &Path) -> Result<(), String> {
    namesake_of(path)
        .filter(|other| !is_same_release(path, &other.path))
        .map_or(Ok(()), |other| Err(other_release(&other)))
}

pub(crate) fn other_release(Loaded { name, path, .. }: &Loaded) -> String {
    format!("it needs the {name} of its own folder, and the process has loaded {}", path.display())
}

/// Opens a part, or the copy that the library will get in its place.
fn open(path: &Path) -> Result<Handle, Failure> {
    match namesake_of(path).and_then(|other| process::open_loaded(&other.opened_as).ok()) {
        Some(handle) => Ok(handle),
        None => file::open(path),
    }
}

/// A test double, or another maker's library, may do all its work itself. It then does not name the vital part.
fn is_whole_in_one_file(library: &Path, names: &PartNames) -> bool {
    let Some(part) = names.vital_stem() else { return false };
    library.is_file() && first_mentioned(library, &[part]).is_none()
}

fn why_missing(library: &Path, pattern: &str) -> String {
    match library.with_file_name(".").read_dir() {
        Ok(_) => format!("its part {pattern} is not in its folder"),
        Err(error) => format!("its folder cannot be listed to find its part {pattern}: {error}"),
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
    if files.is_empty() && real != library {
        files = in_folder_of(library);
    }
    // A file with `.alt` in its name belongs to another build.
    files.retain(|file| !name_of(file).contains(".alt."));
    // Where a folder has several releases of a part, the library's own is the one.
    let is_of_own_version = |file: &PathBuf| version_of(file) == version_of(&real);
    if files.iter().any(is_of_own_version) {
        files.retain(is_of_own_version);
    }
    files
}

//! Checks a row of the crate's table of libraries against the pinned wheels, which have the real paths.

use super::{Package, Pattern, Pin, Rules};
use crate::toolkit::names::{FileName, ForCuda};
use crate::toolkit::search::description::{Description, NeededBy, Part};
use regex::Regex;
use std::sync::LazyLock;

/// The CUDA major in a name such as `nvidia-cublas-cu12`, or in a path such as `nvidia/cu13/lib`.
static MAJOR: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"[-/]cu([0-9]+)(?:==|/)").expect("it is valid"));

/// The main file of a pinned library.
pub struct PinnedFile<'a> {
    pub package: &'a Package,
    /// Its path in the wheel.
    pub path: &'a str,
}

impl PinnedFile<'_> {
    /// The CUDA major that its wheel is for, if the wheel's name or layout tells.
    pub fn cuda(&self) -> Option<u32> {
        [&self.package.requirement, self.path].into_iter().find_map(|text| MAJOR.captures(text)?[1].parse().ok())
    }
}

impl Rules {
    /// Of the pinned files, it has the shortest name. The others are its parts.
    pub fn pinned_file<'a>(&self, pin: &'a Pin) -> Option<PinnedFile<'a>> {
        let (library, packages) = (self.library.as_ref()?, pin.packages.iter());
        let files = packages.flat_map(|package| package.libraries.keys().map(move |path| PinnedFile { package, path }));
        files.filter(|file| library.owns(file_name(file.path))).min_by_key(|file| file_name(file.path).len())
    }
}

/// Each entry of the row that these pins contradict.
pub fn mistakes(rules: &Rules, row: &Description, pins: &[&Pin]) -> Vec<String> {
    let (names, mut mistakes) = (&row.names, Vec::new());
    for pin in pins {
        let Some(file) = rules.pinned_file(pin) else {
            mistakes.push(format!("{pin} has no file that `pinned` in {} matches", rules.file()));
            continue;
        };
        match names.files.iter().find(|entry| entry.0 == file_name(file.path)) {
            Some(entry) => {
                mistakes.extend(mistakes_about(row, &file, entry));
                mistakes.extend(names.files.iter().filter_map(|other| misspelt(other, entry)));
            }
            None => mistakes.push(format!("no entry of files is the library of {pin}, which is {}", file.path)),
        }
    }
    for folder in names.wheel_folders {
        // A wheel's folder is named for the wheel.
        let start = folder.split('_').next().unwrap_or(folder);
        if !names.wheels.iter().any(|(_, wheel)| wheel.contains(start)) {
            mistakes.push(format!("wheel_folders has {folder:?}, and no wheel has such a name"));
        }
    }
    mistakes.sort();
    mistakes.dedup();
    mistakes
}

fn mistakes_about(row: &Description, file: &PinnedFile, FileName(name, _, cuda): &FileName) -> Vec<String> {
    let PinnedFile { package, path } = file;
    let (wheel, mut mistakes) = (&package.requirement, Vec::new());
    if let Some(major) = file.cuda() {
        if !matches!(cuda, ForCuda::Majors(majors) if majors.is_empty() || majors.contains(&major)) {
            mistakes.push(format!("{name} must be for CUDA {major}, since {wheel} has that file"));
        }
        let mut listed = row.names.wheels.iter().filter(|(cuda, _)| *cuda == major);
        if let Some((_, listed)) = listed.find(|(_, listed)| !wheel.starts_with(&format!("{listed}=="))) {
            mistakes.push(format!("wheels gives {listed} for CUDA {major}, and the pin has {wheel}"));
        }
    }
    let folder = path.trim_start_matches("nvidia/").split('/').next().unwrap_or_default();
    let is_shared = MAJOR.is_match(&format!("/{folder}/"));
    if !is_shared && !row.names.wheel_folders.contains(&folder) {
        mistakes.push(format!("wheel_folders lacks {folder:?}, where {wheel} has {path}"));
    }
    for Part(part, ..) in row.parts.iter().filter(|part| part.2 != NeededBy::SomeReleases) {
        if !package.libraries.keys().any(|path| part_matches(part, file_name(path))) {
            mistakes.push(format!("parts has {part:?}, and {wheel} has no such file"));
        }
    }
    mistakes
}

/// The names of other majors and of Windows are in no pinned wheel, but each follows the name that is.
fn misspelt(FileName(linux, windows, _): &FileName, FileName(pinned, ..): &FileName) -> Option<String> {
    let (stem, _) = pinned.strip_prefix("lib")?.split_once(".so")?;
    // An entry for Windows alone has no version to follow.
    let Some(version) = linux.strip_prefix(&format!("lib{stem}.so")).or(linux.is_empty().then_some("")) else {
        return Some(format!("files has {linux:?}, which is no version of {pinned}"));
    };
    // Some DLLs have no number, and some the year of their release.
    let number = format!(r"(_{}[0-9]*(_0)?|_20[0-9]{{2}}[.0-9*]+)?", version.replace('.', ""));
    let expected = Regex::new(&format!(r"^{}(64)?{number}\.dll$", regex::escape(stem))).ok()?;
    let fits = windows.is_empty() || expected.is_match(windows);
    (!fits).then(|| format!("files has {windows:?}, which is not Windows's name for {linux}"))
}

pub fn part_matches(part: &str, file_name: &str) -> bool {
    let pattern = regex::escape(&part.replace("{cuda}", "*")).replace(r"\*", ".*");
    Pattern::new(&pattern).is_ok_and(|pattern| pattern.matches(file_name))
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

//! Checks what the rules say of a library's files against the pinned wheels, which have the real paths.

use super::library::{FileName, LibraryRules, NameTells, NeededBy, part_matches};
use super::{Package, Pin};
use regex::Regex;
use std::sync::LazyLock;

/// The CUDA major in a name such as `nvidia-cublas-cu12`, or in a path such as `nvidia/cu13/lib`.
static MAJOR: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"[-/]cu([0-9]+)(?:==|/)").expect("it is valid"));

/// The main file of a pinned library.
pub struct PinnedFile<'a> {
    pub package: &'a Package,
    /// Its path in the wheel.
    pub path: &'a str,
    pub entry: &'a FileName,
}

impl PinnedFile<'_> {
    /// The CUDA major that its wheel is for, if the wheel's name or layout tells.
    pub fn cuda(&self) -> Option<u32> {
        [&self.package.requirement, self.path].into_iter().find_map(|text| MAJOR.captures(text)?[1].parse().ok())
    }
}

impl LibraryRules {
    pub fn pinned_file<'a>(&'a self, pin: &'a Pin) -> Option<PinnedFile<'a>> {
        let mut paths =
            pin.packages.iter().flat_map(|package| package.libraries.keys().map(move |path| (package, path)));
        paths.find_map(|(package, path)| {
            let entry = self.files.iter().find(|file| file.linux == file_name(path))?;
            Some(PinnedFile { package, path, entry })
        })
    }

    /// Each entry that these pins contradict.
    pub fn mistakes(&self, pins: &[&Pin]) -> Vec<String> {
        let mut mistakes = Vec::new();
        for pin in pins {
            match self.pinned_file(pin) {
                Some(file) => mistakes.extend(self.mistakes_about(&file)),
                None => {
                    let pinned: Vec<_> = pin.packages.iter().flat_map(|package| package.libraries.keys()).collect();
                    mistakes.push(format!("no entry of files is the library of {pin}, which has {pinned:?}"));
                }
            }
        }
        if let Some(pinned) = pins.iter().find_map(|pin| self.pinned_file(pin)) {
            mistakes.extend(self.files.iter().filter_map(|file| misspelt(file, pinned.entry)));
        }
        for folder in &self.wheel_folders {
            // A wheel's folder is named for the wheel.
            let is_named =
                |wheel: &String| wheel.replace('-', "_").contains(folder.split('_').next().unwrap_or(folder));
            if !self.wheels.is_empty() && !self.wheels.values().any(is_named) {
                mistakes.push(format!("wheel_folders has {folder:?}, and no wheel has such a name"));
            }
        }
        mistakes
    }

    fn mistakes_about(&self, file: &PinnedFile) -> Vec<String> {
        let PinnedFile { package, path, entry } = file;
        let (wheel, mut mistakes) = (&package.requirement, Vec::new());
        if let Some(major) = file.cuda() {
            if entry.cuda != NameTells::Any && !entry.cuda.majors().contains(&major) {
                mistakes.push(format!("cuda of {} must be {major}, since {wheel} has that file", entry.linux));
            }
            if let Some(listed) = self.wheels.get(&major).filter(|listed| !wheel.starts_with(&format!("{listed}=="))) {
                mistakes.push(format!("wheels gives {listed} for CUDA {major}, and the pin has {wheel}"));
            }
        }
        let folder = path.trim_start_matches("nvidia/").split('/').next().unwrap_or_default();
        let is_shared = MAJOR.is_match(&format!("/{folder}/"));
        if !is_shared && !self.wheel_folders.iter().any(|listed| listed == folder) {
            mistakes.push(format!("wheel_folders lacks {folder:?}, where {wheel} has {path}"));
        }
        for (part, _) in self.parts().filter(|(_, needed_by)| *needed_by != NeededBy::SomeReleases) {
            if !package.libraries.keys().any(|path| part_matches(part, file_name(path))) {
                mistakes.push(format!("needs has the part {part:?}, and {wheel} has no such file"));
            }
        }
        mistakes
    }
}

/// The names of other majors and of Windows are in no pinned wheel, but each follows the name that is.
fn misspelt(file: &FileName, pinned: &FileName) -> Option<String> {
    let (stem, _) = pinned.linux.strip_prefix("lib")?.split_once(".so")?;
    // An entry for Windows alone has no version to follow.
    let Some(version) = file.linux.strip_prefix(&format!("lib{stem}.so")).or(file.linux.is_empty().then_some(""))
    else {
        return Some(format!("files has {:?}, which is no version of {}", file.linux, pinned.linux));
    };
    // Some DLLs have no number, and some the year of their release.
    let number = format!(r"(_{}[0-9]*(_0)?|_20[0-9]{{2}}[.0-9*]+)?", version.replace('.', ""));
    let windows = Regex::new(&format!(r"^{}(64)?{number}\.dll$", regex::escape(stem))).ok()?;
    let fits = file.windows.is_empty() || windows.is_match(&file.windows);
    (!fits).then(|| format!("files has {:?}, which is not Windows's name for {}", file.windows, file.linux))
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

//! Which CUDA a copy of a library is for. Nothing else in the crate decides that.

use super::description::{Cuda, Description};
use super::installation::Installation;
use super::layouts;
use crate::loader::folders::{entries, name_of, read_text, version_in};
use std::path::Path;

/// The CUDA major of the copy in this file, if anything tells it. No library is opened.
pub(super) fn of_file(library: &Description, file: &Path) -> Option<u32> {
    match library.cuda_of(file) {
        Cuda::Major(major) => Some(major),
        Cuda::Unpinned | Cuda::Refused => None,
        // A link may lead into an installation that tells more than the link's own folder.
        Cuda::Any => file.canonicalize().ok().and_then(|real| of_surroundings(&real).or_else(|| of_surroundings(file))),
    }
}

/// The major of a `CUDA_VERSION`, as the driver and some libraries report it. 0 stands for none.
pub(super) fn of_version(number: usize) -> Option<u32> {
    u32::try_from(number / 1000).ok().filter(|&major| major > 0)
}

fn of_surroundings(file: &Path) -> Option<u32> {
    let folder = file.parent()?;
    match Installation::of(folder) {
        Installation::Wheels(site) => of_wheel(site, file).or_else(|| of_runtime_in(folder)),
        prefix => of_runtime_in(folder)
            .or_else(|| of_windows_installer(folder))
            .or_else(|| prefix.library_folders(&[]).iter().find_map(|folder| of_runtime_in(folder))),
    }
}

/// From the folder `nvidia/cu13`, or from what pip recorded of a wheel such as nvidia-nccl-cu12.
fn of_wheel(site: &Path, file: &Path) -> Option<u32> {
    let below: Vec<_> = file.strip_prefix(site).ok()?.iter().filter_map(|part| part.to_str()).collect();
    let ["nvidia", package, ..] = below[..] else { return None };
    if let Some(major) = package.strip_prefix("cu").and_then(|digits| digits.parse().ok()) {
        return Some(major);
    }
    // The wheels for two CUDAs install the same path, and the later one overwrites it. The size tells which.
    let records = entries(site, &format!("nvidia_{package}_cu*.dist-info"));
    let (start, end) = (format!("{},", below.join("/")), format!(",{}", file.metadata().ok()?.len()));
    let lists_it = |record: &&std::path::PathBuf| {
        let text = read_text(&record.join("RECORD")).unwrap_or_default();
        text.lines().any(|line| line.starts_with(&start) && line.ends_with(&end))
    };
    let record = records.iter().find(lists_it).or(records.first())?;
    first_number(name_of(record).rsplit_once("_cu")?.1)
}

/// From the CUDA runtime in a folder. Of several it is the oldest: only a copy that is surely too new should wait.
fn of_runtime_in(folder: &Path) -> Option<u32> {
    let prefix = if cfg!(windows) { "cudart64_" } else { "libcudart.so." };
    let runtimes = entries(folder, &format!("{prefix}*"));
    let numbers = runtimes.iter().filter_map(|runtime| first_number(name_of(runtime).strip_prefix(prefix)?));
    // On Windows the runtime of CUDA 11 is cudart64_110.dll.
    numbers.map(|number| if number > 99 { number / 10 } else { number }).min()
}

/// cuDNN's installer for Windows puts the copy for CUDA 12.9 in `bin\12.9`.
fn of_windows_installer(folder: &Path) -> Option<u32> {
    let root = layouts::root_of(folder, &["bin/1*.*", "bin/1*.*/x64"]).filter(|_| cfg!(windows))?;
    first_number(folder.strip_prefix(root).ok()?.to_str()?)
}

fn first_number(text: &str) -> Option<u32> {
    Some(version_in(text)[0]).filter(|&number| number > 0)
}

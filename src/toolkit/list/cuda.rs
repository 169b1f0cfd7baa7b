//! Which CUDA a copy of a toolkit's library is for, and which release it came with, as far as files tell.

use super::installation::Installation;
use super::layouts::{self, HEADERS};
use super::listing::{entries_matching, entries_where};
use super::text::{lines, read_text};
use crate::loader::binary;
use crate::loader::file::name_of;
use crate::loader::machine::Machine;
use crate::nvidia::contents::first_mentioned;
use crate::nvidia::folders::{link_target, version_in, version_of};
use crate::nvidia::release_of;
use crate::toolkit::description::{Description, NameTells, Versions};
use crate::toolkit::generated::CUDART;
use crate::Version;
use std::path::{Path, PathBuf};

/// The CUDA major of the copy in this file, if anything tells it.
pub(crate) fn major_of_file(machine: &Machine, library: &Description, file: &Path, name: NameTells) -> Option<u32> {
    let is_possible = |major: &u32| match name {
        NameTells::Majors(majors) => majors.contains(major),
        _ => true,
    };
    match name {
        NameTells::Majors(&[major]) => return Some(major),
        NameTells::Unpinned | NameTells::Refused => return None,
        NameTells::Majors(_) | NameTells::Nothing => {}
    }
    // A system may have a copy for each major, beside one runtime.
    let linked = binary::linked_names(file).unwrap_or_default();
    let of_links = linked.iter().find_map(|name| major_of_needed(library, name));
    let of_subfolder = || name_of(file.parent()?).parse().ok().filter(|_| !library.subfolders.is_empty());
    if let Some(major) = of_links.or_else(of_subfolder).filter(is_possible) {
        return Some(major);
    }
    // A link may lead into an installation that tells more than the link's own folder.
    let of_surroundings = by_any_path(file, &|file| major_of_surroundings(machine, file));
    of_surroundings.filter(is_possible).or_else(|| major_of_mentions(library, file)).or_else(|| {
        match library.versions {
            Versions::OfCuda => Some(release_of_file(machine, library, file, None)?.major),
            _ => None,
        }
    })
}

/// The CUDA release that the copy in this file came with, if anything tells it.
pub(crate) fn release_of_file(
    machine: &Machine,
    library: &Description,
    file: &Path,
    major: Option<u32>,
) -> Option<Version> {
    // The numbers in some files' names, as in libnvvm.so.4.0.0, are no release of CUDA.
    let is_possible =
        |release: &Version| major.map_or((11..100).contains(&release.major), |major| release.major == major);
    by_any_path(file, &|file| {
        let installation = Installation::of(file.parent()?);
        let of_own_version =
            own_version(machine, library, file, installation, major).and_then(|own| match library.versions {
                Versions::OfCuda => Some(release_in(&own)),
                Versions::Own(table) => {
                    Some(table.iter().find(|(start, _)| format!("{own}.").starts_with(&format!("{start}.")))?.1)
                }
                Versions::Apart => None,
            });
        let of_installation = || match (installation, &library.versions) {
            (_, Versions::Apart) | (Installation::Wheels(_), Versions::OfCuda) => None,
            (Installation::Wheels(site), _) => {
                Some(release_in(&version_of_wheel(machine, site, CUDART.wheel_for(major?))?))
            }
            (Installation::Prefix(root), _) => release_of_prefix(machine, root),
        };
        of_own_version.filter(is_possible).or_else(of_installation).filter(is_possible)
    })
}

/// Asks of the file behind a link, of the path as it was given, and then of the one behind any linked folders.
fn by_any_path<T>(file: &Path, ask: &dyn Fn(&Path) -> Option<T>) -> Option<T> {
    let of_target = link_target(file).and_then(|target| ask(&target));
    of_target.or_else(|| ask(file)).or_else(|| ask(&file.canonicalize().ok().filter(|real| real != file)?))
}

fn major_of_surroundings(machine: &Machine, file: &Path) -> Option<u32> {
    let folder = file.parent()?;
    match Installation::of(folder) {
        Installation::Wheels(site) => {
            major_of_wheel(machine, site, file).or_else(|| major_of_runtime_in(machine, folder))
        }
        prefix => major_of_runtime_in(machine, folder).or_else(|| major_of_windows_installer(folder)).or_else(|| {
            layouts::folders(machine, prefix.root(), prefix.layout(), &[])
                .iter()
                .find_map(|folder| major_of_runtime_in(machine, folder))
        }),
    }
}

/// From the folder `nvidia/cu13`, or from what pip recorded of a wheel such as nvidia-nccl-cu12.
fn major_of_wheel(machine: &Machine, site: &Path, file: &Path) -> Option<u32> {
    let below = file.strip_prefix(site).ok()?.to_str()?.replace('\\', "/");
    if below.starts_with("nvidia/cu1") {
        return first_number(&below);
    }
    let start = match below.split_once('/')? {
        ("nvidia", rest) => format!("nvidia_{}_cu", rest.split_once('/')?.0),
        (package, _) => format!("{package}_cu"),
    };
    let records = entries_where(machine, site, &|name| name.starts_with(&start) && name.ends_with(".dist-info"));
    // The wheels for two CUDAs install the same path, and the later one overwrites it. The size tells which.
    let lists_it = |record: &&PathBuf| {
        let size = file.metadata().map_or(0, |file| file.len());
        let (start, end) = (format!("{below},"), format!(",{size}"));
        let mut files = lines(machine, &record.join("RECORD")).into_iter().flatten();
        files.any(|line| line.starts_with(&start) && line.trim_end().ends_with(&end))
    };
    let record = records.iter().find(|record| records.len() == 1 || lists_it(record)).or(records.first())?;
    let (wheel, _version) = name_of(record).split_once('-')?;
    first_number(wheel.rsplit_once('_')?.1)
}

/// From the CUDA runtime in a folder. Of several it is the oldest: only a copy that is surely too new should wait.
fn major_of_runtime_in(machine: &Machine, folder: &Path) -> Option<u32> {
    let prefix = if cfg!(windows) { "cudart64_" } else { "libcudart.so." };
    let runtimes = entries_where(machine, folder, &|name| name.starts_with(prefix));
    let numbers = runtimes.iter().filter_map(|runtime| first_number(name_of(runtime).strip_prefix(prefix)?));
    // On Windows the runtime of CUDA 11 is cudart64_110.dll.
    numbers.map(|number| if number > 99 { number / 10 } else { number }).min()
}

/// cuDNN's installer for Windows puts the copy for CUDA 12.9 in `bin\12.9`.
fn major_of_windows_installer(folder: &Path) -> Option<u32> {
    let root = layouts::root_of(folder, &["bin/1*.*", "bin/1*.*/x64"]).filter(|_| cfg!(windows))?;
    first_number(folder.strip_prefix(root).ok()?.to_str()?)
}

/// From the name of a library that it needs, anywhere in its file.
fn major_of_mentions(library: &Description, file: &Path) -> Option<u32> {
    let other = library.needs.iter().find(|need| need.linked_below > 0)?.library;
    major_of_needed(library, first_mentioned(file, &other.names_for(None))?)
}

/// What a name such as libcublas.so.12 tells, if the library needs that.
fn major_of_needed(library: &Description, name: &str) -> Option<u32> {
    match library.brings().find_map(|other| other.named(name))?.tells {
        NameTells::Majors(&[major]) => Some(major),
        _ => None,
    }
}

/// The library's own version, from the full name of its file or from what pip recorded.
fn own_version(
    machine: &Machine,
    library: &Description,
    file: &Path,
    installation: Installation,
    major: Option<u32>,
) -> Option<String> {
    match installation {
        Installation::Wheels(site) => version_of_wheel(machine, site, library.wheel_for(major?)),
        Installation::Prefix(_) => {
            version_of(file).filter(|version| version.matches('.').count() > 1).map(String::from)
        }
    }
}

pub(crate) fn version_of_wheel(machine: &Machine, site: &Path, wheel: &str) -> Option<String> {
    let pattern = format!("{}-*.dist-info", wheel.replace('-', "_"));
    let records = entries_matching(machine, site, &pattern);
    Some(name_of(records.first()?).strip_suffix(".dist-info")?.split_once('-')?.1.into())
}

/// The release of a toolkit, a conda environment or a distribution's packages.
fn release_of_prefix(machine: &Machine, root: &Path) -> Option<Version> {
    let of_toolkit = || Some(release_in(read_text(machine, &root.join("version.json"))?.split_once("\"cuda\"")?.1));
    let of_conda = || {
        let environment = if root.ends_with("Library") { root.parent()? } else { root };
        let records =
            layouts::folders(machine, environment, &["conda-meta/cuda-version-*", "conda-meta/cudatoolkit-1*"], &[]);
        Some(release_in(name_of(records.first()?)))
    };
    let of_headers =
        || layouts::folders(machine, root, HEADERS, &[]).iter().find_map(|folder| release_of_headers(machine, folder));
    of_toolkit().or_else(of_conda).or_else(of_headers)
}

pub(crate) fn release_of_headers(machine: &Machine, include: &Path) -> Option<Version> {
    let defined_in = |header, name| release_of(number_defined(machine, &include.join(header), name)?);
    defined_in("cuda_runtime_api.h", "CUDART_VERSION").or_else(|| defined_in("cuda.h", "CUDA_VERSION"))
}

/// A header is large, and has its release near the top.
fn number_defined(machine: &Machine, header: &Path, name: &str) -> Option<u32> {
    lines(machine, header)?.find_map(|line| {
        let mut words = line.split_ascii_whitespace();
        (words.next()? == "#define" && words.next()? == name).then(|| words.next()?.parse().ok())?
    })
}

/// The first two numbers of a text.
pub(crate) fn release_in(text: &str) -> Version {
    let [major, minor, _] = version_in(text);
    Version::new(major, minor)
}

fn first_number(text: &str) -> Option<u32> {
    Some(version_in(text)[0]).filter(|&number| number > 0)
}

//! Which CUDA a copy of a library is for, and which release it came with, as far as files tell.

use super::description::{Description, Versions};
use super::installation::{root_of, Installation, HEADERS};
use super::libraries::CUDART;
use super::text::{first_mentioned, lines};
use crate::loader::elf;
use crate::loader::file::name_of;
use crate::nvidia::folders::{matching, names_in, symlink_target, version_of};
use crate::nvidia::versions::{release_of, version_in};
use crate::toolkit::layouts;
use crate::toolkit::names::{FileName, ForCuda};
use crate::Version;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;

/// Reads an installation's files. It lists each folder only once, since many copies ask about the same large one.
#[derive(Default)]
pub(crate) struct Inspector(BTreeMap<OsString, Vec<String>>);

impl Inspector {
    /// The CUDA major version of the copy in a file. `name` is what the file's name tells.
    pub(super) fn major_of_file(&mut self, library: &Description, file: &Path, name: ForCuda) -> Option<u32> {
        let ForCuda::Majors(majors) = name else { return None };
        if let [major] = majors {
            return Some(*major);
        }
        let is_possible = |major: &u32| majors.is_empty() || majors.contains(major);
        let of_dependency = |name: &str| library.brings().find_map(|other| other.names.named(name))?.major();
        // These two come first, since a system may have a copy for each major version beside one runtime.
        let of_needed = elf::needed(file).iter().find_map(|name| of_dependency(name));
        let of_subfolder = || name_of(file.parent()?).parse().ok().filter(|_| !library.subfolders.is_empty());
        let of_mentions = || {
            let linked = library.dependencies.iter().find(|dependency| dependency.linked_below > 0)?.library;
            of_dependency(first_mentioned(file, &Vec::from_iter(linked.files_for(None).map(FileName::name)))?)
        };
        let major = of_needed.or_else(of_subfolder).filter(is_possible);
        let major = major.or_else(|| by_any_path(file, &mut |file| self.major_around(file)).filter(is_possible));
        major.or_else(of_mentions).or_else(|| match library.versions {
            Versions::OfCuda => Some(self.release_of_file(library, file, None)?.major),
            _ => None,
        })
    }

    /// The CUDA release that the copy in a file came with.
    pub(super) fn release_of_file(
        &mut self,
        library: &Description,
        file: &Path,
        major: Option<u32>,
    ) -> Option<Version> {
        // The numbers in some files' names, as in libnvvm.so.4.0.0, are no release of CUDA.
        let is_possible =
            |release: &Version| major.map_or((11..100).contains(&release.major), |major| release.major == major);
        let of_own_version = |own: String| match library.versions {
            Versions::Own(table) => {
                let is_its = |start: &str| format!("{own}.").starts_with(&format!("{start}."));
                let (release, _) = table.iter().find(|(_, starts)| starts.split(' ').any(is_its))?;
                Some(Version::new(release / 10, release % 10))
            }
            _ => Some(release_in(&own)),
        };
        if matches!(library.versions, Versions::Apart) {
            return None;
        }
        by_any_path(file, &mut |file| match Installation::of(file.parent()?) {
            Installation::Wheels(site) => {
                let own = self.version_of_wheel(site, library.names.wheel_for(major?)).and_then(of_own_version);
                let runtime = self.version_of_wheel(site, CUDART.names.wheel_for(major?));
                let runtime = runtime.filter(|_| matches!(library.versions, Versions::Own(_)));
                own.into_iter().chain(runtime.map(|version| release_in(&version))).find(is_possible)
            }
            Installation::Prefix(root) => {
                let own = version_of(file).filter(|version| version.matches('.').count() > 1);
                let own = own.and_then(|own| of_own_version(own.into())).filter(is_possible);
                own.or_else(|| self.release_of_prefix(root)).filter(is_possible)
            }
        })
    }

    fn names(&mut self, folder: &Path, pattern: &str) -> Vec<&str> {
        matching(self.0.entry(folder.into()).or_insert_with(|| names_in(folder)), pattern)
    }

    fn major_around(&mut self, file: &Path) -> Option<u32> {
        let folder = file.parent()?;
        // cuDNN's installer for Windows puts the copy for CUDA 12.9 in `bin\12.9`.
        let of_installer = || {
            let root = root_of(folder, &["bin/1*.*", "bin/1*.*/x64"]).filter(|_| cfg!(windows))?;
            first_number(folder.strip_prefix(root).ok()?.to_str()?)
        };
        match Installation::of(folder) {
            Installation::Wheels(site) => self.major_of_wheel(site, file).or_else(|| self.major_of_runtime_in(folder)),
            prefix => self.major_of_runtime_in(folder).or_else(of_installer).or_else(|| {
                layouts::folders(prefix.root(), prefix.layout(), &[])
                    .iter()
                    .find_map(|other| self.major_of_runtime_in(other))
            }),
        }
    }

    /// From the folder `nvidia/cu13`, or from what pip recorded of a wheel such as nvidia-nccl-cu12.
    fn major_of_wheel(&mut self, site: &Path, file: &Path) -> Option<u32> {
        let below = file.strip_prefix(site).ok()?.to_str()?.replace('\\', "/");
        let pattern = match below.split_once('/')? {
            ("nvidia", rest) if rest.starts_with("cu1") => return first_number(rest),
            ("nvidia", rest) => format!("nvidia_{}_cu*.dist-info", rest.split_once('/')?.0.replace('*', "")),
            (package, _) => format!("{package}_cu*.dist-info"),
        };
        // The wheels for two CUDAs install the same path, and the later one overwrites it. The size tells which.
        let (start, end) = (format!("{below},"), format!(",{}", file.metadata().ok()?.len()));
        let lists_it = |record: &str| {
            lines(&site.join(record).join("RECORD")).any(|line| line.starts_with(&start) && line.ends_with(&end))
        };
        let records = self.names(site, &pattern);
        let record = records.iter().find(|record| records.len() == 1 || lists_it(record)).or(records.first())?;
        first_number(record.split_once('-')?.0.rsplit_once('_')?.1)
    }

    /// From the CUDA runtime in a folder. Of several it is the oldest: only a copy that is surely too new should wait.
    fn major_of_runtime_in(&mut self, folder: &Path) -> Option<u32> {
        let prefix = if cfg!(windows) { "cudart64_" } else { "libcudart.so." };
        let runtimes = self.names(folder, &format!("{prefix}*"));
        let numbers = runtimes.iter().filter_map(|runtime| first_number(runtime.strip_prefix(prefix)?));
        // On Windows the runtime of CUDA 11 is cudart64_110.dll.
        numbers.map(|number| if number > 99 { number / 10 } else { number }).min()
    }

    pub(crate) fn version_of_wheel(&mut self, site: &Path, wheel: &str) -> Option<String> {
        let records = self.names(site, &format!("{}-*.dist-info", wheel.replace('-', "_")));
        Some(records.first()?.strip_suffix(".dist-info")?.split_once('-')?.1.into())
    }

    /// The release of a toolkit, a conda environment or a distribution's packages.
    fn release_of_prefix(&mut self, root: &Path) -> Option<Version> {
        let versions: String = lines(&root.join("version.json")).collect();
        let records =
            if root.ends_with("Library") { root.with_file_name("conda-meta") } else { root.join("conda-meta") };
        let mut of_conda = |pattern| Some(release_in(self.names(&records, pattern).first()?));
        let release = versions.split_once("\"cuda\"").map(|(_, rest)| release_in(rest));
        let release = release.or_else(|| of_conda("cuda-version-*")).or_else(|| of_conda("cudatoolkit-1*"));
        release.or_else(|| layouts::folders(root, HEADERS, &[]).iter().find_map(|folder| release_of_headers(folder)))
    }
}

/// Asks of the file behind a symlink, of the path as it was given, and then of the one behind any symlinked folders.
fn by_any_path<T>(file: &Path, ask: &mut dyn FnMut(&Path) -> Option<T>) -> Option<T> {
    let of_target = symlink_target(file).and_then(|target| ask(&target));
    of_target.or_else(|| ask(file)).or_else(|| ask(&file.canonicalize().ok().filter(|real| real != file)?))
}

pub(crate) fn release_of_headers(include: &Path) -> Option<Version> {
    let defined_in = |header, name| {
        release_of(lines(&include.join(header)).find_map(|line| {
            let mut words = line.split_ascii_whitespace();
            (words.next()? == "#define" && words.next()? == name).then(|| words.next()?.parse().ok())?
        })?)
    };
    defined_in("cuda_runtime_api.h", "CUDART_VERSION").or_else(|| defined_in("cuda.h", "CUDA_VERSION"))
}

/// The first two numbers of a text.
pub(crate) fn release_in(text: &str) -> Version {
    let [major, minor, _] = version_in(text);
    Version::new(major, minor)
}

fn first_number(text: &str) -> Option<u32> {
    Some(version_in(text)[0]).filter(|&number| number > 0)
}

//! Finds the headers that belong to an NVRTC, in the installations that the search knows.

use super::generated::NVRTC;
use super::installation::Installation;
use super::layouts::{self, HEADERS};
use super::places::{self, Question};
use crate::loader::folders::{entries, link_target, name_of, read_text, version_in};
use crate::loader::machine::Machine;
use crate::{Library, Version};
use std::path::{Path, PathBuf};

/// One of the three sets of headers. Each comes in a wheel of its own, and so may be missing alone.
struct Set {
    /// A file that only this set has.
    mark: &'static str,
    /// The name of its wheel, and of that wheel's folder, before CUDA 13.
    old_name: &'static str,
    /// The name of its wheel from CUDA 13 on, when all share one folder.
    name: &'static str,
}

const RUNTIME: Set = Set { mark: "cuda_fp16.h", old_name: "cuda_runtime", name: "cuda_runtime" };
const CRT: Set = Set { mark: "crt/mma.h", old_name: "cuda_nvcc", name: "cuda_crt" };
const CCCL: Set = Set { mark: "cuda/std/type_traits", old_name: "cuda_cccl", name: "cuda_cccl" };

/// A folder that has a set.
struct Found {
    folder: PathBuf,
    /// The releases that its headers and its wheel say it is of. Often there is one, and there may be none.
    releases: Vec<Version>,
}

/// The error is a message for the user.
pub(crate) fn folders(nvrtc: &Library, release: Version) -> Result<Vec<PathBuf>, String> {
    let file = nvrtc.path().ok_or("This NVRTC came from load_with, so it has no installation with headers.")?;
    let real = link_target(file);
    let own: Vec<_> =
        real.as_deref().into_iter().chain([file]).filter_map(Path::parent).map(Installation::of).collect();

    let machine = Machine::default();
    let question = Question { library: &NVRTC, machine: &machine, loaded: &[], needed_by: None };
    let searched: Vec<_> = places::in_order(question).flat_map(|place| place.folders).collect();
    let mut installations = own.clone();
    for installation in searched.iter().map(|folder| Installation::of(folder)) {
        if !installations.contains(&installation) {
            installations.push(installation);
        }
    }

    let best = |set: &Set| {
        installations.iter().find_map(|&installation| {
            // Headers that tell no release are trusted only beside NVRTC.
            let is_trusted = |found: &Found| own.contains(&installation) || !found.releases.is_empty();
            let fits = |found: &Found| is_trusted(found) && found.releases.iter().all(|&theirs| theirs == release);
            set.found_in(installation, release).find(fits).map(|found| found.folder)
        })
    };
    let Some(runtime) = best(&RUNTIME) else {
        let others = installations.iter().flat_map(|&installation| RUNTIME.found_in(installation, release));
        return Err(not_found(file, release, others));
    };
    let mut folders = vec![runtime];
    for folder in [CRT, CCCL].iter().filter_map(best) {
        if !folders.contains(&folder) {
            folders.push(folder);
        }
    }
    Ok(folders)
}

impl Set {
    fn found_in<'a>(&'a self, installation: Installation<'a>, release: Version) -> impl Iterator<Item = Found> + 'a {
        let (includes, of_wheel) = match installation {
            Installation::Prefix(root) => (layouts::folders(root, HEADERS, &[]), None),
            Installation::Wheels(site) => {
                let folder = if release.major < 13 { self.old_name.into() } else { format!("cu{}", release.major) };
                (layouts::folders(site, &["nvidia/{}/include"], &[&folder]), self.release_of_wheel(site, release.major))
            }
        };
        includes.into_iter().filter_map(move |include| {
            // From CUDA 13 on, CCCL is in a folder of its own.
            let folder =
                [include.join("cccl"), include.clone()].into_iter().find(|folder| folder.join(self.mark).is_file())?;
            Some(Found { folder, releases: release_of_headers(&include).into_iter().chain(of_wheel).collect() })
        })
    }

    /// As pip spells it in the names of folders.
    fn wheel(&self, major: u32) -> String {
        if major < 13 {
            format!("nvidia_{}_cu{major}", self.old_name)
        } else {
            format!("nvidia_{}", self.name)
        }
    }

    fn release_of_wheel(&self, site: &Path, major: u32) -> Option<Version> {
        let records = entries(site, &format!("{}-*.dist-info", self.wheel(major)));
        let (_, version) = name_of(records.first()?).trim_end_matches(".dist-info").split_once('-')?;
        let [major, minor, _] = version_in(version);
        // CCCL's later wheels have versions such as 13.3.5.0.6, where all but the major is CCCL's own.
        (version.split('.').count() < 5).then_some(Version::new(major, minor))
    }
}

fn release_of_headers(include: &Path) -> Option<Version> {
    [("cuda_runtime_api.h", "CUDART_VERSION"), ("cuda.h", "CUDA_VERSION")].iter().find_map(|(header, name)| {
        let number: u32 = read_text(&include.join(header))?.lines().find_map(|line| {
            let mut words = line.split_whitespace();
            (words.next()? == "#define" && words.next()? == *name).then(|| words.next()?.parse().ok())?
        })?;
        Some(Version::new(number / 1000, number % 1000 / 10))
    })
}

fn not_found(nvrtc: &Path, release: Version, others: impl Iterator<Item = Found>) -> String {
    let [runtime, crt, cccl] = [RUNTIME, CRT, CCCL].map(|set| set.wheel(release.major).replace('_', "-"));
    let mut message = format!(
        "The headers of CUDA {release} were not found, which {} needs. Install the CUDA {release} toolkit, or the wheel \
         {runtime}=={release}.*. Some kernels also need {crt} and {cccl}.",
        nvrtc.display()
    );
    for Found { folder, releases } in others {
        message += &match releases.iter().find(|&&theirs| theirs != release) {
            Some(theirs) => format!("\n  {}: its headers are of CUDA {theirs}", folder.display()),
            None => format!("\n  {}: its headers do not tell their release", folder.display()),
        };
    }
    message
}

//! Finds the headers that belong to an NVRTC, in the installations that the search knows.

use super::generated::NVRTC;
use super::list::cuda::{release_in, release_of_headers, version_of_wheel};
use super::list::installation::Installation;
use super::list::layouts::{self, HEADERS};
use super::list::places;
use crate::loader::machine::Machine;
use crate::loader::trust;
use crate::nvidia::folders::link_target;
use crate::Version;
use std::path::{Path, PathBuf};

/// One of the three sets of headers. Each comes in a wheel of its own, and so may be missing alone.
struct Set {
    /// As the start of a sentence has it.
    title: &'static str,
    /// A file that only this set has.
    mark: &'static str,
    /// The name of its wheel, and of that wheel's folder, before CUDA 13.
    old_name: &'static str,
    /// The name of its wheel from CUDA 13 on, when all share one folder.
    name: &'static str,
}

const RUNTIME: Set =
    Set { title: "The runtime's headers", mark: "cuda_fp16.h", old_name: "cuda_runtime", name: "cuda_runtime" };
const CRT: Set = Set { title: "The crt headers", mark: "crt/mma.h", old_name: "cuda_nvcc", name: "cuda_crt" };
const CCCL: Set =
    Set { title: "CCCL's headers", mark: "cuda/std/type_traits", old_name: "cuda_cccl", name: "cuda_cccl" };

/// A folder that has a set.
struct Found {
    folder: PathBuf,
    /// The releases that its headers and its wheel say it is of. Often there is one, and there may be none.
    releases: Vec<Version>,
}

/// Where an NVRTC's headers are.
pub(crate) struct Headers {
    nvrtc: PathBuf,
    release: Version,
    /// The folder of each of `SETS`.
    folders: [Option<PathBuf>; 3],
    /// The runtime's headers that were passed over.
    others: Vec<Found>,
}

const SETS: [Set; 3] = [RUNTIME, CRT, CCCL];

impl Headers {
    pub(crate) fn of(nvrtc: &Path, release: Version) -> Self {
        let (machine, real) = (Machine::default(), link_target(nvrtc));
        let own: Vec<_> =
            real.as_deref().into_iter().chain([nvrtc]).filter_map(Path::parent).map(Installation::of).collect();
        let searched: Vec<_> =
            places::all(&machine, &[], &[&NVRTC]).iter().flat_map(|place| place.folders(&machine, &NVRTC)).collect();
        // Each has the file or folder that led to it.
        let mut installations: Vec<_> =
            own.iter().map(|&installation| (installation, real.as_deref().unwrap_or(nvrtc))).collect();
        installations.extend(
            searched.iter().map(|(folder, origin)| (Installation::of(folder), &**origin.as_ref().unwrap_or(folder))),
        );
        installations.dedup_by_key(|(installation, _)| *installation);

        let mut others = Vec::<Found>::new();
        let folders = SETS.each_ref().map(|set| {
            for (installation, origin) in &installations {
                let found = set.found_in(&machine, *installation, release).into_iter();
                for found in found.filter(|found| trust::check(&found.folder, origin).is_ok()) {
                    // Headers that tell no release are trusted only beside NVRTC.
                    let is_trusted = own.contains(installation) || !found.releases.is_empty();
                    if is_trusted && found.releases.iter().all(|&theirs| theirs == release) {
                        return Some(found.folder);
                    }
                    if set.mark == RUNTIME.mark && others.iter().all(|other| other.folder != found.folder) {
                        others.push(found);
                    }
                }
            }
            None
        });
        Self { nvrtc: nvrtc.into(), release, folders, others }
    }

    /// The error is a message for the user.
    pub(crate) fn folders(&self) -> Result<Vec<PathBuf>, String> {
        let mut folders = vec![self.folders[0].clone().ok_or_else(|| self.not_found())?];
        for folder in self.folders.iter().flatten() {
            if !folders.contains(folder) {
                folders.push(folder.clone());
            }
        }
        Ok(folders)
    }

    /// A sentence for each set that is nowhere.
    pub(crate) fn missing(&self) -> Vec<String> {
        let (release, missing) = (self.release, SETS.iter().zip(&self.folders).filter(|(_, folder)| folder.is_none()));
        let sentence = |set: &Set| {
            format!(
                "{} for CUDA {release}, such as {}, are missing: install the wheel {}.",
                set.title,
                set.mark,
                set.requirement(release)
            )
        };
        missing.map(|(set, _)| sentence(set)).collect()
    }

    fn not_found(&self) -> String {
        let release = self.release;
        let [runtime, crt, cccl] = SETS.map(|set| set.requirement(release));
        let mut message = format!(
            "The headers of CUDA {release} were not found, which {} needs. Install the CUDA {release} toolkit, or the wheel \
             {runtime}. Some kernels also need {crt} and {cccl}.",
            self.nvrtc.display()
        );
        for Found { folder, releases } in &self.others {
            message += &match releases.iter().find(|&&theirs| theirs != release) {
                Some(theirs) => format!("\n  {}: its headers are of CUDA {theirs}", folder.display()),
                None => format!("\n  {}: its headers do not tell their release", folder.display()),
            };
        }
        message
    }
}

impl Set {
    fn found_in(&self, machine: &Machine, installation: Installation<'_>, release: Version) -> Vec<Found> {
        let includes = match installation {
            Installation::Prefix(root) => layouts::folders(machine, root, HEADERS, &[]),
            Installation::Wheels(site) if release.major < 13 => {
                layouts::folders(machine, site, &["nvidia/{}/include"], &[self.old_name])
            }
            Installation::Wheels(site) => {
                layouts::folders(machine, site, &["nvidia/cu{}/include"], &[&release.major.to_string()])
            }
        };
        let found = includes.into_iter().filter_map(|include| {
            // From CUDA 13 on, CCCL is in a folder of its own.
            let folder =
                [include.join("cccl"), include.clone()].into_iter().find(|folder| folder.join(self.mark).is_file())?;
            let releases =
                [release_of_headers(machine, &include), self.release_of_wheel(machine, installation, release.major)];
            Some(Found { folder, releases: releases.into_iter().flatten().collect() })
        });
        found.collect()
    }

    fn wheel(&self, major: u32) -> String {
        let wheel =
            if major < 13 { format!("nvidia-{}-cu{major}", self.old_name) } else { format!("nvidia-{}", self.name) };
        wheel.replace('_', "-")
    }

    /// What to give to pip.
    fn requirement(&self, release: Version) -> String {
        let is_numbered_apart = self.mark == CCCL.mark && release >= Version::new(13, 3);
        let version = if is_numbered_apart { release.major.to_string() } else { release.to_string() };
        format!("{}=={version}.*", self.wheel(release.major))
    }

    fn release_of_wheel(&self, machine: &Machine, installation: Installation<'_>, major: u32) -> Option<Version> {
        let Installation::Wheels(site) = installation else { return None };
        // CCCL's later wheels have versions such as 13.3.5.0.6, where all but the major is CCCL's own.
        let version = version_of_wheel(machine, site, &self.wheel(major))?;
        (version.split('.').count() < 5).then(|| release_in(&version))
    }
}

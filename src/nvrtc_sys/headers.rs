//! Finds the headers that belong to an NVRTC, in the installations that the search knows.

use crate::loader::attempt::Step;
use crate::loader::search::Search;
use crate::nvidia::folders::symlink_target;
use crate::toolkit::layouts;
use crate::toolkit::places::Place;
use crate::toolkit::search::installation::{Installation, HEADERS};
use crate::toolkit::search::libraries::NVRTC;
use crate::toolkit::search::places::{self, guessed_folders};
use crate::toolkit::search::versions::{release_in, release_of_headers, Inspector};
use crate::Version;
use std::path::{Path, PathBuf};

/// One of the three sets of headers. Each comes in a wheel of its own, and so may be missing alone.
struct Set {
    /// Its name, capitalised for the start of a sentence.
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
pub(super) struct Headers {
    nvrtc: PathBuf,
    release: Version,
    /// The folder of each of `SETS`.
    folders: [Option<PathBuf>; 3],
    /// The runtime's headers that were passed over.
    others: Vec<Found>,
}

const SETS: [Set; 3] = [RUNTIME, CRT, CCCL];

impl Headers {
    pub(super) fn of(nvrtc: &Path, release: Version) -> Self {
        let real = symlink_target(nvrtc);
        let own: Vec<_> =
            real.as_deref().into_iter().chain([nvrtc]).filter_map(Path::parent).map(Installation::of).collect();
        let (mut inspector, mut others) = (Inspector::default(), Vec::<Found>::new());
        let folders = SETS.each_ref().map(|set| {
            let mut look_in = |installation: Installation<'_>, is_trusted: bool| {
                for found in set.found_in(&mut inspector, installation, is_trusted, release) {
                    // Headers that tell no release are taken only from beside NVRTC.
                    let is_known = own.contains(&installation) || !found.releases.is_empty();
                    if is_known && found.releases.iter().all(|&theirs| theirs == release) {
                        return Some(found.folder);
                    }
                    if set.mark == RUNTIME.mark && others.iter().all(|other| other.folder != found.folder) {
                        others.push(found);
                    }
                }
                None
            };
            own.iter().find_map(|&installation| look_in(installation, false)).or_else(|| {
                let mut search = Search::new(crate::toolkit::search::loaders::NVRTC.api);
                (0..).map_while(|position| places::nth(position, &mut search, &NVRTC)).flatten().find_map(|place| {
                    let mut installations: Vec<_> = place
                        .folders
                        .iter()
                        .filter(|folder| folder.is_absolute())
                        .map(|folder| Installation::of(folder))
                        .collect();
                    installations.dedup();
                    installations
                        .into_iter()
                        .find_map(|installation| look_in(installation, is_named(&place, installation.root())))
                })
            })
        });
        Self { nvrtc: nvrtc.into(), release, folders, others }
    }

    /// The error is a message for the user.
    pub(super) fn folders(&self) -> Result<Vec<PathBuf>, String> {
        let mut folders = vec![self.folders[0].clone().ok_or_else(|| self.not_found())?];
        for folder in self.folders.iter().flatten() {
            if !folders.contains(folder) {
                folders.push(folder.clone());
            }
        }
        Ok(folders)
    }

    /// A sentence for each set that is nowhere.
    pub(super) fn missing(&self) -> Vec<String> {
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

/// Whether somebody has named this place, and the folder lies in it.
fn is_named(place: &Place, folder: &Path) -> bool {
    !matches!(place.step, Step::Guessed(_)) && folder.starts_with(&place.root)
}

impl Set {
    /// `is_named` says whether a variable or the program names the installation. Any other is a guess.
    fn found_in(
        &self,
        inspector: &mut Inspector,
        installation: Installation<'_>,
        is_named: bool,
        release: Version,
    ) -> Vec<Found> {
        let includes = match installation {
            Installation::Prefix(root) if is_named => layouts::folders(root, HEADERS, &[]),
            Installation::Prefix(root) => guessed_folders(root, HEADERS),
            Installation::Wheels(site) if release.major < 13 => {
                layouts::folders(site, &["nvidia/{}/include"], &[self.old_name])
            }
            Installation::Wheels(site) => {
                layouts::folders(site, &["nvidia/cu{}/include"], &[&release.major.to_string()])
            }
        };
        let found = includes.into_iter().filter_map(|include| {
            // From CUDA 13 on, CCCL is in a folder of its own.
            let folder =
                [include.join("cccl"), include.clone()].into_iter().find(|folder| folder.join(self.mark).is_file())?;
            let releases =
                [release_of_headers(&include), self.release_of_wheel(inspector, installation, release.major)];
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

    fn release_of_wheel(
        &self,
        inspector: &mut Inspector,
        installation: Installation<'_>,
        major: u32,
    ) -> Option<Version> {
        let Installation::Wheels(site) = installation else { return None };
        // CCCL's later wheels have versions such as 13.3.5.0.6, where all but the major is CCCL's own.
        let version = inspector.version_of_wheel(site, &self.wheel(major))?;
        (version.split('.').count() < 5).then(|| release_in(&version))
    }
}

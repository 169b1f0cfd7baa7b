//! Finds cuBLASLt. It depends on no other library of the toolkit, so the first copy that suits will do.

use super::majors::{unpinned_warning, Majors};
use super::names::{FileName, ForCuda, Names, CUBLAS, CUBLASLT, INSTALL_THE_TOOLKIT};
use super::places::{self, Place, ON_THE_LOADERS_PATH};
use crate::loader::attempt::Step;
use crate::loader::file::is_soname;
use crate::loader::library::{CudaVersion, Library};
use crate::loader::process::{self, Loaded};
use crate::loader::search::{Api, Cause, Search};
use crate::loader::state::{Finder, Loader};
use crate::nvidia::cuda;
use crate::nvidia::folders::is_named;
use crate::nvidia::versions::{number_returned_by, version_in};
use crate::Version;
use std::path::{Path, PathBuf};

/// cuBLASLt's loader in the core. A build with the feature `search` uses another, which knows more places.
#[cfg_attr(feature = "search", allow(dead_code))]
pub(crate) static LOADER: Loader = Loader::new(api(&CUBLASLT, INSTALL_THE_TOOLKIT), &FirstFit::CORE);

pub(super) const fn api(library: &Names, advice: &'static str) -> Api {
    let Names { title, variable, entry_point, module, .. } = *library;
    Api { title, variable, entry_point, advice, needs_64_bits: true, log_target: Some(module) }
}

#[derive(Clone, Copy)]
pub(super) struct FirstFit {
    /// Gives the places of one source after another, as `places::nth` does.
    pub(super) places: fn(usize, &mut Search, &Names) -> Option<Vec<Place>>,
    /// What to try if no place has a copy without a drawback.
    pub(super) last: fn(&mut Search) -> Option<Library>,
    /// The CUDA release of a copy, given its major version.
    pub(super) release: fn(&Library, Option<u32>) -> Option<Version>,
}

/// A file to try, which may not exist.
struct Candidate {
    name: &'static FileName,
    path: PathBuf,
    step: Step,
}

impl Finder for FirstFit {
    fn prepare(&self) {
        cuda::open_ahead();
    }

    fn search(&self, search: &mut Search) -> Option<Library> {
        CUBLASLT.on_this_system().next()?;
        let majors = Majors::now(major_in_use(search));
        search.cause = Some(Cause::NotFound(majors.advice(&CUBLASLT, search.api.advice)));
        self.first_fit(search, &majors).map(|library| with_warnings(library, &majors))
    }

    fn open(&self, search: &mut Search, file: &Path, step: Step) -> Option<Library> {
        search.try_file(file, step).map(|library| with_warnings(library, &Majors::now(None)))
    }

    fn complete(&self, library: &mut Library) {
        library.cuda.get_or_insert_with(|| Box::new(*self));
    }
}

impl FirstFit {
    const CORE: Self = Self { places: places::nth, last: |_| None, release: |library, _| release_by_version(library) };

    fn first_fit(&self, search: &mut Search, majors: &Majors) -> Option<Library> {
        let mut names: Vec<&FileName> = Vec::new();
        for name in CUBLASLT.on_this_system() {
            let order = |name: &FileName| majors.order_in_a_place(name.major());
            names.insert(names.iter().filter(|earlier| order(earlier) < order(name)).count(), name);
        }
        let loaded = |&name| Some(Candidate { name, path: loaded_copy(name)?.path, step: Step::ALREADY_LOADED });
        let mut candidates: Vec<_> = names.iter().filter_map(loaded).collect();
        names.retain(|name| name.2 != ForCuda::Unpinned);

        // A candidate that has a drawback waits until no place is left.
        let mut waiting = [const { Vec::new() }; 3];
        for position in 0.. {
            for candidate in core::mem::take(&mut candidates) {
                if let Some(rank) = majors.drawback(candidate.name.major()).checked_sub(1) {
                    waiting[usize::from(rank)].push(candidate);
                } else if let Some(library) = candidate.open(search) {
                    return Some(library);
                }
            }
            let Some(places) = (self.places)(position, search, &CUBLASLT) else { break };
            for Place { step, folders, .. } in places {
                for &name in &names {
                    candidates.extend(folders.iter().map(|folder| Candidate {
                        name,
                        path: folder.join(name.name()),
                        step,
                    }));
                }
            }
        }
        (self.last)(search).or_else(|| waiting.iter().flatten().find_map(|candidate| candidate.open(search)))
    }
}

impl Candidate {
    /// Opens the file, unless the process has a copy of the same name, which another thread may just have loaded.
    fn open(&self, search: &mut Search) -> Option<Library> {
        // The system loader would pick a damaged file of its own folders again, and could crash on it.
        let mut damaged = search.attempts.iter().filter(|attempt| attempt.failure.kind.is_damage());
        if is_soname(&self.path)
            && damaged.any(|file| ON_THE_LOADERS_PATH.contains(&file.step) && file.path.ends_with(&self.path))
        {
            return None;
        }
        let may_open = self.step == Step::ALREADY_LOADED || is_soname(&self.path) || self.path.exists();
        let loaded = may_open.then(|| loaded_copy(self.name)).flatten();
        loaded.and_then(|copy| search.try_loaded(&copy)).or_else(|| search.try_file(&self.path, self.step))
    }
}

fn loaded_copy(name: &FileName) -> Option<Loaded> {
    process::loaded_libraries().into_iter().find(|copy| is_named(&copy.name, name.name()))
}

/// The CUDA major version of the cuBLAS in use, or else of the first loaded library whose soname tells one.
fn major_in_use(search: &mut Search) -> Option<u32> {
    const STEMS: [&str; 6] =
        ["libcudart.so.", "libnvrtc.so.", "libnvJitLink.so.", "cudart64_", "nvrtc64_", "nvJitLink_"];
    let of_partner =
        places::files_in_use(search, &CUBLAS).iter().rev().find_map(|file| CUBLAS.name_of_file(file)?.major());
    of_partner.or_else(|| {
        let version = |copy: &Loaded| STEMS.iter().find_map(|stem| copy.name.strip_prefix(stem)).map(version_in);
        let [number, ..] = process::loaded_libraries().iter().find_map(version)?;
        // Some DLLs have the minor version too, as nvrtc64_120_0.dll has.
        Some(if number > 99 { number / 10 } else { number })
    })
}

fn with_warnings(mut library: Library, majors: &Majors) -> Library {
    let name = library.path().and_then(|path| CUBLASLT.name_of_file(path));
    library.warn(name.filter(|name| name.2 == ForCuda::Unpinned).map(|_| unpinned_warning(&CUBLASLT)));
    library.warn(majors.warnings(&CUBLASLT, major_of(&library)));
    library
}

impl CudaVersion for FirstFit {
    fn release(&self, library: &Library) -> Option<Version> {
        (self.release)(library, major_of(library))
    }

    fn major(&self, library: &Library) -> Option<u32> {
        major_of(library)
    }
}

fn major_of(library: &Library) -> Option<u32> {
    CUBLASLT.name_of_file(library.path()?).map_or_else(|| Some(version_of(library)? / 10_000), FileName::major)
}

/// The CUDA release, from the library's own version. That tells it only in CUDA 11.8 and 12.
fn release_by_version(library: &Library) -> Option<Version> {
    match version_of(library)? / 100 {
        1111 => Some(Version::new(11, 8)),
        version => (version / 100 == 12).then_some(Version::new(12, version % 100)),
    }
}

/// The library's own version, such as 120903 for 12.9.3. A closure from `load_with` is never asked.
fn version_of(library: &Library) -> Option<u32> {
    // SAFETY: the function has this signature, and needs no driver.
    unsafe { number_returned_by(library.handle.as_ref()?.symbol("cublasLtGetVersion")) }
}

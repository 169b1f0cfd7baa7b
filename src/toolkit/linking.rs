//! Which linker suits which compiler. NVRTC and libNVVM compile, nvJitLink links what they made, and the driver runs it.

use super::candidate::Candidate;
use super::component::Component;
use super::description::Description;
use super::generated::{self, NVJITLINK};
use crate::loader::machine::Machine;
use crate::loader::process::Loaded;

/// The first nvJitLinks have no plain names. Other libraries link to this one, which every later release of 12 keeps.
pub(super) const OLDEST_ENTRY_POINT: &str = "__nvJitLinkCreate_12_0";

pub(super) fn is_linker(library: &Description) -> bool {
    library.component == Component::Nvjitlink
}

pub(super) fn is_compiler(library: &Description) -> bool {
    matches!(library.component, Component::Nvrtc | Component::Nvvm)
}

fn uses_linker(library: &Description, major: Option<u32>) -> bool {
    is_compiler(library) || library.needs.iter().any(|need| is_linker(need.library) && major >= Some(need.from))
}

/// The loaded libraries that a copy of `library` has to get on with: the linker's users, or else the linkers.
pub(super) fn loaded_peers(machine: &Machine, library: &Description, loaded: &[Loaded]) -> Vec<Candidate> {
    let mut peers = Vec::new();
    if is_linker(library) {
        for user in generated::ALL.iter().filter(|user| uses_linker(user, Some(u32::MAX))) {
            peers.extend(Candidate::all_loaded(machine, user, loaded));
        }
        peers.retain(|user| uses_linker(user.library, user.major));
    } else if uses_linker(library, Some(u32::MAX)) {
        peers = Candidate::all_loaded(machine, &NVJITLINK, loaded);
    }
    peers.iter_mut().for_each(|peer| peer.learn_release(machine));
    peers
}

/// A linker is of its user's major, and no older. What nothing tells is taken to suit.
pub(super) fn suits(linker: &Candidate, user: &Candidate) -> bool {
    let is_of_another_major = linker.major.zip(user.major).is_some_and(|(linker, user)| linker != user);
    let is_older = linker.release.zip(user.release).is_some_and(|(linker, user)| linker < user);
    !is_of_another_major && !is_older
}

/// The linker and the user that would not get on, if this copy joined its peers.
pub(super) fn mismatch<'a>(copy: &'a Candidate, peers: &'a [Candidate]) -> Option<[&'a Candidate; 2]> {
    if is_linker(copy.library) {
        return Some([copy, peers.iter().find(|user| !suits(copy, user))?]);
    }
    // A library that is no compiler opens the linker of its own major, whatever other one the process has.
    let mut linkers = peers.iter().filter(|linker| is_compiler(copy.library) || linker.major == copy.major);
    if linkers.clone().any(|linker| suits(linker, copy)) {
        return None;
    }
    Some([linkers.next()?, copy])
}

pub(super) fn warning([linker, user]: [&Candidate; 2]) -> String {
    let (title, cuda) = (user.library.title(), user.cuda());
    let problem = format!("The nvJitLink of CUDA {} cannot link for the {title} of CUDA {cuda}.", linker.cuda());
    match user.major {
        Some(major @ 12..) => format!("{problem} {}", advice(major, &cuda)),
        _ => format!("{problem} Install the wheel {}.", user.library.wheel_for(linker.major.unwrap_or(12))),
    }
}

fn advice(major: u32, release: &str) -> String {
    format!("Install the wheel {}=={release}.*, or a later one of CUDA {major}.", NVJITLINK.wheel_for(major))
}

/// What to do if the system's loader says that a library needs a name such as `__nvJitLinkAddData_12_4`.
pub(super) fn advice_on(reason: &str) -> Option<String> {
    let release = super::cuda::release_in(reason.split_once("__nvJitLink")?.1);
    Some(format!("The nvJitLink that it was given is too old. {}", advice(release.major, &release.to_string())))
}

//! Puts into words which dependencies are lacking, and why a search has failed.

use super::description::{Description, Versions};
use super::libraries::ALL;
use super::list::List;
use super::plan::{Dependency, Kind, Plan};
use super::versions::release_in;
use crate::loader::attempt::{FailureKind, Step};
use crate::loader::file::name_of;
use crate::loader::search::Cause;
use crate::loader::state::variable_failed;
use crate::Version;
use std::path::Path;

/// The dependencies of a copy that no other copy provides.
pub(super) fn lacked_by<'a>(list: &'a List, plan: &'a Plan, copy: usize) -> impl Iterator<Item = &'a Dependency> {
    list.copies[copy].dependencies.iter().filter(move |each| plan.lacking.binary_search(&(copy, each.library)).is_ok())
}

/// Records each copy that was passed over for lack of a dependency. A reason may quote that of a dependency.
pub(super) fn record_lacking(list: &mut List, plan: &Plan) {
    for library in list.libraries.clone().iter().rev().map(|library| library.number()) {
        for copy in (0..list.copies.len()).filter(|&copy| plan.chosen[library] != Some(copy)) {
            let facts = &list.copies[copy];
            let counts = facts.library == library && (facts.is_offered || !list.goal.wanted.contains(&library));
            let worst = lacked_by(list, plan, copy).filter(|_| counts).min_by_key(|each| each.kind != Kind::Linked);
            let Some(dependency) = worst else { continue };
            let failure = FailureKind::Unusable.because(reason_for(list, copy, dependency));
            list.records[library].record(&list.files[copy].path, list.files[copy].step, failure);
        }
    }
}

fn reason_for(list: &List, copy: usize, dependency: &Dependency) -> String {
    let name = ALL[dependency.library].soname(list.copies[copy].major).unwrap_or_default();
    let partner = dependency.partner.map(|partner| &list.files[partner].path);
    let failure = partner.and_then(|file| list.records[dependency.library].failure_of(file));
    match (failure, too_old(list, copy, dependency), dependency.kind) {
        (Some(failure), ..) => format!("the {name} beside it failed: {}", failure.reason),
        (_, Some((_, symbol)), _) => format!("it imports {symbol}, which no {name} that was found has"),
        (.., Kind::Linked) => format!("it is linked to {name}, which {}", why_lacking(list, copy, dependency)),
        _ => format!("some calls need {name}, which {}", why_lacking(list, copy, dependency)),
    }
}

/// The first copy of a dependency that a dependent would not open with, and a symbol that it lacked.
fn too_old<'a>(list: &'a List, dependent: usize, dependency: &Dependency) -> Option<(usize, &'a str)> {
    let old = dependency.failed_with.iter().find(|&&other| list.copies[other].library == dependency.library)?;
    Some((*old, list.files[dependent].unresolved.as_ref()?))
}

/// Whether a file's name allows it to be this library for this CUDA.
pub(super) fn may_be_for(library: &Description, file: &Path, major: Option<u32>) -> bool {
    let name = library.names.named(name_of(file));
    name.map_or(true, |name| library.files_for(major).any(|other| other.name() == name.name()))
}

/// What has become of a dependency, and what to install. The text follows "needs libnvrtc.so.12, which".
pub(super) fn why_lacking(list: &List, dependent: usize, dependency: &Dependency) -> String {
    let (library, major) = (ALL[dependency.library], list.copies[dependent].major);
    let mut attempts = list.records[dependency.library].attempts.iter();
    let damaged =
        attempts.find(|attempt| attempt.failure.kind.is_damage() && may_be_for(library, &attempt.path, major));
    let why = damaged
        .map_or("was not found".into(), |attempt| format!("failed in {}", attempt.describe().trim_end_matches('.')));
    let major = major.unwrap_or_default();
    format!("{why}. Install the CUDA {major} toolkit or the wheel {}", library.names.wheel_for(major))
}

/// The first line of the error for a wanted library. With none, it is the loader's for a chosen file that has failed.
pub(super) fn cause(list: &List, plan: &Plan, wanted: &Description) -> Option<Cause> {
    let is_offered = |&copy: &usize| list.copies[copy].library == wanted.number() && list.copies[copy].is_offered;
    let blocked = (0..list.copies.len())
        .filter(is_offered)
        .find_map(|copy| Some((copy, lacked_by(list, plan, copy).find(|dependency| dependency.kind == Kind::Linked)?)));
    if let Some((copy, dependency)) = blocked.filter(|(_, dependency)| dependency.partner.is_none()) {
        return Some(Cause::Other(cause_in_a_dependency(list, copy, dependency)));
    }
    let (names, api) = (&wanted.names, &list.records[wanted.number()].api);
    Some(match (&list.named[wanted.number()], list.only) {
        (Some((_, Step::LOAD_FROM)), _) => return None,
        (Some(_), _) => Cause::Chosen(variable_failed(api)),
        (None, Some(major)) => {
            let wheel = names.wheels.iter().find(|(cuda, _)| *cuda == major);
            let advice =
                wheel.map_or("These bindings know none".into(), |(_, wheel)| format!("Install the wheel {wheel}"));
            Cause::Other(format!("No copy of {} for CUDA {major} was found. {advice}.", names.title))
        }
        (None, None) => Cause::NotFound(list.goal.majors.advice(names, api.advice)),
    })
}

fn cause_in_a_dependency(list: &List, dependent: usize, dependency: &Dependency) -> String {
    let (title, library, facts) =
        (list.library_of(dependent).names.title, ALL[dependency.library], &list.copies[dependent]);
    let (its_title, record) = (library.names.title, &list.records[dependency.library]);
    if let Some((old, symbol)) = too_old(list, dependent, dependency) {
        // A symbol such as `__nvJitLinkAddData_12_4` tells the release that it came with.
        let of_symbol = Some(release_in(symbol)).filter(|release| Some(release.major) == facts.major);
        let (cuda, path) = (cuda_of(list, old), list.files[old].path.display());
        let advice = advice_for_newer(library, facts.release.or(of_symbol), facts.major);
        return format!("The {its_title} of CUDA {cuda} is too old for {title}: {path}. {advice}");
    }
    match record.attempts.iter().any(|attempt| attempt.step == Step::Variable(library.names.variable)) {
        true => format!("{title} needs {its_title}. {}", variable_failed(&record.api)),
        false => format!("{title} needs {its_title}, which {}.", why_lacking(list, dependent, dependency)),
    }
}

/// Such as `12.4`, or `12` if only that is known.
pub(super) fn cuda_of(list: &List, copy: usize) -> String {
    let copy = &list.copies[copy];
    copy.release.map_or_else(|| copy.major.unwrap_or_default().to_string(), |release| release.to_string())
}

/// How to get a copy of a dependency that is no older than a dependent of this release.
pub(super) fn advice_for_newer(library: &Description, release: Option<Version>, major: Option<u32>) -> String {
    let wheel = library.names.wheel_for(release.map(|release| release.major).or(major).unwrap_or(u32::MAX));
    match (release, &library.versions) {
        (Some(release), Versions::OfCuda) => {
            format!("Install the wheel {wheel}=={release}.*, or a later one of CUDA {}.", release.major)
        }
        (Some(release), _) => format!("Install the wheel {wheel} of CUDA {release} or later."),
        (None, _) => format!("Install the newest wheel {wheel}."),
    }
}

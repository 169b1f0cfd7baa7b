//! Why a copy that was chosen may fail later, and what to do about it.

use super::explain::{advice_for_newer, cuda_of, lacked_by, may_be_for, why_lacking};
use super::libraries::ALL;
use super::list::List;
use super::plan::{Kind, Plan};
use crate::loader::search::warning_for;
use crate::toolkit::majors::unpinned_warning;
use crate::toolkit::names::ForCuda;

pub(super) fn of(list: &List, plan: &Plan, chosen: usize) -> Vec<String> {
    let mut members = Vec::new();
    add_with_dependencies(list, plan, chosen, &mut members);
    let mismatches = plan.mismatches.iter().filter(|pair| pair.iter().any(|copy| members.contains(copy)));
    let mut warnings: Vec<_> = mismatches.map(|&pair| mismatch(list, pair)).collect();
    warnings.extend(about_its_cuda(list, chosen, !warnings.is_empty()));
    warnings.extend(about_what_it_lacks(list, plan, chosen));
    for &member in &members[1..] {
        let (library, major) = (list.library_of(member), list.copies[member].major);
        let attempts =
            list.records[library.number()].attempts.iter().filter(|attempt| attempt.failure.kind.is_damage());
        let passed_over = attempts.filter(|attempt| may_be_for(library, &attempt.path, major)).filter_map(warning_for);
        let own = list.files[member].warnings.iter().cloned().chain(about_what_it_lacks(list, plan, member));
        warnings.extend(own.chain(passed_over).map(|text| format!("It uses {}. {text}", library.names.title)));
    }
    warnings
}

fn add_with_dependencies(list: &List, plan: &Plan, copy: usize, members: &mut Vec<usize>) {
    if !members.contains(&copy) {
        members.push(copy);
        let opened = list.copies[copy].dependencies.iter().filter(|dependency| dependency.kind != Kind::Output);
        opened
            .filter_map(|each| plan.chosen[each.library])
            .for_each(|other| add_with_dependencies(list, plan, other, members));
    }
}

fn about_what_it_lacks<'a>(list: &'a List, plan: &'a Plan, copy: usize) -> impl Iterator<Item = String> + 'a {
    lacked_by(list, plan, copy).map(move |dependency| {
        let name = ALL[dependency.library].soname(list.copies[copy].major).unwrap_or_default();
        format!("Some calls need {name}, which {}.", why_lacking(list, copy, dependency))
    })
}

fn mismatch(list: &List, pair @ [dependent, given]: [usize; 2]) -> String {
    let ([ours, dependency], facts) = (pair.map(|copy| list.library_of(copy)), &list.copies[dependent]);
    let advice = match list.copies[given].major {
        Some(major) if !facts.major.is_some_and(|own| dependency.names.exists_for(own)) => {
            format!("Install the wheel {}.", ours.names.wheel_for(major))
        }
        _ => advice_for_newer(dependency, facts.release, facts.major),
    };
    let ([our_cuda, its_cuda], title) = (pair.map(|copy| cuda_of(list, copy)), ours.names.title);
    format!("The {} of CUDA {its_cuda} cannot serve the {title} of CUDA {our_cuda}. {advice}", dependency.names.title)
}

fn about_its_cuda(list: &List, index: usize, has_mismatch: bool) -> Vec<String> {
    let (library, copy, majors) = (list.library_of(index), &list.copies[index], &list.goal.majors);
    let (names, title, mut warnings) =
        (&library.names, library.names.title, majors.warnings(&library.names, copy.major));
    let name = names.name_of_file(&list.files[index].path);
    warnings.extend(name.filter(|name| name.2 == ForCuda::Unpinned).map(|_| unpinned_warning(names)));
    if let Some((driver, release)) = majors.driver.zip(copy.release).filter(|_| library.is_a_compiler()) {
        warnings.extend((release > driver && release.major == driver.major).then(|| format!(
            "This copy of {title} is of CUDA {release}, and the driver is of CUDA {driver}, so the driver refuses its PTX. \
             Compile to a cubin, or update the driver."
        )));
    }
    if let Some((own, in_use)) =
        copy.major.zip(list.goal.to_follow(copy)).filter(|(own, in_use)| own != in_use && !has_mismatch)
    {
        let wheel = names.wheel_for(in_use);
        warnings.push(format!(
            "This copy of {title} is for CUDA {own}, and the process uses CUDA {in_use}. Install the wheel {wheel}."
        ));
    }
    warnings
}

//! Why a copy that was chosen may fail later, and what to do about it. It reads only the list and the plan.

use super::description::{Description, NameTells};
use super::explain::advice_for_newer;
use super::search::Outcome;
use crate::Version;

impl Outcome {
    pub(super) fn warnings(&self, wanted: &Description) -> Vec<String> {
        let Some(chosen) = self.plan.chosen[wanted.number()] else { return Vec::new() };
        let members = self.with_all_it_brings(chosen);
        let mismatches = self.plan.mismatches.iter().filter(|pair| pair.iter().any(|copy| members.contains(copy)));
        let mut warnings: Vec<_> = mismatches.map(|&pair| self.mismatch(pair)).collect();
        warnings.extend(self.about_its_cuda(chosen, !warnings.is_empty()));
        warnings.extend(self.about_what_it_lacks(chosen));
        for &member in &members[1..] {
            let of_its_parts = self.opened.get(member).map_or(&[][..], |library| library.warnings()).iter().cloned();
            let title = self.list.library_of(member).title();
            warnings.extend(
                of_its_parts.chain(self.about_what_it_lacks(member)).map(|text| format!("It uses {title}. {text}")),
            );
        }
        warnings
    }

    fn about_what_it_lacks(&self, copy: usize) -> impl Iterator<Item = String> + '_ {
        let sentence = move |need| {
            format!("Some calls need {}, which {}.", self.name_asked_for(copy, need), self.why_lacking(copy, need))
        };
        self.lacks(copy).map(sentence)
    }

    fn mismatch(&self, [user, given]: [usize; 2]) -> String {
        let ([ours, needed], facts) = ([user, given].map(|copy| self.list.library_of(copy)), &self.list.copies[user]);
        let advice = match self.list.copies[given]
            .major
            .filter(|_| !facts.major.is_some_and(|major| needed.exists_for(major)))
        {
            Some(major) => format!("Install the wheel {}.", ours.wheel_for(major)),
            None => advice_for_newer(needed, facts.release, facts.major),
        };
        let [users, its] = [user, given].map(|copy| self.cuda_of(copy));
        format!("The {} of CUDA {its} cannot serve the {} of CUDA {users}. {advice}", needed.title(), ours.title())
    }

    fn about_its_cuda(&self, index: usize, has_mismatch: bool) -> Vec<String> {
        let (library, copy, wishes) = (self.list.library_of(index), &self.list.copies[index], &self.list.wishes);
        let (title, mut warnings) = (library.title(), Vec::new());
        if library.told_by(&self.list.files[index].path) == NameTells::Unpinned {
            warnings.push(format!(
                "This copy of {title} is newer than every release that these bindings were checked against. Update gpu-ffi."
            ));
        }
        let Some(major) = copy.major else { return warnings };
        let is_for = format!("This copy of {title} is for CUDA {major}");
        match (wishes.driver, copy.release) {
            (Some(Version { major: most, .. }), _) if wishes.is_too_new(copy) => {
                let or_else = if library.exists_for(most) { format!(", or install {title} for CUDA {most}") } else { String::new() };
                warnings.push(format!("{is_for}, and the driver can only run CUDA {most}. Update the driver{or_else}."));
            }
            (Some(driver), Some(release)) if library.makes_code() && release > driver => warnings.push(format!(
                "This copy of {title} is of CUDA {release}, and the driver is of CUDA {driver}, so the driver refuses its PTX. \
                 Compile to a cubin, or update the driver."
            )),
            _ => {}
        }
        if let Some(preferred) = wishes.preferred.filter(|&preferred| preferred != major) {
            let advice =
                if library.exists_for(preferred) { format!(" Install {title} for that.") } else { String::new() };
            warnings.push(format!("{is_for}, and the program prefers CUDA {preferred}.{advice}"));
        }
        if let Some(in_use) = wishes.to_follow(copy).filter(|&in_use| in_use != major && !has_mismatch) {
            let wheel = library.wheel_for(in_use);
            warnings.push(format!("{is_for}, and the process uses CUDA {in_use}. Install the wheel {wheel}."));
        }
        warnings
    }
}

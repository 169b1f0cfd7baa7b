//! What each copy in the list needs: what its library's rules say, as far as its own file agrees.

use super::sources::Lister;
use super::List;
use crate::loader::attempt::{Failure, Step};
use crate::loader::binary;
use crate::nvidia::contents::{first_mentioned, is_same_release};
use crate::nvidia::folders::{is_named, link_target};
use crate::nvidia::parts::other_release;
use crate::toolkit::description::Description;
use crate::toolkit::generated::ALL;
use crate::toolkit::plan::{Candidate, Kind, Need};
use std::path::{Path, PathBuf};

/// These libraries and all that they bring, each before those that it brings.
pub(super) fn with_all_they_need(libraries: &[&'static Description]) -> Vec<&'static Description> {
    fn visit(library: &'static Description, order: &mut Vec<&'static Description>) {
        if !order.contains(&library) {
            library.brings().for_each(|other| visit(other, order));
            order.insert(0, library);
        }
    }
    let mut order = Vec::new();
    ALL.iter().filter(|library| libraries.contains(library)).for_each(|library| visit(library, &mut order));
    order
}

pub(super) fn of(library: &Description, copy: &Candidate) -> Vec<Need> {
    let needs = library.needs.iter().filter_map(|need| {
        // A copy that is loaded has all that it is linked to.
        let kind = need.kind_in(copy.major).filter(|&kind| !(kind == Kind::Linked && copy.is_loaded))?;
        Some(Need {
            library: need.library.number(),
            kind,
            any_release: need.any_release,
            partner: None,
            failed_with: Vec::new(),
        })
    });
    needs.collect()
}

impl Lister<'_> {
    /// Ties each copy to the library that came in one wheel with it. A pair of two releases would load, and fail later.
    pub(super) fn link_partners(&mut self) {
        for user in 0..self.list.copies.len() {
            let (library, Candidate { needs, major, .. }) = (self.list.library_of(user), &self.list.copies[user]);
            let Some(at) = needs.iter().position(|need| ALL[need.library].is_partner_of(library)) else { continue };
            let (partner, file) = (ALL[needs[at].library], self.list.files[user].path.clone());
            // Some installations keep even partners apart.
            let Some(name) = major.and_then(|major| partner.name_for(major)) else { continue };
            let Some(path) = beside(&file, name) else { continue };
            let index = match self.loaded.iter().find(|copy| is_named(&copy.name, name)) {
                Some(loaded) if !is_same_release(&path, &loaded.path) => {
                    self.list.strike(user, Failure::unwanted(other_release(loaded)));
                    continue;
                }
                Some(loaded) => self.list.files.iter().position(|file| file.path == loaded.path),
                None => self.listed.get(path.as_os_str()).copied(),
            };
            let step = Step::Named("the folder of its partner");
            let index = index.unwrap_or_else(|| self.add_file(partner, &path, step, Some(&file)));
            self.list.copies[user].needs[at].partner = Some(index);
        }
    }
}

fn beside(file: &Path, name: &str) -> Option<PathBuf> {
    let if_there = |file: &Path| Some(file.with_file_name(name)).filter(|beside| beside.symlink_metadata().is_ok());
    if_there(file).or_else(|| if_there(&link_target(file)?))
}

impl List {
    /// Takes away each of these needs that the copy's file does not name, and says whether there was one. Older releases
    /// need less, and a test double needs nothing. To tell that takes the whole file, so only a need that is lacking is asked.
    pub(in crate::toolkit) fn drop_unnamed(&mut self, lacking: &[(usize, usize)]) -> bool {
        let mut has_dropped = false;
        for &(copy, needed) in lacking {
            let (library, file, facts) = (self.library_of(copy), &mut self.files[copy], &mut self.copies[copy]);
            let Some(name) = facts.major.and_then(|major| ALL[needed].name_for(major)) else { continue };
            let is_linked =
                || binary::linked_names(&file.path).is_some_and(|names| names.iter().any(|linked| linked == name));
            // Where the main file only passes calls on, it is the parts that name it.
            let is_mentioned =
                || first_mentioned(&file.path, &[library.parts.vital_stem().unwrap_or(name), name]).is_some();
            if file.names.contains(&needed) || is_linked() || is_mentioned() {
                file.names.push(needed);
            } else {
                facts.needs.retain(|need| need.library != needed);
                has_dropped = true;
            }
        }
        has_dropped
    }
}

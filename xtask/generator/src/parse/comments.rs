//! Reads the facts that only an enumerator's comment holds. The comment itself goes no further.

use crate::model::{Holds, Release};
use pins::config::Rules;

pub fn annotate(rules: &Rules, release: &mut Release) {
    let mut previous = None;
    for (name, item) in &mut release.constants {
        let Some(comment) = release.comments.get(name) else { continue };
        // clang gives an enumerator that has no comment the comment of the one before it.
        if previous.replace(comment) != Some(comment) {
            item.notes.deprecated = rules.markers.deprecated.finds(comment);
            item.notes.holds = holds(rules, comment);
        }
    }
}

fn holds(rules: &Rules, comment: &str) -> Option<Holds> {
    match (rules.markers.value_member.groups(comment).as_deref(), rules.markers.value_type.groups(comment).as_deref()) {
        (Some(&[_, of, name]), _) => Some(Holds::Member { of: of.to_owned(), name: name.to_owned() }),
        (_, Some(&[_, ty])) => Some(Holds::Type(ty.replace("::", "").trim().to_owned())),
        _ => None,
    }
}

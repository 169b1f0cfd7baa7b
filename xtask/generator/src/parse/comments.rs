//! Reads the facts that only a comment holds. The comment itself goes no further.

use crate::model::{Holds, Kind, Release, Type};
use indexmap::IndexSet;
use pins::config::Rules;
use regex::Regex;
use std::sync::LazyLock;

/// From Doxygen's first mark of a result to that of the next part.
static RESULTS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"[\\@](?:returns?|retval)\b(.*?)(?:[\\@](?:note|sa |see |par )|$)").expect("it is valid")
});

/// Gives each enumerator the notes from its comment.
pub fn annotate(rules: &Rules, release: &mut Release) {
    let mut previous = None;
    let is_enum = |word: &str| release.types.get(word).is_some_and(|item| matches!(item.def.kind, Kind::Enum { .. }));
    for (name, item) in &mut release.constants {
        let Some(comment) = release.comments.get(name) else { continue };
        // clang gives an enumerator that has no comment the comment of the one before it.
        if previous.replace(comment) != Some(comment) {
            item.notes.deprecated = rules.markers.deprecated.finds(comment);
            item.notes.holds = holds(rules, comment);
            item.notes.enums = words(comment, |word| is_enum(word) && item.def.ty.name() != Some(word));
        }
    }
}

fn holds(rules: &Rules, comment: &str) -> Option<Holds> {
    let markers = &rules.markers;
    if let Some(&[_, of, name]) = markers.value_member.groups(comment).as_deref() {
        return Some(Holds::Member { of: of.to_owned(), name: name.to_owned() });
    }
    if let Some(&[_, record]) = markers.value_record.groups(comment).as_deref() {
        return Some(Holds::Record(record.to_owned()));
    }
    Some(Holds::Type(markers.value_type.groups(comment)?.get(1)?.replace("::", "").trim().to_owned()))
}

/// Those that a function's comment lists as its results.
pub fn statuses(rules: &Rules, release: &Release, comment: &str) -> Vec<String> {
    let Some(status) = &rules.status else { return Vec::new() };
    let status = release.canonical(&Type::from_name(status));
    let results = Vec::from_iter(RESULTS.captures_iter(comment).map(|found| found[1].to_owned())).join(" ");
    let is_status = |word: &str| {
        release.constants.get(word).is_some_and(|item| item.def.enumerator && release.canonical(&item.def.ty) == status)
    };
    words(&results, is_status)
}

/// Each once, in the text's order.
fn words(text: &str, is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
    let words = text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
    IndexSet::<_>::from_iter(words.filter(|word| is_wanted(word))).into_iter().map(String::from).collect()
}

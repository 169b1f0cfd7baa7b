//! The part of a module's front page that follows from the rules and the headers.

use super::{BANNER, absent, docs, guidance, joined};
use crate::merge::Bindings;
use crate::model::{home, plain};
use pins::config::{Answer, LibraryRules};
use std::collections::{BTreeMap, BTreeSet, HashSet};

pub fn page(api: &Bindings, library: &LibraryRules) -> String {
    let rules = api.rules;
    let default = if rules.default { ", which is a default" } else { "" };
    let mut text = format!("\n<!-- {} -->\n\n# Loading\n\n", BANNER.trim_start_matches("// ").trim_end());
    text += &format!("This module needs the feature `{}`{default}. ", rules.own_feature());
    text +=
        &format!("The first call searches for the library, unless `{}` names its file.\n\n", rules.variable("LIBRARY"));
    text += &format!(
        "A call that cannot be made does not panic. It {}. [`load`] says why.\n\n",
        absent::doc(library, &Answer::Status)
    );
    let is_audited = api.constants.values().any(|entry| entry.history.notes.since.is_some());
    if let Some(oldest) = api.releases.first().filter(|_| rules.has_releases() && is_audited) {
        let (title, oldest) = (&rules.title, oldest.version);
        text += &format!(
            "\"Since\" names the first minor release that has an item. {title} {oldest} stands for earlier ones too.\n\n"
        );
    } else if let Some(oldest) = api.releases.first().filter(|_| rules.has_releases()) {
        text += &format!(
            "\"Since\" names the first of [`RELEASES`] that has an item. The item may be older: it may come from a release \
             in between, or from one before {} {}.\n\n",
            rules.title, oldest.version
        );
    }
    if api.is_explained() && rules.has_releases() {
        text += &format!("An item with no \"Since\" is in {} {} already.\n\n", rules.title, api.version(0));
    }
    let differing: BTreeSet<_> =
        api.functions.keys().filter(|name| home(name).is_some()).map(|name| format!("`{}`", plain(name))).collect();
    if !differing.is_empty() {
        text += &format!(
            "# Functions that differ between majors\n\nThese are in each major's module: {}.\n\n",
            joined(differing)
        );
    }
    text += &guidance::of_records(api);
    text += "# Functions by topic\n";

    // A versioned export is listed under the name that calls it.
    let redirected: HashSet<_> = api
        .names
        .iter()
        .flat_map(|(name, meanings)| meanings.all().map(|meaning| &meaning.is).filter(move |symbol| *symbol != name))
        .collect();
    let names = api.names.iter().map(|(name, meanings)| (name, &meanings.first.is));
    let inlines = api.inlines.iter().map(|(name, entry)| (name, &entry.def.callee));
    let mut topics = BTreeMap::<_, BTreeSet<_>>::new();
    for (name, symbol) in names.chain(inlines).filter(|(name, _)| !redirected.contains(name) && !api.is_extension(name))
    {
        topics.entry(docs::topic(api, symbol)).or_default().insert(name);
    }
    for (topic, names) in topics {
        text += &format!(
            "\n## {topic}\n\n{}\n",
            Vec::from_iter(names.iter().map(|name| format!("[`{name}`]"))).join(",\n")
        );
    }
    text
}

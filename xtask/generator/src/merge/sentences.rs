//! Which items have a sentence of ours, and which ought to.

use super::Bindings;
use crate::model::Kind;
use pins::config::Pattern;

impl Bindings<'_> {
    /// Whether its reference says what each item does.
    pub fn is_explained(&self) -> bool {
        self.rules.docs.explained.is_some()
    }

    /// For an item's name, or for `Struct.member`.
    pub fn sentence(&self, name: &str) -> Option<&String> {
        self.rules.sentences.entry(name).map(|(_, text)| text)
    }

    /// The functions, constants and structs that should have a sentence, and have none.
    pub fn unexplained(&self) -> Vec<&String> {
        let docs = &self.rules.docs;
        let is_wanted = |name: &str| Pattern::any(&docs.explained, name);
        let constants = self.constants.iter().filter(|(name, entry)| {
            let group = entry.def.group.as_deref().or(entry.def.ty.name());
            let is_core = entry.history.notes.section.is_none();
            group == Some("errors") || is_core && (is_wanted(name) || group.is_some_and(is_wanted))
        });
        let structs =
            self.own_types().filter(|(name, entry)| matches!(entry.def.kind, Kind::Record(_)) && is_wanted(name));
        let functions = self.functions.keys().chain(self.inlines.keys()).filter(|name| is_wanted(name));
        let names = functions.chain(constants.map(|(name, _)| name)).chain(structs.map(|(name, _)| name));
        names.filter(|name| !Pattern::any(&docs.unexplained, name) && self.sentence(name).is_none()).collect()
    }
}

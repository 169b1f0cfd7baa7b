//! Aliases, opaque types, structs and unions.

use super::functions::deprecation;
use super::rust::{alias, gate, ident, member, ty};
use super::{block, docs, guidance, joined};
use crate::merge::{Bindings, History};
use crate::model::{BitField, Field, Kind, Notes, Record, home, plain};
use pins::config::Pattern;

/// What another module declares in its root, or for one major.
pub fn imports(api: &Bindings, major: Option<u32>) -> String {
    let mut modules = indexmap::IndexMap::<_, Vec<_>>::new();
    for name in api.types.keys().chain(api.constants.keys()).filter(|name| home(name) == major) {
        if let Some(module) = api.imported_from(name) {
            modules.entry(module).or_default().push(format!("{name},"));
        }
    }
    modules
        .into_iter()
        .map(|(module, names)| super::enclosed(&format!("pub use crate::{module}::{{"), names, "};"))
        .collect()
}

/// Those of the root, or of one major's module.
pub fn aliases(api: &Bindings, major: Option<u32>) -> String {
    let (mut opaque, mut aliases) = (Vec::new(), String::new());
    for (name, entry) in api.types_in(major).filter(|(name, _)| !Pattern::any(&api.rules.pointers, name)) {
        let doc = docs::item(api, name, &entry.history) + &guidance::of_typedef(api, name);
        let start = docs::comment(&doc) + &gate(&entry.history);
        match &entry.def.kind {
            Kind::Opaque => opaque.push(format!("{start}pub struct {};", plain(name))),
            // A type alias would not bring the constructor, as in `Name(3)`.
            Kind::Alias(to) if api.is_enum(to) => {
                let start = docs::comment(&docs::of_re_export(api, &doc, &to.to_string())) + &gate(&entry.history);
                aliases += &format!("{start}pub use super::{} as {};\n", ty(to), plain(name))
            }
            Kind::Alias(to) => {
                let deprecated = api.repointed.get(name).map(|meanings| deprecation(api, "is", meanings));
                aliases += &(start + &deprecated.unwrap_or_default() + &alias(api, plain(name), to));
            }
            Kind::Enum { .. } | Kind::Record(_) => {}
        }
    }
    block("opaque!", opaque) + &aliases + if major.is_some() && !aliases.is_empty() { "\n" } else { "" }
}

/// The typedefs of function pointers that are never null.
pub fn pointers(api: &Bindings) -> String {
    let listed = api.own_types().filter(|(name, _)| Pattern::any(&api.rules.pointers, name));
    let items = listed.filter_map(|(name, entry)| {
        let Kind::Alias(to) = &entry.def.kind else { return None };
        Some(docs::comment(&docs::item(api, name, &entry.history)) + &gate(&entry.history) + &alias(api, name, to))
    });
    items.collect()
}

/// Those of the root, or of one major's module.
pub fn structs(api: &Bindings, major: Option<u32>) -> String {
    let records = api.types_in(major).filter_map(|(name, entry)| Some((name, entry.def.kind.record()?)));
    records.filter(|(_, of)| !of.vector).map(|(name, of)| record(api, name, of)).collect()
}

/// A struct or a union, with its accessors.
pub fn record(api: &Bindings, name: &str, record: &Record) -> String {
    let writer = Writer { api, name, history: &api.types[name].history };
    let shared = record.slots.iter().filter(|slot| slot.len() > 1).map(|slot| writer.shared(slot));
    writer.record(record) + &writer.bit_fields(record) + &shared.collect::<String>()
}

/// A struct's `Default` as an expression, unless that is all zeroes.
pub fn default_of(api: &Bindings, name: &str) -> Option<String> {
    let initialiser = api.initialisers.iter().find(|(_, entry)| entry.def.record == name);
    initialiser.map(|(initialiser, _)| initialiser.clone()).or_else(|| {
        let members = api.defaults.get(name)?.iter().map(|(member, value)| format!("{member}: {value}"));
        let rest = if Pattern::any(&api.rules.structs.complete, name) { "" } else { ", ..Self::ZEROED" };
        Some(format!("Self {{ {}{rest} }}", joined(members)))
    })
}

/// C rounds the size of a packed struct up to its alignment, and Rust needs a member for that.
fn padding(record: &Record) -> Option<String> {
    let end = record.fields().map(|field| field.places[0].offset + field.places[0].size).max()?;
    let size = record.layouts[0].size;
    let bytes = if record.union { size } else { size - end };
    (record.packed && end < size).then(|| format!("#[doc(hidden)]\npub _padding: [u8; {bytes}],"))
}

struct Writer<'a> {
    api: &'a Bindings<'a>,
    name: &'a str,
    history: &'a History,
}

impl Writer<'_> {
    fn record(&self, record: &Record) -> String {
        let (rules, name, default) = (&self.api.rules.structs, self.name, default_of(self.api, self.name));
        let mut opening = String::from(if Pattern::any(&rules.complete, name) { "#[complete]\n" } else { "" });
        let mut doc = docs::item(self.api, name, self.history);
        let accessors = record.fields().filter(|field| !field.hidden && !record.is_field(&field.name));
        let accessors = joined(accessors.map(|field| format!("[`{0}`](Self::{0})", ident(&field.name))));
        if !accessors.is_empty() {
            doc += &format!(
                " These members share their bytes with others, so each is a method, with a `_mut` twin: {accessors}."
            );
        }
        if default.is_some() {
            doc += " Its `Default` has the values that the library requires, which `ZEROED` lacks.";
        }
        if record.packed {
            doc += " It is packed, so a member cannot be borrowed. Copy it instead, as in `{ record.member }`.";
        }
        doc += &docs::manual_line(docs::manual_of_type(self.api, name));
        opening += &(docs::comment(&doc) + if record.packed { "#[repr(packed)]\n" } else { "" });
        opening.extend(record.align.map(|bytes| format!("#[repr(align({bytes}))]\n")));
        if Pattern::any(&rules.eq, name) {
            opening += "#[derive(PartialEq, Eq, Hash)]\n";
        }
        opening += &format!("pub {} {}", if record.union { "union" } else { "struct" }, plain(name));
        let item = block(&opening, record.slots.iter().map(|slot| self.slot(slot)).chain(padding(record)));
        let default = default.map(|default| format!("const DEFAULT: Self = {default};"));
        block(&format!("{}record!", gate(self.history)), [item].into_iter().chain(default))
    }

    /// The members of an anonymous union become its first. If their types differ, hidden fields around it give it the
    /// union's alignment and size on every target.
    fn slot(&self, slot: &[Field]) -> String {
        let (first, union) = (&slot[0], self.union_name(slot));
        let (name, first_type) = (ident(&first.name), ty(&first.ty));
        let hidden = |name: &str, ty: &str| format!("#[doc(hidden)]\npub {name}: {ty},\n");
        let shown = || format!("{}{}\n", self.field_doc(first), member(&name, &first.ty));
        let has_one_type = slot.iter().all(|field| self.api.canonical(&field.ty) == self.api.canonical(&first.ty));
        match (has_one_type, first.hidden) {
            (true, true) => hidden(&name, &first_type),
            (true, false) => shown(),
            (false, true) => hidden(&name, &union),
            (false, false) => {
                let rest = format!("MaybeUninit<[u8; size_of::<{union}>() - size_of::<{first_type}>()]>");
                hidden(&format!("_{}_align", first.name), &format!("[{union}; 0]"))
                    + &shown()
                    + &hidden(&format!("_{}_rest", first.name), &rest)
            }
        }
    }

    fn shared(&self, slot: &[Field]) -> String {
        let members = slot.iter().enumerate().map(|(index, field)| {
            let member = format!("{}: {},", ident(&field.name), ty(&field.ty));
            match index == 0 || field.hidden {
                true => member,
                false => format!("{}#[accessor(mutable = {}_mut)]\n{member}", self.field_doc(field), field.name),
            }
        });
        let (parent, first) = (plain(self.name), ident(&slot[0].name));
        let union = block(&format!("#[inside({parent}, at = {first})]\npub union {}", self.union_name(slot)), members);
        block(&format!("{}shared_bytes!", gate(self.history)), [union])
    }

    fn bit_fields(&self, record: &Record) -> String {
        let getters = record.bit_fields.iter().map(|BitField { name, ty: of, bytes, from, count }| {
            let bits = format!("#[bits(bytes = {bytes}, from = {from}, count = {count}, setter = set_{name})]");
            format!("/// A bit-field of {count} bits.\n{bits}\npub fn {}() -> {};", ident(name), ty(of))
        });
        block(&format!("{}bit_fields!", gate(self.history)), [block(&format!("impl {}", plain(self.name)), getters)])
    }

    fn union_name(&self, slot: &[Field]) -> String {
        format!("{}_{}_bytes", plain(self.name), slot[0].name)
    }

    /// A comment of one line, which may be empty. By it, `record!` tells a member from padding.
    fn field_doc(&self, field: &Field) -> String {
        let mut releases = self.api.releases.iter();
        let first = releases
            .position(|release| release.record(self.name).is_some_and(|record| record.field(&field.name).is_some()));
        let is_later = self.api.rules.has_releases() && first > Some(self.history.first);
        let since = self.history.notes.since.filter(|_| !is_later);
        let notes = Notes { since, deprecated_since: None, ..self.history.notes.clone() };
        let history = History { first: first.unwrap_or_default(), notes, ..History::default() };
        let lead = docs::lead(self.api, &format!("{}.{}", self.name, field.name)).replace('\n', " ");
        let text = lead + &docs::history(self.api, &history) + &guidance::of_member(self.api, self.name, &field.name);
        Vec::from_iter(["///"].into_iter().chain(text.split_whitespace())).join(" ") + "\n"
    }
}

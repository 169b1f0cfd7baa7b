//! Aliases, opaque types, structs and unions.

use super::block;
use super::rust::{doc, gate, ident, ty};
use crate::merge::{Api, History};
use crate::model::{Field, Kind, Record, Type};

pub fn aliases(api: &Api) -> String {
    let (mut opaque, mut aliases) = (Vec::new(), String::new());
    for (name, entry) in &api.types {
        let (doc, gate) = (doc(api, &entry.history), gate(&entry.history));
        if let Some(module) = api.rules.imports.get(name) {
            aliases += &format!("pub use crate::{module}::{name};\n");
            continue;
        }
        match &entry.def.kind {
            Kind::Opaque => opaque.push(format!("{gate}{name}, {doc:?};")),
            // A type alias would not bring the constructor, as in `Name(3)`.
            Kind::Alias(to) if api.is_enum(to) => {
                aliases += &format!("/// {doc}\n{gate}pub use self::{} as {name};\n", ty(to))
            }
            Kind::Alias(to) => {
                let deprecated =
                    api.repointed.get(name).map(|meanings| super::functions::deprecation(api, "is", meanings) + "\n");
                aliases +=
                    &format!("/// {doc}\n{}{gate}pub type {name} = {};\n", deprecated.unwrap_or_default(), ty(to));
            }
            Kind::Enum { .. } | Kind::Record(_) => {}
        }
    }
    block("opaque!", opaque) + &aliases
}

pub fn structs(api: &Api) -> String {
    let (mut vectors, mut text) = (Vec::new(), String::new());
    for (name, entry) in &api.types {
        let Kind::Record(record) = &entry.def.kind else { continue };
        let history = &entry.history;
        if let (true, Some(Type::Array(lane, lanes))) = (record.vector, record.fields().next().map(|field| &field.ty)) {
            let align = record.layouts[0].align;
            vectors.push(format!("{name}: [{}; {lanes}], align {align}, {:?};", ty(lane), doc(api, history)));
            continue;
        }
        let writer = Writer { api, name, history };
        text += &writer.record(record);
        text.extend(record.slots.iter().filter(|slot| slot.len() > 1).map(|slot| writer.shared(slot)));
    }
    block("vectors!", vectors) + &text
}

struct Writer<'a> {
    api: &'a Api<'a>,
    name: &'a str,
    history: &'a History,
}

impl Writer<'_> {
    fn record(&self, record: &Record) -> String {
        let align = record.align.map(|bytes| format!("#[repr(align({bytes}))] ")).unwrap_or_default();
        let keyword = if record.union { "union" } else { "struct" };
        let opening = format!(
            "{}record! {{ {:?} {align}{keyword} {} {{",
            gate(self.history),
            doc(self.api, self.history),
            self.name
        );
        super::enclosed(&opening, record.slots.iter().map(|slot| self.slot(slot)), "}}")
    }

    /// The members of an anonymous union become its first, between hidden fields that give it the
    /// union's alignment and size on every target.
    fn slot(&self, slot: &[Field]) -> String {
        let (first, union) = (&slot[0], self.union_name(slot));
        let (name, first_type) = (ident(&first.name), ty(&first.ty));
        let hidden = |name: &str, ty: &str| format!("#[doc(hidden)] {name}: {ty};\n");
        let shown = || format!("{name}: {first_type}, {:?};\n", self.field_doc(first));
        match (slot.len(), first.hidden) {
            (1, true) => hidden(&name, &first_type),
            (1, false) => shown(),
            (_, true) => hidden(&name, &union),
            (_, false) => {
                let rest = format!("MaybeUninit<[u8; size_of::<{union}>() - size_of::<{first_type}>()]>");
                hidden(&format!("_{}_align", first.name), &format!("[{union}; 0]"))
                    + &shown()
                    + &hidden(&format!("_{}_rest", first.name), &rest)
            }
        }
    }

    fn shared(&self, slot: &[Field]) -> String {
        let members = slot.iter().enumerate().map(|(at, field)| {
            let member = format!("{}: {}", ident(&field.name), ty(&field.ty));
            match at == 0 || field.hidden {
                true => format!("{member};"),
                false => format!("{member}, {}_mut, {:?};", field.name, self.field_doc(field)),
            }
        });
        let opening = format!(
            "{}shared_bytes! {{ {}.{}: {} {{",
            gate(self.history),
            self.name,
            ident(&slot[0].name),
            self.union_name(slot)
        );
        super::enclosed(&opening, members, "}}")
    }

    fn union_name(&self, slot: &[Field]) -> String {
        format!("{}_{}_bytes", self.name, slot[0].name)
    }

    fn field_doc(&self, field: &Field) -> String {
        let mut releases = self.api.releases.iter();
        let first = releases
            .position(|release| release.record(self.name).is_some_and(|record| record.field(&field.name).is_some()));
        let history =
            History { first: first.unwrap_or_default(), notes: self.history.notes.clone(), ..History::default() };
        doc(self.api, &history)
    }
}

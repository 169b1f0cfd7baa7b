//! OpenCL's vector types. Each is a union of several views of its lanes, and becomes a struct with one of them.

use crate::emit::rust::ty;
use crate::emit::{docs, spaced};
use crate::merge::Bindings;
use crate::model::{Kind, Release};
use pins::config::Rules;

pub fn reduce(rules: &Rules, release: &mut Release) {
    let Some(vectors) = &rules.vectors else { return };
    release.types.retain(|name, item| {
        if let (Kind::Record(record), true) = (&mut item.def.kind, vectors.names.matches(name)) {
            record.slots.retain(|slot| slot[0].name == vectors.member);
            (record.union, record.vector) = (false, true);
        }
        !name.split_once("__bindgen_ty_").is_some_and(|(parent, _)| vectors.names.matches(parent))
    });
}

pub fn emit(api: &Bindings) -> String {
    let vectors = api.own_types().filter_map(|(name, entry)| {
        let record = entry.def.kind.record().filter(|record| record.vector)?;
        let (doc, lanes) = (docs::item(api, name, &entry.history), ty(&record.fields().next()?.ty));
        Some(format!("/// {doc}\n#[repr(align({}))]\npub struct {name} {{ pub s: {lanes} }}", record.layouts[0].align))
    });
    spaced("vectors!", vectors)
}

//! Assertions of each struct's size, alignment and offsets, as libclang measured them.

use super::rust::{gate, ident};
use super::{block, joined};
use crate::merge::Bindings;
use crate::model::{Layout, Release};

/// For rustc, on the target at this index of the rules.
pub fn tests(api: &Bindings, target: usize) -> String {
    let lines = api.types.iter().filter_map(|(name, entry)| {
        let record = entry.def.kind.record()?;
        let Layout { size, align } = record.layout_in_rust(target);
        let offsets = |as_field: bool| {
            let members =
                record.fields().filter(|field| record.is_field(&field.name) == as_field && (as_field || !field.hidden));
            joined(members.map(|field| format!("{} {}", ident(&field.name), field.places[target].offset)))
        };
        let line = |(path, align): (String, u64)| {
            let (gate, test) = (gate(&entry.history), path.replace("::", "_"));
            format!("{gate}{test}: {path}, size {size}, align {align}, [{}], [{}];\n", offsets(true), offsets(false))
        };
        let Some(split) = api.split_of(name) else { return Some(line((name.clone(), align))) };
        let forms = api.forms(split).into_iter().map(|(align, _)| (format!("{}::{name}", split.module(align)), align));
        Some(forms.map(line).collect())
    });
    block("layouts!", lines)
}

/// For a C compiler whose programs cannot be run here, in one variant of one release.
pub fn static_assertions(release: &Release, variant: usize, target: usize) -> Vec<String> {
    let assert = |question: String, answer: u64| format!("_Static_assert({question} == {answer}, \"{question}\");");
    let mut lines = Vec::new();
    for item in release.types.values().filter(|item| item.variant == variant) {
        let (Some(record), name) = (item.def.kind.record(), &item.def.spelling) else { continue };
        lines.push(assert(format!("sizeof({name})"), record.layouts[target].size));
        let align = assert(format!("_Alignof({name})"), record.layouts[target].align);
        // The headers align no vector for MSVC. Ours have the alignment that kernels expect.
        lines.push(if record.vector { format!("#ifndef _MSC_VER\n{align}\n#endif") } else { align });
        for field in record.named_fields() {
            lines.push(assert(format!("__builtin_offsetof({name}, {})", field.spelling), field.places[target].offset));
        }
    }
    lines
}

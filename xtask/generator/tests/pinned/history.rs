//! Replays each header bump, as if the crate had been released before it.

use crate::{INPUTS, RELEASES, copy_of_the_crate};
use std::fs;
use xtask::emit::{self, rust};
use xtask::merge::{self, Api, Export};
use xtask::model::{Kind, Signature};
use xtask::released::of_api;
use xtask::tasks::shell::{Run, cargo};

#[test]
#[ignore = "needs the pinned headers"]
fn each_release_keeps_all_that_the_one_before_offered() {
    let root = copy_of_the_crate("history");
    for (rules, releases) in INPUTS.rules.iter().zip(&*RELEASES).filter(|(rules, _)| rules.library.is_some()) {
        let up_to = |count: usize| merge::api(rules, releases[..count].to_vec()).unwrap();
        for count in 2..=releases.len() {
            let (before, after) = (up_to(count - 1), up_to(count));
            let step = format!("{} {} to {}", rules.title, before.version(count - 2), after.version(count - 1));
            let changes = of_api(&before).changes_to(&of_api(&after));
            let breaks: Vec<_> = changes.iter().filter(|change| change.breaks()).collect();
            assert!(!changes.is_empty() && breaks.is_empty(), "{step}: {breaks:#?}");

            // The model agrees with itself. Now rustc judges the text.
            for (path, text) in emit::api(&after, &INPUTS.rules).unwrap() {
                // The rules name one status that the driver's early releases lack.
                let text = text.replace("CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER);", "CUDA_ERROR_UNKNOWN);");
                fs::write(root.join(path), text).unwrap();
            }
            fs::write(root.join("examples/earlier.rs"), program_using_all_of(&before)).unwrap();
            let mut check = cargo(
                &INPUTS.project,
                &format!("check --quiet --example earlier --no-default-features --features {}", rules.api),
            );
            check.current_dir(&root).env_remove("CARGO_TARGET_DIR").run().expect(&step);
        }
    }
}

/// A program that names each item with its type, as someone could have written it at the time.
fn program_using_all_of(api: &Api) -> String {
    let mut lines = Vec::new();
    let function = |path: &str, of: &Signature| format!("const _: unsafe fn{} = {path};", rust::signature(of));
    for (name, meanings) in &api.names {
        lines.push(function(name, &api.functions[&meanings.first.is].def));
    }
    lines.extend(api.inlines.iter().map(|(name, entry)| function(name, &entry.def.signature)));
    for (symbol, entry) in api.symbols() {
        let paths = [Some(api.path("PFN_", symbol)), api.has_root_pointer(symbol).then(|| format!("PFN_{symbol}"))];
        let pointer = rust::ty(&entry.def.pointer());
        lines.extend(paths.iter().flatten().map(|path| format!("const _: {pointer} = None::<{path}>;")));
        lines.push(function(&api.path("", symbol), &entry.def) + &format!(" const _: Symbol = Symbol::{symbol};"));
    }
    let mut constants = Vec::new();
    for (name, entry) in &api.constants {
        let of = rust::ty(&entry.def.ty);
        constants.push(format!("let _: {of} = {name};"));
        constants.extend(entry.def.enumerator.then(|| format!("let _: {of} = {of}::{name};")));
    }
    for (name, entry) in &api.types {
        lines.push(match &entry.def.kind {
            Kind::Alias(ty) => format!("const _: Option<*mut {}> = None::<*mut {name}>;", rust::aliased(api, name, ty)),
            Kind::Opaque => format!("const _: Option<*mut {name}> = None;"),
            Kind::Enum { signed } => format!("const _: {} = {name}(0).0;", if *signed { "i32" } else { "u32" }),
            Kind::Record(record) => {
                let members = record.fields().filter(|field| !field.hidden).map(|field| {
                    let (ty, member) = (rust::ty(&field.ty), rust::ident(&field.name));
                    if record.is_field(&field.name) {
                        format!("let _: {ty} = x.{member};")
                    } else {
                        format!("let _: &{ty} = x.{member}();")
                    }
                });
                format!("const _: fn({name}) = |x| unsafe {{ {} }};", members.collect::<String>())
            }
        });
    }
    for at in (0..api.releases.len()).filter(|_| api.rules.release_modules) {
        let names = api.exports(at).into_iter().map(|export| match export {
            Export::Root(name) | Export::Other { name, .. } | Export::Constant { name, .. } => name,
            Export::StalePointer { name, .. } => format!("PFN_{name}"),
        });
        let module = api.version(at).module();
        lines.push(format!(
            "mod uses_{module} {{ use super::{module}::{{{}}}; }}",
            names.collect::<Vec<_>>().join(", ")
        ));
    }
    let (module, lines, constants) = (&api.rules.module, lines.join("\n"), constants.join("\n"));
    format!("#![allow(warnings)]\nuse {{gpu_ffi::{module}::*, std::ffi::*}};\n{lines}\nfn main() {{\n{constants}\n}}\n")
}

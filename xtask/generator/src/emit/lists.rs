//! The lists of all APIs, for the tests and the examples. They need only the rules.

use super::{Files, add, enclosed};
use pins::config::Rules;

pub fn lists(all: &[Rules]) -> Files {
    let (mut layouts, mut absent) = (String::new(), String::new());
    let (mut probes, mut apis, mut loaders) = (Vec::new(), Vec::new(), Vec::new());
    // Those that the others rest on come first.
    let mut ordered: Vec<_> = all.iter().filter(|rules| rules.is_public()).collect();
    ordered.sort_by_key(|rules| (!rules.default, rules.pins_libraries()));
    for rules @ Rules { api, module, .. } in ordered {
        let gate = gate(rules);
        for target in &rules.targets {
            let (name, file) = (format!("{api}_{}", target.name), format!("{api}/layout_{}.rs", target.name));
            layouts += &format!(
                "{gate}\n#[cfg({})]\nmod {name} {{ #[allow(unused_imports)] use gpu_ffi::{module}::*; include!({file:?}); }}\n",
                target.cfg
            );
        }
        let (include, release) = (rules.variable("INCLUDE"), rules.variable("RELEASE"));
        let features = super::joined(rules.variant_features().map(|feature| format!("{feature:?}")));
        probes
            .push(format!("{gate}\nprobe!({api:?}, {:?}, {include:?}, {release:?}, [{features}]),", rules.headers[0]));
        let Some(library) = &rules.library else { continue };
        absent += &format!(
            "{gate}\nmod {api} {{ use super::*; use gpu_ffi::{module}::*; include!(\"{api}/absent.rs\"); }}\n"
        );
        let version = library.version.as_ref().map(|call| format!(", {:?} {}", call.form, call.function));
        let steps = rules.version_steps.map(|steps| format!(", {steps:?}"));
        let (title, variable) = (&library.name, rules.variable("LIBRARY"));
        loaders
            .push(format!("{gate}\nApi {{ name: {api:?}, variable: {variable:?}, load: gpu_ffi::{module}::load }},"));
        apis.push(format!(
            "{gate}\napi!({api}, {module}, {title:?}, {variable:?}{}{}),",
            version.unwrap_or_default(),
            steps.unwrap_or_default()
        ));
    }
    let public = || all.iter().filter(|rules| rules.library.is_some());
    let variables = public().map(|rules| format!("{:?},", rules.variable("LIBRARY")));
    absent += &enclosed("\nconst VARIABLES: &[&str] = &[", variables, "];");
    let checks = public().map(|rules| format!("{}\n{}::check,", gate(rules), rules.api));
    absent += &enclosed("const CHECKS: &[unsafe fn()] = &[", checks, "];");

    let mut files = Files::new();
    let real = all.iter().filter(|rules| rules.pins_libraries()).map(|rules @ Rules { api, .. }| {
        format!("{}\n#[path = \"../real/nvidia/libraries/{api}.rs\"]\nmod {api};\n", gate(rules))
    });
    add(&mut files, "tests/generated/libraries.rs".into(), &real.collect::<String>());
    add(&mut files, "tests/generated/layouts.rs".into(), &layouts);
    add(&mut files, "tests/generated/loaders.rs".into(), &enclosed("&[", loaders, "]"));
    add(&mut files, "tests/generated/probes.rs".into(), &enclosed("&[", probes, "]"));
    add(&mut files, "tests/generated/absent.rs".into(), &absent);
    add(&mut files, "examples/support/generated/apis.rs".into(), &enclosed("&[", apis, "]"));
    files
}

fn gate(rules: &Rules) -> String {
    format!("#[cfg(feature = {:?})]", rules.own_feature())
}

/// What the files of a new API that people write start as.
pub fn first_files(rules: &Rules) -> Files {
    let (api, folder, mut files) = (&rules.api, format!("src/{}", rules.module), Files::new());
    let mut page = "//! Types for other modules to import.";
    if let Some(library) = &rules.library {
        page =
            "#![doc = include_str!(\"front.md\")]\n#![cfg_attr(doc, doc = include_str!(\"generated/reference.md\"))]";
        files.insert(format!("{folder}/front.md").into(), format!("Raw bindings for {}.\n", library.name));
    }
    let mut loader = String::new();
    if rules.pins_libraries() {
        loader = format!("use crate::toolkit::search::loaders::{} as LOADER;\n", api.to_uppercase());
        let test = format!("//! What {} can do with no GPU.\n", rules.title);
        files.insert(format!("tests/real/nvidia/libraries/{api}.rs").into(), test);
    }
    files.insert(
        format!("{folder}/mod.rs").into(),
        format!("{page}\n\n#[rustfmt::skip]\nmod generated;\n\n{loader}pub use generated::*;\n"),
    );
    files
}

//! Our sentences in headers/reference/ cover the core APIs, name real items, and are our own.

use super::{INPUTS, RELEASES, merged};
use generator::merge::Bindings;
use generator::model::{Kind, Type};
use std::collections::{BTreeSet, HashSet};

fn core_apis() -> [Bindings<'static>; 3] {
    ["cublaslt", "cuda", "opencl"].map(merged)
}

/// Each member of a struct as `Struct.member`, with its type.
fn members(api: &Bindings) -> Vec<(String, Type)> {
    let records = api.own_types().filter_map(|(name, entry)| Some((name, entry.def.kind.record()?)));
    let fields = records.flat_map(|(name, record)| record.fields().map(move |field| (name, field)));
    fields
        .filter(|(_, field)| !field.hidden)
        .map(|(name, field)| (format!("{name}.{}", field.name), field.ty.clone()))
        .collect()
}

#[test]
#[ignore = "needs the pinned headers"]
fn each_item_that_should_have_a_sentence_has_one() {
    for api in core_apis() {
        assert!(api.is_explained());
        assert_eq!(api.unexplained(), [""; 0]);
    }
}

#[test]
#[ignore = "needs the pinned headers"]
fn each_sentence_is_on_a_page_and_names_only_items_that_exist() {
    let mut wrong = BTreeSet::new();
    for api in core_apis() {
        let items = api.functions.keys().chain(api.inlines.keys()).chain(api.names.keys());
        let items = HashSet::<_>::from_iter(items.chain(api.types.keys()).chain(api.constants.keys()).cloned());
        let names = items.iter().cloned().chain(members(&api).into_iter().map(|(name, _)| name));
        let used = HashSet::<_>::from_iter(names.filter_map(|name| Some(api.rules.sentences.entry(&name)?.0)));
        for (key, text) in &api.rules.sentences.0 {
            wrong.extend((!used.contains(key) || !text.ends_with('.')).then(|| key.clone()));
            let code = text.split('`').skip(1).step_by(2).filter(|code| !code.contains(['*', ' ']));
            let of_the_api =
                code.filter(|code| code.to_lowercase().starts_with(&api.rules.api.replace("open", "")[..2]));
            wrong.extend(
                of_the_api.filter(|name| !items.contains(*name) && !NOT_ITEMS.contains(name)).map(String::from),
            );
        }
    }
    assert_eq!(wrong, BTreeSet::new());
}

/// Environment variables, parameters and other APIs' functions, which only look like items.
const NOT_ITEMS: &[&str] = &[
    "CUBLAS_BATCH_INVARIANCE_FLAGS",
    "CUDA_DISABLE_PTX_JIT",
    "CUDA_MODULE_LOADING",
    "CUDA_VISIBLE_DEVICES",
    "cubinOut",
    "cudaDeviceCount",
    "cudaDeviceSynchronize",
    "cudaVersion",
];

fn is_untyped(ty: &Type) -> bool {
    match ty {
        Type::Pointer { to, .. } => **to == Type::Void || is_untyped(to),
        Type::Array(of, _) => is_untyped(of),
        _ => false,
    }
}

#[test]
#[ignore = "needs the pinned headers"]
fn each_void_pointer_is_explained() {
    let mut lacking = BTreeSet::new();
    for api in core_apis() {
        let inlines = api.inlines.iter().map(|(name, entry)| (name, &entry.def.signature));
        for (name, signature) in api.functions.iter().map(|(name, entry)| (name, &entry.def)).chain(inlines) {
            let text = api.sentence(name).map_or("", String::as_str);
            let untyped = signature.params.iter().filter(|param| is_untyped(&param.ty));
            let unnamed = untyped.filter(|param| !text.contains(&format!("`{}`", param.name)));
            lacking.extend(unnamed.map(|param| format!("{name}.{}", param.name)));
            lacking.extend((is_untyped(&signature.returns) && !text.contains("address")).then(|| name.clone()));
        }
        // The dispatch table has `void *` in place of the functions that a system lacks.
        let untyped = members(&api).into_iter().filter(|(name, ty)| is_untyped(ty) && !name.starts_with("_cl_icd"));
        lacking.extend(untyped.map(|(name, _)| name).filter(|name| api.sentence(name).is_none()));
    }
    assert_eq!(lacking, BTreeSet::new());
}

#[test]
#[ignore = "needs the pinned headers"]
fn an_attribute_that_is_not_as_wide_as_its_enum_says_so() {
    let mut checked = 0;
    for api in core_apis() {
        for (name, entry) in &api.constants {
            let takes = api.rules.docs.takes.get(name).map(|takes| api.items_of(takes)).unwrap_or_default();
            let stated = entry.def.attribute.clone().or_else(|| Some(api.value_type(name)?.fixed()?.to_string()));
            let differs = stated.is_some_and(|ty| ["8", "16", "64", "long"].iter().any(|width| ty.contains(width)));
            if differs && takes.iter().any(|ty| matches!(api.kind(ty), Some(Kind::Enum { .. }))) {
                assert!(api.sentence(name).unwrap().contains("narrow it"), "{name}");
                checked += 1;
            }
        }
    }
    assert_eq!(checked, 3);
}

/// In lower case, with no punctuation and none of Doxygen's commands.
fn words(text: &str) -> Vec<String> {
    let words = text.split(|letter: char| !letter.is_ascii_alphanumeric() && !"_\\".contains(letter));
    words.filter(|word| !word.is_empty() && !word.starts_with('\\')).map(str::to_lowercase).collect()
}

#[test]
#[ignore = "needs the pinned headers"]
fn no_nine_words_in_a_row_stand_in_a_pinned_header() {
    let ours = Vec::from_iter(INPUTS.rules.iter().flat_map(|rules| rules.sentences.0.values()).map(|text| words(text)));
    let runs = HashSet::<_>::from_iter(ours.iter().flat_map(|words| words.windows(9)));
    let releases = INPUTS.rules.iter().zip(RELEASES.iter()).filter(|(rules, _)| rules.docs.explained.is_some());
    let headers = BTreeSet::from_iter(releases.flat_map(|(_, releases)| releases).flat_map(|release| &release.sources));
    assert!(runs.len() > 10_000 && headers.len() > 100);
    let mut shared = BTreeSet::new();
    for header in headers {
        let theirs = words(&String::from_utf8_lossy(&std::fs::read(header).unwrap()));
        shared.extend(theirs.windows(9).filter(|run| runs.contains(run)).map(|run| run.join(" ")));
    }
    assert_eq!(shared, BTreeSet::new());
}

//! Replays each header bump, as if the crate had been released before it.

use super::{INPUTS, RELEASES, copy_of_the_crate, shell_in};
use generator::emit::{self, rust};
use generator::merge::{self, Bindings, Export};
use generator::model::{Kind, Release, Signature, Type, Value, plain};
use generator::released::of_api;
use generator::special;
use pins::config::{Rules, SymbolOrder};
use std::fs;
use std::sync::LazyLock;
use xshell::cmd;

/// Pointers of these gain `const`, and the root takes the newest signature. That breaks no call, and does break a
/// program that spells out the function's type. The record stops a later pin from doing so unnoticed.
const GAIN_CONST: [&str; 2] = ["cufile", "cusparse"];

/// Each other API that has a library, with its rules and its releases.
fn apis() -> impl Iterator<Item = (&'static Rules, &'static Vec<Release>)> {
    let is_replayed = |rules: &Rules| rules.library.is_some() && !GAIN_CONST.contains(&&*rules.api);
    INPUTS.rules.iter().zip(&*RELEASES).filter(move |(rules, _)| is_replayed(rules))
}

/// The API as it would have been after each of its releases. The first is what the crate would have released first.
fn replay(rules: &Rules, releases: &[Release]) -> Vec<Bindings<'static>> {
    let text = fs::read_to_string(INPUTS.project.headers().join(format!("{}.toml", rules.api))).unwrap();
    let mut rules = Rules::parse(&rules.api, &text).unwrap();
    rules.majors.iter_mut().for_each(|majors| majors.up_to = releases[0].cuda);
    let (rules, mut order) = (&*Box::leak(Box::new(rules)), SymbolOrder::default());
    // Where the newest release of a major supersedes the others, each major is one step.
    let ends_a_step = |&count: &usize| {
        !text.contains("[superseded]") || releases.get(count).is_none_or(|next| next.cuda != releases[count - 1].cuda)
    };
    let step = |count| {
        let api = merge::api(rules, releases[..count].to_vec(), &order).unwrap();
        order = SymbolOrder::of(api.symbols().into_keys());
        api
    };
    (1..=releases.len()).filter(ends_a_step).map(step).collect()
}

static HISTORIES: LazyLock<Vec<Vec<Bindings>>> =
    LazyLock::new(|| apis().map(|(rules, releases)| replay(rules, releases)).collect());

#[test]
#[ignore = "needs the pinned headers"]
fn each_release_keeps_all_that_the_one_before_offered() {
    for pair in HISTORIES.iter().flat_map(|history| history.windows(2)) {
        let (before, after) = (of_api(&pair[0]), of_api(&pair[1]));
        let step = format!("{} {}", pair[1].rules.api, pair[1].releases.last().unwrap().version);
        assert_eq!(before.broken_by(&after), [""; 0], "{step}");
        assert!(after.lacking_in(&before).next().is_some(), "{step} adds nothing");
    }
}

/// The test above shows that the model agrees with itself. Here rustc judges the text.
#[test]
#[ignore = "needs the pinned headers"]
fn a_program_for_any_earlier_release_compiles_with_the_newest() {
    let copy = copy_of_the_crate("history");
    let mut program = String::from("#![allow(warnings)]\nfn main() {}\n");
    for history in &*HISTORIES {
        for (index, earlier) in history.iter().enumerate() {
            program += &format!("mod {}_{index} {{\n{}}}\n", earlier.rules.api, program_using_all_of(earlier));
        }
        let newest = history.last().unwrap();
        for (path, text) in emit::api(newest, special::parts(newest).unwrap()).unwrap() {
            fs::write(copy.root.join(path), text).unwrap();
        }
    }
    let sh = shell_in(&copy);
    sh.write_file("examples/earlier.rs", program).unwrap();
    cmd!(sh, "cargo check --quiet --all-features --example=earlier").run().unwrap();
}

/// A program that names each item with its type, as someone could have written it at the time.
fn program_using_all_of(api: &Bindings) -> String {
    let mut lines = Vec::new();
    let function = |path: &str, of: &Signature| format!("const _: unsafe fn{} = {path};", rust::signature(of));
    for (name, meanings) in api.names.iter().filter(|(_, meanings)| !api.is_extension(&meanings.first.is)) {
        lines.push(function(name, &api.functions[&meanings.first.is].def));
    }
    lines.extend(api.inlines.iter().map(|(name, entry)| function(name, &entry.def.signature)));
    for (symbol, entry) in api.functions.iter().filter(|(name, _)| !api.is_extension(name)) {
        let paths = [Some(api.path("PFN_", symbol)), api.has_root_pointer(symbol).then(|| format!("PFN_{symbol}"))];
        let pointer = rust::ty(&entry.def.pointer());
        lines.extend(paths.iter().flatten().map(|path| format!("const _: {pointer} = None::<{path}>;")));
        lines.push(function(&api.path("", symbol), &entry.def));
        lines.push(format!("const _: Symbol = Symbol::{};", plain(symbol)));
    }
    let mut constants = Vec::new();
    for (name, entry) in &api.constants {
        let of = rust::ty(&entry.def.ty);
        let call = if matches!(entry.def.value, Value::Exported) { "unsafe { NAME() }" } else { "NAME" };
        constants.push(format!("let _: {of} = {};", call.replace("NAME", name)));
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
                    if let Type::Array(element, _) = &field.ty
                        && merge::may_lengthen(api.rules, record, field)
                    {
                        format!("let _: *const [{}] = &raw const x.{member};", rust::ty(element))
                    } else if record.is_field(&field.name) {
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
    format!("use {{gpu_ffi::{module}::*, std::ffi::*}};\n{lines}\nfn constants() {{\n{constants}\n}}\n")
}

#[test]
#[ignore = "needs the pinned headers"]
fn a_few_new_lines_in_a_header_change_a_few_lines_of_ours() {
    let copy = copy_of_the_crate("stable");
    let (sh, folder) = (copy.shell().unwrap(), tempfile::tempdir().unwrap());
    let pinned = &INPUTS.cache.includes(INPUTS.pins.of("opencl").last().unwrap()).unwrap()[0];
    let header = sh.read_file(pinned.join("CL/cl.h")).unwrap();
    let new = "typedef cl_uint cl_new_type;\ntypedef struct _cl_new { cl_new_type kind; } cl_new;\ntypedef cl_uint ";
    let header = header.replacen("typedef cl_uint ", new, 1);
    sh.write_file(folder.path().join("CL/cl.h"), header).unwrap();
    let options = xtask::cli::Pin { from: Some(folder.path().into()), ..crate::wheel::pin_of("opencl", "2099.1", &[]) };
    generator::commands::pin::run(&copy, Default::default(), &options).unwrap();

    let before = INPUTS.project.root.join("src/cl_sys");
    let difference = cmd!(sh, "diff --recursive {before} src/cl_sys").ignore_status().read().unwrap();
    let count = |mark| difference.lines().filter(|line| line.starts_with(mark)).count();
    assert!(difference.contains("cl_new_type") && count('>') < 20 && count('<') == 0, "{difference}");

    let (root, facts) = (&INPUTS.project.root, "tests/generated/opencl/facts.rs");
    let difference = cmd!(sh, "diff {root}/{facts} {facts}").ignore_status().read().unwrap();
    assert!(difference.contains("cl_new_type") && difference.lines().count() < 20, "{difference}");
}

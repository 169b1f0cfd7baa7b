//! The C half of the ABI check: one line for each fact, in the macros of tests/abi/probe.h.
//!
//! It holds no size, offset or value. The C compiler supplies those, and confirms each type.

use super::rust::ident;
use super::{facts, joined};
use crate::merge::{Bindings, may_lengthen, only_gains_const};
use crate::model::{Kind, Layout, PRIMITIVES, Record, Release, Type, Value, plain};
use indexmap::IndexMap;
use pins::config::{Language, Realigned, include_if_present};
use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

pub fn source(api: &Bindings) -> String {
    let rules = api.rules;
    let languages = rules.variants.iter().map(|variant| if variant.language == Language::Cpp { "C++" } else { "C" });
    let mut text = format!("// Variants: {}\n{}\n", joined(languages), includes(api));
    let primitives = PRIMITIVES.iter().filter(|(rust, _)| !["bool", "wchar_t"].contains(rust));
    text.extend(primitives.map(|(rust, c)| format!("typedef {c} {rust};\n")));

    let by_value = api.passed_by_value();
    let facts = |release| {
        let parts = [value_facts, initialiser_facts, function_facts].map(|facts| facts(api, release));
        [type_facts(api, release, &by_value), parts.concat()].concat()
    };
    let facts: Vec<Lines> = (0..api.releases.len()).map(facts).collect();
    text += &grouped(api, true, |release| typedefs(&api.releases[release]));
    text += &grouped(api, false, |release| {
        let passed = by_value.iter().filter_map(|name| Some((api.releases[release].types.get(name)?.variant, name)));
        passed.map(|(variant, name)| (variant, format!("DEFINE_ROUND_TRIP({name})"))).collect()
    });
    text += &format!("\nPROBE({})\n{{\n{}}}\n", rules.api, grouped(api, false, |release| facts[release].clone()));

    text += &format!("\n#if PROBE_VARIANT == 0\nEXPORTED void gpu_ffi_probe_{}(reporter report)\n{{\n", rules.api);
    for (index, variant) in rules.variants.iter().enumerate() {
        text += &format!("RUN_VARIANT({}, {index})\n", rules.api);
        for (release, facts) in facts.iter().enumerate() {
            let count = facts.iter().filter(|(variant, _)| *variant == index).collect::<HashSet<_>>().len();
            let tests = variant.only_if.clone().into_iter().chain(version_tests(api, release..release + 1));
            text += &under(tests.collect(), &format!("EXPECT({count})\n"));
        }
    }
    for (index, release) in api.releases.iter().enumerate().filter(|_| rules.majors.is_some()) {
        text += &under(version_tests(api, index..index + 1), &format!("MAJOR({})\n", release.cuda));
    }
    facts::without_majors(&text) + "}\n#endif"
}

fn includes(api: &Bindings) -> String {
    let rules = api.rules;
    let optional = |header: &String| include_if_present(header);
    let (mut defines, mut extra) = (String::new(), String::new());
    for (index, variant) in rules.variants.iter().enumerate() {
        let own = (index > 0).then(|| format!("PROBE_VARIANT == {index}"));
        let tests: Vec<_> = own.into_iter().chain(variant.only_if.clone()).collect();
        // Where a variant is for one system, that system's compiler defines its macro.
        let is_the_systems = |define: &str| variant.only_if.as_ref().is_some_and(|test| test.contains(define));
        let own_defines = variant.defines.iter().filter(|define| !is_the_systems(define));
        defines +=
            &under(tests.clone(), &own_defines.map(|define| format!("#define {define} 1\n")).collect::<String>());
        extra += &under(tests, &variant.headers.iter().map(optional).collect::<String>());
    }
    let first: String =
        rules.includes.iter().chain(&rules.headers[..1]).map(|header| format!("#include <{header}>\n")).collect();
    let rest: String = rules.headers[1..].iter().chain(&rules.later_headers).map(optional).collect();
    format!("{defines}{first}{rest}{extra}#include \"probe.h\"\n")
}

/// Lines, each with the variant that declares its subject.
type Lines = Vec<(usize, String)>;

/// Puts the lines of all releases under the conditions that select them.
fn grouped(api: &Bindings, for_every_variant: bool, lines_of: impl Fn(usize) -> Lines) -> String {
    let mut spans = IndexMap::<_, Vec<Range<usize>>>::new();
    for release in 0..api.releases.len() {
        for line in lines_of(release) {
            let spans = spans.entry(line).or_default();
            match spans.last_mut().filter(|span| span.end >= release) {
                Some(span) => span.end = release + 1,
                None => spans.push(release..release + 1),
            }
        }
    }
    let mut groups = BTreeMap::<_, String>::new();
    for ((variant, line), spans) in &spans {
        for span in spans {
            *groups.entry((*variant, span.start, span.end)).or_default() += &format!("{line}\n");
        }
    }
    let groups = groups.iter().map(|(&(variant, from, until), lines)| {
        let mut tests =
            vec![format!("PROBE_VARIANT {} {variant}", if for_every_variant && variant == 0 { ">=" } else { "==" })];
        tests.extend(api.rules.variants[variant].only_if.clone());
        tests.extend(version_tests(api, from..until));
        format!("\n{}", under(tests, lines))
    });
    groups.collect()
}

fn under(tests: Vec<String>, lines: &str) -> String {
    if tests.is_empty() || lines.is_empty() {
        lines.to_owned()
    } else {
        format!("#if {}\n{lines}#endif\n", tests.join(" && "))
    }
}

/// The conditions that select these releases. Where the headers have no macro, the build says which it has.
fn version_tests(api: &Bindings, releases: Range<usize>) -> Vec<String> {
    let test = |release: usize, operator: &str| {
        let (earlier, release) = (api.releases.get(release.checked_sub(1)?)?, api.releases.get(release)?);
        let number_in = |release: &Release, name| Some(release.constants.get(name)?.def.value.to_string());
        // Two updates of one release may have the same number.
        Some(
            match api.rules.version_macro.as_ref().filter(|&name| number_in(earlier, name) != number_in(release, name))
            {
                Some(name) => format!("{name} {operator} {}", number_in(release, name)?),
                None => format!("PROBE_RELEASE {operator} {}", release.version.number()),
            },
        )
    };
    test(releases.start, ">=").into_iter().chain(test(releases.end, "<")).collect()
}

/// Gives every type its Rust name in C.
fn typedefs(release: &Release) -> Lines {
    let differing = release.types.iter().filter(|(name, item)| item.def.spelling != plain(name));
    differing.map(|(name, item)| (item.variant, format!("typedef {} {name};", item.def.spelling))).collect()
}

fn type_facts(api: &Bindings, index: usize, by_value: &[String]) -> Lines {
    let release = &api.releases[index];
    let mut lines: Lines = facts::integers(api).map(|name| (0, format!("INTEGER({name})"))).collect();
    for (name, item) in &release.types {
        let mut add = |line| lines.push((item.variant, line));
        match (&item.def.kind, api.kind(name)) {
            (Kind::Alias(_), _) if api.rules.by_system.has(name) => {}
            (Kind::Alias(ty), _) => {
                for path in facts::alias_paths(api, name, index) {
                    let fact = format!("ALIAS({path}, {name}, {})", notation(&release.canonical(ty)));
                    add(with_twins(release, &Type::Named(name.clone()), fact));
                }
                if release.canonical(ty).range().is_some() {
                    add(format!("INTEGER({name})"));
                }
            }
            (Kind::Enum { .. }, _) => add(format!("RECORD({name}, {name}, SAME)")),
            (Kind::Record(record), Some(Kind::Record(ours))) => {
                let bound = |same| if same { "SAME" } else { "AT_MOST" };
                for path in facts::record_paths(api, name, index) {
                    add(format!("RECORD({path}, {name}, {})", leeway(api, name, record, ours)));
                }
                for bits in &record.bit_fields {
                    add(format!("BITS({name}, {}, {})", ident(&bits.name), bits.name));
                }
                if by_value.contains(name) {
                    add(format!("ROUND_TRIP({name})"));
                }
                for field in record.fields() {
                    let Some(our) = facts::reachable(ours).find(|our| our.name == field.name) else { continue };
                    // Padding is cut into fields over time, so only the newest cut can be compared.
                    if api.rules.by_system.has(&format!("{name}.{}", field.name)) {
                        add(format!("PLACE({name}, {}, {})", ident(&field.name), field.spelling));
                    } else if may_lengthen(api.rules, record, field) && !field.hidden && field.places != our.places {
                        add(format!("SHORTER({name}, {}, {})", ident(&field.name), field.spelling));
                    } else if !field.hidden || (field.places == our.places && field.ty == our.ty) {
                        let (ty, bound) = (notation(&release.canonical(&field.ty)), bound(field.places == our.places));
                        let consts = if has_gained_const(&release.canonical(&field.ty), &api.canonical(&our.ty)) {
                            " | ANY_CONST"
                        } else {
                            ""
                        };
                        add(format!(
                            "FIELD({name}, {}, {}, {ty}, {bound}{consts})",
                            ident(&field.name),
                            field.spelling
                        ));
                    }
                }
            }
            _ => {}
        }
    }
    lines
}

/// How our record may differ from one release's: it may be larger, and more aligned only if a rule calls that harmless.
fn leeway(api: &Bindings, name: &str, theirs: &Record, ours: &Record) -> String {
    let differs = |of: fn(&Layout) -> u64| theirs.layouts.iter().map(of).ne(ours.layouts.iter().map(of));
    let is_harmless = || matches!(api.rules.realigned.get(name), Some(Realigned::Harmless { .. }));
    let flags = [
        (theirs.vector, "VECTOR"),
        (differs(|layout| layout.size), "AT_MOST"),
        (differs(|layout| layout.align) && is_harmless(), "LESS_ALIGNED"),
        (ours.packed, "IS_PACKED"),
    ];
    let flags: Vec<_> = flags.into_iter().filter_map(|(is_set, flag)| is_set.then_some(flag)).collect();
    if flags.is_empty() { "SAME".into() } else { flags.join(" | ") }
}

fn value_facts(api: &Bindings, index: usize) -> Lines {
    let release = &api.releases[index];
    let mut lines = Lines::new();
    for (name, item) in &release.constants {
        let kind = value_kind(&item.def.value, &release.canonical(&item.def.ty));
        if item.def.value == Value::Exported {
            lines.push((item.variant, format!("DATA({name}, {})", notation(&release.canonical(&item.def.ty)))));
            continue;
        }
        lines.extend(
            facts::constant_paths(api, name, index)
                .iter()
                .map(|path| (item.variant, format!("{kind}({path}, {name})"))),
        );
    }
    // A major's module has the macros of its newest release.
    let is_outdated =
        api.rules.majors.is_some() && api.releases.get(index + 1).is_some_and(|next| next.cuda == release.cuda);
    let trials = release.by_hand.values().flat_map(|item| &item.def).filter(|_| !is_outdated);
    lines.extend(trials.map(|trial| (0, format!("VALUE({}, {})", trial.rust, trial.c))));
    lines
}

/// An older release's initialiser gives its own size and version, so those are compared for the newest alone.
fn initialiser_facts(api: &Bindings, index: usize) -> Lines {
    let mut lines = Lines::new();
    for (name, item) in &api.releases[index].initialisers {
        let (record, ours) = (&item.def.record, &api.initialisers[name].def.members);
        for (member, value) in item.def.members.iter().filter(|(member, value)| ours.get(*member) == Some(value)) {
            let Some(field) = api.releases[index].record(record).and_then(|record| record.field(member)) else {
                continue;
            };
            let kind = value_kind(value, &api.releases[index].canonical(&field.ty));
            let fact = format!("{kind}({name}.{}, value.{})", ident(member), field.spelling);
            lines.push((item.variant, format!("{{ {record} value = {name}; {fact} }}")));
        }
    }
    lines
}

fn value_kind(value: &Value, ty: &Type) -> &'static str {
    match (value, ty) {
        (Value::Text(_), _) => "TEXT",
        (Value::Float(_), _) => "REAL",
        (_, Type::Pointer { .. } | Type::Callback(_)) => "POINTER",
        _ => "VALUE",
    }
}

fn function_facts(api: &Bindings, index: usize) -> Lines {
    let release = &api.releases[index];
    let functions = release.functions.iter().map(|(name, item)| (name, item.variant, &item.def));
    let inlines = release.inlines.iter().map(|(name, item)| (name, item.variant, &item.def.signature));
    let lines = functions.chain(inlines).map(|(name, variant, of)| {
        let ty = release.canonical(&of.pointer());
        let ours = api.functions.get(name).map(|ours| api.canonical(&ours.def.pointer()));
        let form = if ours.is_some_and(|ours| has_gained_const(&ty, &ours)) { "LESS_CONST" } else { "FUNCTION" };
        let mut fact = format!("{form}({name}, {})", notation(&ty));
        if let Some(pointer) = release.only_pointers.get(name) {
            fact = format!("{{ extern __typeof__(*({pointer})0) {name}; {fact} }}");
        }
        (variant, with_twins(release, &of.pointer(), fact))
    });
    lines.collect()
}

fn has_gained_const(theirs: &Type, ours: &Type) -> bool {
    theirs != ours && only_gains_const(theirs, ours)
}

/// To C a twin is a type of its own. So in a fact about one, the original's name stands for the twin.
fn with_twins(release: &Release, subject: &Type, fact: String) -> String {
    let as_in_c = subject.canonical(&|name| release.kind(name).filter(|_| !release.twins.contains_key(name)));
    match release.twins.iter().find(|(twin, _)| as_in_c.mentions(twin)) {
        Some((twin, original)) => format!("{{ typedef {twin} {original}; {fact} }}"),
        None => fact,
    }
}

/// A type in the macros that the C compiler expands and tests/abi/notation.rs writes.
fn notation(ty: &Type) -> String {
    match ty {
        Type::Pointer { constant, to } => format!("{}({})", if *constant { "CONST" } else { "MUT" }, notation(to)),
        Type::Array(of, length) => format!("ARRAY({}, {length})", notation(of)),
        Type::Callback(of) if of.params.is_empty() => format!("FN({}, void)", notation(&of.returns)),
        Type::Callback(of) => {
            format!("FN({}, {})", notation(&of.returns), joined(of.params.iter().map(|param| notation(&param.ty))))
        }
        _ => ty.to_string(),
    }
}

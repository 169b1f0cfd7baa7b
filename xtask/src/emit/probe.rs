//! The C half of the ABI check: one line for each fact, in the macros of tests/abi/probe.h.
//!
//! It holds no size, offset or value. The C compiler supplies those, and confirms each type.

use super::rust::ident;
use super::{facts, joined};
use crate::merge::Api;
use crate::model::{Kind, PRIMITIVES, Release, Type, Value};
use indexmap::IndexMap;

pub fn source(api: &Api) -> String {
    let rules = api.rules;
    let mut text = format!("#define PROBE_VARIANTS {}\n", rules.variants.len());
    for (at, variant) in rules.variants.iter().enumerate().filter(|(_, variant)| variant.only_if.is_none()) {
        for define in &variant.defines {
            text += &match at {
                0 => format!("#define {define} 1\n"),
                _ => format!("#if PROBE_VARIANT == {at}\n#define {define} 1\n#endif\n"),
            };
        }
    }
    text += &format!("#include <{}>\n", rules.headers[0]);
    for header in &rules.headers[1..] {
        text += &format!("#if __has_include(<{header}>)\n#include <{header}>\n#endif\n");
    }
    text += "#include \"probe.h\"\n\n";
    text.extend(PRIMITIVES.map(|(rust, c)| format!("typedef {c} {rust};\n")));

    let by_value = api.passed_by_value();
    text += &grouped(api, true, |at| typedefs(&api.releases[at]));
    text += &grouped(api, false, |at| {
        let passed = by_value.iter().filter_map(|name| Some((api.releases[at].types.get(name)?.variant, name)));
        passed.map(|(variant, name)| (variant, format!("DEFINE_ROUND_TRIP({name})"))).collect()
    });
    text += &format!("\nPROBE({})\n{{\n", rules.api);
    text += &grouped(api, false, |at| {
        [type_facts(api, at, &by_value), value_facts(api, at), function_facts(api, at)].concat()
    });
    text += "}\n\n#if PROBE_VARIANT == 0\n";
    let variants = (0..rules.variants.len()).map(|at| format!("    RUN_VARIANT({}, {at})\n", rules.api));
    text + &format!("void gpu_ffi_probe_{}(reporter report)\n{{\n{}}}\n#endif", rules.api, variants.collect::<String>())
}

/// Lines, each with the variant that declares its subject.
type Lines = Vec<(usize, String)>;

/// Puts the lines of all releases under the conditions that select them.
fn grouped(api: &Api, for_every_variant: bool, lines_of: impl Fn(usize) -> Lines) -> String {
    let mut spans = IndexMap::<_, Vec<(usize, usize)>>::new();
    for at in 0..api.releases.len() {
        for line in lines_of(at) {
            let spans = spans.entry(line).or_default();
            match spans.last_mut().filter(|span| span.1 == at) {
                Some(span) => span.1 += 1,
                None => spans.push((at, at + 1)),
            }
        }
    }
    let mut groups = std::collections::BTreeMap::<_, String>::new();
    for ((variant, line), spans) in &spans {
        for span in spans {
            *groups.entry((*variant, *span)).or_default() += &format!("{line}\n");
        }
    }
    let groups = groups.iter().map(|(&(variant, (from, until)), lines)| {
        let mut tests =
            vec![format!("PROBE_VARIANT {} {variant}", if for_every_variant && variant == 0 { ">=" } else { "==" })];
        tests.extend(api.rules.variants[variant].only_if.clone());
        tests.extend(version_test(api, from, ">=").filter(|_| from > 0));
        match version_test(api, until, "<") {
            // With no macro to tell releases apart, only the newest can be checked.
            None if until < api.releases.len() => return String::new(),
            test => tests.extend(test),
        }
        format!("\n#if {}\n{lines}#endif\n", tests.join(" && "))
    });
    groups.collect()
}

fn version_test(api: &Api, at: usize, operator: &str) -> Option<String> {
    let name = api.rules.version_macro.as_ref()?;
    Some(format!("{name} {operator} {}", api.releases.get(at)?.constants.get(name)?.def.value))
}

/// Gives every type its Rust name in C.
fn typedefs(release: &Release) -> Lines {
    let differing = release.types.iter().filter(|(name, item)| item.def.spelling != **name);
    differing.map(|(name, item)| (item.variant, format!("typedef {} {name};", item.def.spelling))).collect()
}

fn type_facts(api: &Api, at: usize, by_value: &[String]) -> Lines {
    let release = &api.releases[at];
    let mut lines: Lines = facts::integers().map(|name| (0, format!("INTEGER({name})"))).collect();
    for (name, item) in release.types.iter().filter(|(name, _)| !api.rules.frozen.has(name)) {
        let mut add = |line| lines.push((item.variant, line));
        match (&item.def.kind, api.kind(name)) {
            (Kind::Alias(ty), _) => {
                facts::alias_paths(api, name, at)
                    .iter()
                    .for_each(|path| add(format!("ALIAS({path}, {name}, {})", notation(&release.canonical(ty)))));
                if release.canonical(ty).range().is_some() {
                    add(format!("INTEGER({name})"));
                }
            }
            (Kind::Enum { .. }, _) => add(format!("RECORD({name}, SAME)")),
            (Kind::Record(record), Some(Kind::Record(ours))) => {
                let bound = |same| if same { "SAME" } else { "AT_MOST" };
                add(format!(
                    "RECORD({name}, {})",
                    if record.vector { "VECTOR" } else { bound(record.layouts == ours.layouts) }
                ));
                if by_value.contains(name) {
                    add(format!("ROUND_TRIP({name})"));
                }
                for field in record.fields() {
                    let Some(our) = facts::reachable(ours).find(|our| our.name == field.name) else { continue };
                    // Padding is cut into fields over time, so only the newest cut can be compared.
                    if !field.hidden || (field.places == our.places && field.ty == our.ty) {
                        let (ty, bound) = (notation(&release.canonical(&field.ty)), bound(field.places == our.places));
                        add(format!("FIELD({name}, {}, {}, {ty}, {bound})", ident(&field.name), field.spelling));
                    }
                }
            }
            _ => {}
        }
    }
    lines
}

fn value_facts(api: &Api, at: usize) -> Lines {
    let release = &api.releases[at];
    let mut lines = Lines::new();
    for (name, item) in &release.constants {
        let kind = match (&item.def.value, release.canonical(&item.def.ty)) {
            (Value::Text(_), _) => "TEXT",
            (Value::Float(_), _) => "REAL",
            (_, Type::Pointer { .. }) => "POINTER",
            _ => "VALUE",
        };
        lines.extend(
            facts::constant_paths(api, name, at).iter().map(|path| (item.variant, format!("{kind}({path}, {name})"))),
        );
    }
    for (name, item) in &release.by_hand {
        for arguments in &item.def {
            let (rust, c) = (
                joined(arguments.iter().map(u32::to_string)),
                joined(arguments.iter().map(|number| format!("{number}u"))),
            );
            lines.push((0, format!("VALUE({name}({rust}), {name}({c}))")));
        }
    }
    lines
}

fn function_facts(api: &Api, at: usize) -> Lines {
    let release = &api.releases[at];
    let functions = release.functions.iter().map(|(name, item)| (name, item.variant, &item.def));
    let inlines = release.inlines.iter().map(|(name, item)| (name, item.variant, &item.def.signature));
    let lines = functions.chain(inlines).filter(|(name, ..)| !api.rules.frozen.has(name));
    lines
        .map(|(name, variant, of)| {
            (variant, format!("FUNCTION({name}, {})", notation(&release.canonical(&of.pointer()))))
        })
        .collect()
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

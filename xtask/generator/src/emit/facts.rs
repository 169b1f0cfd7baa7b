//! The Rust half of the ABI check: what to ask rustc about the committed modules.

use super::rust::{gate, ident};
use super::{enclosed, joined};
use crate::merge::Bindings;
use crate::model::{Field, Kind, PRIMITIVES, Record, Type, Value, plain};
use pins::fetch::hash_of;
use regex::Regex;
use std::collections::BTreeSet;
use std::sync::LazyLock;

/// rustc's time for one constant grows with the square of its length, so about one fact in 64 ends a part. Its own text
/// decides that, since a count would move every later end when a header adds a fact.
fn ends_a_part(fact: &str) -> bool {
    hash_of(fact.as_bytes()).as_str() < "04"
}

/// A table for each major's module, or one for the root under the number 0.
pub fn tables(api: &Bindings) -> String {
    let table = |major: Option<u32>| {
        let module = api.rules.module.clone() + &major.map(|major| format!("::v{major}")).unwrap_or_default();
        let facts = facts(api, major);
        let parts = facts.split_inclusive(|fact| ends_a_part(fact)).map(|part| enclosed("part![", part.to_vec(), "],"));
        let facts = without_majors(&enclosed("&[", parts, "]"));
        enclosed(&format!("({}, {{", major.unwrap_or(0)), [format!("use gpu_ffi::{module}::*;"), facts], "}),")
    };
    let majors: Vec<_> =
        if api.majors().is_empty() { vec![None] } else { api.majors().into_iter().map(Some).collect() };
    enclosed("&[", majors.into_iter().map(table), "]")
}

/// Within one major, C's name for each item is enough.
pub fn without_majors(text: &str) -> String {
    static MAJOR: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?-u:\b)v[0-9]+::").expect("it is valid"));
    MAJOR.replace_all(text, "").into_owned()
}

fn facts(api: &Bindings, major: Option<u32>) -> Vec<String> {
    let mut lines: Vec<_> = integers(api).map(|name| format!("integer!({name}),")).collect();
    let releases: Vec<_> =
        (0..api.releases.len()).filter(|&index| major.is_none_or(|major| api.releases[index].cuda == major)).collect();
    let is_declared = |name: &str| releases.iter().any(|&index| api.releases[index].declares(name));
    let in_any_release =
        |paths: &dyn Fn(usize) -> Vec<String>| releases.iter().copied().flat_map(paths).collect::<BTreeSet<_>>();
    let by_value = api.passed_by_value();
    for (name, entry) in api.types.iter().filter(|(name, _)| is_declared(name)) {
        let mut add = |fact: String| lines.push(format!("{}{fact},", gate(&entry.history)));
        match &entry.def.kind {
            Kind::Alias(ty) => {
                in_any_release(&|release| alias_paths(api, name, release))
                    .iter()
                    .for_each(|path| add(format!("alias!({path})")));
                if api.canonical(ty).range().is_some() {
                    add(format!("integer!({name})"));
                }
            }
            Kind::Enum { .. } => add(format!("record!({name})")),
            Kind::Record(record) => {
                in_any_release(&|release| record_paths(api, name, release))
                    .iter()
                    .for_each(|path| add(format!("record!({path})")));
                if by_value.contains(name) {
                    add(format!("round_trip!({name})"));
                }
                for bits in &record.bit_fields {
                    add(format!("bits!({name}, {}, set_{})", ident(&bits.name), bits.name));
                }
                for field in reachable(record) {
                    let form = if record.is_field(&field.name) { "field" } else { "accessor" };
                    add(format!("{form}!({name}, {})", ident(&field.name)));
                }
            }
            Kind::Opaque => {}
        }
    }
    for (name, entry) in api.constants.iter().filter(|(name, _)| is_declared(name)) {
        let form = match entry.def.value {
            Value::Exported => "data",
            _ if api.is_enum(&entry.def.ty) => "enumerator",
            _ => "value",
        };
        let paths = in_any_release(&|release| constant_paths(api, name, release));
        lines.extend(paths.iter().map(|path| format!("{}{form}!({path}),", gate(&entry.history))));
    }
    for (name, entry) in &api.initialisers {
        for member in entry.def.members.keys() {
            let field = api.kind(&entry.def.record).and_then(|kind| kind.record()?.field(member));
            let form = if field.is_some_and(|field| api.is_enum(&field.ty)) { "enumerator" } else { "value" };
            lines.push(format!("{form}!({name}.{}),", ident(member)));
        }
    }
    let trials =
        releases.last().into_iter().flat_map(|&index| api.releases[index].by_hand.values().flat_map(|item| &item.def));
    lines.extend(trials.map(|trial| format!("value!({}),", trial.rust)));
    for (name, entry) in api.functions.iter().filter(|(name, _)| is_declared(name)) {
        let pointer = if major.is_some() { format!("PFN_{}", plain(name)) } else { api.path("PFN_", name) };
        lines.push(format!("{}function!({name}, {pointer}),", gate(&entry.history)));
    }
    for (name, entry) in &api.inlines {
        lines.push(format!("inline!({name}({})),", joined(entry.def.signature.params.iter().map(|_| "_"))));
    }
    lines
}

pub fn integers(api: &Bindings) -> impl Iterator<Item = &'static str> {
    let everywhere =
        PRIMITIVES.iter().map(|primitive| primitive.0).filter(|name| Type::Primitive(name).range().is_some());
    everywhere.chain(api.uses_wide_characters().then_some("wchar_t"))
}

/// The members that Rust code can reach with their C type.
pub fn reachable(record: &Record) -> impl Iterator<Item = &Field> {
    record
        .slots
        .iter()
        .flat_map(|slot| slot.iter().filter(|field| slot.len() == 1 && !field.spelling.is_empty() || !field.hidden))
}

/// The Rust paths that must have that release's layout of a record.
pub fn record_paths(api: &Bindings, name: &str, release: usize) -> Vec<String> {
    let Some(split) = api.split_of(name) else { return vec![name.to_owned()] };
    let Some(align) = split.align_in(&api.releases[release]) else { return Vec::new() };
    let in_its_module = format!("{}::{name}", api.version(release).module());
    [in_its_module].into_iter().chain((align == split.root).then(|| name.to_owned())).collect()
}

/// The Rust paths that must agree with what that release says of a typedef.
pub fn alias_paths(api: &Bindings, name: &str, release: usize) -> Vec<String> {
    match api.repointed.get(name) {
        Some(meanings) if api.rules.majors.is_some() => {
            if_it_lasts_the_major(api, name, release, meanings.later.iter().map(|meaning| meaning.from))
        }
        Some(meanings) => {
            paths(api, name, meanings.in_release(release).map(|meaning| meaning.from), meanings.first.from)
        }
        None => vec![name.to_owned()],
    }
}

/// The Rust paths that must agree with what that release says of a constant.
pub fn constant_paths(api: &Bindings, name: &str, release: usize) -> Vec<String> {
    match &api.values(name)[..] {
        [_, later @ ..] if api.rules.majors.is_some() => {
            if_it_lasts_the_major(api, name, release, later.iter().map(|value| value.from))
        }
        values @ [_, .., newest] => {
            paths(api, name, values.iter().map(|value| value.from).filter(|&from| from <= release).max(), newest.from)
        }
        _ => vec![name.to_owned()],
    }
}

/// A major's module has only the newest meaning within that major. `changes` are the releases that gave a new one.
fn if_it_lasts_the_major(
    api: &Bindings,
    name: &str,
    release: usize,
    mut changes: impl Iterator<Item = usize>,
) -> Vec<String> {
    let changes_again = changes.any(|from| from > release && api.releases[from].cuda == api.releases[release].cuda);
    if changes_again { Vec::new() } else { vec![name.to_owned()] }
}

/// The name in the module of the release that gave it its meaning, and at the root if that has the same.
fn paths(api: &Bindings, name: &str, meaning_from: Option<usize>, root_from: usize) -> Vec<String> {
    let module = meaning_from
        .filter(|_| api.rules.release_modules)
        .map(|release| format!("{}::{name}", api.version(release).module()));
    module.into_iter().chain((meaning_from == Some(root_from)).then(|| name.to_owned())).collect()
}

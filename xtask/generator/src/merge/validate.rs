//! Checks that each name in the rules is one that the headers have, so that a slip changes nothing in silence.

use super::Bindings;
use crate::model::{Kind, Signature, Type};
use pins::config::{Answer, Pattern, VersionForm};

pub fn problems_with_rules(api: &Bindings) -> Vec<String> {
    let problems = [patterns(api), included(api), versions(api), types(api), library(api)];
    let problems = problems.into_iter().chain([api.problems_with_answers(), api.problems_with_guidance()]);
    problems.flatten().map(|problem| format!("{}: {problem}", api.rules.file())).collect()
}

fn patterns(api: &Bindings) -> Vec<String> {
    let rules = api.rules;
    let of_kind = |wanted: fn(&Kind) -> bool| -> Vec<&String> {
        api.types.iter().filter(|(_, entry)| wanted(&entry.def.kind)).map(|(name, _)| name).collect()
    };
    let (enums, structs) = (of_kind(|kind| matches!(kind, Kind::Enum { .. })), of_kind(|kind| kind.record().is_some()));
    let (items, functions): (Vec<_>, Vec<_>) =
        (api.types.keys().chain(api.constants.keys()).collect(), api.functions.keys().collect());
    let wanted: Vec<(&str, Option<&Pattern>, &[&String])> = vec![
        ("borrow", rules.borrow.as_ref(), &items),
        ("pointers", rules.pointers.as_ref(), &items),
        ("enums.flags", rules.enums.flags.as_ref(), &enums),
        ("enums.sized", rules.enums.sized.as_ref(), &enums),
        ("attributes.enums", rules.attributes.as_ref().map(|rules| &rules.enums), &enums),
        ("structs.complete", rules.structs.complete.as_ref(), &structs),
        ("structs.eq", rules.structs.eq.as_ref(), &structs),
        ("majors.counts", rules.majors.as_ref().and_then(|rules| rules.counts.as_ref()), &items),
        ("majors.in_arrays", rules.majors.as_ref().and_then(|rules| rules.in_arrays.as_ref()), &structs),
        ("majors.imported", rules.majors.as_ref().and_then(|rules| rules.imported.as_ref()), &items),
        (
            "majors.exported_undeclared",
            rules.majors.as_ref().and_then(|rules| rules.exported_undeclared.as_ref()),
            &functions,
        ),
        ("vectors.names", rules.vectors.as_ref().map(|rules| &rules.names), &structs),
        ("queries.groups", rules.queries.as_ref().map(|rules| &rules.groups), &items),
        ("extensions.functions", rules.extensions.as_ref().map(|rules| &rules.functions), &functions),
    ];
    let unmatched = wanted.into_iter().filter_map(|(key, pattern, names)| {
        let pattern = pattern.filter(|pattern| !names.iter().any(|name| pattern.matches(name)))?;
        Some(format!("{key} = '{}' matches nothing", pattern.text))
    });
    unmatched.collect()
}

fn included(api: &Bindings) -> Vec<String> {
    let is_read =
        |header: &&String| api.releases.iter().flat_map(|release| &release.sources).any(|file| file.ends_with(header));
    let unread = api.rules.included.iter().chain(&api.rules.later_headers).filter(|header| !is_read(header));
    unread.map(|header| format!("it lists {header:?}, which no release includes")).collect()
}

fn versions(api: &Bindings) -> Vec<String> {
    let Some(name) = &api.rules.version_macro else { return Vec::new() };
    let (mut problems, mut earlier) = (Vec::new(), None);
    for release in &api.releases {
        let version = release.version;
        let Some(number) = release.constants.get(name).and_then(|item| item.def.value.integer()) else {
            return vec![format!("version_macro = {name:?} is no number in the headers of {version}")];
        };
        let fits = api.rules.version_steps.is_none_or(|[major, minor]| {
            let [major, minor] = [major, minor].map(i128::from);
            (number / major, number % major / minor) == (version.major.into(), version.minor.into())
        });
        // Two updates of one release may have the same number.
        if !fits || earlier > Some(number) || earlier == Some(number) && version.update == 0 {
            problems.push(format!(
                "{name} is {number} in what is pinned as {version}. \
                 Check version_macro and version_steps, and that the packages are those of {version}"
            ));
        }
        earlier = Some(number);
    }
    problems
}

/// The types that the rules name.
fn types(api: &Bindings) -> Vec<String> {
    let rules = api.rules;
    let constants = rules.constants.types.entries().map(|(_, rule)| ("a type of [constants.types]", &rule.r#type));
    let headings = rules.constants.headings.entries().map(|(_, rule)| ("a type of [constants.headings]", &rule.r#type));
    let named = constants.chain(headings).chain(rules.status.iter().map(|status| ("status", status)));
    let unknown = named.filter(|(_, ty)| matches!(Type::from_name(ty), Type::Named(_)) && api.kind(ty).is_none());
    unknown.map(|(key, ty)| format!("{key} = {ty:?} is no type of the headers")).collect()
}

fn library(api: &Bindings) -> Vec<String> {
    let Some(library) = &api.rules.library else { return Vec::new() };
    let mut problems = Vec::new();
    let refusals = api.rules.absent.entries().filter_map(|(_, answer)| match answer {
        Answer::WriteName(status) => Some(("write_name", status)),
        _ => None,
    });
    for (key, status) in
        [("no_library", &library.no_library), ("no_symbol", &library.no_symbol)].into_iter().chain(refusals)
    {
        let constant = api.constants.get(status).map(|entry| &entry.def);
        if !constant.is_some_and(|constant| {
            api.status_code() == Some(api.canonical(&constant.ty)) && constant.value.integer() != Some(0)
        }) {
            problems.push(format!("{key} = {status:?} is no error of the status type"));
        }
    }
    let version = library.version.as_ref().map(|call| ("version.function", &*call.function));
    let entry_point = api.rules.row().map(|row| ("its row's entry_point", row.names.entry_point));
    for (key, function) in version.into_iter().chain(entry_point) {
        if !api.releases.iter().all(|release| release.functions.contains_key(function)) {
            problems.push(format!("{key} = {function:?} is not a symbol of every release"));
        }
    }
    if let Some(call) = &library.version
        && api.functions.get(&call.function).is_some_and(|entry| !has_form(api, &entry.def, call.form))
    {
        problems.push(format!("version.form = {:?} does not fit the arguments of {}", call.form, call.function));
    }
    let Some(row) = api.rules.row() else { return problems };
    let function = |name: &str| api.functions.get(name).map(|entry| &entry.def);
    let returns_a_size = Signature { params: Vec::new(), returns: Type::Primitive("usize") };
    let asked = [
        ("its row's accepts.function", row.accepts.as_ref().map(|accepts| accepts.function)),
        ("its row's built_for", row.built_for),
    ];
    for (key, name) in asked.into_iter().filter_map(|(key, name)| Some((key, name?))) {
        if function(name) != Some(&returns_a_size) {
            problems.push(format!("{key} = {name:?} must take nothing and return a size_t"));
        }
    }
    if let Some(name) = row.tells_release
        && !function(name).is_some_and(|function| has_form(api, function, VersionForm::Pair))
    {
        problems.push(format!("its row's tells_release = {name:?} must write a major and a minor"));
    }
    problems
}

/// Whether a function can be called as the form says.
fn has_form(api: &Bindings, function: &Signature, form: VersionForm) -> bool {
    let is_integer = |ty: &Type| api.canonical(ty).range().is_some();
    let is_output = |ty: &Type| matches!(api.canonical(ty), Type::Pointer { constant: false, to } if is_integer(&to));
    let params: Vec<_> = function.params.iter().map(|param| &param.ty).collect();
    match (form, &params[..]) {
        (VersionForm::Returned, []) => is_integer(&function.returns),
        (VersionForm::Written, [number]) => is_output(number) && api.rules.version_steps.is_some(),
        (VersionForm::Pair, [major, minor]) => is_output(major) && is_output(minor),
        (VersionForm::Property, [which, number]) => api.is_enum(which) && is_output(number),
        _ => false,
    }
}

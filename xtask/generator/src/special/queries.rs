//! The types of the answers to OpenCL's queries, from the rules or from a table in a pinned file.

use crate::emit::rust::ty;
use crate::emit::{enclosed, spaced};
use crate::merge::Bindings;
use crate::model::{QueryType, Release, Type};
use crate::parse;
use anyhow::{Context, Result, ensure};
use pins::config::{Queries, Rules};
use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

pub fn read(rules: &Rules, includes: &[PathBuf], release: &mut Release) -> Result<()> {
    let Some(queries) = &rules.queries else { return Ok(()) };
    let source = parse::find(rules, includes, &queries.source)?;
    let text = std::fs::read_to_string(&source).with_context(|| format!("cannot read {}", source.display()))?;
    release.sources.push(source);
    let entries = text.lines().filter_map(|line| match queries.entry.groups(line)?[..] {
        [_, name, ty] => Some((name, ty.replace(' ', ""))),
        _ => None,
    });
    let stated: HashMap<_, _> = entries.collect();
    let is_known = |ty: &QueryType| match Type::from_c(&ty.element) {
        Type::Named(name) => release.types.contains_key(&name),
        _ => true,
    };
    let mut problems = Vec::new();
    for (name, item) in &mut release.constants {
        let is_query = item.def.group.as_ref().is_some_and(|group| queries.groups.matches(group));
        match type_of(queries, name, stated.get(name.as_str()).filter(|_| is_query && !queries.unknown.has(name))) {
            Some(ty) if is_known(&ty) => item.def.query = Some(ty),
            Some(ty) => problems.push(format!(
                "the query {name} has the type {ty}, which the headers lack. Add it to [queries.spellings] or [queries.types]"
            )),
            None if is_query && !queries.unknown.has(name) => {
                problems.push(format!("nothing gives the query {name} a type. Add it to [queries.types] or [queries.unknown]"));
            }
            None => {}
        }
    }
    ensure!(problems.is_empty(), "{}:\n  {}", rules.file(), problems.join("\n  "));
    Ok(())
}

fn type_of(queries: &Queries, name: &str, stated: Option<&String>) -> Option<QueryType> {
    let respelled = || stated.map(|ty| queries.spellings.expand(ty).unwrap_or(ty.clone()));
    let ty = queries.types.get(name).cloned().or_else(respelled)?;
    Some(QueryType { element: ty.trim_end_matches("[]").to_owned(), is_array: ty.ends_with("[]") })
}

/// For each type of answer, the numbers of the queries that have it.
pub fn emit(api: &Bindings) -> Result<String> {
    let (mut by_type, mut first_names) = (BTreeMap::<_, Vec<_>>::new(), HashMap::new());
    for (name, entry) in &api.constants {
        let (Some(answer), Some(number)) = (&entry.def.query, entry.def.value.integer()) else { continue };
        // A query is known by its number, so all the names of a number must agree.
        let (first, first_answer) = *first_names.entry(number).or_insert((name, answer));
        ensure!(
            first_answer == answer,
            "the queries {first} and {name} have one number, and the types {first_answer} and {answer}"
        );
        by_type.entry(answer).or_default().extend((first == name).then(|| format!("{number:#X}, // {name}")));
    }
    let groups = by_type.into_iter().map(|(QueryType { element, is_array }, numbers)| {
        let form = if *is_array { "array_of" } else { "one" };
        // Only the size matters, and an alias or a handle may be behind a feature.
        let sized = match api.canonical(&Type::from_c(element)) {
            Type::Pointer { .. } => "*mut c_void".into(),
            other => ty(&other),
        };
        enclosed(&format!("{form}::<{sized}>({element:?}) for ["), numbers, "]")
    });
    Ok(spaced("queries!", groups))
}

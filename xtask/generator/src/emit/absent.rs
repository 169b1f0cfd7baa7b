//! What answers a call that cannot be made: the code, its rustdoc and its test.

use super::rust::ident;
use super::{block, joined};
use crate::merge::Bindings;
use crate::model::{Param, Signature, Value};
use anyhow::{Context, Result};
use pins::config::{Answer, LibraryRules};
use std::collections::BTreeSet;

/// What `#[symbol]` says of an answer: functions of the module `absent`, with their arguments.
pub fn values(api: &Bindings, name: &str, of: &Signature, answer: &Answer) -> Result<Vec<String>> {
    let find = |what: &str, is_it: &dyn Fn(&Param) -> bool| {
        let found = of.params.iter().find(|param| is_it(param)).map(|param| ident(&param.name));
        found.with_context(|| format!("the answer that [absent] gives {name} needs {what} among its parameters"))
    };
    let status = || find("a status", &|param| api.is_status(&param.ty));
    let typed = |ty: &str| find(ty, &|param| api.canonical(&param.ty).to_string() == ty);
    let named = |name: &str| find(name, &|param| param.name == name);
    let (otherwise, then) = match answer {
        Answer::Status => return Ok(Vec::new()),
        Answer::Zero => ("zero()".into(), None),
        Answer::MinusOne => ("minus_one()".into(), None),
        Answer::Null => ("null()".into(), None),
        Answer::Nothing => ("nothing()".into(), None),
        Answer::Reason => ("reason()".into(), None),
        Answer::WriteReason => (format!("write_reason({}, {})", typed("*mut c_char")?, typed("usize")?), None),
        Answer::Name => (format!("name({})", status()?), Some(format!("unless_null({})", status()?))),
        Answer::WriteName(refusal) => {
            let arguments = joined([status()?, typed("*mut *const c_char")?, refusal.clone()]);
            (format!("write_name({arguments})"), Some(format!("unless_refused({arguments})")))
        }
        Answer::NullAndStatus(param) => (format!("null_and_status({})", named(param)?), None),
        Answer::StatusAndZero(param) => (format!("status_and_zero({})", named(param)?), None),
    };
    Ok([format!("otherwise = {otherwise}")].into_iter().chain(then.map(|then| format!("then = {then}"))).collect())
}

/// What the function does, as the end of a sentence that starts with "it".
pub fn doc(library: &LibraryRules, answer: &Answer) -> String {
    let LibraryRules { no_library, no_symbol, .. } = library;
    let status = match no_library == no_symbol {
        true => format!("`{no_library}`"),
        false => format!("`{no_library}` with no library, and `{no_symbol}` with one that lacks the function"),
    };
    match answer {
        Answer::Status => format!("returns {status}"),
        Answer::StatusAndZero(param) => format!("sets `{param}` to 0, and returns {status}"),
        Answer::NullAndStatus(param) => format!("returns null, and sets `{param}` to {status}"),
        Answer::Name | Answer::WriteName(_) => "still gives the status's name, and never null".into(),
        Answer::Reason | Answer::WriteReason => "gives a text that says so".into(),
        Answer::Zero => "returns zero".into(),
        Answer::MinusOne => "returns -1".into(),
        Answer::Null => "returns null".into(),
        Answer::Nothing => "does nothing".into(),
    }
}

/// The answers that the module has to define, by their names in the macro `answer!`.
pub fn used(api: &Bindings) -> BTreeSet<&'static str> {
    let names = api.answers().into_values().flat_map(|answer| match answer {
        Answer::Status => &[][..],
        Answer::Name => &["name"],
        Answer::WriteName(_) => &["write_name"],
        Answer::Reason => &["reason"],
        Answer::WriteReason => &["reason", "write_reason"],
        Answer::Zero => &["zero"],
        Answer::MinusOne => &["minus_one"],
        Answer::Null => &["null"],
        Answer::Nothing => &["nothing"],
        Answer::NullAndStatus(_) => &["null_and_status"],
        Answer::StatusAndZero(_) => &["status_and_zero"],
    });
    names.copied().collect()
}

/// Calls every function.
pub fn test(api: &Bindings, library: &LibraryRules) -> String {
    let code = api.status_member().map(|member| format!(".{}", member.name)).unwrap_or_default();
    let lines = api.answers().into_iter().map(|(name, answer)| {
        let params = &api.functions[name].def.params;
        let (function, blanks) = (api.path("", name), joined(params.iter().map(|_| "_")));
        let call = format!("call!({function}({blanks}))");
        match answer {
            Answer::Status | Answer::StatusAndZero(_) => format!("is({call}{code}, {});", library.no_library),
            Answer::WriteName(expected) => format!("is({call}, {expected});"),
            Answer::Name => format!("is(text({call}), {:?});", success(api).unwrap_or_default()),
            Answer::Reason => format!("assert!(text({call}).contains(\"not be loaded\"));"),
            Answer::Zero => format!("assert_zero({call});"),
            Answer::MinusOne => format!("is({call}, -1);"),
            Answer::Null | Answer::NullAndStatus(_) => format!("assert!({call}.is_null());"),
            Answer::Nothing | Answer::WriteReason => format!("{call};"),
        }
    });
    let data = api.constants.iter().filter(|(_, entry)| entry.def.value == Value::Exported);
    block("with_no_library!", lines.chain(data.map(|(name, _)| format!("assert!({name}().is_null());"))))
}

/// The name of the status 0, if the status is an enum.
pub fn success<'a>(api: &'a Bindings) -> Option<&'a str> {
    let mut statuses = api
        .constants
        .iter()
        .filter(|(_, entry)| entry.def.enumerator && api.status_code() == Some(api.canonical(&entry.def.ty)));
    statuses.find(|(_, entry)| entry.def.value.integer() == Some(0)).map(|(name, _)| name.as_str())
}

//! What answers a call that cannot be made: the code, its rustdoc and its test.

use super::rust::ident;
use super::{block, joined};
use crate::config::{Answer, Library};
use crate::merge::Api;
use crate::model::{Param, Signature};
use anyhow::{Context, Result};

/// What `#[export]` says of an answer: functions of the module `absent`, with their arguments.
pub fn values(api: &Api, name: &str, of: &Signature, answer: &Answer) -> Result<Vec<String>> {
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
        Answer::Value(constant) => (format!("value({constant})"), None),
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
pub fn doc(library: &Library, answer: &Answer) -> String {
    let Library { no_library, no_symbol, .. } = library;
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
        Answer::Value(constant) => format!("returns `{constant}`"),
        Answer::Null => "returns null".into(),
        Answer::Nothing => "does nothing".into(),
    }
}

/// Calls each function that has an answer of its own, and one that has the usual answer.
pub fn test(api: &Api, library: &Library) -> Result<String> {
    let answers = api.answers()?;
    let usual = answers.iter().find(|(_, answer)| **answer == Answer::Status).map(|(name, _)| name);
    let mut lines = Vec::new();
    for (name, answer) in &answers {
        let arguments = joined(api.functions[*name].def.params.iter().map(|_| "zero()"));
        let call = format!("{}({arguments})", api.path("", name));
        lines.push(match answer {
            Answer::Status if Some(name) != usual => continue,
            Answer::Status | Answer::StatusAndZero(_) => format!("assert_eq!({call}, {});", library.no_library),
            Answer::WriteName(expected) | Answer::Value(expected) => format!("assert_eq!({call}, {expected});"),
            Answer::Name => format!("assert_eq!(text({call}), {:?});", success(api).unwrap_or_default()),
            Answer::Reason => format!("assert!(text({call}).contains(\"not be loaded\"));"),
            Answer::Zero => format!("assert_zero({call});"),
            Answer::Null | Answer::NullAndStatus(_) => format!("assert!({call}.is_null());"),
            Answer::Nothing | Answer::WriteReason => format!("{call};"),
        });
    }
    Ok(block("with_no_library!", lines))
}

/// The name of the status 0, if the status is an enum.
pub fn success<'a>(api: &'a Api) -> Option<&'a str> {
    let mut statuses = api.constants.iter().filter(|(_, entry)| entry.def.enumerator && api.is_status(&entry.def.ty));
    statuses.find(|(_, entry)| entry.def.value.integer() == Some(0)).map(|(name, _)| name.as_str())
}

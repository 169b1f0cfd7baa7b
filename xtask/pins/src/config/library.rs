//! The part of the rules that is about an API's library: what answers in its absence, and what tests expect of it.

use super::{Pattern, Table};
use serde::Deserialize;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LibraryRules {
    /// As messages name it.
    pub name: String,
    /// The statuses of a call that cannot be made.
    pub no_library: String,
    pub no_symbol: String,
    pub version: Option<VersionCall>,
    /// For a library of the toolkit, the files of its wheels that are pinned for the tests, without `.so` and a version.
    pub pinned: Option<Pattern>,
    /// The libraries that its file names and that are not opened with it, with the reason.
    #[serde(default)]
    pub unopened: Table<String>,
    /// Whether most processes have no such library, and call it all the same.
    #[serde(default)]
    pub optional: bool,
    /// What a header declares and its library does not export, with the reason.
    #[serde(default)]
    pub unexported: Table<String>,
    /// The headers of its wheel that declare exports which we do not bind, with the reason.
    #[serde(default)]
    pub unbound: Table<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct VersionCall {
    pub function: String,
    pub form: VersionForm,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum VersionForm {
    /// `number = f()`
    Returned,
    /// `f(&number)`
    Written,
    /// `f(&major, &minor)`
    Pair,
    /// `f(0, &major)`, `f(1, &minor)` and `f(2, &patch)`
    Property,
}

/// What a function does when it cannot be called. One that returns the status needs no entry.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Answer {
    Status,
    /// Returns the name of the status that it is given.
    Name,
    /// Writes that name through its pointer, and returns this status if it knows none.
    WriteName(String),
    /// Returns a text that says why.
    Reason,
    /// Copies that text to its buffer, whose size follows it.
    WriteReason,
    /// Returns a number, an enum or a struct that is all zeroes.
    Zero,
    MinusOne,
    Null,
    Nothing,
    /// Returns null, and writes the status through this parameter.
    NullAndStatus(String),
    /// Returns the status, and writes 0 through this parameter.
    StatusAndZero(String),
}

impl LibraryRules {
    /// Whether a file of a wheel is this library, or one of its parts.
    pub fn owns(&self, file_name: &str) -> bool {
        self.pinned.as_ref().zip(file_name.split_once(".so")).is_some_and(|(pinned, (stem, _))| pinned.matches(stem))
    }
}

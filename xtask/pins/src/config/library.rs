//! The part of the rules that says how a library is found, and what answers in its absence.

use super::{Pattern, Table};
use crate::version::Version;
use indexmap::IndexMap;
use serde::Deserialize;
use std::collections::BTreeMap;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LibraryRules {
    /// As messages name it.
    pub name: String,
    /// An export by which the library is known.
    pub entry_point: String,
    /// For one that no header declares, a header that names it in quotes.
    pub entry_point_in: Option<String>,
    /// What an error tells the user to do, as the start of a sentence.
    pub advice: String,
    /// The statuses of a call that cannot be made.
    pub no_library: String,
    pub no_symbol: String,
    pub version: Option<VersionCall>,
    /// The names of a library of the toolkit, newest first.
    #[serde(default)]
    pub files: Vec<FileName>,
    /// The names of one that comes with the driver. With neither, the module's own search.rs finds it.
    pub with_the_driver: Option<DriverFile>,
    /// By CUDA major.
    #[serde(default)]
    pub wheels: BTreeMap<u32, String>,
    #[serde(default)]
    pub wheel_folders: Vec<String>,
    /// A folder beside an installation's libraries, which has this one in a `lib64` or `bin` of its own.
    pub own_tree: Option<String>,
    /// Folders that it may have below any folder of libraries.
    #[serde(default)]
    pub subfolders: Vec<String>,
    #[serde(default)]
    pub homes: Vec<String>,
    pub program_files: Option<String>,
    #[serde(default)]
    pub needs: Vec<Need>,
    /// The search's `Description` explains these five.
    #[serde(default)]
    pub foresees: Vec<String>,
    #[serde(default)]
    pub follows_the_process: bool,
    pub oldest_entry_point: Option<String>,
    pub tells_release: Option<String>,
    pub built_for: Option<String>,
    /// The libraries that its file names and that are not opened with it, with the reason.
    #[serde(default)]
    pub unopened: Table<String>,
    /// Which CUDA release each of its own versions came with.
    #[serde(default)]
    pub releases: Releases,
    pub accepts: Option<Accepts>,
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

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FileName {
    #[serde(default)]
    pub linux: String,
    #[serde(default)]
    pub windows: String,
    pub cuda: NameTells,
}

/// The loader's enum of this name explains each.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NameTells {
    Any,
    Unpinned,
    Refused,
    #[serde(untagged)]
    Major(u32),
    #[serde(untagged)]
    Majors(Vec<u32>),
}

impl NameTells {
    /// Those that it names.
    pub fn majors(&self) -> &[u32] {
        match self {
            Self::Major(major) => std::slice::from_ref(major),
            Self::Majors(majors) => majors,
            _ => &[],
        }
    }
}

/// The loader's `Versions` explains each.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Releases {
    Same,
    None,
    #[serde(untagged)]
    ByVersion(IndexMap<String, Version>),
}

impl Default for Releases {
    fn default() -> Self {
        Self::ByVersion(IndexMap::new())
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DriverFile {
    pub linux: String,
    pub windows: String,
}

/// What has to be opened with a library.
#[derive(Debug, Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "{ part, windows, by } or { library, linked, from, opened_from, for_output, any_release }"
)]
pub enum Need {
    /// A file in its own folder. In the names, `*` is any text and `{cuda}` the CUDA major.
    Part {
        part: String,
        #[serde(default)]
        windows: String,
        by: NeededBy,
    },
    /// Another API's library.
    Library {
        library: String,
        #[serde(default)]
        linked: bool,
        /// The first CUDA major whose library needs it.
        #[serde(default)]
        from: u32,
        /// The first CUDA major whose library is no longer linked to it.
        opened_from: Option<u32>,
        /// Whether the library never opens it, and the program gives it what the library has made.
        #[serde(default)]
        for_output: bool,
        /// Whether an older release of the major does as well.
        #[serde(default)]
        any_release: bool,
    },
}

/// The loader's `PartNames` explains each.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub enum NeededBy {
    #[serde(rename = "all calls")]
    AllCalls,
    #[serde(rename = "some calls")]
    SomeCalls,
    #[serde(rename = "some releases")]
    SomeReleases,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Accepts {
    pub function: String,
    pub from: usize,
    pub below: usize,
    pub why: String,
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
    /// Returns this constant.
    Value(String),
    MinusOne,
    Null,
    Nothing,
    /// Returns null, and writes the status through this parameter.
    NullAndStatus(String),
    /// Returns the status, and writes 0 through this parameter.
    StatusAndZero(String),
}

impl LibraryRules {
    /// Whether a file of a wheel is this library, or one that it opens.
    pub fn owns(&self, file_name: &str) -> bool {
        self.is_named(file_name) || self.parts().any(|(part, _)| part_matches(part, file_name))
    }

    /// Linux's names.
    pub fn parts(&self) -> impl Iterator<Item = (&str, NeededBy)> {
        self.needs.iter().filter_map(|need| match need {
            Need::Part { part, by, .. } => Some((part.as_str(), *by)),
            Need::Library { .. } => None,
        })
    }

    /// The other APIs whose libraries are opened with it.
    pub fn needed_libraries(&self) -> impl Iterator<Item = &str> {
        self.needs.iter().filter_map(|need| match need {
            Need::Library { library, for_output: false, .. } => Some(library.as_str()),
            _ => None,
        })
    }

    /// Every other API that these rules name.
    pub fn other_libraries(&self) -> impl Iterator<Item = &str> {
        let needs = self.needs.iter().filter_map(|need| match need {
            Need::Library { library, .. } => Some(library),
            Need::Part { .. } => None,
        });
        needs.chain(&self.foresees).map(String::as_str)
    }

    pub fn is_named(&self, file_name: &str) -> bool {
        self.files.iter().any(|file| file.linux == file_name)
    }
}

pub fn part_matches(part: &str, file_name: &str) -> bool {
    let pattern = regex::escape(&part.replace("{cuda}", "*")).replace(r"\*", ".*");
    Pattern::new(&pattern).is_ok_and(|pattern| pattern.matches(file_name))
}

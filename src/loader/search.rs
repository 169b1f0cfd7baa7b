//! Turns an API's list of places into the files to try. The lists are plain data, so those of
//! every system can be tested on any.

// No one API on one system uses every kind of place.
#![allow(dead_code)]

use super::system;
use std::ffi::{OsStr, OsString};

/// Where a library may be. In each text, `#` stands for what the API fills in, such as a major version.
pub(crate) enum Place {
    /// A copy that the process has already loaded.
    Loaded(&'static str),
    /// A name for the system's loader, or an absolute path.
    At(&'static str),
    /// Windows's System32 alone.
    System32(&'static str),
    /// A path below the folder that a variable names.
    Under(&'static str, &'static str),
    /// A path below each folder of Windows's `PATH`.
    OnPath(&'static str),
}

pub(crate) struct Candidate {
    pub path: OsString,
    pub open: Open,
}

pub(crate) enum Open {
    Loaded,
    System32,
    /// By its path, or through the system's loader if it has no folder.
    Chosen,
}

/// What a search reads from the machine.
pub(crate) struct Host {
    pub read_variable: fn(&str) -> Option<OsString>,
    pub read_folder: fn(&OsStr) -> Vec<String>,
}

impl Host {
    pub fn real() -> Self {
        Self { read_variable: real_variable, read_folder: real_folder }
    }

    pub fn variable(&self, name: &str) -> Option<OsString> {
        (self.read_variable)(name).filter(|value| !value.is_empty())
    }

    pub fn expand(&self, places: &[Place], fill: &str, found: &mut Vec<Candidate>) {
        for place in places {
            let (Place::Loaded(text)
            | Place::At(text)
            | Place::System32(text)
            | Place::Under(_, text)
            | Place::OnPath(text)) = place;
            let text = text.replace('#', fill);
            match place {
                Place::Loaded(_) => found.push(Candidate { path: text.into(), open: Open::Loaded }),
                Place::System32(_) => found.push(Candidate { path: text.into(), open: Open::System32 }),
                Place::At(_) => self.add(OsString::new(), &text, found),
                Place::Under(variable, _) => self.add_under(self.variable(variable).unwrap_or_default(), &text, found),
                Place::OnPath(_) if cfg!(any(windows, test)) => {
                    for folder in self.variable("PATH").unwrap_or_default().to_string_lossy().split(';') {
                        self.add_under(folder.trim_matches('"').into(), &text, found);
                    }
                }
                Place::OnPath(_) => {}
            }
        }
    }

    /// A relative folder would depend on the working folder, so it counts as none.
    fn add_under(&self, folder: OsString, rest: &str, found: &mut Vec<Candidate>) {
        let absolute = match folder.as_encoded_bytes() {
            [b'/', ..] => rest.starts_with('/'),
            [_, b':', b'\\' | b'/', ..] | [b'\\', b'\\', ..] => rest.starts_with('\\'),
            _ => false,
        };
        if absolute {
            self.add(folder, rest, found);
        }
    }

    /// One folder's name in `rest` may end in `*`. Its matches come highest version first.
    fn add(&self, mut path: OsString, rest: &str, found: &mut Vec<Candidate>) {
        let Some((before, after)) = rest.split_once('*') else {
            path.push(rest);
            return found.push(Candidate { path, open: Open::Chosen });
        };
        let (parent, prefix) =
            before.split_at(before.bytes().rposition(|byte| matches!(byte, b'/' | b'\\')).map_or(0, |at| at + 1));
        path.push(parent);
        let first = found.len();
        for name in (self.read_folder)(&path).iter().filter(|name| name.starts_with(prefix)) {
            let mut path = path.clone();
            path.push(name);
            path.push(after);
            // With the length first, 12.10 comes before 12.9.
            let higher =
                found[first..].iter().filter(|other| (other.path.len(), &other.path) > (path.len(), &path)).count();
            found.insert(first + higher, Candidate { path, open: Open::Chosen });
        }
    }
}

fn real_variable(name: &str) -> Option<OsString> {
    std::env::var_os(name).filter(|_| !system::is_privileged())
}

fn real_folder(folder: &OsStr) -> Vec<String> {
    let mut names = Vec::new();
    if let Ok(mut entries) = std::fs::read_dir(folder) {
        while let Some(Ok(entry)) = entries.next() {
            if let Ok(name) = entry.file_name().into_string() {
                names.push(name);
            }
        }
    }
    names
}

#[cfg(test)]
impl Host {
    /// A machine with no variables and no folders.
    pub const BARE: Self = Self { read_variable: |_| None, read_folder: |_| Vec::new() };

    pub fn candidates(&self, places: &[Place], fill: &str) -> Vec<String> {
        let mut found = Vec::new();
        self.expand(places, fill, &mut found);
        found.iter().map(Candidate::describe).collect()
    }
}

#[cfg(test)]
impl Candidate {
    pub fn describe(&self) -> String {
        let how = match self.open {
            Open::Loaded => "loaded ",
            Open::System32 => "System32 ",
            Open::Chosen => "",
        };
        format!("{how}{}", self.path.to_string_lossy())
    }
}

//! Turns an API's list of places into the files to try. The lists are plain text, so those of
//! every system can be tested on any, and they cost a program no relocations.
//!
//! A list has one place on each line:
//!
//! | Form | Meaning |
//! |---|---|
//! | `name` | a name for the system's loader, or an absolute path |
//! | `$VARIABLE/rest` | a path below the variable's folder; for `$PATH`, below each of Windows's |
//! | `loaded name` | a copy that the process has already loaded |
//! | `System32 name` | Windows's System32 alone |
//!
//! `#` stands for what the API fills in, such as a major version. One folder's name may end in `*`.

use super::system;
use std::ffi::{OsStr, OsString};

pub(crate) struct Candidate {
    pub path: OsString,
    pub open: Open,
}

#[derive(Clone, Copy)]
pub(crate) enum Open {
    Loaded,
    System32,
    /// By its path, or through the system's loader if it has no folder.
    Chosen,
}

/// Gets each name in a folder.
pub(crate) type Visit<'a> = &'a mut dyn FnMut(&[u8]);

/// What a search reads from the machine.
pub(crate) struct Host {
    pub read_variable: fn(&OsStr) -> Option<OsString>,
    pub read_folder: fn(&OsStr, Visit),
}

impl Host {
    pub const REAL: Self = Self {
        read_variable: |name| if system::is_privileged() { None } else { std::env::var_os(name) },
        read_folder: system::read_folder,
    };

    pub fn variable(&self, name: &OsStr) -> Option<OsString> {
        (self.read_variable)(name).filter(|value| !value.is_empty())
    }

    #[inline(never)]
    pub fn expand(&self, places: &str, fill: &[u8], found: &mut Vec<Candidate>) {
        for line in places.as_bytes().split(|&byte| byte == b'\n').filter(|line| !line.is_empty()) {
            let mut place = Vec::new();
            for byte in line {
                append(&mut place, if *byte == b'#' { fill } else { core::slice::from_ref(byte) });
            }
            if let Some(name) = place.strip_prefix(b"loaded ") {
                insert(found, found.len(), join(&[name]), Open::Loaded);
            } else if let Some(name) = place.strip_prefix(b"System32 ").filter(|_| cfg!(any(windows, test))) {
                insert(found, found.len(), join(&[name]), Open::System32);
            } else if let Some(text) = place.strip_prefix(b"$") {
                let (name, rest) = text.split_at(text.iter().position(is_separator).unwrap_or(0));
                let value = self.variable(&join(&[name])).unwrap_or_default();
                if cfg!(any(windows, test)) && name == b"PATH" {
                    for folder in value.to_string_lossy().split(';') {
                        self.add_under(folder.trim_matches('"').as_bytes(), rest, found);
                    }
                } else {
                    self.add_under(value.as_encoded_bytes(), rest, found);
                }
            } else {
                self.add(&[], &place, found);
            }
        }
    }

    /// A relative folder would depend on the working folder, so it counts as none.
    fn add_under(&self, folder: &[u8], rest: &[u8], found: &mut Vec<Candidate>) {
        if let ([b'/', ..], [b'/', ..]) | ([_, b':', b'\\' | b'/', ..] | [b'\\', b'\\', ..], [b'\\', ..]) =
            (folder, rest)
        {
            self.add(folder, rest, found);
        }
    }

    /// The matches of a `*` come highest version first.
    #[inline(never)]
    fn add(&self, folder: &[u8], rest: &[u8], found: &mut Vec<Candidate>) {
        let first = found.len();
        let Some(star) = rest.iter().position(|&byte| byte == b'*') else {
            return insert(found, first, join(&[folder, rest]), Open::Chosen);
        };
        let (parent, prefix) =
            rest[..star].split_at(rest[..star].iter().rposition(is_separator).map_or(0, |at| at + 1));
        (self.read_folder)(&join(&[folder, parent]), &mut |name| {
            if name.starts_with(prefix) && name.is_ascii() {
                let path = join(&[folder, parent, name, &rest[star + 1..]]);
                // With the length first, 12.10 comes before 12.9.
                let is_higher = |other: &&Candidate| (other.path.len(), &other.path) > (path.len(), &path);
                insert(found, first + found.iter().skip(first).take_while(is_higher).count(), path, Open::Chosen);
            }
        });
    }
}

fn is_separator(byte: &u8) -> bool {
    matches!(byte, b'/' | b'\\')
}

// These three are out of line because each inlined growth of a vector adds to every program.

#[inline(never)]
fn append(to: &mut Vec<u8>, bytes: &[u8]) {
    to.extend_from_slice(bytes);
}

#[inline(never)]
fn insert(found: &mut Vec<Candidate>, at: usize, path: OsString, open: Open) {
    found.insert(at, Candidate { path, open });
}

#[inline(never)]
fn join(parts: &[&[u8]]) -> OsString {
    let mut joined = Vec::new();
    parts.iter().for_each(|part| append(&mut joined, part));
    // SAFETY: each part in this file is ASCII, UTF-8, or the whole of an `OsStr`.
    unsafe { OsString::from_encoded_bytes_unchecked(joined) }
}

#[cfg(test)]
impl Host {
    /// A machine with no variables and no folders.
    pub const BARE: Self = Self { read_variable: |_| None, read_folder: |_, _| {} };

    pub fn candidates(&self, places: &str, fill: &str) -> Vec<String> {
        let mut found = Vec::new();
        self.expand(places, fill.as_bytes(), &mut found);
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

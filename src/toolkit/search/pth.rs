//! The folders that the `.pth` files of a site-packages add to Python's path. No code is run.

use super::text::{lines, MOST_BYTES};
use crate::loader::search::Search;
use crate::loader::system::path_from_bytes;
use crate::nvidia::folders::names_in;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// The folders that a site-packages adds, in Python's order.
pub(super) fn added_folders(search: &mut Search, site: &Path) -> Vec<PathBuf> {
    let mut path = PythonPath { search, folders: Vec::new(), real_paths: BTreeSet::new() };
    path.add_site(site);
    path.folders.into_iter().skip(1).collect()
}

struct PythonPath<'a> {
    search: &'a mut Search,
    folders: Vec<PathBuf>,
    /// Sites may name each other, by any path.
    real_paths: BTreeSet<OsString>,
}

impl PythonPath<'_> {
    fn add_site(&mut self, site: &Path) {
        if !self.add(site) {
            return;
        }
        // Python reads them in the order of their names, and passes over hidden ones.
        let names = names_in(site).into_iter().filter(|name| name.ends_with(".pth") && !name.starts_with('.'));
        for file in BTreeSet::from_iter(names).iter().map(|name| site.join(name)) {
            if file.metadata().is_ok_and(|file| file.len() > MOST_BYTES) {
                self.search.ignore(&file.to_string_lossy(), format!("it has more than {MOST_BYTES} bytes"), false);
            }
            for line in lines(&file).filter(|line| !line.is_empty() && !line.starts_with('#')) {
                if line.starts_with("import ") || line.starts_with("import\t") {
                    added_sites(&line).iter().for_each(|added| self.add_site(added));
                } else {
                    self.add(&site.join(line));
                }
            }
        }
    }

    /// Says whether the folder exists and is new.
    fn add(&mut self, folder: &Path) -> bool {
        let is_new = folder.is_dir() && folder.canonicalize().is_ok_and(|real| self.real_paths.insert(real.into()));
        self.folders.extend(is_new.then(|| folder.into()));
        is_new
    }
}

/// The absolute paths that a line of code gives to `site.addsitedir` as literals, as `uv run --with` writes them.
fn added_sites(mut code: &str) -> Vec<PathBuf> {
    let mut sites = Vec::new();
    while let Some((_, rest)) = code.split_once("addsitedir(") {
        code = rest.trim_start();
        let literal = string_literal(code.strip_prefix("__import__(\"os\").fsdecode(").unwrap_or(code));
        if let Some(site) = literal.map(path_from_bytes).filter(|site| site.is_absolute()) {
            sites.push(site);
        }
    }
    sites
}

/// The value of the Python string or bytes that `code` starts with.
fn string_literal(code: &str) -> Option<Vec<u8>> {
    let is_raw = code.starts_with('r');
    let mut bytes = code.trim_start_matches(['b', 'r']).bytes();
    let quote = bytes.next().filter(|byte| matches!(byte, b'"' | b'\''))?;
    let mut value = Vec::new();
    loop {
        value.push(match bytes.next()? {
            byte if byte == quote => return Some(value),
            b'\\' if !is_raw => match bytes.next()? {
                b'x' => u8::from_str_radix(core::str::from_utf8(&[bytes.next()?, bytes.next()?]).ok()?, 16).ok()?,
                escaped => escaped,
            },
            byte => byte,
        });
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn only_literal_and_absolute_paths_are_taken_from_code() {
        let code = r#"import site; site.addsitedir(__import__("os").fsdecode(b"/caf\xc3\xa9 \"1\"")); site.addsitedir('/b');
            site.addsitedir(r"/c\d"); site.addsitedir("relative"); site.addsitedir(compute("/e")); site.addsitedir("/cut"#;
        assert_eq!(added_sites(code), ["/café \"1\"", "/b", r"/c\d"].map(PathBuf::from));
    }
}

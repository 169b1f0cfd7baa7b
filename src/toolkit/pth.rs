//! The folders that the `.pth` files of a site-packages add to Python's path. No code is run.

use crate::loader::folders::{entries, read_text};
use crate::loader::system::path_from_bytes;
use std::path::{Path, PathBuf};

/// `site`, and then the folders that it adds, in Python's order.
pub(super) fn with_added_folders(site: &Path) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    add_site(site, &mut folders);
    folders
}

fn add_site(site: &Path, folders: &mut Vec<PathBuf>) {
    if !add(site, folders) {
        return;
    }
    let mut files = entries(site, "*.pth");
    files.sort();
    for text in files.iter().filter_map(|file| read_text(file)) {
        for line in text.lines().map(str::trim_end).filter(|line| !line.is_empty() && !line.starts_with('#')) {
            if line.starts_with("import ") || line.starts_with("import\t") {
                added_sites(line).iter().for_each(|added| add_site(added, folders));
            } else {
                add(&site.join(line), folders);
            }
        }
    }
}

/// Says whether the folder exists and is new. Sites may name each other, by any path.
fn add(folder: &Path, folders: &mut Vec<PathBuf>) -> bool {
    let Ok(real) = folder.canonicalize() else { return false };
    let is_new = real.is_dir() && !folders.iter().any(|known| known.canonicalize().is_ok_and(|known| known == real));
    if is_new {
        folders.push(folder.into());
    }
    is_new
}

/// The absolute paths that a line of code gives to `site.addsitedir` as literals, as `uv run --with` writes them.
fn added_sites(code: &str) -> Vec<PathBuf> {
    let arguments = code.split("addsitedir(").skip(1);
    let literals = arguments.map(|argument| argument.trim_start().trim_start_matches("__import__(\"os\").fsdecode("));
    literals.filter_map(string_literal).map(path_from_bytes).filter(|path| path.is_absolute()).collect()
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

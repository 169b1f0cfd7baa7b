//! Listing folders, and reading the names in them.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// The entries whose names match a pattern, highest version first: 3.14, then 3.13, 3.13t and 3.9.
/// A folder that cannot be read has none.
pub(crate) fn entries(folder: &Path, pattern: &str) -> Vec<PathBuf> {
    let listing = folder.read_dir().into_iter().flatten().map_while(Result::ok);
    let mut names = BTreeSet::new();
    for name in listing.filter_map(|entry| entry.file_name().into_string().ok()) {
        if matches(pattern, &name) {
            names.insert((Reverse(version_in(&name)), name));
        }
    }
    names.iter().map(|(_, name)| folder.join(name)).collect()
}

/// Whether a name fits a pattern, in which `*` stands for any text.
pub(crate) fn matches(pattern: &str, name: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == name };
    let Some(tail) = name.strip_prefix(start) else { return false };
    (0..=tail.len()).filter_map(|skipped| tail.get(skipped..)).any(|end| matches(rest, end))
}

/// The last part of a path. No name that a search wants is anything but UTF-8, so others are empty.
pub(crate) fn name_of(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

/// The real file behind a symbolic link, which may lie in another installation. Any other path has none.
pub(crate) fn link_target(path: &Path) -> Option<PathBuf> {
    path.is_symlink().then(|| path.canonicalize().ok())?
}

/// Whether `file` is the library `name`, perhaps with more of its version, as libcublas.so.12.4.5 is libcublas.so.12.
pub(crate) fn is_named(file: &str, name: &str) -> bool {
    if cfg!(windows) {
        return file.eq_ignore_ascii_case(name);
    }
    file.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// The first three numbers, such as 3, 13 and 0 of `python3.13t`. One that is missing is 0.
pub(crate) fn version_in(text: &str) -> [u32; 3] {
    let mut numbers = text.split(|letter: char| !letter.is_ascii_digit()).filter_map(|digits| digits.parse().ok());
    [(); 3].map(|()| numbers.next().unwrap_or(0))
}

/// The bytes of a regular file. Reading anything else, such as a FIFO, could wait for ever.
pub(crate) fn read(file: &Path) -> Option<Vec<u8>> {
    file.is_file().then(|| std::fs::read(file).ok())?
}

/// The text of a regular file, without the mark that some editors put first.
pub(crate) fn read_text(file: &Path) -> Option<String> {
    Some(String::from_utf8_lossy(&read(file)?).trim_start_matches('\u{feff}').to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_higher_patch_release_comes_first() {
        for pair in ["cuda-12.10", "cuda-12.4.10", "cuda-12.4.1", "cuda-12.4"].windows(2) {
            assert!(version_in(pair[0]) > version_in(pair[1]), "{pair:?}");
        }
    }

    #[test]
    fn a_star_stands_for_any_text() {
        let names = ["libcudnn_ops.so.9", "libcudnn_é.so.9.1.0", "libcudnn_ops.so.8", "libcudnn.so.9"];
        assert_eq!(names.map(|name| matches("libcudnn_*.so.9*", name)), [true, true, false, false]);
    }
}

//! Listing folders, and reading the names in them.

use crate::loader::file::name_of;
use std::cmp::Reverse;
use std::path::{Path, PathBuf};

/// The entries whose names match a pattern of ours. Text from a file or a folder's name is never one.
pub(crate) fn entries(folder: &Path, pattern: &str) -> Vec<PathBuf> {
    entries_among(&names_in(folder), folder, &|name| matches(pattern, name))
}

/// A folder that cannot be read has none.
pub(crate) fn names_in(folder: &Path) -> Vec<String> {
    let entries = folder.read_dir().into_iter().flatten().map_while(Result::ok);
    entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
}

/// The wanted entries of a folder that has these names, highest version first: 3.14, then 3.13, 3.13t and 3.9.
pub(crate) fn entries_among(names: &[String], folder: &Path, is_wanted: &dyn Fn(&str) -> bool) -> Vec<PathBuf> {
    let mut wanted: Vec<_> =
        names.iter().filter(|name| is_wanted(name)).map(|name| (Reverse(version_in(name)), name)).collect();
    wanted.sort_unstable();
    wanted.iter().map(|(_, name)| folder.join(name)).collect()
}

/// Whether a name fits a pattern, in which `*` stands for any text.
pub(crate) fn matches(pattern: &str, name: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == name };
    let Some(tail) = name.strip_prefix(start) else { return false };
    (0..=tail.len()).filter_map(|skipped| tail.get(skipped..)).any(|end| matches(rest, end))
}

/// The real file behind a symbolic link, which may lie in another installation. Any other path has none.
pub(crate) fn link_target(path: &Path) -> Option<PathBuf> {
    path.is_symlink().then(|| path.canonicalize().ok())?
}

/// Whether `file` is the library `name`, perhaps with more of its version, as libcublas.so.12.4.5 is libcublas.so.12.
pub(crate) fn is_named(file: &str, name: &str) -> bool {
    if cfg!(windows) {
        return matches(&name.to_ascii_lowercase(), &file.to_ascii_lowercase());
    }
    file.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// The `libcudnn.so` of `libcudnn.so.9`. A name with no `.so` is whole.
pub(crate) fn without_version(name: &str) -> &str {
    name.find(".so").map_or(name, |start| &name[..start + ".so".len()])
}

/// The `9.1.0` of `libcudnn.so.9.1.0`.
pub(crate) fn version_of(file: &Path) -> Option<&str> {
    let name = name_of(file);
    name[without_version(name).len()..].strip_prefix('.')
}

/// The first three numbers, such as 3, 13 and 0 of `python3.13t`. One that is missing is 0.
pub(crate) fn version_in(text: &str) -> [u32; 3] {
    let mut numbers = text.split(|letter: char| !letter.is_ascii_digit()).filter_map(|digits| digits.parse().ok());
    [(); 3].map(|()| numbers.next().unwrap_or(0))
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

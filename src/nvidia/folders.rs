//! Listing folders, and matching the names in them.

use super::versions::version_in;
use crate::loader::file::name_of;
use std::cmp::Reverse;
use std::path::{Path, PathBuf};

/// The paths below `root` that a pattern of ours stands for. Text from a file or a variable is never a pattern.
///
/// A component with a `*` stands for each entry that matches it. Any other is taken as it is, and may not exist.
pub(crate) fn expand(root: &Path, pattern: &str) -> Vec<PathBuf> {
    let mut paths = vec![root.to_path_buf()];
    for component in pattern.split('/').filter(|component| !component.is_empty()) {
        for folder in core::mem::take(&mut paths) {
            match component.contains('*') {
                true => paths.extend(matching(&names_in(&folder), component).iter().map(|name| folder.join(name))),
                false => paths.push(folder.join(component)),
            }
        }
    }
    paths
}

/// The names of a folder's entries. A folder that cannot be read has none.
pub(crate) fn names_in(folder: &Path) -> Vec<String> {
    let Ok(entries) = folder.read_dir() else { return Vec::new() };
    entries.map_while(Result::ok).filter_map(|entry| entry.file_name().into_string().ok()).collect()
}

/// The names that match a pattern, highest version first: 3.14, then 3.13, 3.13t and 3.9.
pub(crate) fn matching<'a>(names: &'a [String], pattern: &str) -> Vec<&'a str> {
    let (mut sorted, key) = (Vec::new(), |name| (Reverse(version_in(name)), name));
    for name in names.iter().filter(|name| matches(pattern, name)) {
        sorted.insert(sorted.iter().filter(|&&earlier| key(earlier) < key(name)).count(), name.as_str());
    }
    sorted
}

/// Whether a name fits a pattern, in which `*` stands for any text.
pub(crate) fn matches(pattern: &str, name: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == name };
    let Some(tail) = name.strip_prefix(start) else { return false };
    (0..=tail.len()).filter_map(|skipped| tail.get(skipped..)).any(|end| matches(rest, end))
}

/// The real file behind a symlink, which may lie in another installation. Any other path has none.
pub(crate) fn symlink_target(path: &Path) -> Option<PathBuf> {
    path.is_symlink().then(|| path.canonicalize().ok())?
}

/// Whether `file` is the library `name`, perhaps with more of its version, as libcublas.so.12.4.5 is libcublas.so.12.
pub(crate) fn is_named(file: &str, name: &str) -> bool {
    if cfg!(windows) {
        return matches(&name.to_ascii_lowercase(), &file.to_ascii_lowercase());
    }
    file.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// The `9.1.0` of `libcudnn.so.9.1.0`.
pub(crate) fn version_of(file: &Path) -> Option<&str> {
    Some(name_of(file).split_once(".so.")?.1)
}

/// The files that match a pattern and belong to a library: those in its folder, and of its version if there are any.
pub(crate) fn files_beside(library: &Path, pattern: &str) -> Vec<PathBuf> {
    // Behind a symlink, as on Debian, are the installation's own folder and the file's full version.
    let real = symlink_target(library).unwrap_or_else(|| library.into());
    let in_folder_of = |file: &Path| {
        let mut files = expand(file.parent().unwrap_or(file), pattern);
        // A file with `.alt` in its name belongs to another build.
        files.retain(|file| file.symlink_metadata().is_ok() && !name_of(file).contains(".alt."));
        files
    };
    let mut files = in_folder_of(&real);
    if files.is_empty() && real != library {
        files = in_folder_of(library);
    }
    let is_of_own_version = |file: &PathBuf| version_of(file) == version_of(&real);
    if files.iter().any(is_of_own_version) {
        files.retain(is_of_own_version);
    }
    files
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_star_stands_for_any_text_and_the_highest_version_comes_first() {
        let names = ["cuda-12.4", "cuda-é-12.10", "cudnn-13", "cuda-12.4.1", "cuda-12.4.10"].map(String::from);
        assert_eq!(super::matching(&names, "cuda-*.*"), ["cuda-é-12.10", "cuda-12.4.10", "cuda-12.4.1", "cuda-12.4"]);
    }
}

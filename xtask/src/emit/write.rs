//! Puts generated files on disk, or says how the disk differs from them.

use super::Files;
use anyhow::{Context, Result};
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

/// The files that are missing or different, and the strays in their folders. Line endings do not count.
pub fn differences(root: &Path, files: &Files) -> Vec<PathBuf> {
    let folders: BTreeSet<_> = files.keys().filter_map(|path| path.parent()).collect();
    let mut paths: BTreeSet<_> = files.keys().cloned().collect();
    for folder in folders {
        let entries = fs::read_dir(root.join(folder)).into_iter().flatten().flatten();
        paths.extend(entries.map(|entry| folder.join(entry.file_name())).filter(|path| is_generated(&root.join(path))));
    }
    let on_disk = |path: &PathBuf| Some(fs::read_to_string(root.join(path)).ok()?.replace("\r\n", "\n"));
    paths.into_iter().filter(|path| on_disk(path).as_ref() != files.get(path)).collect()
}

/// Only a file with the banner is ours to delete.
fn is_generated(path: &Path) -> bool {
    fs::read_to_string(path).is_ok_and(|text| text.starts_with(super::BANNER.trim_end()))
}

/// Returns the paths that changed. Nothing is replaced until all the new contents are on disk.
pub fn write(root: &Path, files: &Files) -> Result<Vec<PathBuf>> {
    let changed = differences(root, files);
    let staging = tempfile::tempdir_in(root).with_context(|| format!("cannot write in {}", root.display()))?;
    let staged = |at: usize| staging.path().join(at.to_string());
    for (at, path) in changed.iter().enumerate() {
        if let Some(text) = files.get(path) {
            fs::write(staged(at), text).with_context(|| format!("cannot write {}", path.display()))?;
        }
    }
    for (at, path) in changed.iter().enumerate() {
        let to = root.join(path);
        let done = match to.parent().filter(|_| files.contains_key(path)) {
            Some(folder) => fs::create_dir_all(folder).and_then(|()| fs::rename(staged(at), &to)),
            None => fs::remove_file(&to),
        };
        done.with_context(|| format!("cannot replace {}", path.display()))?;
    }
    Ok(changed)
}

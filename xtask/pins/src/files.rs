//! Walking folders, and locking a file.

use anyhow::{Context, Result};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

/// Every file in a folder and in those below it, in order.
pub fn files_below(folder: &Path) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    entries.filter(|entry| !entry.file_type().is_dir()).map(walkdir::DirEntry::into_path).collect()
}

/// Waits until no other process has this file locked. The lock ends with the result, or with the process.
pub fn lock(path: &Path) -> Result<File> {
    let take = || -> std::io::Result<File> {
        make_parent(path)?;
        let file = File::create(path)?;
        if file.try_lock().is_err() {
            eprintln!("Waiting for another run that has locked {}", path.display());
            file.lock()?;
        }
        Ok(file)
    };
    take().with_context(|| format!("cannot lock {}", path.display()))
}

pub fn make_parent(path: &Path) -> std::io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))
}

/// Whether a file is Rust that people write.
pub fn is_hand_written(file: &Path) -> bool {
    file.extension() == Some("rs".as_ref()) && !file.iter().any(|part| part == "generated")
}

//! Writes generated files into the checkout, or says how they differ.
//!
//! Each file is replaced in one step, so none is ever half written. If a write fails, the files before it get
//! their old contents back. A run that is killed leaves some files out of date, which the next `regen` mends.
//! No later run undoes anything, because a person may have changed the files since.

use crate::emit::{self, Files};
use anyhow::{Context, Result, ensure};
use pins::files::{lock, make_parent};
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use xtask::project::Project;

/// The file from which each new one is renamed. git ignores its folder.
const STAGED: &str = ".staging/next";

/// The right to change a checkout, which one process has at a time.
pub struct Checkout {
    root: PathBuf,
    _lock: File,
}

pub struct Differences {
    /// Missing, or with other contents. Line endings do not count.
    pub changed: Vec<PathBuf>,
    /// Generated once, and no longer.
    pub stale: Vec<PathBuf>,
}

impl Checkout {
    pub fn lock(project: &Project) -> Result<Self> {
        Ok(Self { root: project.root.clone(), _lock: lock(&project.scratch("lock"))? })
    }

    pub fn differences(&self, files: &Files) -> Differences {
        let on_disk = |path: &Path| Some(fs::read_to_string(self.root.join(path)).ok()?.replace("\r\n", "\n"));
        let changed = files.iter().filter(|(path, text)| on_disk(path) != Some(text.replace("\r\n", "\n")));
        let folders: BTreeSet<_> = files.keys().filter_map(|path| path.parent()).collect();
        let neighbours = folders.into_iter().flat_map(|folder| {
            let entries = fs::read_dir(self.root.join(folder)).into_iter().flatten().flatten();
            entries.map(|entry| folder.join(entry.file_name()))
        });
        // Only a file with the banner is ours to delete.
        let is_ours = |path: &PathBuf| on_disk(path).is_some_and(|text| text.starts_with(emit::BANNER));
        Differences {
            changed: changed.map(|(path, _)| path.clone()).collect(),
            stale: neighbours.filter(|path| !files.contains_key(path)).filter(is_ours).collect(),
        }
    }

    pub fn write(&self, files: &Files) -> Result<Differences> {
        let differences = self.differences(files);
        let mut paths: Vec<_> = differences.changed.iter().chain(&differences.stale).collect();
        // The rest follows from the pins, so with them written first, `regen` can finish a killed `pin`.
        paths.sort_by_key(|path| !path.starts_with("headers"));
        let mut replaced = Vec::new();
        let written = paths.into_iter().try_for_each(|path| {
            let file = self.root.join(path);
            let is_read_only = fs::metadata(&file).is_ok_and(|file| file.permissions().readonly());
            ensure!(!is_read_only, "{} is read-only", path.display());
            let old = fs::read(&file).ok();
            self.put(&file, files.get(path).map(String::as_bytes))
                .with_context(|| format!("cannot replace {}", path.display()))?;
            replaced.push((file, old));
            Ok(())
        });
        if written.is_err() {
            for (file, old) in replaced.iter().rev() {
                self.put(file, old.as_deref()).with_context(|| format!("cannot restore {}", file.display()))?;
            }
        }
        let staged = self.root.join(STAGED);
        let _ = fs::remove_file(&staged);
        let _ = staged.parent().map(fs::remove_dir);
        written.context("nothing was changed").map(|()| differences)
    }

    /// With no contents, it removes the file.
    fn put(&self, file: &Path, contents: Option<&[u8]>) -> io::Result<()> {
        let Some(contents) = contents else { return fs::remove_file(file) };
        let staged = self.root.join(STAGED);
        make_parent(&staged).and_then(|()| fs::write(&staged, contents))?;
        make_parent(file).and_then(|()| fs::rename(staged, file))
    }
}

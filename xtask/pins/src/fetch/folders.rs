//! Packages whose files come from folders. A file is known by its hash, whatever its name or place.

use super::Cache;
use super::wheel::{hash_of, plain_text};
use crate::config::Package;
use crate::files::{files_below, lock, make_parent};
use anyhow::{Context, Result};
use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use xtask::folder::headers_in;
use xtask::project::Project;

/// Files, by the hash of their text.
#[derive(Default)]
pub struct Offered(HashMap<String, PathBuf>);

impl Offered {
    /// Adds a folder's headers, and gives the hash of each by its name.
    pub fn add(&mut self, project: &Project, folder: &Path) -> Result<BTreeMap<String, String>> {
        headers_in(project, folder)?.into_iter().map(|(name, file)| Ok((name, self.add_file(file)?))).collect()
    }

    fn add_file(&mut self, file: PathBuf) -> Result<String> {
        let hash = hash_of(&read(&file)?);
        self.0.insert(hash.clone(), file);
        Ok(hash)
    }
}

fn read(file: &Path) -> Result<Vec<u8>> {
    Ok(plain_text(&fs::read(file).with_context(|| format!("cannot read {}", file.display()))?))
}

impl Cache {
    /// It has only the pinned files, and is named for their hashes.
    pub(super) fn of_files(&self, package: &Package) -> PathBuf {
        self.folder.join("headers/files").join(&hash_of(format!("{:?}", package.sha256).as_bytes())[..16])
    }

    /// Copies a package's files from the offered folders and from earlier copies. The inner error is one that none has.
    pub(super) fn gather(&self, package: &Package) -> Result<Result<(), String>> {
        let to = self.of_files(package);
        if to.is_dir() {
            return Ok(Ok(()));
        }
        let mut earlier = Offered::default();
        for file in files_below(&self.folder.join("headers/files")) {
            earlier.add_file(file)?;
        }
        let mut files = Vec::new();
        for (name, hash) in &package.sha256 {
            match self.offered.0.get(hash).or(earlier.0.get(hash)) {
                Some(file) => files.push((name, file)),
                None => return Ok(Err(name.clone())),
            }
        }
        if files.is_empty() {
            return Ok(Err("headers".into()));
        }
        let (_lock, partial) = (lock(&self.folder.join("lock"))?, self.folder.join("partial"));
        let _ = fs::remove_dir_all(&partial);
        for (name, file) in files {
            let copy = partial.join("include").join(name);
            make_parent(&copy)?;
            fs::write(copy, read(file)?)?;
        }
        make_parent(&to).and_then(|()| fs::rename(partial, &to))?;
        Ok(Ok(()))
    }

    /// Has a package of all of a folder's headers in the cache while `work` runs.
    pub fn with_for_now<T>(&self, package: &Package, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let was_there = self.of_files(package).is_dir();
        let outcome = self.fetch(&[package]).and_then(|()| work());
        if !was_there {
            let _ = fs::remove_dir_all(self.of_files(package));
        }
        outcome
    }
}

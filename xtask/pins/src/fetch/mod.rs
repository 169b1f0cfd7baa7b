//! Puts the pinned headers in the cache, and checks their hashes. [`Libraries`] does the same for whole wheels.
//!
//! A package is unpacked and checked in a folder of its own and then renamed, so the cache never holds half of one.

mod download;
mod folders;
mod libraries;
pub mod pip;
mod wheel;

pub use folders::Offered;
pub use libraries::Libraries;
pub use wheel::{Contents, SITE_PACKAGES, hash_of, sha256};

use crate::config::{PINS, Package, Pin};
use anyhow::{Context, Result, bail, ensure};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub struct Cache {
    folder: PathBuf,
    pub pip: pip::Pip,
    /// The files of the folders that the user has named.
    pub offered: Offered,
}

impl Cache {
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), pip: pip::Pip::default(), offered: Offered::default() }
    }

    /// It has every header of the package's wheel.
    fn of_wheel(&self, package: &Package) -> Result<PathBuf> {
        Ok(self.folder.join("headers").join(package.folder()?))
    }

    fn has_wheel(&self, package: &Package) -> bool {
        self.of_wheel(package).is_ok_and(|folder| folder.is_dir())
    }

    /// The folder of a package's headers.
    pub fn include(&self, package: &Package) -> Result<PathBuf> {
        Ok(if self.has_wheel(package) { self.of_wheel(package)? } else { self.of_files(package) }.join("include"))
    }

    pub fn includes(&self, pin: &Pin) -> Result<Vec<PathBuf>> {
        pin.packages.iter().map(|package| self.include(package)).collect()
    }

    /// What a cached package held when it was unpacked. Of one that came from a folder, only its pin tells.
    pub fn contents(&self, package: &Package) -> Result<Contents> {
        if self.has_wheel(package) {
            return Contents::read(&self.of_wheel(package)?).with_context(|| self.damaged(package));
        }
        let Package { megabytes, sha256: headers, libraries, .. } = package.clone();
        Ok(Contents { megabytes, headers, libraries })
    }

    /// Takes what is missing from the offered folders, or else downloads it. Only that needs pip and a network.
    pub fn fetch(&self, wanted: &[&Package]) -> Result<()> {
        let mut to_download = Vec::new();
        for &package in wanted.iter().filter(|package| !self.has_wheel(package)) {
            match self.gather(package)? {
                Ok(()) => {}
                Err(_) if package.is_wheel() => to_download.push(package),
                Err(file) => bail!(
                    "no wheel has the {file} of {package}. Name a folder that has it: cargo xtask regen --from <folder>"
                ),
            }
        }
        self.fetch_wheels(&to_download)?;
        wanted.iter().try_for_each(|package| {
            verify_package(package, &self.include(package)?, &self.contents(package)?)
                .with_context(|| self.damaged(package))
        })
    }

    /// Downloads each of these whose wheel's headers are not all there.
    pub fn fetch_wheels(&self, wanted: &[&Package]) -> Result<()> {
        let is_missing = |package: &Package| package.is_wheel() && !self.has_wheel(package);
        download::each(&self.folder, &self.pip, wanted, &is_missing, &|package, wheel| self.keep(package, wheel))
    }

    fn keep(&self, package: &Package, wheel: &Path) -> Result<()> {
        let check = |folder: &Path| verify_package(package, &folder.join("include"), &Contents::read(folder)?);
        download::unpack(package, wheel, &self.of_wheel(package)?, wheel::unpack_headers, &check)
    }

    pub fn damaged(&self, package: &Package) -> String {
        let include = self.include(package).unwrap_or_default();
        damaged(package, include.parent().unwrap_or(&include))
    }
}

fn damaged(package: &Package, folder: &Path) -> String {
    format!(
        "the cached {package} is not what {PINS} pins, or what was downloaded. \
         Correct the pin, or delete {} to fetch it again",
        folder.display()
    )
}

/// The libraries' hashes are those that the wheel lists. [`Libraries`] checks the files.
fn verify_package(package: &Package, include: &Path, contents: &Contents) -> Result<()> {
    verify(&package.sha256, include)?;
    package.libraries.iter().try_for_each(|(file, pinned)| compare(file, contents.libraries.get(file).cloned(), pinned))
}

/// Checks files against their hashes, which are by path below `folder`.
pub fn verify(hashes: &BTreeMap<String, String>, folder: &Path) -> Result<()> {
    hashes.iter().try_for_each(|(file, pinned)| compare(file, sha256(&folder.join(file)).ok(), pinned))
}

fn compare(file: &str, found: Option<String>, pinned: &str) -> Result<()> {
    let Some(found) = found else { bail!("it has no {file}") };
    ensure!(found.eq_ignore_ascii_case(pinned), "the SHA-256 of {file} is {found}, and should be {pinned}");
    Ok(())
}

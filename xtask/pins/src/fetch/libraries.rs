//! Whole wheels, for the tests that run real libraries. They take gigabytes, and the generator needs none.

use super::pip::{Pip, Platform};
use super::{Cache, SITE_PACKAGES, damaged, download, verify, wheel};
use crate::config::{Package, Pin};
use crate::files::{files_below, make_parent};
use anyhow::{Context, Result};
use std::fs;
use std::path::{Path, PathBuf};

pub struct Libraries<'a> {
    cache: &'a Cache,
    folder: PathBuf,
    pip: Pip,
}

impl Cache {
    pub fn libraries(&self) -> Libraries<'_> {
        Libraries { cache: self, folder: self.folder.join("libraries"), pip: self.pip.clone() }
    }

    /// Those of another system.
    pub fn libraries_for(&self, triple: &str, platform: Platform) -> Libraries<'_> {
        Libraries { cache: self, folder: self.folder.join(triple), pip: Pip { platform, ..self.pip.clone() } }
    }
}

impl Libraries<'_> {
    /// It has the wheel's files where a virtual environment would have them.
    pub fn package(&self, package: &Package) -> Result<PathBuf> {
        Ok(self.folder.join(package.folder()?))
    }

    /// Downloads what is missing. The generator gets the headers too, so that it need not download the same wheel.
    pub fn fetch(&self, wanted: &[&Package]) -> Result<()> {
        let is_missing = |package: &Package| !self.package(package).is_ok_and(|folder| folder.is_dir());
        download::each(&self.cache.folder, &self.pip, wanted, &is_missing, &|package, file| {
            let check = |folder: &Path| verify(&package.libraries, &folder.join(SITE_PACKAGES));
            let unpack = if self.pip.platform == Platform::Windows { wheel::unpack_dlls } else { wheel::unpack_all };
            download::unpack(package, file, &self.package(package)?, unpack, &check)?;
            let is_wanted = !package.sha256.is_empty() && !self.cache.has_wheel(package);
            if is_wanted { self.cache.keep(package, file) } else { Ok(()) }
        })
    }

    /// Fetches the libraries that a release pins, and checks each against its hash.
    pub fn files(&self, pin: &Pin) -> Result<Vec<PathBuf>> {
        let mut paths = Vec::new();
        for package in pin.packages.iter().filter(|package| !package.libraries.is_empty()) {
            self.fetch(&[package])?;
            let (root, site) = (self.package(package)?, self.package(package)?.join(SITE_PACKAGES));
            verify(&package.libraries, &site).with_context(|| damaged(package, &root))?;
            paths.extend(package.libraries.keys().map(|file| site.join(file)));
        }
        Ok(paths)
    }

    /// Fetches these packages, makes a virtual environment of them, and gives its folder.
    pub fn environment(&self, name: &str, packages: &[&Package]) -> Result<PathBuf> {
        self.fetch(packages)?;
        let root = self.folder.join("environments").join(name);
        let site = root.join(if self.pip.platform == Platform::Windows { "Lib/site-packages" } else { SITE_PACKAGES });
        let _ = fs::remove_dir_all(&root);
        for package in packages {
            let folder = self.package(package)?.join(SITE_PACKAGES);
            for file in files_below(&folder) {
                let link = site.join(file.strip_prefix(&folder)?);
                if !link.exists() {
                    make_parent(&link).and_then(|()| fs::hard_link(&file, &link))?;
                }
            }
        }
        Ok(root)
    }
}

//! Downloads wheels, a few at a time.

use super::pip::Pip;
use crate::config::{PINS, Package};
use crate::files::{lock, make_parent};
use anyhow::{Context, Result};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

const AT_ONCE: usize = 4;

/// Gives each missing package's wheel to `keep`, and then deletes it.
pub fn each(
    cache: &Path,
    pip: &Pip,
    wanted: &[&Package],
    is_missing: &dyn Fn(&Package) -> bool,
    keep: &(dyn Fn(&Package, &Path) -> Result<()> + Sync),
) -> Result<()> {
    if !wanted.iter().any(|package| is_missing(package)) {
        return Ok(());
    }
    let command = pip.find()?;
    let _lock = lock(&cache.join("lock"))?;
    // Under the lock, whatever is in there was left by a run that was killed.
    let partial = cache.join("partial");
    let _ = fs::remove_dir_all(&partial);

    // Another command may have fetched them while this one waited.
    let missing = wanted.iter().filter(|package| is_missing(package));
    let missing: BTreeMap<_, _> = missing.map(|&package| (&package.requirement, package)).collect();
    if missing.is_empty() {
        return Ok(());
    }
    let size = |megabytes| if megabytes == 0 { "size unknown".into() } else { format!("{megabytes} MB") };
    let total = missing.values().map(|package| package.megabytes).sum();
    eprintln!("Downloading {} wheels ({}) for {}", missing.len(), size(total), cache.display());
    let download = |package: &Package| {
        if package.megabytes > 0 {
            eprintln!("  {package} ({})", size(package.megabytes));
        }
        let folder = partial.join(package.folder()?);
        fs::create_dir_all(&folder).with_context(|| format!("cannot write in {}", cache.display()))?;
        keep(package, &pip.download(command, package, &folder)?)?;
        Ok(fs::remove_dir_all(folder)?)
    };
    let threads = rayon::ThreadPoolBuilder::new().num_threads(AT_ONCE).build()?;
    let done = threads.install(|| missing.into_values().par_bridge().try_for_each(download));
    let _ = fs::remove_dir_all(&partial);
    done
}

/// Unpacks a wheel beside itself, checks the result, and renames that to `to`.
pub fn unpack(
    package: &Package,
    wheel: &Path,
    to: &Path,
    unpack: fn(&Path, &Path) -> Result<()>,
    check: &dyn Fn(&Path) -> Result<()>,
) -> Result<()> {
    let unpacked = wheel.with_file_name("unpacked");
    unpack(wheel, &unpacked).with_context(|| {
        format!("cannot unpack {package}: the download was cut off or the disk is full. Run the command again")
    })?;
    check(&unpacked).with_context(|| {
        format!(
            "the download of {package} is not what {PINS} pins, and was discarded. \
             Correct the pin, or check which package index pip uses"
        )
    })?;
    make_parent(to).and_then(|()| fs::rename(&unpacked, to)).with_context(|| format!("cannot create {}", to.display()))
}

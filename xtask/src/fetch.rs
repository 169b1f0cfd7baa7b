//! The first stage: puts the pinned wheels' headers in the cache, and checks their hashes.
//!
//! A package is unpacked and checked in a temporary folder and then renamed, so the cache
//! never holds half of one.

use crate::config::{Package, Pattern, Pin};
use anyhow::{Context, Result, bail, ensure};
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// Every machine takes the same wheels, since those of other systems have other line endings.
const PLATFORMS: [&str; 5] = [
    "manylinux2014_x86_64",
    "manylinux_2_17_x86_64",
    "manylinux_2_27_x86_64",
    "manylinux_2_28_x86_64",
    "manylinux_2_34_x86_64",
];
const SIZE_FILE: &str = "megabytes";

pub struct Cache {
    folder: PathBuf,
    /// Commands to try as pip, each as its words.
    pub pips: Vec<Vec<String>>,
    /// More arguments for `pip download`.
    pub pip_options: Vec<String>,
}

/// A package to have in the cache, and the libraries to keep from it.
pub type Wanted<'a> = (&'a Package, &'a Option<Pattern>);

impl Cache {
    pub fn new(folder: &Path) -> Self {
        let pips = ["python3 -m pip", "python -m pip", "pip3", "pip"];
        let pips = pips.map(|pip| pip.split(' ').map(String::from).collect()).into();
        Self { folder: folder.to_owned(), pips, pip_options: Vec::new() }
    }

    pub fn package(&self, package: &Package) -> Result<PathBuf> {
        Ok(self.folder.join(package.folder()?))
    }

    pub fn includes(&self, pin: &Pin) -> Result<Vec<PathBuf>> {
        pin.packages.iter().map(|package| Ok(self.package(package)?.join("include"))).collect()
    }

    /// The size of the wheel that a cached package came from.
    pub fn megabytes(&self, package: &Package) -> Result<u64> {
        let file = self.package(package)?.join(SIZE_FILE);
        Ok(fs::read_to_string(&file).with_context(|| format!("cannot read {}", file.display()))?.parse()?)
    }

    /// Downloads what is missing. With nothing missing it needs neither pip nor a network.
    pub fn fetch(&self, wanted: &[Wanted]) -> Result<()> {
        let mut missing = BTreeMap::new();
        for &(package, libraries) in wanted {
            let folder = self.package(package)?;
            if !folder.is_dir() {
                missing.entry(folder).or_insert((package, libraries));
            }
        }
        if !missing.is_empty() {
            let pip = self.find_pip()?;
            let total: u64 = missing.values().map(|(package, _)| package.megabytes).sum();
            let size = |megabytes| if megabytes == 0 { "size unknown".into() } else { format!("{megabytes} MB") };
            eprintln!("Downloading {} wheels ({}) into {}", missing.len(), size(total), self.folder.display());
            for (index, (folder, &(package, libraries))) in missing.iter().enumerate() {
                eprintln!("[{}/{}] {} ({})", index + 1, missing.len(), package.requirement, size(package.megabytes));
                self.download(pip, package, libraries, folder)?;
            }
        }
        for (package, _) in wanted {
            let folder = self.package(package)?;
            verify(package, &folder).with_context(|| {
                format!(
                    "the cached {} is not what headers/pins.toml pins. Correct the pin, or delete {} to fetch it again",
                    package.requirement,
                    folder.display()
                )
            })?;
        }
        Ok(())
    }

    fn find_pip(&self) -> Result<&[String]> {
        let works = |pip: &&Vec<String>| {
            let answer = Command::new(&pip[0]).args(&pip[1..]).arg("--version").output();
            answer.is_ok_and(|answer| answer.status.success())
        };
        self.pips.iter().find(works).map(Vec::as_slice).context(
            "pip was not found, and the pinned headers come in wheels. \
             Install Python with pip (on Debian: apt-get install python3-pip)",
        )
    }

    fn download(&self, pip: &[String], package: &Package, libraries: &Option<Pattern>, to: &Path) -> Result<()> {
        let name = &package.requirement;
        let staging = fs::create_dir_all(&self.folder).and_then(|()| tempfile::tempdir_in(&self.folder));
        let staging = staging.with_context(|| format!("cannot write in {}", self.folder.display()))?;
        let progress = if io::stdout().is_terminal() { Stdio::inherit() } else { Stdio::null() };
        let answer = Command::new(&pip[0])
            .args(&pip[1..])
            .args(["download", "--no-deps", "--only-binary=:all:", "--no-cache-dir", "--disable-pip-version-check"])
            .args(PLATFORMS.map(|platform| format!("--platform={platform}")))
            .args(&self.pip_options)
            .arg("--dest")
            .arg(staging.path())
            .arg(name)
            .stdout(progress)
            .output()?;
        ensure!(
            answer.status.success(),
            "pip could not download {name}. Check the name and version, the network and the free disk space, \
             then run the command again. pip said:\n{}",
            String::from_utf8_lossy(&answer.stderr).trim()
        );
        let wheel =
            fs::read_dir(staging.path())?.next().with_context(|| format!("pip saved no wheel for {name}"))??;
        let unpacked = staging.path().join("unpacked");
        unpack(&wheel.path(), libraries, &unpacked).with_context(|| {
            format!("cannot unpack {name}: the download was cut off or the disk is full. Run the command again")
        })?;
        verify(package, &unpacked).with_context(|| {
            format!(
                "the download of {name} is not what headers/pins.toml pins, and was discarded. \
                 Correct the pin, or check which package index pip uses"
            )
        })?;
        match fs::rename(&unpacked, to) {
            // Another run fetched it meanwhile.
            Err(_) if to.is_dir() => Ok(()),
            renamed => renamed.with_context(|| format!("cannot create {}", to.display())),
        }
    }
}

/// Keeps the topmost `include` folder and the libraries asked for. A deeper one may be a compiler's own.
fn unpack(wheel: &Path, libraries: &Option<Pattern>, to: &Path) -> Result<()> {
    let mut archive = zip::ZipArchive::new(File::open(wheel)?)?;
    fs::create_dir_all(to.join("include"))?;
    let depth = |path: &Path| path.iter().position(|part| part == "include");
    let top = archive.file_names().flatten().filter_map(|name| depth(Path::new(&*name))).min();
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index)?;
        let Some(path) = entry.enclosed_name().filter(|_| entry.is_file()) else { continue };
        let file_name = path.file_name().unwrap_or_default();
        let kept = match depth(&path) {
            Some(at) if Some(at) == top => to.join(path.iter().skip(at).collect::<PathBuf>()),
            _ if Pattern::any(libraries, &file_name.to_string_lossy()) => to.join("lib").join(file_name),
            _ => continue,
        };
        fs::create_dir_all(kept.parent().unwrap_or(to))?;
        io::copy(&mut entry, &mut File::create(kept)?)?;
    }
    Ok(fs::write(to.join(SIZE_FILE), fs::metadata(wheel)?.len().div_ceil(1_000_000).to_string())?)
}

fn verify(package: &Package, folder: &Path) -> Result<()> {
    for (file, pinned) in &package.sha256 {
        let Ok(found) = sha256(&folder.join("include").join(file)) else { bail!("it has no {file}") };
        ensure!(found.eq_ignore_ascii_case(pinned), "the SHA-256 of {file} is {found}, and the pin says {pinned}");
    }
    Ok(())
}

pub fn sha256(file: &Path) -> io::Result<String> {
    Ok(Sha256::digest(fs::read(file)?).iter().map(|byte| format!("{byte:02x}")).collect())
}

//! Unpacks a wheel: only its headers, or the whole.

use crate::files::make_parent;
use anyhow::{Context, Result};
use data_encoding::{BASE64URL_NOPAD, HEXLOWER};
use regex::bytes::Regex;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use zip::ZipArchive;

/// With the libraries here, a package's folder can be a test's `VIRTUAL_ENV`.
pub const SITE_PACKAGES: &str = "lib/python3.12/site-packages";
const CONTENTS: &str = "hashes.toml";

/// What a wheel held, so that a later change to the cache shows.
#[derive(Default, Deserialize, Serialize)]
pub struct Contents {
    pub megabytes: u64,
    /// Hashes, by path below `include`.
    pub headers: BTreeMap<String, String>,
    /// The hashes that the wheel lists for them, by path in the wheel.
    pub libraries: BTreeMap<String, String>,
}

impl Contents {
    pub fn read(package: &Path) -> Result<Self> {
        Ok(toml::from_str(&fs::read_to_string(package.join(CONTENTS))?)?)
    }
}

/// Gathers the headers in one folder, `include`. It reads no library.
pub fn unpack_headers(wheel: &Path, to: &Path) -> Result<()> {
    let mut archive = ZipArchive::new(File::open(wheel)?)?;
    let mut contents = Contents { megabytes: fs::metadata(wheel)?.len().div_ceil(1_000_000), ..Contents::default() };
    let mut files = files_in(&mut archive)?;
    // Where two `include` folders have a file of one name, the one nearer the top counts.
    files.sort_by_key(|(_, path)| path.iter().position(|part| part == "include"));
    fs::create_dir_all(to.join("include"))?;
    for (index, path) in files {
        let below = path.iter().skip_while(|&part| part != "include").skip(1).map(|part| part.to_string_lossy());
        let below = Vec::from_iter(below).join("/");
        let mut read = || {
            let mut bytes = Vec::new();
            anyhow::Ok(archive.by_index(index)?.read_to_end(&mut bytes).map(|_| plain_text(&bytes))?)
        };
        if path.ends_with("RECORD") {
            contents.libraries.extend(libraries_in(&String::from_utf8(read()?)?)?);
        } else if !below.is_empty() && !contents.headers.contains_key(&below) {
            let (text, header) = (read()?, to.join("include").join(&below));
            make_parent(&header).and_then(|()| fs::write(&header, &text))?;
            contents.headers.insert(below, hash_of(&text));
        }
    }
    Ok(fs::write(to.join(CONTENTS), toml::to_string(&contents)?)?)
}

/// Each line of a wheel's list has a file's path, its hash and its size.
fn libraries_in(record: &str) -> Result<Vec<(String, String)>> {
    let lines = record.lines().filter_map(|line| line.rsplit_once(',')?.0.split_once(",sha256="));
    let libraries = lines.filter(|(path, _)| path.split('.').any(|end| end == "so")).map(|(path, hash)| {
        let hash = BASE64URL_NOPAD.decode(hash.as_bytes()).with_context(|| format!("its RECORD is wrong at {path}"))?;
        Ok((path.to_owned(), HEXLOWER.encode(&hash)))
    });
    libraries.collect()
}

/// Static libraries and programs are large, and no test needs them.
pub fn unpack_all(wheel: &Path, to: &Path) -> Result<()> {
    unpack_but(wheel, to, |path| path.extension() == Some("a".as_ref()) || path.iter().any(|part| part == "bin"))
}

pub fn unpack_dlls(wheel: &Path, to: &Path) -> Result<()> {
    unpack_but(wheel, to, |path| path.extension().is_some_and(|extension| extension == "lib" || extension == "exe"))
}

fn unpack_but(wheel: &Path, to: &Path, is_left_out: fn(&Path) -> bool) -> Result<()> {
    let mut archive = ZipArchive::new(File::open(wheel)?)?;
    for (index, path) in files_in(&mut archive)?.into_iter().filter(|(_, path)| !is_left_out(path)) {
        let kept = to.join(SITE_PACKAGES).join(path);
        make_parent(&kept)?;
        let mut file = io::BufWriter::with_capacity(1 << 20, File::create(&kept)?);
        io::copy(&mut archive.by_index(index)?, &mut file)?;
        file.into_inner()?;
    }
    Ok(())
}

/// Each with its index. A compiler's own headers are left out: they are large, and would hide our stand-ins.
fn files_in(archive: &mut ZipArchive<File>) -> Result<Vec<(usize, PathBuf)>> {
    let is_a_compilers = |path: &Path| path.iter().any(|part| part == "clang" || part == "c++");
    let mut files = Vec::new();
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index)?;
        let path = entry.enclosed_name().filter(|path| entry.is_file() && !is_a_compilers(path));
        files.extend(path.map(|path| (index, path)));
    }
    Ok(files)
}

/// A header is kept and hashed with no byte order mark and with Unix's line endings, however it was saved.
pub fn plain_text(bytes: &[u8]) -> Vec<u8> {
    static EXTRAS: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\A\u{feff}|\r(\n)").expect("it is valid"));
    EXTRAS.replace_all(bytes, b"$1").into_owned()
}

pub fn hash_of(bytes: &[u8]) -> String {
    HEXLOWER.encode(&Sha256::digest(bytes))
}

pub fn sha256(file: &Path) -> io::Result<String> {
    let (mut reader, mut hash) = (BufReader::with_capacity(1 << 20, File::open(file)?), Sha256::new());
    while let bytes @ [_, ..] = reader.fill_buf()? {
        let length = bytes.len();
        hash.update(bytes);
        reader.consume(length);
    }
    Ok(HEXLOWER.encode(&hash.finalize()))
}

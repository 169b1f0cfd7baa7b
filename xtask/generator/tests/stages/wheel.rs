//! Wheels of the toy API, and a pip that takes them from a folder.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use xtask::config::Package;
use xtask::fetch::{pip::Pip, sha256};

const LIBRARY: &str = "nvidia/toy/lib/libtoy.so.1";

/// Makes the wheel `toy==version` in `index`, and gives its path and its pin.
pub fn wheel(index: &Path, version: &str, header: &str, library: &[u8]) -> (PathBuf, Package) {
    let path = index.join(format!("toy-{version}-py3-none-any.whl"));
    let mut archive = zip::ZipWriter::new(fs::File::create(&path).unwrap());
    let metadata = format!("Metadata-Version: 2.1\nName: toy\nVersion: {version}\n");
    let files: [(&str, &[u8]); 6] = [
        (&format!("toy-{version}.dist-info/METADATA"), metadata.as_bytes()),
        (&format!("toy-{version}.dist-info/WHEEL"), b"Wheel-Version: 1.0\nTag: py3-none-any\n"),
        ("toy/include/toy.h", header.as_bytes()),
        ("toy/lib/clang/include/toy.h", b"a compiler's own"),
        (LIBRARY, library),
        ("nvidia/toy/lib/libother.so", b"another API's"),
    ];
    for (name, bytes) in files {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap();
    let hash = |name: &str, bytes: &[u8]| {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, bytes).unwrap();
        [(name.to_owned(), sha256(file.path()).unwrap())].into()
    };
    let (sha256, libraries) = (hash("toy.h", header.as_bytes()), hash(LIBRARY, library));
    (path, Package { requirement: format!("toy=={version}"), megabytes: 1, sha256, libraries })
}

pub fn offline_pip(index: &Path) -> Pip {
    Pip { options: vec!["--no-index".into(), format!("--find-links={}", index.display())], ..Pip::default() }
}

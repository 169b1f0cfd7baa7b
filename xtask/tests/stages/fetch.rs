//! Real pip, on wheels made here.

use crate::assert_stops;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use xtask::config::{Package, Pattern};
use xtask::fetch::{Cache, sha256};

/// Makes the wheel `toy==version` in `index`, and gives its path and its pin.
pub fn wheel(index: &Path, version: &str, header: &str) -> (PathBuf, Package) {
    let path = index.join(format!("toy-{version}-py3-none-any.whl"));
    let mut archive = zip::ZipWriter::new(fs::File::create(&path).unwrap());
    let files = [
        (
            format!("toy-{version}.dist-info/METADATA"),
            format!("Metadata-Version: 2.1\nName: toy\nVersion: {version}\n"),
        ),
        (format!("toy-{version}.dist-info/WHEEL"), "Wheel-Version: 1.0\nTag: py3-none-any\n".into()),
        ("toy/include/toy.h".into(), header.into()),
        ("toy/lib/clang/include/toy.h".into(), "a compiler's own".into()),
        ("toy/lib/libtoy.so.1".into(), "wanted".into()),
        ("toy/lib/libother.so".into(), "unwanted".into()),
    ];
    for (name, text) in files {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap();
    fs::write(index.join("header"), header).unwrap();
    let hashes = [("toy.h".to_owned(), sha256(&index.join("header")).unwrap())];
    (path, Package { requirement: format!("toy=={version}"), megabytes: 1, sha256: hashes.into() })
}

pub fn offline_cache(index: &Path, folder: &Path) -> Cache {
    let mut cache = Cache::new(folder);
    cache.pip_options = vec!["--no-index".into(), format!("--find-links={}", index.display())];
    cache
}

#[test]
fn a_fetched_package_needs_no_pip_again_and_a_changed_copy_is_noticed() {
    let folder = tempfile::tempdir().unwrap();
    let (mut cache, (_, package)) =
        (offline_cache(folder.path(), &folder.path().join("cache")), wheel(folder.path(), "1.0", "int f(void);"));
    let libraries = Some(Pattern::new(r"libtoy\.so\.\d").unwrap());
    cache.fetch(&[(&package, &libraries)]).unwrap();
    let cached = cache.package(&package).unwrap();
    assert!(cached.join("lib/libtoy.so.1").is_file() && !cached.join("lib/libother.so").exists());

    cache.pips.clear();
    cache.fetch(&[(&package, &libraries)]).unwrap();
    fs::write(cached.join("include/toy.h"), "edited").unwrap();
    assert_stops(cache.fetch(&[(&package, &libraries)]), &["SHA-256 of toy.h", "delete", "toy-1.0"]);
}

#[test]
fn a_failed_fetch_names_cause_and_cure_and_leaves_the_cache_as_it_was() {
    type Fault = fn(&mut Cache, &Path, &mut Package);
    let cases: [(Fault, &[&str]); 6] = [
        (
            |_, _, package| *package.sha256.get_mut("toy.h").unwrap() = "0".repeat(64),
            &["SHA-256 of toy.h", "Correct the pin"],
        ),
        (|_, _, package| drop(package.sha256.insert("absent.h".into(), "0".repeat(64))), &["it has no absent.h"]),
        (|_, _, package| package.requirement = "toy==9.9".into(), &["could not download toy==9.9", "Check the name"]),
        (|_, wheel, _| fs::write(wheel, &fs::read(wheel).unwrap()[..300]).unwrap(), &["toy==1.0", "again"]),
        (
            // pip reads only the metadata, so damage elsewhere is ours to find.
            |_, wheel, _| {
                let mut bytes = fs::read(wheel).unwrap();
                let name = bytes.windows(17).position(|run| run == b"toy/include/toy.h").unwrap();
                bytes[name + 19] ^= 0xFF;
                fs::write(wheel, bytes).unwrap();
            },
            &["cannot unpack toy==1.0", "again"],
        ),
        (|cache, _, _| cache.pips = vec![vec!["no-such-pip".into()]], &["pip was not found", "python3-pip"]),
    ];
    for (fault, message) in cases {
        let (index, folder) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let (mut cache, (path, mut package)) =
            (offline_cache(index.path(), folder.path()), wheel(index.path(), "1.0", "int f(void);"));
        fault(&mut cache, &path, &mut package);
        assert_stops(cache.fetch(&[(&package, &None)]), message);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }
}

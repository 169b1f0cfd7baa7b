//! Real pip, on wheels made here.

use crate::assert_stops;
use crate::wheel::{offline_pip, wheel};
use pins::config::{Package, Pin};
use pins::fetch::Cache;
use pins::files::files_below;
use std::fs;
use std::path::Path;

fn offline_cache(index: &Path, folder: &Path) -> Cache {
    let mut cache = Cache::new(folder);
    cache.pip = offline_pip(index);
    cache
}

#[test]
fn a_fetched_package_needs_no_pip_again_and_a_changed_copy_is_noticed() {
    let folder = tempfile::tempdir().unwrap();
    let (mut cache, (_, package)) =
        (offline_cache(folder.path(), &folder.path().join("cache")), wheel(folder.path(), "1.0", "int f(void);", ""));
    cache.fetch(&[&package]).unwrap();
    let include = cache.include(&package).unwrap();
    assert!(include.join("tool.h").is_file());
    let kept = files_below(&folder.path().join("cache"));
    assert!(kept.iter().all(|file| !file.to_string_lossy().contains(".so")), "{kept:?}");
    let pin = Pin { api: "toy".into(), version: "1.0".parse().unwrap(), cuda: None, packages: vec![package.clone()] };
    let library = cache.libraries().files(&pin).unwrap().remove(0);
    // Another API may need the wheel's other library later.
    assert!(library.with_file_name("libother.so").is_file());

    cache.pip.commands.clear();
    cache.fetch(&[&package]).unwrap();
    fs::write(library, "edited").unwrap();
    assert_stops(cache.libraries().files(&pin), &["SHA-256 of nvidia/toy/lib/libtoy.so.1", "delete"]);
    fs::write(include.join("toy.h"), "edited").unwrap();
    assert_stops(cache.fetch(&[&package]), &["SHA-256 of toy.h", "delete", "toy-1.0"]);
}

#[test]
fn a_failed_fetch_names_the_cause_and_what_to_do_and_leaves_the_cache_as_it_was() {
    type Fault = fn(&mut Cache, &Path, &mut Package);
    let cases: [(Fault, &[&str]); 7] = [
        (
            |_, _, package| package.libraries.values_mut().for_each(|hash| *hash = "0".repeat(64)),
            &["SHA-256 of nvidia/toy/lib/libtoy.so.1"],
        ),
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
        (|cache, _, _| cache.pip.commands = vec!["no-such-pip".into()], &["pip was not found", "python3-pip"]),
    ];
    for (fault, message) in cases {
        let (index, folder) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let (mut cache, (path, mut package)) =
            (offline_cache(index.path(), folder.path()), wheel(index.path(), "1.0", "int f(void);", ""));
        fault(&mut cache, &path, &mut package);
        assert_stops(cache.fetch(&[&package]), message);
        assert!(folder.path().read_dir().unwrap().flatten().all(|entry| entry.file_name() == "lock"));
    }
}

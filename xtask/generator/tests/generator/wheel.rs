//! Wheels of the toy API, and a pip that takes them from a folder.

use data_encoding::{BASE64URL_NOPAD, HEXLOWER};
use pins::config::Package;
use pins::fetch::{pip::Pip, sha256};
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use xshell::{Shell, cmd};

const LIBRARY: &str = "nvidia/toy/lib/libtoy.so.1";
/// pip takes a wheel with this tag only if it is asked for by name. Some of NVIDIA's have it.
const TAG: &str = "py3-none-manylinux_2_26_x86_64";

/// Makes the wheel `toy==version` in `index`, and gives its path and its pin. `source` is its library's C.
pub fn wheel(index: &Path, version: &str, header: &str, source: &str) -> (PathBuf, Package) {
    named_wheel(index, "toy", version, header, source)
}

pub fn named_wheel(index: &Path, name: &str, version: &str, header: &str, source: &str) -> (PathBuf, Package) {
    let path = index.join(format!("{name}-{version}-{TAG}.whl"));
    let mut archive = zip::ZipWriter::new(fs::File::create(&path).unwrap());
    let metadata = format!("Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n");
    let library = compile(source);
    let hash = |bytes: &[u8]| {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, bytes).unwrap();
        sha256(file.path()).unwrap()
    };
    let listed = BASE64URL_NOPAD.encode(&HEXLOWER.decode(hash(&library).as_bytes()).unwrap());
    let record = format!("{LIBRARY},sha256={listed},{}\r\n", library.len());
    let files: [(&str, &[u8]); 8] = [
        (&format!("{name}-{version}.dist-info/RECORD"), record.as_bytes()),
        (&format!("{name}-{version}.dist-info/METADATA"), metadata.as_bytes()),
        (&format!("{name}-{version}.dist-info/WHEEL"), b"Wheel-Version: 1.0\n"),
        ("nvidia/toy/include/toy.h", header.as_bytes()),
        ("nvidia/toy/tool/include/tool.h", b"/* In a tree of its own. */"),
        ("nvidia/toy/lib/clang/include/toy.h", b"a compiler's own"),
        (LIBRARY, &library),
        ("nvidia/toy/lib/libother.so", b"another API's"),
    ];
    for (name, bytes) in files {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap();
    let (sha256, libraries) =
        ([("toy.h".into(), hash(header.as_bytes()))].into(), [(LIBRARY.into(), hash(&library))].into());
    (path, Package { megabytes: 1, sha256, libraries, ..Package::unhashed(&format!("{name}=={version}")) })
}

fn compile(source: &str) -> Vec<u8> {
    let sh = Shell::new().unwrap();
    let folder = sh.create_temp_dir().unwrap();
    let library = folder.path().join("library");
    cmd!(sh, "cc -shared -fPIC -o {library} -x c -").stdin(source).quiet().run().unwrap();
    fs::read(library).unwrap()
}

pub fn offline_pip(index: &Path) -> Pip {
    Pip { options: vec!["--no-index".into(), format!("--find-links={}", index.display())], ..Pip::default() }
}

/// The arguments of `cargo xtask pin`.
pub fn pin_of(api: &str, version: &str, wheels: &[String]) -> xtask::cli::Pin {
    xtask::cli::Pin { api: api.into(), version: version.into(), from: None, wheels: wheels.into() }
}

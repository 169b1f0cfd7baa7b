//! Where the ICD loader is.

use crate::loader::search::{Candidate, Host};

const UNIX: &str = "
libOpenCL.so.1
libOpenCL.so
";
const WINDOWS: &str = "OpenCL.dll";
/// The system's loader has it in a cache, and no such file is on disk.
const MACOS: &str = "/System/Library/Frameworks/OpenCL.framework/OpenCL";
/// Android has no ICD loader, and each vendor ships its own library. `#` is the 64 of `lib64`.
const ANDROID: &str = "
libOpenCL.so
/vendor/lib#/libOpenCL.so
/system/vendor/lib#/libOpenCL.so
/system/lib#/libOpenCL.so
/vendor/lib#/egl/libGLES_mali.so
/system/vendor/lib#/egl/libGLES_mali.so
/vendor/lib#/libPVROCL.so
";

const fn places(os: &str) -> &'static str {
    match os.as_bytes() {
        b"windows" => WINDOWS,
        b"macos" | b"ios" => MACOS,
        b"android" => ANDROID,
        _ => UNIX,
    }
}

pub(super) fn candidates(host: &Host) -> Vec<Candidate> {
    let mut found = Vec::new();
    host.expand(const { places(std::env::consts::OS) }, if usize::BITS == 64 { b"64" } else { b"" }, &mut found);
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_system_has_its_own_names_and_none_is_first_looked_for_on_disk() {
        let on = |os| Host::BARE.candidates(places(os), "64");
        assert_eq!(on("linux"), ["libOpenCL.so.1", "libOpenCL.so"]);
        assert_eq!(on("windows"), ["OpenCL.dll"]);
        assert_eq!(on("macos"), ["/System/Library/Frameworks/OpenCL.framework/OpenCL"]);
        assert_eq!(on("android")[..2], ["libOpenCL.so", "/vendor/lib64/libOpenCL.so"]);
        assert!(on("android").contains(&"/vendor/lib64/egl/libGLES_mali.so".to_owned()));
        assert_eq!(Host::BARE.candidates(places("android"), "")[1], "/vendor/lib/libOpenCL.so");
    }
}

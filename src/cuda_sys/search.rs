//! Where the driver is.

use crate::loader::search::{Candidate, Host};

/// Never `libcuda.so`: that is often the toolkit's stub, and once it is open the whole process
/// gets it for `libcuda.so.1`. Never a `compat` folder, whose library must match the kernel's module.
const LINUX: &str = "
libcuda.so.1
/usr/lib/wsl/lib/libcuda.so.1
/run/opengl-driver/lib/libcuda.so.1
";
const WINDOWS: &str = "System32 nvcuda.dll";

const fn places(os: &str) -> &'static str {
    match os.as_bytes() {
        b"windows" => WINDOWS,
        // It has no CUDA, and its loader would look for a bare name in the working folder.
        b"macos" | b"ios" => "",
        _ => LINUX,
    }
}

pub(super) fn candidates(host: &Host) -> Vec<Candidate> {
    let mut found = Vec::new();
    host.expand(const { places(std::env::consts::OS) }, b"", &mut found);
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_system_looks_for_the_driver_and_never_the_stub() {
        let on = |os| Host::BARE.candidates(places(os), "");
        assert_eq!(
            on("linux"),
            ["libcuda.so.1", "/usr/lib/wsl/lib/libcuda.so.1", "/run/opengl-driver/lib/libcuda.so.1"]
        );
        assert_eq!(on("android"), on("linux"));
        assert_eq!(on("windows"), ["System32 nvcuda.dll"]);
        assert!(on("macos").is_empty());
    }
}

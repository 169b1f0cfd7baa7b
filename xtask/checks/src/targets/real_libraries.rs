//! NVIDIA's own runtime and compilers for Windows and for Arm, which work with no GPU.

use super::WINDOWS;
use crate::testing::run_named;
use anyhow::Result;
use pins::config::Package;
use pins::fetch::pip::Platform;
use pins::inputs::Inputs;
use std::ffi::OsString;
use std::path::Path;
use xshell::Cmd;

const APIS: [&str; 4] = ["cudart", "nvrtc", "nvjitlink", "nvvm"];

/// Runs tests/compilers.rs on the target's wheels of the pinned versions. `as_seen` writes a path as the target does.
pub fn run<'a>(
    inputs: &Inputs,
    triple: &str,
    as_seen: &dyn Fn(&Path) -> OsString,
    test: impl Fn() -> Cmd<'a>,
) -> Result<()> {
    let (platform, majors): (_, &[u32]) = match triple {
        WINDOWS => (Platform::Windows, &[12, 13]),
        _ if triple.starts_with("aarch64") => (Platform::ArmLinux, &[13]),
        _ => return Ok(()),
    };
    let cache = inputs.cache.libraries_for(triple, platform);
    for &major in majors {
        let pins = APIS.iter().map(|api| inputs.newest_for(api, major)).collect::<Result<Vec<_>>>()?;
        // The pins' hashes are those of the files for x86-64 Linux.
        let wheels: Vec<_> = pins.iter().map(|pin| Package::unhashed(&pin.packages[0].requirement)).collect();
        let environment = cache.environment(&format!("cuda-{major}"), &Vec::from_iter(&wheels))?;
        print!("NVIDIA's libraries of CUDA {major}: ");
        let test =
            test().env("VIRTUAL_ENV", as_seen(&environment)).env("GPU_FFI_TEST_RELEASE", pins[0].version.to_string());
        // Wine's System32 has the mock of an older driver.
        run_named(test.env("GPU_FFI_CUDA_LIBRARY", "none"), &["the_runtime", "a_kernel"])?;
    }
    Ok(())
}

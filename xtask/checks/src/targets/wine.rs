//! A Windows of our own, under Wine.

use crate::testing::Variables;
use anyhow::Result;
use std::ffi::OsString;
use std::path::Path;
use xshell::{Shell, cmd};
use xtask::install::works;
use xtask::project::Project;

/// Wine, with no random addresses where the kernel allows that. Debian's has no preloader, so once in some
/// thousand starts Linux puts the heap on a page that Windows reserves, and the start fails with error 1359.
pub fn command(sh: &Shell) -> &'static [&'static str] {
    if works(cmd!(sh, "setarch --addr-no-randomize true")) {
        &["setarch", "--addr-no-randomize", "wine"]
    } else {
        &["wine"]
    }
}

/// Installs the mock driver, and the one DLL that Rust needs and Wine 8 lacks. It gives the variables for tests.
pub fn prepare(project: &Project, sh: &Shell, compiler: &str, mocks: &Path) -> Result<Variables> {
    let prefix = project.scratch("wine");
    let system = prefix.join("drive_c/windows/system32");
    let variables: Variables = vec![
        ("WINEPREFIX".into(), prefix.into()),
        ("WINEDEBUG".into(), "-all".into()),
        // Wine would ask to install .NET and a browser, and put its own OpenCL in place of our mock.
        ("WINEDLLOVERRIDES".into(), "mscoree,mshtml=;opencl=n".into()),
        ("GPU_FFI_TEST_MOCKS".into(), path(mocks)),
    ];
    if !system.is_dir() {
        let wine = command(sh);
        cmd!(sh, "env {wine...} wineboot --init").envs(variables.clone()).run()?;
    }
    sh.copy_file(mocks.join("driver.mock"), system.join("nvcuda.dll"))?;
    let random = system.join("bcryptprimitives.dll");
    if !random.exists() {
        cmd!(sh, "{compiler} tests/harness/mocks/bcryptprimitives.c -shared -ladvapi32 -o {random}").run()?;
    }
    Ok(variables)
}

/// One of this machine's paths, as a program under Wine writes it.
pub fn path(ours: &Path) -> OsString {
    format!("Z:{}", ours.display()).replace('/', "\\").into()
}

//! Compiles NVVM IR that calls libdevice to PTX. It needs no GPU. support/nvvm.rs has the IR and the calls.

mod support;

use gpu_ffi::nvvm_sys;
use support::nvvm::{compile, SINE};
use support::Result;

fn main() -> Result {
    let libdevice = nvvm_sys::libdevice().unwrap_or_else(|why| support::nothing_to_run_on(why));
    let ptx = String::from_utf8(compile(SINE, 80)?)?;
    println!("Compiled {} lines of PTX, with {}", ptx.lines().count(), libdevice.display());
    Ok(())
}

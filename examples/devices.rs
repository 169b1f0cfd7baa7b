//! For each API: the library, its version, how many of the crate's symbols it has, and its
//! devices; or why it did not load. Paste the output into a bug report.

mod support;

use gpu_ffi::{cl_sys, cublaslt_sys, cuda_sys, Library};
use support::Result;

fn main() {
    println!("gpu-ffi {} on {} {}", env!("CARGO_PKG_VERSION"), std::env::consts::ARCH, std::env::consts::OS);
    for (name, report) in [("OpenCL", opencl as fn() -> Result), ("CUDA", cuda), ("cuBLASLt", cublaslt)] {
        println!("\n{name}");
        if let Err(error) = report() {
            println!("  {}", error.to_string().replace('\n', "\n  "));
        }
    }
}

fn describe<S: Copy>(library: &Library, symbols: &[S], is_available: fn(S) -> bool) {
    println!("  library: {}", library.path().unwrap_or("unknown".as_ref()).display());
    println!("  symbols: {} of {}", symbols.iter().filter(|&&symbol| is_available(symbol)).count(), symbols.len());
}

fn opencl() -> Result {
    use cl_sys::*;
    describe(load()?, Symbol::ALL, Symbol::is_available);
    for platform in support::cl::platforms()? {
        println!("  platform: {}, {}", platform.text(CL_PLATFORM_NAME)?, platform.text(CL_PLATFORM_VERSION)?);
        for device in platform.devices(CL_DEVICE_TYPE_ALL)? {
            println!("    device: {}, driver {}", device.text(CL_DEVICE_NAME)?, device.text(CL_DRIVER_VERSION)?);
        }
    }
    Ok(())
}

fn cuda() -> Result {
    use cuda_sys::*;
    describe(load()?, Symbol::ALL, Symbol::is_available);
    let (mut version, mut count) = (0, 0);
    // SAFETY: each pointer is to a local of the right type.
    unsafe {
        cuDriverGetVersion(&mut version).result()?;
        println!("  version: {}.{}", version / 1000, version % 1000 / 10);
        cuInit(0).result().map_err(|error| format!("cuInit failed: {error}"))?;
        cuDeviceGetCount(&mut count).result()?;
        for ordinal in 0..count {
            let (mut device, mut bytes) = (0, 0);
            cuDeviceGet(&mut device, ordinal).result()?;
            cuDeviceTotalMem(&mut bytes, device).result()?;
            println!("  device: {}, {} MiB", support::cuda::device_name(device)?, bytes >> 20);
        }
    }
    Ok(())
}

fn cublaslt() -> Result {
    use cublaslt_sys::*;
    describe(load()?, Symbol::ALL, Symbol::is_available);
    // SAFETY: it has no conditions.
    let version = unsafe { cublasLtGetVersion() };
    println!("  version: {}.{}.{}", version / 10_000, version / 100 % 100, version % 100);
    println!("  devices: CUDA's");
    Ok(())
}

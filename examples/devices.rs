//! For each API: the library, the rule that chose it, its version, how many of the crate's symbols it
//! has, and its devices; or why it did not load. Paste the output into a bug report.
//!
//! With `--short` it gives each API one line.

mod support;

use support::{apis, Result};

fn main() {
    println!("gpu-ffi {} on {} {}", env!("CARGO_PKG_VERSION"), std::env::consts::ARCH, std::env::consts::OS);
    let is_short = std::env::args().any(|argument| argument == "--short");
    for api in apis::ALL {
        if is_short {
            let found = (api.load)().map(|library| library.path().unwrap_or("loaded".as_ref()).display().to_string());
            let otherwise = if api.name == "nvtx" { "no profiler" } else { "absent" };
            println!("  {:<10} {}", api.name, found.unwrap_or(otherwise.into()));
            continue;
        }
        println!("\n{}", api.title);
        if let Err(error) = report(api) {
            println!("  {}", error.to_string().replace('\n', "\n  "));
        }
    }
}

fn report(api: &apis::Api) -> Result {
    let library = (api.load)()?;
    println!("  library: {}", library.path().unwrap_or("unknown".as_ref()).display());
    println!("  found by: {}", library.found_by());
    match (library.cuda_release(), library.cuda_major()) {
        (Some(release), _) => println!("  for CUDA: {release}"),
        (None, Some(major)) => println!("  for CUDA: {major}"),
        (None, None) => {}
    }
    library.warnings().iter().for_each(|warning| println!("  warning: {warning}"));
    let [available, all] = (api.symbols)();
    println!("  symbols: {available} of {all}");
    #[cfg(feature = "cuda")]
    if api.name == "cuda" {
        refuse_the_stub()?;
    }
    let version: Vec<_> = (api.version)()?.iter().map(i64::to_string).collect();
    if !version.is_empty() {
        println!("  version: {}", version.join("."));
    }
    match api.name {
        #[cfg(feature = "opencl")]
        "opencl" => opencl(),
        #[cfg(feature = "cuda")]
        "cuda" => cuda(),
        #[cfg(feature = "nvml")]
        "nvml" => nvml(),
        #[cfg(feature = "nvrtc")]
        "nvrtc" => {
            gpu_ffi::nvrtc_sys::include_folders()?
                .iter()
                .for_each(|folder| println!("  headers: {}", folder.display()));
            gpu_ffi::nvrtc_sys::missing_headers().iter().for_each(|sentence| println!("  note: {sentence}"));
            Ok(())
        }
        #[cfg(feature = "nvvm")]
        "nvvm" => {
            println!("  libdevice: {}", gpu_ffi::nvvm_sys::libdevice()?.display());
            Ok(())
        }
        _ => Ok(()),
    }
}

#[cfg(feature = "nvml")]
fn nvml() -> Result {
    use gpu_ffi::nvml_sys::*;
    use support::nvml::{devices, text};
    let devices = devices()?;
    // SAFETY: `text` passes room for the length that it names, and each device is NVML's.
    unsafe {
        println!("  version: {}", text(|to, room| nvmlSystemGetNVMLVersion(to, room))?);
        for device in devices {
            let name = text(|to, room| nvmlDeviceGetName(device, to, room))?;
            println!("  device: {name}, {}", text(|to, room| nvmlDeviceGetUUID(device, to, room))?);
        }
    }
    Ok(())
}

#[cfg(feature = "opencl")]
fn opencl() -> Result {
    use gpu_ffi::cl_sys::*;
    for platform in support::cl::platforms()? {
        let version = parse_version(&platform.text(CL_PLATFORM_VERSION)?).ok_or("a platform has no version")?;
        println!("  platform: {}, OpenCL {version}", platform.text(CL_PLATFORM_NAME)?);
        for device in platform.devices(CL_DEVICE_TYPE_ALL)? {
            println!("    device: {}, driver {}", device.text(CL_DEVICE_NAME)?, device.text(CL_DRIVER_VERSION)?);
        }
    }
    Ok(())
}

#[cfg(feature = "cuda")]
fn refuse_the_stub() -> Result {
    use gpu_ffi::cuda_sys::*;
    // SAFETY: the pointer is to a temporary.
    match unsafe { cuDriverGetVersion(&mut 0) } {
        CUDA_ERROR_STUB_LIBRARY => Err("This is the toolkit's stub, which is only for linking, and no driver. \
            Take its folder off the library path, or name the driver in GPU_FFI_CUDA_LIBRARY"
            .into()),
        _ => Ok(()),
    }
}

#[cfg(feature = "cuda")]
fn cuda() -> Result {
    use gpu_ffi::cuda_sys::*;
    let mut count = 0;
    // SAFETY: each pointer is to a local of the right type.
    unsafe {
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

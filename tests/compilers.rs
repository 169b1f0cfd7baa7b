//! NVIDIA's real runtime and compilers of one release, with no GPU. `cargo xtask targets` runs this on the wheels for
//! Windows and for Arm. It needs no other package, so those targets compile the crate only once.

#[path = "../examples/support/mod.rs"]
mod support;

use gpu_ffi::cudart_sys::{self, v12, v13};
use gpu_ffi::nvjitlink_sys::{NVJITLINK_INPUT_LTOIR, NVJITLINK_INPUT_PTX};
use support::nvjitlink::link;
use support::{nvrtc, nvvm, Result};

#[test]
#[ignore = "needs the runtime, and its release in GPU_FFI_TEST_RELEASE"]
fn the_runtime_has_the_functions_of_its_own_major() -> Result {
    let runtime = cudart_sys::load()?;
    assert_eq!(
        runtime.cuda_release().ok_or("it tells no release")?.to_string(),
        std::env::var("GPU_FFI_TEST_RELEASE")?
    );
    let available = [v12::cudaGetDeviceProperties::is_available(), v13::cudaGetDeviceProperties::is_available()];
    assert_eq!(available, [12, 13].map(|major| runtime.cuda_major() == Some(major)));
    let direct3d = cudart_sys::Symbol::ALL.iter().filter(|symbol| symbol.name().contains("D3D"));
    let wrong = Vec::from_iter(direct3d.filter(|symbol| symbol.is_available() != cfg!(windows)));
    assert!(wrong.is_empty(), "Windows alone has each function of Direct3D, but for {wrong:?}");
    Ok(())
}

#[test]
#[ignore = "needs NVRTC, libNVVM and nvJitLink"]
fn a_kernel_of_each_compiler_is_linked() -> Result {
    let source = c"extern \"C\" __global__ void run(int *x) { *x = 7; }";
    let of_nvrtc =
        link(NVJITLINK_INPUT_LTOIR, &[&nvrtc::compile(source, 80, &["-dlto", "--relocatable-device-code=true"])?], 80)?;
    let of_nvvm = link(NVJITLINK_INPUT_PTX, &[&nvvm::compile(nvvm::SINE, 80)?], 80)?;
    for (cubin, section) in [(of_nvrtc, ".text.run"), (of_nvvm, ".text.sine")] {
        assert!(cubin.starts_with(b"\x7fELF") && String::from_utf8_lossy(&cubin).contains(section));
    }
    Ok(())
}

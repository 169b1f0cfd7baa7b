//! Compiles a kernel through cudarc. With the argument `alone`, it leaves out the one line that is ours.

#[cfg(feature = "gpu")]
mod gpu;

use gpu_ffi::toolkit::{self, Component};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const MAJOR: u32 = cudarc::driver::sys::CUDA_VERSION / 1000;
const COMPONENTS: &[Component] = &[Component::Nvrtc, Component::Cublas, Component::Curand, Component::Cudnn];

fn main() -> Result {
    if std::env::args().all(|argument| argument != "alone") {
        for library in toolkit::preload(MAJOR, if cfg!(feature = "gpu") { COMPONENTS } else { &COMPONENTS[..1] })? {
            println!("{library:?}");
        }
    }
    let ptx = cudarc::nvrtc::compile_ptx("extern \"C\" __global__ void twice(float *x) { x[threadIdx.x] *= 2; }")?;
    assert!(ptx.to_src().contains(&format!("release {MAJOR}.")) && ptx.to_src().contains(".entry twice"));
    println!("cudarc compiled a kernel for CUDA {MAJOR}");
    #[cfg(feature = "gpu")]
    gpu::run(ptx)?;
    Ok(())
}

use crate::process::{case, mapped, run_again};
use std::{env, fs};
use support::cuda::{first_device, kernel};
use support::Result;

#[test]
#[ignore = "needs a GPU, on Linux"]
fn a_driver_in_a_private_folder_compiles_ptx_with_that_folders_compiler() -> Result {
    if let Some(folder) = case() {
        first_device()?;
        kernel(c"double_all")?;
        let (compilers, drivers) = (mapped("libnvidia-ptxjitcompiler"), mapped("libcuda.so"));
        println!("{compilers:?} {drivers:?}");
        assert!(!compilers.is_empty() && compilers.iter().chain(&drivers).all(|file| file.starts_with(&folder)));
        return Ok(());
    }
    let driver = gpu_ffi::cuda_sys::load()?.path().ok_or("the driver has no path")?.canonicalize()?;
    let folder = env::temp_dir().canonicalize()?.join(format!("gpu-ffi-driver-{}", std::process::id()));
    fs::create_dir(&folder)?;
    for entry in driver.parent().ok_or("the driver has no folder")?.read_dir()?.flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let is_wanted = ["libcuda.so", "libnvidia-ptxjitcompiler.so", "libnvidia-nvvm", "libnvidia-gpucomp"]
            .iter()
            .any(|start| name.starts_with(start));
        if is_wanted && entry.file_type()?.is_file() {
            fs::copy(entry.path(), folder.join(name))?;
        }
    }
    let copy = folder.join(driver.file_name().unwrap_or_default());
    let variables = [("GPU_FFI_CUDA_LIBRARY", copy.to_str().unwrap()), ("CUDA_CACHE_DISABLE", "1")];
    run_again("a_driver_in_a_private_folder", folder.to_str().unwrap(), &variables);
    Ok(fs::remove_dir_all(folder)?)
}

use std::path::PathBuf;
use std::{env, fs};
use support::cuda::{first_device, kernel};
use support::Result;

fn mapped(part: &str) -> Result<Vec<PathBuf>> {
    let maps = fs::read_to_string("/proc/self/maps")?;
    let mut files: Vec<PathBuf> = maps
        .lines()
        .filter(|line| line.contains(part))
        .filter_map(|line| Some(line[line.find('/')?..].into()))
        .collect();
    files.dedup();
    Ok(files)
}

#[test]
#[ignore = "needs a GPU, on Linux"]
fn a_driver_in_a_private_folder_compiles_ptx_with_that_folders_compiler() -> Result {
    if let Some(folder) = env::var_os("GPU_FFI_TEST_CASE") {
        first_device()?;
        kernel(c"double_all")?;
        let (compilers, drivers) = (mapped("libnvidia-ptxjitcompiler")?, mapped("libcuda.so")?);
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
    let mut child = std::process::Command::new(env::current_exe()?);
    child.args(["a_driver_in_a_private_folder", "--ignored", "--nocapture"]).env("GPU_FFI_TEST_CASE", &folder);
    child
        .env("GPU_FFI_CUDA_LIBRARY", folder.join(driver.file_name().unwrap_or_default()))
        .env("CUDA_CACHE_DISABLE", "1");
    let output = child.output()?;
    fs::remove_dir_all(folder)?;
    assert!(output.status.success() && String::from_utf8_lossy(&output.stdout).contains("1 passed"), "{output:?}");
    Ok(())
}

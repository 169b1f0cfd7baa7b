//! Runs the tests in tests/real on real libraries. None of these needs a GPU.

use super::testing::{Variables, in_environment, in_wheel, run_named};
use crate::config::{Package, Pin, Rules};
use crate::inputs::Inputs;
use anyhow::{Context, Result, ensure};
use xshell::{Cmd, Shell, cmd};
use xtask::report::NotRun;

/// Kernels include CCCL's headers, and no binding reads them, so no pin has these wheels.
const CCCL: [(u32, &str); 2] = [(12, "nvidia-cuda-cccl-cu12==12.9.27"), (13, "nvidia-cuda-cccl==13.3.5.0.6")];
/// Each module of tests that needs a whole toolkit of wheels, with the APIs that it uses.
const WITH_A_TOOLKIT: [(&str, &[&str]); 3] = [
    ("toolkits::headers::", &["nvrtc", "toolkit"]),
    ("toolkits::linking::", &["nvvm", "nvjitlink", "nvrtc"]),
    ("toolkits::fft::", &["cufft", "nvjitlink", "nvrtc"]),
];

/// Oclgrind's ICD. Debian installs it, and does not register it.
pub const OCLGRIND: &str = "/usr/lib/oclgrind/liboclgrind-rt-icd.so";

fn nvidia_tests(sh: &Shell) -> Cmd<'_> {
    cmd!(sh, "cargo test --quiet --package=real --test=nvidia")
}

/// On the machine's own platforms and on Oclgrind together, so that a test which one cannot run has another.
pub fn opencl(inputs: &Inputs, sh: &Shell) -> Result<()> {
    let vendors = inputs.project.scratch("opencl-vendors");
    sh.remove_path(&vendors)?;
    sh.write_file(vendors.join("oclgrind.icd"), OCLGRIND)?;
    for file in sh.read_dir("/etc/OpenCL/vendors")? {
        sh.copy_file(file, &vendors)?;
    }
    cmd!(sh, "cargo build --quiet --package=real --example=layer").run()?;
    let tests = cmd!(sh, "cargo test --quiet --package=real --test=opencl -- --ignored --show-output --skip=intel::");
    tests.env("OCL_ICD_VENDORS", vendors).run()?;

    let example = cmd!(sh, "cargo run --quiet --all-features --example=opencl_double");
    let trace = example.env("RUST_LOG", "gpu_ffi=trace").read_stderr()?;
    let (search, call) = (trace.find("found by"), trace.find("clEnqueueNDRangeKernel(command_queue: 0x"));
    ensure!(search.is_some() && search < call, "the example's trace lacks the search, or a call after it:\n{trace}");
    Ok(())
}

/// Runs an API's module of tests on each of its pinned libraries, which it has to find in its wheel's layout.
pub fn each_pin(inputs: &Inputs, sh: &Shell, not_run: &mut NotRun) -> Result<()> {
    for Rules { api, .. } in inputs.chosen().into_iter().filter(|rules| rules.pins_libraries()) {
        let file = format!("tests/real/nvidia/libraries/{api}.rs");
        if !sh.path_exists(&file) {
            not_run.add(&format!("the libraries of {api}, since there is no {file}"));
            continue;
        }
        for pin in inputs.pins.of(api) {
            print!("{pin}: ");
            run_named(nvidia_tests(sh).envs(in_wheel(inputs, pin)?), &[&format!("libraries::{api}::")])?;
        }
    }
    Ok(())
}

/// The tests that need several wheels of one CUDA, as a user's environment has them.
pub fn toolkits(inputs: &Inputs, sh: &Shell) -> Result<()> {
    for (major, cccl) in CCCL {
        for (tests, apis) in WITH_A_TOOLKIT.iter().filter(|(_, apis)| inputs.is_chosen(apis[0])) {
            let cccl = Package::unhashed(cccl);
            let pins = apis.iter().map(|api| newest_for(inputs, api, major)).collect::<Result<Vec<_>>>()?;
            let packages: Vec<_> = pins.iter().flat_map(|pin| &pin.packages).chain([&cccl]).collect();
            inputs.cache.fetch(&packages)?;
            let environment = inputs.cache.environment(&format!("cuda-{major}"), &packages)?;
            print!("CUDA {major}: ");
            run_named(nvidia_tests(sh).envs(in_environment(inputs, &environment)), &[tests])?;
        }
    }
    Ok(())
}

/// NVTX has no library. Its tests compile a profiler and a C program against each pin's headers.
pub fn nvtx(inputs: &Inputs, sh: &Shell) -> Result<()> {
    cmd!(sh, "cargo build --quiet --package=real --example=nvtx_twin").run()?;
    for pin in inputs.pins.of("nvtx") {
        let variables: Variables =
            vec![("GPU_FFI_NVTX_INCLUDE".into(), std::env::join_paths(inputs.cache.includes(pin)?)?)];
        print!("{pin}: ");
        run_named(nvidia_tests(sh).envs(variables), &["nvtx::"])?;
    }
    Ok(())
}

fn newest_for<'a>(inputs: &'a Inputs, api: &str, major: u32) -> Result<&'a Pin> {
    let library = inputs.rules_of(api)?.library.as_ref();
    let cuda = |pin: &Pin| library.and_then(|library| library.pinned_file(pin)?.cuda()).unwrap_or(pin.version.major);
    inputs
        .pins
        .of(api)
        .into_iter()
        .rfind(|pin| cuda(pin) == major)
        .with_context(|| format!("{api} has no pin for CUDA {major}"))
}

//! Runs the tests in tests/real on real libraries. None of these needs a GPU.

use super::testing::{Variables, in_environment, in_wheel, run_named};
use anyhow::{Result, ensure};
use pins::config::{Package, Rules};
use pins::fetch::SITE_PACKAGES;
use pins::inputs::Inputs;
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

/// Tests on wheels of several releases: the API, the tests' names, their CUDA, the active wheels, and others.
type Mixture = (&'static str, &'static [&'static str], &'static str, &'static str, &'static str);
const MIXTURES: [Mixture; 6] = [
    (
        "nvjitlink",
        &["mixed::linker_"],
        "12.9",
        "cuda-nvrtc 12.9.86, nvjitlink 12.4.127",
        "nvjitlink 12.9.86, cuda-nvcc 12.9.86",
    ),
    ("cufft", &["mixed::cufft_"], "12.1", "cufft 11.0.2.54", OLD_LINKER),
    (
        "cusolver",
        &["mixed::solvers_"],
        "12.1",
        "cusolver 11.4.5.107, cusparse 12.1.0.106, cublas 12.1.3.1, nvjitlink 12.1.105",
        OLD_LINKER,
    ),
    (
        "cusolver",
        &["mixed::solvers_", "mixed::bare_"],
        "12.4",
        "cusolver 11.6.1.9, cusparse 12.3.1.170, cublas 12.4.5.8, nvjitlink 12.4.127",
        OLD_LINKER,
    ),
    (
        "cusolver",
        &["mixed::sets_"],
        "12.9",
        "cublas 12.8.4.1",
        "cusolver 11.7.5.82, cusparse 12.5.10.65, cublas 12.9.3.13, nvjitlink 12.9.86",
    ),
    ("cusparse", &["mixed::preload_"], "12.9", "cusparse 12.5.10.65, nvjitlink 12.9.86", OLD_LINKER),
];
const OLD_LINKER: &str = "nvjitlink 12.1.105";

/// Oclgrind's ICD. Debian installs it, and does not register it.
pub const OCLGRIND: &str = "/usr/lib/oclgrind/liboclgrind-rt-icd.so";

fn nvidia_tests(sh: &Shell) -> Cmd<'_> {
    cmd!(sh, "cargo test --quiet --package=real --test=nvidia")
}

/// On the machine's own platforms, and on Oclgrind if it is installed.
pub fn opencl(inputs: &Inputs, sh: &Shell, not_run: &mut NotRun) -> Result<()> {
    let vendors = inputs.project.scratch("opencl-vendors");
    sh.remove_path(&vendors)?;
    sh.create_dir(&vendors)?;
    let has_oclgrind = sh.path_exists(OCLGRIND);
    if has_oclgrind {
        sh.write_file(vendors.join("oclgrind.icd"), OCLGRIND)?;
    }
    for file in sh.read_dir("/etc/OpenCL/vendors")? {
        sh.copy_file(file, &vendors)?;
    }
    cmd!(sh, "cargo build --quiet --package=real --example=layer").run()?;
    let tests = cmd!(sh, "cargo test --quiet --package=real --test=opencl -- --ignored --show-output");
    let tests = tests.args(["--skip=intel::", "--skip=nvidia::"]);
    tests.env("OCL_ICD_VENDORS", vendors).run()?;

    let example = cmd!(sh, "cargo run --quiet --all-features --example=opencl_double");
    let trace = example.env("RUST_LOG", "gpu_ffi=trace").read_stderr()?;
    let (search, call) = (trace.find("found by"), trace.find("clEnqueueNDRangeKernel(command_queue: 0x"));
    ensure!(search.is_some() && search < call, "the example's trace lacks the search, or a call after it:\n{trace}");

    if !has_oclgrind {
        not_run.add("OpenCL on Oclgrind, which is not installed");
        return Ok(());
    }
    // The command of docs/testing.md.
    for (option, is_reported) in [("-DCORRECT", false), ("-DOVERRUN", true)] {
        let said = cmd!(sh, "oclgrind target/debug/examples/opencl_double {option}").read_stderr()?;
        ensure!(said.contains("Invalid write of size 4") == is_reported, "with {option}, Oclgrind said:\n{said}");
    }
    Ok(())
}

/// Runs an API's module of tests on each of its pinned libraries, which it has to find in its wheel's layout.
pub fn each_pin(inputs: &Inputs, sh: &Shell) -> Result<()> {
    for Rules { api, .. } in inputs.chosen().into_iter().filter(|rules| rules.pins_libraries()) {
        for pin in inputs.pins.of_wheels(api) {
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
            let pins = apis.iter().map(|api| inputs.newest_for(api, major)).collect::<Result<Vec<_>>>()?;
            let packages: Vec<_> = pins.iter().flat_map(|pin| &pin.packages).chain([&cccl]).collect();
            let environment = inputs.cache.libraries().environment(&format!("cuda-{major}"), &packages)?;
            print!("CUDA {major}: ");
            run_named(nvidia_tests(sh).envs(in_environment(inputs, &environment)), &[tests])?;
        }
    }
    Ok(())
}

pub fn mixtures(inputs: &Inputs, sh: &Shell) -> Result<()> {
    let environment = |name: &str, wheels: &str| {
        let wheel = |text: &str| Package::unhashed(&format!("nvidia-{}", text.replace(' ', "-cu12==")));
        let wheels: Vec<_> = wheels.split(", ").map(wheel).collect();
        inputs.cache.libraries().environment(name, &Vec::from_iter(&wheels))
    };
    for (_, tests, release, active, others) in MIXTURES.into_iter().filter(|mixture| inputs.is_chosen(mixture.0)) {
        let others = environment("other", others)?.join(SITE_PACKAGES).join("nvidia");
        let test = nvidia_tests(sh).envs(in_environment(inputs, &environment("active", active)?));
        print!("CUDA {release}: ");
        run_named(test.env("GPU_FFI_TEST_OTHER_WHEELS", others).env("GPU_FFI_TEST_RELEASE", release), tests)?;
    }
    Ok(())
}

/// The published cudarc finds NVRTC's wheel after `preload`, and not without it.
pub fn beside_cudarc(inputs: &Inputs, sh: &Shell) -> Result<()> {
    let target = inputs.project.scratch("cudarc");
    for major in ["12", "13"] {
        cmd!(sh, "cargo build --quiet --manifest-path=tests/beside_cudarc/Cargo.toml --features=cuda-{major} --target-dir={target}").run()?;
        let variables = in_wheel(inputs, inputs.newest_for("nvrtc", major.parse()?)?)?;
        let program = || cmd!(sh, "{target}/debug/beside-cudarc").envs(variables.clone());
        program().run()?;
        let said = program().arg("alone").ignore_status().read_stderr()?;
        // On a machine whose system has a toolkit, cudarc needs no help.
        let has_a_toolkit =
            cmd!(sh, "/sbin/ldconfig --print-cache").read().is_ok_and(|cache| cache.contains("libnvrtc.so"));
        ensure!(said.contains("Unable to dynamically load") != has_a_toolkit, "without the call, cudarc said:\n{said}");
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

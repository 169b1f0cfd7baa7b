//! Compiles the mock libraries. `cargo xtask targets` does so for the targets whose tests cannot run a compiler.

use std::env::consts::{ARCH, OS};
use std::path::Path;

/// Each mock's name, source, soname and version.
const MOCKS: &[(&str, &str, &str, u32)] = &[
    ("driver", "driver.c", "libcuda.so.1", 0),
    ("stub", "driver.c", "libcuda.so.1", 0),
    ("incomplete", "incomplete.c", "libcuda.so.1", 0),
    ("other", "other.c", "libother.so", 0),
    ("compiler", "other.c", "libnvidia-ptxjitcompiler.so.1", 0),
    ("builtins12", "other.c", "libnvrtc-builtins.so.12.0", 0),
    ("builtins13", "other.c", "libnvrtc-builtins.so.13.0", 0),
    ("python", "python.c", "libpython3.12.so.1.0", 0),
    ("opencl", "opencl.c", "libOpenCL.so.1", 0),
    ("oclgrind", "opencl.c", "libOpenCL.so", 0),
    ("pixel", "pixel.c", "libOpenCL-pixel.so", 0),
    ("quota", "quota.c", "libquota.so", 0),
    ("watcher", "watcher.c", "libwatcher.so", 0),
    ("hide_system", "hide_system.c", "libhide_system.so", 0),
    ("cublaslt11", "toolkit.c", "libcublasLt.so.11", 11),
    ("cublaslt12", "toolkit.c", "libcublasLt.so.12", 12),
    ("cublaslt13", "toolkit.c", "libcublasLt.so.13", 13),
    ("cublaslt14", "toolkit.c", "libcublasLt.so.14", 14),
    ("cublas12", "toolkit.c", "libcublas.so.12", 12),
    ("cublas13", "toolkit.c", "libcublas.so.13", 13),
    ("nvrtc12", "toolkit.c", "libnvrtc.so.12", 12),
    ("nvrtc13", "toolkit.c", "libnvrtc.so.13", 13),
    ("curand", "toolkit.c", "libcurand.so.10", 10),
    ("curand11", "toolkit.c", "libcurand.so.11", 11),
    ("nccl", "toolkit.c", "libnccl.so.2", 2),
    ("cufft11", "toolkit.c", "libcufft.so.10", 11),
    ("cufft12", "toolkit.c", "libcufft.so.11", 12),
    ("cufft11.0.1", "other_abis.c", "libcufft.so.11", 11001),
    ("cufft11.0.2", "other_abis.c", "libcufft.so.11", 11002),
    ("nvjitlink12", "toolkit.c", "libnvJitLink.so.12", 12),
    ("nvjitlink13", "toolkit.c", "libnvJitLink.so.13", 13),
    ("cusparse", "toolkit.c", "libcusparse.so.12", 12),
    ("cusparse_linked", "cusparse_linked.c", "libcusparse.so.12", 12),
    ("cusolver12", "toolkit.c", "libcusolver.so.11", 12),
    ("cusolver_linked", "cusolver_linked.c", "libcusolver.so.11", 12),
    ("nvperf", "other.c", "libnvperf_host.so", 0),
    ("cupti12", "toolkit.c", "libcupti.so.12", 12),
    ("cupti13", "toolkit.c", "libcupti.so.13", 13),
    ("cupti13.2", "other_abis.c", "libcupti.so.13", 132),
    ("cufile", "toolkit.c", "libcufile.so.0", 0),
    ("cufile1.18", "other_abis.c", "libcufile.so.0", 1180),
    ("cufile1.19", "other_abis.c", "libcufile.so.0", 1190),
    ("cutensor12", "toolkit.c", "libcutensor.so.2", 12),
    ("cudart11.7", "cudart11.c", "libcudart.so.11.0", 7),
    ("cudart11.8", "cudart11.c", "libcudart.so.11.0", 8),
    ("cudart12", "cudart.c", "libcudart.so.12", 12),
    ("cudart13", "cudart.c", "libcudart.so.13", 13),
    ("cudart14", "cudart.c", "libcudart.so.14", 14),
    ("renamed_cudart", "cudart.c", "libcudart-d0da41ae.so.12", 12),
    ("renamed_cublaslt", "toolkit.c", "libcublasLt-17d45838.so.11", 11),
    ("debugger", "other.c", "libcudadebugger.so.1", 0),
    ("lazy_profiler", "lazy_profiler.c", "libprofiler.so", 0),
    ("whole_cudnn", "cudnn_whole.c", "libcudnn.so.9", 9),
    ("nvvm", "toolkit.c", "libnvvm.so.4", 4),
    ("nvml", "toolkit.c", "libnvidia-ml.so.1", 1),
    ("cudnn8", "cudnn.c", "libcudnn.so.8", 8),
    ("cudnn9", "cudnn.c", "libcudnn.so.9", 9),
    ("graph12", "cudnn_graph.c", "libcudnn_graph.so.9", 12),
    ("graph13", "cudnn_graph.c", "libcudnn_graph.so.9", 13),
    ("ops", "cudnn_ops.c", "libcudnn_ops.so.9", 0),
    ("tegra", "tegra.c", "libcuda.so.1", 0),
];

/// These leave a symbol undefined, or are for glibc's loader.
const ONLY_ELF: [&str; 8] =
    ["incomplete", "lazy_profiler", "cusparse_linked", "cusolver_linked", "quota", "hide_system", "tegra", "watcher"];

/// The target that this program was built for.
pub fn own_target() -> String {
    let system = match OS {
        "windows" if cfg!(target_env = "msvc") => "pc-windows-msvc",
        "windows" => "pc-windows-gnu",
        "macos" => "apple-darwin",
        _ => "unknown-linux-gnu",
    };
    format!("{}-{system}", if ARCH == "x86" { "i686" } else { ARCH })
}

/// Leaves `<name>.mock` in `out` for each mock.
pub fn build(target: &str, out: &Path) {
    let (sources, host) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("mocks"), &own_target());
    std::fs::create_dir_all(out).unwrap();
    let compiler =
        cc::Build::new().host(host).target(target).opt_level(0).debug(false).cargo_metadata(false).get_compiler();
    let elf = !target.contains("windows") && !target.contains("apple");
    let can_be_linked = |name| elf || !ONLY_ELF.contains(&name);
    for &(name, source, soname, major) in MOCKS.iter().filter(|mock| can_be_linked(mock.0)) {
        // Test processes may build at once, so each writes its own file and renames it.
        let built = out.join(format!("{name}-{}.tmp", std::process::id()));
        let mut command = compiler.to_command();
        command
            .current_dir(out)
            .arg(sources.join(source))
            .args([format!("-DMOCK_NAME=\"{name}\""), format!("-DMOCK_MAJOR={major}")]);
        if compiler.is_like_msvc() {
            command.arg("/LD").arg(format!("/Fe{}", built.display()));
        } else {
            command.args(["-shared", "-Wall", "-Wextra", "-Werror", "-o"]).arg(&built);
        }
        if elf {
            command.arg(format!("-Wl,-soname,{soname}")).arg("-ldl");
        }
        if name == "tegra" {
            command.arg(out.join("graph12.mock"));
        }
        assert!(command.status().expect("the mocks need a C compiler").success(), "cannot compile {source}");
        std::fs::rename(built, out.join(format!("{name}.mock"))).unwrap();
    }
}

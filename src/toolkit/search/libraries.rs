//! The table of the toolkit's libraries. `description.rs` explains each column.

#![allow(unreachable_pub)]

use super::description::NeededBy::{AllCalls, SomeCalls, SomeReleases};
use super::description::{Accepts, Component, Dependency, Description, Part, Versions};
use crate::toolkit::names::ForCuda::{Majors, Refused, Unpinned};
use crate::toolkit::names::{self, FileName, Names};

/// In the order of `Component`.
pub static ALL: &[&Description] = &[
    &CUBLAS, &CUBLASLT, &CUDART, &CUDNN, &CUFFT, &CUFILE, &CUPTI, &CURAND, &CUSOLVER, &CUSPARSE, &CUTENSOR, &NCCL,
    &NVJITLINK, &NVRTC, &NVVM,
];

/// What a row has in each column that it leaves out.
const PLAIN: Description = Description {
    component: Component::Cublaslt,
    names: names::CUBLASLT,
    advice: names::INSTALL_THE_TOOLKIT,
    own_tree: None,
    subfolders: &[],
    homes: &[],
    program_files: None,
    parts: &[],
    dependencies: &[],
    foresees: &[],
    follows_the_process: false,
    oldest_entry_point: None,
    tells_release: None,
    built_for: None,
    versions: Versions::Own(&[]),
    accepts: None,
};

const fn opened(library: &'static Description) -> Dependency {
    Dependency { library, from: 0, linked_below: 0, is_for_output: false, any_release: false }
}

const fn linked(library: &'static Description) -> Dependency {
    Dependency { linked_below: u32::MAX, ..opened(library) }
}

#[rustfmt::skip]
const CUBLAS_VERSIONS: Versions = Versions::Own(&[
    (118, "11.11"), (120, "12.0"), (121, "12.1"), (122, "12.2"), (123, "12.3"), (124, "12.4"), (125, "12.5"),
    (126, "12.6"), (128, "12.8"), (129, "12.9"),
]);

pub static CUBLAS: Description = Description {
    component: Component::Cublas,
    names: names::CUBLAS,
    dependencies: &[linked(&CUBLASLT)],
    versions: CUBLAS_VERSIONS,
    ..PLAIN
};

pub static CUBLASLT: Description = Description { versions: CUBLAS_VERSIONS, ..PLAIN };

pub static CUDART: Description = Description {
    component: Component::Cudart,
    names: Names {
        title: "the CUDA runtime",
        variable: "GPU_FFI_CUDART_LIBRARY",
        module: "gpu_ffi::cudart_sys",
        entry_point: "cudaRuntimeGetVersion",
        files: &[
            FileName("libcudart.so.14", "cudart64_14.dll", Unpinned),
            FileName("libcudart.so.13", "cudart64_13.dll", Majors(&[13])),
            FileName("libcudart.so.12", "cudart64_12.dll", Majors(&[12])),
            FileName("libcudart.so.11.0", "cudart64_110.dll", Majors(&[11])),
        ],
        wheels: &[(11, "nvidia-cuda-runtime-cu11"), (12, "nvidia-cuda-runtime-cu12"), (13, "nvidia-cuda-runtime")],
        wheel_folders: &["cuda_runtime"],
    },
    versions: Versions::OfCuda,
    ..PLAIN
};

pub static CUDNN: Description = Description {
    component: Component::Cudnn,
    names: Names {
        title: "cuDNN",
        variable: "GPU_FFI_CUDNN_LIBRARY",
        module: "gpu_ffi::cudnn_sys",
        entry_point: "cudnnCreate",
        files: &[
            FileName("libcudnn.so.9", "cudnn64_9.dll", Majors(&[])),
            FileName("libcudnn.so.8", "cudnn64_8.dll", Refused),
        ],
        wheels: &[(11, "nvidia-cudnn-cu11"), (12, "nvidia-cudnn-cu12"), (13, "nvidia-cudnn-cu13")],
        wheel_folders: &["cudnn", "cudnn_jit"],
    },
    advice: "Install cuDNN 9",
    homes: &["CUDNN_PATH", "CUDNN_ROOT", "CUDNN_HOME"],
    program_files: Some("NVIDIA\\CUDNN"),
    parts: &[
        Part("libcudnn_graph.so.9*", "cudnn_graph64_9.dll", AllCalls),
        Part("libcudnn_ops.so.9*", "cudnn_ops64_9.dll", SomeCalls),
        Part("libcudnn_cnn.so.9*", "cudnn_cnn64_9.dll", SomeCalls),
        Part("libcudnn_adv.so.9*", "cudnn_adv64_9.dll", SomeCalls),
        Part("libcudnn_heuristic.so.9*", "cudnn_heuristic64_9.dll", SomeCalls),
        Part("libcudnn_engines_precompiled.so.9*", "cudnn_engines_precompiled64_9.dll", SomeCalls),
        Part("libcudnn_engines_runtime_compiled.so.9*", "cudnn_engines_runtime_compiled64_9.dll", SomeCalls),
        Part("libcudnn_*.so.9*", "cudnn_*64_9.dll", SomeReleases),
    ],
    dependencies: &[opened(&CUBLASLT), opened(&NVRTC)],
    built_for: Some("cudnnGetCudartVersion"),
    versions: Versions::Apart,
    accepts: Some(Accepts {
        function: "cudnnGetVersion",
        versions: 90000..100000,
        why: "These bindings are for cuDNN 9, which renumbered 17 statuses, so another major's errors would be misread",
    }),
    ..PLAIN
};

#[rustfmt::skip]
const CUFFT_VERSIONS: Versions = Versions::Own(&[
    (118, "10.9"), (120, "11.0.0 11.0.1"), (121, "11.0.2"), (122, "11.0.8"), (123, "11.0.11 11.0.12"),
    (124, "11.2.0 11.2.1"), (125, "11.2.3"), (126, "11.2.6 11.3.0"), (128, "11.3.3"), (129, "11.4"), (130, "12.0"),
    (131, "12.1"), (132, "12.2"), (133, "12.3"), (134, "12.4"), (135, "12.5"),
]);

pub static CUFFT: Description = Description {
    component: Component::Cufft,
    names: Names {
        title: "cuFFT",
        variable: "GPU_FFI_CUFFT_LIBRARY",
        module: "gpu_ffi::cufft_sys",
        entry_point: "cufftGetVersion",
        files: &[
            FileName("libcufft.so.13", "cufft64_13.dll", Unpinned),
            FileName("libcufft.so.12", "cufft64_12.dll", Majors(&[13])),
            FileName("libcufft.so.11", "cufft64_11.dll", Majors(&[12])),
            FileName("libcufft.so.10", "cufft64_10.dll", Majors(&[11])),
        ],
        wheels: &[(11, "nvidia-cufft-cu11"), (12, "nvidia-cufft-cu12"), (13, "nvidia-cufft")],
        wheel_folders: &["cufft"],
    },
    dependencies: &[
        Dependency { from: 12, ..opened(&NVJITLINK) },
        Dependency { from: 12, any_release: true, ..opened(&NVRTC) },
    ],
    versions: CUFFT_VERSIONS,
    ..PLAIN
};

pub static CUFILE: Description = Description {
    component: Component::Cufile,
    names: Names {
        title: "cuFile",
        variable: "GPU_FFI_CUFILE_LIBRARY",
        module: "gpu_ffi::cufile_sys",
        entry_point: "cuFileDriverOpen",
        files: &[FileName("libcufile.so.0", "", Majors(&[]))],
        wheels: &[(12, "nvidia-cufile-cu12"), (13, "nvidia-cufile")],
        wheel_folders: &["cufile"],
    },
    ..PLAIN
};

pub static CUPTI: Description = Description {
    component: Component::Cupti,
    names: Names {
        title: "CUPTI",
        variable: "GPU_FFI_CUPTI_LIBRARY",
        module: "gpu_ffi::cupti_sys",
        entry_point: "cuptiSubscribe",
        // Before CUDA 13, the DLL has the year and the number of its release in its name.
        files: &[
            FileName("libcupti.so.14", "cupti64_14.dll", Unpinned),
            FileName("libcupti.so.13", "cupti64_13.dll", Majors(&[13])),
            FileName("", "cupti64_2026.*.dll", Majors(&[13])),
            FileName("", "cupti64_2025.4.*.dll", Majors(&[13])),
            FileName("", "cupti64_2025.3.*.dll", Majors(&[13])),
            FileName("libcupti.so.12", "cupti64_2025.2.*.dll", Majors(&[12])),
            FileName("", "cupti64_2025.1.*.dll", Majors(&[12])),
            FileName("", "cupti64_2024.*.dll", Majors(&[12])),
            FileName("", "cupti64_2023.*.dll", Majors(&[12])),
            FileName("", "cupti64_2022.4.*.dll", Majors(&[12])),
            FileName("libcupti.so.11.8", "cupti64_2022.3.*.dll", Majors(&[11])),
        ],
        wheels: &[(11, "nvidia-cuda-cupti-cu11"), (12, "nvidia-cuda-cupti-cu12"), (13, "nvidia-cuda-cupti")],
        wheel_folders: &["cuda_cupti"],
    },
    own_tree: Some("extras/CUPTI"),
    // The profiler and PC sampling open these by their sonames.
    parts: &[
        Part("libnvperf_host.so", "nvperf_host.dll", SomeCalls),
        Part("libnvperf_target.so", "nvperf_target.dll", SomeReleases),
    ],
    follows_the_process: true,
    versions: Versions::OfCuda,
    ..PLAIN
};

pub static CURAND: Description = Description {
    component: Component::Curand,
    names: Names {
        title: "cuRAND",
        variable: "GPU_FFI_CURAND_LIBRARY",
        module: "gpu_ffi::curand_sys",
        entry_point: "curandCreateGenerator",
        files: &[
            FileName("libcurand.so.11", "curand64_11.dll", Unpinned),
            FileName("libcurand.so.10", "curand64_10.dll", Majors(&[])),
        ],
        wheels: &[(11, "nvidia-curand-cu11"), (12, "nvidia-curand-cu12"), (13, "nvidia-curand")],
        wheel_folders: &["curand"],
    },
    ..PLAIN
};

#[rustfmt::skip]
const CUSOLVER_VERSIONS: Versions = Versions::Own(&[
    (118, "11.4.1"), (120, "11.4.2 11.4.3"), (121, "11.4.4 11.4.5"), (122, "11.5.0 11.5.1 11.5.2"),
    (123, "11.5.3 11.5.4"), (124, "11.6.0 11.6.1"), (125, "11.6.2 11.6.3"), (126, "11.6.4 11.7.1"),
    (128, "11.7.2 11.7.3"), (129, "11.7.4 11.7.5"),
]);

pub static CUSOLVER: Description = Description {
    component: Component::Cusolver,
    names: Names {
        title: "cuSOLVER",
        variable: "GPU_FFI_CUSOLVER_LIBRARY",
        module: "gpu_ffi::cusolver_sys",
        entry_point: "cusolverDnCreate",
        files: &[
            FileName("libcusolver.so.13", "cusolver64_13.dll", Unpinned),
            FileName("libcusolver.so.12", "cusolver64_12.dll", Majors(&[13])),
            FileName("libcusolver.so.11", "cusolver64_11.dll", Majors(&[11, 12])),
        ],
        wheels: &[(11, "nvidia-cusolver-cu11"), (12, "nvidia-cusolver-cu12"), (13, "nvidia-cusolver")],
        wheel_folders: &["cusolver"],
    },
    dependencies: &[
        linked(&CUBLAS),
        Dependency { from: 12, ..linked(&NVJITLINK) },
        Dependency { from: 12, ..linked(&CUSPARSE) },
    ],
    versions: CUSOLVER_VERSIONS,
    ..PLAIN
};

#[rustfmt::skip]
const CUSPARSE_VERSIONS: Versions = Versions::Own(&[
    (118, "11.7.5"), (120, "12.0.0 12.0.1"), (121, "12.0.2 12.1.0"), (122, "12.1.1 12.1.2"), (123, "12.1.3 12.2"),
    (124, "12.3"), (125, "12.4 12.5.1"), (126, "12.5.2 12.5.3 12.5.4"), (128, "12.5.7 12.5.8"),
    (129, "12.5.9 12.5.10"),
]);

pub static CUSPARSE: Description = Description {
    component: Component::Cusparse,
    names: Names {
        title: "cuSPARSE",
        variable: "GPU_FFI_CUSPARSE_LIBRARY",
        module: "gpu_ffi::cusparse_sys",
        entry_point: "cusparseCreate",
        files: &[
            FileName("libcusparse.so.13", "cusparse64_13.dll", Unpinned),
            FileName("libcusparse.so.12", "cusparse64_12.dll", Majors(&[12, 13])),
            FileName("libcusparse.so.11", "cusparse64_11.dll", Majors(&[11])),
        ],
        wheels: &[(11, "nvidia-cusparse-cu11"), (12, "nvidia-cusparse-cu12"), (13, "nvidia-cusparse")],
        wheel_folders: &["cusparse"],
    },
    dependencies: &[Dependency { from: 12, linked_below: 13, ..opened(&NVJITLINK) }],
    versions: CUSPARSE_VERSIONS,
    ..PLAIN
};

pub static CUTENSOR: Description = Description {
    component: Component::Cutensor,
    names: Names {
        title: "cuTENSOR",
        variable: "GPU_FFI_CUTENSOR_LIBRARY",
        module: "gpu_ffi::cutensor_sys",
        entry_point: "cutensorCreate",
        files: &[FileName("libcutensor.so.2", "cutensor.dll", Majors(&[]))],
        wheels: &[(11, "cutensor-cu11"), (12, "cutensor-cu12"), (13, "cutensor-cu13")],
        wheel_folders: &["cutensor"],
    },
    advice: "Install cuTENSOR 2",
    // Its archive and its packages have a copy for each CUDA major version.
    subfolders: &["1*", "lib/1*", "libcutensor/1*"],
    homes: &["CUTENSOR_ROOT"],
    dependencies: &[linked(&CUBLASLT), opened(&NVRTC)],
    built_for: Some("cutensorGetCudartVersion"),
    versions: Versions::Apart,
    accepts: Some(Accepts {
        function: "cutensorGetVersion",
        versions: 20000..30000,
        why: "These bindings are for cuTENSOR 2, whose functions have other arguments than those of another major",
    }),
    ..PLAIN
};

pub static NCCL: Description = Description {
    component: Component::Nccl,
    names: Names {
        title: "NCCL",
        variable: "GPU_FFI_NCCL_LIBRARY",
        module: "gpu_ffi::nccl_sys",
        entry_point: "ncclGetUniqueId",
        files: &[FileName("libnccl.so.2", "", Majors(&[]))],
        wheels: &[(11, "nvidia-nccl-cu11"), (12, "nvidia-nccl-cu12"), (13, "nvidia-nccl-cu13")],
        wheel_folders: &["nccl"],
    },
    advice: "Install NCCL",
    homes: &["NCCL_HOME", "NCCL_ROOT"],
    versions: Versions::Apart,
    ..PLAIN
};

pub static NVJITLINK: Description = Description {
    component: Component::Nvjitlink,
    names: Names {
        title: "nvJitLink",
        variable: "GPU_FFI_NVJITLINK_LIBRARY",
        module: "gpu_ffi::nvjitlink_sys",
        entry_point: "nvJitLinkCreate",
        files: &[
            FileName("libnvJitLink.so.14", "nvJitLink_140_0.dll", Unpinned),
            FileName("libnvJitLink.so.13", "nvJitLink_130_0.dll", Majors(&[13])),
            FileName("libnvJitLink.so.12", "nvJitLink_120_0.dll", Majors(&[12])),
        ],
        wheels: &[(12, "nvidia-nvjitlink-cu12"), (13, "nvidia-nvjitlink")],
        wheel_folders: &["nvjitlink"],
    },
    advice: "Install the CUDA toolkit 12.3 or later",
    foresees: &[&NVRTC],
    follows_the_process: true,
    // The first releases have no plain names. Other libraries import this one, which every release of 12 has.
    oldest_entry_point: Some("__nvJitLinkCreate_12_0"),
    tells_release: Some("nvJitLinkVersion"),
    versions: Versions::OfCuda,
    ..PLAIN
};

pub static NVRTC: Description = Description {
    component: Component::Nvrtc,
    names: Names {
        title: "NVRTC",
        variable: "GPU_FFI_NVRTC_LIBRARY",
        module: "gpu_ffi::nvrtc_sys",
        entry_point: "nvrtcCreateProgram",
        files: &[
            FileName("libnvrtc.so.14", "nvrtc64_140_0.dll", Unpinned),
            FileName("libnvrtc.so.13", "nvrtc64_130_0.dll", Majors(&[13])),
            FileName("libnvrtc.so.12", "nvrtc64_120_0.dll", Majors(&[12])),
            FileName("libnvrtc.so.11.2", "nvrtc64_112_0.dll", Majors(&[11])),
        ],
        wheels: &[(11, "nvidia-cuda-nvrtc-cu11"), (12, "nvidia-cuda-nvrtc-cu12"), (13, "nvidia-cuda-nvrtc")],
        wheel_folders: &["cuda_nvrtc"],
    },
    // It opens this by its soname at the first compile, and not every wheel has an RPATH to find it by.
    parts: &[Part("libnvrtc-builtins.so.{cuda}*", "nvrtc-builtins64_{cuda}*.dll", SomeCalls)],
    dependencies: &[Dependency { is_for_output: true, ..opened(&NVJITLINK) }],
    follows_the_process: true,
    tells_release: Some("nvrtcVersion"),
    versions: Versions::OfCuda,
    ..PLAIN
};

pub static NVVM: Description = Description {
    component: Component::Nvvm,
    names: Names {
        title: "libNVVM",
        variable: "GPU_FFI_NVVM_LIBRARY",
        module: "gpu_ffi::nvvm_sys",
        entry_point: "nvvmCreateProgram",
        // The wheels before CUDA 13 have only the name with no number.
        files: &[FileName("libnvvm.so.4", "nvvm64_40_0.dll", Majors(&[])), FileName("libnvvm.so", "", Majors(&[]))],
        wheels: &[(11, "nvidia-cuda-nvcc-cu11"), (12, "nvidia-cuda-nvcc-cu12"), (13, "nvidia-nvvm")],
        wheel_folders: &["cuda_nvcc"],
    },
    own_tree: Some("nvvm"),
    dependencies: &[Dependency { is_for_output: true, ..opened(&NVJITLINK) }],
    follows_the_process: true,
    versions: Versions::OfCuda,
    ..PLAIN
};

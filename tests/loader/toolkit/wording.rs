//! Provokes each error and warning that an ordinary program can get on Linux, for the first part of wording.txt.

use super::files::*;
use crate::apis::{Api, ALL};
use crate::hangs::in_constructors;
use crate::trace::lines_of;
use gpu_ffi::toolkit::{prefer_major, preload, Component};
use gpu_ffi::{cublas_sys, cublaslt_sys, cudnn_sys, nccl_sys, nvjitlink_sys, nvrtc_sys, nvtx_sys, nvvm_sys};
use gpu_ffi::{Library, LoadError};
use harness::{answer_of_own_process, Machine};
use log::LevelFilter;
use std::env::{remove_var, set_var};
use std::ffi::{c_char, CStr};
use std::os::unix::fs::symlink;

fn said(outcome: Result<&Library, LoadError>) -> String {
    outcome.map_or_else(|error| error.to_string(), |library| library.warnings().join("\n"))
}

fn load(name: &str) -> String {
    said((ALL.iter().find(|api| api.name == name).unwrap().load)())
}

fn choose(machine: &Machine, variable: &str, mock: &str) {
    machine.install(mock, mock);
    set_var(variable, machine.path(mock));
}

fn with_driver(machine: &Machine, version: &str) {
    choose(machine, "GPU_FFI_CUDA_LIBRARY", "driver");
    set_var("MOCK_DRIVER_VERSION", version);
}

/// What makes the crate speak.
type OfAnApi = fn(&Machine, &Api) -> String;
type OfOne = fn(&Machine) -> String;

/// What every library can say. The text is empty where a case does not apply.
const OF_EACH: &[(&str, OfAnApi)] = &[
    ("It is nowhere", |_, api| load(api.name)),
    ("Its variable names some other library", |machine, api| {
        choose(machine, api.variable, "other");
        load(api.name)
    }),
    ("It is for a CUDA that the driver cannot run and the program does not prefer", |machine, api| {
        if ["opencl", "cuda", "nvml", "nvtx"].contains(&api.name) {
            return String::new();
        }
        with_driver(machine, "11080");
        prefer_major(11);
        let own = if api.name == "cudnn" { CUDNN } else { &[api.name] };
        install_toolkit(
            machine,
            "cuda",
            &["cublas", "cublaslt", "cusparse", "nvjitlink", "nvrtc", "builtins"],
            [12, 4],
        );
        install_toolkit(machine, "cuda", own, [12, 4]);
        install_all(machine, "cuda/lib", &["cudart"], 12);
        set_var("CUDA_HOME", machine.path("cuda"));
        load(api.name)
    }),
];

/// What is worded the same for all libraries, or belongs to one.
const OF_ONE: &[(&str, OfOne)] = &[
    ("Files that are no library", |machine| {
        machine.write(&file("first", 13), b"");
        machine.make_fifo(&file("first", 12));
        machine.install_for_another_processor("cublaslt11", &file("first", 11));
        machine.install_cut_off("cublaslt13", &file("system", 13));
        symlink("nowhere", machine.path(&file("system", 12))).unwrap();
        load("cublaslt")
    }),
    ("Variables that are ignored", |machine| {
        for (variable, value) in [("GPU_FFI_TOOLKIT", "~/cuda"), ("CUDA_HOME", "'/cuda'"), ("CUDA_PATH", " /cuda")] {
            set_var(variable, value);
        }
        for (variable, value) in [("CUDA_ROOT", "/cuda "), ("CONDA_PREFIX", "/conda\r"), ("NVHPC_CUDA_HOME", "cuda")] {
            set_var(variable, value);
        }
        set_var("CUDA_TOOLKIT_PATH", machine.path("absent"));
        set_var("VIRTUAL_ENV", machine.path("work"));
        set_var("LD_LIBRARY_PATH", "lib");
        load("cublaslt")
    }),
    ("A setting and a file that are ignored, though a library is found", |machine| {
        install_wheels(machine, &["cublaslt"], [12, 4]);
        std::fs::File::create(machine.path(&format!("{SITE}/huge.pth"))).unwrap().set_len(9_000_000).unwrap();
        set_var("VIRTUAL_ENV", machine.path("env"));
        set_var("GPU_FFI_TOOLKIT", "~/cuda");
        load("cublaslt")
    }),
    ("The places that only some machines have", |machine| {
        let site = SITE.trim_start_matches("env/");
        for prefix in ["env", "base", "home/.local"] {
            machine.write(&format!("{prefix}/{site}/README"), b"");
        }
        machine.write("env/pyvenv.cfg", format!("home = {}", machine.path("base/bin").display()).as_bytes());
        machine.write("cuda/bin/nvcc", b"");
        set_var("VIRTUAL_ENV", machine.path("env"));
        set_var("PATH", machine.path("cuda/bin"));
        load("cublaslt")
    }),
    ("A toolkit's folder that this user may not enter", |machine| {
        install(machine, "cuda/lib", 12);
        set_var("CUDA_HOME", machine.path("cuda"));
        let error = with_mode(machine, "cuda/lib", 0o000, || load("cublaslt"));
        install(machine, "root/usr/lib", 12);
        error + "\n" + &with_mode(machine, "cuda/lib", 0o000, || load("cublaslt"))
    }),
    ("A folder that this user may enter and not list", |machine| {
        install_all(machine, "first", CUDNN, 12);
        with_mode(machine, "first", 0o111, || load("cudnn"))
    }),
    // SAFETY: none of these is a library.
    ("`load_from` with a folder, a slip or an unknown name", |machine| unsafe {
        let files = [machine.path("work"), "~/libcublasLt.so.12".into(), "libcublasLt.so.12".into()];
        files.map(|file| said(cublaslt_sys::load_from(file))).join("\n")
    }),
    // SAFETY: the closure gives no address, and the file is not opened.
    ("A second choice", |_| unsafe {
        cublaslt_sys::load_with(|_| std::ptr::null()).unwrap();
        said(cublaslt_sys::load_from("another"))
    }),
    ("A loaded copy that is newer than the pins", |machine| {
        install_all(machine, "first", &["cudart"], 14);
        open_as_other_code(machine.path("first/libcudart.so.14"));
        load("cudart")
    }),
    ("The runtime of CUDA 11.7", |machine| {
        choose(machine, "GPU_FFI_CUDART_LIBRARY", "cudart11.7");
        load("cudart")
    }),
    ("CUPTI 13.2 with no driver", |machine| {
        choose(machine, "GPU_FFI_CUPTI_LIBRARY", "cupti13.2");
        load("cupti")
    }),
    ("Another driver than WSL's", |machine| {
        machine.install("driver", "root/usr/lib/wsl/lib/libcuda.so.1");
        machine.install("stub", "first/libcuda.so.1");
        load("cuda")
    }),
    ("A second driver, which is the toolkit's stub", |machine| {
        machine.install("driver", "first/libcuda.so.1");
        open_as_other_code(machine.path("first/libcuda.so.1"));
        machine.install("stub", "stubs/libcuda.so");
        set_var("GPU_FFI_CUDA_LIBRARY", machine.path("stubs/libcuda.so"));
        load("cuda")
    }),
    // SAFETY: no function is called.
    ("An early 535 driver", |_| unsafe {
        let is_there = |name: &str| name == "nvmlDeviceGetConfComputeMemSizeInfo";
        said(gpu_ffi::nvml_sys::load_with(move |name| usize::from(is_there(name)) as _))
    }),
    ("A file that is no profiler", |machine| {
        choose(machine, "NVTX_INJECTION64_PATH", "other");
        load("nvtx")
    }),
    ("A profiler that refuses", |machine| {
        choose(machine, "NVTX_INJECTION64_PATH", "lazy_profiler");
        set_var("MOCK_REFUSES", "1");
        load("nvtx")
    }),
    ("A profiler that another overtakes while it is opened", |machine| {
        extern "C" fn attach_another(_: *const c_char) {
            remove_var("MOCK_CONSTRUCTOR");
            // SAFETY: it is a mock.
            unsafe { nvtx_sys::load_from("./faster") }.unwrap();
        }
        ["work/slower", "work/faster"].iter().for_each(|file| machine.install("lazy_profiler", file));
        in_constructors(attach_another);
        // SAFETY: it is a mock.
        said(unsafe { nvtx_sys::load_from("./slower") })
    }),
    ("cuTENSOR 3", |machine| {
        install_all(machine, "first", &["cutensor", "cublaslt"], 12);
        set_var("MOCK_CUTENSOR_3", "1");
        load("cutensor")
    }),
    ("cuDNN 8, a 10, and a 9 whose first part is missing or empty", |machine| {
        machine.install("cudnn8", "first/libcudnn.so.8");
        install_all(machine, "first", &["cudnn"], 12);
        install_all(machine, "system", &["cudnn"], 12);
        machine.write("system/libcudnn_graph.so.9", b"");
        install_all(machine, "cuda/lib", CUDNN, 12);
        set_var("CUDA_HOME", machine.path("cuda"));
        set_var("MOCK_CUDNN_VERSION", "100000");
        load("cudnn")
    }),
    ("cuDNN with no last part, no NVRTC and a broken cuBLASLt", |machine| {
        install_all(machine, "first", &CUDNN[..CUDNN.len() - 1], 12);
        machine.write(&file("first", 12), b"");
        load("cudnn")
    }),
    ("cuBLAS with no cuBLASLt, with a broken one, and with another release's", |machine| {
        install_all(machine, "first", &["cublas"], 12);
        let alone = load("cublas");
        machine.write(&file("first", 12), b"");
        let broken = load("cublas");
        ["first", "other"].iter().for_each(|folder| install(machine, folder, 12));
        open_as_other_code(machine.path(&file("other", 12)));
        [alone, broken, said(cublas_sys::load())].join("\n")
    }),
    ("A compiler that is newer than the driver, and than the linker", |machine| {
        with_driver(machine, "12040");
        install_of_release(machine, "first", &["nvrtc", "builtins"], [12, 9]);
        install_all(machine, "first", &["nvjitlink"], 12);
        [said(nvrtc_sys::load()), said(nvjitlink_sys::load())].join("\n")
    }),
    ("cuSPARSE with a linker that is too old", |machine| {
        install_toolkit(machine, "cuda", &["cusparse"], [12, 9]);
        install_of_release(machine, "first", &["nvjitlink"], [12, 1]);
        set_var("CUDA_HOME", machine.path("cuda"));
        load("cusparse")
    }),
    ("cuSPARSE with a linker that lacks a name which it is linked to", |machine| {
        machine.install_release("cusparse_linked", "first/libcusparse.so.12", "libnvJitLink.so.12\0");
        install_of_release(machine, "first", &["nvjitlink"], [12, 1]);
        load("cusparse")
    }),
    ("Compilers of another major than the process's, and than the linker's", |machine| {
        install_toolkit(machine, "cuda", &["nvvm"], [11, 8]);
        install_all(machine, "first", &["nvrtc", "builtins"], 13);
        install_all(machine, "first", &["cublaslt", "nvjitlink"], 12);
        set_var("CUDA_HOME", machine.path("cuda"));
        [cublaslt_sys::load(), nvrtc_sys::load(), nvjitlink_sys::load(), nvvm_sys::load()].map(said)[1..].join("\n")
    }),
    ("No headers, and no libdevice", |machine| {
        install_all(machine, "first", &["nvrtc", "nvvm"], 12);
        for (variable, root) in [("CUDA_HOME", "cuda"), ("CUDA_PATH", "nameless")] {
            machine.write(&format!("{root}/include/cuda_fp16.h"), b"");
            set_var(variable, machine.path(root));
        }
        machine.write("cuda/include/cuda.h", b"#define CUDA_VERSION 12090");
        let errors = [nvrtc_sys::include_folders().unwrap_err(), nvvm_sys::libdevice().unwrap_err()];
        [errors.map(|error| error.to_string()).to_vec(), nvrtc_sys::missing_headers()].concat().join("\n")
    }),
    // SAFETY: only the version is asked for, and its function has that shape.
    ("Headers and libdevice after `load_with`", |_| unsafe {
        extern "system" fn version(_: *mut i32, _: *mut i32) -> i32 {
            0
        }
        nvrtc_sys::load_with(|_| version as _).and(nvvm_sys::load_with(|_| std::ptr::null())).unwrap();
        format!("{}\n{}", nvrtc_sys::include_folders().unwrap_err(), nvvm_sys::libdevice().unwrap_err())
    }),
    // SAFETY: the closure gives no address.
    ("Headers of an NVRTC that tells no release", |_| unsafe {
        nvrtc_sys::load_with(|_| std::ptr::null()).unwrap();
        nvrtc_sys::include_folders().unwrap_err().to_string()
    }),
    ("`preload` of a library whose one copy has the same name in another major", |machine| {
        install_toolkit(machine, "cuda", &["curand"], [12, 4]);
        set_var("CUDA_HOME", machine.path("cuda"));
        said(preload(13, &[Component::Curand]).map(|set| set[0]))
    }),
    ("`preload` of a major that is not there, not known, or not the loaded one", |machine| {
        install(machine, "first", 12);
        let outcome = |major| said(preload(major, &[Component::Cublaslt]).map(|set| set[0]));
        [outcome(13), outcome(10), outcome(12) + &outcome(13)].join("\n")
    }),
    ("`preload` where the system's loader has another major", |machine| {
        install_all(machine, "cuda/lib", &[CUDNN, &["cublaslt", "cudart"]].concat(), 13);
        install_wheels(machine, &[CUDNN, &["cublaslt"]].concat(), [12, 4]);
        machine.write("first/README", b"");
        symlink(machine.path(&file("cuda/lib", 13)), machine.path("first/libcublasLt.so")).unwrap();
        symlink(machine.path("cuda/lib/libcudnn.so.9"), machine.path("first/libcudnn.so")).unwrap();
        set_var("VIRTUAL_ENV", machine.path("env"));
        [Component::Cublaslt, Component::Cudnn]
            .map(|component| said(preload(12, &[component]).map(|set| set[0])))
            .join("\n")
    }),
    ("`preload` where a variable names another copy than the system's", |machine| {
        install_all(machine, "first", &[CUDNN, &["cublaslt", "nvrtc", "builtins"]].concat(), 12);
        choose(machine, "GPU_FFI_CUDNN_LIBRARY", "whole_cudnn");
        preload(12, &[Component::Cudnn]).unwrap();
        said(cudnn_sys::load())
    }),
    // SAFETY: the closure gives no address, and each answer is a C string.
    ("What a function that returns a text says in the library's place", |_| unsafe {
        let no_library = nccl_sys::ncclGetLastError(std::ptr::null_mut());
        nccl_sys::load_with(|_| std::ptr::null()).unwrap();
        let too_old = nccl_sys::ncclGetLastError(std::ptr::null_mut());
        let unknown = nccl_sys::ncclGetErrorString(nccl_sys::ncclResult_t(999));
        [no_library, too_old, unknown].map(|text| CStr::from_ptr(text).to_str().unwrap()).join("\n")
    }),
    ("What the feature `log` reports of a search", |machine| {
        let records = lines_of(LevelFilter::Debug, || {
            with_driver(machine, "13000");
            set_var("GPU_FFI_CUBLASLT_LIBRARY", machine.path("absent"));
            cublaslt_sys::load().unwrap_err();
            // SAFETY: the closure gives no address.
            unsafe { cublaslt_sys::load_with(|_| std::ptr::null()) }.unwrap();
        });
        records.join("\n")
    }),
];

#[test]
fn each_message_is_as_the_file_has_it() {
    let mut text = String::new();
    let mut add = |title: &str, answer: Option<String>| match answer {
        Some(answer) if !answer.is_empty() => text += &format!("# {title}\n{answer}\n\n"),
        _ => {}
    };
    for api in ALL {
        for (title, case) in OF_EACH {
            let answer =
                answer_of_own_process(|_| {}, |machine| machine.write("answer", case(machine, api).as_bytes()));
            add(&format!("{}: {title}", api.name), answer);
        }
    }
    for (title, case) in OF_ONE {
        add(title, answer_of_own_process(|_| {}, |machine| machine.write("answer", case(machine).as_bytes())));
    }
    // The processes of the cases have no text.
    if !text.is_empty() {
        crate::wording::assert_is_the_first_part(&text);
    }
}

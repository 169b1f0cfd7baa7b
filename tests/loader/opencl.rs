use gpu_ffi::cl_sys::*;
use harness::{in_own_process, Machine};
use std::ptr::null_mut;

fn with_loader(machine: &mut Machine) {
    machine.choose("GPU_FFI_OPENCL_LIBRARY", "opencl");
}

#[test]
fn each_platform_gets_its_own_extension_pointers() {
    // SAFETY: the mock fills two platforms, and its extension functions read nothing.
    in_own_process(with_loader, |_| unsafe {
        let mut platforms = [null_mut(); 2];
        assert_eq!(clGetPlatformIDs(2, platforms.as_mut_ptr(), null_mut()), CL_SUCCESS);
        let of_devices = platforms.map(|platform| Extensions::for_device(platform.cast()));
        for extensions in [of_devices, platforms.map(|platform| Extensions::new(platform))] {
            assert_eq!(extensions.map(|of| of.clTerminateContextKHR.unwrap()(null_mut())), [101, 102]);
            assert_eq!(extensions.map(|of| of.clRetainDeviceEXT.map(|retain| retain(null_mut()))), [None, Some(102)]);
            assert_eq!(extensions.map(|of| of.clRetainSemaphoreKHR.is_some()), [false, true]);
            assert_eq!(extensions.map(|of| of.clSetKernelArgDevicePointerEXT.is_some()), [false, true]);
            assert_eq!(extensions.map(|of| of.clGetKernelSubGroupInfoKHR.is_some()), [false, true]);
            assert!(extensions
                .iter()
                .all(|of| of.clEnqueueCopyBufferP2PAMD.is_none() && of.clCreateFromEGLImageKHR.is_none()));
        }
    });
}

#[test]
fn a_function_that_the_loader_lacks_is_an_invalid_operation() {
    // SAFETY: the mock has none of these, so only `status` is touched.
    in_own_process(with_loader, |_| unsafe {
        let mut status = CL_SUCCESS;
        assert_eq!(clFinish(null_mut()), CL_INVALID_OPERATION);
        assert!(clCreateUserEvent(null_mut(), &mut status).is_null());
        assert_eq!(status, CL_INVALID_OPERATION);
    });
}

#[test]
#[cfg(target_os = "linux")]
fn a_wrong_or_broken_file_is_passed_over_for_the_next_name() {
    let faults: [fn(&Machine); 2] = [
        |machine| machine.install("other", "system/libOpenCL.so.1"),
        |machine| machine.write("system/libOpenCL.so.1", b"junk"),
    ];
    for fault in faults {
        let setup = |machine: &mut Machine| {
            fault(machine);
            machine.install("opencl", "system/libOpenCL.so");
        };
        in_own_process(setup, |machine| {
            assert_eq!(load().unwrap().path().unwrap(), machine.path("system/libOpenCL.so"))
        });
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_error_lists_each_attempt_with_its_reason_and_names_the_variable() {
    let setup = |machine: &mut Machine| {
        machine.write("system/libOpenCL.so.1", b"junk");
        machine.install("other", "system/libOpenCL.so");
    };
    in_own_process(setup, |_| {
        let error = load().unwrap_err().to_string();
        let [first, broken, wrong, ..] = error.lines().collect::<Vec<_>>()[..] else { panic!("{error}") };
        assert!(first.contains("GPU_FFI_OPENCL_LIBRARY"), "{error}");
        assert!(broken.starts_with("  libOpenCL.so.1: ") && broken.ends_with("file too short"), "{error}");
        assert!(wrong.starts_with("  libOpenCL.so: it has no clGetPlatformIDs"), "{error}");
    });
}

#[test]
#[cfg(any(target_os = "linux", windows))]
fn an_environments_loader_is_taken_after_the_systems() {
    let (name, folder) = if cfg!(windows) { ("OpenCL.dll", "Library/bin") } else { ("libOpenCL.so.1", "lib") };
    for system in ["opencl", "other"] {
        let setup = |machine: &mut Machine| {
            // Windows's loader looks beside the program, and Linux's on the library path.
            machine.copy_program("program.exe");
            for file in [name, "system/libOpenCL.so.1", "system/libOpenCL.so"] {
                machine.install(system, file);
            }
            machine.install("opencl", &format!("conda/{folder}/{name}"));
            machine.set("CONDA_PREFIX", machine.path("conda"));
        };
        in_own_process(setup, |_| {
            let expected = if system == "opencl" { "the system's loader" } else { "CONDA_PREFIX" };
            assert_eq!(load().unwrap().found_by(), expected);
        });
    }
}

#[test]
#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
fn a_copy_that_the_process_has_under_any_name_beats_a_file_on_disk() {
    let setup = |machine: &mut Machine| {
        machine.install("opencl", "system/libOpenCL.so.1");
        machine.install("oclgrind", "debugger/liboclgrind-rt.so");
    };
    in_own_process(setup, |machine| {
        // SAFETY: it is the mock.
        let _debugger = unsafe { libloading::Library::new(machine.path("debugger/liboclgrind-rt.so")) }.unwrap();
        assert_eq!(load().unwrap().path().unwrap(), machine.path("debugger/liboclgrind-rt.so"));
        assert_eq!(machine.log(), ["open oclgrind"]);
    });
}

#[test]
#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
fn the_distributions_loader_is_found_though_the_system_loader_does_not_know_it() {
    in_own_process(
        |machine| machine.install("opencl", "root/usr/lib64/libOpenCL.so.1"),
        |machine| assert_eq!(load().unwrap().path().unwrap(), machine.path("root/usr/lib64/libOpenCL.so.1")),
    );
}

#[test]
fn a_pixels_library_is_enabled_and_asked_for_each_function() {
    // SAFETY: the pointer is to a local, and the mock lacks the other function.
    in_own_process(
        |machine| machine.choose("GPU_FFI_OPENCL_LIBRARY", "pixel"),
        |_| unsafe {
            let mut count = 0;
            assert_eq!((clGetPlatformIDs(0, null_mut(), &mut count), count), (CL_SUCCESS, 7));
            assert_eq!(clFinish(null_mut()), CL_INVALID_OPERATION);
        },
    );
}

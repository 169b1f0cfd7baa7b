//! A place that nobody named is not one that another user made. Only root can give files away, so these need root.

use super::files::*;
use gpu_ffi::cublaslt_sys::load;
use harness::{in_own_process, in_own_process_of_any_user, Machine};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

const ROOT: &str = "0";
const STRANGER: &str = "54321";

/// Makes `tmp` a folder that anyone can write, and gives what is at these paths to their owners.
fn share(machine: &Machine, owners: &[(&str, &str)]) {
    std::fs::set_permissions(machine.path("tmp"), PermissionsExt::from_mode(0o1777)).unwrap();
    for (path, owner) in owners {
        assert!(Command::new("chown").args(["-hR", owner]).arg(machine.path(path)).status().unwrap().success());
    }
}

fn assert_refused(machine: &Machine) {
    assert!(load().unwrap_err().to_string().contains("another user made"), "{:?}", load());
    assert_eq!(machine.log(), [""; 0]);
}

#[test]
#[ignore = "needs root"]
fn as_root_a_bundle_counts_only_if_it_is_the_programs_owners_or_roots() {
    const WHEEL: &str = "tmp/nvidia/cu13/lib";
    for (program, wheels, is_found) in [(ROOT, STRANGER, false), (STRANGER, STRANGER, true), (STRANGER, ROOT, true)] {
        let setup = |machine: &mut Machine| {
            machine.copy_program("tmp/app/program");
            install(machine, WHEEL, 13);
            share(machine, &[("tmp/app", program), ("tmp/nvidia", wheels)]);
        };
        in_own_process(setup, |machine| match is_found {
            true => assert_loads(machine, WHEEL, 13, "the wheels around this program"),
            false => assert_refused(machine),
        });
    }
}

#[test]
#[ignore = "needs root"]
fn as_root_a_containers_bundle_may_have_any_owner_and_another_user_may_run_it() {
    extern "C" {
        fn seteuid(user: u32) -> i32;
    }
    for (wheels, user) in [(STRANGER, 0), (ROOT, 12345)] {
        let setup = |machine: &mut Machine| {
            machine.copy_program("tmp/app/bin/program");
            install(machine, "tmp/app/nvidia/cu13/lib", 13);
            share(machine, &[("tmp/app/nvidia", wheels)]);
            assert!(Command::new("chmod").args(["-R", "a+rX"]).arg(machine.path("")).status().unwrap().success());
        };
        in_own_process_of_any_user(setup, |machine| {
            // SAFETY: it takes any number.
            assert_eq!(unsafe { seteuid(user) }, 0);
            assert_loads(machine, "tmp/app/nvidia/cu13/lib", 13, "the wheels around this program");
        });
    }
}

#[test]
#[ignore = "needs root"]
fn as_root_no_folder_around_a_named_one_may_be_a_strangers() {
    // The variable, what it names, a file of ours there, and the stranger's folder.
    let cases = [
        ("PATH", "tmp/tools", "tmp/tools/nvcc", "tmp/lib64"),
        ("PATH", "tmp/tools", "tmp/tools/python3", "tmp/lib/python3.12/site-packages/nvidia/cu13/lib"),
        ("HOME", "tmp", "tmp/README", "tmp/.local/lib/python3.12/site-packages/nvidia/cu13/lib"),
    ];
    for (variable, named, ours, theirs) in cases {
        let setup = |machine: &mut Machine| {
            machine.write(ours, b"");
            install(machine, theirs, 13);
            share(machine, &[(&theirs.split('/').take(2).collect::<Vec<_>>().join("/"), STRANGER)]);
        };
        in_own_process(setup, |machine| {
            std::env::set_var(variable, machine.path(named));
            assert_refused(machine);
            std::env::set_var("LD_LIBRARY_PATH", machine.path(theirs));
            assert_eq!(folder_of(load()), machine.path(theirs));
        });
    }
}

#[test]
#[ignore = "needs root"]
#[cfg(feature = "nvrtc")]
fn as_root_a_strangers_headers_are_left_out() {
    let setup = |machine: &mut Machine| {
        install_all(machine, "tmp", &["nvrtc", "builtins"], 12);
        machine.write("tmp/include/cuda_fp16.h", b"");
        machine.set("GPU_FFI_NVRTC_LIBRARY", machine.path("tmp/libnvrtc.so.12"));
    };
    in_own_process(setup, |machine| {
        gpu_ffi::nvrtc_sys::include_folders().unwrap();
        share(machine, &[("tmp/include", STRANGER)]);
        gpu_ffi::nvrtc_sys::include_folders().unwrap_err();
    });
}

#[test]
#[ignore = "needs root"]
fn as_root_a_strangers_pth_file_leads_nowhere() {
    let setup = |machine: &mut Machine| {
        install(machine, "stranger/nvidia/cu13/lib", 13);
        let site = "tmp/.local/lib/python3.12/site-packages";
        machine.write(&format!("{site}/a.pth"), machine.path("stranger").to_str().unwrap().as_bytes());
        share(machine, &[("tmp/.local", STRANGER), ("stranger", STRANGER)]);
        machine.set("HOME", machine.path("tmp"));
    };
    in_own_process(setup, |machine| {
        assert_refused(machine);
    });
}

/// A lab's environment behind a symlink, and an image in which one user has run pip and a third runs the program.
#[test]
#[ignore = "needs root"]
#[cfg(feature = "cudnn")]
fn as_root_a_folder_that_a_group_can_write_is_not_shared() {
    for is_behind_a_symlink in [true, false] {
        let setup = |machine: &mut Machine| {
            install_wheels(machine, &[CUDNN, &["cublaslt", "nvrtc", "builtins"]].concat(), [12, 4]);
            machine.write("env/bin/python3", b"");
            machine.write("tmp/README", b"");
            assert!(Command::new("chmod").args(["-R", "g=u"]).arg(machine.path("env")).status().unwrap().success());
            share(machine, &[(&format!("{SITE}/nvidia"), STRANGER)]);
            if is_behind_a_symlink {
                let cudnn = format!("{}/libcudnn.so.9", wheel("env", "cudnn"));
                std::os::unix::fs::symlink(machine.path(&cudnn), machine.path("libcudnn.so.9")).unwrap();
                share(machine, &[(&cudnn, "1001")]);
                machine.set("GPU_FFI_CUDNN_LIBRARY", machine.path("libcudnn.so.9"));
            }
        };
        in_own_process(setup, |machine| {
            std::env::set_var("PATH", machine.path("env/bin"));
            assert_eq!(gpu_ffi::cudnn_sys::load().unwrap().warnings(), [""; 0]);
        });
    }
}

#[test]
#[ignore = "needs root"]
#[cfg(feature = "nvvm")]
fn as_root_a_named_toolkit_of_another_users_is_used_whole_whichever_folders_it_lacks() {
    let setup = |machine: &mut Machine| {
        install_all(machine, "tmp/nvvm/lib64", &["nvvm"], 12);
        share(machine, &[("tmp", STRANGER)]);
        machine.set("CUDA_HOME", machine.path("tmp"));
    };
    in_own_process(setup, |_| assert_eq!(gpu_ffi::nvvm_sys::load().unwrap().warnings(), [""; 0]));
}

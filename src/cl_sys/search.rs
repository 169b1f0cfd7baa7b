//! Where the ICD loader is.

use crate::loader::attempt::{Failure, FailureKind, Step};
use crate::loader::search::{Api, Search};
use crate::loader::state::{Finder, Loader};
use crate::loader::system::{with_c_name, Address};
use crate::loader::{file, process};
use crate::Library;
use core::ffi::{c_char, c_void};
use core::mem::transmute;
use core::ptr::null;
use std::path::Path;

/// Android has no ICD loader, and each vendor ships its own library. A 32-bit program has `lib` for `lib64`.
const ANDROID: &[&str] = &[
    "libOpenCL.so",
    "libOpenCL-pixel.so",
    "/vendor/lib64/libOpenCL.so",
    "/system/vendor/lib64/libOpenCL.so",
    "/system/lib64/libOpenCL.so",
    "/vendor/lib64/libOpenCL-pixel.so",
    "/vendor/lib64/egl/libGLES_mali.so",
    "/system/vendor/lib64/egl/libGLES_mali.so",
    "/vendor/lib64/libPVROCL.so",
];

pub(super) static LOADER: Loader = Loader::new(
    Api {
        title: "OpenCL",
        variable: "GPU_FFI_OPENCL_LIBRARY",
        entry_point: "clGetPlatformIDs",
        advice: "Install an ICD loader and a platform",
        needs_64_bits: false,
        log_target: Some("gpu_ffi::cl_sys"),
    },
    &IcdLoader,
);

struct IcdLoader;

impl Finder for IcdLoader {
    fn search(&self, search: &mut Search) -> Option<Library> {
        let files = of_the_system(std::env::consts::OS, usize::BITS);
        // A debugger such as Oclgrind puts its own library into the process, by any of these names.
        let mut loaded = process::loaded_libraries().into_iter().filter(|copy| files.contains(&copy.name));
        let found = loaded.find_map(|copy| search.try_loaded(&copy)).or_else(|| {
            files.iter().find_map(|file| {
                let step = if file.starts_with('/') { USUAL_FOLDERS } else { Step::SYSTEM_LOADER };
                self.open(search, Path::new(file), step)
            })
        });
        let found = found.or_else(|| {
            file::DISTRIBUTION_FOLDERS.iter().find_map(|folders| {
                let (folder, step) = (search.fixed_path(folders), Step::Fixed { name: USUAL_FOLDERS.name(), folders });
                files.iter().find_map(|name| self.open(search, &folder.join(name), step))
            })
        });
        // After the system's, because an environment's loader may know only that environment's platforms.
        found.or_else(|| {
            ["VIRTUAL_ENV", "CONDA_PREFIX"].into_iter().find_map(|variable| {
                let file = search.folder(variable)?.join(IN_AN_ENVIRONMENT);
                self.open(search, &file, Step::Variable(variable))
            })
        })
    }

    fn open(&self, search: &mut Search, path: &Path, step: Step) -> Option<Library> {
        let entry_point = search.api.entry_point;
        search.try_with(path, step, &|path| {
            let handle = file::open(path)?;
            match handle.symbol(ENABLE).zip(handle.symbol(LOOK_UP)).filter(|_| handle.symbol(entry_point).is_none()) {
                Some((enable, look_up)) => of_a_pixel(Library::of_file(handle, path, LOOK_UP, step)?, enable, look_up),
                None => Library::of_file(handle, path, entry_point, step),
            }
        })
    }
}

/// The library of Google's phones has only these two symbols.
const ENABLE: &str = "enableOpenCL";
const LOOK_UP: &str = "loadOpenCLPointer";

fn of_a_pixel(mut library: Library, enable: Address, look_up: Address) -> Result<Library, Failure> {
    // SAFETY: the first takes and returns nothing. The second takes a name, and returns its address or null.
    let (enable, look_up) = unsafe {
        (
            transmute::<Address, extern "C" fn()>(enable),
            transmute::<Address, extern "C" fn(*const c_char) -> *mut c_void>(look_up),
        )
    };
    enable();
    let address_of = move |name: &str| with_c_name(name, |name| look_up(name));
    address_of("clGetPlatformIDs")
        .ok_or_else(|| FailureKind::Unusable.because(format!("its {LOOK_UP} gives no OpenCL")))?;
    library.resolver = Some(Box::new(move |name| address_of(name).map_or(null(), |found| found.as_ptr())));
    Ok(library)
}

const USUAL_FOLDERS: Step = Step::Fixed {
    name: "the usual folders",
    folders: if cfg!(target_vendor = "apple") { "/System/Library/Frameworks" } else { "/vendor; /system" },
};

const IN_AN_ENVIRONMENT: &str = if cfg!(windows) {
    r"Library\bin\OpenCL.dll"
} else if cfg!(target_os = "macos") {
    "lib/libOpenCL.1.dylib"
} else {
    "lib/libOpenCL.so.1"
};

fn of_the_system(os: &str, bits: u32) -> Vec<String> {
    match os {
        "windows" => vec!["OpenCL.dll".into()],
        // The system loader has it in a cache, and no such file is on disk.
        "macos" | "ios" => vec!["/System/Library/Frameworks/OpenCL.framework/OpenCL".into()],
        "android" => {
            let lib = if bits == 64 { "/lib64/" } else { "/lib/" };
            ANDROID.iter().map(|path| path.replace("/lib64/", lib)).collect()
        }
        _ => vec!["libOpenCL.so.1".into(), "libOpenCL.so".into()],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_system_has_its_own_names() {
        let on = of_the_system;
        assert_eq!(on("linux", 64), ["libOpenCL.so.1", "libOpenCL.so"]);
        assert_eq!(on("windows", 64), ["OpenCL.dll"]);
        assert_eq!(on("macos", 64), ["/System/Library/Frameworks/OpenCL.framework/OpenCL"]);
        assert_eq!(on("android", 64)[..3], ["libOpenCL.so", "libOpenCL-pixel.so", "/vendor/lib64/libOpenCL.so"]);
        assert!(on("android", 64).contains(&"/vendor/lib64/egl/libGLES_mali.so".to_owned()));
        assert_eq!(on("android", 32)[2], "/vendor/lib/libOpenCL.so");
    }
}

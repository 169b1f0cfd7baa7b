//! Asks a copy that is open which CUDA it is for.

use super::component::Component;
use super::description::Description;
use super::list::cuda::release_of_file;
use crate::loader::library::{Library, Lineage};
use crate::loader::machine::Machine;
use crate::loader::system::Address;
use crate::nvidia::{number_from, release_of};
use crate::Version;
use core::ffi::c_int;
use core::mem::transmute;

/// The release that it tells itself. `export` looks a name up in it.
pub(super) fn release(library: &Description, export: &dyn Fn(&str) -> Option<Address>) -> Option<Version> {
    let (address, mut major, mut minor) = (export(library.tells_release?)?, 0, 0);
    type GetVersion = unsafe extern "system" fn(*mut u32, *mut u32) -> c_int;
    // SAFETY: the generator checks that the export takes two pointers to integers.
    let status = unsafe { transmute::<Address, GetVersion>(address)(&mut major, &mut minor) };
    (status == 0).then_some(Version::new(major, minor))
}

/// The major that a library which is published apart says it was built for.
pub(super) fn built_for(description: &Description, library: &Library) -> Option<u32> {
    Some(release_of(number(library, description.built_for?)?.try_into().ok()?)?.major)
}

/// Calls an export that takes nothing and returns a `size_t`.
pub(super) fn number(library: &Library, function: &str) -> Option<usize> {
    // A main file that passes the call on would open the part again, and never close it.
    let address = library.others.iter().find_map(|part| part.symbol(function)).or_else(|| library.symbol(function))?;
    // SAFETY: the generator checks that each function which is asked has this signature.
    Some(unsafe { transmute::<Address, unsafe extern "system" fn() -> usize>(address)() })
}

/// A chosen copy's library, and its major if the search has learned that.
pub(super) struct Chosen(pub(super) &'static Description, pub(super) Option<u32>);

impl Lineage for Chosen {
    fn series_of(&self, library: &Library) -> Option<u32> {
        let Self(description, major) = *self;
        major.or_else(|| match description.component {
            Component::Cudart => major_of_runtime(library),
            // SAFETY: the export has this signature in every major. cuFFT's own is one less than CUDA's.
            Component::Cufft => Some(unsafe { number_from(library.symbol("cufftGetVersion")) }? / 1000 + 1),
            _ => Some(release(description, &|name| library.symbol(name))?.major),
        })
    }

    fn release_of(&self, library: &Library) -> Option<Version> {
        let of_file = || release_of_file(&Machine::default(), self.0, library.path()?, self.1);
        release(self.0, &|name| library.symbol(name)).or_else(of_file)
    }
}

/// The runtime of 11 would start the driver to tell its version, and that of 13 on Windows tells the driver's.
fn major_of_runtime(runtime: &Library) -> Option<u32> {
    let has = |name| runtime.symbol(name).is_some();
    if has("cudaBindTexture") && !has("cudaInitDevice") {
        return Some(11);
    }
    // SAFETY: the export has this signature in every major.
    let asked = unsafe { number_from(runtime.symbol("cudaRuntimeGetVersion")) }.map(|number| number / 1000);
    // A closure may answer for only the few exports that a test needs.
    if runtime.handle.is_some() && has("cudaInitDevice") && !has("cudaGetDeviceProperties_v2") {
        asked.max(Some(13))
    } else {
        asked
    }
}

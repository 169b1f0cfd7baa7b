//! Asks a copy that is open which CUDA it is for.

use super::description::Description;
use super::versions::Inspector;
use crate::loader::library::{CudaVersion, Library};
use crate::loader::system::Address;
use crate::nvidia::versions::{number_returned_by, release_of};
use crate::Version;
use core::ffi::c_int;

/// The release that a copy tells itself. `symbol` looks a name up in it.
pub(super) fn release(library: &Description, symbol: &dyn Fn(&str) -> Option<Address>) -> Option<Version> {
    let (address, mut major, mut minor) = (symbol(library.tells_release?)?, 0, 0);
    type GetVersion = unsafe extern "system" fn(*mut u32, *mut u32) -> c_int;
    // SAFETY: the generator checks that the function takes two pointers to integers.
    let status = unsafe { core::mem::transmute::<Address, GetVersion>(address)(&mut major, &mut minor) };
    (status == 0).then_some(Version::new(major, minor))
}

/// The CUDA major version that a library which is published apart says it was built for.
pub(super) fn built_for(description: &Description, library: &Library) -> Option<u32> {
    Some(release_of(number(library, description.built_for?)?)?.major)
}

/// Calls one of the table's functions that take nothing and return a `size_t`.
pub(super) fn number(library: &Library, function: &str) -> Option<u32> {
    // A main file that passes the call on would open the part again, and never close it.
    let address = library.others.iter().find_map(|part| part.symbol(function)).or_else(|| library.symbol(function));
    // SAFETY: the generator checks that each such function has this signature.
    unsafe { number_returned_by(address) }
}

/// A chosen copy's library, and its CUDA major version if the search has learned that.
pub(super) struct Chosen(pub(super) &'static Description, pub(super) Option<u32>);

impl CudaVersion for Chosen {
    fn major(&self, library: &Library) -> Option<u32> {
        self.1.or_else(|| match self.0.component {
            #[cfg(feature = "cudart")]
            super::description::Component::Cudart => crate::cudart_sys::quirks::cuda_major(library),
            #[cfg(feature = "cufft")]
            super::description::Component::Cufft => crate::cufft_sys::quirks::cuda_major(library),
            _ => Some(release(self.0, &|name| library.symbol(name))?.major),
        })
    }

    fn release(&self, library: &Library) -> Option<Version> {
        let of_file = || Inspector::default().release_of_file(self.0, library.path()?, self.1);
        release(self.0, &|name| library.symbol(name)).or_else(of_file)
    }
}

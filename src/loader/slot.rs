//! Where a function's calls go.

use super::system::Address;
use core::ffi::c_void;
use core::ops::RangeInclusive;
use core::ptr::null_mut;
use core::sync::atomic::{AtomicBool, AtomicPtr, Ordering};

/// Stands in a slot for "there is nothing to call", so that an optional library's calls need not ask again.
pub(crate) const IDLE: *mut c_void = 1 as *mut c_void;

/// What is known of one symbol. The first call writes it, and after that only `replace` does.
pub(crate) struct Slot {
    /// The symbol or its replacement. It is null until the first call, and stays so if there is none.
    pub(crate) address: AtomicPtr<c_void>,
    /// Whether the library has been asked, and lacks the symbol.
    pub(super) is_missing: AtomicBool,
    /// The first and the last CUDA major version whose library has the symbol with this slot's ABI. Zeroes mean any.
    majors: [u8; 2],
}

impl Slot {
    pub(crate) const fn new() -> Self {
        Self::only_in(0..=0)
    }

    pub(crate) const fn only_in(majors: RangeInclusive<u8>) -> Self {
        let majors = [*majors.start(), *majors.end()];
        Self { address: AtomicPtr::new(null_mut()), is_missing: AtomicBool::new(false), majors }
    }

    pub(super) fn majors(&self) -> Option<RangeInclusive<u32>> {
        let [first, last] = self.majors;
        (last != 0).then_some(first.into()..=last.into())
    }

    /// The address, for a slot that is never idle.
    #[inline(always)]
    pub(crate) fn get(&self) -> Option<Address> {
        // Acquire, so that a thread which sees the address also sees the library's initialisers' work.
        let address = self.address.load(Ordering::Acquire);
        // SAFETY: null is `None`. This is `NonNull::new`, which in a debug build would be a call.
        unsafe { core::mem::transmute::<*mut c_void, Option<Address>>(address) }
    }

    #[inline(always)]
    pub(crate) fn get_unless_idle(&self) -> Option<Address> {
        function(self.address.load(Ordering::Acquire))
    }

    /// Stores what a first call has found, unless a replacement came first.
    pub(crate) fn fill(&self, found: *mut c_void) {
        let _ = self.address.compare_exchange(null_mut(), found, Ordering::AcqRel, Ordering::Acquire);
    }

    pub(super) fn swap(&self, new: Option<Address>) -> Option<Address> {
        function(self.address.swap(new.map_or(null_mut(), Address::as_ptr), Ordering::AcqRel))
    }
}

#[inline(always)]
fn function(address: *mut c_void) -> Option<Address> {
    Address::new(address).filter(|_| address != IDLE)
}

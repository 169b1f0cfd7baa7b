//! Where a function's calls go.

use super::system::Address;
use core::ffi::c_void;
use core::ptr::null_mut;
use core::sync::atomic::{AtomicBool, AtomicPtr, Ordering};

/// Stands in a slot for "there is nothing to call", so that an optional library's calls need not ask again.
const IDLE: *mut c_void = 1 as *mut c_void;

/// What is known of one export. The first call writes it, and after that only `replace` does.
pub(crate) struct Slot {
    /// The export or its replacement. It is null until the first call, and stays so if there is none.
    address: AtomicPtr<c_void>,
    /// Whether the library has been asked, and lacks the export.
    pub(super) is_missing: AtomicBool,
    /// A bit for each CUDA major whose library has the export in this slot's shape. With none, any library has.
    majors: u32,
}

impl Slot {
    pub(crate) const fn new() -> Self {
        Self::only_in(&[])
    }

    pub(crate) const fn only_in(majors: &[u32]) -> Self {
        let (mut bits, mut index) = (0, 0);
        while index < majors.len() {
            bits |= 1 << majors[index];
            index += 1;
        }
        Self { address: AtomicPtr::new(null_mut()), is_missing: AtomicBool::new(false), majors: bits }
    }

    pub(super) fn depends_on_the_major(&self) -> bool {
        self.majors != 0
    }

    pub(super) fn is_for(&self, major: u32) -> bool {
        self.majors.checked_shr(major).is_some_and(|bits| bits & 1 == 1)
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
    pub(super) fn get_unless_idle(&self) -> Option<Address> {
        function(self.address.load(Ordering::Acquire))
    }

    #[inline(always)]
    pub(super) fn is_idle(&self) -> bool {
        self.address.load(Ordering::Relaxed) == IDLE
    }

    /// Stores the library's export, unless a replacement came first.
    pub(super) fn fill(&self, export: Address) {
        self.change(null_mut(), export.as_ptr());
    }

    pub(super) fn make_idle(&self) {
        self.change(null_mut(), IDLE);
    }

    /// Makes the next call look its export up again, if the slot is idle.
    pub(super) fn wake(&self) {
        self.change(IDLE, null_mut());
    }

    pub(super) fn swap(&self, new: Option<Address>) -> Option<Address> {
        function(self.address.swap(new.map_or(null_mut(), Address::as_ptr), Ordering::AcqRel))
    }

    fn change(&self, from: *mut c_void, to: *mut c_void) {
        let _ = self.address.compare_exchange(from, to, Ordering::AcqRel, Ordering::Acquire);
    }
}

#[inline(always)]
fn function(address: *mut c_void) -> Option<Address> {
    Address::new(address).filter(|_| address != IDLE)
}

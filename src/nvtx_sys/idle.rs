//! The path of an NVTX call. Most processes have no profiler, so that case must be the cheap one.

use super::generated::SLOTS;
use super::handshake::unless_attaching;
use super::search::LOADER;
use crate::loader::library::Absent;
use crate::loader::slot::{Slot, IDLE};
use crate::loader::system::Address;
use core::sync::atomic::{fence, Ordering};

#[inline(always)]
pub(super) fn address(slot: &Slot, name: &str) -> Result<Address, Absent> {
    if slot.address.load(Ordering::Relaxed) == IDLE {
        return Err(Absent::Symbol);
    }
    slot.get_unless_idle().map_or_else(|| resolve(slot, name), Ok)
}

#[cold]
#[inline(never)]
fn resolve(slot: &Slot, name: &str) -> Result<Address, Absent> {
    let Some(found) = unless_attaching(|| LOADER.resolve(slot, name)) else { return Err(Absent::Library) };
    if let Err(why) = found {
        slot.fill(IDLE);
        // Another thread may have loaded a profiler since, and have woken the slots too early for this one.
        fence(Ordering::SeqCst);
        if matches!(why, Absent::Library) && LOADER.library.get().is_some() {
            wake(slot);
        }
    }
    found
}

/// Makes each call look its symbol up again.
pub(super) fn wake_all() {
    fence(Ordering::SeqCst);
    SLOTS.iter().for_each(wake);
}

fn wake(slot: &Slot) {
    let _ = slot.address.compare_exchange(IDLE, core::ptr::null_mut(), Ordering::AcqRel, Ordering::Acquire);
}

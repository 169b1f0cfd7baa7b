//! Which numbers and structs the loaded driver has.

use super::generated::{FIELD_NUMBERS, RENUMBERING_DRIVERS};
use super::search::version_of;
use super::{load, Field, RELEASES};
use core::ffi::c_uint;

/// Which of this module's `v11`, `v12` and `v13` fits the driver, as 11, 12 or 13. It needs no `nvmlInit`.
///
/// The number of an `NVML_FI_` field also changes within a major, so take that from [`Field`].
///
/// A driver that is newer than every pinned release gets the newest. It is `None` with no NVML, or with one
/// that does not tell its version.
pub fn driver_major() -> Option<u32> {
    Some(load().ok()?.cuda_major()?.clamp(RELEASES.first()?.major, RELEASES.last()?.major))
}

impl Field {
    /// The field's number on the loaded driver. It loads NVML if need be, and needs no `nvmlInit`.
    ///
    /// It is never a number that means another field there. So it is `None` if the driver is older than the field and
    /// may use its number otherwise, and with no NVML. For any other field that it lacks, a driver gives an error in
    /// the field's own result. A driver that is newer than every pinned release gets the newest numbers.
    pub fn id(self) -> Option<c_uint> {
        self.number_in(numbering()?)
    }

    /// The field that has this number on the loaded driver. Of two names for one field, it is the header's first.
    pub fn from_id(id: c_uint) -> Option<Self> {
        let numbering = numbering()?;
        Self::ALL.iter().copied().find(|field| field.number_in(numbering) == Some(id))
    }

    fn number_in(self, numbering: Numbering) -> Option<c_uint> {
        let number = match (FIELD_NUMBERS[self as usize], numbering) {
            (&[on_every_driver], _) => on_every_driver,
            (numbers, Numbering::After(changes)) => numbers[changes],
            (_, Numbering::Unknown) => 0,
        };
        (number != 0).then_some(number)
    }
}

#[derive(Clone, Copy)]
enum Numbering {
    /// The numbering that holds once this many of `RENUMBERING_DRIVERS` have changed it.
    After(usize),
    /// NVML does not tell its version.
    Unknown,
}

fn numbering() -> Option<Numbering> {
    let Some([_, major, update]) = version_of(load().ok()?) else { return Some(Numbering::Unknown) };
    Some(Numbering::After(RENUMBERING_DRIVERS.iter().filter(|&&first| first <= [major, update]).count()))
}

//! The function-like macros. Where C pastes the end of a name onto its start, these take the whole constant.

/// The macros that are the same in every major version.
pub(super) mod common {
    use crate::nvml_sys::{nvmlMask255_t, nvmlPciInfo_t, NVML_255_MASK_BITS_PER_ELEM as BITS};
    use core::ffi::{c_int, c_uint};

    /// The value for a struct's `version`, as in `NVML_STRUCT_VERSION::<nvmlMemory_v2_t>(2)`.
    /// The struct's `Default` has it already.
    #[inline]
    pub const fn NVML_STRUCT_VERSION<Struct>(version: c_uint) -> c_uint {
        core::mem::size_of::<Struct>() as c_uint | version << 24
    }

    /// The 12 of 12090.
    #[inline]
    pub const fn NVML_CUDA_DRIVER_VERSION_MAJOR(version: c_int) -> c_int {
        version / 1000
    }

    /// The 9 of 12090.
    #[inline]
    pub const fn NVML_CUDA_DRIVER_VERSION_MINOR(version: c_int) -> c_int {
        version % 1000 / 10
    }

    /// The domain, the bus and the device, which `NVML_DEVICE_PCI_BUS_ID_FMT` prints.
    #[inline]
    pub const fn NVML_DEVICE_PCI_BUS_ID_FMT_ARGS(info: &nvmlPciInfo_t) -> (c_uint, c_uint, c_uint) {
        (info.domain, info.bus, info.device)
    }

    /// One field of a health mask, given its `NVML_GPU_FABRIC_HEALTH_MASK_SHIFT_*` and `_WIDTH_*`.
    #[inline]
    pub const fn NVML_GPU_FABRIC_HEALTH_GET(mask: c_uint, shift: c_uint, width: c_uint) -> c_uint {
        mask.wrapping_shr(shift) & width
    }

    /// Whether that field has a value, such as `NVML_GPU_FABRIC_HEALTH_MASK_DEGRADED_BW_TRUE`.
    #[inline]
    pub const fn NVML_GPU_FABRIC_HEALTH_TEST(mask: c_uint, shift: c_uint, width: c_uint, value: c_uint) -> bool {
        NVML_GPU_FABRIC_HEALTH_GET(mask, shift, width) == value
    }

    /// The mantissa or the exponent of a bit error rate, given its `NVML_NVLINK_BER_*_SHIFT` and `_WIDTH`.
    #[inline]
    pub const fn NVML_NVLINK_ERROR_COUNTER_BER_GET(counter: u64, shift: c_uint, width: c_uint) -> u64 {
        counter.wrapping_shr(shift) & width as u64
    }

    /// The bit in its place within its word, so 0 if it is clear or beyond the mask.
    #[inline]
    pub fn NVML_255_MASK_BIT_GET(index: c_uint, mask: &nvmlMask255_t) -> c_uint {
        mask.mask.get((index / BITS) as usize).map_or(0, |word| word & 1 << (index % BITS))
    }

    /// Sets a bit. One that is beyond the mask is ignored.
    #[inline]
    pub fn NVML_255_MASK_BIT_SET(index: c_uint, mask: &mut nvmlMask255_t) {
        if let Some(word) = mask.mask.get_mut((index / BITS) as usize) {
            *word |= 1 << (index % BITS);
        }
    }

    // C has a second form of each, for a pointer.
    pub use NVML_255_MASK_BIT_GET as NVML_255_MASK_BIT_GET_PTR;
    pub use NVML_255_MASK_BIT_SET as NVML_255_MASK_BIT_SET_PTR;
}

pub(super) use common as v11;

pub(super) mod v12 {
    pub use super::common::*;
    use crate::nvml_sys::v12::NVML_FI_PWR_SMOOTHING_ENABLED;
    use core::ffi::c_uint;

    /// A field's place among the fields of power smoothing.
    #[inline]
    pub const fn NVML_POWER_SMOOTHING_IDX_FROM_FIELD_VAL(field: c_uint) -> c_uint {
        field.wrapping_sub(NVML_FI_PWR_SMOOTHING_ENABLED)
    }
}

pub(super) mod v13 {
    pub use super::common::*;
    use crate::nvml_sys::v13;
    use core::ffi::c_uint;

    /// A field's place among the fields of power smoothing.
    #[inline]
    pub const fn NVML_POWER_SMOOTHING_IDX_FROM_FIELD_VAL(field: c_uint) -> c_uint {
        /// Other fields have the numbers between each pair.
        const GAPS: [(c_uint, c_uint); 3] = [
            (
                v13::NVML_FI_PWR_SMOOTHING_ADMIN_OVERRIDE_RAMP_DOWN_HYST_VAL,
                v13::NVML_FI_PWR_SMOOTHING_PRIMARY_POWER_FLOOR,
            ),
            (
                v13::NVML_FI_PWR_SMOOTHING_ADMIN_OVERRIDE_PRIMARY_FLOOR_ACT_OFFSET,
                v13::NVML_FI_PWR_SMOOTHING_SOC_POWER_SMOOTHING_ENABLED,
            ),
            (v13::NVML_FI_PWR_SMOOTHING_SOC_POWER_SMOOTHING_ENABLED, v13::NVML_FI_PWR_SMOOTHING_LIMITED_TIME),
        ];
        let (mut place, mut gap) = (field.wrapping_sub(v13::NVML_FI_PWR_SMOOTHING_ENABLED), 0);
        while gap < GAPS.len() && field >= GAPS[gap].1 {
            place -= GAPS[gap].1 - GAPS[gap].0 - 1;
            gap += 1;
        }
        place
    }

    pub use NVML_POWER_SMOOTHING_IDX_FROM_FIELD_VAL as NVML_POWER_SMOOTHING_IDX_FROM_FIELD_VAL_DEPRECATED;
}

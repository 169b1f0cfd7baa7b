//! The sizes that follow from an image's format.

use super::*;

impl cl_image_format {
    /// The channels of the order, as the specification counts them: the ignored `x` of `CL_Rx` or `CL_RGBx` is one.
    /// It is `None` for an order that is not known, and for the YUV ones, whose pixels share channels.
    #[inline]
    pub const fn channel_count(&self) -> Option<usize> {
        match self.image_channel_order {
            CL_R | CL_A | CL_INTENSITY | CL_LUMINANCE | CL_DEPTH => Some(1),
            CL_RG | CL_RA | CL_Rx | CL_DEPTH_STENCIL => Some(2),
            CL_RGB | CL_RGx | CL_sRGB => Some(3),
            CL_RGBA | CL_BGRA | CL_ARGB | CL_ABGR | CL_RGBx | CL_sRGBA | CL_sBGRA | CL_sRGBx => Some(4),
            _ => None,
        }
    }

    /// The bytes of one pixel, as `CL_IMAGE_ELEMENT_SIZE` gives them. It is `None` if the order or the
    /// type is not known, if the two do not go together, or if a pixel is no whole number of bytes.
    ///
    /// As Khronos's conformance suite requires, the `x` takes room in `CL_RGBx`, and none in `CL_Rx` and `CL_RGx`.
    #[inline]
    pub const fn element_size(&self) -> Option<usize> {
        let channels = match (self.image_channel_order, self.channel_count()) {
            (_, None) => return None,
            (CL_Rx | CL_RGx, Some(with_x)) => with_x - 1,
            (_, Some(channels)) => channels,
        };
        match (self.image_channel_order, self.image_channel_data_type) {
            // A packed type holds all the channels.
            (CL_RGB | CL_RGBx, CL_UNORM_SHORT_565 | CL_UNORM_SHORT_555) => Some(2),
            (CL_RGB | CL_RGBx, CL_UNORM_INT_101010) => Some(4),
            (CL_RGBA, CL_UNORM_INT_101010_2) | (CL_ABGR, CL_UNORM_INT_2_101010_EXT) => Some(4),
            (CL_DEPTH | CL_DEPTH_STENCIL, CL_UNORM_INT24) => Some(4),
            (CL_DEPTH_STENCIL, CL_FLOAT) => Some(8),
            (CL_DEPTH_STENCIL, _) => None,
            (_, CL_SNORM_INT8 | CL_UNORM_INT8 | CL_SIGNED_INT8 | CL_UNSIGNED_INT8) => Some(channels),
            (_, CL_SNORM_INT16 | CL_UNORM_INT16 | CL_SIGNED_INT16 | CL_UNSIGNED_INT16 | CL_HALF_FLOAT) => {
                Some(2 * channels)
            }
            (_, CL_UNORM_INT10X6_EXT | CL_UNORM_INT12X4_EXT | CL_UNORM_INT14X2_EXT) => Some(2 * channels),
            (_, CL_UNSIGNED_INT10X6_EXT | CL_UNSIGNED_INT12X4_EXT | CL_UNSIGNED_INT14X2_EXT) => Some(2 * channels),
            (_, CL_SIGNED_INT32 | CL_UNSIGNED_INT32 | CL_FLOAT) => Some(4 * channels),
            _ => None,
        }
    }
}

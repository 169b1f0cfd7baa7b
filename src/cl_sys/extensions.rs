//! The functions that belong to a platform.

macro_rules! extensions {
    ($($(#[$gate:meta])? fn $name:ident($($param:ident: $ty:ty),*) $(-> $returns:ty)?, $pointer:ident, $doc:literal;)*) => {
        $(
            #[doc = $doc]
            $(#[$gate])?
            pub type $pointer = unsafe extern "system" fn($($param: $ty),*) $(-> $returns)?;
        )*

        /// One platform's extension functions.
        ///
        /// A pointer does not prove that a device supports the function: check the device's
        /// `CL_DEVICE_EXTENSIONS`. Call each only with objects of the platform that gave it.
        ///
        /// ```no_run
        /// # use gpu_ffi::cl_sys::*;
        /// # unsafe fn example(platform: cl_platform_id, context: cl_context) {
        /// if let Some(terminate) = Extensions::new(platform).clTerminateContextKHR {
        ///     assert_eq!(terminate(context), CL_SUCCESS);
        /// }
        /// # }
        /// ```
        #[derive(Clone, Copy, Debug, Default)]
        #[non_exhaustive]
        pub struct Extensions {
            $(#[doc = $doc] $(#[$gate])? pub $name: Option<$pointer>,)*
        }

        impl Extensions {
            /// Asks the platform for each function. One that it lacks is `None`, and with no
            /// library all are.
            ///
            /// # Safety
            ///
            /// `platform` comes from [`clGetPlatformIDs`], and its version is 1.2 or later.
            #[inline]
            pub unsafe fn new(platform: cl_platform_id) -> Self {
                let find = |name: &str| clGetExtensionFunctionAddressForPlatform(platform, name.as_ptr().cast());
                // SAFETY: the platform gives null, or the function that the header declares under this name.
                Self {$(
                    $(#[$gate])?
                    $name: core::mem::transmute::<*mut c_void, Option<$pointer>>(find(concat!(stringify!($name), "\0"))),
                )*}
            }
        }
    };
}

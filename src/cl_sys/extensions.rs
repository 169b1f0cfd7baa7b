//! The functions that belong to a platform.

use super::listed::Listed;
use super::{clGetExtensionFunctionAddressForPlatform, cl_device_id, cl_platform_id, Extensions};

/// Each function has its extension's name, and the version of that which the header declares, or 0.
macro_rules! extensions {
    ($(
        $(#[doc = $doc:literal])*
        #[extension(name = $extension:literal, version = $version:literal, pointer = $pointer:ident $(,)?)]
        $(#[$gate:meta])?
        pub fn $name:ident($($param:ident: $ty:ty),* $(,)?) $(-> $returns:ty)?;
    )*) => {
        $(
            $(#[doc = $doc])*
            $(#[$gate])?
            pub type $pointer = unsafe extern "system" fn($($param: $ty),*) $(-> $returns)?;
        )*

        /// The extension functions of one device, or of one platform.
        ///
        /// Call each only with objects of the platform that gave it.
        ///
        /// ```no_run
        /// # use gpu_ffi::cl_sys::*;
        /// # unsafe fn example(device: cl_device_id, context: cl_context) {
        /// if let Some(terminate) = Extensions::for_device(device).clTerminateContextKHR {
        ///     assert_eq!(terminate(context), CL_SUCCESS);
        /// }
        /// # }
        /// ```
        ///
        /// # From a queue, a context or a buffer
        ///
        /// Each leads to a device. Making an `Extensions` takes about a hundred lookups, so keep one for each device.
        ///
        /// ```no_run
        /// use gpu_ffi::cl_sys::*;
        /// use std::mem::{size_of, size_of_val};
        /// use std::ptr::{from_mut, null_mut};
        ///
        /// unsafe fn of_queue(queue: cl_command_queue) -> Option<Extensions> {
        ///     let mut device: cl_device_id = null_mut();
        ///     let (size, out) = (size_of_val(&device), from_mut(&mut device).cast());
        ///     let status = clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, size, out, null_mut());
        ///     (status == CL_SUCCESS).then(|| Extensions::for_device(device))
        /// }
        ///
        /// /// A context's devices share a platform, and may still list different extensions.
        /// unsafe fn of_context(context: cl_context) -> Option<Vec<Extensions>> {
        ///     let mut size = 0;
        ///     clGetContextInfo(context, CL_CONTEXT_DEVICES, 0, null_mut(), &mut size);
        ///     let mut devices: Vec<cl_device_id> = vec![null_mut(); size / size_of::<cl_device_id>()];
        ///     let status = clGetContextInfo(context, CL_CONTEXT_DEVICES, size, devices.as_mut_ptr().cast(), null_mut());
        ///     (status == CL_SUCCESS).then(|| devices.into_iter().map(|device| Extensions::for_device(device)).collect())
        /// }
        ///
        /// unsafe fn of_buffer(buffer: cl_mem) -> Option<Vec<Extensions>> {
        ///     let mut context: cl_context = null_mut();
        ///     let (size, out) = (size_of_val(&context), from_mut(&mut context).cast());
        ///     let status = clGetMemObjectInfo(buffer, CL_MEM_CONTEXT, size, out, null_mut());
        ///     (status == CL_SUCCESS).then(|| of_context(context))?
        /// }
        /// ```
        #[derive(Clone, Copy, Debug, Default)]
        #[non_exhaustive]
        pub struct Extensions {
            $($(#[doc = $doc])* $(#[$gate])? pub $name: Option<$pointer>,)*
        }

        impl Extensions {
            /// # Safety
            ///
            /// `find` gives null, or the function that the header declares under that name, which ends in a NUL.
            #[inline]
            pub(in crate::cl_sys) unsafe fn found_by(find: &dyn Fn(&str, &str, cl_version) -> *mut c_void) -> Self {
                Self {$(
                    $(#[$gate])?
                    $name: core::mem::transmute::<*mut c_void, Option<$pointer>>(
                        find(concat!(stringify!($name), "\0"), $extension, $version)
                    ),
                )*}
            }
        }
    };
}

impl Extensions {
    /// The functions of the extensions that the device or its platform lists. The others are `None`.
    ///
    /// A provisional extension's functions change their arguments from one version to the next. So if
    /// the listed version or ours is below 1.0, the two must be the same. `cl_ext_buffer_device_address`
    /// changed an argument after 1.0, and so must be 1.0.2 or later.
    ///
    /// # Safety
    ///
    /// `device` is valid, and its platform's version is 1.2 or later. With no library, any value will do.
    #[inline]
    pub unsafe fn for_device(device: cl_device_id) -> Self {
        match Listed::for_device(device) {
            Some((platform, listed)) => Self::of(platform, &listed),
            None => Self::default(),
        }
    }

    /// The functions that [`for_device`](Self::for_device) gives for any device of the platform.
    /// A pointer here does not prove that each device supports the function.
    ///
    /// # Safety
    ///
    /// `platform` comes from [`clGetPlatformIDs`](super::clGetPlatformIDs), and its version is 1.2 or later.
    #[inline]
    pub unsafe fn new(platform: cl_platform_id) -> Self {
        Self::of(platform, &Listed::for_platform(platform))
    }

    /// # Safety
    ///
    /// As for `new`.
    #[inline]
    unsafe fn of(platform: cl_platform_id, listed: &Listed) -> Self {
        // ICD loaders answer for some names themselves, whatever the platform has.
        Self::found_by(&|name, extension, version| match listed.allows(extension, version) {
            true => clGetExtensionFunctionAddressForPlatform(platform, name.as_ptr().cast()),
            false => core::ptr::null_mut(),
        })
    }
}

//! Names for values. The tables themselves are generated.

use super::{cl_int, names};

/// The name of a status, such as `CL_OUT_OF_RESOURCES`, or `None` for one that no header has.
/// It needs no library.
///
/// The module [`names`] has a table for each other group of constants:
///
/// ```
/// use gpu_ffi::cl_sys::*;
///
/// let flags = CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR;
/// let set = names::MEM_FLAGS.iter().filter(|(bit, _)| flags & bit != 0);
/// assert!(set.map(|(_, name)| *name).eq(["CL_MEM_READ_ONLY", "CL_MEM_USE_HOST_PTR"]));
/// ```
#[inline]
pub fn error_name(code: cl_int) -> Option<&'static str> {
    names::ERRORS.iter().find(|entry| entry.0 == code).map(|entry| entry.1)
}

/// A constant for each table, which pairs the values that it lists with their names.
macro_rules! name_tables {
    ($(
        $(#[$attribute:meta])*
        pub const $table:ident: [$ty:ty] = [$($(#[$gate:meta])? $name:ident,)*];
    )*) => {$(
        $(#[$attribute])*
        pub const $table: &[($ty, &str)] = &[$($(#[$gate])? ($name as $ty, stringify!($name)),)*];
    )*};
}

//! What each `clGet*Info` query returns.

/// The type of a query's answer: one value, or an array of them. Text is an array of `char`, with its NUL.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct QueryType {
    c_name: &'static str,
    element_size: usize,
    is_array: bool,
}

impl QueryType {
    #[inline]
    pub(super) const fn one<T>(c_name: &'static str) -> Self {
        Self { c_name, element_size: core::mem::size_of::<T>(), is_array: false }
    }

    #[inline]
    pub(super) const fn array_of<T>(c_name: &'static str) -> Self {
        Self { is_array: true, ..Self::one::<T>(c_name) }
    }

    /// How C writes the type of one element, as in `"size_t"`, `"cl_device_id"` or `"void*"`.
    #[inline]
    pub const fn c_name(self) -> &'static str {
        self.c_name
    }

    /// The bytes of one element.
    #[inline]
    pub const fn element_size(self) -> usize {
        self.element_size
    }

    /// Whether the answer is any number of elements, which may be none. Otherwise it is exactly one.
    #[inline]
    pub const fn is_array(self) -> bool {
        self.is_array
    }
}

macro_rules! queries {
    ($($form:ident::<$ty:ty>($c_name:literal) for [$($number:literal,)*])*) => {
        use crate::cl_sys::QueryType;

        /// What a `clGet*Info` query returns. It needs no library.
        ///
        /// It is `None` for a number that is not a query, and for the few queries of vendors whose type is not published.
        /// It is also `None` for [`CL_PROGRAM_BINARIES`], whose answer the caller must first fill with its own buffers.
        ///
        /// ```
        /// use gpu_ffi::cl_sys::*;
        ///
        /// let sizes = query_type(CL_DEVICE_MAX_WORK_ITEM_SIZES).unwrap();
        /// assert_eq!((sizes.c_name(), sizes.is_array()), ("size_t", true));
        /// assert_eq!(query_type(CL_DEVICE_MAX_COMPUTE_UNITS).unwrap().element_size(), 4);
        /// ```
        #[inline]
        #[allow(clippy::manual_range_patterns)]
        pub const fn query_type(name: cl_uint) -> Option<QueryType> {
            match name {
                $($($number)|* => Some(QueryType::$form::<$ty>($c_name)),)*
                _ => None,
            }
        }
    };
}

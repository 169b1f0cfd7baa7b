//! The types of the attributes' values.

/// The type of an attribute's value, as the library reads and writes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ValueType {
    /// An `i8`.
    I8,
    /// An `i32`.
    I32,
    /// An `i64`.
    I64,
    /// A `u16`.
    U16,
    /// A `u32`.
    U32,
    /// A `u64`.
    U64,
    /// An `f32`.
    F32,
    /// A pointer or a handle. Pass its address, as for any other value.
    Pointer,
    /// Any number of `u32`s. A query with a null buffer gives their bytes.
    U32Array,
}

impl ValueType {
    /// The bytes of one value. For an array, those of one element.
    #[inline]
    pub const fn size(self) -> usize {
        match self {
            Self::I8 => 1,
            Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 | Self::U32Array => 4,
            Self::I64 | Self::U64 => 8,
            Self::Pointer => core::mem::size_of::<usize>(),
        }
    }
}

macro_rules! attributes {
    ($(impl $name:ident { $($number:literal in [$($major:literal),*] => $ty:ident,)* })*) => {$(
        impl $name {
            /// The type of this attribute's value in that major of cuBLAS. It is `None` if that
            /// major has no attribute of this number, or is not among [`RELEASES`](crate::cublaslt_sys::RELEASES).
            #[inline]
            #[allow(clippy::manual_range_patterns)]
            pub const fn value_type(self, major: u32) -> Option<crate::cublaslt_sys::ValueType> {
                match (self.0, major) {
                    $(($number, $($major)|*) => Some(crate::cublaslt_sys::ValueType::$ty),)*
                    _ => None,
                }
            }
        }
    )*};
}

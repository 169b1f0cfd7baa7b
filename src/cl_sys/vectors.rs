//! The vector types, from `cl_char2` to `cl_double16`.

macro_rules! vectors {
    ($(
        #[doc = $doc:literal]
        #[repr(align($align:literal))]
        pub struct $name:ident { pub s: [$lane:ty; $lanes:tt] }
    )*) => {$(
        #[doc = $doc]
        /// It has the size and alignment that kernels expect, on every target.
        #[repr(C, align($align))]
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        pub struct $name {
            /// The lanes.
            pub s: [$lane; $lanes],
        }

        impl $name {
            /// Every lane is zero.
            pub const ZEROED: Self = Self { s: [0 as $lane; $lanes] };
        }

        impl From<[$lane; $lanes]> for $name {
            #[inline]
            fn from(s: [$lane; $lanes]) -> Self {
                Self { s }
            }
        }

        impl From<$name> for [$lane; $lanes] {
            #[inline]
            fn from(vector: $name) -> Self {
                vector.s
            }
        }

        three_lanes!($name, $lane, $lanes);
    )*};
}

/// As in C, a vector of three is the type of four, with the last lane unused.
macro_rules! three_lanes {
    ($name:ident, $lane:ty, 4) => {
        impl From<[$lane; 3]> for $name {
            #[inline]
            fn from([x, y, z]: [$lane; 3]) -> Self {
                Self { s: [x, y, z, Default::default()] }
            }
        }

        impl From<$name> for [$lane; 3] {
            #[inline]
            fn from($name { s: [x, y, z, _] }: $name) -> Self {
                [x, y, z]
            }
        }
    };
    ($name:ident, $lane:ty, $lanes:tt) => {};
}

//! Enums.

/// A C enum, of which any value is valid. It becomes a struct around an integer, with a constant for each name.
///
/// The enum has each value once, and `other_names` the later names of those values.
macro_rules! open_enum {
    (
        $(#[doc = $doc:literal])*
        $(#[debug($as_flags:ident)])?
        #[repr($integer:ty)]
        $(#[$attribute:meta])*
        pub enum $name:ident {
            $($(#[doc = $member_doc:literal])* $member:ident = $value:literal,)*
        }
        $(other_names {
            $($(#[doc = $other_doc:literal])* $other:ident = $other_value:literal,)*
        })?
    ) => {
        $(#[doc = $doc])*
        $(#[$attribute])*
        #[repr(transparent)]
        #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub $integer);

        impl $name {
            $($(#[doc = $member_doc])* pub const $member: Self = Self($value);)*
            $($($(#[doc = $other_doc])* pub const $other: Self = Self($other_value);)*)?

            /// Each known value once, in the header's order. A later release of this crate may add some.
            pub const ALL: &'static [Self] = &[$(Self($value)),*];

            pub(crate) const NAMES: crate::names::Names =
                crate::names::Names(&[$($value),*], concat!($(stringify!($member), "\0"),*));

            /// The header's first name for this value, if it has one.
            #[inline]
            pub fn name(self) -> Option<&'static str> {
                Self::NAMES.of(self.0 as i64)
            }
        }

        $($(#[doc = $member_doc])* pub const $member: $name = $name($value);)*
        $($($(#[doc = $other_doc])* pub const $other: $name = $name($other_value);)*)?

        impl From<$name> for $integer {
            #[inline]
            fn from(value: $name) -> Self {
                value.0
            }
        }

        impl core::fmt::Debug for $name {
            #[inline]
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                crate::names::$($as_flags::)?debug(&Self::NAMES, self.0 as i64, f)
            }
        }
    };
}

/// The operators of enums whose values are bits.
#[cfg(feature = "cuda")]
macro_rules! flags {
    ($($name:ident),* $(,)?) => {$(
        impl $name {
            /// Whether every bit of `other` is set.
            #[inline]
            pub const fn contains(self, other: Self) -> bool {
                self.0 & other.0 == other.0
            }
        }

        /// The 32 bits, with no sign extended.
        impl From<$name> for u64 {
            #[inline]
            fn from(flags: $name) -> Self {
                flags.0 as u32 as u64
            }
        }

        impl core::ops::Not for $name {
            type Output = Self;

            #[inline]
            fn not(self) -> Self {
                Self(!self.0)
            }
        }

        flags!(@operator $name BitOr bitor BitOrAssign bitor_assign |);
        flags!(@operator $name BitAnd bitand BitAndAssign bitand_assign &);
        flags!(@operator $name BitXor bitxor BitXorAssign bitxor_assign ^);
    )*};
    (@operator $name:ident $trait:ident $method:ident $assign_trait:ident $assign:ident $operator:tt) => {
        impl core::ops::$trait for $name {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                Self(self.0 $operator other.0)
            }
        }

        impl core::ops::$assign_trait for $name {
            #[inline]
            fn $assign(&mut self, other: Self) {
                *self = *self $operator other;
            }
        }
    };
}

/// The type of each attribute's value, for enums whose value passes through a `void *` with no size.
#[cfg(feature = "cuda")]
macro_rules! value_sizes {
    ($(impl $name:ident { $($member:ident => $ty:ty,)* })*) => {$(
        impl $name {
            /// The room to pass for this one's value, in bytes. It is `None` for an unknown one, or one of no fixed size.
            ///
            /// A driver may write fewer bytes, so zero the room first.
            #[inline]
            pub const fn value_size(self) -> Option<usize> {
                match self {
                    $(Self::$member => Some(core::mem::size_of::<$ty>()),)*
                    _ => None,
                }
            }
        }
    )*};
}

/// Makes the enum that an API's functions return an error type.
macro_rules! status {
    // A struct, whose member has such an enum.
    ($name:ident, code = $code:ident) => {
        impl $name {
            /// `Ok` for success, and `Err` for any other status, known or not.
            #[inline]
            pub const fn result(&self) -> Result<(), Self> {
                match self.$code.result() {
                    Ok(()) => Ok(()),
                    Err(_) => Err(*self),
                }
            }
        }

        /// The name and the number of its first member. It needs no library.
        impl core::fmt::Display for $name {
            #[inline]
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                core::fmt::Display::fmt(&self.$code, f)
            }
        }

        impl std::error::Error for $name {}
    };
    ($name:ident, success = $success:ident) => {
        impl $name {
            /// `Ok` for success, and `Err` for any other value, known or not.
            ///
            /// It borrows, so that a wrapper's own trait method `result(self)` comes first
            /// wherever that trait is in scope, and can give the wrapper's error type.
            #[inline]
            pub const fn result(&self) -> Result<(), Self> {
                match *self {
                    $success => Ok(()),
                    error => Err(error),
                }
            }
        }

        /// The name and the number. It needs no library.
        impl core::fmt::Display for $name {
            #[inline]
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                let name = self.name().unwrap_or(concat!("unknown ", stringify!($name)));
                write!(f, "{name} ({})", self.0)
            }
        }

        impl std::error::Error for $name {}
    };
}

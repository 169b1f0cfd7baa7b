//! Structs, unions and opaque types.

macro_rules! opaque {
    ($($(#[$attribute:meta])* pub struct $name:ident;)*) => {$(
        $(#[$attribute])*
        #[repr(C)]
        pub struct $name {
            _private: [u8; 0],
            _foreign: core::marker::PhantomData<core::marker::PhantomPinned>,
        }
    )*};
}

/// A struct or a union. A member that is hidden from rustdoc is padding, which `Debug` leaves out.
///
/// A struct that is `#[complete]` can never gain a member. A struct's `Default` is all zeroes, unless a `const DEFAULT` follows it.
macro_rules! record {
    (
        #[complete]
        $(#[$attribute:meta])*
        pub struct $name:ident {
            $(#[doc = $field_doc:literal] pub $field:ident: $ty:ty,)*
        }
        $(const DEFAULT: Self = $default:expr;)?
    ) => {
        $(#[$attribute])*
        ///
        /// It can gain no member, so a plain literal builds one.
        #[repr(C)]
        #[derive(Clone, Copy)]
        pub struct $name {
            $(#[doc = $field_doc] pub $field: $ty,)*
        }

        record!(@traits $name [$($default)?] $($field $field_doc)*);
    };
    (
        $(#[$attribute:meta])*
        pub struct $name:ident {
            $($(#[doc = $field_doc:literal])? $(#[doc($hidden:ident)])? pub $field:ident: $ty:ty,)*
        }
        $(const DEFAULT: Self = $default:expr;)?
    ) => {
        $(#[$attribute])*
        ///
        /// To build one, name the members that you set, and end with `..Default::default()`.
        #[repr(C)]
        #[derive(Clone, Copy)]
        pub struct $name {
            $($(#[doc = $field_doc])? $(#[doc($hidden)])? pub $field: $ty,)*
            /// Makes a literal end in `..Default::default()`, and so survive a new field. The error has this name.
            #[doc(hidden)]
            pub _end_the_literal_with_dot_dot_default: [u8; 0],
        }

        record!(@traits $name [$($default)?] $($($field $field_doc)?)*);
    };
    (
        $(#[$attribute:meta])*
        pub union $name:ident {
            $($(#[$field_attribute:meta])* pub $field:ident: $ty:ty,)*
        }
    ) => {
        $(#[$attribute])*
        ///
        /// To build one, start from `ZEROED` and assign a member. A literal would leave the other bytes undefined.
        #[repr(C)]
        #[derive(Clone, Copy)]
        pub union $name {
            $($(#[$field_attribute])* pub $field: $ty,)*
        }

        record!(@traits $name []);
    };
    (@default) => { Self::ZEROED };
    (@default $default:expr) => { $default };
    (@traits $name:ident [$($default:expr)?] $($field:ident $_doc:literal)*) => {
        impl $name {
            /// Every member is zero or null.
            // SAFETY: each member is a number, a raw pointer, an optional callback, or made of those.
            pub const ZEROED: Self = unsafe { core::mem::zeroed() };
        }

        // SAFETY: it is plain data. To follow a pointer in it takes `unsafe`, on any thread.
        unsafe impl Send for $name {}
        // SAFETY: as above, and nothing in it changes behind a shared reference.
        unsafe impl Sync for $name {}

        impl Default for $name {
            #[inline]
            fn default() -> Self {
                record!(@default $($default)?)
            }
        }

        impl core::fmt::Debug for $name {
            #[inline]
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                // The braces copy each member, since that of a packed struct cannot be borrowed.
                crate::debug::record(stringify!($name $($field)*), &[$(&{ self.$field }),*], f)
            }
        }
    };
}

/// Converts between two forms of a struct that differ only in their alignment.
#[cfg(feature = "cuda")]
macro_rules! same_bytes {
    ($($from:ty => $to:ty,)*) => {$(
        impl From<$from> for $to {
            #[inline]
            fn from(other: $from) -> Self {
                // SAFETY: both have the same members at the same places.
                unsafe { core::mem::transmute::<$from, Self>(other) }
            }
        }
    )*};
}

/// An anonymous union inside a struct, and the struct's accessors for its members.
#[allow(unused_macros)] // Some APIs have no such union.
macro_rules! shared_bytes {
    (
        #[inside($parent:ident, at = $first:ident)]
        pub union $union:ident {
            $($(#[doc = $doc:literal] #[accessor(mutable = $member_mut:ident)])? $member:ident: $ty:ty,)*
        }
    ) => {
        #[doc(hidden)]
        #[repr(C)]
        #[derive(Clone, Copy)]
        pub union $union {
            $($member: $ty,)*
        }

        // SAFETY: as for any record.
        unsafe impl Send for $union {}
        // SAFETY: as for any record.
        unsafe impl Sync for $union {}

        impl $parent {$($(
            #[doc = $doc]
            ///
            /// # Safety
            ///
            /// As for a union's field: the bytes must be zeroed, or last written as a type that
            /// leaves none of this member's undefined.
            #[inline]
            pub unsafe fn $member(&self) -> &$ty {
                // SAFETY: from this offset the struct has the whole union's size and alignment.
                &*(self as *const Self).byte_add(core::mem::offset_of!(Self, $first)).cast()
            }

            #[doc = $doc]
            ///
            /// # Safety
            ///
            /// As for reading it. What is written must also leave the bytes of any field that
            /// it overlaps defined.
            #[inline]
            pub unsafe fn $member_mut(&mut self) -> &mut $ty {
                // SAFETY: as above.
                &mut *(self as *mut Self).byte_add(core::mem::offset_of!(Self, $first)).cast()
            }
        )?)*}
    };
}

/// A getter and a setter for each bit-field. `bits` counts from the lowest bit of the member `bytes`.
#[allow(unused_macros)] // Most APIs have none.
macro_rules! bit_fields {
    (impl $parent:ident {$(
        #[doc = $doc:literal]
        #[bits(bytes = $bytes:ident, from = $from:literal, count = $count:literal, setter = $setter:ident)]
        pub fn $name:ident() -> $ty:ty;
    )*}) => {
        impl $parent {$(
            #[doc = $doc]
            #[inline]
            pub fn $name(&self) -> $ty {
                let bit = |index: usize| u64::from(self.$bytes[index / 8] >> (index % 8) & 1);
                ($from..$from + $count).rev().fold(0, |value, index| value << 1 | bit(index)) as $ty
            }

            #[doc = $doc]
            ///
            /// As in C, the bits of `value` that do not fit are dropped.
            #[inline]
            pub fn $setter(&mut self, value: $ty) {
                for (place, index) in ($from..$from + $count).enumerate() {
                    let (byte, bit) = (&mut self.$bytes[index / 8], (value >> place & 1) as u8);
                    *byte = *byte & !(1 << (index % 8)) | bit << (index % 8);
                }
            }
        )*}
    };
}

//! Structs, unions and opaque types.

macro_rules! opaque {
    ($($(#[$gate:meta])? $name:ident, $doc:literal;)*) => {$(
        #[doc = $doc]
        $(#[$gate])?
        #[repr(C)]
        pub struct $name {
            _private: [u8; 0],
            _foreign: core::marker::PhantomData<(*mut u8, core::marker::PhantomPinned)>,
        }
    )*};
}

/// A struct or a union. A member with no rustdoc is padding, which `Debug` leaves out.
macro_rules! record {
    ($doc:literal $(#[$align:meta])? struct $name:ident {
        $($(#[$hidden:meta])? $field:ident: $ty:ty $(, $field_doc:literal)?;)*
    }) => {
        #[doc = $doc]
        #[repr(C)]
        $(#[$align])?
        #[derive(Clone, Copy)]
        pub struct $name {
            $($(#[$hidden])? $(#[doc = $field_doc])? pub $field: $ty,)*
            /// Makes a literal end in `..Default::default()`, and so survive a new field.
            #[doc(hidden)]
            pub _non_exhaustive: [u8; 0],
        }

        record!(@traits $name $($($field $field_doc)?)*);
    };
    ($doc:literal $(#[$align:meta])? union $name:ident {
        $($(#[$hidden:meta])? $field:ident: $ty:ty $(, $field_doc:literal)?;)*
    }) => {
        #[doc = $doc]
        #[repr(C)]
        $(#[$align])?
        #[derive(Clone, Copy)]
        pub union $name {
            $($(#[$hidden])? $(#[doc = $field_doc])? pub $field: $ty,)*
        }

        record!(@traits $name);
    };
    (@traits $name:ident $($field:ident $_doc:literal)*) => {
        impl Default for $name {
            #[inline]
            fn default() -> Self {
                // SAFETY: each member is a number, a raw pointer, an optional callback, or made of those.
                unsafe { core::mem::zeroed() }
            }
        }

        impl core::fmt::Debug for $name {
            #[inline]
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                crate::debug::record(concat!(stringify!($name) $(, " ", stringify!($field))*), &[$(&self.$field),*], f)
            }
        }
    };
}

/// An anonymous union that starts at `$parent.$first`, and accessors for its other members.
macro_rules! shared_bytes {
    ($parent:ident.$first:ident: $union:ident {
        $($member:ident: $ty:ty $(, $member_mut:ident, $doc:literal)?;)*
    }) => {
        #[doc(hidden)]
        #[repr(C)]
        #[derive(Clone, Copy)]
        pub union $union {
            $($member: $ty,)*
        }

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

//! Each struct's size, alignment and offsets, against what libclang measured. It needs no headers.
//!
//! Each test also compiles only if its struct or union is `Send` and `Sync`.

#![allow(dead_code, non_snake_case, unused_macros)]

fn is_send_and_sync<T: Send + Sync>() {}

/// After the fields come the members that have accessors.
macro_rules! layouts {
    ($($(#[$gate:meta])? $test:ident: $ty:ty, size $size:literal, align $align:literal,
        [$($field:ident $offset:literal),*], [$($member:ident $member_offset:literal),*];)*) => {$(
        paste::paste! {
            $(#[$gate])?
            #[test]
            fn [<layout_of_ $test>]() {
                use std::mem::{align_of, offset_of, size_of};

                crate::is_send_and_sync::<$ty>();
                assert_eq!(size_of::<$ty>(), $size, "size");
                assert_eq!(align_of::<$ty>(), $align, "alignment");
                $(assert_eq!(offset_of!($ty, $field), $offset, stringify!($field));)*
                $({
                    let mut record = <$ty>::default();
                    let start = std::ptr::from_ref(&record) as usize;
                    // SAFETY: the record is zeroed, and nothing is written.
                    let (shared, unique) = unsafe {
                        (std::ptr::from_ref(record.$member()) as usize, std::ptr::from_mut(record.[<$member _mut>]()) as usize)
                    };
                    assert_eq!([shared - start, unique - start], [$member_offset; 2], stringify!($member));
                })*

                // Tests for these targets are compiled and not run, so the compiler does the checking.
                #[cfg(any(target_env = "msvc", target_vendor = "apple", target_os = "android"))]
                const _: () = {
                    assert!(size_of::<$ty>() == $size && align_of::<$ty>() == $align);
                    $(assert!(offset_of!($ty, $field) == $offset);)*
                };
            }
        }
    )*};
}

include!("../generated/layouts.rs");

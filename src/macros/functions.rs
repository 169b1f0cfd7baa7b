//! Functions, and the other names for them.

/// A function and its pointer type for each export. `else` names the function of the module
/// `absent` that answers when the call cannot be made, and `then` one that amends the library's answer.
macro_rules! functions {
    ($(fn $name:ident($($param:ident: $ty:ty),*) $(-> $returns:ty)?, $pointer:ident,
        else $absent:ident($($argument:ident),*) $(then $amend:ident($($given:ident),*))?, $doc:literal;)*) => {$(
        #[doc = $doc]
        pub type $pointer = unsafe extern "system" fn($($param: $ty),*) $(-> $returns)?;

        #[doc = $doc]
        #[inline]
        pub unsafe fn $name($($param: $ty),*) $(-> $returns)? {
            // The name is passed here so that a program links the names of its own calls alone.
            match address(Symbol::$name, stringify!($name)) {
                // SAFETY: the address is that of the export which the header declares with this type.
                Ok(found) => $(absent::$amend)?(
                    core::mem::transmute::<Address, $pointer>(found)($($param),*) $($(, $given)*)?
                ),
                Err(why) => absent::$absent(why $(, $argument)*),
            }
        }
    )*};
}

macro_rules! legacy_functions {
    ($($functions:tt)*) => {
        /// The exports whose names a header points at another symbol.
        ///
        /// Each function here calls the export of its own name. Many are ancient: `cuMemAlloc`
        /// takes a 32-bit size. The root and the release modules have what C means by a name.
        pub mod legacy {
            use super::*;

            functions! { $($functions)* }
        }
    };
}

/// Names that mean the same symbol in every release.
macro_rules! redirects {
    ($($name:ident = $($symbol:ident)::+, $doc:literal;)*) => {$(
        #[doc = $doc]
        #[doc = ""]
        #[doc(inline)]
        pub use self::$($symbol)::+ as $name;
    )*};
}

/// Names that a later release points elsewhere. Rust cannot deprecate a `use`, so these forward.
macro_rules! repointed {
    ($(#[$deprecated:meta] fn $name:ident($($param:ident: $ty:ty),*) $(-> $returns:ty)?
        = $symbol:path, $doc:literal;)*) => {$(
        #[doc = $doc]
        #[$deprecated]
        #[inline]
        pub unsafe fn $name($($param: $ty),*) $(-> $returns)? {
            $symbol($($param),*)
        }
    )*};
}

/// A header's `static inline` functions.
macro_rules! inlines {
    ($(fn $name:ident($($param:ident: $ty:ty),*) $(-> $returns:ty)? = $call:expr, $doc:literal;)*) => {
        #[inline]
        fn size_of_pointee<T>(_: *const T) -> usize {
            core::mem::size_of::<T>()
        }

        $(
            #[doc = $doc]
            #[doc = " Initialises a descriptor in the caller's memory, which needs no destroying."]
            #[inline]
            pub unsafe fn $name($($param: $ty),*) $(-> $returns)? {
                $call
            }
        )*
    };
}

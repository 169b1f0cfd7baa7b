//! The items that each API's module has for loading.

/// The module's loader, and the three ways to load. The doc comment is for `load`.
macro_rules! loading {
    ($(#[doc = $installing:literal])* Api { $($fields:tt)* }) => {
        use crate::loader::{api::Api, Loader, Source};
        pub use crate::{Library, LoadError, Version};

        pub(crate) static LOADER: Loader = Loader::new(&Api { $($fields)* });

        /// Finds and opens the library, once. The first call of any function does the same.
        ///
        $(#[doc = $installing])*
        ///
        /// # Errors
        ///
        /// No candidate could be opened; the error lists each with the system's reason. Calls then
        /// fail without searching again, and another `load` searches again.
        #[inline]
        pub fn load() -> Result<&'static Library, LoadError> {
            LOADER.load(Source::Search)
        }

        /// Uses this file as the library. A name with no folder goes to the system's loader.
        ///
        /// # Errors
        ///
        /// A library is already loaded, the file cannot be opened, or it lacks the API's entry point.
        ///
        /// # Safety
        ///
        /// Opening the file runs its initialisers. Each of its exports that has one of this API's
        /// names must have that function's signature.
        pub unsafe fn load_from(path: impl AsRef<std::path::Path>) -> Result<&'static Library, LoadError> {
            LOADER.load(Source::File(path.as_ref()))
        }

        /// Uses a closure as the library. It gets an exported name, at that symbol's first call,
        /// and returns the address, or null if it has none.
        ///
        /// # Errors
        ///
        /// A library is already loaded.
        ///
        /// # Safety
        ///
        /// Each address must be a function of the symbol's `PFN_` type that lives for ever.
        pub unsafe fn load_with(
            resolver: impl Fn(&str) -> *const core::ffi::c_void + Send + Sync + 'static,
        ) -> Result<&'static Library, LoadError> {
            LOADER.load(Source::Resolver(Box::new(resolver)))
        }
    };
}

/// What answers a call that cannot be made. The function `absent` gives the API's own error, and the module
/// `absent` has the other answers.
macro_rules! absent {
    (status = $status:ident, no_library = $no_library:ident, no_symbol = $no_symbol:ident $(,)?) => {
        #[inline]
        pub(super) fn absent(why: Absent) -> $status {
            match why {
                Absent::Library => $no_library,
                Absent::Symbol => $no_symbol,
            }
        }

        #[allow(dead_code, unused_imports)]
        pub(super) mod absent {
            use super::{$status, Absent};
            pub(crate) use crate::absent::*;

            /// # Safety
            ///
            /// `count` is null or can be written.
            #[inline]
            pub(crate) unsafe fn status_and_zero<T: Default>(why: Absent, count: *mut T) -> $status {
                if !count.is_null() {
                    count.write(T::default());
                }
                super::absent(why)
            }

            /// # Safety
            ///
            /// `error` is null or can be written.
            #[inline]
            pub(crate) unsafe fn null_and_status<T>(why: Absent, error: *mut $status) -> *mut T {
                if !error.is_null() {
                    error.write(super::absent(why));
                }
                null(why)
            }
        }
    };
}

/// The enum of exports, and the slots that remember their addresses.
macro_rules! symbols {
    (pub enum Symbol {$(
        $(#[doc = $doc:literal])*
        #[since(major = $major:literal, minor = $minor:literal)]
        $name:ident = $number:literal,
    )*}) => {
        /// The library's functions, by exported name.
        ///
        /// A function's name may call another export. Each name knows its own: `name::SYMBOL` is
        /// that export, and `name::is_available()` asks about it.
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Symbol {
            $($(#[doc = $doc])* $name,)*
        }

        impl Symbol {
            /// Every symbol.
            pub const ALL: &'static [Self] = &[$(Self::$name),*];

            /// The exported name.
            #[inline]
            pub fn name(self) -> &'static str {
                const NAMES: &[&str] = &[$(stringify!($name)),*];
                NAMES[self as usize]
            }

            /// The first pinned release that declares it, or for OpenCL the version that its header gives.
            #[inline]
            pub fn since(self) -> Version {
                const MAJORS: &[u8] = &[$($major),*];
                const MINORS: &[u8] = &[$($minor),*];
                Version::new(MAJORS[self as usize].into(), MINORS[self as usize].into())
            }

            /// Whether there is a library and it has this symbol, or the symbol is replaced. It loads the
            /// library if need be.
            ///
            /// Where an export's arguments differ between CUDA majors, this does not tell which the library
            /// expects. Ask the function instead, as in `v13::name::is_available()`.
            #[inline]
            pub fn is_available(self) -> bool {
                self.address().is_some()
            }

            /// The address of the symbol or of its replacement, or `None` with no library or no such symbol.
            /// It loads the library if need be.
            #[inline]
            pub fn address(self) -> Option<core::ptr::NonNull<core::ffi::c_void>> {
                address(&SLOTS[self as usize], self.name()).ok()
            }
        }

        impl core::fmt::Debug for Symbol {
            #[inline]
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.pad(self.name())
            }
        }

        /// The type that has each function's name.
        #[doc(hidden)]
        pub struct Function<const NUMBER: usize, Pointer = ()>(core::marker::PhantomData<Pointer>);

        impl<const NUMBER: usize, Pointer> Function<NUMBER, Pointer> {
            function_items!(NUMBER, Pointer, &SLOTS[NUMBER]);
        }

        pub(super) static SLOTS: [Slot; Symbol::ALL.len()] = [const { Slot::new() }; Symbol::ALL.len()];

        #[inline(always)]
        pub(super) fn address(slot: &Slot, name: &str) -> Result<Address, Absent> {
            if IS_OPTIONAL {
                return LOADER.resolve_optional(slot, name);
            }
            match slot.get() {
                Some(found) => Ok(found),
                None => LOADER.resolve(slot, name),
            }
        }
    };
}

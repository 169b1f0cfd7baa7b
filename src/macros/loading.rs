//! The items that each API's module has for loading.

/// The three ways to load, through the module's `LOADER`. The doc comment is for `load`.
macro_rules! loading {
    ($(#[doc = $installing:literal])*) => {
        pub use crate::{Library, LoadError, Version};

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
            LOADER.load()
        }

        /// Uses this file as the library. A name with no folder goes to the system loader.
        ///
        /// # Errors
        ///
        /// A library is already loaded, the file cannot be opened, or it lacks the API's entry point.
        ///
        /// # Safety
        ///
        /// Opening the file runs its initialisers. Each of its symbols that has one of this API's
        /// names must have that function's signature.
        pub unsafe fn load_from(path: impl AsRef<std::path::Path>) -> Result<&'static Library, LoadError> {
            LOADER.load_from(path.as_ref())
        }

        /// Uses a closure as the library. It gets a symbol's name, at that symbol's first call,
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
            LOADER.load_with(Box::new(resolver))
        }
    };
}

/// Declares `address`, which reads a function's slot. That is all that any call after the first does.
macro_rules! address {
    () => {
        #[inline(always)]
        pub(super) fn address(slot: &Slot, name: &str) -> Result<Address, Absent> {
            match slot.get() {
                Some(found) => Ok(found),
                None => LOADER.resolve(slot, name),
            }
        }
    };
}

/// Safe code cannot choose the type that a slot is read as:
///
/// ```compile_fail,E0603
/// let code = gpu_ffi::cuda_sys::Function::<0, &'static mut u64>::pointer();
/// ```
///
/// ```
/// let function: Option<gpu_ffi::cuda_sys::PFN_cuInit> = gpu_ffi::cuda_sys::cuInit::pointer();
/// ```
#[cfg(all(doctest, feature = "cuda"))]
struct Soundness;

/// The enum of the library's symbols, and the slots that remember their addresses.
macro_rules! symbols {
    (pub enum Symbol {$(
        $(#[doc = $doc:literal])*
        #[since(major = $major:literal, minor = $minor:literal)]
        $name:ident = $number:literal,
    )*}) => {
        /// The library's functions, by exported name.
        ///
        /// A function may call a symbol of another name. `name::SYMBOL` is
        /// that symbol, and `name::is_available()` asks about it.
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
            /// Where a symbol's ABI differs between CUDA major versions, this does not tell which the library
            /// expects, and does not see `v13::name::replace`. Ask the function instead, as in `v13::name::is_available()`.
            #[inline]
            pub fn is_available(self) -> bool {
                self.address().is_some()
            }

            /// The address of the symbol or of its replacement, or `None` with no library or no such symbol.
            /// It loads the library if need be. It does not see a replacement for one major version's ABI.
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

        /// Other crates must not name `Function`, since they could then pair any slot with any type.
        mod sealed {
            /// The type that has each function's name.
            #[allow(unreachable_pub)]
            pub struct Function<const NUMBER: usize, Pointer>(core::marker::PhantomData<Pointer>);
        }
        pub(super) use sealed::Function;

        impl<const NUMBER: usize, Pointer> Function<NUMBER, Pointer> {
            function_items!(NUMBER, Pointer, &SLOTS[NUMBER]);
        }

        pub(crate) static SLOTS: [Slot; Symbol::ALL.len()] = [const { Slot::new() }; Symbol::ALL.len()];
    };
}

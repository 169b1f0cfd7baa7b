//! Functions, and the other names for them.

/// Declares a function and its pointer type for each of the library's symbols.
///
/// The text of `#[rustdoc]` follows the comment in rustdoc alone. It has many links, which rustc would resolve in every build.
///
/// | In `#[symbol]` | Meaning |
/// |---|---|
/// | `number` | Its index in `Symbol::ALL`, and so that of its slot. |
/// | `pointer` | The name to give its pointer type. |
/// | `majors` | The CUDA major versions whose libraries have the symbol with this ABI. |
/// | `otherwise` | The function of the module `answers` that gives the result if the call cannot be made. The default is the API's error. |
/// | `then` | A function of that module which amends the library's answer. |
macro_rules! functions {
    ($(
        $(#[doc = $doc:literal])*
        $(#[rustdoc = $rustdoc:literal])?
        #[symbol(
            number = $number:literal,
            pointer = $pointer:ident
            $(, majors = $majors:expr)?
            $(, otherwise = $answer:ident($($argument:ident),*))?
            $(, then = $amend:ident($($given:ident),*))?
            $(,)?
        )]
        pub fn $name:ident($($param:ident: $ty:ty),* $(,)?) $(-> $returns:ty)?;
    )*) => {$(
        /// The type of a pointer to the symbol of this name.
        pub type $pointer = unsafe extern "system" fn($($param: $ty),*) $(-> $returns)?;

        helper_type!($name, $number, $pointer $(, $majors)?);

        $(#[doc = $doc])*
        #[cfg_attr(doc, $(doc = $rustdoc,)? doc = function_footer!())]
        #[inline]
        pub unsafe fn $name($($param: $ty),*) $(-> $returns)? {
            // The body uses the helper type, which is not declared for rustdoc.
            #[cfg(not(doc))]
            traced! {
                $name($($param),*),
                // The name is passed here so that a program links the names of its own calls alone.
                match $name::address(stringify!($name)) {
                    // SAFETY: the address is that of the symbol which the header declares with this type.
                    Ok(found) => $(answers::$amend)?(
                        core::mem::transmute::<Address, $pointer>(found)($($param),*) $($(, $given)*)?
                    ),
                    Err(why) => otherwise!(why $(, $answer($($argument),*))?),
                }
            }
        }
    )*};
}

/// What a call that cannot be made returns.
macro_rules! otherwise {
    ($why:ident) => {
        answers::error($why)
    };
    ($why:ident, $answer:ident($($argument:ident),*)) => {
        answers::$answer($why $(, $argument)*)
    };
}

/// The type that has a function's name, for `name::SYMBOL`, `is_available`, `pointer` and `replace`.
///
/// Types and functions have separate namespaces, and `use` brings both, so the type follows every alias of
/// the function. Rustdoc does not see it, because it would find each link to the function ambiguous.
macro_rules! helper_type {
    ($name:ident, $number:literal, $pointer:ident) => {
        #[cfg(not(doc))]
        #[doc(hidden)]
        pub type $name = Function<$number, $pointer>;
    };
    // A symbol whose ABI differs between CUDA major versions has a slot for each ABI.
    ($name:ident, $number:literal, $pointer:ident, $majors:expr) => {
        #[cfg(not(doc))]
        #[doc(hidden)]
        pub struct $name {}

        #[cfg(not(doc))]
        impl $name {
            function_items!($number, $pointer, {
                static SLOT: Slot = Slot::only_in($majors);
                &SLOT
            });
        }
    };
}

/// The items of a function's helper type.
macro_rules! function_items {
    ($number:tt, $pointer:ty, $slot:expr) => {
        /// The symbol that a call by this name reaches. If its ABI differs between CUDA major versions, the `Symbol`
        /// stands for all of them, and does not see a replacement for one.
        pub const SYMBOL: Symbol = Symbol::ALL[$number];

        /// Whether a call would reach the library or a replacement. It loads the library if need be.
        #[inline]
        pub fn is_available() -> bool {
            Self::address(Self::SYMBOL.name()).is_ok()
        }

        /// What a call would reach, to hand to C or to keep in a table. It loads the library if need be.
        #[inline]
        pub fn pointer() -> Option<$pointer> {
            let found = Self::address(Self::SYMBOL.name()).ok()?;
            // SAFETY: the address is that of the symbol which the header declares with this type, or of its replacement.
            Some(unsafe { core::mem::transmute_copy::<Address, $pointer>(&found) })
        }

        /// Sends every call of this symbol to `new`, or with `None` to the library again, on every
        /// thread. It returns what calls reached before, and loads the library if need be.
        ///
        /// # Safety
        ///
        /// `new` must be as safe to call as the symbol is, for every caller in the process.
        #[inline]
        pub unsafe fn replace(new: Option<$pointer>) -> Option<$pointer> {
            LOADER.replace(Self::slot(), Self::SYMBOL.name(), new)
        }

        #[inline(always)]
        pub(super) fn address(name: &str) -> Result<Address, Absent> {
            address(Self::slot(), name)
        }

        #[inline(always)]
        fn slot() -> &'static Slot {
            $slot
        }
    };
}

/// Only rustdoc gets this, since rustc would resolve its links in every build.
#[cfg(doc)]
macro_rules! function_footer {
    () => {
        "\n\n A call that cannot be made [does not panic](crate#when-a-call-cannot-be-made). Like every function, \
         this one has [`SYMBOL`, `is_available`, `pointer` and `replace`](crate::manual::testing)."
    };
}

#[cfg(not(feature = "log"))]
macro_rules! traced {
    ($name:ident $params:tt, $call:expr) => {
        $call
    };
}

/// The level is asked first, so that a call which is not traced need not keep its arguments.
#[cfg(feature = "log")]
macro_rules! traced {
    ($name:ident($($param:ident),*), $call:expr) => {
        if crate::trace::calls::is_on() {
            crate::trace::calls::call(LOADER.api.log_target, stringify!($name), &[$((stringify!($param), &{ $param })),*], move || $call)
        } else {
            $call
        }
    };
}

/// Functions that only call another: a header's `static inline` functions, and the names that a later
/// release points elsewhere. The second kind would be a `use`, if Rust could deprecate one.
#[allow(unused_macros)] // Some APIs have no such function.
macro_rules! forwarders {
    ($(
        $(#[$attribute:meta])*
        pub fn $name:ident($($param:ident: $ty:ty),* $(,)?) $(-> $returns:ty)? {
            $($callee:ident)::+($($arguments:tt)*)
        }
    )*) => {$(
        #[cfg(not(doc))]
        #[doc(hidden)]
        pub type $name = $($callee)::+;

        $(#[$attribute])*
        #[cfg_attr(doc, doc = function_footer!())]
        #[inline]
        pub unsafe fn $name($($param: $ty),*) $(-> $returns)? {
            $($callee)::+($($arguments)*)
        }
    )*};
}

/// A function for each variable that the library exports, which gives the variable's value.
#[allow(unused_macros)] // Most APIs export none.
macro_rules! data {
    ($($(#[doc = $doc:literal])* pub static $name:ident: $ty:ty;)*) => {$(
        $(#[doc = $doc])*
        ///
        /// In C this is a variable. With no library, or with one that lacks it, the value is null.
        #[inline]
        pub fn $name() -> $ty {
            static SLOT: Slot = Slot::new();
            match address(&SLOT, stringify!($name)) {
                // SAFETY: the address is that of the variable which the header declares with this type.
                Ok(variable) => unsafe { variable.cast::<$ty>().as_ptr().read() },
                Err(_) => core::ptr::null_mut(),
            }
        }
    )*};
}

//! What a call returns when it cannot be made. `[absent]` in an API's rules picks an answer for each function.

/// Declares the module `answers`, with a function for the API's own error and for each other result that its rules name.
macro_rules! when_absent {
    (status = $status:ident, no_library = $no_library:expr, no_symbol = $no_symbol:expr, answers = [$($answer:ident),*],) => {
        pub(super) mod answers {
            use super::*;

            #[inline]
            pub(crate) fn error(why: Absent) -> $status {
                match why {
                    Absent::Library => $no_library,
                    Absent::Symbol => $no_symbol,
                }
            }

            $(answer!($answer, $status);)*
        }
    };
}

macro_rules! answer {
    (zero, $status:ident) => {
        #[inline]
        pub(crate) fn zero<T: Default>(_: Absent) -> T {
            T::default()
        }
    };
    (null, $status:ident) => {
        #[inline]
        pub(crate) fn null<T>(_: Absent) -> *mut T {
            core::ptr::null_mut()
        }
    };
    (minus_one, $status:ident) => {
        #[inline]
        pub(crate) fn minus_one<T: From<i8>>(_: Absent) -> T {
            T::from(-1)
        }
    };
    (nothing, $status:ident) => {
        #[inline]
        pub(crate) fn nothing(_: Absent) {}
    };
    (status_and_zero, $status:ident) => {
        /// `count` must be null or writable.
        #[inline]
        pub(crate) unsafe fn status_and_zero<T: Default>(why: Absent, count: *mut T) -> $status {
            if !count.is_null() {
                count.write(T::default());
            }
            error(why)
        }
    };
    (null_and_status, $status:ident) => {
        /// `status` must be null or writable.
        #[inline]
        pub(crate) unsafe fn null_and_status<T>(why: Absent, status: *mut $status) -> *mut T {
            if !status.is_null() {
                status.write(error(why));
            }
            core::ptr::null_mut()
        }
    };
    (reason, $status:ident) => {
        #[inline]
        pub(crate) fn reason(why: Absent) -> *const c_char {
            match why {
                Absent::Library => c"the library could not be loaded".as_ptr(),
                Absent::Symbol => c"the library is too old to tell".as_ptr(),
            }
        }
    };
    // An API that has this answer also needs the answer `reason`.
    (write_reason, $status:ident) => {
        /// `buffer` must be null or have `size` bytes.
        #[inline]
        pub(crate) unsafe fn write_reason(why: Absent, buffer: *mut c_char, size: usize) {
            if !buffer.is_null() && size > 0 {
                let length = CStr::from_ptr(reason(why)).count_bytes().min(size - 1);
                buffer.copy_from_nonoverlapping(reason(why), length);
                buffer.add(length).write(0);
            }
        }
    };
    (name, $status:ident) => {
        #[inline]
        pub(crate) fn name(_: Absent, status: $status) -> *const c_char {
            $status::NAMES.with_nul(status.0.into()).unwrap_or("unknown status\0").as_ptr().cast()
        }

        /// Some libraries give null for a status that is newer than they are.
        #[inline]
        pub(crate) fn unless_null(answer: *const c_char, status: $status) -> *const c_char {
            if answer.is_null() {
                name(Absent::Symbol, status)
            } else {
                answer
            }
        }
    };
    (write_name, $status:ident) => {
        /// Like the library it refuses an unknown status. Unlike the library it leaves a text even then.
        /// `text` must be null or writable.
        #[inline]
        pub(crate) unsafe fn write_name(
            _: Absent,
            status: $status,
            text: *mut *const c_char,
            refusal: $status,
        ) -> $status {
            if text.is_null() {
                return refusal;
            }
            let name = $status::NAMES.with_nul(status.0.into());
            text.write(name.unwrap_or("unknown status\0").as_ptr().cast());
            name.map_or(refusal, |_| $status(0))
        }

        /// An old library refuses a newer status, such as the one that we give on its behalf.
        #[inline]
        pub(crate) unsafe fn unless_refused(
            answer: $status,
            status: $status,
            text: *mut *const c_char,
            refusal: $status,
        ) -> $status {
            answer.result().map_or_else(|_| write_name(Absent::Symbol, status, text, refusal), |()| answer)
        }
    };
}

//! What a call returns when it cannot be made. `[absent]` in an API's rules picks one for each function.
//! Those that give the API's own error are in the macro `absent!`.

// Each API uses some of these.
#![allow(dead_code)]

use crate::loader::Absent;
use core::ffi::{c_char, CStr};

/// A status enum.
pub(crate) trait Status: Copy + PartialEq {
    const SUCCESS: Self;

    /// The name as a C string that lives for ever, or `None` for a value that no header has.
    fn c_name(self) -> Option<*const c_char>;
}

#[inline]
pub(crate) fn zero<T: Default>(_: Absent) -> T {
    T::default()
}

#[inline]
pub(crate) fn null<T>(_: Absent) -> *mut T {
    core::ptr::null_mut()
}

#[inline]
pub(crate) fn value<T>(_: Absent, value: T) -> T {
    value
}

#[inline]
pub(crate) fn nothing(_: Absent) {}

#[inline]
fn explain(why: Absent) -> &'static CStr {
    match why {
        Absent::Library => c"the library could not be loaded",
        Absent::Symbol => c"the library is too old to tell",
    }
}

#[inline]
pub(crate) fn reason(why: Absent) -> *const c_char {
    explain(why).as_ptr()
}

/// # Safety
///
/// `buffer` is null or has `size` bytes.
#[inline]
pub(crate) unsafe fn write_reason(why: Absent, buffer: *mut c_char, size: usize) {
    if !buffer.is_null() && size > 0 {
        let length = explain(why).count_bytes().min(size - 1);
        buffer.copy_from_nonoverlapping(reason(why), length);
        buffer.add(length).write(0);
    }
}

#[inline]
pub(crate) fn name(_: Absent, status: impl Status) -> *const c_char {
    status.c_name().unwrap_or(c"unknown status".as_ptr())
}

/// Some libraries give null for a status that is newer than they are.
#[inline]
pub(crate) fn unless_null(answer: *const c_char, status: impl Status) -> *const c_char {
    if answer.is_null() {
        name(Absent::Symbol, status)
    } else {
        answer
    }
}

/// Like the library it refuses an unknown status. Unlike the library it leaves a text even then.
///
/// # Safety
///
/// `text` is null or can be written.
#[inline]
pub(crate) unsafe fn write_name<S: Status>(why: Absent, status: S, text: *mut *const c_char, refusal: S) -> S {
    if text.is_null() {
        return refusal;
    }
    text.write(name(why, status));
    if status.c_name().is_some() {
        S::SUCCESS
    } else {
        refusal
    }
}

/// An old library refuses a newer status, such as the one that we give on its behalf.
///
/// # Safety
///
/// As for `write_name`.
#[inline]
pub(crate) unsafe fn unless_refused<S: Status>(answer: S, status: S, text: *mut *const c_char, refusal: S) -> S {
    if answer == S::SUCCESS {
        answer
    } else {
        write_name(Absent::Symbol, status, text, refusal)
    }
}

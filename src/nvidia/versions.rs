//! Version numbers, from text and from a library's own functions.

use crate::loader::system::Address;
use crate::Version;
use core::ffi::c_int;

/// The first three numbers of a text, such as 3, 13 and 0 of `python3.13t`. One that is missing is 0.
pub(crate) fn version_in(text: &str) -> [u32; 3] {
    let mut numbers = text.split(|letter: char| !letter.is_ascii_digit()).filter_map(|digits| digits.parse().ok());
    [(); 3].map(|()| numbers.next().unwrap_or(0))
}

/// The release that a `CUDA_VERSION` such as 12040 stands for. 0 stands for none.
pub(crate) fn release_of(number: u32) -> Option<Version> {
    (number >= 1000).then_some(Version::new(number / 1000, number % 1000 / 10))
}

/// The number that a function writes, if it succeeds.
///
/// # Safety
///
/// The function takes a pointer to an `int`, and returns 0 for success.
pub(crate) unsafe fn number_written_by(function: Option<Address>) -> Option<u32> {
    let function = core::mem::transmute::<Address, unsafe extern "system" fn(*mut c_int) -> c_int>(function?);
    let mut number = 0;
    (function(&mut number) == 0).then(|| number.try_into().ok())?
}

/// # Safety
///
/// The function takes nothing, and returns a `size_t`.
pub(crate) unsafe fn number_returned_by(function: Option<Address>) -> Option<u32> {
    core::mem::transmute::<Address, unsafe extern "system" fn() -> usize>(function?)().try_into().ok()
}

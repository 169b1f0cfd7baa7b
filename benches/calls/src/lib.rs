//! What the benchmarks share.

use std::ffi::CStr;

/// Bare `dlopen` and `dlsym`.
///
/// # Safety
///
/// `T` is the symbol's function pointer type.
pub unsafe fn raw<T>(library: &CStr, symbol: &CStr) -> T {
    let handle = libc::dlopen(library.as_ptr(), libc::RTLD_LAZY);
    assert!(!handle.is_null(), "cannot open {library:?}");
    let address = libc::dlsym(handle, symbol.as_ptr());
    assert!(!address.is_null(), "{library:?} has no {symbol:?}");
    std::mem::transmute_copy(&address)
}

/// Runs the measures in turn, `rounds` times, and gives the median of each.
pub fn alternate<const N: usize>(rounds: usize, measures: [&mut dyn FnMut() -> f64; N]) -> [f64; N] {
    let mut samples = [(); N].map(|()| Vec::new());
    for round in 0..rounds {
        for at in (0..N).map(|at| (at + round) % N) {
            samples[at].push(measures[at]());
        }
    }
    samples.map(|mut samples| {
        samples.sort_by(f64::total_cmp);
        samples[rounds / 2]
    })
}

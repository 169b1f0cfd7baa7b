//! Compares two libraries by their bytes.

use crate::loader::elf::{open_regular, read};
use std::path::Path;

/// Whether two paths hold the same release of a library. Two environments often have copies of one file.
pub(crate) fn is_same_release(one: &Path, other: &Path) -> bool {
    one == other || fingerprint(one).is_some_and(|bytes| Some(bytes) == fingerprint(other))
}

/// A file's size, and its two ends. A library can have a gigabyte, and its build ID is at its start.
fn fingerprint(path: &Path) -> Option<(u64, [Vec<u8>; 2])> {
    const END: u64 = 1 << 16;
    let file = open_regular(path)?;
    let size = file.metadata().ok()?.len();
    Some((size, [read(&file, 0, END), read(&file, size.saturating_sub(END), END)]))
}

//! What can be told of a library's file without opening it as one.
//!
//! glibc waits for ever on a FIFO, ends the process on a file that was cut off, and reports a
//! file for another processor as missing.

use std::fs::{File, Metadata};
use std::io::Read;
use std::path::Path;

/// ELF's number for this processor, where it is one that CUDA runs on.
const OUR_PROCESSOR: Option<u64> = if cfg!(target_arch = "x86_64") {
    Some(62)
} else if cfg!(target_arch = "aarch64") {
    Some(183)
} else {
    None
};

/// Why this file cannot be a library for this program. What is not judged here is left to the system.
pub(super) fn defect(path: &Path, metadata: &Metadata) -> Option<&'static str> {
    if !metadata.is_file() {
        return Some("it is not a regular file");
    }
    if metadata.len() == 0 {
        return Some("the file is empty");
    }
    let mut header = [0; 64];
    File::open(path).and_then(|mut file| file.read_exact(&mut header)).ok()?;
    // The magic number, 64 bits, and the low byte first.
    if !header.starts_with(b"\x7fELF\x02\x01") {
        return None;
    }
    let field = |offset: usize, bytes: usize| {
        header[offset..offset + bytes].iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
    };
    let (processor, sections_start, section_size, section_count) =
        (field(18, 2), field(40, 8), field(58, 2), field(60, 2));
    if OUR_PROCESSOR.is_some_and(|ours| ours != processor) {
        return Some("it is built for another processor");
    }
    let is_cut_off = sections_start.saturating_add(section_size * section_count) > metadata.len();
    is_cut_off.then_some("the file was cut off, so install it again")
}

//! What can be told of a library's file without opening it as one.
//!
//! glibc waits for ever on a FIFO, ends the process on a file that was cut off, and reports a
//! file for another processor as missing.

use std::fs::{File, Metadata};
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

pub(crate) const CUT_OFF: &str = "the file was cut off, so install it again";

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
    let elf = Elf::open(path)?;
    if OUR_PROCESSOR.is_some_and(|ours| ours != elf.processor) {
        return Some("it is built for another processor");
    }
    // A wheel's library has been patched, and has segments after its table of sections.
    let ends = elf.segments.iter().map(|segment| segment.offset.saturating_add(segment.size));
    ends.chain([elf.end_of_tables]).any(|end| end > metadata.len()).then_some(CUT_OFF)
}

/// The names of the libraries that a file is linked to. Only ELF is read.
#[cfg(any(feature = "cuda", feature = "nvml", feature = "search"))]
pub(crate) fn linked_names(path: &Path) -> Option<Vec<String>> {
    const PT_LOAD: u64 = 1;
    const PT_DYNAMIC: u64 = 2;
    const DT_NEEDED: u64 = 1;
    const DT_STRTAB: u64 = 5;
    const LONGEST_NAME: u64 = 256;

    let elf = Elf::open(path)?;
    let dynamic = elf.segments.iter().find(|segment| segment.kind == PT_DYNAMIC)?;
    let entries = read(&elf.file, dynamic.offset, dynamic.size);
    let values = |tag| entries.chunks_exact(16).filter(move |entry| number(&entry[..8]) == tag);
    let address = number(&values(DT_STRTAB).next()?[8..]);
    let holder = elf.segments.iter().rfind(|segment| segment.kind == PT_LOAD && segment.address <= address)?;
    let strings = (address - holder.address).checked_add(holder.offset)?;
    let names = values(DT_NEEDED).map(|entry| {
        let bytes = read(&elf.file, strings.checked_add(number(&entry[8..]))?, LONGEST_NAME);
        Some(core::ffi::CStr::from_bytes_until_nul(&bytes).ok()?.to_str().ok()?.to_owned())
    });
    Some(names.flatten().collect())
}

// A build with only OpenCL reads no links.
#[allow(dead_code)]
struct Elf {
    file: File,
    processor: u64,
    /// Where the later of the tables of segments and of sections ends.
    end_of_tables: u64,
    segments: Vec<Segment>,
}

#[allow(dead_code)]
struct Segment {
    kind: u64,
    offset: u64,
    address: u64,
    /// In the file.
    size: u64,
}

impl Elf {
    fn open(path: &Path) -> Option<Self> {
        const SEGMENT_BYTES: u64 = 56;
        let file = File::open(path).ok()?;
        let header = read(&file, 0, 64);
        // The magic number, 64 bits, and the low byte first.
        if header.len() < 64 || !header.starts_with(b"\x7fELF\x02\x01") {
            return None;
        }
        let (segments_start, segments_size) = (number(&header[32..40]), SEGMENT_BYTES * number(&header[56..58]));
        let (sections_start, sections_size) =
            (number(&header[40..48]), number(&header[58..60]) * number(&header[60..62]));
        let table = read(&file, segments_start, segments_size);
        let segments = table.chunks_exact(SEGMENT_BYTES as usize).map(|entry| Segment {
            kind: number(&entry[..4]),
            offset: number(&entry[8..16]),
            address: number(&entry[16..24]),
            size: number(&entry[32..40]),
        });
        let ends = [segments_start.saturating_add(segments_size), sections_start.saturating_add(sections_size)];
        Some(Self {
            processor: number(&header[18..20]),
            end_of_tables: ends[0].max(ends[1]),
            segments: segments.collect(),
            file,
        })
    }
}

/// As many of these bytes as the file has. No real table comes near the limit.
fn read(mut file: &File, offset: u64, length: u64) -> Vec<u8> {
    let length = length.min(1 << 16);
    let mut bytes = Vec::with_capacity(length as usize);
    let _ = file.seek(SeekFrom::Start(offset)).and_then(|_| file.take(length).read_to_end(&mut bytes));
    bytes
}

fn number(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

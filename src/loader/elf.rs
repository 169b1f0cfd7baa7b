//! Reads the headers of a 64-bit, little-endian ELF file, without loading it.

use super::attempt::{Failure, FailureKind};
use core::ffi::CStr;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

/// `e_machine` for this processor, where it is one that CUDA runs on.
const OUR_PROCESSOR: Option<u64> = if cfg!(target_arch = "x86_64") {
    Some(62)
} else if cfg!(target_arch = "aarch64") {
    Some(183)
} else {
    None
};

/// Fails for a file of this length that is truncated, or is for another processor. Any other format passes.
pub(super) fn check(path: &Path, length: u64) -> Result<(), Failure> {
    let Some(elf) = Elf::open(path) else { return Ok(()) };
    if OUR_PROCESSOR.is_some_and(|ours| ours != elf.processor) {
        return Err(FailureKind::Unusable.because("it is built for another processor"));
    }
    // A wheel's library has been patched, and has segments after its section headers.
    let extents = elf.segments.iter().map(|segment| [segment.offset, segment.size]);
    if extents.chain([elf.programs, elf.sections]).any(|[offset, size]| offset.saturating_add(size) > length) {
        return Err(FailureKind::Truncated.because("the file was cut off, so install it again"));
    }
    Ok(())
}

/// The sonames of a library's `DT_NEEDED` entries.
pub(crate) fn needed(path: &Path) -> Vec<String> {
    const DT_NEEDED: u64 = 1;
    Elf::open(path).and_then(|elf| elf.names(&elf.dynamic(DT_NEEDED))).unwrap_or_default()
}

/// The symbols that a library uses and does not define.
pub(crate) fn imports(path: &Path) -> Vec<String> {
    const SHT_DYNSYM: u64 = 11;
    let of_file = |elf: Elf| {
        let sections = read(&elf.file, elf.sections[0], elf.sections[1]);
        let table = sections.chunks_exact(64).find(|section| number(&section[4..8]) == SHT_DYNSYM)?;
        let symbols = read(&elf.file, number(&table[24..32]), number(&table[32..40]));
        let undefined = symbols.chunks_exact(24).filter(|symbol| number(&symbol[6..8]) == 0);
        elf.names(&Vec::from_iter(undefined.map(|symbol| number(&symbol[..4]))))
    };
    Elf::open(path).and_then(of_file).unwrap_or_default()
}

struct Elf {
    file: File,
    processor: u64,
    /// The offset and the size of the program headers, and of the section headers.
    programs: [u64; 2],
    sections: [u64; 2],
    segments: Vec<Segment>,
}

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
        let file = open_regular(path)?;
        let header = read(&file, 0, 64);
        if header.len() < 64 || !header.starts_with(b"\x7fELF\x02\x01") {
            return None;
        }
        let field = |start: usize, bytes: usize| number(&header[start..start + bytes]);
        let (programs, sections) =
            ([field(32, 8), SEGMENT_BYTES * field(56, 2)], [field(40, 8), field(58, 2) * field(60, 2)]);
        let table = read(&file, programs[0], programs[1]);
        let segments = table.chunks_exact(SEGMENT_BYTES as usize).map(|entry| Segment {
            kind: number(&entry[..4]),
            offset: number(&entry[8..16]),
            address: number(&entry[16..24]),
            size: number(&entry[32..40]),
        });
        Some(Self { processor: field(18, 2), programs, sections, segments: segments.collect(), file })
    }

    /// The values of the dynamic section's entries that have this tag.
    fn dynamic(&self, tag: u64) -> Vec<u64> {
        const PT_DYNAMIC: u64 = 2;
        let section = self.segments.iter().find(|segment| segment.kind == PT_DYNAMIC);
        let entries = section.map(|section| read(&self.file, section.offset, section.size)).unwrap_or_default();
        entries.chunks_exact(16).filter(|entry| number(&entry[..8]) == tag).map(|entry| number(&entry[8..])).collect()
    }

    /// The texts at these offsets in the dynamic string table.
    fn names(&self, offsets: &[u64]) -> Option<Vec<String>> {
        const PT_LOAD: u64 = 1;
        const DT_STRTAB: u64 = 5;
        let address = *self.dynamic(DT_STRTAB).first()?;
        let holder = self.segments.iter().rfind(|segment| segment.kind == PT_LOAD && segment.address <= address)?;
        let name_at = |&offset: &u64| {
            let bytes =
                read(&self.file, (address - holder.address).checked_add(holder.offset)?.checked_add(offset)?, 256);
            Some(CStr::from_bytes_until_nul(&bytes).ok()?.to_str().ok()?.to_owned())
        };
        Some(offsets.iter().filter_map(name_at).collect())
    }
}

/// Opens only a regular file, since opening a FIFO could wait for ever.
pub(crate) fn open_regular(path: &Path) -> Option<File> {
    path.is_file().then(|| File::open(path).ok())?
}

/// As many of these bytes as the file has, up to a limit that no real table comes near.
pub(crate) fn read(mut file: &File, offset: u64, length: u64) -> Vec<u8> {
    let length = length.min(1 << 23);
    let mut bytes = Vec::with_capacity(length as usize);
    let _ = file.seek(SeekFrom::Start(offset)).and_then(|_| file.take(length).read_to_end(&mut bytes));
    bytes
}

fn number(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

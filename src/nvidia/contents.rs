//! What a library's own bytes tell of it.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

/// Whether two paths hold the same release of a library. Two environments often have copies of one file.
pub(crate) fn is_same_release(one: &Path, other: &Path) -> bool {
    one == other || fingerprint(one).is_some_and(|bytes| Some(bytes) == fingerprint(other))
}

/// A file's size, and its two ends. A library can have a gigabyte, and the linker's id of the build is at its start.
fn fingerprint(path: &Path) -> Option<(u64, Vec<u8>)> {
    const END: u64 = 1 << 16;
    let mut file = open(path)?;
    let size = file.metadata().ok()?.len();
    let length = size.min(END);
    let mut bytes = vec![0; 2 * length as usize];
    let (start, end) = bytes.split_at_mut(length as usize);
    file.read_exact(start).ok()?;
    file.seek(SeekFrom::Start(size - length)).ok()?;
    file.read_exact(end).ok()?;
    Some((size, bytes))
}

/// The first of these files' names that a library holds. It names each file that it is linked to, or opens.
///
/// If it has none of them, this reads the whole library. So ask only where nothing cheaper tells.
pub(crate) fn first_mentioned<'a>(library: &Path, names: &[&'a str]) -> Option<&'a str> {
    const CHUNK: usize = 1 << 16;
    let stems: Vec<_> = names.iter().filter_map(|name| name.split_inclusive('.').next()).collect();
    let longest = names.iter().map(|name| name.len()).max()?;
    let (mut file, mut text) = (BufReader::with_capacity(4 * CHUNK, open(library)?), Vec::new());
    while file.by_ref().take(CHUNK as u64).read_until(b'.', &mut text).ok()? > 0 {
        if stems.iter().any(|stem| text.ends_with(stem.as_bytes())) {
            file.by_ref().take(longest as u64).read_until(0, &mut text).ok()?;
            let text = String::from_utf8_lossy(&text);
            if let Some(name) = names.iter().find(|&&name| text.contains(name)) {
                return Some(name);
            }
        }
        // A name may begin in this chunk and end in the next.
        text.drain(..text.len().saturating_sub(longest));
    }
    None
}

/// Opening a FIFO could wait for ever.
fn open(path: &Path) -> Option<File> {
    path.is_file().then(|| File::open(path).ok())?
}

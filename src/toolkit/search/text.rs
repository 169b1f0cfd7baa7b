//! Reads the text files of an installation, and the names of other files in a library's bytes.

use crate::loader::elf::open_regular;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

/// The largest header has under 2 MB, and any other real text file is far smaller.
pub(super) const MOST_BYTES: u64 = 8_000_000;

/// The lines of a regular file that is not too large, without a byte order mark.
pub(super) fn lines(file: &Path) -> impl Iterator<Item = String> {
    let file = open_regular(file).filter(|file| file.metadata().is_ok_and(|file| file.len() <= MOST_BYTES));
    let lines = file.into_iter().flat_map(|file| BufReader::new(file).split(b'\n').map_while(Result::ok));
    lines.map(|line| String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').trim_end().to_owned())
}

/// The first of these files' names that a library holds. It names each file that it depends on, or opens.
///
/// If it has none of them, this reads the whole library. So ask only where nothing cheaper tells.
pub(super) fn first_mentioned<'a>(library: &Path, names: &[&'a str]) -> Option<&'a str> {
    const CHUNK: usize = 1 << 16;
    let stems: Vec<_> = names.iter().filter_map(|name| name.split_inclusive('.').next()).collect();
    let longest = names.iter().map(|name| name.len()).max()?;
    let (mut file, mut text) = (BufReader::with_capacity(4 * CHUNK, open_regular(library)?), Vec::new());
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

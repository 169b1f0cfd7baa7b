//! Reads the text files of an installation.

use crate::loader::machine::Machine;
use std::path::Path;

/// The largest header has under 2 MB, and any other real file is far smaller.
const MOST_BYTES: u64 = 8_000_000;

/// The text of a regular file, without the mark that some editors put first. Reading a FIFO could wait for ever.
pub(super) fn read_text(machine: &Machine, file: &Path) -> Option<String> {
    let bytes = file.metadata().ok().filter(|file| file.is_file())?.len();
    if bytes > MOST_BYTES {
        let why = format!("it has {bytes} bytes, and no text file of more than {MOST_BYTES} is read");
        machine.note(&file.to_string_lossy(), why, false);
        return None;
    }
    Some(String::from_utf8_lossy(&std::fs::read(file).ok()?).trim_start_matches('\u{feff}').to_owned())
}

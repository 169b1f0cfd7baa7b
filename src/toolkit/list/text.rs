//! Reads the text files of an installation.

use crate::loader::machine::Machine;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

/// The largest header has under 2 MB, and any other real file is far smaller.
const MOST_BYTES: u64 = 8_000_000;

/// The lines of a regular file, without the mark that some editors put first. Reading a FIFO could wait for ever.
pub(super) fn lines(machine: &Machine, file: &Path) -> Option<impl Iterator<Item = String>> {
    let bytes = file.metadata().ok().filter(|file| file.is_file())?.len();
    if bytes > MOST_BYTES {
        let why = format!("it has {bytes} bytes, and no text file of more than {MOST_BYTES} is read");
        machine.note(&file.to_string_lossy(), why, false);
        return None;
    }
    let lines = BufReader::new(File::open(file).ok()?).split(b'\n').map_while(Result::ok);
    Some(lines.map(|line| String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').to_owned()))
}

pub(super) fn read_text(machine: &Machine, file: &Path) -> Option<String> {
    Some(lines(machine, file)?.map(|line| line + "\n").collect())
}

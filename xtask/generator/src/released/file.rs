//! One file of the record. Its open entries start with `+`: they are on offer, and no release has them yet.

use super::surface::{Change, Surface};
use crate::files::files_below;
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};

pub const FOLDER: &str = "xtask/released";
pub const MOST_SHOWN: usize = 30;

const HEADING: &str =
    "# What is released, and after a + what is not yet. `cargo xtask regen` and `release` write this file.\n";
const OPEN: &str = "+ ";

pub struct RecordFile {
    /// From the checkout's root.
    pub path: PathBuf,
    pub released: Surface,
    /// With the open entries too.
    pub offered: Surface,
}

impl RecordFile {
    /// The APIs that have a file.
    pub fn apis(root: &Path) -> Vec<String> {
        let files = files_below(&root.join(FOLDER));
        let names = files.iter().filter_map(|file| file.file_name()?.to_str()?.strip_suffix(".txt"));
        names.filter(|&name| name != "project").map(String::from).collect()
    }

    /// `name` is an API's, or `project`. What has no file yet has released nothing.
    pub fn read(root: &Path, name: &str) -> Result<Self> {
        let path = Path::new(FOLDER).join(format!("{name}.txt"));
        let text = match std::fs::read_to_string(root.join(&path)) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => String::new(),
            text => text.with_context(|| format!("cannot read {}", path.display()))?,
        };
        let lines = || text.trim_start_matches('\u{feff}').lines().map(str::trim);
        let mistake = || format!("{} has a mistake", path.display());
        let offered =
            Surface::parse(lines().map(|line| line.strip_prefix(OPEN).unwrap_or(line))).with_context(mistake)?;
        let released = Surface::parse(lines().filter(|line| !line.starts_with(OPEN)))?;
        Ok(Self { path, released, offered })
    }

    /// The file's next text, if `now` keeps all that is released.
    pub fn kept_by(&self, now: &Surface, is_a_release: bool) -> Result<String> {
        let changes = self.released.changes_to(now);
        let mut breaks: Vec<_> = changes.iter().filter(|change| change.breaks()).map(Change::to_string).collect();
        if breaks.len() > MOST_SHOWN {
            breaks = [&breaks[..MOST_SHOWN], &[format!("and {} more", breaks.len() - MOST_SHOWN)]].concat();
        }
        ensure!(
            breaks.is_empty(),
            "this would remove (-) or alter (~) what {} lists as released:\n  {}\n\
             Undo the change. Only if an entry was wrong, and you are correcting it, delete its line.",
            self.path.display(),
            breaks.join("\n  ")
        );
        let lines = now.lines().map(|(key, line)| {
            let is_released = is_a_release || self.released.get(key.topic, &key.name).is_some();
            format!("{}{line}\n", if is_released { "" } else { OPEN })
        });
        Ok(HEADING.to_owned() + &lines.collect::<String>())
    }
}

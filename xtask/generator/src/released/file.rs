//! One file of the record. Its open items and facts start with `+`: they are on offer, and no release has them yet.

use super::surface::{SEPARATOR, Surface};
use anyhow::{Context, Result, ensure};
use pins::files::files_below;
use std::path::{Path, PathBuf};

const FOLDER: &str = "xtask/released";
const MOST_SHOWN: usize = 30;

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
        names.map(String::from).collect()
    }

    /// An API that has no file yet has released nothing.
    pub fn read(root: &Path, name: &str) -> Result<Self> {
        let path = Path::new(FOLDER).join(format!("{name}.txt"));
        let text = match std::fs::read_to_string(root.join(&path)) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => String::new(),
            text => text.with_context(|| format!("cannot read {}", path.display()))?,
        };
        let lines = || text.trim_start_matches('\u{feff}').lines().map(str::trim);
        let mistake = || format!("{} has a mistake", path.display());
        let offered =
            lines().map(|line| line.trim_start_matches(OPEN).replace(&format!("{SEPARATOR}{OPEN}"), SEPARATOR));
        let closed =
            |line: &str| Vec::from_iter(line.split(SEPARATOR).filter(|part| !part.starts_with(OPEN))).join(SEPARATOR);
        let offered = Surface::parse(offered).with_context(mistake)?;
        let released = Surface::parse(lines().filter(|line| !line.starts_with(OPEN)).map(closed))?;
        Ok(Self { path, released, offered })
    }

    /// The file's next text, if `now` keeps all that is released.
    pub fn kept_by(&self, now: &Surface, is_a_release: bool) -> Result<String> {
        let mut breaks = self.released.broken_by(now);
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
        // A released fact that now only follows from others stays, so that it is still closed if a pin is taken back.
        let mut all = now.clone();
        self.released.items().for_each(|(item, facts)| all.add(item.clone(), facts));
        let lines = all.items().map(|(item, facts)| {
            let is_new = !is_a_release && self.released.facts(item).is_none();
            let facts = facts.iter().map(|fact| {
                let is_open = !is_a_release && !is_new && !self.released.has(item, fact);
                format!("{SEPARATOR}{}{fact}", if is_open { OPEN } else { "" })
            });
            format!("{}{item}{}\n", if is_new { OPEN } else { "" }, facts.collect::<String>())
        });
        Ok(HEADING.to_owned() + &lines.collect::<String>())
    }
}

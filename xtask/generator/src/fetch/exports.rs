//! Reads the names that a library exports, without loading it.

use anyhow::{Context, Result};
use object::{Object, ObjectSymbol, ReadCache};
use std::collections::BTreeSet;
use std::fs::File;
use std::path::Path;

pub fn exports(library: &Path) -> Result<BTreeSet<String>> {
    let read = || -> Result<_> {
        let bytes = ReadCache::new(File::open(library)?);
        let file = object::File::parse(&bytes)?;
        let defined = file.dynamic_symbols().filter(|symbol| !symbol.is_undefined());
        defined.map(|symbol| Ok(symbol.name()?.to_owned())).collect()
    };
    read().with_context(|| format!("cannot read the exports of {}", library.display()))
}

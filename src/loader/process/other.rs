//! A target whose loader is not asked.

use super::Loaded;
use crate::loader::system::Handle;
use std::path::Path;

pub(crate) fn loaded_libraries() -> Vec<Loaded> {
    Vec::new()
}

pub(crate) fn open_loaded(_: &Path) -> Result<Handle, String> {
    Err("this system does not tell what is loaded".into())
}

pub(crate) fn own_binary() -> super::OwnBinary {
    super::OwnBinary::default()
}

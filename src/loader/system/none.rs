//! A target with no dynamic loader, such as wasm32-unknown-unknown. No search starts there.

use super::Address;
use std::path::{Path, PathBuf};

pub(crate) const HAS_LOADER: bool = false;

/// No file is ever open.
pub(crate) enum Handle {}

impl Handle {
    pub(crate) fn open(_: &Path) -> Result<Self, String> {
        Err("this target has no dynamic loader".into())
    }

    pub(crate) fn symbol(&self, _: &str) -> Option<Address> {
        match *self {}
    }

    pub(crate) fn path(&self, _: &str) -> Option<&Path> {
        match *self {}
    }
}

pub(crate) fn path_from_bytes(_: Vec<u8>) -> PathBuf {
    PathBuf::new()
}

pub(crate) fn is_shared(_: &Path) -> bool {
    false
}

pub(crate) fn is_privileged() -> bool {
    false
}

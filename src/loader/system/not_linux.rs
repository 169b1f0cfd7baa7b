//! Stands in for linux.rs on the targets that have no CUDA toolkit.

use super::types::{BuiltIn, Loaded};
use std::path::PathBuf;

pub(crate) fn loaded_libraries() -> Vec<Loaded> {
    Vec::new()
}

pub(crate) fn built_in_folders() -> BuiltIn {
    BuiltIn::default()
}

pub(crate) fn loader_folders(_names: &[&str]) -> Vec<PathBuf> {
    Vec::new()
}

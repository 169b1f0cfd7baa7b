//! The feature `search`: more places, and the libraries that have dependencies or parts.
//!
//! `run` takes three steps in turn: `list` reads places into a list of copies, `plan` chooses a set from that list,
//! and `open` opens the set. `explain` and `warnings` then put the outcome into words.

// The table of libraries, and a loader for each.
pub(crate) mod description;
pub(crate) mod libraries;
pub(crate) mod loaders;
pub(super) mod preload;
mod run;

// Where to look.
pub(crate) mod installation;
#[cfg(windows)]
mod owner;
pub(crate) mod places;
mod pth;
mod python;
mod system_loader;
mod text;
mod trust;

// What a copy is for, as its files tell and as it tells itself.
mod queries;
pub(crate) mod versions;

mod dependencies;
mod explain;
mod list;
mod open;
mod parts;
mod plan;
mod sources;
mod warnings;

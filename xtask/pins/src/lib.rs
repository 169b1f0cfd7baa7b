//! What the generator and the checks share: the contents of `headers/`, and the cache of the vendors' files.
//!
//! | Module | Job |
//! |---|---|
//! | [`files`], [`names`], [`version`] | Walk folders, and spell names and versions. |
//! | [`config`] | Reads the pins and the rules. |
//! | [`fetch`] | Gets the files that a pin names, from wheels or from folders. |
//! | [`inputs`] | Holds all of that for the APIs that a command works on. |

pub mod config;
pub mod fetch;
pub mod files;
pub mod inputs;
pub mod names;
pub mod version;

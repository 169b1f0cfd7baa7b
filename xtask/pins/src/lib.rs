//! What the generator and the checks share: the contents of `headers/`, and the cache of the vendors' files.
//!
//! | Module | Job |
//! |---|---|
//! | [`files`], [`names`], [`version`] | Walk folders, and spell names and versions. |
//! | [`config`] | Reads the pins and the rules. |
//! | [`fetch`] | Gets the files that a pin names, from wheels or from folders. |
//! | [`inputs`] | Holds all of that for the APIs that a command works on. |
//! | [`newer`] | Asks pip for wheels that are newer than the pins. |

pub mod config;
pub mod fetch;
pub mod files;
pub mod inputs;
pub mod names;
pub mod newer;
pub mod version;

/// The crate's own table of libraries, which is compared here with the pinned wheels and headers.
#[path = "../../../src/toolkit"]
#[rustfmt::skip]
pub mod toolkit {
    pub mod names;
    pub mod search {
        pub mod description;
        pub mod libraries;
    }
}

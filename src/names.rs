//! The names of an enum's values.
//!
//! They are packed in one string for each enum, which costs less to compile than a table of strings and needs no
//! relocations. The functions are `#[inline]` so that they are compiled only into programs that print.

use core::fmt::{self, Debug, Formatter};

/// An enum's values, and their names in the same order with a NUL after each.
pub(crate) struct Names(pub(crate) &'static [i64], pub(crate) &'static str);

impl Names {
    /// The first name of `value`, with its NUL.
    #[inline]
    pub(crate) fn with_nul(&self, value: i64) -> Option<&'static str> {
        self.1.split_inclusive('\0').nth(self.0.iter().position(|&known| known == value)?)
    }

    #[inline]
    pub(crate) fn of(&self, value: i64) -> Option<&'static str> {
        self.with_nul(value)?.strip_suffix('\0')
    }
}

#[inline]
pub(crate) fn debug(names: &Names, value: i64, f: &mut Formatter<'_>) -> fmt::Result {
    match names.of(value) {
        Some(name) => f.pad(name),
        None => Debug::fmt(&value, f),
    }
}

#[cfg(feature = "cuda")]
pub(crate) mod flags {
    use super::{fmt, Formatter, Names};

    /// A value with no name of its own prints as the named values in it, and then any other bits as a number.
    #[inline]
    pub(crate) fn debug(names: &Names, value: i64, f: &mut Formatter<'_>) -> fmt::Result {
        let within = || names.0.iter().copied().filter(|&known| known & value == known);
        // In some enums a few bits together are one choice, which has its own name.
        let widest = within().filter(|&part| part != 0 && !within().any(|other| other != part && other & part == part));
        let unknown = within().fold(value, |rest, part| rest & !part);
        for (index, part) in widest.chain((unknown != 0 || value == 0).then_some(unknown)).enumerate() {
            f.write_str(if index > 0 { " | " } else { "" })?;
            super::debug(names, part, f)?;
        }
        Ok(())
    }
}

//! Reports each call.

use super::{report, Target};
use core::fmt::{self, Debug, Display, Formatter};
use log::Level;

#[inline(always)]
pub(crate) fn is_on() -> bool {
    Level::Trace <= log::STATIC_MAX_LEVEL && Level::Trace <= log::max_level()
}

/// Makes a call, and reports it with its result.
#[cold]
#[inline(never)]
pub(crate) fn call<T: Debug>(
    target: Target,
    name: &str,
    arguments: &[(&str, &dyn Debug)],
    call: impl FnOnce() -> T,
) -> T {
    let result = call();
    report(Level::Trace, target, format_args!("{name}({}) -> {result:?}", Arguments(arguments)));
    result
}

struct Arguments<'a>(&'a [(&'a str, &'a dyn Debug)]);

impl Display for Arguments<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (index, (name, value)) in self.0.iter().enumerate() {
            write!(f, "{}{name}: {value:?}", if index == 0 { "" } else { ", " })?;
        }
        Ok(())
    }
}

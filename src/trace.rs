//! Reports each search and each call through the crate `log`.

use crate::loader::attempt::Attempt;
use crate::loader::library::Library;
use core::cell::Cell;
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
    module: &str,
    name: &str,
    arguments: &[(&str, &dyn Debug)],
    call: impl FnOnce() -> T,
) -> T {
    let result = call();
    unless_reporting(&|| log::trace!(target: module, "{name}({}) -> {result:?}", Arguments(arguments)));
    result
}

/// Reports each file that was passed over, and then the one that was taken.
pub(crate) fn search(module: &str, attempts: &[Attempt], found: Option<&Library>) {
    unless_reporting(&|| {
        for attempt in attempts {
            log::debug!(target: module, "passed over {}: {}", attempt.path().display(), attempt.reason());
        }
        let Some(library) = found else { return log::debug!(target: module, "no library was loaded") };
        match library.path() {
            Some(path) => log::debug!(target: module, "took {}, found by {}", path.display(), library.found_by()),
            None => log::debug!(target: module, "took what {} gave", library.found_by()),
        }
        for warning in library.warnings() {
            log::warn!(target: module, "{warning}");
        }
    });
}

/// A logger may itself call this crate. Those calls are made, and not reported.
fn unless_reporting(report: &dyn Fn()) {
    thread_local!(static IS_REPORTING: Cell<bool> = const { Cell::new(false) });

    /// Ends the report even if the logger panics.
    struct Reporting;
    impl Drop for Reporting {
        fn drop(&mut self) {
            IS_REPORTING.set(false);
        }
    }

    if !IS_REPORTING.replace(true) {
        let _reporting = Reporting;
        report();
    }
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

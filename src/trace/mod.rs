//! Reports each search and each call through the crate `log`.

#[cfg(any(feature = "opencl", feature = "cuda", feature = "nvml"))]
pub(crate) mod calls;

use crate::loader::attempt::Attempt;
use crate::loader::library::Library;
use core::cell::Cell;
use core::fmt;
use log::Level;

/// The target of an API's records, as `Api::log_target` has it.
pub(crate) type Target = Option<&'static str>;

/// Reports each file that was passed over, and then the one that was taken.
pub(crate) fn search(target: Target, attempts: &[Attempt], found: Option<&Library>) {
    let debug = |text: fmt::Arguments<'_>| report(Level::Debug, target, text);
    for attempt in attempts {
        debug(format_args!("passed over {}: {}", attempt.path().display(), attempt.reason()));
    }
    let Some(library) = found else { return debug(format_args!("no library was loaded")) };
    match library.path() {
        Some(path) => debug(format_args!("took {}, found by {}", path.display(), library.found_by())),
        None => debug(format_args!("took what {} gave", library.found_by())),
    }
    for warning in library.warnings() {
        report(Level::Warn, target, format_args!("{warning}"));
    }
}

/// A logger may call this crate while it handles one of our records. Those calls are made, and not reported.
fn report(level: Level, target: Target, text: fmt::Arguments<'_>) {
    thread_local!(static IS_REPORTING: Cell<bool> = const { Cell::new(false) });
    /// Ends the report even if the logger panics.
    struct Reporting;
    impl Drop for Reporting {
        fn drop(&mut self) {
            IS_REPORTING.set(false);
        }
    }
    let Some(target) = target else { return };
    if !IS_REPORTING.replace(true) {
        let _reporting = Reporting;
        log::log!(target: target, level, "{text}");
    }
}

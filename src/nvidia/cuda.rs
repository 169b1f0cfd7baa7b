//! What is particular to the CUDA driver.

use super::{number_from, release_of};
use crate::loader::library::{Library, Lineage};
use crate::Version;

pub(super) fn complete(driver: &mut Library) {
    driver.lineage = Some(Box::new(Driver));
}

struct Driver;

impl Lineage for Driver {
    fn series_of(&self, driver: &Library) -> Option<u32> {
        Some(self.release_of(driver)?.major)
    }

    /// The toolkit's stub tells none.
    fn release_of(&self, driver: &Library) -> Option<Version> {
        // SAFETY: the export has this signature. The call needs no `cuInit`, so the process may still fork.
        release_of(unsafe { number_from(driver.symbol("cuDriverGetVersion")) }?)
    }
}

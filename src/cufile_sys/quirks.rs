//! What sets some releases of cuFile apart.

use crate::loader::library::{withholding, Library};

/// Before 1.19, which brought `cuFileReadv`, the members of two structs of statistics were at other offsets.
pub(crate) fn guard(cufile: &mut Library) {
    if cufile.symbol("cuFileReadv").is_none() {
        cufile.guard = withholding(&["cuFileGetStatsL2", "cuFileGetStatsL3"]);
    }
}

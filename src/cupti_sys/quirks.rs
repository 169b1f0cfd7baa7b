//! What sets some releases of CUPTI apart.

use crate::loader::library::{Absent, Library};
use crate::loader::process;
use crate::nvidia::cuda;
use std::path::Path;

/// With no driver, any call of CUPTI 13.2 overflows the stack. A closure that stands in for the driver does not count.
pub(crate) fn guard(cupti: &mut Library) {
    let has = |name| cupti.symbol(name).is_some();
    if !has("cuptiActivityEnable_v2") || has("cuptiIsTracingSessionRunning") || has_a_driver() {
        return;
    }
    cuda::open_file();
    if !has_a_driver() {
        cupti.guard = Some(Box::new(|_| if has_a_driver() { Ok(()) } else { Err(Absent::Library) }));
        let warning = "Every call of this CUPTI fails, because the release 13.2 would crash with no CUDA driver. \
             Install NVIDIA's driver, or give the container the GPU.";
        cupti.warn([warning.into()]);
    }
}

fn has_a_driver() -> bool {
    process::open_loaded(Path::new(cuda::NAME)).is_ok()
}

//! Which CUDA a library is for. To the loader that is only a series and a release, whose meaning it does not know.

use crate::{Library, Version};

impl Library {
    /// The CUDA major that this copy is for, such as 12, if anything tells it.
    pub fn cuda_major(&self) -> Option<u32> {
        self.series()
    }

    /// The CUDA release that this copy came with, such as 12.9, if anything tells it.
    ///
    /// For the driver it is the newest that it can run. cuDNN, cuTENSOR and NCCL belong to no one release.
    /// Each call may read the files of the copy's installation.
    pub fn cuda_release(&self) -> Option<Version> {
        self.lineage.as_ref()?.release_of(self)
    }
}

//! The driver, as the toolkit's libraries need it. They open it by its bare name, and must get the one that the
//! user chose.

use crate::loader::process;
use crate::nvidia::file_name;
use crate::nvidia::generated::CUDA_LOADER;
use crate::{Library, Version};
use once_cell::race::OnceBox;
use std::path::Path;

/// What a search found before `cuda_sys` made its choice.
static AHEAD: OnceBox<Library> = OnceBox::new();

/// Puts the driver that a search finds into the process, and leaves the choice open: `cuda_sys::load_from` and
/// `load_with` may still follow.
pub(crate) fn open_ahead() {
    if opened().is_none() {
        open_its_file();
    }
}

fn open_its_file() {
    if let Ok(driver) = CUDA_LOADER.open(&mut |search| CUDA_LOADER.find(search)) {
        let _ = AHEAD.set(Box::new(driver));
    }
}

/// Whether a library that asks for the driver by its name gets one. A closure that stands in for it does not count.
pub(super) fn can_be_opened() -> bool {
    if !is_in_the_process() {
        open_its_file();
    }
    is_in_the_process()
}

pub(super) fn is_in_the_process() -> bool {
    process::open_loaded(Path::new(file_name("libcuda.so.1", "nvcuda.dll"))).is_ok()
}

/// The driver that is chosen, or else the one that was opened ahead.
pub(crate) fn opened() -> Option<&'static Library> {
    CUDA_LOADER.library.get().or(AHEAD.get())
}

/// The newest CUDA that it can run.
pub(super) fn release() -> Option<Version> {
    opened()?.cuda_release()
}

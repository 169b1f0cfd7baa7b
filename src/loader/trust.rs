//! Whether another user could have put a file where the search came upon it.
//!
//! The search goes from a file that somebody chose, such as the program, to the folders around it. Anyone can make
//! `/tmp/nvidia` or `C:\nvidia`, so what it finds there must belong to someone whom the process trusts already.

use super::attempt::Failure;
use std::path::Path;

/// Fails if the way from `origin` to `file` has a folder or a file that a stranger made. A stranger is anyone but
/// this user, the administrator and the owner of `origin`.
pub(crate) fn check(file: &Path, origin: &Path) -> Result<(), Failure> {
    let mut own_parts = file.ancestors().take_while(|part| !origin.starts_with(part));
    // A layout has many folders, and this installation may lack the one that led here.
    let owned = origin.ancestors().find(|part| part.exists()).unwrap_or(origin);
    own_parts.find(|part| is_a_strangers(part, owned)).map_or(Ok(()), |part| {
        Err(Failure::unusable(format!("another user made {}, so it is used only if you name it", part.display())))
    })
}

/// In a folder that only its owner can write, everything is there by that owner's leave.
#[cfg(unix)]
fn is_a_strangers(path: &Path, origin: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    extern "C" {
        fn geteuid() -> u32;
    }
    const OTHERS_CAN_WRITE: u32 = 0o022;
    let is_in_a_shared_folder = path
        .parent()
        .and_then(|folder| folder.metadata().ok())
        .is_some_and(|folder| folder.mode() & OTHERS_CAN_WRITE != 0);
    // SAFETY: it has no conditions.
    let trusted = || [0, unsafe { geteuid() }, origin.metadata().map_or(0, |origin| origin.uid())];
    is_in_a_shared_folder && path.symlink_metadata().is_ok_and(|own| !trusted().contains(&own.uid()))
}

#[cfg(windows)]
fn is_a_strangers(path: &Path, origin: &Path) -> bool {
    use super::system::Owner;
    Owner::of(path).is_some_and(|owner| !owner.is_this_user_or_the_system() && Some(owner) != Owner::of(origin))
}

#[cfg(not(any(unix, windows)))]
fn is_a_strangers(_: &Path, _: &Path) -> bool {
    false
}

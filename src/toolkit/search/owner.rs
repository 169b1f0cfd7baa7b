//! Who owns a file on Windows.

use core::mem::size_of_val;
use core::ptr::null;
use std::os::windows::ffi::OsStrExt;
use std::path::Path;

#[link(name = "advapi32")]
extern "system" {
    fn GetFileSecurityW(file: *const u16, wanted: u32, descriptor: *mut u32, bytes: u32, needed: *mut u32) -> i32;
    fn GetSecurityDescriptorOwner(descriptor: *const u32, owner: *mut *const u32, defaulted: *mut i32) -> i32;
    fn GetLengthSid(sid: *const u32) -> u32;
    fn IsWellKnownSid(sid: *const u32, kind: u32) -> i32;
    fn EqualSid(one: *const u32, other: *const u32) -> i32;
    fn GetTokenInformation(token: isize, kind: u32, answer: *mut *const u32, bytes: u32, needed: *mut u32) -> i32;
}

/// A valid security identifier, which is a whole number of words.
#[derive(PartialEq)]
pub(super) struct Owner(Vec<u32>);

impl Owner {
    /// A file system that records no owners has none.
    pub(super) fn of(path: &Path) -> Option<Self> {
        const OWNER_SECURITY_INFORMATION: u32 = 1;
        let name: Vec<u16> = path.as_os_str().encode_wide().chain([0]).collect();
        // A descriptor with only an owner has at most 88 bytes.
        let (mut descriptor, mut sid) = ([0_u32; 64], null());
        // SAFETY: the name ends in a NUL, the buffer has the size given, and the identifier points into the buffer.
        unsafe {
            let is_known =
                GetFileSecurityW(name.as_ptr(), OWNER_SECURITY_INFORMATION, descriptor.as_mut_ptr(), 256, &mut 0) != 0
                    && GetSecurityDescriptorOwner(descriptor.as_ptr(), &mut sid, &mut 0) != 0
                    && !sid.is_null();
            is_known.then(|| Self(core::slice::from_raw_parts(sid, GetLengthSid(sid) as usize / 4).to_vec()))
        }
    }

    pub(super) fn is_this_user_or_the_system(&self) -> bool {
        const LOCAL_SYSTEM_AND_ADMINISTRATORS: [u32; 2] = [22, 26];
        const TOKEN_OF_THIS_PROCESS: isize = -4;
        const TOKEN_USER: u32 = 1;
        // Windows's own services, such as the installer that owns `Program Files`, have identifiers from S-1-5-80.
        const SERVICES: [u32; 2] = [5 << 24, 80];
        // The answer starts with a pointer to an identifier, which follows it and has at most 68 bytes.
        let (sid, mut user) = (self.0.as_ptr(), [null(); 32]);
        let bytes = size_of_val(&user) as u32;
        // SAFETY: the buffer has the size given, and both identifiers are valid.
        unsafe {
            let is_known =
                GetTokenInformation(TOKEN_OF_THIS_PROCESS, TOKEN_USER, user.as_mut_ptr(), bytes, &mut 0) != 0;
            is_known && EqualSid(sid, user[0]) != 0
                || self.0.get(1..3) == Some(&SERVICES)
                || LOCAL_SYSTEM_AND_ADMINISTRATORS.iter().any(|&kind| IsWellKnownSid(sid, kind) != 0)
        }
    }
}

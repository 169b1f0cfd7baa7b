//! A name that means different things in different CUDA majors is kept as `v12::name`, which is also its
//! path in Rust. The number is that of the first major to have that meaning.

pub fn qualified(major: u32, name: &str) -> String {
    format!("v{major}::{name}")
}

/// The name as C writes it.
pub fn plain(name: &str) -> &str {
    name.split_once("::").filter(|_| home(name).is_some()).map_or(name, |(_, plain)| plain)
}

/// The major whose module declares the item, or `None` if the root does.
pub fn home(name: &str) -> Option<u32> {
    name.strip_prefix('v')?.split_once("::")?.0.parse().ok()
}

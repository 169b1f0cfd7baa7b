//! With the feature `abi-check`, compiles the C probe for tests/abi. Without it, does nothing.

#[cfg(feature = "abi-check")]
#[path = "tests/abi/build.rs"]
mod probe;

fn main() {
    println!("cargo:rerun-if-changed=build.rs");
    #[cfg(feature = "abi-check")]
    probe::build();
}

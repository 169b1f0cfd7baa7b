//! What the examples share, and the tests borrow.

// Each program uses its own part.
#![allow(dead_code)]

#[cfg(feature = "opencl")]
pub mod cl;
#[cfg(feature = "cuda")]
pub mod cuda;

pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Ends an example that has no library or device to run on. `cargo xtask demo` knows the code.
pub fn nothing_to_run_on(why: impl std::fmt::Display) -> ! {
    eprintln!("{why}");
    std::process::exit(3)
}

/// 50,000 different numbers.
pub fn floats() -> Vec<f32> {
    (0..50_000).map(|at| at as f32 * 0.25 - 1000.0).collect()
}

pub fn check_doubled(input: &[f32], output: &[f32], device: &str) -> Result {
    match (0..input.len()).find(|&at| output[at] != 2.0 * input[at]) {
        Some(at) => Err(format!("{device} doubled {} to {}", input[at], output[at]).into()),
        None => {
            println!("Doubled {} floats on {device}", input.len());
            Ok(())
        }
    }
}

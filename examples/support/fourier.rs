//! The discrete Fourier transform on the CPU, straight from its definition.

use super::{check_close, numbers, Result};
use gpu_ffi::cufft_sys::cufftComplex;
use std::f64::consts::TAU;

pub fn signal(length: usize) -> Vec<cufftComplex> {
    numbers(length, 0.37).into_iter().zip(numbers(length, 1.93)).map(|(x, y)| cufftComplex { x, y }).collect()
}

pub fn forward(signal: &[cufftComplex]) -> Vec<cufftComplex> {
    let frequency = |k: usize| {
        let (mut x, mut y) = (0.0, 0.0);
        for (n, sample) in signal.iter().enumerate() {
            let (sin, cos) = (-TAU * (k * n) as f64 / signal.len() as f64).sin_cos();
            x += f64::from(sample.x) * cos - f64::from(sample.y) * sin;
            y += f64::from(sample.x) * sin + f64::from(sample.y) * cos;
        }
        cufftComplex { x: x as f32, y: y as f32 }
    };
    (0..signal.len()).map(frequency).collect()
}

pub fn check_spectrum(found: &[cufftComplex], expected: &[cufftComplex]) -> Result {
    let parts = |numbers: &[cufftComplex]| Vec::from_iter(numbers.iter().flat_map(|number| [number.x, number.y]));
    check_close(&parts(found), &parts(expected), 1e-3)
}

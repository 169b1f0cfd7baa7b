//! Machines that are put together from numbers which look random, and are the same in every run.

#[cfg(all(feature = "nvjitlink", feature = "nvrtc", feature = "nvvm"))]
mod compilers;
#[cfg(all(feature = "cublas", feature = "cudnn", feature = "curand", feature = "nvrtc"))]
mod machines;
mod places;

/// One for each machine to try. A process starts slowly on Windows, and under the emulator that tests Arm.
fn seeds() -> std::ops::RangeInclusive<u64> {
    1..=if cfg!(all(unix, target_arch = "x86_64")) { 400 } else { 40 }
}

/// Xorshift.
struct Random(u64);

impl Random {
    fn new(seed: u64) -> Self {
        Self(seed.wrapping_mul(0x9E37_79B9_7F4A_7C15))
    }

    fn below(&mut self, limit: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 >> 8) as usize % limit
    }

    /// The numbers below `count`, shuffled.
    #[allow(dead_code)] // Only tests of the opt-in libraries use it.
    fn order(&mut self, count: usize) -> Vec<usize> {
        let mut order = Vec::new();
        (0..count).for_each(|number| order.insert(self.below(number + 1), number));
        order
    }
}

//! A real cuRAND, with no GPU.

use super::version;
use gpu_ffi::curand_sys::*;

/// Philox's authors publish this for a counter and a key of 0.
const KNOWN_ANSWER: [u32; 4] = [0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8];

#[test]
#[ignore = "needs cuRAND"]
fn the_host_generator_gives_philoxs_published_vector() -> Result<(), curandStatus_t> {
    version("curand");
    let (mut generator, mut numbers) = (std::ptr::null_mut(), [0; 4]);
    // SAFETY: a host generator writes to the host's memory, and the array has the length given.
    unsafe {
        curandCreateGeneratorHost(&mut generator, CURAND_RNG_PSEUDO_PHILOX4_32_10).result()?;
        curandSetPseudoRandomGeneratorSeed(generator, 0).result()?;
        curandGenerate(generator, numbers.as_mut_ptr(), numbers.len()).result()?;
        curandDestroyGenerator(generator).result()?;
    }
    assert_eq!(numbers, KNOWN_ANSWER);
    Ok(())
}

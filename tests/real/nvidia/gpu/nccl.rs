use super::gpu;
use gpu_ffi::nccl_sys::*;
use std::ffi::c_void;
use std::ptr::{from_mut, null_mut};
use support::cuda::{download, stream, upload};
use support::{check_close, numbers, Result};

const COUNT: usize = 4096;

fn communicator(mut settings: ncclConfig_t) -> Result<ncclComm_t, ncclResult_t> {
    let (mut id, mut communicator) = (ncclUniqueId::default(), null_mut());
    unsafe {
        ncclGetUniqueId(&mut id).result()?;
        ncclCommInitRankConfig(&mut communicator, 1, id, 0, &mut settings).result()?;
    }
    Ok(communicator)
}

#[test]
#[ignore = "needs a GPU"]
fn one_rank_with_its_own_settings_reduces_sends_and_receives() -> Result {
    let _turn = gpu();
    let ranks =
        communicator(ncclConfig_t { minCTAs: 2, maxCTAs: 4, netName: c"Socket".as_ptr(), ..Default::default() })?;
    let (input, stream) = (numbers(COUNT, 0.37), stream()?);
    let [from, reduced, received] =
        [upload(&input)?, upload(&[0.0_f32; COUNT])?, upload(&[0.0_f32; COUNT])?].map(|memory| memory as *mut c_void);
    // With one rank a plain sum is a copy, so this one scales its terms.
    let (mut scaled_sum, mut factor) = (ncclSum, 3.0_f32);
    unsafe {
        ncclRedOpCreatePreMulSum(
            &mut scaled_sum,
            from_mut(&mut factor).cast(),
            ncclFloat32,
            ncclScalarHostImmediate,
            ranks,
        )
        .result()?;
        ncclAllReduce(from, reduced, COUNT, ncclFloat32, scaled_sum, ranks, stream).result()?;
        ncclGroupStart().result()?;
        ncclSend(from, COUNT, ncclFloat32, 0, ranks, stream).result()?;
        ncclRecv(received, COUNT, ncclFloat32, 0, ranks, stream).result()?;
        ncclGroupEnd().result()?;
    }
    check_close(&download(reduced as u64, COUNT)?, &Vec::from_iter(input.iter().map(|number| number * factor)), 1e-6)?;
    check_close(&download(received as u64, COUNT)?, &input, 0.0)?;
    Ok(unsafe { ncclCommDestroy(ranks) }.result()?)
}

#[test]
#[ignore = "needs a GPU"]
fn the_library_reads_the_settings_where_we_put_them() {
    let _turn = gpu();
    assert_eq!(communicator(ncclConfig_t { minCTAs: 8, maxCTAs: 4, ..Default::default() }), Err(ncclInvalidArgument));
    assert_eq!(communicator(ncclConfig_t::ZEROED), Err(ncclInvalidArgument));
}

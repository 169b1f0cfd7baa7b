//! The driver writes no more than an attribute's `value_size`.

use super::gpu;
use gpu_ffi::cuda_sys::*;
use std::ffi::c_void;
use std::fmt::Debug;
use std::ptr::null_mut;
use support::cuda::upload;
use support::Result;

/// Asks for each attribute with guard bytes after its room, and gives how many the driver answered.
fn answered<T: Copy + Debug>(
    attribute: fn(u32) -> T,
    size: fn(T) -> Option<usize>,
    ask: impl Fn(T, *mut c_void) -> CUresult,
) -> usize {
    #[repr(align(16))]
    struct Room([u8; 128]);
    let is_answered = |&(attribute, size): &(T, usize)| {
        // Two patterns, since the driver may write the bytes of one.
        let statuses = [0xA5, 0x5A].map(|guard| {
            let mut room = Room([guard; 128]);
            let status = ask(attribute, room.0.as_mut_ptr().cast());
            assert!(room.0[size..].iter().all(|&byte| byte == guard), "{attribute:?} has more than {size} bytes");
            let written = room.0.iter().rposition(|&byte| byte != guard).map_or(0, |last| last + 1);
            println!("{attribute:?}: {status:?}, {written} of {size} bytes");
            status
        });
        statuses == [CUDA_SUCCESS; 2]
    };
    (0..256).map(attribute).filter_map(|attribute| Some((attribute, size(attribute)?))).filter(is_answered).count()
}

#[test]
#[ignore = "needs a GPU"]
fn no_attribute_of_a_pointer_a_pool_or_graphs_overruns_its_room() -> Result {
    let _turn = gpu();
    let (memory, mut pool, mut host) = (upload(&[0_u8; 4096])?, null_mut(), null_mut());
    unsafe { cuDeviceGetDefaultMemPool(&mut pool, 0) }.result()?;
    unsafe { cuMemAllocHost(&mut host, 4096) }.result()?;
    for pointer in [memory, host as CUdeviceptr] {
        let one = |attribute, to| unsafe { cuPointerGetAttribute(to, attribute, pointer) };
        assert!(answered(CUpointer_attribute, CUpointer_attribute::value_size, one) >= 16);
        let many = |mut attribute, mut to| unsafe { cuPointerGetAttributes(1, &mut attribute, &mut to, pointer) };
        assert!(answered(CUpointer_attribute, CUpointer_attribute::value_size, many) >= 16);
    }
    let of_pool = |attribute, to| unsafe { cuMemPoolGetAttribute(pool, attribute, to) };
    assert!(answered(CUmemPool_attribute, CUmemPool_attribute::value_size, of_pool) >= 8);
    let of_graphs = |attribute, to| unsafe { cuDeviceGetGraphMemAttribute(0, attribute, to) };
    assert_eq!(answered(CUgraphMem_attribute, CUgraphMem_attribute::value_size, of_graphs), 4);
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn no_exported_handle_overruns_its_room() -> Result {
    let _turn = gpu();
    let (mut memory, size) = (0, 2 << 20);
    let properties = CUmemAllocationProp {
        type_: CU_MEM_ALLOCATION_TYPE_PINNED,
        requestedHandleTypes: CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR,
        location: CUmemLocation { type_: CU_MEM_LOCATION_TYPE_DEVICE, ..Default::default() },
        ..Default::default()
    };
    unsafe { cuMemCreate(&mut memory, size, &properties, 0) }.result()?;
    let export = |kind, to| unsafe { cuMemExportToShareableHandle(to, memory, kind, 0) };
    assert!(answered(CUmemAllocationHandleType, CUmemAllocationHandleType::value_size, export) >= 1);
    // Few machines can give this one, so only its guard is checked.
    let range = upload(&vec![0_u8; size])?;
    let of_range = |kind, to| unsafe { cuMemGetHandleForAddressRange(to, range, size, kind, 0) };
    answered(CUmemRangeHandleType, CUmemRangeHandleType::value_size, of_range);
    Ok(())
}

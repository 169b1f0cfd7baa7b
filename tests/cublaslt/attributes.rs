//! Compares `value_type` with a real library. The GPU tests use this for the algorithms' attributes.

use gpu_ffi::cublaslt_sys::*;
use std::ffi::c_void;
use std::ptr::null_mut;

type Get<'a> = &'a dyn Fn(u32, *mut c_void, usize, *mut usize) -> cublasStatus_t;
type Set<'a> = &'a dyn Fn(u32, *const c_void, usize) -> cublasStatus_t;

/// One object's attributes, by number.
pub struct Access<'a> {
    pub describe: &'a dyn Fn(u32) -> (String, Option<ValueType>),
    pub get: Get<'a>,
    pub set: Option<Set<'a>>,
}

pub fn major() -> u32 {
    load().unwrap();
    // SAFETY: it has no conditions.
    unsafe { cublasLtGetVersion() as u32 / 10_000 }
}

pub fn check_each(access: &Access) {
    let known = (0..1000).filter_map(|number| {
        let (name, ty) = (access.describe)(number);
        Some((name, check(access, number, ty?)))
    });
    let outcomes: Vec<_> = known.collect();
    let faults: Vec<_> = outcomes.iter().filter(|outcome| outcome.1.is_err()).collect();
    assert!(!outcomes.is_empty() && faults.is_empty(), "{faults:#?}");
    println!("checked {} attributes, from {}", outcomes.len(), outcomes[0].0);
}

fn check(access: &Access, number: u32, ty: ValueType) -> Result<(), String> {
    let mut size = usize::MAX;
    (access.get)(number, null_mut(), 0, &mut size)
        .result()
        .map_err(|status| format!("asking the size gives {status}"))?;
    if size != ty.size() && (ty != ValueType::U32Array || size % ty.size() != 0) {
        return Err(format!("we say {ty:?}, and the library says {size} bytes"));
    }
    if size == 0 {
        return Ok(());
    }
    let before = read(access, number, size)?;
    let Some(set) = access.set else { return Ok(()) };
    // The library validates some values, so try until it takes one that differs from what it has.
    for value in samples(ty).iter().filter(|&value| *value != before) {
        if set(number, value.as_ptr().cast(), size) == CUBLAS_STATUS_SUCCESS {
            let after = read(access, number, size)?;
            return if after == *value { Ok(()) } else { Err(format!("wrote {value:?}, and read {after:?}")) };
        }
    }
    Err("the library takes none of the values tried".into())
}

fn read(access: &Access, number: u32, size: usize) -> Result<Vec<u8>, String> {
    const GUARD: [u8; 8] = [0xA5; 8];
    let mut bytes = [vec![0; size], GUARD.into()].concat();
    (access.get)(number, bytes.as_mut_ptr().cast(), size, &mut 0)
        .result()
        .map_err(|status| format!("reading gives {status}"))?;
    assert_eq!(bytes.split_off(size), GUARD, "the library wrote beyond the size");
    Ok(bytes)
}

/// The first of each fills the type, so that a value cut short would show.
fn samples(ty: ValueType) -> Vec<Vec<u8>> {
    match ty {
        ValueType::F32 => vec![1.5_f32.to_ne_bytes().into()],
        ValueType::Pointer => {
            // The library may look behind a pointer that is a descriptor's.
            let memory = Box::into_raw(Box::new(cublasLtEmulationDescOpaque_t::default()));
            // SAFETY: the memory is the descriptor's own, and is never freed. Majors before 13 refuse the call.
            let _ = unsafe { cublasLtEmulationDescInit(memory) };
            vec![(memory as usize).to_ne_bytes().into()]
        }
        _ => [0x0102_0304_0506_0708_u64]
            .into_iter()
            .chain(0..80)
            .map(|value| value.to_le_bytes()[..ty.size()].into())
            .collect(),
    }
}

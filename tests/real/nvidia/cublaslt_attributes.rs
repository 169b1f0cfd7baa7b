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

pub fn version() -> Version {
    load().unwrap();
    // SAFETY: it has no conditions.
    let number = unsafe { cublasLtGetVersion() } as u32;
    Version::new(number / 10_000, number / 100 % 100)
}

pub fn major() -> u32 {
    version().major
}

pub fn check_each(access: &Access) {
    let known = (0..1000).filter_map(|number| {
        let (name, ty) = (access.describe)(number);
        let ty = ty?;
        // A minor that is not pinned may be older than an attribute.
        if !RELEASES.contains(&version()) && (access.get)(number, null_mut(), 0, &mut 0) == CUBLAS_STATUS_INVALID_VALUE
        {
            println!("skipped {name}, which cuBLASLt {} lacks", version());
            return None;
        }
        Some((name, check(access, number, ty)))
    });
    let outcomes: Vec<_> = known.collect();
    let faults: Vec<_> = outcomes.iter().filter(|outcome| outcome.1.is_err()).collect();
    assert!(!outcomes.is_empty() && faults.is_empty(), "{faults:#?}");
    println!("checked {} attributes, from {}", outcomes.len(), outcomes[0].0);
}

pub fn check_settings(mut algorithm: cublasLtMatmulAlgo_t) {
    use cublasLtMatmulAlgoConfigAttributes_t as Setting;
    let algorithm = std::ptr::from_mut(&mut algorithm);
    // SAFETY: in both closures the algorithm is a local, and `check` passes buffers of the sizes that it names.
    let settings = Access {
        describe: &|number| (format!("{:?}", Setting(number)), Setting(number).value_type(major())),
        get: &|number, value, room, size| unsafe {
            cublasLtMatmulAlgoConfigGetAttribute(algorithm, Setting(number), value, room, size)
        },
        set: None,
    };
    check_each(&settings);
    check_each(&Access {
        // An algorithm's ID can only be read.
        describe: &|number| {
            if Setting(number) == CUBLASLT_ALGO_CONFIG_ID {
                (String::new(), None)
            } else {
                (settings.describe)(number)
            }
        },
        set: Some(&|number, value, size| unsafe {
            cublasLtMatmulAlgoConfigSetAttribute(algorithm, Setting(number), value, size)
        }),
        ..settings
    });
}

pub fn check(access: &Access, number: u32, ty: ValueType) -> Result<(), String> {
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

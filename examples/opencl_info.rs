//! Prints each platform and device property that the crate has a name for, as clinfo does.
//!
//! The headers name the properties and do not give their types, so a value is shown by the
//! rules in `show`.

mod support;

use gpu_ffi::cl_sys::*;
use std::mem::size_of;
use support::cl::{platforms, text};
use support::Result;

fn main() -> Result {
    for platform in platforms().unwrap_or_else(|why| support::nothing_to_run_on(why)) {
        println!("Platform {}", platform.text(CL_PLATFORM_NAME)?);
        print_all(names::PLATFORM_INFO, |name| platform.info(name));
        for device in platform.devices(CL_DEVICE_TYPE_ALL)? {
            println!("Device {}", device.text(CL_DEVICE_NAME)?);
            print_all(names::DEVICE_INFO, |name| device.info(name));
        }
    }
    Ok(())
}

/// A property that the driver refuses belongs to an extension that it lacks.
fn print_all(table: &[(cl_uint, &str)], get: impl Fn(cl_uint) -> Result<Vec<u8>>) {
    for (at, &(property, name)) in table.iter().enumerate() {
        let is_first_name = table[..at].iter().all(|earlier| earlier.0 != property);
        if let (true, Ok(bytes)) = (is_first_name, get(property)) {
            println!("  {name:<52} {}", show(property, name, &bytes));
        }
    }
}

fn show(property: cl_uint, name: &str, bytes: &[u8]) -> String {
    let has = |words: &str| words.split(' ').any(|word| name.contains(word));
    let printable = |byte: &u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    let numbers =
        |width| bytes.chunks(width).map(number).map(|number| number.to_string()).collect::<Vec<_>>().join(" ");
    if has("_WITH_VERSION _C_ALL_VERSIONS _C_FEATURES") {
        let entries =
            bytes.chunks_exact(size_of::<cl_name_version>()).map(|entry| entry.split_at(size_of::<cl_version>()));
        entries.map(|(packed, name)| format!("{} {}", text(name), version(packed))).collect::<Vec<_>>().join(", ")
    } else if has("NUMERIC_VERSION") && bytes.len() == size_of::<cl_version>() {
        version(bytes)
    } else if has("UUID LUID") && !has("VALID") {
        bytes.iter().map(|byte| format!("{byte:02x}")).collect()
    } else if let Some(table) = flags_of(property) {
        let set = table.iter().filter(|flag| flag.0.is_power_of_two() && number(bytes) & flag.0 != 0);
        set.map(|flag| flag.1).collect::<Vec<_>>().join(" | ")
    } else if bytes.split_last().is_some_and(|(&last, rest)| last == 0 && rest.iter().all(printable))
        && (!matches!(bytes.len(), 4 | 8) || has("NAME VENDOR VERSION SUFFIX") && !has("_ID"))
    {
        text(bytes)
    } else if has("WORK_ITEM_SIZES SUB_GROUP_SIZES PARTITION_PROPERTIES PARTITION_TYPE") {
        numbers(size_of::<usize>())
    } else {
        numbers(if bytes.len() == 8 { 8 } else { 4 })
    }
}

fn flags_of(property: cl_uint) -> Option<&'static [(cl_bitfield, &'static str)]> {
    Some(match property {
        CL_DEVICE_TYPE => names::DEVICE_TYPE,
        CL_DEVICE_HALF_FP_CONFIG | CL_DEVICE_SINGLE_FP_CONFIG | CL_DEVICE_DOUBLE_FP_CONFIG => names::DEVICE_FP_CONFIG,
        CL_DEVICE_EXECUTION_CAPABILITIES => names::DEVICE_EXEC_CAPABILITIES,
        CL_DEVICE_QUEUE_ON_HOST_PROPERTIES | CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES => names::COMMAND_QUEUE_PROPERTIES,
        CL_DEVICE_SVM_CAPABILITIES => names::DEVICE_SVM_CAPABILITIES,
        CL_DEVICE_PARTITION_AFFINITY_DOMAIN => names::DEVICE_AFFINITY_DOMAIN,
        CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES | CL_DEVICE_ATOMIC_FENCE_CAPABILITIES => names::DEVICE_ATOMIC_CAPABILITIES,
        _ => return None,
    })
}

fn number(bytes: &[u8]) -> u64 {
    match (bytes.try_into(), bytes.try_into()) {
        (Ok(four), _) => u32::from_ne_bytes(four).into(),
        (_, Ok(eight)) => u64::from_ne_bytes(eight),
        _ => bytes.first().map_or(0, |&byte| byte.into()),
    }
}

fn version(bytes: &[u8]) -> String {
    let packed = number(bytes) as cl_version;
    format!("{}.{}.{}", CL_VERSION_MAJOR(packed), CL_VERSION_MINOR(packed), CL_VERSION_PATCH(packed))
}

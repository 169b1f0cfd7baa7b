//! Runs a C probe, and lists each fact on which rustc disagrees with it.

use crate::facts::{Field, Table, Value, View};
use crate::notation;
use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::{c_char, c_int, CStr};

pub type Reporter = unsafe extern "C" fn(*const c_char, *const c_char, u64, u64, c_int);

const AT_MOST: c_int = 1;
const TYPE_DIFFERS: c_int = 2;
const ANY_TYPE: c_int = 4;
const ANY_CONST: c_int = 8;
/// The struct is packed in Rust, which then cannot align it.
const IS_PACKED: c_int = 16;
/// The rules say why it is harmless that Rust aligns the record more than this release does.
const LESS_ALIGNED: c_int = 32;
/// The name of the reports that say how many facts a variant of this release has.
const EXPECTED: &str = "expected";
/// The name of the report that says which major's module the headers are to be compared with.
const MAJOR: &str = "major";

/// One call of the reporter in probe.h, whose macros say what `a` and `b` are.
struct Report {
    name: String,
    text: String,
    a: u64,
    b: u64,
    flags: c_int,
}

thread_local!(static REPORTS: RefCell<Vec<Report>> = const { RefCell::new(Vec::new()) });

/// # Safety
///
/// `name` and `text` are C strings.
unsafe extern "C" fn report(name: *const c_char, text: *const c_char, a: u64, b: u64, flags: c_int) {
    let [name, text] = [name, text].map(|text| CStr::from_ptr(text).to_string_lossy().into_owned());
    REPORTS.with_borrow_mut(|reports| reports.push(Report { name, text, a, b, flags }));
}

/// `tables` has the facts of each CUDA major's module, or those of the root under 0.
/// `refused` holds the probe's lines that did not compile, because the headers lack a name.
pub fn check(
    api: &str,
    probe: unsafe extern "C" fn(Reporter),
    tables: &[Table],
    refused: &str,
    has_every_feature: bool,
) {
    // SAFETY: the probe only calls the reporter, with string literals.
    unsafe { probe(report) };
    let (counts, reports): (Vec<_>, Vec<_>) = REPORTS.take().into_iter().partition(|report| report.name == EXPECTED);
    let (majors, reports): (Vec<_>, Vec<_>) = reports.into_iter().partition(|report| report.name == MAJOR);
    let major = majors.first().map_or(0, |report| report.a);
    let (_, parts) = tables.iter().find(|table| table.0 == major).expect("the probe names a major that has a table");
    let views: HashMap<_, _> =
        parts.iter().copied().flatten().map(|(name, view)| (name.replace(char::is_whitespace, ""), view)).collect();
    let (mut checked, mut differences) = (0, Vec::new());
    for report in &reports {
        match views.get(&report.name.replace(char::is_whitespace, "")) {
            Some(view) => {
                checked += 1;
                differences
                    .extend(compare(report, view).err().map(|difference| format!("{}: {difference}", report.name)));
            }
            // The probe also reports the items that Rust has only with a feature.
            None if !has_every_feature => {}
            None => differences.push(format!("{}: Rust has no such item", report.name)),
        }
    }
    let absent = refused.lines().map(|line| format!("the headers lack a name in {line}"));
    if std::env::var_os("GPU_FFI_ABI_STRICT").is_some_and(|value| !value.is_empty()) {
        differences.extend(absent);
    } else {
        absent.for_each(|line| println!("note: {line}"));
    }
    println!("{api}: {checked} facts checked, {} differences", differences.len());
    assert!(differences.is_empty(), "{api} differs from the headers:\n{}", differences.join("\n"));
    let (expected, accounted) =
        (counts.iter().map(|count| count.a).sum::<u64>(), reports.len() + refused.lines().count());
    assert!(expected > 0, "the probe of {api} does not say how many facts this release has");
    assert!(
        accounted as u64 >= expected,
        "the probe reports {accounted} facts, and this release of {api} has {expected}"
    );
    // A header that is no pinned one may lack names, but not most of them.
    assert!(
        reports.len() as u64 * 4 > expected,
        "the headers have only {checked} of {expected} facts. Are they {api}'s?"
    );
}

fn compare(c: &Report, view: &View) -> Result<(), String> {
    let at_most = c.flags & AT_MOST != 0;
    match view {
        View::Integer { size, signed } => {
            same("size", c.a, *size as u64)?;
            same("signedness", c.b != 0, *signed)
        }
        View::Type(name) => same_type(c, name()),
        View::Layout { size, align } => {
            fits("size", c.a, *size, at_most)?;
            fits("alignment", if c.flags & IS_PACKED != 0 { 1 } else { c.b }, *align, c.flags & LESS_ALIGNED != 0)
        }
        View::Field(field) => same_field(c, *field, at_most),
        View::Accessor(field) => same_field(c, field(), at_most),
        View::Bits(bits) => {
            let [first, count, read] = bits();
            same("first bit", c.a, first)?;
            same("count of bits", c.b, count)?;
            same("greatest value", u64::MAX >> (64 - c.b), read)
        }
        View::Constant(constant) => same_value(c, constant.value()),
        // SAFETY: the probe reports the function for this type. No struct that is passed by value has padding.
        View::RoundTrip(send) if unsafe { send(c.a as usize, c.b as usize) } => Ok(()),
        View::RoundTrip(_) => Err("its bytes change on the way to C and back".into()),
    }
}

fn same<T: PartialEq + std::fmt::Display>(what: &str, c: T, rust: T) -> Result<(), String> {
    if c == rust {
        Ok(())
    } else {
        Err(format!("the {what} is {c} in C and {rust} in Rust"))
    }
}

/// An older release's struct may be smaller than ours.
fn fits(what: &str, c: u64, rust: usize, at_most: bool) -> Result<(), String> {
    if at_most && c < rust as u64 {
        Ok(())
    } else {
        same(what, c, rust as u64)
    }
}

fn same_type(c: &Report, rust: &str) -> Result<(), String> {
    if c.flags & ANY_TYPE != 0 {
        return Ok(());
    }
    let rust = notation::from_rust(rust);
    if c.flags & TYPE_DIFFERS != 0 {
        return Err(format!("the type in C is not {}, and in Rust it is {rust}", c.text));
    }
    let loosened = |ty: String| if c.flags & ANY_CONST != 0 { ty.replace("CONST(", "MUT(") } else { ty };
    same("type", loosened(notation::from_c(&c.text)), loosened(rust))
}

fn same_field(c: &Report, field: Field, at_most: bool) -> Result<(), String> {
    same("offset", c.a, field.offset as u64)?;
    fits("size", c.b, field.size, at_most)?;
    same_type(c, (field.ty)())
}

fn same_value(c: &Report, rust: Value) -> Result<(), String> {
    match rust {
        Value::Text(text) => same("text", &c.text, &text),
        Value::Real(real, size) => {
            same("size", c.b, size as u64)?;
            same("value", f64::from_bits(c.a).to_string(), real.to_string())
        }
        // A flag in bit 31 is a negative int in C, and the same bits as a u32.
        Value::Integer(integer, 4) if c.b != 0 && integer > 0 => {
            same("value", i128::from(c.a as i64) + (1 << 32), integer)
        }
        Value::Integer(integer, _) => same("value", if c.b != 0 { (c.a as i64).into() } else { c.a.into() }, integer),
    }
}

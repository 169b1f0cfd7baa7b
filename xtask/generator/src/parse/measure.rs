//! Asks the compiler for every size, offset and macro value, on each target of the rules.

use super::evaluate::{Expressions, Values};
use super::macros::{Number, integer_type};
use super::{Problems, Reading, skip_it};
use crate::model::{Constant, Item, Kind, Layout, Release, Span, Type, Value};
use anyhow::{Context, Result, bail, ensure};
use pins::config::Rules;
use std::collections::HashMap;

const POINTER_SIZE: &str = "sizeof(void *)";

/// Measures the records that the variant added to `release`, and adds `numbers` as constants.
pub fn layouts_and_values(
    reading: &Reading,
    mut numbers: Vec<Number>,
    release: &mut Release,
    problems: &mut Problems,
) -> Result<()> {
    let &Reading { rules, variant, .. } = reading;
    let mut targets = Vec::new();
    for target in &rules.targets {
        // Each refusal rules out some macros, and the rest are asked about again.
        let answers = loop {
            let refusal = match questions(release, variant, &numbers).evaluate(reading, target) {
                Ok(answers) => break answers,
                Err(refusal) => refusal,
            };
            let refused: Vec<_> = numbers.extract_if(.., |number| refusal.blamed.contains(&number.name)).collect();
            if refused.is_empty() {
                return Err(refusal.error.context(format!("the compiler cannot measure {:?}", refusal.blamed)));
            }
            for Number { name, .. } in refused {
                problems.add(&name, format!("the macro {name} is no value. {}", skip_it(rules)));
            }
        };
        record_layouts(release, variant, &answers)?;
        targets.push(answers);
    }
    for number in &numbers {
        match constant(reading, release, number, &targets) {
            Ok(constant) => drop(release.constants.insert(number.name.clone(), Item::new(constant, variant))),
            Err(error) => problems.add(&number.name, error),
        }
    }
    Ok(())
}

fn constant(reading: &Reading, release: &Release, number: &Number, targets: &[Values]) -> Result<Constant> {
    let (rules, name) = (reading.rules, &number.name);
    let unknown = || format!("the compiler finds no one constant value for {name}. {}", skip_it(rules));
    if number.float {
        let single = targets[0].get::<u64>(&format!("sizeof({name})")).with_context(unknown)? == 4;
        let value = Value::Float(targets[0].get::<f64>(name).with_context(unknown)?.to_bits());
        return Ok(Constant::plain(Type::Primitive(if single { "f32" } else { "f64" }), value));
    }
    let value = integer(name, targets).with_context(unknown)?;
    let (ty, group) = integer_type(rules, reading.scan, release, number)?;
    let value = unsigned_bits(rules, number, &release.canonical(&ty), value);
    check_fit(rules, release, name, &ty, &value)?;
    let is_narrow = release.canonical(&ty).range().is_some_and(|range| *range.end() <= u32::MAX.into());
    ensure!(
        !is_narrow || targets[0].get::<u64>(&format!("sizeof({name})"))? < 8,
        "{name} has 64 bits in C, and {ty} has fewer. Give it a type under [constants.types] in {}",
        rules.file()
    );
    Ok(Constant { group, ..Constant::plain(ty, value) })
}

fn questions(release: &Release, variant: usize, numbers: &[Number]) -> Expressions {
    let mut questions = Expressions::default();
    for item in release.types.values().filter(|item| item.variant == variant) {
        if let Kind::Record(record) = &item.def.kind {
            questions.integers(layout_questions(&item.def.spelling));
            questions
                .integers(record.named_fields().flat_map(|field| place_questions(&item.def.spelling, &field.spelling)));
        }
    }
    for Number { name, float, .. } in numbers {
        if *float {
            questions.real(name.clone());
        } else {
            questions.integers([name.clone(), format!("({name}) < 0"), POINTER_SIZE.to_owned()]);
        }
        questions.integers([format!("sizeof({name})")]);
    }
    questions
}

fn layout_questions(record: &str) -> [String; 2] {
    [format!("sizeof({record})"), format!("_Alignof({record})")]
}

fn place_questions(record: &str, field: &str) -> [String; 2] {
    [format!("__builtin_offsetof({record}, {field})"), format!("sizeof((({record} *)0)->{field})")]
}

fn record_layouts(release: &mut Release, variant: usize, answers: &Values) -> Result<()> {
    for item in release.types.values_mut().filter(|item| item.variant == variant) {
        let Kind::Record(record) = &mut item.def.kind else { continue };
        let [size, align] = layout_questions(&item.def.spelling).map(|question| answers.get(&question));
        record.layouts.push(Layout { size: size?, align: align? });
        if record.vector {
            record.align = Some(record.layouts[0].align);
        }
        if !record.bit_fields.is_empty() && !record.packed {
            record.align = Some(record.layouts[0].align).filter(|&align| align > 1);
        }
        let mut end = 0;
        for field in record.slots.iter_mut().flatten() {
            let [offset, size] = match (&field.ty, field.spelling.is_empty()) {
                // C can measure no bit-field. The probe checks each one's bits.
                (Type::Array(_, bytes), true) => [Ok(end), Ok(*bytes)],
                _ => place_questions(&item.def.spelling, &field.spelling).map(|question| answers.get(&question)),
            };
            let (offset, size) = (offset?, size?);
            field.places.push(Span { offset, size });
            end = if record.union { 0 } else { offset + size };
        }
    }
    Ok(())
}

fn integer(name: &str, targets: &[Values]) -> Result<Value> {
    let mut by_width = HashMap::new();
    for answers in targets {
        let bits = answers.get::<i64>(name)?;
        let negative = answers.get::<u8>(&format!("({name}) < 0"))? == 1;
        let value = if negative { i128::from(bits) } else { i128::from(bits.cast_unsigned()) };
        let earlier = by_width.insert(answers.get::<u8>(POINTER_SIZE)?, value);
        ensure!(earlier.is_none_or(|earlier| earlier == value), "{name} depends on the system");
    }
    Ok(match (by_width.get(&8), by_width.get(&4)) {
        (Some(&bits64), Some(&bits32)) if bits64 != bits32 => Value::ByWidth { bits64, bits32 },
        (Some(&value), _) | (_, Some(&value)) => Value::Integer(value),
        _ => bail!("no target has pointers of 32 or 64 bits"),
    })
}

/// A flag that is shifted into an int's sign bit is meant as that bit, and a -1 that the rules call unsigned as all bits.
fn unsigned_bits(rules: &Rules, number: &Number, ty: &Type, value: Value) -> Value {
    let is_u32 = ty.range() == Some(0..=u32::MAX.into());
    match value.integer().and_then(|value| i32::try_from(value).ok()) {
        Some(bits)
            if is_u32 && (number.expansion.contains("<<") || bits == -1 && rules.constants.types.has(&number.name)) =>
        {
            Value::Integer(bits.cast_unsigned().into())
        }
        _ => value,
    }
}

fn check_fit(rules: &Rules, release: &Release, name: &str, ty: &Type, value: &Value) -> Result<()> {
    let (Value::Integer(number) | Value::ByWidth { bits64: number, .. }) = value else { return Ok(()) };
    let canonical = release.canonical(ty);
    let is_enum = matches!(canonical.name().and_then(|name| release.kind(name)), Some(Kind::Enum { .. }));
    ensure!(
        is_enum
            || matches!(canonical, Type::Pointer { .. })
            || canonical.range().is_some_and(|range| range.contains(number)),
        "{name} is {value}, which {ty} cannot hold. Give it a type under [constants.types] in {}",
        rules.file()
    );
    Ok(())
}

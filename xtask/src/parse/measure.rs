//! Asks the compiler for every size, offset and macro value, on each target of the rules.

use super::clang::{MAIN_FILE, PROBE, Reader};
use super::declarations::number;
use super::macros::{Number, integer_type};
use super::scan::Scan;
use crate::config::Rules;
use crate::model::{Constant, Item, Kind, Layout, Place, Release, Type, Value};
use anyhow::{Context, Result, bail, ensure};
use indexmap::IndexMap;
use std::collections::HashMap;

/// Measures the records that `variant` added to `release`, and adds `numbers` as constants.
pub fn layouts_and_values(
    rules: &Rules,
    reader: &Reader,
    scan: &Scan,
    variant: usize,
    numbers: &[Number],
    release: &mut Release,
) -> Result<()> {
    let questions = questions(release, variant, numbers);
    if questions.0.is_empty() {
        return Ok(());
    }
    let mut targets = Vec::new();
    for target in &rules.targets {
        let file = reader.answers(variant, target, &questions.text()).map_err(|error| {
            let question = questions.blamed_by(&error.to_string(), rules.headers.len()).unwrap_or("a macro");
            error.context(format!("{question} is no value. List it under [skip] in {}, with the reason", rules.file()))
        })?;
        let answers = questions.answers(&file);
        record_layouts(release, variant, &answers)?;
        targets.push(answers);
    }
    for number in numbers {
        let (ty, group, value) = if number.float {
            let single = targets[0].get::<u64>(&format!("sizeof({})", number.name))? == 4;
            let value = targets[0].get::<f64>(&number.name)?;
            (Type::Primitive(if single { "f32" } else { "f64" }), None, Value::Float(value.to_bits()))
        } else {
            let (ty, group) = integer_type(rules, scan, release, number)?;
            let value = unsigned_bits(number, &release.canonical(&ty), integer(&number.name, &targets)?);
            check_fit(rules, release, &number.name, &ty, &value)?;
            (ty, group, value)
        };
        let constant = Constant { ty, value, enumerator: false, group, attribute: None };
        release.constants.insert(number.name.clone(), Item::new(constant, variant));
    }
    Ok(())
}

const POINTER_SIZE: &str = "sizeof(void *)";

/// C expressions, each with the type to evaluate it as.
#[derive(Default)]
struct Questions(IndexMap<String, &'static str>);

struct Answers(HashMap<String, String>);

fn questions(release: &Release, variant: usize, numbers: &[Number]) -> Questions {
    let mut integers = Vec::new();
    let mut questions = Questions::default();
    for item in release.types.values().filter(|item| item.variant == variant) {
        if let Kind::Record(record) = &item.def.kind {
            integers.extend(layout_questions(&item.def.spelling));
            integers.extend(record.fields().flat_map(|field| place_questions(&item.def.spelling, &field.spelling)));
        }
    }
    for Number { name, float, .. } in numbers {
        if *float {
            questions.0.insert(name.clone(), "double");
            integers.push(format!("sizeof({name})"));
        } else {
            integers.extend([name.clone(), format!("({name}) < 0"), POINTER_SIZE.to_owned()]);
        }
    }
    questions.0.extend(integers.into_iter().map(|question| (question, "long long")));
    questions
}

fn layout_questions(record: &str) -> [String; 2] {
    [format!("sizeof({record})"), format!("_Alignof({record})")]
}

fn place_questions(record: &str, field: &str) -> [String; 2] {
    [format!("__builtin_offsetof({record}, {field})"), format!("sizeof((({record} *)0)->{field})")]
}

impl Questions {
    fn text(&self) -> String {
        let lines = self.0.iter().enumerate();
        lines.map(|(at, (question, ty))| format!("const {ty} {PROBE}{at} = ({ty})({question});\n")).collect()
    }

    /// The question on the line that clang names first. A line for each header comes before the questions.
    fn blamed_by(&self, error: &str, headers: usize) -> Option<&str> {
        let line: usize = error.split_once(&format!("{MAIN_FILE}:"))?.1.split(':').next()?.parse().ok()?;
        Some(self.0.get_index(line.checked_sub(headers + 1)?)?.0)
    }

    fn answers(&self, file: &syn::File) -> Answers {
        let answers = file.items.iter().filter_map(|item| {
            let syn::Item::Const(item) = item else { return None };
            let at = item.ident.to_string().strip_prefix(PROBE)?.parse().ok()?;
            // Infinity and NaN come as `f64::NAN as _`, whose middle parses as a float.
            let literal = number(&item.expr).rsplit(':').next()?.trim_end_matches("as_").replace("NEG_", "-");
            Some((self.0.get_index(at)?.0.clone(), literal))
        });
        Answers(answers.collect())
    }
}

impl Answers {
    fn get<T: std::str::FromStr>(&self, question: &str) -> Result<T> {
        let answer = self.0.get(question).and_then(|answer| answer.parse().ok());
        answer.with_context(|| format!("the compiler finds no constant value for {question}. List it under [skip]"))
    }
}

fn record_layouts(release: &mut Release, variant: usize, answers: &Answers) -> Result<()> {
    for item in release.types.values_mut().filter(|item| item.variant == variant) {
        let Kind::Record(record) = &mut item.def.kind else { continue };
        let [size, align] = layout_questions(&item.def.spelling).map(|question| answers.get(&question));
        record.layouts.push(Layout { size: size?, align: align? });
        if record.vector {
            record.align = Some(record.layouts[0].align);
        }
        for field in record.slots.iter_mut().flatten() {
            let [offset, size] =
                place_questions(&item.def.spelling, &field.spelling).map(|question| answers.get(&question));
            field.places.push(Place { offset: offset?, size: size? });
        }
    }
    Ok(())
}

fn integer(name: &str, targets: &[Answers]) -> Result<Value> {
    let mut by_width = HashMap::new();
    for answers in targets {
        let bits = answers.get::<i64>(name)?;
        let negative = answers.get::<u8>(&format!("({name}) < 0"))? == 1;
        let value = if negative { i128::from(bits) } else { i128::from(bits.cast_unsigned()) };
        let earlier = by_width.insert(answers.get::<u8>(POINTER_SIZE)?, value);
        ensure!(earlier.is_none_or(|earlier| earlier == value), "{name} depends on the system. List it under [skip]");
    }
    Ok(match (by_width.get(&8), by_width.get(&4)) {
        (Some(&bits64), Some(&bits32)) if bits64 != bits32 => Value::ByWidth { bits64, bits32 },
        (Some(&value), _) | (_, Some(&value)) => Value::Integer(value),
        _ => bail!("no target has pointers of 32 or 64 bits"),
    })
}

/// A flag that is shifted into an int's sign bit is meant as that bit.
fn unsigned_bits(number: &Number, ty: &Type, value: Value) -> Value {
    let is_u32 = ty.range() == Some(0..=u32::MAX.into());
    match value.integer().and_then(|value| i32::try_from(value).ok()) {
        Some(bits) if is_u32 && number.expansion.contains("<<") => Value::Integer(bits.cast_unsigned().into()),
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

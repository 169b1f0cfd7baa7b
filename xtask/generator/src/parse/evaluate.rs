//! Has the compiler evaluate C expressions.
//!
//! Each expression becomes one line of C, `const long long gpu_ffi_probe_7 = (expression);`. bindgen turns that into a
//! Rust constant whose name still has the 7, and a compiler's error gives the number of the line.

use super::Reading;
use super::clang::{MAIN_FILE, PROBE};
use super::declarations::number;
use anyhow::{Context, Result};
use indexmap::IndexMap;
use pins::config::Target;
use std::collections::{BTreeSet, HashMap};

/// Expressions, each with the C type to evaluate it as.
#[derive(Default)]
pub struct Expressions(IndexMap<String, &'static str>);

/// Each expression's value, as a literal.
#[derive(Default)]
pub struct Values(HashMap<String, String>);

pub struct Refusal {
    /// The expressions on whose lines the compiler found an error.
    pub blamed: BTreeSet<String>,
    pub error: anyhow::Error,
}

impl Expressions {
    pub fn integers(&mut self, expressions: impl IntoIterator<Item = String>) {
        self.0.extend(expressions.into_iter().map(|expression| (expression, "long long")));
    }

    pub fn real(&mut self, expression: String) {
        self.0.insert(expression, "double");
    }

    pub fn evaluate(&self, reading: &Reading, target: &Target) -> Result<Values, Refusal> {
        if self.0.is_empty() {
            return Ok(Values::default());
        }
        let mut source = String::new();
        for (index, (expression, ty)) in self.0.iter().enumerate() {
            source += &format!("const {ty} {PROBE}{index} = ({ty})({expression});\n");
        }
        match reading.reader.answers(reading.variant, target, &source) {
            Ok(file) => Ok(Values(file.items.iter().filter_map(|item| self.value_in(item)).collect())),
            Err(error) => Err(Refusal { blamed: self.blamed_by(reading, &error.to_string()), error }),
        }
    }

    fn expression(&self, index: usize) -> Option<String> {
        Some(self.0.get_index(index)?.0.clone())
    }

    /// Each error starts like `gpu-ffi.h:12:3:`, and the file's first lines include the headers.
    fn blamed_by(&self, reading: &Reading, errors: &str) -> BTreeSet<String> {
        let first_line = reading.rules.include_lines(reading.variant).lines().count() + 1;
        let after_file_names = errors.split(MAIN_FILE).skip(1);
        let lines = after_file_names.filter_map(|rest| rest.split(':').nth(1)?.parse::<usize>().ok());
        lines.filter_map(|line| self.expression(line.checked_sub(first_line)?)).collect()
    }

    /// The expression and its value, if this is one of our constants.
    fn value_in(&self, item: &syn::Item) -> Option<(String, String)> {
        let syn::Item::Const(constant) = item else { return None };
        let index = constant.ident.to_string().strip_prefix(PROBE)?.parse().ok()?;
        Some((self.expression(index)?, as_literal(&number(&constant.expr))))
    }
}

/// bindgen writes what is not finite as a path, such as `f64::NEG_INFINITY as _`.
fn as_literal(written: &str) -> String {
    let names = [("NEG_INFINITY", "-inf"), ("INFINITY", "inf"), ("NAN", "NaN")];
    names.iter().find(|(name, _)| written.contains(name)).map_or(written, |(_, literal)| literal).to_owned()
}

impl Values {
    pub fn get<T: std::str::FromStr>(&self, expression: &str) -> Result<T> {
        let value = self.0.get(expression).and_then(|literal| literal.parse().ok());
        value.with_context(|| format!("the compiler finds no constant value for {expression}"))
    }
}

//! Has the compiler evaluate C expressions, by making each the value of a constant.

use super::Reading;
use super::clang::{MAIN_FILE, PROBE};
use super::declarations::number;
use crate::config::Target;
use anyhow::{Context, Result};
use indexmap::IndexMap;
use std::collections::{BTreeSet, HashMap};

/// Expressions, each with the type to evaluate it as.
#[derive(Default)]
pub struct Questions(IndexMap<String, &'static str>);

#[derive(Default)]
pub struct Answers(HashMap<String, String>);

pub struct Refusal {
    /// Those that the compiler blames.
    pub questions: BTreeSet<String>,
    pub error: anyhow::Error,
}

impl Questions {
    pub fn integers(&mut self, questions: impl IntoIterator<Item = String>) {
        self.0.extend(questions.into_iter().map(|question| (question, "long long")));
    }

    pub fn real(&mut self, question: String) {
        self.0.insert(question, "double");
    }

    pub fn ask(&self, reading: &Reading, target: &Target) -> Result<Answers, Refusal> {
        if self.0.is_empty() {
            return Ok(Answers::default());
        }
        let lines = self.0.iter().enumerate();
        let lines = lines.map(|(index, (question, ty))| format!("const {ty} {PROBE}{index} = ({ty})({question});\n"));
        match reading.reader.answers(reading.variant, target, &lines.collect::<String>()) {
            Ok(file) => Ok(self.answers(&file)),
            Err(error) => {
                let first_line = reading.rules.include_lines(reading.variant).lines().count() + 1;
                Err(Refusal { questions: self.blamed_by(&error.to_string(), first_line), error })
            }
        }
    }

    fn blamed_by(&self, errors: &str, first_line: usize) -> BTreeSet<String> {
        let question = |place: &str| {
            let line: usize = place.split(':').next()?.parse().ok()?;
            Some(self.0.get_index(line.checked_sub(first_line)?)?.0.clone())
        };
        errors.split(&format!("{MAIN_FILE}:")).skip(1).filter_map(question).collect()
    }

    fn answers(&self, file: &syn::File) -> Answers {
        let answers = file.items.iter().filter_map(|item| {
            let syn::Item::Const(item) = item else { return None };
            let index = item.ident.to_string().strip_prefix(PROBE)?.parse().ok()?;
            // Infinity and NaN come as `f64::NAN as _`, whose middle parses as a float.
            let literal = number(&item.expr).rsplit(':').next()?.trim_end_matches("as_").replace("NEG_", "-");
            Some((self.0.get_index(index)?.0.clone(), literal))
        });
        Answers(answers.collect())
    }
}

impl Answers {
    pub fn get<T: std::str::FromStr>(&self, question: &str) -> Result<T> {
        let answer = self.0.get(question).and_then(|answer| answer.parse().ok());
        answer.with_context(|| format!("the compiler finds no constant value for {question}"))
    }
}

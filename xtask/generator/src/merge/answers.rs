//! What each function answers when it cannot be called.

use super::Bindings;
use crate::model::{Kind, Signature, Type, plain};
use indexmap::IndexMap;
use pins::config::Answer;

impl Bindings<'_> {
    /// For every export that has one.
    pub fn answers(&self) -> IndexMap<&str, Answer> {
        let exports = self.functions.iter().filter(|(name, _)| !self.is_extension(name));
        exports.filter_map(|(name, entry)| Some((name.as_str(), self.answer(name, &entry.def)?))).collect()
    }

    pub(super) fn problems_with_answers(&self) -> Vec<String> {
        let exports = self.functions.iter().filter(|(name, _)| !self.is_extension(name));
        let problems = exports.filter_map(|(name, entry)| {
            let returns = &entry.def.returns;
            match self.answer(name, &entry.def) {
                Some(answer) if self.fits(&answer, returns) => None,
                Some(answer) => Some(format!("[absent] gives {name} the answer {answer:?}, and it returns {returns}")),
                None => Some(format!(
                    "nothing says what {} does when it cannot be called. It returns {returns}. Add it to [absent]",
                    plain(name)
                )),
            }
        });
        problems.collect()
    }

    fn answer(&self, name: &str, of: &Signature) -> Option<Answer> {
        let listed = self.rules.absent.all(name).find(|answer| match answer {
            // This lets one entry cover each function that has the parameter.
            Answer::NullAndStatus(param) => of.params.iter().any(|other| other.name == *param),
            _ => true,
        });
        listed.cloned().or(self.is_status(&of.returns).then_some(Answer::Status))
    }

    fn fits(&self, answer: &Answer, returns: &Type) -> bool {
        let returns = self.canonical(returns);
        let kind = returns.name().and_then(|name| self.kind(name));
        match answer {
            Answer::Status | Answer::WriteName(_) | Answer::StatusAndZero(_) => self.is_status(&returns),
            Answer::Name | Answer::Reason => returns.to_string() == "*const c_char",
            Answer::Null | Answer::NullAndStatus(_) => matches!(returns, Type::Pointer { constant: false, .. }),
            Answer::Zero => {
                matches!(returns, Type::Primitive(_)) || matches!(kind, Some(Kind::Enum { .. } | Kind::Record(_)))
            }
            Answer::MinusOne => returns.range().is_some_and(|range| range.contains(&-1)),
            Answer::Nothing | Answer::WriteReason => returns == Type::Void,
        }
    }
}

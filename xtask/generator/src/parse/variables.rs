//! Tells the variables that a header defines, as in `const T name = ENUMERATOR;`, from those that a library exports.

use super::scan::{Form, Scan};
use super::{Problems, skip_it};
use crate::model::{Release, Type, Value};
use pins::config::Rules;

pub fn settle(rules: &Rules, scan: &Scan, release: &mut Release, problems: &mut Problems) {
    for mention in scan.mentions.iter().filter(|mention| mention.form == Form::Variable) {
        let name = &mention.name;
        let Some(variable) = release.constants.get(name) else { continue };
        let value = match mention.text.split_once(" = ") {
            Some((_, value)) => {
                release.constants.get(value.trim_end_matches(" ;")).map(|other| other.def.value.clone())
            }
            None => matches!(release.canonical(&variable.def.ty), Type::Pointer { constant: false, .. })
                .then_some(Value::Exported),
        };
        match value {
            Some(value) => release.constants[name].def.value = value,
            None => problems
                .add(name, format!("the variable {name} is neither a handle nor an enumerator. {}", skip_it(rules))),
        }
    }
}

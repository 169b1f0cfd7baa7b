//! Decides what each macro is, and the type of those that are values.

use super::clang::PROBE;
use super::scan::{Mention, Scan};
use super::{Problems, Reading, skip_it};
use crate::model::{Constant, Item, Kind, Release, Type, TypeDef, Value};
use anyhow::{Context, Result};
use pins::config::Rules;
use regex::Regex;
use std::collections::HashMap;
use std::sync::LazyLock;

static FLOAT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"[0-9]\.|\.[0-9]|\b[0-9]+[eE][-+]?[0-9]|__builtin_(huge_val|inf|nan)").expect("it is valid")
});
static CAST: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"^\(\( ?([A-Za-z_]\w*) ?(\*)? ?\)").expect("it is valid"));

/// A macro whose value the compiler has to work out.
pub struct Number {
    pub name: String,
    pub expansion: String,
    pub float: bool,
}

/// C that makes the compiler tell what each macro expands to.
pub fn expansion_probes(rules: &Rules, scan: &Scan) -> String {
    let mut text =
        "#define GPU_FFI_QUOTE(...) #__VA_ARGS__\n#define GPU_FFI_TEXT(...) GPU_FFI_QUOTE(__VA_ARGS__)\n".to_owned();
    for Mention { name, .. } in
        scan.value_macros().filter(|mention| !mention.is_guard && !rules.skip.has(&mention.name))
    {
        text += &format!("#ifdef {name}\nconst char *const {PROBE}{name} = GPU_FFI_TEXT({name});\n#endif\n");
    }
    text
}

/// Adds redirects, strings and other names for types and enumerators to `release`, and returns the rest.
pub fn classify(
    reading: &Reading,
    expansions: &HashMap<String, String>,
    release: &mut Release,
    problems: &mut Problems,
) -> Vec<Number> {
    let &Reading { rules, scan, variant, .. } = reading;
    let mut numbers = Vec::new();
    for Mention { name, header, .. } in scan.value_macros() {
        let is_settled = release.constants.contains_key(name) || problems.has(name) || rules.initialisers.has(name);
        let Some(expansion) = expansions.get(name).filter(|_| !is_settled) else { continue };
        if release.functions.contains_key(expansion) {
            // Only a default build of the macro's header decides what a plain name means.
            if (variant == 0 || rules.variants[variant].headers.contains(header)) && expansion != name {
                release.redirects.insert(name.clone(), expansion.clone());
            }
        } else if release.types.contains_key(expansion) {
            let alias = TypeDef { spelling: name.clone(), kind: Kind::Alias(Type::Named(expansion.clone())) };
            release.types.entry(name.clone()).or_insert(Item::new(alias, variant));
        } else if let Some(enumerator) = release.constants.get(expansion) {
            let constant = Constant { enumerator: false, ..enumerator.def.clone() };
            release.constants.insert(name.clone(), Item::new(constant, variant));
        } else if let Some(text) = expansion.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            if text.contains(['"', '\\']) {
                problems.add(name, format!("{header}: the string {name} has escapes. {}", skip_it(rules)));
            }
            let constant = Constant::plain(Type::Text, Value::Text(text.to_owned()));
            release.constants.insert(name.clone(), Item::new(constant, variant));
        } else if expansion.is_empty() {
            problems.add(name, format!("{header}: the macro {name} has no value. {}", skip_it(rules)));
        } else if expansion.starts_with('{') {
            let advice = format!("Give its struct under [initialisers] in {}", rules.file());
            problems.add(name, format!("{header}: the macro {name} is an initialiser. {advice}"));
        } else {
            numbers.push(Number { name: name.clone(), expansion: expansion.clone(), float: FLOAT.is_match(expansion) });
        }
    }
    numbers
}

/// The type of an integer or pointer macro, and the table of names that lists it.
pub fn integer_type(rules: &Rules, scan: &Scan, release: &Release, number: &Number) -> Result<(Type, Option<String>)> {
    let Number { name, expansion, .. } = number;
    let mention = scan.value_macro(name).context("the macro is in no header")?;
    let constants = &rules.constants;
    if let Some(rule) = constants.types.get(name) {
        return Ok((Type::from_name(&rule.r#type), rule.listed.then(|| rule.r#type.clone())));
    }
    let heading = &mention.context.heading;
    if let Some(rule) = constants.headings.get(heading) {
        return Ok((Type::from_name(&rule.r#type), Some(rule.group.as_ref().unwrap_or(&rule.r#type).clone())));
    }
    let word = constants.heading.groups(heading).map(|groups| groups[0]);
    if let Some(word) = word.filter(|&word| release.types.contains_key(word)) {
        return Ok((Type::from_name(word), Some(word.to_owned())));
    }
    if let Some(cast) = CAST.captures(expansion) {
        match (&cast[1], cast.get(2)) {
            ("void", Some(_)) => return Ok((Type::Pointer { constant: false, to: Box::new(Type::Void) }, None)),
            (name, None) if release.types.contains_key(name) => return Ok((Type::from_name(name), None)),
            _ => {}
        }
    }
    let otherwise = constants.otherwise.as_ref().with_context(|| {
        format!(
            "{}: nothing gives {name} a type (it stands under the comment {heading:?}). \
             Add it to [constants.types] or [constants.headings] in {}",
            mention.header,
            rules.file()
        )
    })?;
    Ok((Type::from_name(otherwise), None))
}

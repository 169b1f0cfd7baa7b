//! How Rust spells the model's names, types and values.

use super::{enclosed, joined};
use crate::merge::{Bindings, History};
use crate::model::{Kind, Param, Signature, Type, Value};
use pins::config::Pattern;

/// The longest line, before it is indented.
pub const WIDTH: usize = 110;

const KEYWORDS: &str = "abstract as async await become box crate dyn false final fn gen impl in let loop macro \
    match mod move mut override priv pub ref self Self super trait true try type typeof unsafe unsized use virtual \
    where yield";

pub fn ident(name: &str) -> String {
    if KEYWORDS.split(' ').any(|keyword| keyword == name) { format!("{name}_") } else { name.to_owned() }
}

pub fn ty(of: &Type) -> String {
    match of {
        Type::Void => "c_void".into(),
        Type::Text => "&CStr".into(),
        Type::Primitive(name) => (*name).into(),
        Type::Named(name) => ident(name),
        Type::Pointer { constant, to } => format!("*{} {}", if *constant { "const" } else { "mut" }, ty(to)),
        Type::Array(of, length) => format!("[{}; {length}]", ty(of)),
        Type::Callback(callback) => format!("Option<unsafe extern \"system\" fn{}>", signature(callback)),
    }
}

/// What a typedef stands for. A callback may be null, unless the rules say that it never is.
pub fn aliased(api: &Bindings, name: &str, to: &Type) -> String {
    match to {
        Type::Callback(callback) if Pattern::any(&api.rules.pointers, name) => {
            format!("unsafe extern \"system\" fn{}", signature(callback))
        }
        _ => ty(to),
    }
}

/// `(a: A) -> R`
pub fn signature(of: &Signature) -> String {
    format!("({}){}", joined(params(of)), returns(of))
}

fn params(of: &Signature) -> Vec<String> {
    let param = |param: &Param| match param.name.as_str() {
        "" => ty(&param.ty),
        name => format!("{}: {}", ident(name), ty(&param.ty)),
    };
    of.params.iter().map(param).collect()
}

fn returns(of: &Signature) -> String {
    if of.returns == Type::Void { String::new() } else { format!(" -> {}", ty(&of.returns)) }
}

/// `pub fn name(a: A) -> R`, on as many lines as it needs.
pub fn declaration(name: &str, of: &Signature) -> String {
    list(&format!("pub fn {name}("), &params(of), &format!("){}", returns(of)))
}

/// `#[name(a = 1, b = 2)]` and a line break.
pub fn attribute(name: &str, values: &[String]) -> String {
    list(&format!("#[{name}("), values, ")]") + "\n"
}

/// A type alias, with a pointer's parameters on lines of their own if there are many.
pub fn alias(api: &Bindings, name: &str, to: &Type) -> String {
    let Type::Callback(of) = to else { return format!("pub type {name} = {};\n", ty(to)) };
    let (open, close) = if Pattern::any(&api.rules.pointers, name) { ("", "") } else { ("Option<", ">") };
    let opening = format!("pub type {name} = {open}unsafe extern \"system\" fn(");
    list(&opening, &params(of), &format!("){}{close};", returns(of))) + "\n"
}

/// A struct's member, with a pointer's parameters on lines of their own if there are many.
pub fn member(name: &str, of: &Type) -> String {
    let Type::Callback(of) = of else { return format!("pub {name}: {},", ty(of)) };
    list(&format!("pub {name}: Option<unsafe extern \"system\" fn("), &params(of), &format!("){}>,", returns(of)))
}

/// The items on one line if they fit, and otherwise each on its own.
pub fn list(opening: &str, items: &[String], closing: &str) -> String {
    let line = format!("{opening}{}{closing}", joined(items));
    if line.len() <= WIDTH || items.is_empty() {
        return line;
    }
    enclosed(opening, items.iter().map(|item| format!("{item},")), closing).trim_end().to_owned()
}

/// An expression of type `of`.
pub fn value(api: &Bindings, of: &Type, value: &Value) -> String {
    match value {
        Value::Text(text) => format!("c\"{text}\""),
        Value::Exported => unreachable!("exported data is a function, and no expression"),
        Value::Float(bits) => float(f64::from_bits(*bits), &ty(of)),
        Value::ByWidth { bits64, bits32 } => {
            format!("(if usize::BITS == 64 {{ {bits64}_i128 }} else {{ {bits32} }}) as {}", ty(of))
        }
        Value::Integer(number) if api.is_enum(of) => format!("{}({})", ty(of), enumerator(api, of, *number)),
        Value::Integer(number) => match api.canonical(of) {
            Type::Pointer { constant: true, .. } if *number == 0 => "core::ptr::null()".into(),
            Type::Callback(_) if *number == 0 => "None".into(),
            Type::Pointer { .. } if *number == 0 => "core::ptr::null_mut()".into(),
            Type::Pointer { .. } => format!("{number}_usize as {}", ty(of)),
            Type::Primitive("bool") => (*number != 0).to_string(),
            _ => number.to_string(),
        },
    }
}

/// The number as the enum's own integer holds it.
pub fn enumerator(api: &Bindings, of: &Type, number: i128) -> String {
    match api.canonical(of).name().and_then(|name| api.kind(name)) {
        Some(Kind::Enum { signed: true }) => (number as i32).to_string(),
        _ => (number as u32).to_string(),
    }
}

fn float(number: f64, ty: &str) -> String {
    match number {
        f64::INFINITY => format!("{ty}::INFINITY"),
        f64::NEG_INFINITY => format!("{ty}::NEG_INFINITY"),
        _ if number.is_nan() => format!("{ty}::NAN"),
        _ if ty == "f32" => format!("{:?}", number as f32),
        _ => format!("{number:?}"),
    }
}

/// The attribute that puts an item behind its feature, as a line, or nothing.
pub fn gate(history: &History) -> String {
    history.feature.as_ref().map(|feature| format!("#[cfg(feature = \"{feature}\")]\n")).unwrap_or_default()
}

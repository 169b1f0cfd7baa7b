use super::Kind;
use indexmap::IndexMap;
use std::ops::RangeInclusive;

/// The arithmetic types by their Rust names, with how C writes each.
pub const PRIMITIVES: [(&str, &str); 25] = [
    ("bool", "_Bool"),
    ("c_char", "char"),
    ("c_schar", "signed char"),
    ("c_uchar", "unsigned char"),
    ("c_short", "short"),
    ("c_ushort", "unsigned short"),
    ("c_int", "int"),
    ("c_uint", "unsigned int"),
    ("c_long", "long"),
    ("c_ulong", "unsigned long"),
    ("c_longlong", "long long"),
    ("c_ulonglong", "unsigned long long"),
    ("i8", "int8_t"),
    ("u8", "uint8_t"),
    ("i16", "int16_t"),
    ("u16", "uint16_t"),
    ("i32", "int32_t"),
    ("u32", "uint32_t"),
    ("i64", "int64_t"),
    ("u64", "uint64_t"),
    ("isize", "intptr_t"),
    ("usize", "size_t"),
    ("f32", "float"),
    ("f64", "double"),
    ("wchar_t", "wchar_t"),
];

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Void,
    /// One of [`PRIMITIVES`].
    Primitive(&'static str),
    Named(String),
    Pointer {
        constant: bool,
        to: Box<Type>,
    },
    Array(Box<Type>, u64),
    Callback(Box<Signature>),
    /// The type of a string constant.
    Text,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Signature {
    pub params: Vec<Param>,
    pub returns: Type,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Param {
    /// Empty where C gives none.
    pub name: String,
    pub ty: Type,
}

impl Type {
    pub fn from_name(name: &str) -> Self {
        match PRIMITIVES.iter().find(|primitive| primitive.0 == name) {
            Some(primitive) => Self::Primitive(primitive.0),
            None => Self::Named(name.to_owned()),
        }
    }

    /// From C's spelling of a name, an arithmetic type, or a pointer to one.
    pub fn from_c(spelling: &str) -> Self {
        if let Some(to) = spelling.strip_suffix('*') {
            // `const` belongs to the innermost type, as in `const char **`.
            let constant = to.strip_prefix("const ").filter(|to| !to.contains('*'));
            let to = Box::new(Self::from_c(constant.unwrap_or(to).trim_end()));
            return Self::Pointer { constant: constant.is_some(), to };
        }
        match PRIMITIVES.iter().find(|(_, in_c)| *in_c == spelling) {
            Some((name, _)) => Self::Primitive(name),
            None if spelling == "void" => Self::Void,
            None => Self::Named(spelling.to_owned()),
        }
    }

    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Primitive(name) => Some(name),
            Self::Named(name) => Some(name),
            _ => None,
        }
    }

    /// The values that an integer type holds on every 64-bit target.
    pub fn range(&self) -> Option<RangeInclusive<i128>> {
        let Self::Primitive(name) = self else { return None };
        let (bits, signed) = match *name {
            "c_char" => (7, false),
            "i8" | "c_schar" => (8, true),
            "u8" | "c_uchar" => (8, false),
            "i16" | "c_short" => (16, true),
            "u16" | "c_ushort" => (16, false),
            "i32" | "c_int" | "c_long" => (32, true),
            "u32" | "c_uint" | "c_ulong" => (32, false),
            "i64" | "c_longlong" | "isize" => (64, true),
            "u64" | "c_ulonglong" | "usize" => (64, false),
            _ => return None,
        };
        Some(if signed { -(1 << (bits - 1))..=(1 << (bits - 1)) - 1 } else { 0..=(1 << bits) - 1 })
    }

    /// Rebuilds the type with `change` applied to each name in it.
    fn map(&self, keep_param_names: bool, change: &dyn Fn(&str) -> Option<Self>) -> Self {
        let inner = |ty: &Self| ty.map(keep_param_names, change);
        match self {
            Self::Named(name) => change(name).unwrap_or_else(|| self.clone()),
            Self::Pointer { constant, to } => Self::Pointer { constant: *constant, to: Box::new(inner(to)) },
            Self::Array(of, length) => Self::Array(Box::new(inner(of)), *length),
            Self::Callback(signature) => {
                let params = signature.params.iter().map(|param| Param {
                    name: if keep_param_names { param.name.clone() } else { String::new() },
                    ty: inner(&param.ty),
                });
                Signature { params: params.collect(), returns: inner(&signature.returns) }.pointer()
            }
            Self::Void | Self::Primitive(_) | Self::Text => self.clone(),
        }
    }

    pub fn substituted(&self, with: &IndexMap<String, Self>) -> Self {
        self.map(true, &|name| with.get(name).map(|ty| ty.substituted(with)))
    }

    pub fn canonical<'a>(&self, kind: &dyn Fn(&str) -> Option<&'a Kind>) -> Self {
        self.map(false, &|name| match kind(name)? {
            Kind::Alias(ty) => Some(ty.canonical(kind)),
            _ => None,
        })
    }

    pub fn rename(&mut self, from: &str, to: &str) {
        match self {
            Self::Named(name) if name == from => to.clone_into(name),
            Self::Pointer { to: inner, .. } | Self::Array(inner, _) => inner.rename(from, to),
            Self::Callback(signature) => {
                signature.params.iter_mut().for_each(|param| param.ty.rename(from, to));
                signature.returns.rename(from, to);
            }
            _ => {}
        }
    }

    pub fn mentions(&self, name: &str) -> bool {
        match self {
            Self::Named(own) => own == name,
            Self::Primitive(own) => *own == name,
            Self::Pointer { to: inner, .. } | Self::Array(inner, _) => inner.mentions(name),
            Self::Callback(signature) => signature.types().any(|ty| ty.mentions(name)),
            Self::Void | Self::Text => false,
        }
    }

    /// This type and every type in it.
    pub fn parts(&self) -> Vec<&Self> {
        let inner = match self {
            Self::Pointer { to: inner, .. } | Self::Array(inner, _) => inner.parts(),
            Self::Callback(signature) => signature.types().flat_map(Self::parts).collect(),
            _ => Vec::new(),
        };
        [vec![self], inner].concat()
    }
}

impl Signature {
    pub fn pointer(&self) -> Type {
        Type::Callback(Box::new(self.clone()))
    }

    pub fn types(&self) -> impl Iterator<Item = &Type> {
        self.params.iter().map(|param| &param.ty).chain([&self.returns])
    }
}

/// A short form for messages.
impl std::fmt::Display for Type {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Void => f.write_str("void"),
            Self::Text => f.write_str("string"),
            Self::Primitive(name) => f.write_str(name),
            Self::Named(name) => f.write_str(name),
            Self::Pointer { constant, to } => write!(f, "*{} {to}", if *constant { "const" } else { "mut" }),
            Self::Array(of, length) => write!(f, "[{of}; {length}]"),
            Self::Callback(signature) => {
                let params: Vec<_> = signature.params.iter().map(|param| param.ty.to_string()).collect();
                write!(f, "fn({}) -> {}", params.join(", "), signature.returns)
            }
        }
    }
}

//! What one release of an API declares, in C's names and in neither language's syntax.

mod record;
mod types;

pub use pins::config::Expression;
pub use pins::names::{home, plain, qualified};
pub use pins::version::Version;
pub use record::{BitField, Field, Layout, Record, Span};
pub use types::{PRIMITIVES, Param, Signature, Type};

use indexmap::IndexMap;
use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

/// Items by name, in the order of the headers.
pub type Items<T> = IndexMap<String, Item<T>>;

#[derive(Clone, Debug, Default)]
pub struct Release {
    pub version: Version,
    /// The CUDA major that it belongs to, which need not be its own.
    pub cuda: u32,
    pub types: Items<TypeDef>,
    /// By exported name.
    pub functions: Items<Signature>,
    /// The names that a macro points at another function, and that function.
    pub redirects: IndexMap<String, String>,
    pub inlines: Items<Inline>,
    /// Enumerators, and macros that are values.
    pub constants: Items<Constant>,
    /// Function-like macros that are written by hand, with the uses that the probe compares.
    pub by_hand: Items<Vec<Expression>>,
    pub initialisers: Items<Initialiser>,
    /// The functions that a header gives only as a pointer type, each with that type.
    pub only_pointers: IndexMap<String, String>,
    /// The structs that became aliases because they repeat another, each with that other.
    pub twins: IndexMap<String, String>,
    /// The names that were set aside, because a later release of this major means something else by them.
    pub superseded: BTreeSet<String>,
    /// The number of each of NVML's fields.
    pub fields: IndexMap<String, u32>,
    /// What could not be read, by name, each with what to do about it.
    pub problems: IndexMap<String, String>,
    /// The comment on each enumerator.
    pub comments: HashMap<String, String>,
    /// Every file that was read.
    pub sources: Vec<PathBuf>,
}

#[derive(Clone, Debug)]
pub struct Item<T> {
    pub def: T,
    /// The first variant of the rules that declares it.
    pub variant: usize,
    pub notes: Notes,
}

/// What the header says around a declaration.
#[derive(Clone, Debug, Default)]
pub struct Notes {
    pub header: String,
    /// The version of the specification, where the header marks one, or the first release as the audit found it.
    pub since: Option<Version>,
    /// The extension that it belongs to.
    pub section: Option<String>,
    pub deprecated: bool,
    pub deprecated_since: Option<Version>,
    /// A function's Doxygen group.
    pub group: Option<String>,
    /// For an attribute, where its value goes.
    pub holds: Option<Holds>,
    /// The other enums that an enumerator's comment names.
    pub enums: Vec<String>,
    /// The statuses that a function's comment says it returns.
    pub statuses: Vec<String>,
}

#[derive(Clone, Debug)]
pub enum Holds {
    /// As C writes it.
    Type(String),
    Member {
        of: String,
        name: String,
    },
    /// The struct of the records of this kind.
    Record(String),
}

/// A macro that gives each member of a struct a value.
#[derive(Clone, Debug)]
pub struct Initialiser {
    pub record: String,
    pub members: IndexMap<String, Value>,
}

/// What a query returns.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct QueryType {
    /// As C writes it.
    pub element: String,
    pub is_array: bool,
}

#[derive(Clone, Debug)]
pub struct TypeDef {
    /// How C writes this type: `struct a_st`, `a`, or a `__typeof__` for one with no name.
    pub spelling: String,
    pub kind: Kind,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Alias(Type),
    Opaque,
    Enum { signed: bool },
    Record(Record),
}

/// A `static inline` function that passes its parameters on, with the size of what one points at.
#[derive(Clone, Debug)]
pub struct Inline {
    pub signature: Signature,
    pub callee: String,
    pub arguments: Vec<Argument>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Argument {
    Param(String),
    SizeOfPointee(String),
}

#[derive(Clone, Debug)]
pub struct Constant {
    pub ty: Type,
    pub value: Value,
    pub enumerator: bool,
    /// The table of names that lists it.
    pub group: Option<String>,
    /// For an enumerator that names an attribute, the type of that attribute's value.
    pub attribute: Option<String>,
    pub query: Option<QueryType>,
}

impl Constant {
    /// A macro, which no table lists.
    pub fn plain(ty: Type, value: Value) -> Self {
        Self { ty, value, enumerator: false, group: None, attribute: None, query: None }
    }
}

impl std::fmt::Display for QueryType {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{}", self.element, if self.is_array { "[]" } else { "" })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Integer(i128),
    /// An integer that depends on the width of a pointer.
    ByWidth {
        bits64: i128,
        bits32: i128,
    },
    /// The bits of an `f64`, so that NaN equals itself.
    Float(u64),
    Text(String),
    /// Only the library knows it, and exports it as a variable.
    Exported,
}

impl<T> Item<T> {
    pub fn new(def: T, variant: usize) -> Self {
        Self { def, variant, notes: Notes::default() }
    }
}

impl Release {
    pub fn kind(&self, name: &str) -> Option<&Kind> {
        Some(&self.types.get(name)?.def.kind)
    }

    pub fn record(&self, name: &str) -> Option<&Record> {
        self.kind(name)?.record()
    }

    /// The type with no alias and no parameter name in it.
    pub fn canonical(&self, ty: &Type) -> Type {
        ty.canonical(&|name| self.kind(name))
    }

    pub fn declares(&self, name: &str) -> bool {
        self.types.contains_key(name) || self.functions.contains_key(name) || self.constants.contains_key(name)
    }

    /// Takes out these items, and all that are written with them. It gives the names of all.
    pub fn remove(&mut self, mut names: BTreeSet<String>) -> BTreeSet<String> {
        loop {
            let uses_one = |ty: &Type| names.iter().any(|name| ty.mentions(name));
            let types = self.types.iter().filter(|(_, item)| item.def.kind.types().into_iter().any(uses_one));
            let functions = self.functions.iter().filter(|(_, item)| uses_one(&item.def.pointer()));
            let constants = self.constants.iter().filter(|(_, item)| uses_one(&item.def.ty));
            let redirects = self.redirects.iter().filter(|(_, export)| names.contains(*export)).map(|(name, _)| name);
            let users =
                types.map(|item| item.0).chain(functions.map(|item| item.0)).chain(constants.map(|item| item.0));
            let more: Vec<_> = users.chain(redirects).filter(|user| !names.contains(*user)).cloned().collect();
            if more.is_empty() {
                break;
            }
            names.extend(more);
        }
        self.types.retain(|name, _| !names.contains(name));
        self.functions.retain(|name, _| !names.contains(name));
        self.constants.retain(|name, _| !names.contains(name));
        self.redirects.retain(|name, _| !names.contains(name));
        self.twins.retain(|name, _| !names.contains(name));
        names
    }

    /// The symbol that a C program reaches when it calls `name`.
    pub fn meaning<'a>(&'a self, name: &'a str) -> Option<&'a str> {
        let redirected = self.redirects.get(name).map(String::as_str);
        redirected.or(self.functions.contains_key(name).then_some(name))
    }

    /// Visits each use of a type.
    pub fn each_type(&mut self, mut visit: impl FnMut(&mut Type)) {
        for item in self.types.values_mut() {
            match &mut item.def.kind {
                Kind::Alias(ty) => visit(ty),
                Kind::Record(record) => record.slots.iter_mut().flatten().for_each(|field| visit(&mut field.ty)),
                Kind::Opaque | Kind::Enum { .. } => {}
            }
        }
        let functions = self.functions.values_mut().map(|item| &mut item.def);
        for signature in functions.chain(self.inlines.values_mut().map(|item| &mut item.def.signature)) {
            signature.params.iter_mut().for_each(|param| visit(&mut param.ty));
            visit(&mut signature.returns);
        }
        self.constants.values_mut().for_each(|item| visit(&mut item.def.ty));
    }

    /// Replaces every use of a name that `with` has a type for.
    pub fn substitute(&mut self, with: &IndexMap<String, Type>) {
        self.each_type(|ty| *ty = ty.substituted(with));
    }
}

impl Kind {
    /// The types that this definition is written with.
    pub fn types(&self) -> Vec<&Type> {
        match self {
            Self::Alias(ty) => vec![ty],
            Self::Record(record) => record.fields().map(|field| &field.ty).collect(),
            Self::Opaque | Self::Enum { .. } => Vec::new(),
        }
    }

    pub fn record(&self) -> Option<&Record> {
        match self {
            Self::Record(record) => Some(record),
            _ => None,
        }
    }
}

impl std::fmt::Display for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Integer(value) => write!(f, "{value}"),
            Self::ByWidth { bits64, bits32 } => write!(f, "{bits64}, or {bits32} on 32 bits"),
            Self::Float(bits) => write!(f, "{:?}", f64::from_bits(*bits)),
            Self::Text(text) => write!(f, "{text:?}"),
            Self::Exported => f.write_str("the library's"),
        }
    }
}

impl Value {
    pub fn integer(&self) -> Option<i128> {
        match self {
            Self::Integer(value) => Some(*value),
            _ => None,
        }
    }
}

//! What goes with each enumerator that names an attribute.

use super::{Bindings, Entry};
use crate::model::{Constant, Holds, Type};

/// The type of an attribute's value.
pub enum ValueType {
    One(Type),
    /// As many as there are.
    Many(Type),
    /// The enumerator has no value, or one whose type depends on the system.
    Unsaid,
}

impl ValueType {
    fn from_c(spelling: &str) -> Self {
        match spelling.strip_suffix("[]") {
            Some(element) => Self::Many(Type::from_c(element)),
            None if spelling.is_empty() => Self::Unsaid,
            None => Self::One(Type::from_c(spelling)),
        }
    }

    pub fn fixed(self) -> Option<Type> {
        match self {
            Self::One(ty) => Some(ty),
            Self::Many(_) | Self::Unsaid => None,
        }
    }
}

impl Bindings<'_> {
    pub fn enumerators<'a>(&'a self, of: &'a str) -> impl Iterator<Item = (&'a String, &'a Entry<Constant>)> {
        self.constants.iter().filter(move |(_, entry)| entry.def.enumerator && entry.def.ty.name() == Some(of))
    }

    /// What the rules say, or else the enumerator's comment.
    pub fn value_type(&self, enumerator: &str) -> Option<ValueType> {
        let entry = self.constants.get(enumerator).filter(|entry| entry.def.enumerator)?;
        match (self.rules.docs.values.get(enumerator), &entry.history.notes.holds) {
            (Some(spelling), _) | (_, Some(Holds::Type(spelling))) => Some(ValueType::from_c(spelling)),
            _ => None,
        }
    }
}

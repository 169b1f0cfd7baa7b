use serde::Deserialize;
use std::{fmt, str::FromStr};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub struct Version {
    pub major: u32,
    pub minor: u32,
    /// The third number of its wheel, for a second update of one release. Otherwise it is 0.
    pub update: u32,
}

impl Version {
    /// A number for C's preprocessor to compare.
    pub fn number(self) -> u32 {
        (self.major * 100 + self.minor) * 1000 + self.update
    }

    /// The name of this release's module.
    pub fn module(self) -> String {
        format!("v{self}").replace('.', "_")
    }
}

impl FromStr for Version {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.split('.').map(str::parse).collect::<Result<Vec<_>, _>>().as_deref() {
            Ok(&[major, minor]) => Ok(Self { major, minor, update: 0 }),
            Ok(&[major, minor, update @ 1..1000]) => Ok(Self { major, minor, update }),
            _ => Err(format!("{text:?} is not a version such as \"12.5\"")),
        }
    }
}

impl TryFrom<String> for Version {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)?;
        if self.update == 0 { Ok(()) } else { write!(f, ".{}", self.update) }
    }
}

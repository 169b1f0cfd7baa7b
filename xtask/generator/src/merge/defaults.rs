//! The structs that start with their own version, and so cannot default to zeroes.

use crate::config::Rules;
use crate::model::{Release, Type, home, plain};
use anyhow::{Context, Result, ensure};
use indexmap::IndexMap;

/// For each struct, its members that are not zero, each with the constant that it starts as.
pub type Defaults = IndexMap<String, IndexMap<String, String>>;

pub fn of(rules: &Rules, releases: &[Release]) -> Result<Defaults> {
    let mut defaults = Defaults::new();
    if rules.defaults.entries().next().is_none() {
        return Ok(defaults);
    }
    for release in releases {
        for alias in release.types.keys() {
            let name = release.canonical(&Type::Named(alias.clone())).to_string();
            let Some(record) = release.record(&name).filter(|record| record.field("version").is_some()) else {
                continue;
            };
            let Some((key, members)) = rules.defaults.entry(alias) else { continue };
            let mut constants = IndexMap::new();
            for (member, template) in members {
                let wanted = key.expand(alias, template);
                let constant = release.constants.keys().find(|constant| plain(constant) == wanted);
                let constant = constant.filter(|_| record.field(member).is_some()).with_context(|| {
                    format!(
                        "[defaults] in {} gives {alias}.{member} the value {wanted}, and one of those is unknown",
                        rules.file()
                    )
                })?;
                ensure!(
                    home(constant).is_none() || home(&name).is_some(),
                    "{wanted} differs between majors, so {alias} must too. Add it to majors.in_arrays in {}",
                    rules.file()
                );
                constants.insert(member.clone(), constant.clone());
            }
            defaults.insert(name, constants);
        }
    }
    for name in
        releases.iter().flat_map(|release| release.types.keys().filter(|name| starts_with_a_version(release, name)))
    {
        ensure!(defaults.contains_key(name), "{name} starts with a version. Add it to [defaults] in {}", rules.file());
    }
    defaults.retain(|_, members| !members.is_empty());
    Ok(defaults)
}

fn starts_with_a_version(release: &Release, name: &str) -> bool {
    release.record(name).and_then(|record| record.fields().next()).is_some_and(|first| first.name == "version")
}

//! The structs that cannot default to zeroes, such as those that start with their own version.

use crate::model::{Release, Type, home, plain};
use indexmap::IndexMap;
use pins::config::Rules;
use std::collections::BTreeSet;

/// For each struct, its members that are not zero, each with the Rust expression that it starts as.
pub type Defaults = IndexMap<String, IndexMap<String, String>>;

/// The members by which a struct tells the library which layout it has.
const OF_ITSELF: [&str; 3] = ["version", "structSize", "size"];

pub fn of(rules: &Rules, releases: &[Release], problems: &mut Vec<String>) -> Defaults {
    let (mut defaults, mut mistakes) = (Defaults::new(), BTreeSet::new());
    let has_versions = rules.defaults.entries().any(|(_, members)| members.contains_key("version"));
    for release in releases {
        for alias in release.types.keys() {
            let name = release.canonical(&Type::Named(alias.clone())).to_string();
            let Some((record, (key, members))) = release.record(&name).zip(rules.defaults.entry(alias)) else {
                continue;
            };
            // This lets one entry cover each struct that has a version, or a size.
            if OF_ITSELF.iter().any(|&member| members.contains_key(member) && record.field(member).is_none()) {
                continue;
            }
            let values = defaults.entry(name.clone()).or_default();
            for (member, template) in members {
                let wanted = match template.as_str() {
                    "smallest size" => smallest_size(releases, &name).to_string(),
                    _ => key.expand(alias, template),
                };
                match expression(release, &wanted, &name).filter(|_| record.field(member).is_some()) {
                    Some(value) => drop(values.insert(member.clone(), value)),
                    None => drop(mistakes.insert(format!(
                        "[defaults] in {} gives {alias}.{member} the value {wanted}, and one of those is unknown. \
                         If the value differs between majors, add the struct to majors.in_arrays",
                        rules.file()
                    ))),
                }
            }
        }
    }
    for release in releases {
        for name in release.types.keys().filter(|name| !defaults.contains_key(*name)) {
            let what = match first_member(release, name) {
                Some("version") if has_versions => "a version",
                Some("structSize") => "its size",
                _ => continue,
            };
            mistakes.insert(format!("{name} starts with {what}. Add it to [defaults] in {}", rules.file()));
        }
    }
    problems.extend(mistakes);
    defaults.retain(|_, members| !members.is_empty());
    defaults
}

/// A value of the rules is a number, a struct whose own `Default` it takes, or a constant.
fn expression(release: &Release, wanted: &str, of_struct: &str) -> Option<String> {
    if wanted.parse::<u32>().is_ok() {
        return Some(wanted.into());
    }
    if release.record(wanted).is_some() {
        return Some(format!("{wanted}::default()"));
    }
    let constant = release.constants.keys().find(|constant| plain(constant) == wanted)?;
    (home(constant).is_none() || home(of_struct).is_some()).then(|| format!("{constant} as _"))
}

/// A library refuses a size that is newer than itself, and accepts older ones. Where a header has a constant for the
/// size, that may leave out the padding at the end.
fn smallest_size(releases: &[Release], record: &str) -> u64 {
    let size_in = |release: &Release| {
        let whole = release.record(record)?.layouts[0].size;
        let is_its_size = |name: &str| matches!(name.strip_prefix(plain(record)), Some("_STRUCT_SIZE" | "Size"));
        let constant = release.constants.iter().find(|(name, _)| is_its_size(plain(name)));
        Some(constant.and_then(|(_, item)| item.def.value.integer()).map_or(whole, |size| size as u64))
    };
    releases.iter().filter_map(size_in).min().unwrap_or_default()
}

fn first_member<'a>(release: &'a Release, record: &str) -> Option<&'a str> {
    Some(&release.record(record)?.fields().next()?.name)
}

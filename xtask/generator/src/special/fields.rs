//! NVML's fields, whose numbers change from one driver to the next.

use crate::emit::{block, docs, enclosed, joined};
use crate::merge::Bindings;
use crate::model::Release;
use anyhow::{Context, Result, ensure};
use indexmap::IndexMap;
use pins::config::{FirstDriver, Rules};

const PREFIX: &str = "NVML_FI_";
const COUNT: &str = "NVML_FI_MAX";

/// Each field's number on some series of drivers.
type Numbering<'a> = IndexMap<&'a str, u32>;

pub fn read(rules: &Rules, release: &mut Release) {
    let fields = release
        .constants
        .iter()
        .filter(|(name, _)| rules.drivers.is_some() && name.starts_with(PREFIX) && *name != COUNT);
    release.fields =
        fields.filter_map(|(name, item)| Some((name.clone(), item.def.value.integer()?.try_into().ok()?))).collect();
}

pub fn emit(api: &Bindings) -> Result<String> {
    let Some(drivers) = &api.rules.drivers else { return Ok(String::new()) };
    let (mut numberings, mut starts) = (vec![Numbering::new()], Vec::new());
    for release in &api.releases {
        let fields = || release.fields.iter().map(|(name, number)| (name.as_str(), *number));
        let current = numberings.last().cloned().unwrap_or_default();
        let renumbers = fields().any(|(name, number)| current.get(name).is_some_and(|&old| old != number));
        let first_driver = drivers.get(&release.version);
        ensure!(
            renumbers == first_driver.is_some(),
            "[drivers] in {} must name the first driver of {} if, and only if, that release gives a field another number",
            api.rules.file(),
            release.version
        );
        if let Some(FirstDriver { linux, windows, unsure_from }) = first_driver {
            if let Some(driver) = unsure_from {
                numberings.push(fields().filter(|(name, number)| current.get(name) == Some(number)).collect());
                starts.push([driver, driver]);
            }
            numberings.push(Numbering::new());
            starts.push([linux, windows]);
        }
        numberings.last_mut().into_iter().for_each(|numbering| numbering.extend(fields()));
    }

    let newest_first = api.releases.iter().rev().flat_map(|release| release.fields.keys());
    let variants = newest_first.collect::<indexmap::IndexSet<_>>().into_iter().map(|name| {
        let first =
            api.releases.iter().find(|release| release.fields.contains_key(name)).map(|release| release.version);
        let doc = docs::comment(&format!("Since {} {}.", api.rules.title, first.unwrap_or_default()));
        format!("{doc}{name} = {:?},", numbers(name, &numberings))
    });
    let starts = starts.iter().map(|[linux, windows]| match (driver(linux)?, driver(windows)?) {
        (linux, windows) if linux == windows => Ok(format!("{linux},")),
        (linux, windows) => Ok(format!("if cfg!(windows) {{ {windows} }} else {{ {linux} }},")),
    });
    let opening = "/// The first driver of each new numbering.\npub(crate) const RENUMBERING_DRIVERS: &[[u32; 2]] = &[";
    Ok(enclosed(opening, starts.collect::<Result<Vec<_>>>()?, "];")
        + &block("fields!", [block("pub enum Field", variants)]))
}

/// A field's one number, or its number in each numbering with 0 for none.
///
/// An older driver may get a new field in an update that came with no header. So a field that has only ever had one
/// number has that on every driver, unless the number means another field on one of them.
fn numbers(name: &str, numberings: &[Numbering]) -> Vec<u32> {
    let known: Vec<_> = numberings.iter().map(|numbering| numbering.get(name).copied().unwrap_or(0)).collect();
    let number = known.iter().copied().max().unwrap_or(0);
    let is_free = |numbering: &Numbering| numbering.values().all(|&other| other != number);
    let always_holds =
        known.iter().zip(numberings).all(|(&own, numbering)| own == number || own == 0 && is_free(numbering));
    if always_holds { vec![number] } else { known }
}

/// `580.82` as `[580, 82]`.
fn driver(text: &str) -> Result<String> {
    let (series, update) = text.split_once('.').unwrap_or((text, "0"));
    let numbers = [series, update].map(|number| number.parse::<u32>().ok().map(|number| number.to_string()));
    let numbers: Option<Vec<_>> = numbers.into_iter().collect();
    Ok(format!(
        "[{}]",
        joined(numbers.with_context(|| format!("[drivers] has {text:?}, which is no driver such as 580.82"))?)
    ))
}

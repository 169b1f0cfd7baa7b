//! `cargo xtask audit`: compares the bindings with the headers of the releases that pip lists, pinned or not.
//!
//! The merge has proved the pins. So a release is handled if it means by each name what its pin does: the newest pin
//! that is no newer than it, or for a name that this one lacks, the next that has it.

use crate::checkout::Checkout;
use crate::merge::{self, Bindings};
use crate::model::{Release, Version};
use crate::{parse, reading, special};
use anyhow::{Result, ensure};
use indexmap::IndexMap;
use pins::config::{FirstReleases, Package, Pin, Rules, SymbolOrder};
use pins::files::make_parent;
use pins::inputs::Inputs;
use rayon::prelude::*;
use xtask::project::Project;

/// Of a wheel with more megabytes, only the newest version of each minor is compared.
const SMALL: u64 = 10;

/// `words` are APIs, and versions such as `12.4` that choose the wheels.
pub fn run(project: &Project, words: &[String], record: bool) -> Result<()> {
    let (versions, apis): (Vec<_>, Vec<_>) =
        words.iter().cloned().partition(|word| word.starts_with(|first: char| first.is_ascii_digit()));
    ensure!(!record || versions.is_empty() && !apis.is_empty(), "--record takes the names of APIs, and no version");
    let inputs = Inputs::read(project)?.only(&apis)?;
    parse::require_libclang()?;
    inputs.fetch()?;
    let mut failed = 0;
    for rules in inputs.public() {
        let pinned = reading::releases(&inputs, rules)?;
        let api = merge::api(rules, pinned.clone(), &SymbolOrder::default())?;
        let wheels = published(&inputs, rules, &versions)?;
        ensure!(!wheels.is_empty(), "pip lists no wheel of {} with the version {}", rules.api, versions.join(" or "));
        inputs.cache.fetch(&Vec::from_iter(&wheels))?;
        let outcomes: Vec<_> = wheels.par_iter().map(|wheel| compare(&inputs, &api, &pinned, wheel)).collect();
        for (wheel, outcome) in wheels.iter().zip(&outcomes) {
            match outcome {
                Ok((words, _)) => println!("{}: {wheel} {words}", rules.api),
                Err(differences) => println!("{}: {wheel} DIFFERS:\n  {differences:#}", rules.api),
            }
        }
        failed += outcomes.iter().filter(|outcome| outcome.is_err()).count();
        if versions.is_empty() && outcomes.iter().all(Result::is_ok) {
            let between: Vec<_> = outcomes.into_iter().flatten().filter_map(|(_, release)| release).collect();
            keep_first_releases(project, &rules.api, &first_releases(&pinned, &between), record)?;
        }
    }
    ensure!(
        failed == 0,
        "{failed} releases have a difference that the crate does not handle. Pin the first release that has it. \
         If it harms no program, or the loader guards against it, list it under [handled] in the API's rules, with the reason"
    );
    Ok(())
}

/// What to say of a wheel that is handled, and its release if that was read.
fn compare(inputs: &Inputs, api: &Bindings, pinned: &[Release], wheel: &Package) -> Result<(String, Option<Release>)> {
    let (rules, pins) = (api.rules, inputs.pins.of(&api.rules.api));
    if pins.iter().any(|pin| pin.packages[0].requirement == wheel.requirement) {
        return Ok(("is pinned".into(), None));
    }
    let nearest = nearest_pin(&pins, wheel);
    let checks_the_major = rules.row().is_some_and(|row| row.accepts.is_some());
    if checks_the_major && wheel.numbers()[0] != pins[nearest].version.major {
        return Ok(("is of a major that the loader refuses".into(), None));
    }
    let release = read(inputs, rules, wheel, pin_to_read_with(&pins, wheel).unwrap_or(pins[nearest]))?;
    let differences = unhandled(api, pinned, nearest, &release);
    ensure!(differences.is_empty(), "{}", differences.join("\n  "));
    Ok((format!("agrees with {}", pins[nearest].version), Some(release)))
}

/// Of the names that a release between the pins has before any pin does.
fn first_releases(pinned: &[Release], between: &[Release]) -> FirstReleases {
    let names = pinned.iter().flat_map(|pin| {
        pin.types.keys().chain(pin.functions.keys()).chain(pin.inlines.keys()).chain(pin.constants.keys())
    });
    let earlier = names.filter_map(|name| {
        let has = |release: &&Release| release.declares(name) || release.inlines.contains_key(name);
        let first_pin = pinned.iter().find(has)?.version;
        let versions = between.iter().filter(has).map(|release| release.version.max(pinned[0].version));
        Some((name.clone(), versions.min().filter(|&first| first < first_pin)?))
    });
    FirstReleases(earlier.collect())
}

/// Writes them with `record`. Otherwise an API that has such a file must have this one.
fn keep_first_releases(project: &Project, api: &str, found: &FirstReleases, record: bool) -> Result<()> {
    let path = FirstReleases::path(api);
    if record {
        Checkout::lock(project)?.write(&[(path.clone(), found.text())].into())?;
        println!("Wrote {}. Now run `cargo xtask regen {api}`", path.display());
    }
    let is_current = FirstReleases::read(project, api)?.is_none_or(|recorded| recorded == *found);
    ensure!(is_current, "{} is out of date. Run `cargo xtask audit --record {api}`", path.display());
    Ok(())
}

/// The versions of the API's main wheels to compare, oldest first.
fn published(inputs: &Inputs, rules: &Rules, named: &[String]) -> Result<Vec<Package>> {
    let (pip, mut wheels) = (&inputs.cache.pip, Vec::new());
    for pin in inputs.pins.newest_of_each_wheel(&rules.api) {
        let (name, is_small) = (pin.packages[0].name(), pin.packages[0].megabytes <= SMALL);
        let mut versions = pip.versions(pip.find()?, &name)?;
        let first_named =
            |version: &String| named.iter().position(|start| format!("{version}.").starts_with(&format!("{start}.")));
        // A version that starts with 0 only reserves the name.
        versions.retain(|version| !version.starts_with("0.") && (named.is_empty() || first_named(version).is_some()));
        if !is_small {
            versions.dedup_by_key(|version| {
                (first_named(version), Vec::from_iter(version.split('.').take(2).map(String::from)))
            });
        }
        wheels.extend(versions.iter().rev().map(|version| Package::unhashed(&format!("{name}=={version}"))));
    }
    Ok(wheels)
}

/// Of the pins of the same wheel, the last whose release is no newer, or else the first.
fn nearest_pin(pins: &[&Pin], wheel: &Package) -> usize {
    let numbers = wheel.numbers();
    let starts_before = |pin: &Pin| {
        let mut start = pin.packages[0].numbers();
        // A release's first pin stands for its earlier updates too.
        start.truncate(if pin.version.update == 0 { 2 } else { usize::MAX });
        start <= numbers
    };
    let mut of_this_wheel = (0..pins.len()).filter(|&index| pins[index].packages[0].name() == wheel.name());
    of_this_wheel.clone().rfind(|&index| starts_before(pins[index])).or(of_this_wheel.next()).unwrap_or_default()
}

/// The first pin of the same wheel that is no older. An older pin's other wheels may lack a type that these headers use.
fn pin_to_read_with<'a>(pins: &[&'a Pin], wheel: &Package) -> Option<&'a Pin> {
    let is_no_older = |main: &Package| main.name() == wheel.name() && main.numbers() >= wheel.numbers();
    pins.iter().copied().find(|pin| is_no_older(&pin.packages[0]))
}

/// The wheel's headers, with the pin's other wheels for what they include.
fn read(inputs: &Inputs, rules: &Rules, wheel: &Package, pin: &Pin) -> Result<Release> {
    let mut includes = inputs.includes(pin)?;
    includes[0] = inputs.cache.include(wheel)?;
    // An older release may lack a whole header, and an empty one then stands in for it.
    let stand_ins = tempfile::tempdir()?;
    for header in rules.own_headers().filter(|header| parse::find(rules, &includes, header).is_err()) {
        make_parent(&stand_ins.path().join(header))?;
        std::fs::write(stand_ins.path().join(header), "")?;
    }
    includes.push(stand_ins.path().into());
    let numbers = wheel.numbers();
    let version = Version { major: numbers[0], minor: numbers.get(1).copied().unwrap_or_default(), update: 0 };
    let mut release = parse::release(rules, version, &includes, special::adjust)?;
    special::read_fields(rules, &mut release);
    Ok(release)
}

/// Each name that the crate has and that this release means differently. Other names do no harm.
fn unhandled(api: &Bindings, pinned: &[Release], nearest: usize, release: &Release) -> Vec<String> {
    let (rules, mut found) = (api.rules, IndexMap::new());
    let order: Vec<_> = (nearest..pinned.len()).chain((0..nearest).rev()).collect();
    let has = |pin: &Release, name: &str| pin.declares(name) || pin.meaning(name).is_some();
    let decides = |index, name: &str| order.iter().find(|&&index| has(&pinned[index], name)) == Some(&index);
    for &index in &order {
        let pin = &pinned[index];
        let is_older = (release.version.major, release.version.minor) <= (pin.version.major, pin.version.minor);
        let differing =
            if is_older { merge::differences(rules, release, pin) } else { merge::differences(rules, pin, release) };
        let unread =
            release.problems.iter().filter(|(name, _)| has(pin, name)).map(|(name, why)| (name.clone(), why.clone()));
        found.extend(differing.into_iter().chain(unread).filter(|(name, _)| decides(index, name)));
    }
    found.retain(|name, _| release.fields.contains_key(name) || !merge::is_a_count(rules, name));
    // A struct may grow, but past ours a library would overrun it.
    for name in release.types.keys() {
        let size_in = |release: &Release| Some(release.record(name)?.layouts[0].size);
        let largest = pinned.iter().filter_map(size_in).max();
        if let Some((theirs, ours)) = size_in(release).zip(largest).filter(|(theirs, ours)| theirs > ours) {
            found.insert(name.clone(), format!("it has {theirs} bytes, and ours has {ours}"));
        }
    }
    found.retain(|name, _| !rules.handled.has(name));
    found.iter().map(|(name, how)| format!("{name}: {how}")).collect()
}

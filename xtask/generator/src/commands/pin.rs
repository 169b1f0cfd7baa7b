//! `cargo xtask pin`: adds a release to headers/pins.toml, regenerates, and says what changed.

use super::regen;
use crate::checkout::Checkout;
use crate::model::Release;
use crate::released::RecordFile;
use crate::{parse, reading};
use anyhow::{Context, Error, Result, ensure};
use pins::config::{PINS, Package, Pin, Rules};
use pins::fetch::pip::Pip;
use pins::inputs::Inputs;
use regex::Regex;
use std::path::Path;
use xshell::{Shell, cmd};
use xtask::project::Project;
use xtask::{cli, folder};

pub struct Pinned {
    /// Which files the folder lacks, each item that is new or has changed, and those that have no sentence.
    pub lines: Vec<String>,
    /// The release, and how much it adds.
    pub summary: String,
}

/// It gives the lines to print.
pub fn run(project: &Project, pip: Pip, options: &cli::Pin) -> Result<Vec<String>> {
    let Pinned { lines, summary } = add(project, pip, options)?;
    Ok([lines, vec![closing_line(&[summary])]].concat())
}

pub fn closing_line(summaries: &[String]) -> String {
    format!("Pinned {}.", if summaries.is_empty() { "nothing".into() } else { summaries.join(", and ") })
}

/// Nothing in the checkout changes unless every step succeeds.
pub fn add(project: &Project, pip: Pip, options: &cli::Pin) -> Result<Pinned> {
    folder::check_for_pin(project, options)?;
    let (api, version) = (&options.api, options.version.parse().map_err(Error::msg)?);
    let checkout = Checkout::lock(project)?;
    let mut inputs = Inputs::read(project)?;
    inputs.cache.pip = pip;
    inputs.add_rules(api)?;
    let mut inputs = inputs.only(std::slice::from_ref(api))?;

    let pinned = inputs.pins.of(api).iter().any(|pin| pin.version == version);
    ensure!(
        !pinned,
        "{api} {version} is already pinned. If that `pin` was killed, `cargo xtask regen` finishes it. \
         To pin another update of it too, name that with three numbers"
    );
    let of_folder = options.from.as_ref().map(|folder| package_of(&mut inputs, folder)).transpose()?;
    let wheels = options.wheels.iter().map(|name| Package::unhashed(name));
    let pin = Pin { api: api.clone(), version, cuda: None, packages: of_folder.into_iter().chain(wheels).collect() };
    pin.validate_names().with_context(|| format!("cannot pin {pin}"))?;
    let rules = inputs.rules_of(api)?;
    if pin.is_of_wheels() {
        check_wheels_version(rules, &pin)?;
    }

    parse::require_libclang()?;
    inputs.fetch()?;
    let (pin, release) = match pin.is_of_wheels() {
        true => read(&inputs, rules, &pin)?,
        false => {
            inputs.cache.with_for_now(&pin.packages[0], || read(&inputs, rules, &with_the_newest(&inputs, &pin)?))?
        }
    };
    let mut named = options.wheels.iter();
    if let Some(unused) = named.find(|&wheel| pin.packages.iter().all(|package| package.requirement != *wheel)) {
        anyhow::bail!("{pin} uses no file of {unused}. Leave it out");
    }
    inputs.cache.fetch(&Vec::from_iter(&pin.packages))?;

    let mut releases = reading::releases(&inputs, rules)?;
    releases.insert(releases.partition_point(|other| other.version < version), release);
    let before = RecordFile::read(&project.root, api)?.offered;
    let generated =
        regen::generate(&inputs, [(rules, releases)], false).with_context(|| format!("cannot pin {pin}"))?;
    let mut files = generated.files;
    files.insert(PINS.into(), inputs.pins.text_with(&pin)?);
    checkout.write(&files)?;
    let news = generated.surfaces[&rules.module].lacking_in(&before).filter_map(|(item, mut facts)| {
        // Which modules have an item follows from the rest.
        facts.retain(|fact| !fact.starts_with("from v") && !fact.starts_with("in v"));
        let mark = if before.facts(item).is_some() { '~' } else { '+' };
        (!facts.is_empty()).then(|| format!("{mark} {item}: {}", facts.join(", ")))
    });
    let lacking = pin.packages.iter().skip(1).filter(|_| !pin.is_of_wheels()).flat_map(|package| {
        package.sha256.keys().map(move |file| format!("The folder lacks {file}, which comes from {package}."))
    });
    let news: Vec<_> = news.collect();
    let summary = format!("{pin}, which adds {}", in_numbers(&news));
    let unexplained = (!generated.unexplained.is_empty()).then(|| {
        format!("These have no sentence in headers/reference/{api}/ yet: {}.", generated.unexplained.join(", "))
    });
    Ok(Pinned { lines: lacking.chain(news).chain(unexplained).collect(), summary })
}

fn in_numbers(news: &[String]) -> String {
    let new = news.iter().filter(|line| line.starts_with('+')).count();
    let items = |count: usize| format!("{count} item{}", if count == 1 { "" } else { "s" });
    match (new, news.len() - new) {
        (0, 0) => "nothing".into(),
        (new, 0) => items(new),
        (new, changed) => format!("{} and changes {changed}", items(new)),
    }
}

/// The release, and its pin with the hashes of the files that were read and with only the packages that have one.
fn read(inputs: &Inputs, rules: &Rules, pin: &Pin) -> Result<(Pin, Release)> {
    inputs.cache.fetch(&Vec::from_iter(&pin.packages))?;
    inputs.check_files(rules, &[inputs.pins.of(&pin.api), vec![pin]].concat())?;
    let release = reading::release(inputs, rules, pin)?;
    let mut pin = inputs.hashed(pin, &release.sources)?;
    pin.packages.retain(|package| !package.sha256.is_empty());
    Ok((pin, release))
}

/// All of a folder's headers. Its source is the tag or commit of a checkout, and never a path.
fn package_of(inputs: &mut Inputs, folder: &Path) -> Result<Package> {
    let (sha256, sh) = (inputs.cache.offered.add(&inputs.project, folder)?, Shell::new()?);
    let describe = cmd!(sh, "git -C {folder} describe --tags --always --dirty").ignore_stderr();
    let commit = folder.join(".git").exists().then(|| describe.read().ok()).flatten();
    let source = commit.map_or("a folder".into(), |commit| format!("a checkout at {commit}"));
    Ok(Package { source: Some(source), sha256, ..Package::default() })
}

/// A folder's pin with the packages of the API's newest pin behind its own, and with its CUDA major.
fn with_the_newest(inputs: &Inputs, pin: &Pin) -> Result<Pin> {
    let (newest, mut pin) = (inputs.pins.of(&pin.api).pop(), pin.clone());
    if inputs.rules_of(&pin.api)?.pins_libraries() {
        let header = std::fs::read(inputs.cache.include(&pin.packages[0])?.join("cuda.h")).unwrap_or_default();
        let (header, pattern) = (String::from_utf8_lossy(&header), Regex::new(r"#define\s+CUDA_VERSION\s+(\d+)\d{3}")?);
        let of_header = pattern.captures(&header).and_then(|found| found[1].parse().ok());
        pin.cuda = of_header.or(newest.map(|newest| inputs.cuda_of(newest)));
    }
    for package in newest.iter().flat_map(|newest| &newest.packages) {
        let identity = |package: &Package| (package.name(), package.is_for_windows());
        if !package.is_wheel() || pin.packages.iter().all(|named| identity(named) != identity(package)) {
            pin.packages.push(package.clone());
        }
    }
    Ok(pin)
}

/// Where no macro gives the headers' version, the first wheel's has to.
fn check_wheels_version(rules: &Rules, pin: &Pin) -> Result<()> {
    let (name, found) = pin.packages[0].name_and_version()?;
    let macro_tells = rules.version_macro.is_some() && rules.version_steps.is_some();
    ensure!(
        macro_tells || !rules.has_releases() || format!("{found}.").starts_with(&format!("{}.", pin.version)),
        "{name} {found} is not of the release {}. Name the wheel that has the main header first",
        pin.version
    );
    Ok(())
}

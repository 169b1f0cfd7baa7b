//! The contents of headers/, and the cache that goes with them.

use crate::config::{Need, PINS, Package, Pin, Pins, Rules};
use crate::fetch::{self, Cache, SITE_PACKAGES};
use crate::model::Release;
use crate::{parse, special};
use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use xtask::project::Project;

pub struct Inputs {
    pub project: Project,
    pub pins: Pins,
    /// Of each API that has a pin, by name.
    pub rules: Vec<Rules>,
    pub cache: Cache,
    /// The APIs to work on. None means all.
    names: Vec<String>,
}

impl Inputs {
    pub fn read(project: &Project) -> Result<Self> {
        let pins = Pins::read(&project.headers())?;
        let mut inputs = Self {
            project: project.clone(),
            pins,
            rules: Vec::new(),
            cache: Cache::new(&project.cache),
            names: Vec::new(),
        };
        for api in inputs.pins.clone().apis() {
            ensure!(
                inputs.has_rules(api),
                "headers/pins.toml pins a release of {api:?}, and there is no headers/{api}.toml. Correct the name"
            );
            inputs.add_rules(api)?;
        }
        Ok(inputs)
    }

    fn has_rules(&self, api: &str) -> bool {
        api != "pins" && self.project.headers().join(format!("{api}.toml")).is_file()
    }

    /// Reads an API's rules, whether or not it has a pin.
    pub fn add_rules(&mut self, api: &str) -> Result<()> {
        if self.rules.iter().any(|rules| rules.api == api) {
            return Ok(());
        }
        ensure!(self.has_rules(api), "{}. To add it, first write headers/{api}.toml", self.no_such_api(api));
        let rules = Rules::read(&self.project, api)?;
        if let Some(other) = self.rules.iter().find(|other| other.module == rules.module) {
            anyhow::bail!("module = {:?} is in both {} and {}", rules.module, other.file(), rules.file());
        }
        for other in rules.library.iter().flat_map(|library| library.other_libraries()) {
            ensure!(self.has_rules(other), "needs or foresees in {} names {other:?}, which has no rules", rules.file());
        }
        self.rules.insert(self.rules.partition_point(|other| other.api < rules.api), rules);
        ensure!(!self.leads_to(api, api), "by the needs in headers/{api}.toml, it needs itself");
        Ok(())
    }

    /// Whether one library needs another, directly or not. The search's planner relies on there being no circle.
    fn leads_to(&self, from: &str, to: &str) -> bool {
        let library = self.rules_of(from).ok().and_then(|rules| rules.library.as_ref());
        library.iter().flat_map(|library| &library.needs).any(|need| match need {
            Need::Library { library, .. } => library == to || self.leads_to(library, to),
            Need::Part { .. } => false,
        })
    }

    fn no_such_api(&self, api: &str) -> String {
        format!("there is no API named {api:?}. The APIs are {}", Vec::from_iter(self.pins.apis()).join(", "))
    }

    /// Narrows the work to these APIs, if there are any.
    pub fn only(mut self, names: &[String]) -> Result<Self> {
        names.iter().try_for_each(|name| self.rules_of(name).map(drop))?;
        self.names = names.to_vec();
        Ok(self)
    }

    /// The APIs that the user named.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    pub fn is_chosen(&self, api: &str) -> bool {
        self.names.is_empty() || self.names.iter().any(|name| name == api)
    }

    pub fn chosen(&self) -> Vec<&Rules> {
        self.rules.iter().filter(|rules| self.is_chosen(&rules.api)).collect()
    }

    /// The chosen APIs that have a public module.
    pub fn public(&self) -> Vec<&Rules> {
        self.chosen().into_iter().filter(|rules| rules.library.is_some()).collect()
    }

    /// Cargo's flags for a build of the chosen APIs. Every step takes the same, so that the crate is compiled once.
    pub fn feature_flags(&self) -> Vec<String> {
        if self.names.is_empty() {
            return vec!["--all-features".into()];
        }
        let features = self.chosen().into_iter().flat_map(Rules::features).collect::<Vec<_>>().join(",");
        vec!["--no-default-features".into(), format!("--features=abi-check,log,{features}")]
    }

    pub fn rules_of(&self, api: &str) -> Result<&Rules> {
        self.rules.iter().find(|rules| rules.api == api).with_context(|| self.no_such_api(api))
    }

    /// An API's newest pin for one CUDA major.
    pub fn newest_for(&self, api: &str, major: u32) -> Result<&Pin> {
        let library = self.rules_of(api)?.library.as_ref();
        let cuda =
            |pin: &Pin| library.and_then(|library| library.pinned_file(pin)?.cuda()).unwrap_or(pin.version.major);
        let newest = self.pins.of(api).into_iter().rfind(|pin| cuda(pin) == major);
        newest.with_context(|| format!("{api} has no pin for CUDA {major}"))
    }

    pub fn fetch(&self) -> Result<()> {
        let pins = self.chosen().into_iter().flat_map(|rules| self.pins.of(&rules.api));
        self.cache.fetch(&pins.flat_map(|pin| &pin.packages).collect::<Vec<_>>())
    }

    /// The folders to search for a release's headers, ours last.
    pub fn includes(&self, pin: &Pin) -> Result<Vec<std::path::PathBuf>> {
        Ok([self.cache.includes(pin)?, self.project.own_includes().into()].concat())
    }

    /// The releases of each chosen API.
    pub fn all_releases(&self) -> Result<Vec<Vec<Release>>> {
        all_or_every_error(self.chosen().into_par_iter().map(|rules| self.releases(rules)).collect())
    }

    /// Every pinned release of an API, oldest first.
    pub fn releases(&self, rules: &Rules) -> Result<Vec<Release>> {
        let pins = self.pins.of(&rules.api);
        eprintln!("Reading {} ({} pinned)", rules.api, pins.len());
        all_or_every_error(pins.into_par_iter().map(|pin| self.release(rules, pin)).collect())
    }

    /// What one pin's headers declare, and its library exports.
    pub fn release(&self, rules: &Rules, pin: &Pin) -> Result<Release> {
        let includes = self.includes(pin)?;
        let mut release = parse::release(rules, pin.version, &includes, special::adjust)?;
        special::complete(rules, &includes, &mut release).with_context(|| format!("cannot read {pin}"))?;
        let with_libraries = self.with_libraries(pin)?;
        if let Some(file) = rules.library.as_ref().and_then(|library| library.pinned_file(&with_libraries)) {
            release.cuda = file.cuda().unwrap_or(release.cuda);
            release.exports =
                Some(fetch::exports(&self.cache.package(file.package)?.join(SITE_PACKAGES).join(file.path))?);
        }
        Ok(release)
    }

    /// The pin with every library that its wheels have, whether or not the rules name it.
    pub fn with_libraries(&self, pin: &Pin) -> Result<Pin> {
        let mut pin = pin.clone();
        for package in &mut pin.packages {
            package.libraries = self.cache.contents(package)?.libraries;
        }
        Ok(pin)
    }

    /// Fails if the wheels of these pins contradict what the rules say of the library's files.
    pub fn check_files(&self, rules: &Rules, pins: &[&Pin]) -> Result<()> {
        let Some(library) = rules.library.as_ref().filter(|_| rules.pins_libraries()) else { return Ok(()) };
        let pins = pins.iter().map(|pin| self.with_libraries(pin)).collect::<Result<Vec<_>>>()?;
        let mistakes = library.mistakes(&Vec::from_iter(&pins));
        ensure!(mistakes.is_empty(), "[library] in {} has a mistake:\n  {}", rules.file(), mistakes.join("\n  "));
        Ok(())
    }

    /// The pins, with their hashes, of the releases that use a file which has none. Without `allowed`, that is an error.
    pub fn pins_that_lack_hashes(&self, releases: &[Vec<Release>], allowed: bool) -> Result<Vec<Pin>> {
        let mut lacking = Vec::new();
        let pins = self.chosen().into_iter().flat_map(|rules| self.pins.of(&rules.api));
        for (pin, release) in pins.zip(releases.iter().flatten()) {
            let hashed = self.hashed(pin, release)?;
            let mut unhashed = pin.packages.iter().zip(&hashed.packages).flat_map(|(pinned, needed)| {
                let files = needed.sha256.keys().chain(needed.libraries.keys());
                files.filter(|&file| !pinned.sha256.contains_key(file) && !pinned.libraries.contains_key(file))
            });
            if let Some(file) = unhashed.next() {
                ensure!(
                    allowed,
                    "{pin} uses {file}, which has no hash in {PINS}. `cargo xtask regen --pin-files` adds it"
                );
                lacking.push(hashed.clone());
            }
        }
        Ok(lacking)
    }

    /// The pin with a hash for each header that the release read, and for each library that tests run.
    pub fn hashed(&self, pin: &Pin, release: &Release) -> Result<Pin> {
        let library = self.rules_of(&pin.api)?.library.as_ref();
        let is_ours = |file: &str| library.is_some_and(|library| library.owns(file.rsplit('/').next().unwrap_or(file)));
        let mut packages = Vec::new();
        for package in &pin.packages {
            let (contents, folder) = (self.cache.contents(package)?, self.cache.package(package)?.join("include"));
            let read = release.sources.iter().filter_map(|source| source.strip_prefix(&folder).ok());
            let read: BTreeSet<_> = read.map(|file| file.to_string_lossy().replace('\\', "/")).collect();
            let sha256: BTreeMap<_, _> = contents.headers.into_iter().filter(|(file, _)| read.contains(file)).collect();
            fetch::verify(&sha256, &folder).with_context(|| self.cache.damaged(package))?;
            ensure!(sha256.len() == read.len(), "{}: it has a file too many", self.cache.damaged(package));
            ensure!(!sha256.is_empty(), "{pin} uses no file of {}. Leave it out", package.requirement);
            let libraries = contents.libraries.into_iter().filter(|(file, _)| is_ours(file)).collect();
            packages.push(Package {
                requirement: package.requirement.clone(),
                megabytes: contents.megabytes,
                sha256,
                libraries,
            });
        }
        Ok(Pin { packages, ..pin.clone() })
    }
}

/// A problem that many releases share is reported for the first.
fn all_or_every_error<T>(results: Vec<Result<T>>) -> Result<Vec<T>> {
    let mut seen = BTreeSet::new();
    let errors = results.iter().filter_map(|result| result.as_ref().err());
    let errors: Vec<_> =
        errors.filter(|error| seen.insert(error.root_cause().to_string())).map(|error| format!("{error:#}")).collect();
    ensure!(errors.is_empty(), "{}", errors.join("\n"));
    results.into_iter().collect()
}

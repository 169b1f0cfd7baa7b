//! The contents of headers/, and the cache that goes with them.

use crate::config::{self, Package, Pin, Pins, Rules};
use crate::fetch::{self, Cache};
use anyhow::{Context, Result, ensure};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use xtask::project::Project;

pub const TABLE: &str = "src/toolkit/search/libraries.rs";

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
        self.rules.insert(self.rules.partition_point(|other| other.api < rules.api), rules);
        Ok(())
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

    /// The chosen APIs whose items users see.
    pub fn public(&self) -> Vec<&Rules> {
        self.chosen().into_iter().filter(|rules| rules.is_public()).collect()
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

    /// The CUDA major that a pin belongs to, which need not be its own.
    pub fn cuda_of(&self, pin: &Pin) -> u32 {
        pin.cuda.or_else(|| self.rules_of(&pin.api).ok()?.pinned_file(pin)?.cuda()).unwrap_or(pin.version.major)
    }

    /// An API's newest pin of wheels for one CUDA major.
    pub fn newest_for(&self, api: &str, major: u32) -> Result<&Pin> {
        let newest = self.pins.of_wheels(api).into_iter().rfind(|pin| self.cuda_of(pin) == major);
        newest.with_context(|| format!("{api} has no pin for CUDA {major}"))
    }

    /// Those of every pin of the chosen APIs.
    pub fn packages(&self) -> Vec<&Package> {
        self.chosen().into_iter().flat_map(|rules| self.pins.of(&rules.api)).flat_map(|pin| &pin.packages).collect()
    }

    pub fn fetch(&self) -> Result<()> {
        self.cache.fetch(&self.packages())
    }

    /// The folders to search for a release's headers, ours last.
    pub fn includes(&self, pin: &Pin) -> Result<Vec<PathBuf>> {
        Ok([self.cache.includes(pin)?, self.project.own_includes().into()].concat())
    }

    /// The pin with every library that its wheels list, whether or not the rules name it.
    pub fn with_libraries(&self, pin: &Pin) -> Result<Pin> {
        let mut pin = pin.clone();
        for package in &mut pin.packages {
            package.libraries = self.cache.contents(package)?.libraries;
        }
        Ok(pin)
    }

    /// Fails if the wheels of these pins contradict the library's row in the crate's table.
    pub fn check_files(&self, rules: &Rules, pins: &[&Pin]) -> Result<()> {
        let Some(row) = rules.row() else { return Ok(()) };
        let pins = pins.iter().filter(|pin| pin.is_of_wheels());
        let pins = pins.map(|pin| self.with_libraries(pin)).collect::<Result<Vec<_>>>()?;
        let mistakes = config::mistakes(rules, row, &Vec::from_iter(&pins));
        ensure!(
            mistakes.is_empty(),
            "the row of {} in {TABLE} has a mistake:\n  {}",
            row.names.title,
            mistakes.join("\n  ")
        );
        Ok(())
    }

    /// The pin with a hash for each of these headers, and for each library that tests run. A package may have none.
    pub fn hashed(&self, pin: &Pin, headers: &[PathBuf]) -> Result<Pin> {
        let library = self.rules_of(&pin.api)?.library.as_ref().filter(|_| pin.is_of_wheels());
        let is_ours = |file: &str| library.is_some_and(|library| library.owns(file.rsplit('/').next().unwrap_or(file)));
        let mut packages = Vec::new();
        for package in &pin.packages {
            let (contents, folder) = (self.cache.contents(package)?, self.cache.include(package)?);
            let read = headers.iter().filter_map(|source| source.strip_prefix(&folder).ok());
            let read: BTreeSet<_> = read.map(|file| file.to_string_lossy().replace('\\', "/")).collect();
            let sha256: BTreeMap<_, _> = contents.headers.into_iter().filter(|(file, _)| read.contains(file)).collect();
            fetch::verify(&sha256, &folder).with_context(|| self.cache.damaged(package))?;
            ensure!(sha256.len() == read.len(), "{}: it has a file too many", self.cache.damaged(package));
            let libraries = contents.libraries.into_iter().filter(|(file, _)| is_ours(file)).collect();
            packages.push(Package { megabytes: contents.megabytes, sha256, libraries, ..package.clone() });
        }
        Ok(Pin { packages, ..pin.clone() })
    }
}

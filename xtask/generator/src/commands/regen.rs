//! `cargo xtask regen`: runs the stages, from the pins to the files.

use crate::checkout::{Checkout, Differences};
use crate::config::{Pin, Rules};
use crate::emit::{self, Files};
use crate::files::files_below;
use crate::inputs::Inputs;
use crate::merge::{self, Api};
use crate::model::Release;
use crate::released::{self, RecordFile, Surface, Topic};
use crate::{parse, special};
use anyhow::{Context, Result, bail, ensure};
use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use xtask::cli::Regen;
use xtask::project::Project;

pub const PINS: &str = "headers/pins.toml";
const TESTS_MANIFEST: &str = "tests/real/Cargo.toml";

pub fn run(project: &Project, options: &Regen) -> Result<()> {
    regenerate(project, options, false)
}

/// The same, and closes every open entry of the record.
pub fn release(project: &Project, apis: &[String]) -> Result<()> {
    regenerate(project, &Regen { apis: apis.to_vec(), ..Regen::default() }, true)
}

fn regenerate(project: &Project, options: &Regen, is_a_release: bool) -> Result<()> {
    let checkout = Checkout::lock(project)?;
    let inputs = Inputs::read(project)?.only(&options.apis)?;
    parse::require_libclang()?;
    inputs.fetch()?;
    for rules in inputs.chosen() {
        inputs.check_files(rules, &inputs.pins.of(&rules.api))?;
    }
    let releases = inputs.all_releases()?;
    let unhashed = pins_that_lack_hashes(&inputs, &releases, options.pin_files)?;
    let mut files = generate(&inputs, inputs.chosen().into_iter().zip(releases), is_a_release)?.files;
    if !unhashed.is_empty() {
        files.insert(PINS.into(), inputs.pins.text_with_hashes_of(&unhashed)?);
    }
    if !options.check {
        let Differences { changed, stale } = checkout.write(&files)?;
        eprintln!("Changed {} of {} generated files, and removed {}", changed.len(), files.len(), stale.len());
        return Ok(());
    }
    let Differences { changed, stale } = checkout.differences(&files);
    let differing: Vec<_> = changed.iter().chain(&stale).map(|path| path.display().to_string()).collect();
    ensure!(
        differing.is_empty(),
        "these files are not what the generator writes. Run `cargo xtask regen`:\n  {}",
        differing.join("\n  ")
    );
    eprintln!("All {} generated files are up to date", files.len());
    Ok(())
}

/// The pins, with their hashes, of the releases that use a file which has none. Without `allowed`, that is an error.
fn pins_that_lack_hashes(inputs: &Inputs, releases: &[Vec<Release>], allowed: bool) -> Result<Vec<Pin>> {
    let mut lacking = Vec::new();
    let pins = inputs.chosen().into_iter().flat_map(|rules| inputs.pins.of(&rules.api));
    for (pin, release) in pins.zip(releases.iter().flatten()) {
        let hashed = inputs.hashed(pin, release)?;
        let mut unhashed = pin.packages.iter().zip(&hashed.packages).flat_map(|(pinned, needed)| {
            let files = needed.sha256.keys().chain(needed.libraries.keys());
            files.filter(|&file| !pinned.sha256.contains_key(file) && !pinned.libraries.contains_key(file))
        });
        if let Some(file) = unhashed.next() {
            ensure!(allowed, "{pin} uses {file}, which has no hash in {PINS}. `cargo xtask regen --pin-files` adds it");
            lacking.push(hashed.clone());
        }
    }
    Ok(lacking)
}

pub struct Generated {
    pub files: Files,
    /// What each module now offers.
    pub surfaces: BTreeMap<String, Surface>,
}

/// The files of these APIs, and those that list them all. It fails if they would break what is released.
pub fn generate<'a>(
    inputs: &'a Inputs,
    apis: impl IntoIterator<Item = (&'a Rules, Vec<Release>)>,
    is_a_release: bool,
) -> Result<Generated> {
    let root = &inputs.project.root;
    for api in RecordFile::apis(root).into_iter().filter(|api| inputs.rules_of(api).is_err()) {
        let RecordFile { path, released, .. } = RecordFile::read(root, &api)?;
        ensure!(released.is_empty(), "{PINS} pins no release of {api}, which {} lists as released", path.display());
    }
    let mut files = emit::lists(&inputs.rules);
    let (mut merged, mut surfaces, mut records) = (Vec::new(), BTreeMap::new(), BTreeMap::new());
    for rules in &inputs.rules {
        let record = RecordFile::read(root, &rules.api)?;
        surfaces.insert(rules.module.clone(), record.offered.clone());
        records.insert(&rules.module, record);
    }
    for (rules, releases) in apis {
        let record = &records[&rules.module];
        let api = merge::api(rules, releases, &record.released.promises())?;
        merge::validate(&api)?;
        let surface = released::of_api(&api)?;
        files.insert(record.path.clone(), record.kept_by(&surface, is_a_release)?);
        files.extend(emit::api(&api, special::parts(&api)?)?);
        let own_root = PathBuf::from(format!("src/{}/mod.rs", rules.module));
        if !root.join(&own_root).exists() {
            files.insert(own_root, emit::first_root(rules));
        }
        for entry in rules.unused() {
            eprintln!("warning: no pinned release needs the entry '{entry}' in {}", rules.file());
        }
        surfaces.insert(rules.module.clone(), surface);
        merged.push(api);
    }
    for api in &merged {
        check_imports(api, &surfaces)?;
        check_own_types(inputs, api, &surfaces)?;
    }
    // The generator's own tests have a folder of headers, and no crate around it.
    let read = |path: &str| fs::read_to_string(root.join(path));
    if let (Ok(manifest), Ok(crate_root)) = (read("Cargo.toml"), read("src/lib.rs")) {
        files.insert("Cargo.toml".into(), emit::crate_manifest(&manifest, &inputs.rules)?);
        files.insert("src/lib.rs".into(), emit::crate_root(&crate_root, &inputs.rules)?);
        files.insert(TESTS_MANIFEST.into(), emit::tests_manifest(&read(TESTS_MANIFEST)?, &inputs.rules)?);
        check_crate(inputs, &records, &mut files, is_a_release)?;
    }
    Ok(Generated { files, surfaces })
}

/// What one module imports, the other must declare in the same way.
fn check_imports(api: &Api, surfaces: &BTreeMap<String, Surface>) -> Result<()> {
    let types = api.types.keys().map(|name| (Topic::Type, name));
    for (topic, name) in types.chain(api.constants.keys().map(|name| (Topic::Constant, name))) {
        let Some(module) = api.imported_from(name) else { continue };
        let ours = surfaces[&api.rules.module].get(topic, name).unwrap_or_default();
        let (file, theirs) = (api.rules.file(), surfaces.get(module).and_then(|surface| surface.get(topic, name)));
        match theirs {
            Some(theirs) => {
                ensure!(theirs == ours, "[imports] in {file}: {name} is `{ours}` here, and `{theirs}` in {module}")
            }
            None => bail!("[imports] in {file}: {module} has no {name}. First pin a release of that API which has it"),
        }
    }
    Ok(())
}

/// A C type is one Rust type, so no two modules may each declare it.
fn check_own_types(inputs: &Inputs, api: &Api, surfaces: &BTreeMap<String, Surface>) -> Result<()> {
    let mut problems = Vec::new();
    for (name, _) in api.own_types() {
        let declares_it = |other: &&Rules| {
            other.api != api.rules.api
                && surfaces[&other.module].get(Topic::Type, name).is_some()
                && !other.imports.has(name)
        };
        problems.extend(inputs.rules.iter().find(declares_it).map(|other| format!("{name} = {:?}", other.module)));
    }
    ensure!(
        problems.is_empty(),
        "other modules have these types already. Add them to [imports] in {}:\n  {}",
        api.rules.file(),
        problems.join("\n  ")
    );
    Ok(())
}

/// Holds the crate, as it would be with `files`, to the record, and adds the record's next text to them.
fn check_crate(
    inputs: &Inputs,
    records: &BTreeMap<&String, RecordFile>,
    files: &mut Files,
    is_a_release: bool,
) -> Result<()> {
    let root = &inputs.project.root;
    let is_source = |path: &PathBuf| {
        ["src", "tests/abi", "tests/generated/probe_builds.rs", "Cargo.toml"].iter().any(|part| path.starts_with(part))
    };
    let mut sources = Files::new();
    for file in ["src", "tests/abi"].into_iter().flat_map(|folder| files_below(&root.join(folder))) {
        if file.extension().is_some_and(|extension| extension == "rs" || extension == "md") {
            let text = fs::read_to_string(&file).with_context(|| format!("cannot read {}", file.display()))?;
            sources.insert(file.strip_prefix(root)?.to_owned(), text);
        }
    }
    sources.extend(files.clone().into_iter().filter(|(path, _)| is_source(path)));

    let record = RecordFile::read(root, "project")?;
    files.insert(record.path.clone(), record.kept_by(&released::of_project(&sources)?, is_a_release)?);
    released::check_in_rustc(&inputs.project, &sources, records)?;
    let unrecorded = Vec::from_iter(released::unrecorded_items(root, &sources)?).join(", ");
    ensure!(
        unrecorded.is_empty(),
        "these are public, so add a line for each to {}/by_hand.rs: {unrecorded}",
        released::FOLDER
    );
    Ok(())
}

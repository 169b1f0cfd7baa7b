//! `cargo xtask regen`: runs the stages, from the pins to the files.

use crate::checkout::{Checkout, Differences};
use crate::emit::{self, Files};
use crate::model::Release;
use crate::released::{self, RecordFile, Surface};
use crate::{merge, parse, reading, special};
use anyhow::{Result, bail, ensure};
use pins::config::{PINS, Pin, Rules, SymbolOrder};
use pins::inputs::Inputs;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use xtask::cli::Regen;
use xtask::folder;
use xtask::project::Project;

const TESTS_MANIFEST: &str = "tests/real/Cargo.toml";

pub fn run(project: &Project, options: &Regen) -> Result<()> {
    regenerate(project, options, false)
}

/// The same, and closes every open entry of the record.
pub fn release(project: &Project, apis: &[String]) -> Result<()> {
    regenerate(project, &Regen { apis: apis.to_vec(), ..Regen::default() }, true)
}

fn regenerate(project: &Project, options: &Regen, is_a_release: bool) -> Result<()> {
    folder::check_for_regen(project, options)?;
    let checkout = Checkout::lock(project)?;
    let mut inputs = Inputs::read(project)?.only(&options.apis)?;
    options.from.iter().try_for_each(|folder| offer(&mut inputs, folder))?;
    parse::require_libclang()?;
    if options.pin_files {
        inputs.cache.fetch_wheels(&inputs.packages())?;
    }
    inputs.fetch()?;
    for rules in inputs.chosen() {
        inputs.check_files(rules, &inputs.pins.of(&rules.api))?;
    }
    let releases = reading::all_releases(&inputs)?;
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

/// A folder of another release would change nothing, which its user would not expect.
fn offer(inputs: &mut Inputs, folder: &Path) -> Result<()> {
    let hashes: BTreeSet<_> = inputs.cache.offered.add(&inputs.project, folder)?.into_values().collect();
    ensure!(
        inputs.packages().iter().flat_map(|package| package.sha256.values()).any(|hash| hashes.contains(hash)),
        "the headers in {} are of a release that is not pinned. To add it, run `cargo xtask pin <api> <release> --from`",
        folder.display()
    );
    Ok(())
}

/// The pins, with their hashes, of the releases that use a file which has none. Without `allowed`, that is an error.
fn pins_that_lack_hashes(inputs: &Inputs, releases: &[Vec<Release>], allowed: bool) -> Result<Vec<Pin>> {
    let mut lacking = Vec::new();
    let pins = inputs.chosen().into_iter().flat_map(|rules| inputs.pins.of(&rules.api));
    for (pin, release) in pins.zip(releases.iter().flatten()) {
        let hashed = inputs.hashed(pin, &release.sources)?;
        if let Some(unused) = hashed.packages.iter().find(|package| package.sha256.is_empty()) {
            bail!("{pin} uses no file of {unused}. Leave it out");
        }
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
    /// The items that should have a sentence of ours, and have none.
    pub unexplained: Vec<String>,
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
        ensure!(
            released.items().next().is_none(),
            "{PINS} pins no release of {api}, which {} lists as released",
            path.display()
        );
    }
    let mut files = emit::lists(&inputs.rules);
    let mut surfaces = BTreeMap::new();
    for rules in &inputs.rules {
        surfaces.insert(rules.module.clone(), RecordFile::read(root, &rules.api)?.offered);
    }
    // Every stage goes on after a problem, so that one run names all the entries that the rules need.
    let (mut merged, mut problems) = (Vec::new(), Vec::new());
    for (rules, releases) in apis {
        let order = SymbolOrder::read(&inputs.project, &rules.api)?;
        let (api, of_merge) = merge::with_problems(rules, releases, &order)?;
        problems.extend(of_merge.into_iter().chain(merge::problems_with_rules(&api)));
        surfaces.insert(rules.module.clone(), released::of_api(&api));
        merged.push(api);
    }
    problems.extend(merged.iter().flat_map(|api| released::problems_with_imports(api, &inputs.rules, &surfaces)));
    ensure!(problems.is_empty(), "the rules need these changes:\n  {}", problems.join("\n  "));

    for api in &merged {
        let rules = api.rules;
        let record = RecordFile::read(root, &rules.api)?;
        files.insert(record.path.clone(), record.kept_by(&surfaces[&rules.module], is_a_release)?);
        files.extend(emit::api(api, special::parts(api)?)?);
        files.extend(SymbolOrder::file(&rules.api, api.symbols().into_keys()));
        files.extend(emit::first_files(rules).into_iter().filter(|(path, _)| !root.join(path).exists()));
        for entry in rules.unused() {
            eprintln!("warning: no pinned release needs the entry '{entry}' in {}", rules.file());
        }
    }
    // The generator's own tests have a folder of headers, and no crate around it.
    let read = |path: &str| fs::read_to_string(root.join(path));
    if let (Ok(manifest), Ok(crate_root)) = (read("Cargo.toml"), read("src/lib.rs")) {
        let manifest = emit::crate_manifest(&manifest, &inputs.rules, &inputs.project.examples())?;
        files.insert("Cargo.toml".into(), manifest);
        files.insert("src/lib.rs".into(), emit::crate_root(&crate_root, &inputs.rules)?);
        files.insert(TESTS_MANIFEST.into(), emit::tests_manifest(&read(TESTS_MANIFEST)?, &inputs.rules)?);
    }
    let unexplained = merged.iter().flat_map(|api| api.unexplained()).cloned().collect();
    Ok(Generated { files, surfaces, unexplained })
}

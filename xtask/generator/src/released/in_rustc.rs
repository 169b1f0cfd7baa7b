//! The part of the record that rustc judges: the hand-written items, and what the macros make of the generated ones.
//!
//! The tools that list a crate's API read rustdoc's JSON, and so cannot see the types that are hidden
//! from rustdoc. A program that uses each item with its type can.

use super::file::{FOLDER, MOST_SHOWN, RecordFile};
use super::surface::{Surface, Topic};
use crate::emit::rust::ident;
use crate::emit::{Files, joined};
use crate::files::{files_below, is_hand_written, make_parent};
use anyhow::{Context, Result, bail};
use regex::Regex;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use xshell::cmd;
use xtask::project::Project;

const FILE: &str = "by_hand.rs";

/// Runs the record as a program, against a copy of the crate that has these sources. `records` are by module.
pub fn check_in_rustc(project: &Project, sources: &Files, records: &BTreeMap<&String, RecordFile>) -> Result<()> {
    let (mut program, mut assertions) = (read(&project.root)?, String::new());
    for (module, record) in records.iter().filter(|(module, record)| record.released.get(Topic::Path, module).is_some())
    {
        program += &uses_of(module, &record.released);
        assertions += &defaults_of(module, &record.released);
    }
    program += &format!("fn main() {{\n{assertions}}}\n");
    let mut files = sources.clone();
    files.insert("Cargo.toml".into(), library_alone(&sources[Path::new("Cargo.toml")])?);
    files.insert("examples/released.rs".into(), program.clone());
    let copy = project.scratch("released");
    mirror(&files, &copy).with_context(|| format!("cannot write in {}", copy.display()))?;
    fs::copy(project.root.join("Cargo.lock"), copy.join("Cargo.lock")).context("cannot copy Cargo.lock")?;

    let sh = Project::at(&copy).shell()?;
    let run =
        cmd!(sh, "cargo run --quiet --all-features --message-format=short --example=released --target-dir=target");
    let output = run.ignore_status().output()?;
    if output.status.success() {
        return Ok(());
    }
    let (errors, lines) = (String::from_utf8_lossy(&output.stderr), Vec::from_iter(program.lines()));
    let blamed = errors.lines().filter_map(|error| {
        let (number, _) = error.split_once("examples/released.rs:")?.1.split_once(':')?;
        let entry = lines.get(number.parse::<usize>().ok()? - 1)?.trim();
        Some(format!("{entry}\n    {}", error.split_once(": error").map_or("it is not true", |(_, why)| why)))
    });
    let blamed: Vec<_> = blamed.take(MOST_SHOWN).collect();
    if blamed.is_empty() {
        bail!(
            "the crate would not compile:\n{}",
            errors.lines().filter(|line| !line.contains("warning: ")).take(MOST_SHOWN).collect::<Vec<_>>().join("\n")
        );
    }
    bail!("this would remove or alter what {FOLDER} lists as released:\n  {}", blamed.join("\n  "))
}

/// A line for each generated item that a macro could hide, move or renumber.
fn uses_of(module: &str, released: &Surface) -> String {
    let (root, mut lines) = (format!("gpu_ffi::{module}"), String::new());
    for (symbol, number) in released.all(Topic::Number) {
        lines += &format!("const _: [(); {number}] = [(); {root}::Symbol::{symbol} as usize];\n");
    }
    // Only an extension's function is a symbol with no number.
    let is_extension =
        |name| released.get(Topic::Symbol, name).is_some() && released.get(Topic::Number, name).is_none();
    for (name, export) in
        [Topic::Constant, Topic::Function, Topic::Pointer].into_iter().flat_map(|topic| released.all(topic))
    {
        lines += &match is_extension(name) && name == export {
            true => format!("const _: usize = std::mem::offset_of!({root}::Extensions, {name});\n"),
            false => format!("use {root}::{name} as _;\n"),
        };
    }
    let members = |topic| released.all(topic).filter_map(|(name, _)| name.split_once('.'));
    for (record, field) in members(Topic::Field) {
        lines += &format!("const _: usize = std::mem::offset_of!({root}::{record}, {});\n", ident(field));
    }
    for (record, member) in members(Topic::Accessor) {
        lines +=
            &format!("const _: () = {{ ({root}::{record}::{}, {root}::{record}::{member}_mut); }};\n", ident(member));
    }
    for complete in released.all(Topic::Type).filter_map(|(name, _)| name.strip_suffix(" has no hidden field")) {
        let fields = members(Topic::Field).filter(|(record, _)| *record == complete);
        let fields = joined(fields.map(|(_, field)| format!("{}: _", ident(field))));
        lines += &format!("const _: fn({root}::{complete}) = |{root}::{complete} {{ {fields} }}| ();\n");
    }
    lines
}

/// A line for each struct whose `Default` is not all zeroes.
fn defaults_of(module: &str, released: &Surface) -> String {
    let defaults = released.all(Topic::Default).filter(|(_, value)| *value != "zeroes").map(|(record, value)| {
        let value = value.replace("Self", record);
        format!("{{ use gpu_ffi::{module}::*; assert!(format!(\"{{:?}}\", {record}::default()) == format!(\"{{:?}}\", {value})) }}\n")
    });
    defaults.collect()
}

/// The manifest without its examples, tests, test dependencies, profiles and workspace members.
fn library_alone(manifest: &str) -> Result<String> {
    let mut manifest: toml::Table = manifest.parse()?;
    manifest.retain(|key, _| !["example", "test", "dev-dependencies", "profile"].contains(&key));
    manifest.insert("workspace".into(), toml::Table::new().into());
    Ok(manifest.to_string())
}

/// Leaves alone what is the same, so that cargo has nothing to do.
fn mirror(files: &Files, folder: &Path) -> Result<()> {
    for file in files_below(&folder.join("src")) {
        if !files.contains_key(file.strip_prefix(folder)?) {
            fs::remove_file(file)?;
        }
    }
    for (path, text) in files.iter().map(|(path, text)| (folder.join(path), text)) {
        if fs::read_to_string(&path).ok().as_ref() != Some(text) {
            make_parent(&path)?;
            fs::write(path, text)?;
        }
    }
    Ok(())
}

/// The public names in hand-written files that the record does not mention. The lints forbid
/// `unreachable_pub`, so every plain `pub` is one that users see.
pub fn unrecorded_items(root: &Path, sources: &Files) -> Result<BTreeSet<String>> {
    let record = read(root)?;
    let words: BTreeSet<_> = Regex::new(r"\w+")?.find_iter(&record).map(|word| word.as_str()).collect();
    let public = Regex::new(r"\bpub (?:(?:const|unsafe) )*(?:fn|struct|enum|union|const|static|type|trait|mod) (\w+)")?;
    // The first lists the APIs' modules, which have records of their own. Only rustdoc sees the second.
    let is_exempt = |path: &Path| path.ends_with("src/lib.rs") || path.ends_with("src/manual.rs");
    let by_hand =
        sources.iter().filter(|(path, _)| path.starts_with("src") && is_hand_written(path) && !is_exempt(path));
    let names = by_hand.flat_map(|(_, text)| public.captures_iter(text)).map(|found| found[1].to_owned());
    Ok(names.filter(|name| !words.contains(name.as_str()) && name != "fn").collect())
}

fn read(root: &Path) -> Result<String> {
    fs::read_to_string(root.join(FOLDER).join(FILE)).with_context(|| format!("cannot read {FOLDER}/{FILE}"))
}

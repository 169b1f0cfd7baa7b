//! The headers in a folder that `--from` names: a checkout of Khronos's, a toolkit or its `include`, or a loose drop.

use crate::cli::{Pin, Regen};
use crate::project::Project;
use anyhow::{Context, Result, ensure};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use toml::{Table, Value};
use walkdir::WalkDir;

/// Each header's file, by the path that an `#include` gives.
pub fn headers_in(project: &Project, folder: &Path) -> Result<BTreeMap<String, PathBuf>> {
    let real = folder.canonicalize().with_context(|| format!("cannot open the folder {}", folder.display()))?;
    ensure!(real.is_dir(), "{} is a file, and --from takes a folder", folder.display());
    // A compiler's own headers and the C library's would hide our stand-ins, and so make the result the machine's.
    let is_ours = |name: &str| project.own_includes().iter().any(|ours| ours.join(name).is_file());
    let entries = WalkDir::new(&real).follow_links(true).sort_by_file_name().into_iter();
    let entries = entries.filter_entry(|entry| entry.file_name() != ".git" && entry.file_name() != "clang").flatten();
    let mut files: Vec<_> = entries.filter(|entry| entry.file_type().is_file() && is_header(entry.path())).collect();
    // Of two files with one name, the one nearer the top counts.
    files.sort_by_key(walkdir::DirEntry::depth);
    let mut headers = BTreeMap::new();
    for file in &files {
        let parts: Vec<_> = file.path().iter().map(|part| part.to_string_lossy()).collect();
        let top = parts.len() - file.depth();
        let starts = match parts[top - 1..].iter().position(|part| part == "include") {
            Some(include) => vec![top + include],
            // The folder's own name may be part of the path, as in CL/cl.h.
            None => vec![top, top - 1],
        };
        for name in starts.into_iter().map(|start| parts[start..].join("/")).filter(|name| !is_ours(name)) {
            headers.entry(name).or_insert_with(|| file.path().to_owned());
        }
    }
    ensure!(!headers.is_empty(), "the folder {} has no header", folder.display());
    Ok(headers)
}

fn is_header(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension == "h" || extension == "hpp")
}

/// The folder must have the API's main header. A mistake in the rules is for the generator to explain.
pub fn check_for_pin(project: &Project, Pin { api, from, .. }: &Pin) -> Result<()> {
    let Some(folder) = from else { return Ok(()) };
    let (headers, rules) = (headers_in(project, folder)?, table_in(project, api));
    let Some(main) = rules.get("headers").and_then(|headers| headers.get(0)?.as_str()) else { return Ok(()) };
    ensure!(headers.contains_key(main), "{} has no {main}, so it does not hold the headers of {api}", folder.display());
    Ok(())
}

/// Each folder must have a file by the name of a pinned one.
pub fn check_for_regen(project: &Project, Regen { apis, from, .. }: &Regen) -> Result<()> {
    for folder in from {
        let (headers, pins) = (headers_in(project, folder)?, Value::Table(table_in(project, "pins")));
        let list = |of: &Value, key: &str| of.get(key).and_then(Value::as_array).cloned().unwrap_or_default();
        let mut releases = list(&pins, "release");
        releases.retain(|pin| apis.is_empty() || apis.iter().any(|api| pin.get("api") == Some(&api.as_str().into())));
        let packages: Vec<_> = releases.iter().flat_map(|release| list(release, "package")).collect();
        let mut pinned = packages.iter().filter_map(|package| package.get("sha256")?.as_table()).flat_map(Table::keys);
        ensure!(
            packages.is_empty() || pinned.any(|name| headers.contains_key(name)),
            "{} has none of the headers of {}",
            folder.display(),
            if apis.is_empty() { "any API".into() } else { apis.join(" or ") }
        );
    }
    Ok(())
}

fn table_in(project: &Project, name: &str) -> Table {
    let text = std::fs::read_to_string(project.headers().join(format!("{name}.toml"))).unwrap_or_default();
    text.parse().unwrap_or_default()
}

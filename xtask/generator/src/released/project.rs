//! The surface that belongs to no API: features, variables and commands.

use super::surface::{Surface, Topic};
use crate::emit::Files;
use anyhow::{Context, Result};
use clap::CommandFactory;
use regex::Regex;
use std::path::Path;
use xtask::cli::Cli;

pub fn of_project(sources: &Files) -> Result<Surface> {
    let mut surface = Surface::default();
    features(&sources[Path::new("Cargo.toml")], &mut surface)?;
    variables(sources, &mut surface)?;
    commands(&mut surface);
    Ok(surface)
}

fn features(manifest: &str, surface: &mut Surface) -> Result<()> {
    let manifest: toml::Table = manifest.parse().context("Cargo.toml has a mistake")?;
    for (feature, enabled) in manifest.get("features").and_then(toml::Value::as_table).into_iter().flatten() {
        surface.add(Topic::Feature, feature, "");
        let enabled = enabled.as_array().into_iter().flatten().filter_map(toml::Value::as_str);
        for other in enabled.filter(|other| !other.starts_with("dep:")) {
            surface.add(Topic::Feature, format!("{feature} enables {other}"), "");
        }
    }
    Ok(())
}

/// The variables that the crate and its probe read: ours wherever they stand, and any that a search names.
fn variables(sources: &Files, surface: &mut Surface) -> Result<()> {
    let literal = Regex::new("\"([A-Z][A-Z0-9_]{3,})\"")?;
    for (path, text) in sources {
        let is_a_search =
            path.starts_with("src/loader") || path.starts_with("src/toolkit") || path.ends_with("search.rs");
        for found in literal.captures_iter(text) {
            let is_ours = found[1].starts_with("GPU_FFI_");
            if (is_ours || is_a_search) && !found[1].starts_with("GPU_FFI_TEST_") {
                surface.add(Topic::Variable, &found[1], "");
            }
        }
    }
    Ok(())
}

fn commands(surface: &mut Surface) {
    let cli = Cli::command();
    for flag in cli.get_arguments().filter_map(|argument| argument.get_long()) {
        surface.add(Topic::Command, format!("--{flag}"), "");
    }
    for command in cli.get_subcommands() {
        let name = command.get_name();
        // A new argument that is required would break every earlier use.
        let required = command.get_arguments().filter(|argument| argument.is_required_set());
        surface.add(
            Topic::Command,
            name,
            required.map(|argument| format!("<{}>", argument.get_id())).collect::<String>(),
        );
        for argument in command.get_arguments().filter(|argument| !argument.is_required_set()) {
            let spelling = argument.get_long().map_or(format!("[{}]", argument.get_id()), |long| format!("--{long}"));
            surface.add(Topic::Command, format!("{name} {spelling}"), "");
        }
    }
}

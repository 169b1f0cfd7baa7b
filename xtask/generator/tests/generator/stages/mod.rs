//! The generator's stages, on small headers of our own.

mod fetch;
mod majors;
mod merge;
mod parse;
mod pins;

use crate::{RULES, assert_has, assert_stops};
use ::pins::config::{Rules, SymbolOrder};
use anyhow::Result;
use generator::emit::{self, Files};
use generator::merge::Bindings;
use generator::model::{Release, Version};
use generator::special;
use std::fs;
use xtask::project::Project;

fn rules(more: &str) -> Rules {
    Rules::parse("toy", &format!("{RULES}{more}")).unwrap()
}

/// Reads each header as a release: 1.0, 2.0 and so on.
fn releases(rules: &Rules, headers: &[&str]) -> Result<Vec<Release>> {
    let read = |(header, major): (&&str, u32)| {
        let folder = tempfile::tempdir()?;
        fs::write(folder.path().join("toy.h"), header)?;
        let includes = [&[folder.path().to_owned()][..], &Project::current().own_includes()].concat();
        let mut release =
            generator::parse::release(rules, Version { major, minor: 0, update: 0 }, &includes, special::adjust)?;
        special::complete(rules, &includes, &mut release).map(|()| release)
    };
    headers.iter().zip(1..).map(read).collect()
}

fn merged<'a>(rules: &'a Rules, headers: &[&str]) -> Result<Bindings<'a>> {
    generator::merge::api(rules, releases(rules, headers)?, &SymbolOrder::default())
}

fn files(api: &Bindings) -> Result<Files> {
    let problems = generator::merge::problems_with_rules(api);
    let is_about_answers = |problem: &&String| problem.contains("[absent]");
    // The toy's rules name an entry point and statuses that most of these headers do not have.
    let problems: Vec<_> = problems.iter().filter(is_about_answers).cloned().collect();
    anyhow::ensure!(problems.is_empty(), problems.join("\n"));
    emit::api(api, special::parts(api)?)
}

/// All that is generated for users, with one space wherever it has several or a line break.
fn generate(more_rules: &str, headers: &[&str]) -> Result<String> {
    let files = files(&merged(&rules(more_rules), headers)?)?;
    let sources = files.iter().filter(|(path, _)| path.starts_with("src"));
    Ok(sources.flat_map(|(_, text)| text.split_whitespace()).collect::<Vec<_>>().join(" "))
}

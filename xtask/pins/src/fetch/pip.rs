//! Runs pip, with the user's package index and none of their rules for installing.

use crate::config::Package;
use anyhow::{Context, Result, bail};
use std::path::{Path, PathBuf};
use xshell::{Cmd, Shell};
use xtask::install::works;

/// A wheel's tag names the oldest glibc that it runs on, and we take any up to 2.60.
const NEWEST_GLIBC: u32 = 60;

/// Whose wheels to take. A pin's are those of x86-64 Linux, unless its package says otherwise.
#[derive(Clone, Copy, PartialEq)]
pub enum Platform {
    Linux,
    ArmLinux,
    Windows,
}

#[derive(Clone)]
pub struct Pip {
    /// Commands to try.
    pub commands: Vec<String>,
    /// More arguments for `pip download`.
    pub options: Vec<String>,
    pub platform: Platform,
}

impl Default for Pip {
    fn default() -> Self {
        let commands = ["python3 -m pip", "python -m pip", "pip3", "pip"];
        Self { commands: commands.map(String::from).into(), options: Vec::new(), platform: Platform::Linux }
    }
}

impl Pip {
    pub fn find(&self) -> Result<&str> {
        let sh = Shell::new()?;
        let found = self.commands.iter().find(|pip| works(unconstrained(&sh, pip).arg("--version")));
        found.map(String::as_str).context(
            "pip was not found, and the pinned headers come in wheels. \
             Install Python with pip (on Debian: apt-get install python3-pip)",
        )
    }

    /// Saves one wheel in an empty folder.
    pub fn download(&self, pip: &str, package: &Package, folder: &Path) -> Result<PathBuf> {
        let (sh, (name, version)) = (Shell::new()?, package.name_and_version()?);
        let requirement = &format!("{name}=={version}");
        let platform = if package.is_for_windows() { Platform::Windows } else { self.platform };
        let download =
            Self { platform, ..self.clone() }.for_wheels(&sh, pip, &["download", "--no-deps", "--no-cache-dir"]);
        let answer = download.arg("--dest").arg(folder).arg(requirement).ignore_status().output()?;
        if !answer.status.success() {
            let said = String::from_utf8_lossy(&answer.stderr);
            let advice = if said.contains("No matching distribution") && !said.contains("Retrying") {
                "Check the name and version: pip's index has no such wheel for that system."
            } else {
                "Check the network and the free disk space, then run the command again."
            };
            bail!("pip could not download {requirement}. {advice} pip said:\n{}", said.trim());
        }
        Ok(folder.read_dir()?.next().with_context(|| format!("pip saved no wheel for {requirement}"))??.path())
    }

    /// The versions that have a wheel, newest first.
    pub fn versions(&self, pip: &str, name: &str) -> Result<Vec<String>> {
        let sh = Shell::new()?;
        let said = self.for_wheels(&sh, pip, &["index", "versions"]).arg(name).ignore_status().output()?;
        let text = String::from_utf8_lossy(&said.stdout);
        let versions = text.lines().find_map(|line| line.strip_prefix("Available versions: "));
        versions.map(|versions| versions.split(", ").map(String::from).collect()).with_context(|| {
            format!("pip could not list the versions of {name}:\n{}", String::from_utf8_lossy(&said.stderr).trim())
        })
    }

    fn for_wheels<'a>(&self, sh: &'a Shell, pip: &str, command: &[&str]) -> Cmd<'a> {
        let tags = ["1", "2010", "2014"]
            .map(String::from)
            .into_iter()
            .chain((5..=NEWEST_GLIBC).map(|minor| format!("_2_{minor}")));
        let platforms: Vec<_> = match self.platform {
            Platform::Linux => tags.map(|tag| format!("manylinux{tag}_x86_64")).collect(),
            Platform::ArmLinux => tags.map(|tag| format!("manylinux{tag}_aarch64")).collect(),
            Platform::Windows => vec!["win_amd64".into()],
        };
        unconstrained(sh, pip)
            .args(command)
            .args(["--only-binary=:all:", "--disable-pip-version-check"])
            .args(platforms.iter().map(|platform| format!("--platform={platform}")))
            .args(&self.options)
    }
}

/// A pip command that is free of the settings that guard a user's Python, which we never change.
pub fn unconstrained<'a>(sh: &'a Shell, pip: &str) -> Cmd<'a> {
    let mut words = pip.split(' ');
    let pip = sh.cmd(words.next().unwrap_or_default()).args(words);
    // A variable outranks pip's configuration files, unless it is empty.
    let no_file = if cfg!(windows) { "NUL" } else { "/dev/null" };
    let switches = ["PIP_REQUIRE_VIRTUALENV", "PIP_REQUIRE_VENV", "PIP_REQUIRE_HASHES", "PIP_USER"];
    pip.envs(["PIP_CONSTRAINT", "PIP_REQUIREMENT"].map(|name| (name, no_file)))
        .envs(switches.map(|name| (name, "false")))
}

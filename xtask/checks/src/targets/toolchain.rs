//! A standard library for each target: rustup's, or one built from conda-forge's rust-src.

use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use xshell::{Cmd, Shell, cmd};
use xtask::install::works;
use xtask::project::Project;

pub struct Toolchain<'a> {
    pub sh: &'a Shell,
    /// The standard library's source, if rustup cannot add the targets.
    source: Option<PathBuf>,
}

impl<'a> Toolchain<'a> {
    pub fn with(project: &Project, sh: &'a Shell, triples: &[&str]) -> Result<Self> {
        let is_missing = |triple: &&&str| {
            let folder = cmd!(sh, "rustc --print target-libdir --target {triple}").read();
            !folder.is_ok_and(|folder| Path::new(&folder).is_dir())
        };
        let missing: Vec<_> = triples.iter().filter(is_missing).collect();
        if missing.is_empty() {
            return Ok(Self { sh, source: None });
        }
        let add = cmd!(sh, "rustup target add {missing...}");
        println!("Installing Rust's targets: {add}");
        if works(add) {
            return Ok(Self { sh, source: None });
        }
        let version =
            cmd!(sh, "rustc --version").read()?.split(' ').nth(1).context("rustc gave no version")?.to_owned();
        let prefix = project.scratch("rust-src").join(&version);
        let source = prefix.join("lib/rustlib/src/rust/library");
        if !source.is_dir() {
            println!(
                "rustup cannot add them. Installing rust-src {version} from conda-forge into {}",
                prefix.display()
            );
            cmd!(
                sh,
                "micromamba create --yes --quiet --no-deps --channel conda-forge rust-src={version} --prefix {prefix}"
            )
            .run()
            .context("other targets need rustup or micromamba")?;
        }
        Ok(Self { sh, source: Some(source) })
    }

    pub fn builds_std(&self) -> bool {
        self.source.is_some()
    }

    /// `arguments` are separated by spaces.
    pub fn cargo(&self, arguments: &str, triple: &str) -> Cmd<'a> {
        let (sh, arguments) = (self.sh, arguments.split(' '));
        let cargo = cmd!(sh, "cargo {arguments...} --quiet --target={triple}");
        let Some(source) = &self.source else { return cargo };
        // WebAssembly cannot unwind, and cargo does not build the other way to panic unless told to.
        let crates = if triple.starts_with("wasm") { "std,panic_abort" } else { "std" };
        cargo
            .arg(format!("-Zbuild-std={crates}"))
            .env("RUSTC_BOOTSTRAP", "1")
            .env("__CARGO_TESTS_ONLY_SRC_ROOT", source)
    }
}

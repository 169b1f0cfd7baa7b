//! Compares the committed modules with real headers, with a C compiler as the judge.
//! docs/verification.md says how to point it at a toolkit.
//!
//! It compiles each probe while it runs, so that one build of the crate serves any number of releases.

#![allow(deprecated)]
// What is used depends on the features.
#![allow(dead_code, unused_imports, unused_macros)]

#[macro_use]
mod facts;
mod compare;
mod compile;
mod notation;

use compile::Compiled;
use std::env;
use std::path::{Path, PathBuf};

/// A program under an emulator cannot run a compiler. So `cargo xtask targets` first runs the host's test with both of
/// these, which only compiles, and then the target's with the folder alone, which only compares.
const FOLDER: &str = "GPU_FFI_TEST_PROBES";
const OTHER_TARGET: &str = "GPU_FFI_TEST_PROBES_FOR";

struct Probe {
    api: &'static str,
    /// Its first header, and the variables that name its headers' folders and their release.
    header: &'static str,
    include: &'static str,
    release: &'static str,
    facts: &'static [facts::Table],
    has_every_feature: bool,
}

macro_rules! probe {
    ($api:literal, $header:literal, $include:literal, $release:literal, [$($feature:literal),*]) => {{
        use std::ffi::*;
        const FACTS: &[facts::Table] = include!(concat!("../generated/", $api, "/facts.rs"));
        let has_every_feature = cfg!(all($(feature = $feature),*));
        Probe { api: $api, header: $header, include: $include, release: $release, facts: FACTS, has_every_feature }
    }};
}

const PROBES: &[Probe] = include!("../generated/probes.rs");

fn main() {
    let (mut passed, mut failed, mut skipped) = (0, 0, 0);
    for name in variables_of_no_api() {
        let known = Vec::from_iter(PROBES.iter().map(|probe| probe.include)).join(", ");
        println!(
            "{name} names no API of this build. Correct it, or enable that API's feature. This build reads {known}"
        );
        failed += 1;
    }
    for probe in PROBES {
        let Some(include) = env::var_os(probe.include).filter(|value| !value.is_empty()) else {
            println!("{} is skipped: it needs {}", probe.api, probe.include);
            skipped += 1;
            continue;
        };
        // A difference is a failed assertion, and the other APIs are still compared.
        let run = std::panic::AssertUnwindSafe(|| probe.run(&Vec::from_iter(env::split_paths(&include))));
        *if std::panic::catch_unwind(run).is_ok() { &mut passed } else { &mut failed } += 1;
    }
    println!("{passed} passed, {failed} failed, {skipped} skipped");
    std::process::exit(i32::from(failed > 0));
}

/// A mistyped name would otherwise skip its probe, and pass.
fn variables_of_no_api() -> Vec<String> {
    let names =
        env::vars_os().filter(|(_, value)| !value.is_empty()).map(|(name, _)| name.to_string_lossy().into_owned());
    let of_headers = names.filter(|name| name.starts_with("GPU_FFI_") && name.ends_with("_INCLUDE"));
    of_headers.filter(|name| PROBES.iter().all(|probe| probe.include != name)).collect()
}

impl Probe {
    fn run(&self, include: &[PathBuf]) {
        let (given, target) = (env::var_os(FOLDER).map(PathBuf::from), env::var(OTHER_TARGET).ok());
        let own = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("probe-{}", std::process::id()));
        let folder = given.as_ref().unwrap_or(&own);
        if given.is_none() || target.is_some() {
            if let Err(reason) = self.compile(include, target.as_deref(), folder) {
                panic!("cannot build the ABI probe with {}: {reason}", self.include);
            }
        }
        if target.is_none() {
            self.compare(&Compiled::in_folder(folder, self.api));
        }
        let _ = std::fs::remove_dir_all(own);
    }

    fn compile(&self, include: &[PathBuf], target: Option<&str>, out: &Path) -> Result<(), String> {
        if !include.iter().any(|folder| folder.join(self.header).is_file()) {
            return Err(format!("no folder in {include:?} has {}", self.header));
        }
        compile::compile(self.api, include, compile::release_number(self.release)?, target, out)
    }

    fn compare(&self, compiled: &Compiled) {
        let refused = std::fs::read_to_string(&compiled.refused).unwrap();
        // SAFETY: it is the probe, whose one export has this type.
        unsafe {
            let library = libloading::Library::new(&compiled.library).unwrap();
            let probe = *library.get(format!("gpu_ffi_probe_{}", self.api).as_bytes()).unwrap();
            compare::check(self.api, probe, self.facts, &refused, self.has_every_feature);
        }
    }
}

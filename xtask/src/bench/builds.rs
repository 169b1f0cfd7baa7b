//! Build time and size, through the program in benches/hello.

use super::{Row, alternate};
use anyhow::{Context, Result};
use std::fs;
use xshell::{Shell, cmd};

const MANIFEST: &str = "--manifest-path=benches/hello/Cargo.toml";

/// The profile, what is built, our feature of the program and the peer's, and the goal for the ratio.
const BUILDS: [(&str, &str, &str, &str, Option<f64>); 8] = [
    ("release", "CUDA and cuBLASLt", "our-cuda", "cudarc", Some(0.6)),
    ("dev", "CUDA and cuBLASLt", "our-cuda", "cudarc", None),
    ("release", "CUDA and cuBLASLt with `search`", "our-cuda-and-search", "cudarc", None),
    ("release", "`search` alone", "our-search", "cudarc", None),
    ("release", "OpenCL", "our-opencl", "cl3", None),
    ("dev", "OpenCL", "our-opencl", "cl3", None),
    ("release", "ten of NVIDIA's APIs", "our-ten", "cudarc-ten", None),
    ("dev", "ten of NVIDIA's APIs", "our-ten", "cudarc-ten", None),
];

pub fn rows(sh: &Shell) -> Result<Vec<String>> {
    cmd!(sh, "cargo fetch {MANIFEST}").run()?;
    let mut rows = Vec::new();
    let plain = build(sh, "release", "")?.1;
    for (profile, api, ours, peer, goal) in BUILDS {
        eprintln!("Timing clean {profile} builds of {api}, beside {peer}");
        let [ours, theirs] = alternate(3, [ours, peer], |feature| Ok(build(sh, profile, feature)?.0))?;
        let measure = &format!("Clean {profile} build, {api}");
        rows.push(Row { measure, unit: "CPU s", ours, peer, theirs }.ratio(goal));
    }
    let theirs = build(sh, "release", "cudarc")?.1 - plain;
    for (measure, feature, goal) in [
        ("Growth of the stripped program, CUDA and cuBLASLt", "our-cuda", Some(160.0 - theirs)),
        ("Growth of the stripped program, with `search`", "our-cuda-and-search", None),
    ] {
        let ours = build(sh, "release", feature)?.1 - plain;
        rows.push(Row { measure, unit: "KB", ours, peer: "cudarc", theirs }.difference(goal.map(f64::round)));
    }
    Ok(rows)
}

/// The CPU seconds of a clean build, dependencies included, and the program's kilobytes.
fn build(sh: &Shell, profile: &str, feature: &str) -> Result<(f64, f64)> {
    let folder = sh.create_temp_dir()?;
    let (target, before) = (folder.path(), childrens_seconds()?);
    cmd!(
        sh,
        "cargo build --quiet --offline -j1 {MANIFEST} --profile={profile} --features={feature} --target-dir={target}"
    )
    // A path dependency is built incrementally and one from a registry is not. Users get the latter.
    .env("CARGO_INCREMENTAL", "0")
    .env("RUSTC_WRAPPER", "")
    .quiet()
    .run()?;
    let program = target.join(if profile == "dev" { "debug" } else { profile }).join("hello");
    Ok((childrens_seconds()? - before, fs::metadata(program)?.len() as f64 / 1000.0))
}

/// The user and system time of the children that have ended. Linux reports it in hundredths.
fn childrens_seconds() -> Result<f64> {
    let status = fs::read_to_string("/proc/self/stat")?;
    let fields = status.rsplit_once(") ").context("/proc/self/stat has an unknown form")?.1.split(' ');
    Ok(fields.skip(13).take(2).map(str::parse::<f64>).sum::<Result<f64, _>>()? / 100.0)
}

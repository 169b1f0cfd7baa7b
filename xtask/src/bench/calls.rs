//! The cost of a call and of a load, through the programs in benches/calls.

use super::{FAILED, Row, alternate};
use crate::demo::NOTHING_TO_RUN_ON;
use crate::project::Project;
use anyhow::{Context, Result};
use std::path::PathBuf;
use xshell::{Cmd, Shell, cmd};

/// cuSOLVER needs all the others, and so has the longest search.
const WHEELS: &str =
    "nvidia-cublas==13.11.0.59 nvidia-cusolver==12.4.2.4 nvidia-cusparse==12.9.8.2 nvidia-nvjitlink==13.5.79";

pub fn rows(project: &Project, sh: &Shell) -> Result<Vec<String>> {
    let bench = Bench::build(project, sh)?;
    eprintln!("Counting and timing calls");
    let mut rows = [bench.instructions()?, bench.times()?].concat();
    let first = || bench.program("release", "first").env("LD_LIBRARY_PATH", &bench.libraries);
    rows.push(beside_dlopen("The first call, empty library", &first().read()?)?.ratio(None));
    let (ours, theirs) = (bench.system_calls("ours")?, bench.system_calls("bare")?);
    let row = Row { measure: "The first call", unit: "system calls", ours, peer: "dlopen and dlsym", theirs };
    rows.push(row.difference(Some(8.0)));
    rows.push(match &*first().arg("failing").read()? {
        "" => "| A failed search | not measured: this machine has a cuBLASLt | | | |".into(),
        output => beside_dlopen("A failed search for cuBLASLt, with its driver's load", output)?.ratio(None),
    });
    rows.extend(rows_of(bench.program("release", "growth"), "A search of a large machine")?);
    let wheels = bench.target.join("wheels");
    let (site, requirements) = (wheels.join("lib/python3.12/site-packages"), WHEELS.split(' '));
    cmd!(sh, "python3 -m pip install --quiet --upgrade --no-deps {requirements...} --target {site}").run()?;
    for library in ["cuBLASLt", "cuSOLVER"] {
        rows.extend(rows_of(bench.program("release", "real").arg(library).env("VIRTUAL_ENV", &wheels), library)?);
    }
    rows.extend(rows_of(bench.program("release", "real").arg("cuDNN"), "Loading cuDNN")?);
    let on_gpu = rows_of(bench.program("release", "gpu"), "On a GPU")?;
    if on_gpu.len() > 1 {
        let output = bench.program("release", "first").read()?;
        rows.push(beside_dlopen("The first call, real driver", &output)?.ratio(Some(1.3)));
    }
    Ok([rows, on_gpu].concat())
}

/// The row for what the program `first` printed.
fn beside_dlopen<'a>(measure: &'a str, output: &str) -> Result<Row<'a>> {
    let (ours, theirs) = output.trim().split_once(' ').context("the program printed no two times")?;
    Ok(Row { measure, unit: "µs", ours: ours.parse()?, peer: "dlopen and dlsym", theirs: theirs.parse()? })
}

struct Bench<'a> {
    sh: &'a Shell,
    target: PathBuf,
    /// Holds empty.c under the names that each crate looks for.
    libraries: PathBuf,
}

impl<'a> Bench<'a> {
    fn build(project: &Project, sh: &'a Shell) -> Result<Self> {
        let target = project.scratch("bench");
        let libraries = sh.create_dir(target.join("empty"))?;
        for name in ["libcuda.so", "libcuda.so.1", "libOpenCL.so.1"] {
            cmd!(sh, "cc -O2 -shared -fPIC -o {libraries}/{name} benches/calls/empty.c").run()?;
        }
        // The twin of an NVTX call is compiled against the real header.
        cmd!(sh, "python3 -m pip install --quiet --upgrade --no-deps nvidia-nvtx==13.5.76 --target {target}/nvtx")
            .run()?;
        sh.set_var("NVTX_INCLUDE", target.join("nvtx/nvidia/cu13/include"));
        for (profile, features) in [("dev", "nvtx-twin"), ("release", "nvtx-twin"), ("logging", "log")] {
            cmd!(sh, "cargo build --manifest-path=benches/calls/Cargo.toml --target-dir={target}")
                .args(["--profile", profile, "--features", features])
                .run()?;
        }
        let stripped = sh.create_dir(target.join("stripped"))?;
        cmd!(sh, "strip -o {stripped}/repeat {target}/logging/repeat").run()?;
        Ok(Self { sh, target, libraries })
    }

    fn instructions(&self) -> Result<Vec<String>> {
        let mut rows = Vec::new();
        for (measure, profile, subject, peer, goal) in [
            ("A CUDA call", "release", "our-cuda", "pointer", Some(3.0)),
            ("A CUDA call", "release", "our-cuda", "cudarc", None),
            ("A CUDA call with the feature `log`, and the level off", "logging", "our-cuda", "pointer", Some(6.0)),
            (
                "A runtime call that differs between majors",
                "release",
                "our-cudart",
                "pointer-of-two-arguments",
                Some(3.0),
            ),
            ("A cuFFT call", "release", "our-cufft", "pointer", Some(3.0)),
            ("An NVTX call with no profiler", "release", "our-nvtx", "C", Some(0.0)),
            ("An OpenCL call", "release", "our-opencl", "pointer", Some(3.0)),
            ("An OpenCL call", "release", "our-opencl", "cl3", None),
        ] {
            let (ours, theirs) = (self.count(profile, subject, 1)?[0], self.count(profile, peer, 1)?[0]);
            rows.push(Row { measure, unit: "instructions", ours, peer, theirs }.difference(goal));
        }
        let (ours, theirs) = (self.count("release", "our-cuda", 8)?, self.count("release", "pointer", 8)?);
        for (index, unit) in [(1, "writes"), (2, "locked instructions")] {
            let row =
                Row { measure: "A call, 8 threads", unit, ours: ours[index], peer: "pointer", theirs: theirs[index] };
            rows.push(row.difference(Some(0.0)));
        }
        Ok(rows)
    }

    fn times(&self) -> Result<Vec<String>> {
        let timed = |measure, ours, peer, theirs| Row { measure, unit: "ns", ours, peer, theirs };
        let subjects = ["pointer", "our-cuda", "cudarc", "our-opencl", "cl3"];
        let [pointer, cuda, cudarc, opencl, cl3] =
            alternate(41, subjects, |subject| self.time("release", subject, 40_000_000, 1))?;
        let [debug, debug_cudarc] =
            alternate(21, ["our-cuda", "cudarc"], |subject| self.time("debug", subject, 4_000_000, 1))?;
        let [shared, shared_pointer] =
            alternate(41, ["our-cuda", "pointer"], |subject| self.time("release", subject, 80_000_000, 8))?;
        let traced =
            |profile| alternate(21, ["traced", "logged-by-hand"], |subject| self.time(profile, subject, 400_000, 1));
        let ([traced, by_hand], [stripped, stripped_by_hand]) = (traced("logging")?, traced("stripped")?);
        Ok(vec![
            timed("A traced call", traced, "the same record by hand", by_hand).ratio(None),
            timed("A traced call, stripped", stripped, "the same record by hand", stripped_by_hand).ratio(None),
            timed("A CUDA call", cuda, "pointer", pointer).ratio(None),
            timed("A CUDA call", cuda, "cudarc", cudarc).ratio(None),
            timed("An OpenCL call", opencl, "pointer", pointer).ratio(None),
            timed("An OpenCL call", opencl, "cl3", cl3).ratio(None),
            timed("A call, debug build", debug, "cudarc", debug_cudarc).ratio(Some(1.0)),
            timed("A call, 8 threads", shared, "pointer", shared_pointer).ratio(None),
        ])
    }

    fn program(&self, profile: &str, name: &str) -> Cmd<'a> {
        self.sh.cmd(self.target.join(profile).join(name))
    }

    fn repeat(&self, program: Cmd, subject: &str, calls: u64, threads: u64) -> Result<String> {
        let (empty, apis) = (self.libraries.join("libcuda.so.1"), ["CUDA", "CUDART", "CUFFT", "OPENCL"]);
        let program = program.args([subject, &calls.to_string(), &threads.to_string()]);
        let program = program.envs(apis.map(|api| (format!("GPU_FFI_{api}_LIBRARY"), &empty)));
        Ok(program.env("LD_LIBRARY_PATH", &self.libraries).read()?)
    }

    /// Those of a whole process that makes one call.
    fn system_calls(&self, subject: &str) -> Result<f64> {
        let Self { sh, target, libraries } = self;
        let trace = cmd!(sh, "strace {target}/release/first {subject}").env("LD_LIBRARY_PATH", libraries);
        Ok(trace.read_stderr()?.lines().count() as f64)
    }

    fn time(&self, profile: &str, subject: &str, calls: u64, threads: u64) -> Result<f64> {
        Ok(self.repeat(self.program(profile, "repeat"), subject, calls, threads)?.parse()?)
    }

    /// One call's instructions, memory writes and locked instructions: the difference between two run lengths.
    fn count(&self, profile: &str, subject: &str, threads: u64) -> Result<[f64; 3]> {
        const CALLS: u64 = 1 << 20;
        let Self { sh, target, .. } = self;
        let totals = |calls| -> Result<[f64; 3]> {
            let file = target.join("callgrind.out");
            let valgrind = cmd!(sh, "valgrind --tool=callgrind --cache-sim=yes --collect-bus=yes --log-file=/dev/null")
                .arg(format!("--callgrind-out-file={}", file.display()))
                .arg(target.join(profile).join("repeat"));
            self.repeat(valgrind, subject, calls, threads)?;
            let text = sh.read_file(file)?;
            let line = |key| text.lines().find_map(|line| line.strip_prefix(key)).context("callgrind wrote no totals");
            let events: Vec<_> = line("events:")?.split_whitespace().zip(line("totals:")?.split_whitespace()).collect();
            // Callgrind leaves out the totals at the end that are zero.
            Ok(["Ir", "Dw", "Ge"].map(|name| {
                events.iter().find(|event| event.0 == name).and_then(|event| event.1.parse().ok()).unwrap_or(0.0)
            }))
        };
        let (short, long) = (totals(CALLS)?, totals(2 * CALLS)?);
        Ok(std::array::from_fn(|index| (long[index] - short[index]).abs() / CALLS as f64))
    }
}

/// The rows that a program prints, if the machine has what it needs.
fn rows_of(program: Cmd, title: &str) -> Result<Vec<String>> {
    let output = program.ignore_status().output()?;
    let mut rows: Vec<_> = String::from_utf8_lossy(&output.stdout).lines().map(String::from).collect();
    match output.status.code() {
        Some(0) => {}
        Some(NOTHING_TO_RUN_ON) => rows.push(format!("| {title} | not measured: this machine has none | | | |")),
        // The other rows took minutes, and still hold.
        _ => {
            eprintln!("The benchmark {title:?} failed:\n{}", String::from_utf8_lossy(&output.stderr));
            rows.push(format!("| {title} | {FAILED}: the reason is above | | | |"));
        }
    }
    Ok(rows)
}

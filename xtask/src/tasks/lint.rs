//! Formatters and linters, for each language in the checkout.

use super::install::Need;
use super::shell::{Run, cargo, command};
use crate::project::Project;
use anyhow::Result;

const PYTHON_TOOLS: &str = "ruff==0.14.0 mypy==1.18.2";
const PYTHON_FILES: &str = "benches/calls/matmul.py tests/gpu/beside_torch.py";

pub fn needs() -> [Need; 2] {
    [Need::program("cppcheck --version", "cppcheck"), Need::program("shellcheck --version", "shellcheck")]
}

pub fn run(project: &Project) -> Result<()> {
    rust(project)?;
    let tool = |words: &str| command(words).current_dir(&project.root).run();
    tool("shellcheck .ci/run")?;
    tool(
        "cppcheck --quiet --error-exitcode=1 --enable=warning,portability -DMOCK_NAME=\"mock\" -DMOCK_MAJOR=1 tests/mocks benches/calls/empty.c benches/calls/launches.c",
    )?;
    python(project)
}

fn rust(project: &Project) -> Result<()> {
    let clippy = |arguments: &str| cargo(project, &format!("clippy --quiet {arguments} -- -D warnings"));
    cargo(project, "fmt --all --check").run()?;
    clippy("--workspace --all-targets --all-features").run()?;
    for bench in ["calls", "hello"] {
        let manifest = format!("--manifest-path benches/{bench}/Cargo.toml");
        cargo(project, &format!("fmt --check {manifest}")).run()?;
        clippy(&format!("{manifest} --all-features")).env("CARGO_TARGET_DIR", project.scratch("bench")).run()?;
    }
    // Each feature here implies the one before it, so these are all the combinations.
    for opencl in ["", "opencl", "opencl-beta"] {
        for cuda in ["", "cuda", "cublaslt"] {
            let features = format!("--no-default-features --features={opencl},{cuda}");
            println!("features: {opencl} {cuda}");
            clippy(&format!("--all-targets {features}")).run()?;
            clippy(&format!("--lib --test abi {features},abi-check")).run()?;
            // Rustdoc is slow, and a link can only break where a module is alone or all are there.
            if opencl.is_empty() || cuda.is_empty() || (opencl, cuda) == ("opencl-beta", "cublaslt") {
                cargo(project, &format!("doc --quiet --no-deps {features}"))
                    .env("RUSTDOCFLAGS", "-D warnings")
                    .run()?;
            }
        }
    }
    Ok(())
}

fn python(project: &Project) -> Result<()> {
    let tools = project.scratch("python").join(PYTHON_TOOLS.replace(' ', "-"));
    if !tools.join("bin").is_dir() {
        println!("Installing {PYTHON_TOOLS} into {}", tools.display());
        command(&format!("python3 -m pip install --quiet --disable-pip-version-check {PYTHON_TOOLS} --target"))
            .arg(&tools)
            .run()?;
    }
    // PyTorch is too large to install for its types alone.
    for tool in [
        "ruff check --no-cache",
        "ruff format --check --no-cache",
        "mypy --strict --ignore-missing-imports --cache-dir=target/xtask/mypy",
    ] {
        command(&format!("python3 -m {tool} {PYTHON_FILES}"))
            .env("PYTHONPATH", &tools)
            .current_dir(&project.root)
            .run()?;
    }
    Ok(())
}

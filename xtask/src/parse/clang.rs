//! Runs bindgen, the same way on every machine.

use crate::config::{Rules, Target};
use anyhow::{Context, Result, anyhow};
use bindgen::callbacks::{MacroParsingBehavior, ParseCallbacks};
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

/// Starts the names of the constants through which we put questions to the compiler.
pub const PROBE: &str = "gpu_ffi_probe_";
/// The file that includes the headers and then asks the questions. It is never on disk.
pub const MAIN_FILE: &str = "gpu-ffi.h";

pub fn require_libclang() -> Result<()> {
    clang_sys::load_manually().map(drop).map_err(|reason| {
        anyhow!(
            "libclang was not found, and bindgen reads the headers with it. Install it \
             (on Debian: apt-get install libclang-dev), or set LIBCLANG_PATH to its folder.\n{reason}"
        )
    })
}

/// What makes clang read one variant of the headers for `triple`, with nothing of the machine's.
pub fn clang_arguments(rules: &Rules, variant: usize, triple: &str, includes: &[PathBuf]) -> Vec<String> {
    // C11, because C99 has no _Alignas. No SIMD, because its types come from the compiler's headers.
    let mut arguments =
        ["-std=c11", "-nostdinc", "-w", "-U__SSE__", "-U__SSE2__", "-U__MMX__"].map(String::from).to_vec();
    arguments.push(format!("--target={triple}"));
    arguments.extend(includes.iter().map(|folder| format!("-I{}", folder.display())));
    let defines = [0, variant].into_iter().flat_map(|variant| &rules.variants[variant].defines);
    arguments.extend(defines.map(|define| format!("-D{define}")));
    arguments
}

pub struct Reader<'a> {
    rules: &'a Rules,
    includes: &'a [PathBuf],
    /// Where each header of the rules is.
    pub headers: Vec<PathBuf>,
}

/// Records the files that are read, and turns off bindgen's own handling of macros.
#[derive(Debug, Default)]
struct Observer(Arc<Mutex<BTreeSet<PathBuf>>>);

impl ParseCallbacks for Observer {
    fn will_parse_macro(&self, _: &str) -> MacroParsingBehavior {
        MacroParsingBehavior::Ignore
    }

    fn include_file(&self, file: &str) {
        self.0.lock().expect("no holder of this lock panics").insert(PathBuf::from(file).components().collect());
    }
}

impl<'a> Reader<'a> {
    pub fn new(rules: &'a Rules, includes: &'a [PathBuf]) -> Result<Self> {
        let find = |header: &String| {
            includes.iter().map(|folder| folder.join(header)).find(|path| path.is_file()).with_context(|| {
                format!("no package of the release has {header}, which {} lists. Pin the one that does", rules.file())
            })
        };
        Ok(Self { rules, includes, headers: rules.headers.iter().map(find).collect::<Result<_>>()? })
    }

    /// Every file that the headers include.
    pub fn sources(&self) -> Result<Vec<PathBuf>> {
        let observer = Observer::default();
        let files = observer.0.clone();
        run(self.builder(0, &self.rules.targets[0], "", observer))?;
        let files = files.lock().expect("no holder of this lock panics");
        Ok(files.iter().cloned().collect())
    }

    /// All that the headers declare, what that needs, and the answers to `probes`.
    pub fn declarations(&self, variant: usize, probes: &str) -> Result<syn::File> {
        let mut builder = self.builder(variant, &self.rules.targets[0], probes, Observer::default());
        for header in &self.headers {
            builder = builder.allowlist_file(regex::escape(&header.to_string_lossy()));
        }
        if let Some(borrow) = &self.rules.borrow {
            builder = builder.allowlist_type(&borrow.text);
        }
        run(builder.generate_comments(true))
    }

    /// The answers to `probes` alone.
    pub fn answers(&self, variant: usize, target: &Target, probes: &str) -> Result<syn::File> {
        run(self.builder(variant, target, probes, Observer::default()))
    }

    fn builder(&self, variant: usize, target: &Target, probes: &str, observer: Observer) -> bindgen::Builder {
        bindgen::builder()
            .header_contents(MAIN_FILE, &(self.rules.include_lines() + probes))
            .detect_include_paths(false)
            .clang_args(clang_arguments(self.rules, variant, &target.triple, self.includes))
            .parse_callbacks(Box::new(observer))
            .allowlist_var(format!("{PROBE}.*"))
            .default_enum_style(bindgen::EnumVariation::NewType { is_bitfield: false, is_global: false })
            .disable_nested_struct_naming()
            .generate_comments(false)
            .layout_tests(false)
            .derive_debug(false)
            .formatter(bindgen::Formatter::None)
    }
}

fn run(builder: bindgen::Builder) -> Result<syn::File> {
    let text = builder.generate().map_err(|error| anyhow!("{error}"))?.to_string();
    syn::parse_file(&text).context("bindgen wrote Rust that does not parse")
}

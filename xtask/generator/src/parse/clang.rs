//! Runs bindgen, the same way on every machine.

use crate::model::Release;
use anyhow::{Context, Result, anyhow};
use bindgen::CodegenConfig;
use bindgen::callbacks::{MacroParsingBehavior, ParseCallbacks};
use indexmap::IndexSet;
use pins::config::{Language, Pattern, Rules, Target};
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
    // No SIMD, because its types come from the compiler's headers.
    let mut arguments =
        ["-nostdinc", "-w", "-ferror-limit=0", "-U__SSE__", "-U__SSE2__", "-U__MMX__"].map(String::from).to_vec();
    let language: &[_] = match rules.variants[variant].language {
        // C11, because C99 has no _Alignas.
        Language::C => &["-std=c11"],
        Language::Cpp => &["-x", "c++", "-std=c++17", "-fno-access-control"],
    };
    arguments.extend(language.iter().map(|&argument| argument.to_owned()));
    arguments.push(format!("--target={triple}"));
    arguments.extend(includes.iter().map(|folder| format!("-I{}", folder.display())));
    let defines = [0, variant].into_iter().flat_map(|variant| &rules.variants[variant].defines);
    arguments.extend(defines.map(|define| format!("-D{define}")));
    if rules.inlines_are_exports {
        arguments.extend(["-Dstatic=", "-Dinline="].map(String::from));
    }
    arguments
}

pub struct Reader<'a> {
    rules: &'a Rules,
    includes: &'a [PathBuf],
    /// Where each header of the rules is.
    pub headers: Vec<PathBuf>,
    observer: Observer,
}

/// Records the files that are read, and turns off bindgen's own handling of macros.
#[derive(Clone, Debug, Default)]
struct Observer(Arc<Mutex<BTreeSet<PathBuf>>>);

impl ParseCallbacks for Observer {
    fn will_parse_macro(&self, _: &str) -> MacroParsingBehavior {
        MacroParsingBehavior::Ignore
    }

    /// Only the comments of enumerators are wanted, and those of functions are most of a header.
    fn process_comment(&self, comment: &str) -> Option<String> {
        comment.contains("\\return").then(String::new)
    }

    fn include_file(&self, file: &str) {
        self.0.lock().expect("no holder of this lock panics").insert(PathBuf::from(file).components().collect());
    }
}

impl<'a> Reader<'a> {
    pub fn new(rules: &'a Rules, includes: &'a [PathBuf]) -> Result<Self> {
        let find = |header: &String| find(rules, includes, header);
        let mut headers = rules.own_headers().map(find).collect::<Result<IndexSet<_>>>()?;
        headers.extend(rules.included.iter().chain(&rules.later_headers).flat_map(find));
        Ok(Self { rules, includes, headers: Vec::from_iter(headers), observer: Observer::default() })
    }

    /// The files that the headers include, in the first variant and in those that have headers of their own.
    pub fn includes(&self) -> Result<Vec<PathBuf>> {
        let variants = self.rules.variants.iter().enumerate();
        for (index, _) in variants.filter(|(index, variant)| *index == 0 || !variant.headers.is_empty()) {
            run(self.builder(index, &self.rules.targets[0], "")).map_err(|error| self.explain(&error))?;
        }
        Ok(self.files_read())
    }

    /// clang blames a file that is not on disk for the headers that the rules list.
    fn explain(&self, error: &anyhow::Error) -> anyhow::Error {
        let (said, rules) = (error.to_string(), self.rules.file());
        let missing = said.split_once("' file not found").and_then(|(before, _)| before.rsplit_once('\''));
        match missing {
            Some((_, header)) => anyhow!(
                "no pinned package has the header {header}. Pin the wheel that has it. If it is the C library's, \
                 write a stand-in for it in headers/libc, and if it is another API's, in headers/include"
            ),
            None => anyhow!(
                "clang cannot read the headers that {rules} lists. If they need a name of the C library, add it \
                 to a stand-in in headers/libc.\n{}",
                said.replace(MAIN_FILE, "(the list of headers)")
            ),
        }
    }

    pub fn files_read(&self) -> Vec<PathBuf> {
        self.observer.0.lock().expect("no holder of this lock panics").iter().cloned().collect()
    }

    /// All that the headers declare, what that needs, and the answers to `probes`.
    /// It leaves out the functions and the pointer types that `known` has, which saves much time.
    pub fn declarations(&self, variant: usize, probes: &str, known: &Release) -> Result<syn::File> {
        let mut builder = self.builder(variant, &self.rules.targets[0], probes);
        let pointers = known.types.keys().filter(|name| Pattern::any(&self.rules.pointers, name));
        let known: Vec<_> = known.functions.keys().chain(pointers).map(String::as_str).collect();
        if !known.is_empty() {
            builder = builder.blocklist_item(known.join("|"));
        }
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
        run(self.builder(variant, target, probes))
    }

    fn builder(&self, variant: usize, target: &Target, probes: &str) -> bindgen::Builder {
        bindgen::builder()
            .header_contents(MAIN_FILE, &(self.rules.include_lines(variant) + probes))
            .detect_include_paths(false)
            .clang_args(clang_arguments(self.rules, variant, &target.triple, self.includes))
            .parse_callbacks(Box::new(self.observer.clone()))
            .allowlist_var(format!("{PROBE}.*"))
            .default_enum_style(bindgen::EnumVariation::NewType { is_bitfield: false, is_global: false })
            .disable_nested_struct_naming()
            .generate_comments(false)
            .with_codegen_config(CodegenConfig::FUNCTIONS | CodegenConfig::TYPES | CodegenConfig::VARS)
            .layout_tests(false)
            .derive_debug(false)
            .formatter(bindgen::Formatter::None)
    }
}

/// Where a file that the rules name is.
pub fn find(rules: &Rules, includes: &[PathBuf], file: &str) -> Result<PathBuf> {
    includes.iter().map(|folder| folder.join(file)).find(|path| path.is_file()).with_context(|| {
        format!("no package of the release has {file}, which {} lists. Pin the one that does", rules.file())
    })
}

fn run(builder: bindgen::Builder) -> Result<syn::File> {
    let text = builder.generate().map_err(|error| anyhow!("{error}"))?.to_string();
    syn::parse_file(&text).context("bindgen wrote Rust that does not parse")
}

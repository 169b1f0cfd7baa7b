//! What only rustc can judge of the record: that the macros make each released item public, and at its place.
//!
//! The tools that list a crate's API read rustdoc's JSON, and so cannot see the types that are hidden from rustdoc.
//! A program that uses each item can.

use super::{INPUTS, copy_of_the_crate, shell_in};
use generator::emit::rust::ident;
use generator::model::plain;
use generator::released::{RecordFile, Surface};
use pins::files::{files_below, is_hand_written};
use std::fs;
use syn::visit::{self, Visit};
use xshell::{Shell, cmd};

/// A line for each item that a macro could hide, move or renumber.
fn uses_of(released: &Surface) -> String {
    let mut lines = Vec::new();
    for (name, facts) in released.all("function").chain(released.all("constant")).chain(released.all("type")) {
        let has = |start: &str| facts.iter().any(|fact| fact.starts_with(start));
        let is_extension = has("calls itself") && has("fn(") && !has("number ");
        // Of a function that only the majors' modules have, the root has no more than its `Symbol`.
        let is_only_an_export = has("number ") && !has("calls ") && !has("inline");
        if is_extension {
            lines.push(format!("const _: usize = std::mem::offset_of!(api::Extensions, {name});"));
        } else if !is_only_an_export {
            lines.push(format!("use api::{name} as _;"));
        }
        for fact in facts {
            lines.extend(match fact.split_once(' ').unwrap_or((fact, "")) {
                ("number", number) => Some(format!("const _: [(); {number}] = [(); api::Symbol::{name} as usize];")),
                ("from" | "in", module) if !module.contains(' ') => {
                    Some(format!("use api::{module}::{} as _;", plain(name)))
                }
                ("legacy", "") => Some(format!("use api::legacy::{name} as _;")),
                ("pointer", "") => Some(format!("use api::PFN_{name} as _;")),
                ("no", "hidden field") => Some(complete_pattern(released, name)),
                _ => None,
            });
        }
    }
    for (name, facts) in released.all("member") {
        let (record, member) = name.split_once('.').unwrap();
        let getter = format!("api::{record}::{}", ident(member));
        lines.push(match &*facts[1] {
            "field" => format!("const _: usize = std::mem::offset_of!(api::{record}, {});", ident(member)),
            "accessor" => format!("const _: () = {{ ({getter}, api::{record}::{member}_mut); }};"),
            _ => format!("const _: () = {{ ({getter}, api::{record}::set_{member}); }};"),
        });
    }
    lines.join("\n")
}

fn complete_pattern(released: &Surface, record: &str) -> String {
    let fields = released.all("member").filter(|(_, facts)| facts[1] == "field");
    let fields = fields.filter_map(|(name, _)| name.strip_prefix(record)?.strip_prefix('.'));
    let fields: String = fields.map(|field| format!("{}: _, ", ident(field))).collect();
    format!("const _: fn(api::{record}) = |api::{record} {{ {fields} }}| ();")
}

/// A line for each struct whose `Default` is not all zeroes.
fn defaults_of(released: &Surface) -> String {
    let check = |(record, facts): (&str, &[String])| {
        let value = facts.iter().find_map(|fact| fact.strip_prefix("default ")).filter(|&value| value != "zeroes")?;
        let (value, module) = (value.replace("Self", plain(record)), record.trim_end_matches(plain(record)));
        let is_kept = format!("format!(\"{{:?}}\", {}::default()) == format!(\"{{:?}}\", {value})", plain(record));
        Some(format!("{{ use api::{module}*; assert!({is_kept}); }}\n"))
    };
    released.all("type").filter_map(check).collect()
}

/// Builds the crate in `sh`'s folder, and runs a program made from these APIs' records. The error is what that says.
fn run_record(sh: &Shell, features: &[&str], apis: &[&str]) -> Result<(), String> {
    let (mut program, mut calls) = (String::from("#![allow(warnings)]\n"), String::new());
    for api in apis {
        let (module, released) =
            (&INPUTS.rules_of(api).unwrap().module, RecordFile::read(&INPUTS.project.root, api).unwrap().released);
        let (uses, defaults) = (uses_of(&released), defaults_of(&released));
        program +=
            &format!("mod {api} {{\nuse gpu_ffi::{module} as api;\n{uses}\npub fn defaults() {{\n{defaults}}}\n}}\n");
        calls += &format!("{api}::defaults();");
    }
    let folder = sh.create_temp_dir().unwrap();
    let (source, built) = (folder.path().join("record.rs"), folder.path().join("record"));
    sh.write_file(&source, format!("{program}fn main() {{ {calls} }}\n")).unwrap();

    let messages =
        cmd!(sh, "cargo build --quiet --lib {features...} --message-format=json-render-diagnostics").read().unwrap();
    let mut messages = messages.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    let library = messages.rfind(|message| message["target"]["name"] == "gpu_ffi").unwrap()["filenames"][0].clone();
    let library = library.as_str().unwrap();
    let dependencies = std::path::Path::new(library).with_file_name("deps");
    let rustc = cmd!(sh, "rustc --edition=2021 --extern gpu_ffi={library} -L {dependencies} -o {built} {source}");
    for step in [rustc, sh.cmd(&built)] {
        let output = step.ignore_status().output().unwrap();
        if !output.status.success() {
            return Err(String::from_utf8_lossy(&output.stderr).into_owned());
        }
    }
    Ok(())
}

#[test]
#[ignore = "builds the crate"]
fn a_program_that_uses_all_that_is_released_compiles_and_finds_the_same_defaults() {
    let apis: Vec<_> = INPUTS.rules.iter().map(|rules| &*rules.api).collect();
    run_record(&INPUTS.project.shell().unwrap(), &["--all-features"], &apis).unwrap_or_else(|said| panic!("{said}"));
}

#[test]
#[ignore = "builds a copy of the crate"]
fn each_planted_break_of_a_macro_or_a_visibility_is_caught() {
    // The file, its text, the break, and what the check must say.
    type Break = (&'static str, &'static str, &'static str, &'static str);
    const RECORDS: &str = "src/macros/records.rs";
    const OF_ITEMS: &[Break] = &[
        (
            "src/macros/loading.rs",
            "$($(#[doc = $doc])* $name,)*",
            "#[doc(hidden)] First, $($(#[doc = $doc])* $name,)*",
            "api::Symbol::",
        ),
        (
            RECORDS,
            "$($(#[$field_attribute])* pub $field",
            "$($(#[$field_attribute])* pub(crate) $field",
            "of union `CUlaunchAttributeValue_union` is private",
        ),
        (RECORDS, "$(#[doc = $field_doc] pub $field: $ty,)*", "$(pub(crate) $field: $ty,)*", "dim3` is private"),
    ];
    const OF_DEFAULTS: &[Break] = &[(
        RECORDS,
        "(@default $default:expr) => { $default }",
        "(@default $default:expr) => { Self::ZEROED }",
        "assertion failed",
    )];
    const OF_VISIBILITY: &[Break] = &[
        (
            "src/loader/error.rs",
            "pub fn is_already_loaded",
            "pub(crate) fn is_already_loaded",
            "`is_already_loaded` is private",
        ),
        (
            "src/nccl_sys/generated/constants.rs",
            "pub const NCCL_CONFIG_INI",
            "pub(crate) const NCCL_CONFIG_INI",
            "NCCL_CONFIG_INITIALIZER as _",
        ),
    ];

    let features = ["--no-default-features", "--features=cudart,nccl"];
    for breaks in [OF_ITEMS, OF_DEFAULTS, OF_VISIBILITY] {
        let sh = shell_in(&copy_of_the_crate("released"));
        for (file, right, wrong, _) in breaks {
            let original = sh.read_file(file).unwrap();
            assert_eq!(original.matches(right).count(), 1, "{right}");
            sh.write_file(file, original.replace(right, wrong)).unwrap();
        }
        let mut said = run_record(&sh, &features, &["cuda", "cudart", "nccl", "toolkit"]).unwrap_err();
        if breaks == OF_VISIBILITY {
            let by_hand =
                cmd!(sh, "cargo check --quiet --features=cudart,cudnn,nccl,nvml,nvrtc,nvtx,nvvm --test=released");
            said += &by_hand.ignore_status().read_stderr().unwrap();
        }
        breaks.iter().for_each(|(.., message)| assert!(said.contains(message), "{message:?} is not in:\n{said:.3000}"));
    }
}

/// The names of the items that a file declares `pub`. The lints forbid `unreachable_pub`, so users see each of them.
#[derive(Default)]
struct PublicNames(Vec<String>);

impl PublicNames {
    fn add(&mut self, visibility: &syn::Visibility, name: &syn::Ident) {
        self.0.extend(matches!(visibility, syn::Visibility::Public(_)).then(|| name.to_string()));
    }
}

impl Visit<'_> for PublicNames {
    fn visit_item(&mut self, item: &syn::Item) {
        match item {
            syn::Item::Const(item) => self.add(&item.vis, &item.ident),
            syn::Item::Enum(item) => self.add(&item.vis, &item.ident),
            syn::Item::Fn(item) => self.add(&item.vis, &item.sig.ident),
            syn::Item::Mod(item) => self.add(&item.vis, &item.ident),
            syn::Item::Static(item) => self.add(&item.vis, &item.ident),
            syn::Item::Struct(item) => self.add(&item.vis, &item.ident),
            syn::Item::Trait(item) => self.add(&item.vis, &item.ident),
            syn::Item::Type(item) => self.add(&item.vis, &item.ident),
            syn::Item::Union(item) => self.add(&item.vis, &item.ident),
            _ => {}
        }
        visit::visit_item(self, item);
    }

    fn visit_impl_item(&mut self, item: &syn::ImplItem) {
        match item {
            syn::ImplItem::Const(item) => self.add(&item.vis, &item.ident),
            syn::ImplItem::Fn(item) => self.add(&item.vis, &item.sig.ident),
            _ => {}
        }
    }
}

fn unrecorded_in(source: &str) -> Vec<String> {
    let (record, mut names) =
        (fs::read_to_string(INPUTS.project.root.join("tests/released.rs")).unwrap(), PublicNames::default());
    names.visit_file(&syn::parse_file(source).unwrap());
    names.0.retain(|name| {
        !record.split(|letter: char| !letter.is_alphanumeric() && letter != '_').any(|word| word == name)
    });
    names.0
}

#[test]
#[ignore = "needs the pinned headers"]
fn each_public_item_that_is_written_by_hand_has_its_line_in_the_test_of_those() {
    assert_eq!(unrecorded_in("impl Version { pub fn fresh() {} pub(crate) fn inner() {} pub fn new() {} }"), ["fresh"]);
    let source = INPUTS.project.root.join("src");
    // The first lists the APIs' modules, which have records of their own. Only rustdoc sees the second. The items of
    // the table are `pub` for xtask, which compiles those files too, and users reach only `Component`.
    let exempt =
        ["lib.rs", "manual.rs", "toolkit/names.rs", "toolkit/search/description.rs", "toolkit/search/libraries.rs"];
    let is_exempt = |file: &std::path::Path| exempt.iter().any(|exempt| source.join(exempt) == file);
    for file in files_below(&source).iter().filter(|file| file.extension() == Some("rs".as_ref())) {
        if is_hand_written(file.strip_prefix(&source).unwrap()) && !is_exempt(file) {
            assert_eq!(
                unrecorded_in(&fs::read_to_string(file).unwrap()),
                [""; 0],
                "add it to tests/released.rs: {file:?}"
            );
        }
    }
}

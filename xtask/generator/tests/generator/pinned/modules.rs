//! Each release module against a C program built with that release's headers, on one mock driver.

use super::{INPUTS, copy_of_the_crate, merged, shell_in};
use generator::merge::{self, Bindings};
use generator::model::{Release, Type};
use std::collections::BTreeSet;
use std::fs;
use xshell::cmd;

#[test]
#[ignore = "needs the pinned headers"]
fn each_name_in_each_module_reaches_the_symbol_or_has_the_value_that_c_gives_it() {
    let (api, copy) = (merged("cuda"), copy_of_the_crate("modules"));
    let (root, sh) = (&copy.root, shell_in(&copy));
    let (driver, source, program) = (root.join("libmock.so"), root.join("program.c"), root.join("program"));

    // Each export starts the program's next line with its own name.
    let exports =
        api.symbols().into_keys().map(|name| format!("int {name}(void) {{ dprintf(1, \"{name} \"); return 0; }}\n"));
    fs::write(&source, "#include <stdio.h>\n".to_owned() + &exports.collect::<String>()).unwrap();
    cmd!(sh, "cc -shared -fPIC -o {driver} {source}").quiet().run().unwrap();

    let mut from_c = String::new();
    for (pin, release) in INPUTS.pins.of("cuda").into_iter().zip(&api.releases) {
        fs::write(&source, c_program(&api, release)).unwrap();
        let includes = INPUTS.cache.includes(pin).unwrap().into_iter().chain([root.join("headers/include")]);
        let includes = includes.map(|folder| format!("-I{}", folder.display()));
        cmd!(sh, "cc -std=c11 -w -o {program} {source} {driver} {includes...}").quiet().run().unwrap();
        from_c += &(sh.cmd(&program).read().unwrap() + "\n");
    }
    fs::write(root.join("examples/modules.rs"), rust_program(&api)).unwrap();
    let run = |verb: &str| cmd!(sh, "cargo {verb} --quiet --example=modules").env("GPU_FFI_CUDA_LIBRARY", &driver);
    let (from_rust, symbols) =
        run("run").read().unwrap().split_once("SYMBOL:\n").map(|(a, b)| (a.to_owned(), b.to_owned())).unwrap();
    let reached = from_c.lines().filter_map(|line| line.strip_suffix(" 0").filter(|call| call.contains(' ')));
    assert!(
        symbols.lines().count() > 16 * 350 && reached.eq(symbols.lines()),
        "some name's SYMBOL is not what C reaches"
    );
    assert!(from_c.lines().count() > 16 * 900 && from_c.lines().count() == from_rust.lines().count());
    assert!(from_c.contains("\ncuCtxCreate_v4 v13_0::cuCtxCreate 0\n"));
    let differences: Vec<_> = from_c.lines().zip(from_rust.lines()).filter(|(c, rust)| c != rust).collect();
    assert!(differences.is_empty(), "(C, Rust): {differences:#?}");

    // Of what the next release adds, each module must have nothing.
    let newer: BTreeSet<_> = api
        .releases
        .windows(2)
        .enumerate()
        .flat_map(|(at, pair)| {
            let added = names(&pair[1]).into_iter().chain(constants(&pair[1]));
            let (earlier, module) = (&api.releases[..=at], pair[0].version.module());
            let added = added.filter(move |name| {
                earlier.iter().all(|release| release.meaning(name).is_none() && !release.constants.contains_key(*name))
            });
            added.map(move |name| format!("gpu_ffi::cuda_sys::{module}::{name}"))
        })
        .collect();
    fs::write(
        root.join("examples/modules.rs"),
        newer.iter().map(|path| format!("use {path} as _;\n")).collect::<String>() + "fn main() {}",
    )
    .unwrap();
    let errors =
        String::from_utf8(run("check").arg("--message-format=short").ignore_status().output().unwrap().stderr).unwrap();
    assert!(newer.len() > 300);
    assert_eq!(newer.iter().find(|path| !errors.contains(&format!("`{path}`"))), None, "{errors}");
}

#[test]
#[ignore = "needs the pinned headers"]
fn each_pointer_type_that_is_not_its_names_type_is_deprecated() {
    let api = merged("cuda");
    let stale_in = |version: &str| {
        let releases = (0..api.releases.len()).filter(|&release| api.version(release) <= version.parse().unwrap());
        let names = releases.flat_map(|release| api.exports(release)).filter_map(|export| match export {
            merge::Export::StalePointer { name, .. } => Some(name),
            _ => None,
        });
        names.collect::<BTreeSet<_>>()
    };
    assert_eq!(["11.8", "12.0", "13.0"].map(|version| stale_in(version).len()), [0, 7, 18]);
    assert!(stale_in("12.4").contains("cuGetProcAddress"));
}

/// What a C program can call by default, on Linux.
fn names(release: &Release) -> Vec<&String> {
    let exports = release.functions.keys().map(|name| (name, name));
    let names = release.redirects.iter().chain(exports).filter(|(_, export)| release.functions[*export].variant == 0);
    names.map(|(name, _)| name).collect()
}

fn constants(release: &Release) -> Vec<&String> {
    release.constants.iter().filter(|(_, item)| item.variant == 0).map(|(name, _)| name).collect()
}

fn c_program(api: &Bindings, release: &Release) -> String {
    let module = release.version.module();
    let includes = api.rules.include_lines(0);
    let calls = names(release).into_iter().map(|name| (name, format!("(at = (int (*)(void)){name})()")));
    let values = constants(release).into_iter().map(|name| (name, format!("(size_t)({name})")));
    let lines: String = calls
        .chain(values)
        .map(|(name, value)| format!("printf(\"{module}::{name} %u\\n\", (unsigned){value});\n"))
        .collect();
    format!(
        "#include <stdio.h>\n{includes}int main(void) {{\nint (*volatile at)(void);\nsetbuf(stdout, 0);\n{lines}}}\n"
    )
}

fn rust_program(api: &Bindings) -> String {
    let mut lines = String::new();
    for release in &api.releases {
        let module = release.version.module();
        let calls = names(release).into_iter().map(|name| {
            let params = api.functions[release.meaning(name).unwrap()].def.params.len();
            (name, format!("({}).0", vec!["zero()"; params].join(", ")))
        });
        let values = constants(release).into_iter().map(|name| {
            let ty = &api.constants[name].def.ty;
            let is_pointer = matches!(api.canonical(ty), Type::Pointer { .. });
            (
                name,
                if api.is_enum(ty) {
                    ".0"
                } else if is_pointer {
                    " as usize"
                } else {
                    ""
                }
                .to_owned(),
            )
        });
        // Small functions compile far faster than one of thousands of statements.
        for chunk in calls.chain(values).collect::<Vec<_>>().chunks(20) {
            let shown =
                chunk.iter().map(|(name, rest)| format!("show(\"{module}::{name}\", {module}::{name}{rest} as u32);"));
            lines += &format!("{{ unsafe fn part() {{ {} }} part(); }}\n", shown.collect::<String>());
        }
    }
    let symbols = api.releases.iter().flat_map(|release| {
        let module = release.version.module();
        names(release).into_iter().map(move |name| format!("({module}::{name}::SYMBOL, \"{module}::{name}\"),\n"))
    });
    lines += &format!("const ALL: &[(Symbol, &str)] = &[{}];\n", symbols.collect::<String>());
    lines += "println!(\"SYMBOL:\"); for (symbol, name) in ALL { println!(\"{} {name}\", symbol.name()) }\n";
    format!(
        "#![deny(deprecated)]\nuse gpu_ffi::cuda_sys::*;\nunsafe fn zero<T>() -> T {{ std::mem::zeroed() }}\n\
         fn show(name: &str, value: u32) {{ println!(\"{{name}} {{value}}\") }}\nfn main() {{ unsafe {{\n{lines}}} }}\n"
    )
}

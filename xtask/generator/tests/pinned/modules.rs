//! Each release module against a C program built with that release's headers, on one mock driver.

use crate::{INPUTS, RELEASES, copy_of_the_crate};
use std::collections::BTreeSet;
use std::fs;
use std::process::Command;
use xtask::merge::{self, Api};
use xtask::model::{Release, Type};
use xtask::tasks::shell::{Run, cargo, command};

#[test]
#[ignore = "needs the pinned headers"]
fn each_name_in_each_module_reaches_the_symbol_or_has_the_value_that_c_gives_it() {
    let at = INPUTS.rules.iter().position(|rules| rules.api == "cuda").unwrap();
    let api = merge::api(&INPUTS.rules[at], RELEASES[at].clone()).unwrap();
    let root = copy_of_the_crate("modules");
    let (driver, source, program) = (root.join("libmock.so"), root.join("program.c"), root.join("program"));

    // Each export starts the program's next line with its own name.
    let exports = api
        .symbols()
        .into_iter()
        .map(|(name, _)| format!("int {name}(void) {{ dprintf(1, \"{name} \"); return 0; }}\n"));
    fs::write(&source, "#include <stdio.h>\n".to_owned() + &exports.collect::<String>()).unwrap();
    command("cc -shared -fPIC -o").arg(&driver).arg(&source).run().unwrap();

    let mut from_c = String::new();
    for (pin, release) in INPUTS.pins.of("cuda").into_iter().zip(&api.releases) {
        fs::write(&source, c_program(&api, release)).unwrap();
        let includes = INPUTS.cache.includes(pin).unwrap().into_iter().chain([root.join("headers/include")]);
        command("cc -std=c11 -w -o")
            .arg(&program)
            .arg(&source)
            .arg(&driver)
            .args(includes.map(|folder| format!("-I{}", folder.display())))
            .run()
            .unwrap();
        from_c += &Command::new(&program).read().unwrap();
    }
    fs::write(root.join("examples/modules.rs"), rust_program(&api)).unwrap();
    let run = |arguments: &str| {
        let mut run = cargo(&INPUTS.project, &format!("{arguments} --quiet --example modules"));
        run.current_dir(&root).env_remove("CARGO_TARGET_DIR").env("GPU_FFI_CUDA_LIBRARY", &driver);
        run
    };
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
    let errors = String::from_utf8(run("check --message-format short").output().unwrap().stderr).unwrap();
    assert!(newer.len() > 300);
    assert_eq!(newer.iter().find(|path| !errors.contains(&format!("`{path}`"))), None, "{errors}");
}

#[test]
#[ignore = "needs the pinned headers"]
fn each_pointer_type_that_is_not_its_names_type_is_deprecated() {
    let index = INPUTS.rules.iter().position(|rules| rules.api == "cuda").unwrap();
    let api = merge::api(&INPUTS.rules[index], RELEASES[index].clone()).unwrap();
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

/// What a C program can call by default.
fn names(release: &Release) -> Vec<&String> {
    release
        .redirects
        .keys()
        .chain(release.functions.iter().filter(|(_, item)| item.variant == 0).map(|(name, _)| name))
        .collect()
}

fn constants(release: &Release) -> Vec<&String> {
    release.constants.iter().filter(|(_, item)| item.variant == 0).map(|(name, _)| name).collect()
}

fn c_program(api: &Api, release: &Release) -> String {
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

fn rust_program(api: &Api) -> String {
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

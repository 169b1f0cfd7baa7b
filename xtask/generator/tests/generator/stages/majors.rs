//! One name that means different things in two releases.

use super::{assert_has, assert_stops, files, generate, releases};
use crate::RULES;
use generator::merge;
use generator::model::{Release, Version};
use pins::config::{Rules, SymbolOrder};

/// Two headers that no one declaration of `it` fits, and what the generator says of them.
const CONFLICTS: [(&str, &str, &str); 8] = [
    ("int it(int a);", "int it(int a, int b);", "its signature changes"),
    ("typedef int it;", "typedef long long it;", "its type changes"),
    ("typedef int it;", "typedef struct { int a; } it;", "another kind"),
    ("enum a { X, it }; enum b { Y };", "enum a { X }; enum b { Y, it };", "its type changes"),
    ("struct it { int a, b; };", "struct it { int b, a; };", "`a` moves from byte 0 to 4"),
    ("struct it { int a; };", "struct it { float a; };", "`a` changes"),
    ("struct it { int a, b; };", "struct it { int a; };", "`b` is gone"),
    ("struct it { int a; }; int f(struct it x);", "struct it { int a, b; }; int f(struct it x);", "by value"),
];

fn with_majors(up_to: u32, more: &str) -> Rules {
    Rules::parse("toy", &format!("{}[majors]\nup_to = {up_to}\n{more}", RULES.replace("release_modules = true", "")))
        .unwrap()
}

/// The text of the root, and of the modules `v1` and `v2`.
fn modules(rules: &Rules, releases: Vec<Release>) -> [String; 3] {
    let mut files = files(&merge::api(rules, releases, &SymbolOrder::default()).unwrap()).unwrap();
    files.retain(|path, _| path.starts_with("src"));
    let [v1, v2] = ["v1", "v2"].map(|name| files.remove(&*generated(name)).unwrap());
    [files.into_values().collect(), v1, v2]
}

fn generated(name: &str) -> std::path::PathBuf {
    format!("src/toy_sys/generated/{name}.rs").into()
}

fn split(more_rules: &str, headers: [&str; 2]) -> [String; 3] {
    let rules = with_majors(2, more_rules);
    modules(&rules, releases(&rules, &headers).unwrap())
}

#[test]
fn no_rule_lets_one_declaration_stand_for_two_shapes() {
    assert_stops(Rules::parse("toy", &format!("{RULES}frozen.it = 'why'")), &["unknown field `frozen`"]);
    let rules = with_majors(2, "");
    for (first, second, message) in CONFLICTS {
        assert_stops(generate("", &[first, second]), &["it: in Toy 2.0", message, "[majors]"]);

        let mut one_major = releases(&rules, &[first, second]).unwrap();
        (one_major[1].version, one_major[1].cuda) = (Version { major: 1, minor: 1, update: 0 }, 1);
        assert_stops(merge::api(&rules, one_major, &SymbolOrder::default()), &["it: in Toy 1.1", message]);
    }
}

#[test]
fn each_major_declares_what_differs_and_the_root_does_not() {
    let declares_it = |text: &String| {
        ["pub fn it(", "pub type it ", "pub struct it ", "pub const it:"].iter().any(|form| text.contains(form))
    };
    for (first, second, _) in CONFLICTS {
        assert_eq!(split("", [first, second]).each_ref().map(declares_it), [false, true, true], "{second}");
    }
}

#[test]
fn a_function_whose_struct_differs_is_tied_to_its_major_and_any_other_is_not() {
    let header = |members| format!("struct s {{ {members} }}; int get(struct s *out); int same(int x);");
    let [root, v1, v2] = split("", [&header("int a, b;"), &header("int b;")]);
    assert_has(&root, &["#[symbol(number = 1, pointer = PFN_same)]"]);
    assert_has(&v1, &["#[symbol(number = 0, pointer = PFN_get, majors = 1..=1)]", "    same,"]);
    assert_has(&v2, &["#[symbol(number = 0, pointer = PFN_get, majors = 2..=2)]", "    same,"]);
}

#[test]
fn a_struct_that_only_grows_stays_one_type_unless_callers_pass_arrays_of_it() {
    let headers = ["struct s { int a; };", "struct s { int a, b; };"];
    let declares = |texts: [String; 3]| texts.map(|text| text.contains("pub struct s "));
    assert_eq!(declares(split("", headers)), [true, false, false]);
    assert_eq!(declares(split("in_arrays = 's'", headers)), [false, true, true]);
}

#[test]
fn a_renumbered_constant_leaves_the_root_and_a_count_has_its_newest_value_there() {
    let [root, v1, v2] = split("counts = 'MAX'", ["enum e { A, MAX };", "enum e { NEW, A, MAX };"]);
    assert!(root.contains("MAX = 2,") && !root.contains(" A = "), "{root}");
    assert_has(&v1, &["pub const A: e = e(0);", "pub const MAX: e = e(1);"]);
    assert_has(&v2, &["pub const A: e = e(1);"]);
}

#[test]
fn the_root_keeps_a_released_function_that_a_later_major_changes() {
    let rules = with_majors(1, "");
    let releases = releases(&rules, &["int it(int a);", "int it(int a, int b);"]).unwrap();
    let [root, _, v2] = modules(&rules, releases);
    assert_has(&root, &["majors = 1..=1)]\n    pub fn it(a: c_int) -> c_int;"]);
    assert_has(&v2, &["majors = 2..=2)]\n    pub fn it(a: c_int, b: c_int) -> c_int;"]);
}

#[test]
fn a_function_whose_pointers_only_gain_const_is_one_function_with_the_newest_signature() {
    let text =
        generate("", &["struct s; int it(struct s *a, int *b);", "struct s; int it(const struct s *a, int *b);"]);
    assert_has(&text.unwrap(), &["pointer = PFN_it)] pub fn it(a: *const s, b: *mut c_int)"]);
}

#[test]
fn a_change_inside_a_major_needs_an_entry_and_is_then_said_on_the_items_page() {
    let in_one_major = |more| {
        let rules = with_majors(1, more);
        let mut releases = releases(&rules, &["enum e { it = 1 };", "enum e { it = 2 };"])?;
        (releases[1].version, releases[1].cuda) = (Version { major: 1, minor: 1, update: 0 }, 1);
        anyhow::Ok(files(&merge::api(&rules, releases, &SymbolOrder::default())?)?.into_values().collect::<String>())
    };
    assert_stops(in_one_major(""), &["it: after Toy 1.0 its value changes from 1 to 2", "[superseded]"]);
    assert_has(&in_one_major("[superseded]\nit = 'Ask first.'").unwrap(), &["it = 2,", "Ask first."]);
}

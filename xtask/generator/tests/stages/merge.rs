use crate::{assert_has, assert_stops, generate, releases, rules};
use xtask::merge;
use xtask::released::{Kind, of_api};

#[test]
fn a_plain_name_keeps_its_oldest_meaning_and_each_module_has_its_own() {
    let second = "#ifdef INTERNAL\nint open(int a);\n#endif\n#define open open_v2\nint open(int a, int b);";
    let expected = [
        "this calls `open`, but in C it means `open_v2` from Toy 2.0",
        "fn open(a: c_int) -> c_int = legacy::open",
        "fn open(a: c_int) -> c_int, PFN_open, 0,",
        "here `open` calls `open_v2`, whose type is `PFN_open_v2`\")]\n    pub type PFN_open = super::PFN_open;",
        "The name `open` calls it from 2.0.",
        "`open` now calls [`open_v2`]",
        "legacy::open as open,",
        "open_v2 as open,",
        "pub use self::legacy::PFN_open;",
        "open_v2, 2, 0,",
    ];
    assert_has(&generate("", &["int open(int a);", second]).unwrap(), &expected);
}

#[test]
fn a_function_keeps_the_version_of_a_typedef_that_it_was_declared_with() {
    let types = "typedef struct { int a; } p_v1; typedef struct { int a, b; } p_v2;";
    let first = format!("{types} typedef p_v1 p; int old(p *x);");
    let second = format!("{types} typedef p_v2 p; int old(p_v1 *x); int new(p *x);");
    let expected =
        ["fn old(x: *mut p_v1)", "fn new(x: *mut p_v2)", "pub type p = p_v1;", "p_v2 as p,", "this is `p_v1`"];
    assert_has(&generate("", &[&first, &second]).unwrap(), &expected);
}

#[test]
fn the_root_has_a_constants_newest_value_and_a_module_its_own() {
    let text = generate("", &["enum e { MAX = 1 };", "enum e { NEW = 1, MAX };"]).unwrap();
    assert_has(&text, &["MAX = 2,", "pub const MAX: e = e(1);", "NEW = 1, \"Since Toy 2.0.\""]);
}

#[test]
fn a_struct_takes_the_largest_size_and_alignment_of_any_release() {
    let rules = rules("hidden.'d\\.data' = { even_alone = true, reason = 'why' }");
    let headers =
        ["struct d { _Alignas(32) char data[32]; };", "struct d { char data[96]; };", "struct d { char data[64]; };"];
    let api = merge::api(&rules, releases(&rules, &headers).unwrap()).unwrap();
    assert_eq!(of_api(&api).get(Kind::Size, "d").unwrap(), "96 bytes aligned to 32");
}

#[test]
fn a_field_stays_a_field_even_if_its_new_union_lists_another_first() {
    let text = generate("", &["struct s { int id; };", "struct s { union { short half; int id; }; };"]).unwrap();
    assert_has(&text, &["id: c_int, \"Since Toy 1.0.\";", "half: c_short, half_mut, \"Since Toy 2.0.\";"]);
}

#[test]
fn each_kind_of_break_stops_the_merge_until_an_entry_keeps_the_item() {
    let (retired, frozen) = ("retired.it = 'why'", "frozen.it = 'why'");
    let cases = [
        ("int it(void);", "", "it is gone", retired, "fn it()"),
        ("enum e { A, it };", "enum e { A };", "it is gone", retired, "it = 1, \"Since Toy 1.0. Retired in 2.0.\""),
        ("typedef int it;", "", "it is gone", retired, "pub type it"),
        ("#define it it_v2\nint it(void);", "int it_v2(void);", "it is gone", retired, "it = it_v2"),
        ("int it(int a);", "int it(short a);", "its signature changes", frozen, "fn it(a: c_int)"),
        ("typedef int it;", "typedef long long it;", "its type changes", frozen, "pub type it = c_int"),
        ("typedef int it;", "typedef struct { int a; } it;", "another kind", frozen, "pub type it = c_int"),
        ("enum a { X, it }; enum b { Y };", "enum a { X }; enum b { Y, it };", "its type changes", frozen, "X = 0"),
        (
            "struct it { int a, b; };",
            "struct it { int b, a; };",
            "`a` moves from byte 0 to 4",
            frozen,
            "{\n    a: c_int",
        ),
        ("struct it { int a; };", "struct it { float a; };", "`a` changes", frozen, "a: c_int"),
        ("struct it { int a, b; };", "struct it { int a; };", "`b` is gone", frozen, "b: c_int"),
        (
            "struct it { int a; };",
            "struct it { int z; };",
            "`a` is gone",
            "renamed.'it\\.z' = { from = 'a', reason = 'why' }",
            "a: c_int",
        ),
        (
            "struct it { int a; };",
            "struct new { int a; };",
            "it is gone",
            "renamed.new = { from = 'it', reason = 'why' }",
            "pub type new = it",
        ),
        (
            "enum it { A };",
            "enum it { A, B = -1 };",
            "negative",
            "enums.integers.it = { type = 'u32', reason = 'why' }",
            "B = 4294967295",
        ),
        (
            "struct it { int a; }; int f(struct it x);",
            "struct it { int a, b; }; int f(struct it x);",
            "by value",
            frozen,
            "struct it",
        ),
    ];
    for (first, second, message, entry, kept) in cases {
        assert_stops(generate("", &[first, second]), &["it: in Toy 2.0", message, "headers/toy.toml"]);
        assert_has(&generate(entry, &[first, second]).unwrap(), &[kept]);
    }
}

#[test]
fn a_struct_that_is_only_pointed_at_may_grow() {
    let text =
        generate("", &["struct s { int a; }; int f(struct s *x);", "struct s { int a, b; }; int f(struct s *x);"]);
    assert_has(&text.unwrap(), &["b: c_int, \"Since Toy 2.0.\""]);
}

#[test]
fn comparing_surfaces_tells_breaks_from_the_promises_exceptions() {
    let rules = rules("");
    let surface = |header| of_api(&merge::api(&rules, releases(&rules, &[header]).unwrap()).unwrap());
    let before = surface("struct s { int a; }; int f(int x); int g(void);");
    let changes = before.changes_to(&surface("struct s { int a, b; }; int f(short x);"));
    let breaks = |item| changes.iter().find(|change| change.item.to_string() == item).unwrap().breaks();
    assert_eq!(["symbol f", "function g", "size s", "field s.b"].map(breaks), [true, true, false, false]);
}

#[test]
fn a_pointer_type_stays_as_it_is_where_the_new_export_has_the_same_type() {
    let second = "#ifdef INTERNAL\nint wait(int a);\n#endif\n#define wait wait_v2\nint wait(int a);";
    assert!(!generate("", &["int wait(int a);", second]).unwrap().contains("pub type PFN_wait"));
}

#[test]
fn an_imported_enum_or_struct_is_declared_once_and_brings_its_enumerators() {
    let header = "typedef enum { RED } colour; typedef struct { int x; } point; int f(colour a, point *b);";
    let text = generate("imports.'colour|point' = 'other_sys'", &[header]).unwrap();
    assert_has(&text, &["pub use crate::other_sys::{\n    colour,\n    point,\n    RED,\n};"]);
    assert!(!text.contains("c_enum!") && !text.contains("record!"));
}

#[test]
fn an_initialiser_is_the_newest_releases_and_its_struct_outlives_a_change_of_tag() {
    let header = |tag, more, values| {
        format!("typedef struct c_v{tag} {{ unsigned size; {more} }} c;\n#define INIT {{ sizeof(c), {values} }}\n")
    };
    let headers = [header(1, "int a;", "-1"), header(2, "int a; float b; const char *d;", "(0 - 1), 0.5f, 0")];
    let text = generate("structs.untagged = 'c_v\\d'\ninitialisers.INIT = 'c'", &[&headers[0], &headers[1]]).unwrap();
    assert_has(&text, &["struct c = INIT {", "size: 24,\n    a: -1,\n    b: 0.5,\n    d: core::ptr::null(),"]);
}

use super::{assert_has, assert_stops, generate, merged, rules};
use generator::released::of_api;

#[test]
fn a_plain_name_keeps_its_oldest_meaning_and_each_module_has_its_own() {
    let second = "#ifdef INTERNAL\nint open(int a);\n#endif\n#define open open_v2\nint open(int a, int b);";
    let expected = [
        "this calls `open`, but in C it means `open_v2` from Toy 2.0",
        "fn open(a: c_int) -> c_int { legacy::open(a) }",
        "#[symbol(number = 0, pointer = PFN_open)] pub fn open(a: c_int) -> c_int;",
        "here `open` calls `open_v2`, whose type is `PFN_open_v2`\")] pub type PFN_open = super::PFN_open;",
        "The name `open` calls it from 2.0.",
        "`open` now calls [`open_v2`]",
        "legacy::open as open,",
        "open_v2 as open,",
        "pub use super::legacy::PFN_open;",
        "#[since(major = 2, minor = 0)] open_v2 = 1,",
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
    assert_has(&text, &["MAX = 2,", "pub const MAX: e = e(1);", "/// Since Toy 2.0. NEW = 1,"]);
}

#[test]
fn a_struct_takes_the_largest_size_and_alignment_of_any_release() {
    let rules = rules("hidden.'d\\.data' = { even_alone = true, reason = 'why' }\nrealigned.d.harmless = 'why'");
    let headers =
        ["struct d { _Alignas(32) char data[32]; };", "struct d { char data[96]; };", "struct d { char data[64]; };"];
    let api = merged(&rules, &headers).unwrap();
    let Some(generator::model::Kind::Record(record)) = api.kind("d") else { panic!("it is a struct") };
    assert_eq!((record.layouts[0].size, record.layouts[0].align), (96, 32));
}

#[test]
fn a_change_of_alignment_stops_the_merge_until_a_rule_splits_the_type() {
    let header = |align| format!("typedef struct m_st {{ _Alignas({align}) char bytes[128]; }} m; int fill(m *it);");
    for headers in [[header(64), header(128)], [header(128), header(64)]] {
        let headers = [&*headers[0], &*headers[1]];
        assert_stops(generate("", &headers), &["m_st: in Toy 2.0 its alignment changes", "[realigned]"]);
        assert_stops(generate("realigned.m_st = { split = 'map', root = 32 }", &headers), &["a root that some"]);
        let expected = [
            "#[repr(align(64))] pub struct m_st",
            "#[repr(align(128))] pub struct m_st",
            "pub type m = map_128::m;",
            "map_64::fill as fill,",
            "map_64::m_st => m_st,",
        ];
        assert_has(&generate("realigned.m_st = { split = 'map', root = 128 }", &headers).unwrap(), &expected);
    }
}

#[test]
fn a_constant_may_not_be_narrower_than_in_c() {
    let (header, otherwise) = ("#define UNKNOWN (0LL)\n", "constants.otherwise = 'c_uint'\n");
    assert_stops(generate(otherwise, &[header]), &["UNKNOWN has 64 bits in C"]);
    let typed = format!("{otherwise}constants.types.UNKNOWN = {{ type = 'i64', reason = 'why' }}");
    assert_has(&generate(&typed, &[header]).unwrap(), &["pub const UNKNOWN: i64 = 0;"]);
}

#[test]
fn a_struct_that_starts_with_its_size_defaults_to_the_smallest() {
    let headers = ["struct s { long structSize; };", "struct s { long structSize, more; };"];
    assert_stops(generate("", &headers), &["s starts with its size"]);
    assert_has(&generate("defaults.s.structSize = 'smallest size'", &headers).unwrap(), &["structSize: 8,"]);
}

#[test]
fn each_attribute_of_a_sized_enum_needs_a_type() {
    let (header, sized) = ("enum e { A, B };", "enums.sized = 'e'\ndocs.values.A = 'size_t'\n");
    assert_stops(generate(sized, &[header]), &["the value of B"]);
    assert_has(&generate(&format!("{sized}docs.values.B = ''"), &[header]).unwrap(), &["impl e { A => usize, }"]);
}

#[test]
fn a_field_stays_a_field_even_if_its_new_union_lists_another_first() {
    let text = generate("", &["struct s { int id; };", "struct s { union { short half; int id; }; };"]).unwrap();
    assert_has(&text, &["/// Since Toy 1.0. pub id: c_int,", "#[accessor(mutable = half_mut)] half: c_short,"]);
}

#[test]
fn what_a_release_drops_or_renames_stops_the_merge_until_an_entry_keeps_it() {
    let retired = "retired.it = 'why'";
    let cases = [
        ("int it(void);", "", "it is gone", retired, "fn it()"),
        ("enum e { A, it };", "enum e { A };", "it is gone", retired, "known to have it is 1.0. it = 1,"),
        ("typedef int it;", "", "it is gone", retired, "pub type it"),
        ("#define it it_v2\nint it(void);", "int it_v2(void);", "it is gone", retired, "it_v2 as it;"),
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
    ];
    for (first, second, message, entry, kept) in cases {
        assert_stops(generate("", &[first, second]), &["it: in Toy 2.0", message, "headers/toy.toml"]);
        assert_has(&generate(entry, &[first, second]).unwrap(), &[kept]);
    }
}

#[test]
fn an_inline_may_become_an_export() {
    let first = "int make_1_0(int a); static inline int make(int a) { return make_1_0(a); }";
    let text = generate("", &[first, "int make_1_0(int a); int make(int a);"]).unwrap();
    assert_has(&text, &["make_1_0 as make,", "pointer = PFN_make)] pub fn make(a: c_int)"]);
}

#[test]
fn a_struct_that_is_only_pointed_at_may_grow() {
    let text =
        generate("", &["struct s { int a; }; int f(struct s *x);", "struct s { int a, b; }; int f(struct s *x);"]);
    assert_has(&text.unwrap(), &["/// Since Toy 2.0. pub b: c_int,"]);
}

#[test]
fn comparing_surfaces_tells_breaks_from_the_promises_exceptions() {
    let rules = rules("");
    let surface = |header| of_api(&merged(&rules, &[header]).unwrap());
    let before = surface("struct s { int a; }; int f(int x); int g(void);");
    let breaks = before.broken_by(&surface("struct s { int a, b; }; int f(short x);"));
    assert_eq!(breaks, ["- function g", "~ function f: fn(c_int) -> c_int -> fn(c_short) -> c_int"]);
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
    assert_has(&text, &["pub use crate::other_sys::{ colour, point, RED, };"]);
    assert!(!text.contains("open_enum!") && !text.contains("record!"));
}

#[test]
fn an_initialiser_is_the_newest_releases_and_its_struct_outlives_a_change_of_tag() {
    let header = |tag, more, values| {
        format!("typedef struct c_v{tag} {{ unsigned size; {more} }} c;\n#define INIT {{ sizeof(c), {values} }}\n")
    };
    let headers = [header(1, "int a;", "-1"), header(2, "int a; float b; const char *d;", "(0 - 1), 0.5f, 0")];
    let rules = "structs.untagged = 'c_v\\d'\ninitialisers.INIT = 'c'\nrealigned.c = { harmless = 'why' }";
    let text = generate(rules, &[&headers[0], &headers[1]]).unwrap();
    assert_has(&text, &["const DEFAULT: Self = INIT;", "size: 24, a: -1, b: 0.5, d: core::ptr::null(),"]);
}

use super::{assert_has, assert_stops, generate, releases, rules};

#[test]
fn functions_keep_cs_names_and_types() {
    let header = "#include <stddef.h>
        typedef struct stream_st *stream;
        typedef void (*hook)(int, const char *message);
        int run(stream in, size_t type, hook fn, float values[], const void *const *list);";
    let expected = [
        "fn run(in_: stream, type_: usize, fn_: hook, values: *mut f32, list: *const *const c_void) -> c_int;",
        "pub type hook = Option<unsafe extern \"system\" fn(c_int, message: *const c_char)>;",
        "pub type stream = *mut stream_st;",
    ];
    assert_has(&generate("", &[header]).unwrap(), &expected);
}

#[test]
fn macros_with_casts_calls_and_other_names_are_constants() {
    let header = "typedef struct s *handle; typedef int device; typedef enum { RED = 4 } colour;
        #define TWICE(x) (2 * (x))
        #define DEFAULT ((handle)0x2)
        #define CPU ((device)-1)
        #define SIX TWICE(3)
        #define TOP (1 << 31)
        #define WARM RED
        #define NAME \"toy\"
        #define HALF 0.5f";
    let expected = [
        "DEFAULT: handle = 2_usize as handle",
        "CPU: device = -1",
        "SIX: u32 = 6",
        "TOP: u32 = 2147483648",
        "WARM: colour = colour(4)",
        "NAME: &CStr = c\"toy\"",
        "HALF: f32 = 0.5",
    ];
    assert_has(&generate("constants.otherwise = 'u32'\nskip.TWICE = 'why'", &[header]).unwrap(), &expected);
}

#[test]
fn a_heading_gives_its_group_a_type_and_a_table() {
    let header =
        "typedef unsigned long long toy_flags;\n/* toy_flags */\n#define A 1\n/* reserved */\n#define B (1 << 4)\n";
    let rules = "[constants]\nheading = 'toy_\\w+'\nremarks = 'reserved'";
    assert_has(
        &generate(rules, &[header]).unwrap(),
        &["A: toy_flags = 1", "B: toy_flags = 0x10", "FLAGS: [toy_flags] = [ A, B, ]"],
    );
    assert_stops(generate(rules, &[&format!("{header}/* other */\n#define C 1")]), &["toy.h", "C a type", "\"other\""]);
}

#[test]
fn anonymous_types_are_named_for_parent_and_member_wherever_they_stand() {
    let header = |first| {
        format!("typedef struct p_st {{ union {{ {first} struct {{ int x; }} b; }} u; struct tag {{ int y; }} t; }} p;")
    };
    for first in ["", "struct { char c; } a;"] {
        let text = generate("", &[&header(first)]).unwrap();
        assert_has(&text, &["struct p_st_u_b { /// Since Toy 1.0. pub x: c_int", "union p_st_u {", "t: tag,"]);
        assert!(!text.contains("bindgen"));
    }
}

#[test]
fn headers_are_read_as_c11() {
    let header = "struct map {\n#if __STDC_VERSION__ >= 201112L\n_Alignas(64)\n#endif\nlong long words[2]; };";
    assert_has(&generate("", &[header]).unwrap(), &["#[repr(align(64))] pub struct map"]);
}

#[test]
fn padding_is_hidden_unless_it_is_the_whole_content() {
    let text = generate(
        "hidden.'\\w+\\.pad'.reason = 'why'",
        &["struct a { int x; char pad[4]; }; struct b { char pad[8]; };"],
    );
    assert_has(&text.unwrap(), &["#[doc(hidden)] pub pad: [c_char; 4],", "/// Since Toy 1.0. pub pad: [c_char; 8],"]);
}

#[test]
fn an_inline_that_only_forwards_is_kept() {
    let header = "typedef struct { int x; } d; int init_(d *to, unsigned long long size, int kind);
        static inline int init(d *to, int kind) { return init_(to, sizeof(*to), kind); }";
    assert_has(
        &generate("", &[header]).unwrap(),
        &["fn init(to: *mut d, kind: c_int) -> c_int { init_(to, size_of::<d>(), kind) }"],
    );
}

#[test]
fn nothing_is_dropped_in_silence() {
    let cases = [
        ("#define lost(x) x", "toy.h: lost"),
        ("#define lost", "the macro lost has no value"),
        ("#define lost struct", "lost"),
        ("#ifdef NEVER\n#define lost 1\n#endif", "toy.h: lost"),
        ("#ifdef NEVER\nint __attribute__((cold)) lost(void);\n#endif", "toy.h: lost"),
        ("#ifdef NEVER\ntypedef void (*lost)(int);\n#endif", "toy.h: lost"),
        ("#ifdef NEVER\nstruct lost { int x; };\n#endif", "toy.h: lost"),
        ("#ifdef NEVER\nextern int lost;\n#endif", "toy.h: lost"),
        ("enum e { KEPT,\n#ifdef NEVER\nlost\n#endif\n};", "toy.h: lost"),
        ("static inline int lost(int x) { return x + 1; }", "the inline function lost"),
    ];
    for (header, message) in cases {
        assert_stops(generate("", &[header]), &[message, "Toy 1.0", "[skip]", "headers/toy.toml"]);
        assert!(!generate("skip.lost = 'why'", &[header]).unwrap().contains("lost"), "{header}");
    }
}

#[test]
fn what_is_not_understood_stops_the_generator_by_name() {
    let cases = [
        ("int odd(int first, ...);", "variadic"),
        ("struct odd { int bits : 3; };", "bit-field"),
        ("extern int odd;", "global variable"),
        ("struct odd { struct { int a, b; }; };", "anonymous member"),
        ("enum odd { WIDE = 1LL << 40 };", "as wide as an int"),
        ("void odd(void);", "[absent]"),
        ("int odd(long double x);", "not supported"),
        ("#define odd -1", "cannot hold"),
    ];
    for (header, message) in cases {
        assert_stops(generate("constants.otherwise = 'u32'", &[header]), &["odd", message]);
    }
}

#[test]
fn a_missing_stand_in_names_the_header_and_where_to_write_it() {
    for (header, message) in [("#include <absent.h>", "absent.h"), ("#include <stdio.h>\nfpos_t f(void);", "fpos_t")] {
        let error = format!("{:#}", generate("", &[header]).unwrap_err());
        assert_has(&error, &[message, "headers/libc"]);
        assert!(!error.contains("gpu-ffi.h"), "{error}");
    }
}

#[test]
fn one_run_reports_every_function_that_lacks_an_answer_and_any_result_can_have_one() {
    let header = "typedef struct { int x; } point; typedef enum { RED, NONE } colour;
        point origin(void); colour tint(void); void reset(void);";
    assert_stops(generate("", &[header]), &["what origin does", "what tint does", "what reset does", "[absent]"]);
    let text = generate("absent = { origin = 'zero', tint = 'zero', reset = 'nothing' }", &[header]);
    assert_has(&text.unwrap(), &["it returns zero", "it does nothing"]);
}

#[test]
fn twins_become_one_type_only_if_they_are_alike() {
    let header = |second| format!("struct a {{ int x; }}; struct b {{ {second} x; }};");
    assert_has(&generate("twins.b = 'a'", &[&header("int")]).unwrap(), &["pub type b = a;"]);
    assert_stops(generate("twins.b = 'a'", &[&header("float")]), &["b does not have the members"]);
}

#[test]
fn a_struct_that_starts_with_a_version_has_it_in_its_default() {
    let header = "typedef struct { unsigned version; } a_t; typedef struct { unsigned version; } b_t;\n#define a_v1 4";
    let rules = |key| format!("constants.otherwise = 'c_uint'\ndefaults.'{key}' = {{ version = '${{1}}_v1' }}");
    assert_stops(generate(&rules("(a)_t"), &[header]), &["b_t starts with a version"]);
    assert_stops(generate(&rules("(a|b)_t"), &[header]), &["gives b_t.version the value b_v1"]);
    let text = generate(&rules("(a|b)_t"), &[&format!("{header}\n#define b_v1 5")]).unwrap();
    assert_has(&text, &["const DEFAULT: Self = Self { version: b_v1"]);
}

#[test]
fn an_attributes_type_comes_from_its_comment_or_a_correction() {
    let rules = "[attributes]\nenums = 'attribute'\nspellings = { 'int32_t.*' = 'I32' }\n";
    let header =
        "typedef enum {\n/** Words that are not copied.\n * int32_t, default 0 */\nA,\n/** Unsaid. */\nB } attribute;";
    assert_stops(generate(rules, &[header]), &["attribute B", "[attributes.corrections]"]);
    let text =
        generate(&format!("{rules}corrections.B = {{ type = 'U64', reason = 'why' }}"), &[header, header]).unwrap();
    assert_has(&text, &["0 in [1, 2] => I32", "1 in [1, 2] => U64"]);
    assert!(!text.contains("Words"));
}

#[test]
fn an_enumerator_with_no_comment_does_not_take_that_of_the_one_before() {
    let header = "enum e {\n/** Option type: int */\nSIZE,\n\nCOUNT\n};";
    let text = generate(r"markers.value_type = 'Option type: (\w+)'", &[header]).unwrap();
    assert_has(&text, &["Its value is `c_int`. SIZE = 0, /// Since Toy 1.0. COUNT = 1,"]);
}

#[test]
fn a_headers_line_endings_do_not_matter() {
    let header = "#define A \\\n 3\n/* note */\nint f(void);\n";
    let both = [header, &header.replace('\n', "\r\n")]
        .map(|header| generate("constants.otherwise = 'u32'", &[header]).unwrap());
    assert_eq!(both[0], both[1]);
    assert_eq!(releases(&rules("constants.otherwise = 'u32'"), &[header]).unwrap()[0].constants.len(), 1);
}

#[test]
fn an_export_stays_where_an_inline_has_its_name_whether_or_not_that_is_skipped() {
    let header =
        "int gemm(int a);\n#ifdef __cplusplus\nstatic inline int gemm(float a) { return gemm((int)a); }\n#endif";
    for rules in ["", "skip.gemm = 'why'"] {
        assert_has(&generate(rules, &[header]).unwrap(), &["fn gemm(a: c_int)"]);
    }
}

#[test]
fn an_attribute_macro_hides_no_name() {
    let macros = "#define OLD(x) __attribute__((deprecated))\n#define ATTR __attribute__((aligned(8)))\n";
    for lost in [
        "OLD(x) int lost(void);",
        "int lost(void) OLD(x);",
        "struct ATTR lost { int x; };",
        "struct __attr__ lost { int x; };",
        "typedef int lost ATTR;",
    ] {
        let header = format!("{macros}#ifdef NEVER\n{lost}\n#endif");
        assert_stops(generate("skip.'OLD|ATTR' = 'why'", &[&header]), &["toy.h: lost would be dropped"]);
        generate("skip.'OLD|ATTR|lost' = 'why'", &[&header]).expect(lost);
    }
}

#[test]
fn what_is_skipped_need_not_be_understood_and_a_bool_is() {
    let header = "#include <stdbool.h>\nint odd(int first, ...); struct narrow { int low : 3; }; int test(bool on);";
    let text = generate("skip.'odd|narrow' = 'why'", &[header]).unwrap();
    assert!(text.contains("fn test(on: bool)") && !text.contains("odd") && !text.contains("narrow"));
}

#[test]
fn one_run_reports_every_macro_that_it_cannot_emit() {
    let header =
        "#define M1\n#define M2 struct\n#define M3 nothing\n#define M4 { 1 }\n#define M5 -1\n#define M6(x) x\n";
    assert_stops(
        generate("constants.otherwise = 'u32'", &[header]),
        &["M1 has no", "M2 is no", "M3 is no", "M4 is an", "M5 is -1", "M6 would"],
    );
}

#[test]
fn a_function_gets_its_topic_its_page_its_flags_and_its_deprecation() {
    let rules = "markers.deprecated_since = 'as of (\\d)\\.(\\d)'\ndocs.topics.TOY_MEM = 'Memory'\n\
        docs.manual.'\\w+' = 'https://example.com/{group}#\\L$0'\ndocs.flags.Take = 'how'";
    let header = "typedef enum { FAST } how;\n/** \\defgroup TOY_MEM Words\n@{ */\n/** Words, as of 0.5 */\nint Take(unsigned flags);\n/** @} */\nint other(void);";
    let text = generate(rules, &[header]).unwrap();
    let comment = "/// Memory. Since Toy 1.0. Deprecated since 0.5. /// /// `flags` takes [`how`]. \
        /// /// Manual: <https://example.com/TOY__MEM#take> #[symbol(number = 0, pointer = PFN_Take)] pub fn Take(";
    assert_has(&text, &[comment, "## Memory [`Take`]", "## Other [`other`]"]);
    assert!(!text.contains("Words"));
}

#[test]
fn a_packed_struct_a_bit_field_and_exported_data_have_their_forms() {
    let header = "struct __attribute__((packed)) p { char a; int b; }; struct f { unsigned char low : 3, high : 5; };
        typedef struct d *desc; extern const desc DATA;";
    let expected = [
        "#[repr(packed)] pub struct p",
        "from = 3, count = 5, setter = set_high)] pub fn high() -> c_uchar;",
        "data! { /// Since Toy 1.0. pub static DATA: desc; }",
    ];
    assert_has(&generate("", &[header]).unwrap(), &expected);
}

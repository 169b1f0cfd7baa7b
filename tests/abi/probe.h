/* What each line of generated/<api>/probe.c expands to: a call that reports one fact. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef unsigned long long number;

/* compare.rs has the other side of this. `text` is a type, or a string's value. */
typedef void (*reporter)(const char *name, const char *text, number a, number b, int flags);
enum { SAME = 0, AT_MOST = 1, TYPE_DIFFERS = 2, ANY_TYPE = 4, ANY_CONST = 8, IS_PACKED = 16, LESS_ALIGNED = 32 };

/* The headers align no vector for MSVC. Ours have the alignment that kernels expect. */
#ifdef _MSC_VER
#define VECTOR LESS_ALIGNED
#else
#define VECTOR SAME
#endif

/* Types in prefix form. The compiler checks a type's tokens against the header, and the same
 * tokens go to Rust as text, to be compared with what rustc says. */
#define MUT(T) __typeof__(T) *
#define CONST(T) __typeof__(T) const *
#define ARRAY(T, length) __typeof__(__typeof__(T)[length])
#define FN(returns, ...) __typeof__(__typeof__(returns)(__VA_ARGS__)) *
#ifdef __cplusplus
template <class A, class B> struct differs { enum { flag = TYPE_DIFFERS }; };
template <class A> struct differs<A, A> { enum { flag = 0 }; };
#define IS(value, T) (int)differs<decltype(value), T>::flag
#define ALIGNMENT alignof
#define LINKAGE extern "C"
#else
#define IS(value, T) _Generic(value, T: 0, default: TYPE_DIFFERS)
#define ALIGNMENT _Alignof
#define LINKAGE
#endif

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED
#endif

#define EXPECT(facts) report("expected", "", facts, 0, SAME);
#define MAJOR(major) report("major", "", major, 0, SAME);
#define INTEGER(T) report("integer " #T, "", sizeof(T), (T)-1 < 0, SAME);
#define ALIAS(name, T, type) report("type " #name, #type, 0, 0, IS((T *)0, MUT(type)));
#define RECORD(name, T, bound) report("layout of " #name, "", sizeof(T), ALIGNMENT(T), bound);
#define FIELD(T, name, member, type, bound) \
    report("field " #T "." #name, #type, offsetof(T, member), sizeof(((T *)0)->member), \
           bound | IS(&((T *)0)->member, MUT(type)));
#define PLACE(T, name, member) \
    report("field " #T "." #name, "", offsetof(T, member), sizeof(((T *)0)->member), ANY_TYPE);
#define SHORTER(T, name, member) \
    report("field " #T "." #name, "", offsetof(T, member), sizeof(((T *)0)->member), ANY_TYPE | AT_MOST);
/* Sets every bit of a bit-field, and reports the first bit of the struct that is then set, and how many are. */
#define BITS(T, name, member) \
    { \
        T record; \
        memset(&record, 0, sizeof record); \
        record.member--; \
        report_bits(report, "bits of " #T "." #name, (const unsigned char *)&record, sizeof record); \
    }
#define DATA(name, type) report("data " #name, #type, 0, 0, IS(&name, CONST(type)));
#define FUNCTION(name, type) report("function " #name, #type, 0, 0, IS(&name, type));

/* A later release gave some of its pointers const, and Rust has that signature. */
#define LESS_CONST(name, type) report("function " #name, #type, 0, 0, ANY_CONST | IS(&name, type));
#define VALUE(name, value) report("constant " #name, "", (number)(value), (value) < 0, SAME);
#define POINTER(name, value) report("constant " #name, "", (uintptr_t)(value), 0, SAME);
#define TEXT(name, value) report("constant " #name, value, 0, 0, SAME);
/* The cast drops the excess precision that a constant has on 32-bit x86. */
#define REAL(name, value) report("constant " #name, "", bits_of((__typeof__(value))(value)), sizeof(value), SAME);

static inline void report_bits(reporter report, const char *name, const unsigned char *bytes, size_t size)
{
    number first = 0, count = 0;
    for (size_t bit = 8 * size; bit-- > 0;)
        if (bytes[bit / 8] >> bit % 8 & 1)
            first = bit, count++;
    report(name, "", first, count, SAME);
}

static inline number bits_of(double value)
{
    number bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* Shows the caller the bytes that arrived, if the arguments on either side did too. */
#define DEFINE_ROUND_TRIP(T) \
    static T echo_##T(int before, T value, unsigned char *seen, int after) \
    { \
        if (before == 1 && after == 2) \
            memcpy(seen, &value, sizeof value); \
        return value; \
    }
#define ROUND_TRIP(T) report("passing " #T, "", (uintptr_t)echo_##T, sizeof(T), SAME);

#define PROBE_NAME(api, variant) gpu_ffi_probe_##api##_##variant
#define PROBE_OF(api, variant) LINKAGE void PROBE_NAME(api, variant)(reporter report)
#define PROBE(api) PROBE_OF(api, PROBE_VARIANT)
#define RUN_VARIANT(api, variant) PROBE_OF(api, variant); PROBE_NAME(api, variant)(report);

/* Preloaded, it logs each path that the program looks at, in MOCK_WATCH. With MOCK_DLERROR, it translates the system
 * loader's messages. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

static void watch(const char *path)
{
    const char *file = getenv("MOCK_WATCH");
    FILE *log = file && path ? fopen(file, "ab") : NULL;
    if (log) {
        fprintf(log, "%s\n", path);
        fclose(log);
    }
}

/* Each of these takes at most five integers or pointers, so one signature passes any of them on. */
#define WATCHED(name, path) \
    long watched_##name(long a, long b, long c, long d, long e) __asm__(#name); \
    long watched_##name(long a, long b, long c, long d, long e) \
    { \
        watch((const char *)path); \
        return ((long (*)(long, long, long, long, long))dlsym(RTLD_NEXT, #name))(a, b, c, d, e); \
    }

WATCHED(statx, b)
WATCHED(stat64, a)
WATCHED(lstat64, a)
WATCHED(open64, a)
WATCHED(opendir, a)
WATCHED(readlink, a)
WATCHED(realpath, a)

static char *(*real_dlerror)(void);

/* A later dlsym would clear the message. */
__attribute__((constructor)) static void find_dlerror(void) { real_dlerror = (char *(*)(void))dlsym(RTLD_NEXT, "dlerror"); }

char *dlerror(void)
{
    char *message = real_dlerror(), *translated = getenv("MOCK_DLERROR");
    return message && translated ? translated : message;
}

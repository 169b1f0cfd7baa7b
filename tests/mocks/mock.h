/* What every mock library has: a way to export, and a log of being opened and closed. */
#pragma once
#include <stdio.h>
#include <stdlib.h>

static void note(const char *event)
{
    const char *path = getenv("MOCK_LOG");
    FILE *log = path ? fopen(path, "ab") : NULL;
    if (log) {
        fprintf(log, "%s %s\n", event, MOCK_NAME);
        fclose(log);
    }
}

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
int __stdcall DllMain(void *module, unsigned long reason, void *reserved);
int __stdcall DllMain(void *module, unsigned long reason, void *reserved)
{
    (void)module, (void)reserved;
    if (reason <= 1)
        note(reason ? "open" : "close");
    return 1;
}
#else
#define EXPORT
__attribute__((constructor)) static void opened(void) { note("open"); }
__attribute__((destructor)) static void closed(void) { note("close"); }
#endif

/* An auditor for glibc's loader. It hides the GPU libraries of the real machine, so that a test can hand a bare name to
 * the real loader and get only what it has installed itself. */
#define _GNU_SOURCE
#include <link.h>
#include <string.h>

unsigned la_version(unsigned version) { return version; }

char *la_objsearch(const char *path, uintptr_t *cookie, unsigned stage)
{
    (void)cookie;
    if (stage != LA_SER_CONFIG && stage != LA_SER_DEFAULT)
        return (char *)path;
    return strstr(path, "/libcu") || strstr(path, "/libnv") || strstr(path, "/libOpenCL") ? NULL : (char *)path;
}

/* The OpenCL of a Pixel phone, which gives its functions only by name, and only once it is enabled. */
#include "mock.h"
#include <string.h>

typedef int (*function)(unsigned, void *, unsigned *);

static int enabled;

static int count_platforms(unsigned room, void *found, unsigned *count)
{
    (void)room, (void)found;
    *count = 7;
    return 0;
}

EXPORT void enableOpenCL(void) { enabled = 1; }
EXPORT function loadOpenCLPointer(const char *name) { return enabled && !strcmp(name, "clGetPlatformIDs") ? count_platforms : NULL; }

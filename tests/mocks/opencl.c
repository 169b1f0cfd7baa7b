/* An ICD loader with two platforms. Both have one extension, and only the second another. */
#include "mock.h"
#include <string.h>

typedef int (*function)(void *);

static char platforms[2];

static int first(void *object) { return object ? -1 : 101; }
static int second(void *object) { return object ? -1 : 102; }

EXPORT int clGetPlatformIDs(unsigned room, void **found, unsigned *count)
{
    for (unsigned at = 0; at < room && at < 2; at++)
        found[at] = &platforms[at];
    if (count)
        *count = 2;
    return 0;
}

EXPORT function clGetExtensionFunctionAddressForPlatform(const char *platform, const char *name)
{
    if (strcmp(name, "clTerminateContextKHR") == 0)
        return platform == platforms ? first : second;
    return platform != platforms && strcmp(name, "clRetainDeviceEXT") == 0 ? second : NULL;
}

/* An export that must never stand in for a platform's own. */
EXPORT int clRetainDeviceEXT(void *device) { return device ? -1 : 0; }

/* An old driver, with five symbols. */
#include "mock.h"

enum { SUCCESS = 0, NOT_INITIALIZED = 3, FROM_THE_FUTURE = 9999 };

static int initialised;

EXPORT int cuInit(unsigned flags)
{
    initialised = flags == 0;
    return SUCCESS;
}

EXPORT int cuDriverGetVersion(int *version)
{
    const char *chosen = getenv("MOCK_DRIVER_VERSION");
    *version = chosen ? atoi(chosen) : 12080;
    return SUCCESS;
}

EXPORT int cuDeviceGetCount(int *count)
{
    *count = initialised ? 3 : 0;
    return initialised ? SUCCESS : NOT_INITIALIZED;
}

EXPORT int cuDeviceGet(int *device, int ordinal)
{
    *device = 100 + ordinal;
    return ordinal < 0 ? FROM_THE_FUTURE : SUCCESS;
}

/* The ancient export, with no _v2 beside it. */
EXPORT int cuMemAlloc(unsigned *memory, unsigned bytes)
{
    *memory = bytes;
    return SUCCESS;
}

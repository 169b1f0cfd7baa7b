/* An ICD loader with two platforms, each with one device that shares its address. Like real loaders
 * it gives some functions for any platform, so only the lists tell what a device has. */
#include "mock.h"
#include <string.h>

typedef int (*function)(void *);

enum { PLATFORM_EXTENSIONS = 0x0904, DEVICE_EXTENSIONS = 0x1030, DEVICE_PLATFORM = 0x1031, DEVICE_VERSIONS = 0x1060 };

static char platforms[2];

static int first(void *object) { return object ? -1 : 101; }
static int second(void *object) { return object ? -1 : 102; }

static int answer(const void *bytes, size_t size, void *value, size_t *size_out)
{
    if (value)
        memcpy(value, bytes, size);
    if (size_out)
        *size_out = size;
    return 0;
}

EXPORT int clGetPlatformIDs(unsigned room, void **found, unsigned *count)
{
    for (unsigned index = 0; index < room && index < 2; index++)
        found[index] = &platforms[index];
    if (count)
        *count = 2;
    return 0;
}

EXPORT int clGetDeviceIDs(void *platform, uint64_t type, unsigned room, void **found, unsigned *count)
{
    (void)type;
    if (room)
        *found = platform;
    if (count)
        *count = 1;
    return 0;
}

EXPORT int clGetPlatformInfo(const void *platform, unsigned name, size_t room, void *value, size_t *size)
{
    static const char listed[] = "cl_khr_icd  cl_khr_terminate_context";
    (void)platform, (void)room;
    return name == PLATFORM_EXTENSIONS ? answer(listed, sizeof listed, value, size) : -30;
}

/* The first has a provisional cl_khr_semaphore, 0.9.0, and the second the final 1.0.0.
 * Of cl_ext_buffer_device_address, the first has 1.0.1 and the second 1.0.2. */
EXPORT int clGetDeviceInfo(const char *device, unsigned name, size_t room, void *value, size_t *size)
{
    const char *listed = device == platforms
        ? "cl_khr_semaphore cl_ext_buffer_device_address cl_ext_device_fission_not"
        : "cl_ext_device_fission cl_khr_semaphore cl_ext_buffer_device_address cl_intel_subgroups";
    const struct { unsigned version; char name[64]; } versions[] = {
        { device == platforms ? 9u << 12 : 1u << 22, "cl_khr_semaphore" },
        { 1u << 22 | (device == platforms ? 1 : 2), "cl_ext_buffer_device_address" },
    };
    (void)room;
    switch (name) {
    case DEVICE_PLATFORM: return answer(&device, sizeof device, value, size);
    case DEVICE_EXTENSIONS: return answer(listed, strlen(listed) + 1, value, size);
    case DEVICE_VERSIONS: return answer(versions, sizeof versions, value, size);
    default: return -30;
    }
}

EXPORT function clGetExtensionFunctionAddressForPlatform(const char *platform, const char *name)
{
    return strstr(name, "AMD") ? NULL : platform == platforms ? first : second;
}

/* An export that must never stand in for a platform's own. */
EXPORT int clRetainDeviceEXT(void *device) { return device ? -1 : 0; }

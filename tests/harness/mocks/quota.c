/* A layer that is preloaded to share out a GPU. It answers dlsym with its own cuInit. */
#include "mock.h"
#include <string.h>

static int own_init(unsigned flags) { return flags ? 1 : 42; }

void *dlsym(void *handle, const char *name)
{
    void *(*real)(void *, const char *) = dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.2.5");
    return strcmp(name, "cuInit") ? real(handle, name) : (void *)own_init;
}

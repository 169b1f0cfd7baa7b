/* A Jetson's driver, which is linked to a library beside it. */
#include "mock.h"

int cudnnCreate(void);

EXPORT int cuInit(void) { return cudnnCreate(); }

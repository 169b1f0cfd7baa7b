/* A library of none of the three APIs. */
#include "mock.h"

EXPORT int unrelated(void) { return 0; }

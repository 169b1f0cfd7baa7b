/* A library of none of the APIs. */
#include "mock.h"

EXPORT int unrelated(void) { return 0; }

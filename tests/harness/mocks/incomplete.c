/* A driver that needs a symbol which nothing defines. */
#include "mock.h"

int defined_nowhere(void);

EXPORT int cuInit(unsigned flags) { return flags ? 1 : defined_nowhere(); }

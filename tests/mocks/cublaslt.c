#include "mock.h"

EXPORT int cublasLtCreate(void **handle)
{
    *handle = NULL;
    return 0;
}

EXPORT size_t cublasLtGetVersion(void) { return MOCK_MAJOR * 10000; }

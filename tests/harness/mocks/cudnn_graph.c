/* The part of cuDNN that every call needs. Its major is the CUDA that it is for. */
#include "mock.h"

EXPORT int cudnnCreate(void) { return 0; }
EXPORT size_t cudnnGetCudartVersion(void) { return MOCK_MAJOR * 1000; }

EXPORT size_t cudnnGetVersion(void)
{
    const char *chosen = getenv("MOCK_CUDNN_VERSION");
    return chosen ? atoi(chosen) : 90100;
}

/* The exports that tell the releases of cuFFT, cuFile and CUPTI that must not get some call. MOCK_MAJOR is the whole version here. */
#include "mock.h"

EXPORT int cufftGetVersion(int *version)
{
    *version = MOCK_MAJOR;
    return 0;
}

EXPORT int cufftXtSetDistribution(void) { return 0; }

EXPORT int cuFileDriverOpen(void) { return 0; }
EXPORT int cuFileGetStatsL2(void) { return 0; }

#if MOCK_MAJOR >= 1190
EXPORT int cuFileReadv(void) { return 0; }
#endif

#if MOCK_MAJOR == 132
EXPORT int cuptiSubscribe(void) { return 0; }
EXPORT int cuptiActivityEnable_v2(void) { return 0; }
EXPORT int cuptiGetVersion(void) { return 0; }
#endif

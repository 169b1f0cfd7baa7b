/* A driver and an ICD loader whose functions do nothing. */
int cuInit(void) { return 0; }
int cuCtxGetCurrent(void) { return 0; }
int cuDriverGetVersion(void) { return 0; }
int clGetPlatformIDs(void) { return 0; }
int clFlush(void) { return 0; }

/* A driver, a runtime, a cuFFT and an ICD loader whose functions do nothing. */
int cuInit(void) { return 0; }
int cuCtxGetCurrent(void) { return 0; }
int cuDriverGetVersion(void) { return 0; }
int cudaRuntimeGetVersion(int *version) { return *version = 13000, 0; }
int cudaChooseDevice(void) { return 0; }
int cufftGetVersion(void) { return 0; }
int clGetPlatformIDs(void) { return 0; }
int clFlush(void) { return 0; }

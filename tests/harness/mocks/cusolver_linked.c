/* A cuSOLVER that is linked to a name which cuBLAS has only from CUDA 12.9 on. */
#include "mock.h"

int cublasSetEmulationStrategy(void);

EXPORT int cusolverDnCreate(void) { return cublasSetEmulationStrategy(); }

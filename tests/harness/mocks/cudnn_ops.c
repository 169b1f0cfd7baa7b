/* A part of cuDNN that only some calls need. */
#include "mock.h"

EXPORT int cudnnCreateTensorDescriptor(void) { return 0; }

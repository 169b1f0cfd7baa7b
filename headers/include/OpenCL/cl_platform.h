/* On macOS, the cl.h of CUDA 11 asks for Apple's copy of this header. */
#undef __APPLE__
#include <CL/cl_platform.h>

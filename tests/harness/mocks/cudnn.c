/* cuDNN's main file. From 9 on it only passes each call to a part, which it opens by its bare name. */
#include "mock.h"

#define FORWARD(type, name, part) \
    EXPORT type name(void) \
    { \
        return ((type (*)(void))required(ON_WINDOWS ? "cudnn_" part "64_9.dll" : "libcudnn_" part ".so.9", #name))(); \
    }

FORWARD(int, cudnnCreate, "graph")
FORWARD(size_t, cudnnGetCudartVersion, "graph")
FORWARD(int, cudnnCreateTensorDescriptor, "ops")
FORWARD(size_t, cudnnGetVersion, "graph")

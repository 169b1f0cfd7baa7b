/* The C side of the launch benchmark. It calls through a pointer, which is C's fastest way. */
#include <stddef.h>

typedef int (*launcher)(void *kernel, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                        unsigned shared_bytes, void *stream, void **arguments, void **extra);

int launch_from_c(launcher launch, void *kernel, unsigned count)
{
    int status = 0;
    while (count-- > 0 && status == 0)
        status = launch(kernel, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL);
    return status;
}

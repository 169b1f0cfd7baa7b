/* The C side of the NVTX benchmark: the same loop as `repeat` has in Rust. */
#include <nvtx3/nvToolsExt.h>

/* Real work lies between two marks. With none, the compiler would make one check serve for all eight. */
static inline void mark(void)
{
    nvtxMarkA("mark");
    __asm__ volatile("" ::: "memory");
}

void mark_from_c(uint64_t calls)
{
    for (uint64_t turn = 0; turn < calls / 8; turn++)
        mark(), mark(), mark(), mark(), mark(), mark(), mark(), mark();
}

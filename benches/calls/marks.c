/* The C side of the NVTX benchmark: the same loop as `repeat` has in Rust. */
#include <nvtx3/nvToolsExt.h>

void mark_from_c(uint64_t calls)
{
    for (uint64_t turn = 0; turn < calls / 8; turn++) {
        nvtxMarkA("mark"), nvtxMarkA("mark"), nvtxMarkA("mark"), nvtxMarkA("mark");
        nvtxMarkA("mark"), nvtxMarkA("mark"), nvtxMarkA("mark"), nvtxMarkA("mark");
    }
}

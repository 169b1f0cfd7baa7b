/* NVIDIA's headers spell this name as Windows's SDK does, and MinGW's is in lower case. */
#include <d3d10.h>

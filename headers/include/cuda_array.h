/* The runtime's headers for Direct3D name this struct without its keyword, as only C++ may. */
typedef struct cudaArray cudaArray;

/* The files in this folder stand in for Windows's SDK, with just the types that the vendors' headers use.
 * The C probe never sees them: on Windows it checks the result against the real headers. */
#pragma once
typedef unsigned int UINT;
typedef void *HANDLE;
typedef unsigned int DXGI_FORMAT;
typedef unsigned int D3DFORMAT;

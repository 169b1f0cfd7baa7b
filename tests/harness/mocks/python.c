/* The functions by which the search knows a Python, and one that it must not call. */
#include "mock.h"

EXPORT int Py_IsInitialized(void) { return 1; }

/* The real one races with Python's own threads. */
EXPORT const char *Py_GetVersion(void) { abort(); }

EXPORT const wchar_t *Py_GetProgramFullPath(void)
{
    static wchar_t path[1024];
    const char *chosen = getenv("MOCK_PYTHON");
    return chosen && mbstowcs(path, chosen, 1023) != (size_t)-1 ? path : NULL;
}

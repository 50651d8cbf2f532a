/* Opens a library at run time. */

#include "vkd3d-dxgi/linux/library.h"
#include "vkd3d-common/log.h"

#include <dlfcn.h>

bool library_load(const char *file, int flags, const char *names, void *addresses)
{
    void *library = dlopen(file, RTLD_NOW | RTLD_LOCAL | flags), **address = addresses;

    if (!library)
    {
        LOG_TRACE("There is no %s.", file);
        return false;
    }

    for (; *names; names += strlen(names) + 1)
    {
        if ((*address++ = dlsym(library, names)))
            continue;
        LOG_ERROR("%s is too old: it has no %s.", file, names);
        dlclose(library);
        return false;
    }
    return true;
}

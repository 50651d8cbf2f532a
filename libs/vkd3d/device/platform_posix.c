/* The operating system's services, on POSIX systems. */

#include "device/platform.h"
#include "vkd3d-common/log.h"
#include "vkd3d-common/thread.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

void *platform_open_vulkan(PFN_vkGetInstanceProcAddr *get_proc_addr)
{
    void *loader = dlopen("libvulkan.so.1", RTLD_NOW | RTLD_LOCAL);

    if (loader && (*get_proc_addr = (PFN_vkGetInstanceProcAddr)dlsym(loader, "vkGetInstanceProcAddr")))
        return loader;

    LOG_ERROR("There is no Vulkan loader (%s). Install one; Debian's package is libvulkan1.", dlerror());
    if (loader)
        dlclose(loader);
    return NULL;
}

void platform_close_vulkan(void *loader)
{
    dlclose(loader);
}

HRESULT platform_signal_event(HANDLE event)
{
    static const uint64_t one = 1;

    return write((int)(intptr_t)event, &one, sizeof(one)) == sizeof(one) ? S_OK : E_FAIL;
}

HANDLE platform_hold_event(HANDLE event)
{
    intptr_t copy = fcntl((int)(intptr_t)event, F_DUPFD_CLOEXEC, 1);

    return copy < 0 ? NULL : (HANDLE)copy;
}

void platform_release_event(HANDLE held)
{
    close((int)(intptr_t)held);
}

const bool platform_knows_allocations = false;

/* NOLINTNEXTLINE(readability-non-const-parameter): Windows's writes to it. */
HRESULT platform_measure_allocation(UNUSED const void *start, UNUSED size_t *size)
{
    LOG_FIXME("Only Windows knows an allocation's size. Give it to OpenExistingHeapFromAddress1().");
    return E_NOTIMPL;
}

HRESULT platform_map_file(UNUSED HANDLE mapping, UNUSED void **view)
{
    LOG_FIXME("Only Windows has file mappings. Map the file, and call OpenExistingHeapFromAddress1().");
    return E_NOTIMPL;
}

void platform_unmap_file(UNUSED void *view)
{
}

uint64_t platform_module_stamp(const void *address)
{
    struct stat status;
    Dl_info module;

    if (!dladdr(address, &module) || stat(module.dli_fname, &status))
        return 0;
    return (uint64_t)status.st_mtim.tv_sec * NANOSECONDS_PER_SECOND + status.st_mtim.tv_nsec
            + ((uint64_t)status.st_size << 32);
}

void platform_break(void)
{
    raise(SIGTRAP);
}

const char *platform_program_name(void)
{
    return program_invocation_short_name;
}

uint64_t platform_ticks(uint64_t ticks_per_second)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC_RAW, &now);
    return now.tv_sec * ticks_per_second + now.tv_nsec * ticks_per_second / NANOSECONDS_PER_SECOND;
}

char *platform_utf8_from_wide(const void *wide, size_t size, size_t wchar_size)
{
    iconv_t converter = iconv_open("UTF-8", wchar_size == 2 ? "UTF-16LE" : "UTF-32LE");
    char *input = (char *)wide, *text, *output;
    size_t room = 2 * size;

    if (converter == (iconv_t)-1)
        return NULL;
    if ((output = text = calloc(1, room + 1)))
        iconv(converter, &input, &size, &output, &room);
    iconv_close(converter);
    return text;
}

const char *platform_user_cache(const char **below)
{
    const char *folder = getenv("XDG_CACHE_HOME");

    *below = folder && *folder ? "/vkd3d" : "/.cache/vkd3d";
    return folder && *folder ? folder : getenv("HOME");
}

void platform_create_folders(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/'))
    {
        *slash = 0;
        mkdir(path, 0700);
        *slash = '/';
    }
}

char *platform_working_path(const char *file_name)
{
    char *folder = getcwd(NULL, 0), *path;

    if (!folder || asprintf(&path, "%s/%s", folder, file_name) < 0)
        path = NULL;
    free(folder);
    return path;
}

bool platform_replace_file(const char *path, const void *data, size_t size)
{
    bool written = false;
    char *temporary;
    int fd;

    if (asprintf(&temporary, "%s.XXXXXX", path) < 0)
        return false;

    if ((fd = mkstemp(temporary)) >= 0)
    {
        written = write(fd, data, size) == (ssize_t)size;
        written = !close(fd) && written && !rename(temporary, path);
        if (!written)
            unlink(temporary);
    }
    free(temporary);
    return written;
}

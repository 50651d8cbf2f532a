/* The operating system's services, on Windows and Wine. */

#include "com/invalid.h"
#include "device/platform.h"
#include "vkd3d-common/log.h"
#include "vkd3d-common/system.h"
#include "vkd3d-common/thread.h"

#include <direct.h>

void *platform_open_vulkan(PFN_vkGetInstanceProcAddr *get_proc_addr)
{
    /* Wine's own comes first, since a game may bring a vulkan-1.dll that finds no driver there. */
    HMODULE loader = LoadLibraryA("winevulkan.dll");

    if (!loader)
        loader = LoadLibraryA("vulkan-1.dll");
    if (loader && (*get_proc_addr = (PFN_vkGetInstanceProcAddr)(void *)GetProcAddress(loader, "vkGetInstanceProcAddr")))
        return loader;

    LOG_ERROR("There is no Vulkan loader: neither winevulkan.dll nor vulkan-1.dll can be loaded.");
    if (loader)
        FreeLibrary(loader);
    return NULL;
}

void platform_close_vulkan(void *loader)
{
    FreeLibrary(loader);
}

HRESULT platform_signal_event(HANDLE event)
{
    return SetEvent(event) ? S_OK : HRESULT_FROM_WIN32(GetLastError());
}

/* Under Wine a copy would cost each wait two calls to the server, and SetEvent() can't damage a file. */
HANDLE platform_hold_event(UNUSED HANDLE event)
{
    return NULL;
}

void platform_release_event(HANDLE held)
{
    CloseHandle(held);
}

const bool platform_knows_allocations = true;

/* A region is a run of pages that are alike, so an allocation that is all writable is one region. */
HRESULT platform_measure_allocation(const void *start, size_t *size)
{
    MEMORY_BASIC_INFORMATION region, next;

    if (!start || !VirtualQuery(start, &region, sizeof(region)) || region.AllocationBase != start)
        return INVALID("%p is not what VirtualAlloc() or MapViewOfFile() returned.", start);
    if (region.State != MEM_COMMIT || !(region.Protect & (PAGE_READWRITE | PAGE_EXECUTE_READWRITE))
            || (VirtualQuery((const char *)start + region.RegionSize, &next, sizeof(next))
                    && next.AllocationBase == start))
        return INVALID("The allocation at %p is not committed and writable throughout.", start);
    *size = region.RegionSize;
    return S_OK;
}

HRESULT platform_map_file(HANDLE mapping, void **view)
{
    if (!(*view = MapViewOfFile(mapping, FILE_MAP_WRITE, 0, 0, 0)))
        return INVALID("Handle %p can't be mapped for writing; the error is %lu.", mapping, GetLastError());
    return S_OK;
}

void platform_unmap_file(void *view)
{
    UnmapViewOfFile(view);
}

static char program_path[1024];

static void read_program_path(void)
{
    GetModuleFileNameA(NULL, program_path, sizeof(program_path) - 1);
}

uint64_t platform_module_stamp(const void *address)
{
    const DWORD flags = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
    WIN32_FILE_ATTRIBUTE_DATA file;
    WCHAR path[MAX_PATH];
    HMODULE module;

    if (!GetModuleHandleExW(flags, address, &module) || !GetModuleFileNameW(module, path, MAX_PATH)
            || !GetFileAttributesExW(path, GetFileExInfoStandard, &file))
        return 0;
    return ((uint64_t)(file.ftLastWriteTime.dwHighDateTime + file.nFileSizeLow) << 32)
            + file.ftLastWriteTime.dwLowDateTime;
}

void platform_break(void)
{
    DebugBreak();
}

const char *platform_program_name(void)
{
    static struct once once = ONCE_INIT;

    once_run(&once, read_program_path);
    return program_path + path_folder_length(program_path);
}

uint64_t platform_ticks(uint64_t ticks_per_second)
{
    return convert_ticks(monotonic_nanoseconds(), NANOSECONDS_PER_SECOND, ticks_per_second);
}

/* No host on Windows has a WCHAR of 32 bits. */
char *platform_utf8_from_wide(const void *wide, size_t size, size_t wchar_size)
{
    size_t room = 2 * size;
    char *text;

    if (wchar_size != sizeof(WCHAR) || !(text = calloc(1, room + 1)))
        return NULL;
    WideCharToMultiByte(CP_UTF8, 0, wide, (int)(size / sizeof(WCHAR)), text, (int)room, NULL, NULL);
    return text;
}

const char *platform_user_cache(const char **below)
{
    *below = "/vkd3d";
    return getenv("LOCALAPPDATA");
}

void platform_create_folders(char *path)
{
    for (char *separator = strpbrk(path + 1, "/\\"); separator; separator = strpbrk(separator + 1, "/\\"))
    {
        *separator = 0;
        _mkdir(path);
        *separator = '\\';
    }
}

char *platform_working_path(const char *file_name)
{
    return _fullpath(NULL, file_name, 0);
}

bool platform_replace_file(const char *path, const void *data, size_t size)
{
    bool written = false;
    char *temporary;
    FILE *file;

    /* No two threads of a system have one ID at a time. */
    if (asprintf(&temporary, "%s.%lx", path, GetCurrentThreadId()) < 0)
        return false;

    if ((file = fopen(temporary, "wb")))
    {
        written = fwrite(data, 1, size, file) == size;
        written = !fclose(file) && written && MoveFileExA(temporary, path, MOVEFILE_REPLACE_EXISTING);
        if (!written)
            remove(temporary);
    }
    free(temporary);
    return written;
}

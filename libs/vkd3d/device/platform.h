/* What the runtime asks of the operating system, apart from threads. */
#pragma once

#include "device/vulkan.h"

/* Returns the loader's handle, or logs why there is none and returns NULL. */
void *platform_open_vulkan(PFN_vkGetInstanceProcAddr *get_proc_addr);
void platform_close_vulkan(void *loader);

/* Sets one of the system's events: an eventfd, or Windows's own. */
HRESULT platform_signal_event(HANDLE event);
/* Gives a handle of our own to such an event, or NULL. Once a program closes an eventfd, its number may name a file. */
HANDLE platform_hold_event(HANDLE event);
void platform_release_event(HANDLE held);

/* Only Windows knows where a program's allocation ends, and has file mappings. Elsewhere the next two return E_NOTIMPL.
 * They log why they fail. */
extern const bool platform_knows_allocations;
HRESULT platform_measure_allocation(const void *start, size_t *size);
/* Maps all of it, for writing. The view outlives the handle. */
HRESULT platform_map_file(HANDLE mapping, void **view);
void platform_unmap_file(void *view);

/* A number that changes whenever the file does of the library that holds the address; or 0. */
uint64_t platform_module_stamp(const void *address);

/* Stops in the debugger, or without one ends the process. */
void platform_break(void);

/* Without its folder. */
const char *platform_program_name(void);

/* Windows's rate, and ours unless the host gives another. */
#define DEFAULT_TICKS_PER_SECOND 10000000

/* The clock that programs compare GPU time with: the one behind QueryPerformanceCounter(). */
uint64_t platform_ticks(uint64_t ticks_per_second);

/* Converts "size" bytes of UTF-16 or UTF-32, as far as they are valid. The caller frees the result. */
char *platform_utf8_from_wide(const void *wide, size_t size, size_t wchar_size);

/* The user's folder for caches, or NULL, and the path from there to ours. */
const char *platform_user_cache(const char **below);

/* Makes the folders that lead to a file. One that can't be made shows when the file is written. */
void platform_create_folders(char *path);

/* The path of a file in this program's folder in the user's cache, which is made if need be. Returns NULL if there is
 * no such place. The caller frees the result. */
char *platform_cache_path(const char *file_name);
/* The same, in the working folder as it is now. */
char *platform_working_path(const char *file_name);

/* Gives the file this content, or leaves it as it was. */
bool platform_replace_file(const char *path, const void *data, size_t size);

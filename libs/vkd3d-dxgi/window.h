/* What DXGI asks of the window system: Win32's in win32.c, and those of Linux in linux/. */
#pragma once

#include "vkd3d-dxgi/dxgi.h"

#define MAX_MONITORS 16
#define DEFAULT_REFRESH_RATE 60

struct monitor
{
    HMONITOR handle;
    char name[32];
    RECT area; /* On the desktop. */
    DXGI_RATIONAL refresh_rate;
};

struct monitor_list
{
    struct monitor monitors[MAX_MONITORS];
    unsigned int count;
};

/* Fills an empty list. The primary monitor comes first. */
void monitors_list(struct monitor_list *list);

/* Returns false once the list is full. The monitor at the desktop's origin is the primary one. */
static inline bool monitor_list_add(struct monitor_list *list, const struct monitor *monitor)
{
    unsigned int index = monitor->area.left || monitor->area.top ? list->count : 0;

    if (list->count == MAX_MONITORS)
        return false;
    memmove(&list->monitors[index + 1], &list->monitors[index], (list->count++ - index) * sizeof(*monitor));
    list->monitors[index] = *monitor;
    return true;
}

/* What a window goes back to when it leaves full screen. */
struct window_placement
{
    RECT area;
    LONG style, extended_style;
};

/* The part of the desktop that the window draws to. Returns false if there is no such window, or no longer. */
bool window_get_area(HWND handle, RECT *area);
bool window_set_size(HWND handle, UINT width, UINT height);

/* The window covers the monitor, whose mode stays as it is. */
bool window_enter_fullscreen(HWND handle, const RECT *monitor_area, struct window_placement *saved);
void window_leave_fullscreen(HWND handle, const struct window_placement *saved);

/* May be called on any thread. A window that is gone gives VK_ERROR_SURFACE_LOST_KHR. */
VkResult window_create_surface(
        HWND handle, PFN_vkGetInstanceProcAddr get_proc_addr, VkInstance instance, VkSurfaceKHR *surface);

/* For the thread that presents. Returns false if the waiting is best left to Vulkan. */
bool window_wait_for_refresh(HWND handle);

static inline UINT rect_width(const RECT *rect)
{
    return rect->right - rect->left;
}

static inline UINT rect_height(const RECT *rect)
{
    return rect->bottom - rect->top;
}

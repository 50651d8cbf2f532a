/* Windows and monitors, on Win32. */

#include "vkd3d-dxgi/window.h"

#include <stdio.h>
#include <vulkan/vulkan_win32.h>

#define FRAME_STYLES (WS_CAPTION | WS_THICKFRAME | WS_SYSMENU | WS_MINIMIZEBOX | WS_MAXIMIZEBOX)
#define FRAME_EXTENDED_STYLES (WS_EX_WINDOWEDGE | WS_EX_CLIENTEDGE | WS_EX_DLGMODALFRAME)

static BOOL CALLBACK add_monitor(HMONITOR handle, UNUSED HDC dc, UNUSED RECT *area, LPARAM context)
{
    struct monitor_list *list = (struct monitor_list *)context;
    MONITORINFOEXA info = {.cbSize = sizeof(info)};
    DEVMODEA mode = {.dmSize = sizeof(mode)};
    struct monitor monitor = {.handle = handle};

    if (!GetMonitorInfoA(handle, (MONITORINFO *)&info))
        return TRUE;
    monitor.area = info.rcMonitor;
    snprintf(monitor.name, sizeof(monitor.name), "%s", info.szDevice);
    /* 0 and 1 stand for the hardware's default. */
    if (EnumDisplaySettingsA(info.szDevice, ENUM_CURRENT_SETTINGS, &mode) && mode.dmDisplayFrequency > 1)
        monitor.refresh_rate = (DXGI_RATIONAL){mode.dmDisplayFrequency, 1};
    return monitor_list_add(list, &monitor);
}

void monitors_list(struct monitor_list *list)
{
    EnumDisplayMonitors(NULL, NULL, add_monitor, (LPARAM)list);
}

bool window_get_area(HWND handle, RECT *area)
{
    if (!GetClientRect(handle, area))
        return false;
    MapWindowPoints(handle, NULL, (POINT *)area, 2);
    return true;
}

bool window_set_size(HWND handle, UINT width, UINT height)
{
    RECT frame = {0, 0, width, height};

    AdjustWindowRectEx(
            &frame, GetWindowLongW(handle, GWL_STYLE), !!GetMenu(handle), GetWindowLongW(handle, GWL_EXSTYLE));
    return SetWindowPos(
            handle, NULL, 0, 0, rect_width(&frame), rect_height(&frame), SWP_NOMOVE | SWP_NOZORDER | SWP_NOACTIVATE);
}

static bool place(HWND handle, const struct window_placement *placement, HWND above)
{
    const RECT *area = &placement->area;

    /* Whether the window shows is the program's business. */
    SetWindowLongW(
            handle, GWL_STYLE, (placement->style & ~WS_VISIBLE) | (GetWindowLongW(handle, GWL_STYLE) & WS_VISIBLE));
    SetWindowLongW(handle, GWL_EXSTYLE, placement->extended_style);
    return SetWindowPos(handle, above, area->left, area->top, rect_width(area), rect_height(area),
            SWP_FRAMECHANGED | SWP_NOACTIVATE);
}

bool window_enter_fullscreen(HWND handle, const RECT *monitor_area, struct window_placement *saved)
{
    if (!GetWindowRect(handle, &saved->area))
        return false;
    saved->style = GetWindowLongW(handle, GWL_STYLE);
    saved->extended_style = GetWindowLongW(handle, GWL_EXSTYLE);
    return place(handle,
            &(struct window_placement){
                    *monitor_area, saved->style & ~FRAME_STYLES, saved->extended_style & ~FRAME_EXTENDED_STYLES},
            HWND_TOP);
}

void window_leave_fullscreen(HWND handle, const struct window_placement *saved)
{
    place(handle, saved, saved->extended_style & WS_EX_TOPMOST ? HWND_TOPMOST : HWND_NOTOPMOST);
}

VkResult window_create_surface(
        HWND handle, PFN_vkGetInstanceProcAddr get_proc_addr, VkInstance instance, VkSurfaceKHR *surface)
{
    PFN_vkCreateWin32SurfaceKHR create =
            (PFN_vkCreateWin32SurfaceKHR)get_proc_addr(instance, "vkCreateWin32SurfaceKHR");
    const VkWin32SurfaceCreateInfoKHR info = {
            .sType = VK_STRUCTURE_TYPE_WIN32_SURFACE_CREATE_INFO_KHR,
            .hinstance = GetModuleHandleW(NULL),
            .hwnd = handle,
    };

    if (!IsWindow(handle))
        return VK_ERROR_SURFACE_LOST_KHR;
    return create ? create(instance, &info, NULL, surface) : VK_ERROR_EXTENSION_NOT_PRESENT;
}

bool window_wait_for_refresh(UNUSED HWND handle)
{
    return false;
}

/* Gives a Linux window the HWND that DXGI wants. In Microsoft's Linux headers that is an int, which can't hold a
 * pointer, so each window is registered. */

#ifndef __VKD3D_WINDOW_H
#define __VKD3D_WINDOW_H

#include <stdint.h>

#ifndef __VKD3D_WINDOWS_H
#include "windows.h"
#endif

#ifdef __cplusplus
extern "C" {
#endif

enum vkd3d_window_type
{
    /** Needs "width" and "height". Nothing is shown. */
    VKD3D_WINDOW_HEADLESS = 0,
    /** These need "window", an SDL_Window of the shared SDL library. */
    VKD3D_WINDOW_SDL2 = 1,
    VKD3D_WINDOW_SDL3 = 2,
    /** Needs "display", an xcb_connection_t, and "id". */
    VKD3D_WINDOW_XCB = 3,
    /** Needs "display", a Display, and "id". Before libX11 1.8, call XInitThreads() first. */
    VKD3D_WINDOW_XLIB = 4,
    /** Needs "display", a wl_display; "window", a wl_surface; and "width" and "height". */
    VKD3D_WINDOW_WAYLAND = 5,

    VKD3D_WINDOW_TYPE_FORCE_32BIT = 0x7fffffff,
};

struct vkd3d_window_info
{
    enum vkd3d_window_type type;
    void *display;
    void *window;
    uint32_t id;
    /** In pixels, for the windows that can't be asked. */
    uint32_t width, height;
};

/**
 * Registers a window, which stays the program's. No HWND is 0, and none is given out twice.
 * Returns E_INVALIDARG if a field is missing, and DXGI_ERROR_UNSUPPORTED if the window's library is.
 */
HRESULT vkd3d_window_create(const struct vkd3d_window_info *info, HWND *handle);

/** Tells the new size of a Wayland or headless window. */
HRESULT vkd3d_window_resize(HWND handle, uint32_t width, uint32_t height);

/**
 * Call this before destroying the window or closing its display: when it returns, nothing uses either. A swap chain on
 * the window stays usable, and shows nothing.
 */
HRESULT vkd3d_window_destroy(HWND handle);

#ifdef __cplusplus
}
#endif

#endif

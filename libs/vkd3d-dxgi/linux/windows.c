/* Keeps the windows that the program has registered, and passes DXGI's requests on to their systems. */

#include "vkd3d-dxgi/linux/systems.h"
#include "vkd3d-common/thread.h"
#include "vkd3d-common/vector.h"

#include <stdio.h>

/* It is held while a surface is made, so that vkd3d_window_destroy() waits for that. */
static struct mutex lock = MUTEX_INIT;
static VECTOR(struct window) windows;
static HWND last_handle;

VkResult surface_request_call(const struct surface_request *request, const char *function, const void *info)
{
    PFN_vkCreateHeadlessSurfaceEXT create =
            (PFN_vkCreateHeadlessSurfaceEXT)request->get_proc_addr(request->instance, function);

    if (create)
        return create(request->instance, info, NULL, request->surface);
    LOG_ERROR("The Vulkan driver has no %s().", function);
    return VK_ERROR_EXTENSION_NOT_PRESENT;
}

static VkResult headless_create_surface(UNUSED const struct window *window, const struct surface_request *request)
{
    static const VkHeadlessSurfaceCreateInfoEXT info = {.sType = VK_STRUCTURE_TYPE_HEADLESS_SURFACE_CREATE_INFO_EXT};
    static const char function[] = "vkCreateHeadlessSurfaceEXT";

    /* Nobody would see the frames, so a driver without the extension loses nothing by dropping them. */
    if (!request->get_proc_addr(request->instance, function))
        return VK_NOT_READY;
    return surface_request_call(request, function, &info);
}

static const struct window_system headless_system = {.create_surface = headless_create_surface};

HRESULT headless_attach(struct window *window)
{
    window->system = &headless_system;
    return S_OK;
}

static HRESULT attach(struct window *window, const struct vkd3d_window_info *info)
{
    bool sized = info->width && info->height;

    switch (info->type)
    {
        case VKD3D_WINDOW_HEADLESS:
            return sized ? headless_attach(window) : INVALID("A headless window needs a width and a height.");
        case VKD3D_WINDOW_SDL2:
        case VKD3D_WINDOW_SDL3:
            if (!info->window)
                return INVALID("An SDL window needs its SDL_Window.");
            return (info->type == VKD3D_WINDOW_SDL2 ? sdl2_attach : sdl3_attach)(window, info->window);
        case VKD3D_WINDOW_XCB:
        case VKD3D_WINDOW_XLIB:
            if (!info->display || !info->id)
                return INVALID("An X window needs a display and an id.");
            return (info->type == VKD3D_WINDOW_XCB ? xcb_attach : xlib_attach)(window, info->display, info->id);
        case VKD3D_WINDOW_WAYLAND:
            if (!info->display || !info->window || !sized)
                return INVALID("A Wayland window needs a display, a window, a width and a height.");
            return wayland_attach(window, info->display, info->window);
        default:
            return INVALID("Window type %u is unknown.", info->type);
    }
}

HRESULT vkd3d_window_create(const struct vkd3d_window_info *info, HWND *handle)
{
    struct window window;
    HRESULT hr;

    if (!info || !handle)
        return E_INVALIDARG;
    *handle = 0;
    window = (struct window){.width = info->width, .height = info->height};
    if (FAILED(hr = attach(&window, info)))
        return hr;

    mutex_lock(&lock);
    window.handle = ++last_handle;
    if (HEAP_VECTOR_PUSH(&windows, window))
        *handle = window.handle;
    mutex_unlock(&lock);
    if (*handle)
        return S_OK;
    wayland_pacer_destroy(window.pacer);
    return E_OUTOFMEMORY;
}

/* The caller unlocks, whether there is such a window or not. */
static struct window *lock_window(HWND handle)
{
    mutex_lock(&lock);
    for (uint32_t i = 0; i < windows.count; ++i)
    {
        if (windows.items[i].handle == handle)
            return &windows.items[i];
    }
    return NULL;
}

static HRESULT unlock_and_report(const struct window *window, HWND handle)
{
    mutex_unlock(&lock);
    return window ? S_OK : INVALID("There is no window %d.", handle);
}

HRESULT vkd3d_window_resize(HWND handle, uint32_t width, uint32_t height)
{
    struct window *window = lock_window(handle);

    if (window)
    {
        window->width = width;
        window->height = height;
    }
    return unlock_and_report(window, handle);
}

HRESULT vkd3d_window_destroy(HWND handle)
{
    struct window *window = lock_window(handle);
    struct wayland_pacer *pacer = window ? window->pacer : NULL;
    HRESULT hr;

    if (window)
        *window = windows.items[--windows.count];
    if (!windows.count)
        HEAP_VECTOR_FREE(&windows);
    if (SUCCEEDED(hr = unlock_and_report(window, handle)))
        swap_chain_forget_window(handle);
    wayland_pacer_destroy(pacer);
    return hr;
}

/* SDL may run the program's code as a window changes, so these work on a copy, without the lock. */
static bool copy_window(HWND handle, struct window *copy)
{
    const struct window *window = lock_window(handle);

    if (window)
        *copy = *window;
    mutex_unlock(&lock);
    return window;
}

bool window_get_area(HWND handle, RECT *area)
{
    struct window window;

    if (!copy_window(handle, &window))
        return false;
    *area = (RECT){0, 0, window.width, window.height};
    return !window.system->get_area || window.system->get_area(&window, area);
}

bool window_set_size(HWND handle, UINT width, UINT height)
{
    struct window window;

    if (!copy_window(handle, &window))
        return false;
    return window.system->set_size ? window.system->set_size(&window, width, height)
                                   : SUCCEEDED(vkd3d_window_resize(handle, width, height));
}

/* The window manager picks the monitor, which is the one that the window is on, and remembers its place. */
static bool set_fullscreen(HWND handle, bool fullscreen, const RECT *area)
{
    struct window window;

    if (!copy_window(handle, &window))
        return false;
    if (window.system == &headless_system)
        return window_set_size(handle, rect_width(area), rect_height(area));
    if (window.system->set_fullscreen)
        return window.system->set_fullscreen(&window, fullscreen);
    LOG_WARNING("Only the program, which has the window's role, can make a Wayland surface fill the screen.");
    return false;
}

bool window_enter_fullscreen(HWND handle, const RECT *monitor_area, struct window_placement *saved)
{
    return window_get_area(handle, &saved->area) && set_fullscreen(handle, true, monitor_area);
}

void window_leave_fullscreen(HWND handle, const struct window_placement *saved)
{
    set_fullscreen(handle, false, &saved->area);
}

VkResult window_create_surface(
        HWND handle, PFN_vkGetInstanceProcAddr get_proc_addr, VkInstance instance, VkSurfaceKHR *surface)
{
    const struct surface_request request = {get_proc_addr, instance, surface};
    const struct window *window = lock_window(handle);
    VkResult result = VK_ERROR_SURFACE_LOST_KHR;

    if (window)
        result = (window->underlying ? window->underlying : window->system)->create_surface(window, &request);
    mutex_unlock(&lock);
    return result;
}

/* The pacer outlasts the wait, since swap_chain_forget_window() waits for the frame. */
bool window_wait_for_refresh(HWND handle)
{
    struct window window;

    if (!copy_window(handle, &window) || !window.pacer)
        return false;
    wayland_pacer_wait(window.pacer);
    return true;
}

/* Programs take a monitor for granted, so there is one even without a display. */
void monitors_list(struct monitor_list *list)
{
    x11_list_monitors(list);
    if (!list->count)
        wayland_list_monitors(list);
    if (!list->count)
        monitor_list_add(list, &(struct monitor){.area = {0, 0, 1920, 1080}});

    for (unsigned int i = 0; i < list->count; ++i)
    {
        list->monitors[i].handle = (HMONITOR)(uintptr_t)(i + 1);
        snprintf(list->monitors[i].name, sizeof(list->monitors[i].name), "\\\\.\\DISPLAY%u", i + 1);
    }
}

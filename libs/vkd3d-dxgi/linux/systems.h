/* The window systems of Linux, behind one table of functions. */
#pragma once

#include "vkd3d-dxgi/window.h"

#include "native/vkd3d_window.h"

struct window
{
    HWND handle;
    const struct window_system *system;
    void *display; /* An xcb_connection_t or a wl_display. */
    void *surface; /* A wl_surface. */
    struct wayland_pacer *pacer;
    uint32_t id; /* An X window. */
    uint32_t width, height; /* Where the system keeps none. */

    /* An SDL window is one of another system too, which makes its surfaces. */
    const struct window_system *underlying;
    void *sdl_window;
    uint32_t sdl_id;
};

struct surface_request
{
    PFN_vkGetInstanceProcAddr get_proc_addr;
    VkInstance instance;
    VkSurfaceKHR *surface;
};

/* A function that is missing leaves the job to the size in struct window; without set_fullscreen() that fails. */
struct window_system
{
    bool (*get_area)(const struct window *window, RECT *area);
    bool (*set_size)(const struct window *window, uint32_t width, uint32_t height);
    bool (*set_fullscreen)(const struct window *window, bool fullscreen);
    VkResult (*create_surface)(const struct window *window, const struct surface_request *request);
};

/* All vkCreate*SurfaceKHR() functions differ only in their structure. */
VkResult surface_request_call(const struct surface_request *request, const char *function, const void *info);

/* These fill in a window, and log why if they can't. */
HRESULT headless_attach(struct window *window);
HRESULT xcb_attach(struct window *window, void *connection, uint32_t id);
HRESULT xlib_attach(struct window *window, void *display, uint32_t id);
HRESULT wayland_attach(struct window *window, void *display, void *surface);
HRESULT sdl2_attach(struct window *window, void *sdl_window);
HRESULT sdl3_attach(struct window *window, void *sdl_window);

void wayland_pacer_wait(struct wayland_pacer *pacer);
void wayland_pacer_destroy(struct wayland_pacer *pacer);

/* These ask the user's display, and add nothing if there is none. */
void x11_list_monitors(struct monitor_list *list);
void wayland_list_monitors(struct monitor_list *list);

/* Wayland's surfaces and outputs. A surface has no size or place that could be asked for. */

#include "vkd3d-dxgi/linux/systems.h"
#include "vkd3d-common/thread.h"
#include "vkd3d-dxgi/linux/library.h"

#include <vulkan/vulkan_wayland.h>

#define DISPLAY_GET_REGISTRY 1
#define REGISTRY_BIND 0
#define OUTPUT_MODE_CURRENT 0x1

/* The last two are data, and only their addresses are used. */
/* clang-format off */
#define WAYLAND_SYMBOLS(X) \
    X(void *, wl_display_connect, (const char *name)) \
    X(void, wl_display_disconnect, (void *display)) \
    X(int, wl_display_roundtrip, (void *display)) \
    X(void *, wl_proxy_marshal_constructor_versioned, (void *proxy, uint32_t request, const void *type, \
            uint32_t version, ...)) \
    X(int, wl_proxy_add_listener, (void *proxy, void *const *listener, void *context)) \
    X(void, wl_proxy_destroy, (void *proxy)) \
    X(void, wl_registry_interface, (void)) \
    X(void, wl_output_interface, (void))
/* clang-format on */

static struct
{
    WAYLAND_SYMBOLS(LIBRARY_MEMBER)
} wayland;

static bool has_wayland;

struct outputs
{
    void *proxies[MAX_MONITORS];
    struct monitor monitors[MAX_MONITORS];
    unsigned int count;
};

static VkResult wayland_create_surface(const struct window *window, const struct surface_request *request)
{
    const VkWaylandSurfaceCreateInfoKHR info = {
            .sType = VK_STRUCTURE_TYPE_WAYLAND_SURFACE_CREATE_INFO_KHR,
            .display = window->display,
            .surface = window->surface,
    };

    return surface_request_call(request, "vkCreateWaylandSurfaceKHR", &info);
}

static const struct window_system wayland_system = {.create_surface = wayland_create_surface};

HRESULT wayland_attach(struct window *window, void *display, void *surface)
{
    window->system = &wayland_system;
    window->display = display;
    window->surface = surface;
    return S_OK;
}

/* An output tells its place, and then its modes. */
static void output_geometry(struct monitor *monitor, UNUSED void *output, int32_t x, int32_t y,
        UNUSED int32_t millimetres_across, UNUSED int32_t millimetres_down, UNUSED int32_t subpixel,
        UNUSED const char *make, UNUSED const char *model, UNUSED int32_t transform)
{
    monitor->area = (RECT){x, y, x + rect_width(&monitor->area), y + rect_height(&monitor->area)};
}

static void output_mode(
        struct monitor *monitor, UNUSED void *output, uint32_t flags, int32_t width, int32_t height, int32_t millihertz)
{
    if (!(flags & OUTPUT_MODE_CURRENT))
        return;
    monitor->area.right = monitor->area.left + width;
    monitor->area.bottom = monitor->area.top + height;
    monitor->refresh_rate = (DXGI_RATIONAL){millihertz, 1000};
}

static void global_added(
        struct outputs *outputs, void *registry, uint32_t name, const char *type, UNUSED uint32_t version)
{
    static void *const listener[] = {output_geometry, output_mode};
    void *output;

    if (strcmp(type, "wl_output") != 0 || outputs->count == MAX_MONITORS
            || !(output = wayland.wl_proxy_marshal_constructor_versioned(
                         registry, REGISTRY_BIND, wayland.wl_output_interface, 1, name, type, 1, NULL)))
        return;
    wayland.wl_proxy_add_listener(output, listener, &outputs->monitors[outputs->count]);
    outputs->proxies[outputs->count++] = output;
}

static void global_removed(UNUSED struct outputs *outputs, UNUSED void *registry, UNUSED uint32_t name)
{
}

static void load_library(void)
{
    has_wayland = library_load("libwayland-client.so.0", 0, WAYLAND_SYMBOLS(LIBRARY_NAME), &wayland);
}

void wayland_list_monitors(struct monitor_list *list)
{
    static void *const listener[] = {global_added, global_removed};
    static struct once once = ONCE_INIT;
    struct outputs outputs = {0};
    void *display, *registry;

    /* Connecting would take an inherited socket away from the program. */
    if (!getenv("WAYLAND_DISPLAY") || getenv("WAYLAND_SOCKET"))
        return;
    once_run(&once, load_library);
    if (!has_wayland || !(display = wayland.wl_display_connect(NULL)))
        return;

    if ((registry = wayland.wl_proxy_marshal_constructor_versioned(
                 display, DISPLAY_GET_REGISTRY, wayland.wl_registry_interface, 1, NULL)))
    {
        /* The first trip brings the outputs, and the second their modes. */
        wayland.wl_proxy_add_listener(registry, listener, &outputs);
        wayland.wl_display_roundtrip(display);
        wayland.wl_display_roundtrip(display);
        wayland.wl_proxy_destroy(registry);
    }

    for (unsigned int i = 0; i < outputs.count; ++i)
    {
        if (rect_width(&outputs.monitors[i].area))
            monitor_list_add(list, &outputs.monitors[i]);
        wayland.wl_proxy_destroy(outputs.proxies[i]);
    }
    wayland.wl_display_disconnect(display);
}

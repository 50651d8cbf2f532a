/* X11's windows and monitors, through xcb, which any thread may call. The structures are those of the X protocol, up
 * to the last field that is read. */

#include "vkd3d-dxgi/linux/systems.h"
#include "vkd3d-common/thread.h"
#include "vkd3d-dxgi/linux/library.h"

typedef struct xcb_connection_t xcb_connection_t;
typedef uint32_t xcb_visualid_t, xcb_window_t;

#include <vulkan/vulkan_xcb.h>

#define CLIENT_MESSAGE 33
#define CONFIGURE_SIZE 0xc
#define TO_WINDOW_MANAGER 0x180000 /* SubstructureNotify and SubstructureRedirect. */
#define FROM_APPLICATION 1

#define WINDOW_MANAGER_MILLISECONDS 200

struct cookie
{
    unsigned int sequence;
};

struct reply_header
{
    uint32_t kind_and_sequence, length;
};

struct geometry_reply
{
    struct reply_header header;
    xcb_window_t root;
    int16_t x, y;
    uint16_t width, height;
};

struct translation_reply
{
    struct reply_header header;
    xcb_window_t child;
    int16_t x, y;
};

struct atom_reply
{
    struct reply_header header;
    uint32_t atom;
};

struct client_message
{
    uint8_t kind, format;
    uint16_t sequence;
    xcb_window_t window;
    uint32_t type, data[5];
};

struct screen
{
    xcb_window_t root;
    uint32_t colours_and_masks[4];
    uint16_t width, height;
};

struct screen_iterator
{
    const struct screen *screen;
    int remaining, index;
};

struct resources_reply
{
    struct reply_header header;
    uint32_t time, configuration_time;
    uint16_t crtc_count, output_count, mode_count;
};

struct crtc_reply
{
    struct reply_header header;
    uint32_t time;
    int16_t x, y;
    uint16_t width, height;
    uint32_t mode;
};

struct mode
{
    uint32_t id;
    uint16_t width, height;
    uint32_t dot_clock;
    uint16_t horizontal_sync[2], horizontal_total, skew, vertical_sync[2], vertical_total, name_length;
    uint32_t flags;
};

/* clang-format off */
#define XCB_FUNCTIONS(X) \
    X(xcb_connection_t *, xcb_connect, (const char *name, int *screen)) \
    X(int, xcb_connection_has_error, (xcb_connection_t *)) \
    X(void, xcb_disconnect, (xcb_connection_t *)) \
    X(const void *, xcb_get_setup, (xcb_connection_t *)) \
    X(struct screen_iterator, xcb_setup_roots_iterator, (const void *setup)) \
    X(void *, xcb_wait_for_reply, (xcb_connection_t *, unsigned int sequence, void **error)) \
    X(void *, xcb_request_check, (xcb_connection_t *, struct cookie)) \
    X(struct cookie, xcb_get_geometry, (xcb_connection_t *, xcb_window_t)) \
    X(struct cookie, xcb_translate_coordinates, (xcb_connection_t *, xcb_window_t from, xcb_window_t to, int16_t x, \
            int16_t y)) \
    X(struct cookie, xcb_configure_window_checked, (xcb_connection_t *, xcb_window_t, uint16_t mask, const void *)) \
    X(struct cookie, xcb_intern_atom, (xcb_connection_t *, uint8_t if_exists, uint16_t length, const char *name)) \
    X(struct cookie, xcb_send_event_checked, (xcb_connection_t *, uint8_t propagate, xcb_window_t, uint32_t mask, \
            const void *event))

#define RANDR_FUNCTIONS(X) \
    X(struct cookie, xcb_randr_get_screen_resources_current, (xcb_connection_t *, xcb_window_t)) \
    X(const uint32_t *, xcb_randr_get_screen_resources_current_crtcs, (const struct resources_reply *)) \
    X(const struct mode *, xcb_randr_get_screen_resources_current_modes, (const struct resources_reply *)) \
    X(struct cookie, xcb_randr_get_crtc_info, (xcb_connection_t *, uint32_t crtc, uint32_t configuration_time))

#define XLIB_FUNCTIONS(X) \
    X(xcb_connection_t *, XGetXCBConnection, (void *display))
/* clang-format on */

static struct
{
    XCB_FUNCTIONS(LIBRARY_MEMBER)
} xcb;

static struct
{
    RANDR_FUNCTIONS(LIBRARY_MEMBER)
} randr;

static bool has_xcb, has_randr;

static void load_libraries(void)
{
    has_xcb = library_load("libxcb.so.1", 0, XCB_FUNCTIONS(LIBRARY_NAME), &xcb);
    has_randr = library_load("libxcb-randr.so.0", 0, RANDR_FUNCTIONS(LIBRARY_NAME), &randr);
}

static bool load(void)
{
    static struct once once = ONCE_INIT;

    once_run(&once, load_libraries);
    return has_xcb;
}

/* These take a request's error, which would otherwise reach the program, and under Xlib end it. */

static void *reply_to(xcb_connection_t *connection, struct cookie cookie)
{
    void *error = NULL, *reply = xcb.xcb_wait_for_reply(connection, cookie.sequence, &error);

    free(error);
    return reply;
}

static bool succeeds(xcb_connection_t *connection, struct cookie cookie)
{
    void *error = xcb.xcb_request_check(connection, cookie);
    bool succeeded = !error;

    free(error);
    return succeeded;
}

static bool get_geometry(const struct window *window, struct geometry_reply *geometry)
{
    struct geometry_reply *reply = reply_to(window->display, xcb.xcb_get_geometry(window->display, window->id));

    if (!reply)
        return false;
    *geometry = *reply;
    free(reply);
    return true;
}

static bool x11_get_area(const struct window *window, RECT *area)
{
    struct translation_reply *origin;
    struct geometry_reply geometry;

    if (!get_geometry(window, &geometry)
            || !(origin = reply_to(window->display,
                         xcb.xcb_translate_coordinates(window->display, window->id, geometry.root, 0, 0))))
        return false;
    *area = (RECT){origin->x, origin->y, origin->x + geometry.width, origin->y + geometry.height};
    free(origin);
    return true;
}

static bool x11_set_size(const struct window *window, uint32_t width, uint32_t height)
{
    const uint32_t size[] = {width, height};

    return succeeds(
            window->display, xcb.xcb_configure_window_checked(window->display, window->id, CONFIGURE_SIZE, size));
}

static uint32_t atom_named(xcb_connection_t *connection, const char *name)
{
    struct atom_reply *reply = reply_to(connection, xcb.xcb_intern_atom(connection, false, strlen(name), name));
    uint32_t atom = reply ? reply->atom : 0;

    free(reply);
    return atom;
}

/* As the Extended Window Manager Hints have it. */
static bool x11_set_fullscreen(const struct window *window, bool fullscreen)
{
    const struct client_message message = {
            .kind = CLIENT_MESSAGE,
            .format = 32,
            .window = window->id,
            .type = atom_named(window->display, "_NET_WM_STATE"),
            .data = {fullscreen, atom_named(window->display, "_NET_WM_STATE_FULLSCREEN"), 0, FROM_APPLICATION},
    };
    uint64_t deadline = deadline_after(WINDOW_MANAGER_MILLISECONDS);
    struct geometry_reply geometry, now;

    if (!get_geometry(window, &geometry)
            || !succeeds(window->display,
                    xcb.xcb_send_event_checked(window->display, false, geometry.root, TO_WINDOW_MANAGER, &message)))
        return false;

    /* The program asks for the new size next. There may be no window manager to give one. */
    while (get_geometry(window, &now) && now.width == geometry.width && now.height == geometry.height
            && monotonic_nanoseconds() < deadline)
        Sleep(5);
    return true;
}

static VkResult x11_create_surface(const struct window *window, const struct surface_request *request)
{
    const VkXcbSurfaceCreateInfoKHR info = {.sType = VK_STRUCTURE_TYPE_XCB_SURFACE_CREATE_INFO_KHR,
            .connection = window->display,
            .window = window->id};
    struct geometry_reply geometry;

    if (!get_geometry(window, &geometry))
        return VK_ERROR_SURFACE_LOST_KHR;
    return surface_request_call(request, "vkCreateXcbSurfaceKHR", &info);
}

static const struct window_system x11_system = {x11_get_area, x11_set_size, x11_set_fullscreen, x11_create_surface};

HRESULT xcb_attach(struct window *window, void *connection, uint32_t id)
{
    struct geometry_reply geometry;

    if (!load())
    {
        LOG_ERROR("An X window needs libxcb.so.1.");
        return DXGI_ERROR_UNSUPPORTED;
    }
    window->system = &x11_system;
    window->display = connection;
    window->id = id;
    return get_geometry(window, &geometry) ? S_OK : INVALID("The X server has no window %#x.", id);
}

HRESULT xlib_attach(struct window *window, void *display, uint32_t id)
{
    struct
    {
        XLIB_FUNCTIONS(LIBRARY_MEMBER)
    } xlib;

    if (library_load("libX11-xcb.so.1", 0, XLIB_FUNCTIONS(LIBRARY_NAME), &xlib))
        return xcb_attach(window, xlib.XGetXCBConnection(display), id);
    LOG_ERROR("An Xlib window needs libX11-xcb.so.1.");
    return DXGI_ERROR_UNSUPPORTED;
}

static DXGI_RATIONAL refresh_rate_of(const struct resources_reply *resources, uint32_t mode_id)
{
    const struct mode *modes = randr.xcb_randr_get_screen_resources_current_modes(resources);

    for (unsigned int i = 0; i < resources->mode_count; ++i)
    {
        if (modes[i].id == mode_id)
            return (DXGI_RATIONAL){modes[i].dot_clock, (UINT)modes[i].horizontal_total * modes[i].vertical_total};
    }
    return (DXGI_RATIONAL){0};
}

static void list_crtcs(xcb_connection_t *connection, xcb_window_t root, struct monitor_list *list)
{
    struct resources_reply *resources =
            reply_to(connection, randr.xcb_randr_get_screen_resources_current(connection, root));

    for (unsigned int i = 0; resources && i < resources->crtc_count; ++i)
    {
        uint32_t id = randr.xcb_randr_get_screen_resources_current_crtcs(resources)[i];
        struct crtc_reply *crtc =
                reply_to(connection, randr.xcb_randr_get_crtc_info(connection, id, resources->configuration_time));

        if (crtc && crtc->mode)
            monitor_list_add(list,
                    &(struct monitor){.area = {crtc->x, crtc->y, crtc->x + crtc->width, crtc->y + crtc->height},
                            .refresh_rate = refresh_rate_of(resources, crtc->mode)});
        free(crtc);
    }
    free(resources);
}

void x11_list_monitors(struct monitor_list *list)
{
    xcb_connection_t *connection;

    if (!getenv("DISPLAY") || !load())
        return;

    connection = xcb.xcb_connect(NULL, NULL);
    if (!xcb.xcb_connection_has_error(connection))
    {
        const struct screen screen = *xcb.xcb_setup_roots_iterator(xcb.xcb_get_setup(connection)).screen;

        if (has_randr)
            list_crtcs(connection, screen.root, list);
        if (!list->count)
            monitor_list_add(list, &(struct monitor){.area = {0, 0, screen.width, screen.height}});
    }
    xcb.xcb_disconnect(connection);
}

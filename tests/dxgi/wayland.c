/* What reaches a headless Wayland compositor. */

#include "dxgi/fixture.h"
#include "dxgi/servers.h"

#undef interface
#include <vulkan/vulkan_core.h>
#include <wayland-client.h>

/* Just enough of xdg-shell, in its first version, to give a surface the role of a window, alone in the middle of the
 * screen. */
enum
{
    GET_XDG_SURFACE = 2,
    GET_TOPLEVEL = 1,
    ACK_CONFIGURE = 4,
    SET_FULLSCREEN = 11,
};

static const struct wl_interface *untyped[3];
static const struct wl_interface xdg_wm_base = {"xdg_wm_base", 1, 3,
        (const struct wl_message[]){[GET_XDG_SURFACE] = {"get_xdg_surface", "no", untyped}}, 1,
        &(const struct wl_message){"ping", "u", untyped}};
static const struct wl_interface xdg_surface = {"xdg_surface", 1, 5,
        (const struct wl_message[]){
                [GET_TOPLEVEL] = {"get_toplevel", "n", untyped}, [ACK_CONFIGURE] = {"ack_configure", "u", untyped}},
        1, &(const struct wl_message){"configure", "u", untyped}};
static const struct wl_interface xdg_toplevel = {"xdg_toplevel", 1, 12,
        (const struct wl_message[]){[SET_FULLSCREEN] = {"set_fullscreen", "?o", untyped}}, 2,
        (const struct wl_message[]){{"configure", "iia", untyped}, {"close", "", untyped}}};

struct wayland_window
{
    struct wl_display *display;
    void *registry, *compositor, *shell, *surface, *role, *toplevel;
    HWND handle;
};

static void global_added(
        void *context, struct wl_registry *registry, uint32_t name, const char *type, UNUSED uint32_t version)
{
    struct wayland_window *window = context;

    if (!strcmp(type, wl_compositor_interface.name))
        window->compositor = wl_registry_bind(registry, name, &wl_compositor_interface, 4);
    else if (!strcmp(type, xdg_wm_base.name))
        window->shell = wl_registry_bind(registry, name, &xdg_wm_base, 1);
}

static void configure(UNUSED void *context, struct wl_proxy *role, uint32_t serial)
{
    wl_proxy_marshal(role, ACK_CONFIGURE, serial);
}

static bool driver_has_wayland(void)
{
    HMODULE loader = GetModuleHandleA("libvulkan.so.1");
    VkExtensionProperties extensions[128];
    uint32_t count = ARRAY_SIZE(extensions);

    REQUIRE(loader);
    REQUIRE(!((PFN_vkEnumerateInstanceExtensionProperties)GetProcAddress(
            loader, "vkEnumerateInstanceExtensionProperties"))(NULL, &count, extensions));
    while (count && strcmp(extensions[count - 1].extensionName, "VK_KHR_wayland_surface") != 0)
        --count;
    return count;
}

static void open_window(struct wayland_window *window)
{
    static const struct wl_registry_listener registry_listener = {.global = global_added};
    static void (*role_listener[])(void) = {(void (*)(void))configure};
    struct vkd3d_window_info info = {.type = VKD3D_WINDOW_WAYLAND, .width = SCREEN_WIDTH, .height = SCREEN_HEIGHT};

    if (!driver_has_wayland())
        SKIP("the driver has no VK_KHR_wayland_surface");
    *window = (struct wayland_window){.display = wl_display_connect(compositor())};
    REQUIRE(window->display);
    window->registry = wl_display_get_registry(window->display);
    wl_registry_add_listener(window->registry, &registry_listener, window);
    wl_display_roundtrip(window->display);
    REQUIRE(window->compositor && window->shell);

    window->surface = wl_compositor_create_surface(window->compositor);
    window->role = wl_proxy_marshal_constructor(window->shell, GET_XDG_SURFACE, &xdg_surface, NULL, window->surface);
    wl_proxy_add_listener(window->role, role_listener, NULL);
    window->toplevel = wl_proxy_marshal_constructor(window->role, GET_TOPLEVEL, &xdg_toplevel, NULL);
    wl_proxy_marshal(window->toplevel, SET_FULLSCREEN, NULL);
    wl_surface_commit(window->surface);
    /* The compositor configures the window when it is next idle. */
    REQUIRE(wl_display_roundtrip(window->display) >= 0 && wl_display_roundtrip(window->display) >= 0);

    info.display = window->display;
    info.window = window->surface;
    REQUIRE(!vkd3d_window_create(&info, &window->handle));
}

static void close_window(struct wayland_window *window)
{
    void *const proxies[] = {
            window->toplevel, window->role, window->surface, window->shell, window->compositor, window->registry};

    CHECK_EQ(vkd3d_window_destroy(window->handle), S_OK);
    CHECK(wl_display_roundtrip(window->display) >= 0);
    for (size_t i = 0; i < ARRAY_SIZE(proxies); ++i)
        wl_proxy_destroy(proxies[i]);
    wl_display_disconnect(window->display);
}

static void resize_window(void *window, int width, int height)
{
    CHECK_EQ(vkd3d_window_resize(((struct wayland_window *)window)->handle, width, height), S_OK);
}

DXGI_TEST(a_wayland_window_shows_its_frames_and_can_close_among_them)
{
    struct wayland_window window;
    IDXGISwapChain4 *chain;
    DXGI_OUTPUT_DESC desc;
    IDXGIOutput *output;

    open_window(&window);
    chain = create_swap_chain(window.handle, default_desc());
    for (unsigned int i = 0; i < 3; ++i)
    {
        paint(chain, ORANGE, NULL);
        paint(chain, BLUE, &(RECT){0, 0, 8, 8});
        CHECK_EQ(IDXGISwapChain4_Present(chain, 1, 0), S_OK);
    }
    finish(chain);
    CHECK_EQ(compositor_pixel(7, 7), BLUE);
    CHECK_EQ(compositor_pixel(SCREEN_WIDTH - 1, SCREEN_HEIGHT - 1), ORANGE);
    CHECK_EQ(IDXGISwapChain4_SetFullscreenState(chain, TRUE, NULL), DXGI_ERROR_NOT_CURRENTLY_AVAILABLE);

    setenv("WAYLAND_DISPLAY", compositor(), true);
    CHECK_EQ(IDXGISwapChain4_GetContainingOutput(chain, &output), S_OK);
    unsetenv("WAYLAND_DISPLAY");
    keep(output);
    IDXGIOutput_GetDesc(output, &desc);
    CHECK_BYTES(&desc.DesktopCoordinates, (&(RECT){0, 0, SCREEN_WIDTH, SCREEN_HEIGHT}), sizeof(RECT));

    CHECK_EQ(IDXGISwapChain4_Present(chain, 1, 0), S_OK);
    close_window(&window);
    paint_and_present(chain, GREEN);
    CHECK_EQ(read_buffer(chain, 0), GREEN);
}

DXGI_TEST(a_thousand_presents_on_wayland)
{
    struct wayland_window window;

    open_window(&window);
    present_a_thousand(create_swap_chain(window.handle, default_desc()), resize_window, &window);
    CHECK_EQ(compositor_pixel(SCREEN_WIDTH / 2, SCREEN_HEIGHT / 2), GREEN);
    close_window(&window);
}

DXGI_TEST(a_surface_that_is_never_shown_holds_up_nothing)
{
    struct vkd3d_window_info info = {.type = VKD3D_WINDOW_WAYLAND, .width = 8, .height = 8};
    struct wayland_window window;
    IDXGISwapChain4 *chain;
    HWND hidden;

    open_window(&window);
    info.display = window.display;
    info.window = wl_compositor_create_surface(window.compositor);
    REQUIRE(!vkd3d_window_create(&info, &hidden));
    chain = create_swap_chain(hidden, default_desc());
    for (unsigned int i = 0; i < 6; ++i)
    {
        paint(chain, RED + i, NULL);
        CHECK_EQ(IDXGISwapChain4_Present(chain, 1, 0), S_OK);
    }
    CHECK_EQ(read_buffer(chain, 1), RED + 5);

    CHECK_EQ(vkd3d_window_destroy(hidden), S_OK);
    wl_surface_destroy(info.window);
    close_window(&window);
}

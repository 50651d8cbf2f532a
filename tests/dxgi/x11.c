/* What reaches an X server's windows, through xcb, Xlib and SDL. */

#include "dxgi/fixture.h"
#include "dxgi/servers.h"

#include <SDL.h>
#include <X11/Xlib.h>
#include <signal.h>
#include <xcb/xcb.h>

#define WIDTH 64
#define HEIGHT 40

struct x_window
{
    xcb_window_t id;
    HWND handle;
};

static xcb_connection_t *connection(void)
{
    static xcb_connection_t *shared;

    if (!shared)
        shared = xcb_connect(x_server(), NULL);
    REQUIRE(!xcb_connection_has_error(shared));
    return shared;
}

static xcb_window_t root_window(void)
{
    return xcb_setup_roots_iterator(xcb_get_setup(connection())).data->root;
}

/* There is no window manager, so a new window covers the earlier ones. */
static struct x_window open_window(void)
{
    struct x_window window = {xcb_generate_id(connection()), 0};

    xcb_create_window(connection(), 0, window.id, root_window(), 0, 0, WIDTH, HEIGHT, 0, 0, 0, 0, NULL);
    xcb_map_window(connection(), window.id);
    REQUIRE(!vkd3d_window_create(
            &(struct vkd3d_window_info){.type = VKD3D_WINDOW_XCB, .display = connection(), .id = window.id},
            &window.handle));
    return window;
}

static void resize_window(void *window, int width, int height)
{
    xcb_configure_window(connection(), ((struct x_window *)window)->id,
            XCB_CONFIG_WINDOW_WIDTH | XCB_CONFIG_WINDOW_HEIGHT, (uint32_t[]){width, height});
}

static uint32_t screen_pixel(int x, int y)
{
    xcb_get_image_reply_t *image = xcb_get_image_reply(
            connection(), xcb_get_image(connection(), XCB_IMAGE_FORMAT_Z_PIXMAP, root_window(), x, y, 1, 1, ~0u), NULL);
    uint32_t pixel;

    REQUIRE(image);
    pixel = read_u32(xcb_get_image_data(image)) & 0xffffff;
    free(image);
    return pixel;
}

/* The driver may hand a frame to the server on a thread of its own. */
static uint32_t settled_pixel(int x, int y, uint32_t expected)
{
    for (unsigned int i = 0; i < 2000 && screen_pixel(x, y) != expected; ++i)
        Sleep(10);
    return screen_pixel(x, y);
}

#define CHECK_SCREEN(x, y, colour, ...) CHECK_EQ(settled_pixel(x, y, colour), colour, __VA_ARGS__)

DXGI_TEST(each_format_reaches_the_window_in_its_colours)
{
    static const struct
    {
        DXGI_FORMAT format;
        uint32_t painted, shown;
    } cases[] = {
            {DXGI_FORMAT_R8G8B8A8_UNORM, ORANGE, ORANGE},
            {DXGI_FORMAT_B8G8R8A8_UNORM, 0x2080ff, 0x2080ff},
            {DXGI_FORMAT_R10G10B10A2_UNORM, 0x55aa00, 0x55aa00},
            /* This one is linear, and the window is not. */
            {DXGI_FORMAT_R16G16B16A16_FLOAT, 0xff4000, 0xff8900},
    };
    IDXGISwapChain4 *chain = create_swap_chain(open_window().handle, default_desc());

    for (size_t i = 0; i < ARRAY_SIZE(cases); ++i)
    {
        CHECK_EQ(IDXGISwapChain4_ResizeBuffers(chain, 0, 0, 0, cases[i].format, 0), S_OK);
        paint(chain, cases[i].painted, NULL);
        paint(chain, BLUE, &(RECT){0, 0, 1, 1});
        CHECK_EQ(IDXGISwapChain4_Present(chain, i % 3, 0), S_OK);
        finish(chain);
        CHECK_SCREEN(WIDTH - 1, HEIGHT - 1, cases[i].shown, "for case %zu", i);
        CHECK_SCREEN(0, 0, BLUE);
    }
}

DXGI_TEST(buffers_are_stretched_to_a_window_that_was_resized)
{
    struct x_window window = open_window();
    IDXGISwapChain4 *chain = create_swap_chain(window.handle, default_desc());

    paint_and_present(chain, RED);
    finish(chain);
    paint(chain, GREEN, NULL);
    paint(chain, BLUE, &(RECT){0, 0, WIDTH / 2, HEIGHT / 2});
    resize_window(&window, 2 * WIDTH, 2 * HEIGHT);
    CHECK_EQ(IDXGISwapChain4_Present(chain, 1, 0), S_OK);
    CHECK_SCREEN(WIDTH - 2, HEIGHT - 2, BLUE);
    CHECK_SCREEN(2 * WIDTH - 1, 2 * HEIGHT - 1, GREEN);

    CHECK_EQ(IDXGISwapChain4_SetSourceSize(chain, WIDTH + 1, 1), E_INVALIDARG);
    CHECK_EQ(IDXGISwapChain4_SetSourceSize(chain, WIDTH / 4, HEIGHT / 4), S_OK);
    CHECK_EQ(IDXGISwapChain4_Present(chain, 1, DXGI_PRESENT_DO_NOT_SEQUENCE), S_OK);
    CHECK_SCREEN(2 * WIDTH - 1, 2 * HEIGHT - 1, BLUE);
    CHECK_EQ(read_buffer(chain, 0), RED);
}

DXGI_TEST(without_scaling_the_background_fills_the_rest)
{
    DXGI_SWAP_CHAIN_DESC1 desc = default_desc();
    IDXGISwapChain4 *chain;

    desc.Width = desc.Height = 10;
    desc.Scaling = DXGI_SCALING_NONE;
    chain = create_swap_chain(open_window().handle, desc);
    CHECK_EQ(IDXGISwapChain4_SetBackgroundColor(chain, (&(DXGI_RGBA){0, 1, 0, 1})), S_OK);
    paint_and_present(chain, ORANGE);
    CHECK_SCREEN(9, 9, ORANGE);
    CHECK_SCREEN(10, 9, GREEN);
}

DXGI_TEST(a_frame_keeps_its_place_on_a_parked_queue)
{
    IDXGISwapChain4 *chain = create_swap_chain(open_window().handle, default_desc());
    ID3D12Fence *fence;

    paint_and_present(chain, BLUE);
    CHECK_SCREEN(0, 0, BLUE);

    REQUIRE(!ID3D12Device_CreateFence(dxgi.device, 0, 0, &IID_ID3D12Fence, (void **)&fence));
    ID3D12CommandQueue_Wait(dxgi.queue, keep(fence), 1);
    paint(chain, GREEN, NULL);
    CHECK_EQ(IDXGISwapChain4_Present(chain, 0, 0), S_OK);
    paint(chain, RED, NULL);
    Sleep(20);
    CHECK_EQ(screen_pixel(0, 0), BLUE);

    ID3D12Fence_Signal(fence, 1);
    CHECK_EQ(read_buffer(chain, 0), RED);
    CHECK_SCREEN(0, 0, GREEN);
}

DXGI_TEST(an_unmapped_window_comes_back_and_a_destroyed_one_harms_nothing)
{
    struct x_window window = open_window();
    IDXGISwapChain4 *chain = create_swap_chain(window.handle, default_desc()), *second;

    xcb_unmap_window(connection(), window.id);
    for (unsigned int i = 0; i < 5; ++i)
        paint_and_present(chain, RED);
    xcb_map_window(connection(), window.id);
    paint_and_present(chain, ORANGE);
    CHECK_SCREEN(0, 0, ORANGE);
    finish(chain);

    xcb_destroy_window(connection(), window.id);
    for (unsigned int i = 0; i < 5; ++i)
        paint_and_present(chain, GREEN);
    CHECK_EQ(read_buffer(chain, 0), GREEN);
    CHECK_EQ(fit_to_window(chain), DXGI_ERROR_INVALID_CALL);
    CHECK_EQ(try_swap_chain(window.handle, default_desc(), &second), DXGI_ERROR_INVALID_CALL);
}

DXGI_TEST(the_output_is_the_server_s_and_full_screen_is_asked_of_the_window_manager)
{
    const uint32_t mask = XCB_EVENT_MASK_SUBSTRUCTURE_NOTIFY;
    struct x_window window = open_window();
    IDXGISwapChain4 *chain = create_swap_chain(window.handle, default_desc());
    xcb_client_message_event_t *message;
    DXGI_OUTPUT_DESC desc;
    IDXGIOutput *output;

    CHECK_EQ(IDXGISwapChain4_ResizeTarget(chain, (&(DXGI_MODE_DESC){.Width = 50, .Height = 30})), S_OK);
    CHECK(!fit_to_window(chain) && desc_of(chain).Width == 50);

    setenv("DISPLAY", x_server(), true);
    CHECK_EQ(IDXGISwapChain4_GetContainingOutput(chain, &output), S_OK);
    unsetenv("DISPLAY");
    keep(output);
    IDXGIOutput_GetDesc(output, &desc);
    CHECK_BYTES(&desc.DesktopCoordinates, (&(RECT){0, 0, SCREEN_WIDTH, SCREEN_HEIGHT}), sizeof(RECT));

    xcb_change_window_attributes(connection(), root_window(), XCB_CW_EVENT_MASK, &mask);
    CHECK_EQ(IDXGISwapChain4_SetFullscreenState(chain, TRUE, output), S_OK);
    while ((message = (void *)xcb_poll_for_event(connection()))
            && (message->response_type & 0x7f) != XCB_CLIENT_MESSAGE)
        free(message);
    CHECK(message && message->window == window.id && message->data.data32[0] == 1);
    free(message);
    xcb_change_window_attributes(connection(), root_window(), XCB_CW_EVENT_MASK, &(uint32_t){0});
}

DXGI_TEST(a_thousand_presents_on_x11)
{
    struct x_window window = open_window();

    present_a_thousand(create_swap_chain(window.handle, default_desc()), resize_window, &window);
    CHECK_SCREEN(39, 23, GREEN);
}

DXGI_TEST(an_xlib_display_can_close_before_the_swap_chain)
{
    Display *display = XOpenDisplay(x_server());
    struct vkd3d_window_info info = {.type = VKD3D_WINDOW_XLIB, .display = display, .id = 0x1234};
    IDXGISwapChain4 *chain;
    HWND window;

    REQUIRE(display);
    CHECK_EQ(vkd3d_window_create(&info, &window), E_INVALIDARG);
    info.id = XCreateSimpleWindow(display, DefaultRootWindow(display), 200, 100, WIDTH, HEIGHT, 0, 0, 0);
    XMapWindow(display, info.id);
    REQUIRE(!vkd3d_window_create(&info, &window));
    chain = create_swap_chain(window, default_desc());
    paint_and_present(chain, ORANGE);
    CHECK_SCREEN(200, 100, ORANGE);

    paint_and_present(chain, RED);
    CHECK_EQ(vkd3d_window_destroy(window), S_OK);
    XCloseDisplay(display);
    paint_and_present(chain, GREEN);
}

/* Mesa 26 leaks the X error for a destroyed window, and the stack ends in xcb. */
const char *__lsan_default_suppressions(void); /* NOLINT(bugprone-reserved-identifier) */
const char *__lsan_default_suppressions(void) /* NOLINT(bugprone-reserved-identifier) */
{
    return "leak:libxcb.so";
}

DXGI_TEST(an_sdl_window_on_x11)
{
    struct vkd3d_window_info info = {.type = VKD3D_WINDOW_SDL2};
    IDXGISwapChain4 *chain;
    HWND window;

    setenv("DISPLAY", x_server(), true);
    CHECK_EQ(SDL_VideoInit("x11"), 0, "%s", SDL_GetError());
    unsetenv("DISPLAY");
    REQUIRE(info.window = SDL_CreateWindow("test", 100, 100, WIDTH, HEIGHT, 0), "%s", SDL_GetError());
    REQUIRE(!vkd3d_window_create(&info, &window));
    chain = create_swap_chain(window, default_desc());
    CHECK(desc_of(chain).Width == WIDTH && desc_of(chain).Height == HEIGHT);
    paint_and_present(chain, GREEN);
    CHECK_SCREEN(100, 100, GREEN);
    finish(chain);

    /* DXGI isn't told. */
    SDL_DestroyWindow(info.window);
    paint_and_present(chain, RED);
    finish(chain);
    CHECK_EQ(fit_to_window(chain), DXGI_ERROR_INVALID_CALL);
    vkd3d_window_destroy(window);
    SDL_Quit();
}

DXGI_TEST(the_demo_plays_in_a_window)
{
    char command[256], output[64] = "";
    FILE *demo;

    /* The window covers the screen, and the corner is the scene's background. Ending it is asking it to quit. */
    snprintf(command, sizeof(command), "echo $$; DISPLAY=%s exec ./vkd3d-demo --size=%ux%u triangle", x_server(),
            SCREEN_WIDTH, SCREEN_HEIGHT);
    REQUIRE(demo = popen(command, "r")); /* NOLINT(cert-env33-c) */
    REQUIRE(fgets(output, sizeof(output), demo));
    CHECK_SCREEN(0, 0, 0x101420);
    CHECK(screen_pixel(SCREEN_WIDTH / 2, SCREEN_HEIGHT / 2) >> 16 > 0x80);
    kill(strtol(output, NULL, 10), SIGTERM);

    CHECK(fgets(output, sizeof(output), demo));
    CHECK_CONTAINS(output, "Showed ");
    CHECK_EQ(pclose(demo), 0);
}

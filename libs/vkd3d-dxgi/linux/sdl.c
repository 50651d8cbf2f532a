/* The windows of SDL 2 and SDL 3. SDL is asked for the window underneath, which then makes the surfaces: that can be
 * done on any thread, and the window needs no SDL_WINDOW_VULKAN. */

#include "vkd3d-dxgi/linux/systems.h"
#include "vkd3d-common/thread.h"
#include "vkd3d-dxgi/linux/library.h"

#include <dlfcn.h>

#define SDL2_FULLSCREEN_DESKTOP 0x1001
#define SDL2_SYSTEM_X11 2
#define SDL2_SYSTEM_WAYLAND 6

/* SDL_SysWMinfo. For X11 the second word is a Window, and for Wayland a wl_surface. */
struct sdl2_system_info
{
    uint8_t version[3];
    int system;
    void *display;
    union
    {
        unsigned long id;
        void *surface;
    };
    uint8_t others[64];
};

/* Where the versions differ in a result, it isn't read. */
/* clang-format off */
#define SHARED_FUNCTIONS(X) \
    X(const char *, SDL_GetCurrentVideoDriver, (void)) \
    X(uint32_t, SDL_GetWindowID, (void *window)) \
    X(void *, SDL_GetWindowFromID, (uint32_t id)) \
    X(void, SDL_GetWindowPosition, (void *window, int *x, int *y)) \
    X(void, SDL_SetWindowSize, (void *window, int width, int height))

#define SDL2_FUNCTIONS(X) \
    X(void, SDL_GetVersion, (uint8_t version[3])) \
    X(int, SDL_GetWindowWMInfo, (void *window, struct sdl2_system_info *info)) \
    X(void, SDL_GL_GetDrawableSize, (void *window, int *width, int *height)) \
    X(int, SDL_SetWindowFullscreen, (void *window, uint32_t flags))

#define SDL3_FUNCTIONS(X) \
    X(uint32_t, SDL_GetWindowProperties, (void *window)) \
    X(void *, SDL_GetPointerProperty, (uint32_t properties, const char *name, void *otherwise)) \
    X(int64_t, SDL_GetNumberProperty, (uint32_t properties, const char *name, int64_t otherwise)) \
    X(void, SDL_GetWindowSizeInPixels, (void *window, int *width, int *height)) \
    X(bool, SDL_SetWindowFullscreen, (void *window, bool fullscreen)) \
    X(void, SDL_SyncWindow, (void *window))
/* clang-format on */

struct shared_functions
{
    SHARED_FUNCTIONS(LIBRARY_MEMBER)
};

static struct
{
    struct shared_functions shared;
    SDL2_FUNCTIONS(LIBRARY_MEMBER)
} sdl2;

static struct
{
    struct shared_functions shared;
    SDL3_FUNCTIONS(LIBRARY_MEMBER)
} sdl3;

/* Only the copy that made the window will do, so none is loaded here. */
static HRESULT find_sdl(const char *file, const char *names, void *functions, bool *found)
{
    static struct mutex lock = MUTEX_INIT;
    bool usable;

    mutex_lock(&lock);
    usable = *found = *found || library_load(file, RTLD_NOLOAD, names, functions);
    mutex_unlock(&lock);
    if (usable)
        return S_OK;
    LOG_ERROR("The program has not loaded %s. If SDL is linked statically, pass its X11 or Wayland window.", file);
    return DXGI_ERROR_UNSUPPORTED;
}

/* The program may have destroyed the window since. */
static bool is_open(const struct shared_functions *sdl, const struct window *window)
{
    return sdl->SDL_GetWindowFromID(window->sdl_id) == window->sdl_window;
}

static bool get_area(const struct shared_functions *sdl, const struct window *window,
        void (*get_size)(void *window, int *width, int *height), RECT *area)
{
    int x, y, width, height;

    if (!is_open(sdl, window))
        return false;
    sdl->SDL_GetWindowPosition(window->sdl_window, &x, &y);
    get_size(window->sdl_window, &width, &height);
    *area = (RECT){x, y, x + width, y + height};
    return true;
}

static bool sdl2_get_area(const struct window *window, RECT *area)
{
    return get_area(&sdl2.shared, window, sdl2.SDL_GL_GetDrawableSize, area);
}

static bool sdl3_get_area(const struct window *window, RECT *area)
{
    return get_area(&sdl3.shared, window, sdl3.SDL_GetWindowSizeInPixels, area);
}

static bool sdl2_set_size(const struct window *window, uint32_t width, uint32_t height)
{
    if (!is_open(&sdl2.shared, window))
        return false;
    sdl2.shared.SDL_SetWindowSize(window->sdl_window, width, height);
    return true;
}

/* DXGI's changes are done when the call returns, and SDL 3's are not. */
static bool sdl3_set_size(const struct window *window, uint32_t width, uint32_t height)
{
    if (!is_open(&sdl3.shared, window))
        return false;
    sdl3.shared.SDL_SetWindowSize(window->sdl_window, width, height);
    sdl3.SDL_SyncWindow(window->sdl_window);
    return true;
}

static bool sdl2_set_fullscreen(const struct window *window, bool fullscreen)
{
    return is_open(&sdl2.shared, window)
            && !sdl2.SDL_SetWindowFullscreen(window->sdl_window, fullscreen ? SDL2_FULLSCREEN_DESKTOP : 0);
}

static bool sdl3_set_fullscreen(const struct window *window, bool fullscreen)
{
    if (!is_open(&sdl3.shared, window) || !sdl3.SDL_SetWindowFullscreen(window->sdl_window, fullscreen))
        return false;
    sdl3.SDL_SyncWindow(window->sdl_window);
    return true;
}

static const struct window_system sdl2_system = {sdl2_get_area, sdl2_set_size, sdl2_set_fullscreen, NULL};
static const struct window_system sdl3_system = {sdl3_get_area, sdl3_set_size, sdl3_set_fullscreen, NULL};

static HRESULT attach_unseen(const struct shared_functions *sdl, struct window *window)
{
    const char *driver = sdl->SDL_GetCurrentVideoDriver();

    if (!strcmp(driver, "offscreen") || !strcmp(driver, "dummy"))
        return headless_attach(window);
    LOG_ERROR("SDL's video driver \"%s\" gives no X11 or Wayland window.", driver);
    return DXGI_ERROR_UNSUPPORTED;
}

static HRESULT attach_underlying(const struct shared_functions *sdl, struct window *window,
        const struct window_system *system, void *display, uint32_t x_id, void *surface)
{
    HRESULT hr;

    if (!window->sdl_id)
        return INVALID("SDL doesn't know the window.");
    if (x_id)
        hr = xlib_attach(window, display, x_id);
    else
        hr = surface ? wayland_attach(window, display, surface) : attach_unseen(sdl, window);
    window->underlying = window->system;
    window->system = system;
    return hr;
}

HRESULT sdl2_attach(struct window *window, void *sdl_window)
{
    struct sdl2_system_info info = {0};
    static bool found;
    HRESULT hr;

    if (FAILED(hr = find_sdl(
                       "libSDL2-2.0.so.0", SHARED_FUNCTIONS(LIBRARY_NAME) SDL2_FUNCTIONS(LIBRARY_NAME), &sdl2, &found)))
        return hr;

    window->sdl_window = sdl_window;
    window->sdl_id = sdl2.shared.SDL_GetWindowID(sdl_window);
    sdl2.SDL_GetVersion(info.version);
    sdl2.SDL_GetWindowWMInfo(sdl_window, &info);
    return attach_underlying(&sdl2.shared, window, &sdl2_system, info.display,
            info.system == SDL2_SYSTEM_X11 ? info.id : 0, info.system == SDL2_SYSTEM_WAYLAND ? info.surface : NULL);
}

HRESULT sdl3_attach(struct window *window, void *sdl_window)
{
    uint32_t properties, x_id;
    static bool found;
    HRESULT hr;

    if (FAILED(hr = find_sdl(
                       "libSDL3.so.0", SHARED_FUNCTIONS(LIBRARY_NAME) SDL3_FUNCTIONS(LIBRARY_NAME), &sdl3, &found)))
        return hr;

    window->sdl_window = sdl_window;
    window->sdl_id = sdl3.shared.SDL_GetWindowID(sdl_window);
    properties = sdl3.SDL_GetWindowProperties(sdl_window);
    x_id = sdl3.SDL_GetNumberProperty(properties, "SDL.window.x11.window", 0);
    return attach_underlying(&sdl3.shared, window, &sdl3_system,
            sdl3.SDL_GetPointerProperty(
                    properties, x_id ? "SDL.window.x11.display" : "SDL.window.wayland.display", NULL),
            x_id, sdl3.SDL_GetPointerProperty(properties, "SDL.window.wayland.surface", NULL));
}

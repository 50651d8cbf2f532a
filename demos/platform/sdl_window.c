/* The demo's window on Linux, through SDL 2. */

#include "demos/platform/platform.h"

#include <SDL.h>
#include <vkd3d_window.h>

static SDL_Window *sdl_window;

/* Without a display, SDL would fall back to a window that nobody sees. */
bool window_open(const char *title, unsigned int width, unsigned int height, HWND *window)
{
    if (!getenv("DISPLAY") && !getenv("WAYLAND_DISPLAY"))
        return false;
    SDL_SetHint(SDL_HINT_VIDEODRIVER, "x11,wayland");
    if (SDL_Init(SDL_INIT_VIDEO)
            || !(sdl_window = SDL_CreateWindow(
                         title, SDL_WINDOWPOS_UNDEFINED, SDL_WINDOWPOS_UNDEFINED, width, height, SDL_WINDOW_RESIZABLE)))
    {
        fprintf(stderr, "There is no window: %s.\n", SDL_GetError());
        SDL_Quit();
        return false;
    }

    demo_check(
            vkd3d_window_create(&(struct vkd3d_window_info){.type = VKD3D_WINDOW_SDL2, .window = sdl_window}, window),
            "use its window");
    return true;
}

void window_close(HWND window)
{
    vkd3d_window_destroy(window);
    SDL_DestroyWindow(sdl_window);
    SDL_Quit();
}

bool window_poll(bool *resized)
{
    SDL_Event event;

    while (SDL_PollEvent(&event))
    {
        if (event.type == SDL_QUIT || (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_ESCAPE))
            return false;
        *resized |= event.type == SDL_WINDOWEVENT && event.window.event == SDL_WINDOWEVENT_SIZE_CHANGED;
    }
    return true;
}

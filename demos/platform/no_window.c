/* Takes the place of the window in a demo that was built without SDL. */

#include "demos/platform/platform.h"

bool window_open(UNUSED const char *title, UNUSED unsigned int width, UNUSED unsigned int height, UNUSED HWND *window)
{
    return false;
}

void window_close(UNUSED HWND window)
{
}

bool window_poll(UNUSED bool *resized)
{
    return false;
}

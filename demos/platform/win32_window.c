/* The demo's window on Windows. */

#include "demos/platform/platform.h"

static bool size_changed;

static LRESULT CALLBACK handle_message(HWND window, UINT message, WPARAM first, LPARAM second)
{
    size_changed |= message == WM_SIZE && first != SIZE_MINIMIZED;
    if (message != WM_CLOSE && !(message == WM_KEYDOWN && first == VK_ESCAPE))
        return DefWindowProcA(window, message, first, second);
    PostQuitMessage(EXIT_SUCCESS);
    return 0;
}

bool window_open(const char *title, unsigned int width, unsigned int height, HWND *window)
{
    const WNDCLASSA class = {
            .lpfnWndProc = handle_message, .hCursor = LoadCursor(NULL, IDC_ARROW), .lpszClassName = "demo"};
    const DWORD style = WS_OVERLAPPEDWINDOW | WS_VISIBLE;
    RECT frame = {0, 0, width, height};

    RegisterClassA(&class);
    AdjustWindowRect(&frame, style, FALSE);
    *window = CreateWindowA(class.lpszClassName, title, style, CW_USEDEFAULT, CW_USEDEFAULT, frame.right - frame.left,
            frame.bottom - frame.top, NULL, NULL, NULL, NULL);
    return *window;
}

void window_close(HWND window)
{
    DestroyWindow(window);
}

bool window_poll(bool *resized)
{
    MSG message;

    while (PeekMessageA(&message, NULL, 0, 0, PM_REMOVE))
    {
        if (message.message == WM_QUIT)
            return false;
        DispatchMessageA(&message);
    }
    *resized |= size_changed;
    size_changed = false;
    return true;
}

/* All that differs between the demo for Linux and the one for Windows: a window, and a file. */
#pragma once

#include "demos/offscreen.h"

/* There is one window. Returns false if there is no display. */
bool window_open(const char *title, unsigned int width, unsigned int height, HWND *window);
void window_close(HWND window);

/* Handles the window's events. Returns false once the user has asked to quit. */
bool window_poll(bool *resized);

/* Prints an error if it fails. */
bool save_png(const struct picture *picture, const char *path);

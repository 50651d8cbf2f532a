/* Plays a scene in a window. */
#pragma once

#include "demos/demo.h"

/* Goes on until the user quits, or until "limit" frames were shown if that isn't 0. Returns how many were. */
unsigned int play_in_window(const struct scene *scene, HWND window, unsigned int limit);

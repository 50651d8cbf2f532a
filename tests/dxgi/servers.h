/* The X server and the Wayland compositor that the tests start for themselves. Each runs from its first use to the end
 * of the program. A test is skipped if its server isn't installed. */
#pragma once

#include <stdint.h>

#define SCREEN_WIDTH 320
#define SCREEN_HEIGHT 200

/* These give the name to connect to. */
const char *x_server(void);
const char *compositor(void);

/* As 0xrrggbb. */
uint32_t compositor_pixel(unsigned int x, unsigned int y);

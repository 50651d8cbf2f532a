/* Makes Vulkan surfaces for a window, when a queue's swap chain asks. */
#pragma once

#include "vkd3d-dxgi/dxgi.h"

#include "native/vkd3d_swap_chain.h"

/* Returns NULL if memory runs out. */
IDXGIVkSurfaceFactory *surface_factory_create(HWND window);

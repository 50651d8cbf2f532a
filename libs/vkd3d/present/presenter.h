/* Shows frames in a queue's order, on a thread of its own, since Vulkan's calls for presenting block. */
#pragma once

#include "present/surface.h"

struct presenter;

/* Holds the queue. A frame that completes adds 1 to "semaphore", if there is one. */
HRESULT presenter_create(
        ID3D12CommandQueue *queue, IDXGIVkSurfaceFactory *factory, HANDLE semaphore, struct presenter **presenter);

/* Shows the frames that the queue has come to, and drops those that it hasn't. */
void presenter_destroy(struct presenter *presenter);

/* Adds a frame, once fewer than "latency" are under way, which is at most DXGI_MAX_SWAP_CHAIN_BUFFERS. If it may not
 * wait for that, returns DXGI_ERROR_WAS_STILL_DRAWING. Holds the buffer. Only one thread may call this at a time. */
HRESULT presenter_add(struct presenter *presenter, const struct frame *frame, unsigned int latency, bool may_wait);

uint64_t presenter_added_count(struct presenter *presenter);
DXGI_VK_FRAME_STATISTICS presenter_last_completed(struct presenter *presenter);

bool presenter_supports(struct presenter *presenter, DXGI_FORMAT format, DXGI_COLOR_SPACE_TYPE color_space);
void presenter_release_surface(struct presenter *presenter);

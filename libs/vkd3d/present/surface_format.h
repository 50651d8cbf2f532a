/* DXGI's colour spaces and back buffer formats, in the terms of a Vulkan surface. */
#pragma once

#include "device/device.h"
#include "native/vkd3d_swap_chain.h"

bool is_back_buffer_format(DXGI_FORMAT format);

/* The colour space of a back buffer until the program sets one. */
DXGI_COLOR_SPACE_TYPE default_color_space(DXGI_FORMAT format);

/* Finds the format that a blit must write, for the back buffer to look right. Returns false if there is none. */
bool surface_format_choose(const struct device *device, VkSurfaceKHR surface, DXGI_FORMAT format,
        DXGI_COLOR_SPACE_TYPE color_space, VkSurfaceFormatKHR *chosen);

VkHdrMetadataEXT hdr_metadata_from_dxgi(const DXGI_HDR_METADATA_HDR10 *metadata);

/* Reads the text of a program's markers and events. */
#pragma once

#include "device/device.h"

enum label_kind
{
    LABEL_MARKER,
    LABEL_BEGIN,
    LABEL_END,
};

/* Takes the arguments of SetMarker() or BeginEvent(). The caller frees the result. Data in an unknown format gives a
 * text that says so, and only a lack of memory gives NULL. */
char *label_read(const struct device *device, UINT metadata, const void *data, UINT size);

static inline VkDebugUtilsLabelEXT label_for_vulkan(const char *text)
{
    return (VkDebugUtilsLabelEXT){.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, .pLabelName = text};
}

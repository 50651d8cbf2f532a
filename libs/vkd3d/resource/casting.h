/* The formats in which a texture can be viewed: those of its family, and those that the program listed for it. */
#pragma once

#include "device/format.h"

/* As the program passes them. */
struct castable_formats
{
    UINT32 count;
    const DXGI_FORMAT *formats;
};

struct format_set
{
    uint64_t bits[(FORMAT_COUNT + 63) / 64];
};

static inline bool format_set_has(const struct format_set *set, DXGI_FORMAT format)
{
    return set->bits[format / 64] >> format % 64 & 1;
}

/* Takes a description that description_read() gave. Logs what is wrong with the list, and returns false. */
bool casting_find_formats(const struct device *device, const D3D12_RESOURCE_DESC1 *desc,
        struct castable_formats castable, struct format_set *view_formats);

/* ID3D12DeviceExt, through which tools and tests reach a device's Vulkan objects. */
#pragma once

#include "device/device.h"

/* For the device's query_other(). */
void interop_init(struct device *device);
HRESULT interop_query(struct device *device, REFIID iid, void **out);

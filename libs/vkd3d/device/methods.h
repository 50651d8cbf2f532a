/* The device's vtable, and the functions of this folder that stand behind it. */
#pragma once

#include "device/device.h"

extern const ID3D12Device14Vtbl device_vtbl;

HRESULT device_check_feature(struct device *device, D3D12_FEATURE feature, void *data, UINT size);

HRESULT format_check_support(const struct device *device, D3D12_FEATURE_DATA_FORMAT_SUPPORT *data);
HRESULT format_check_info(const struct device *device, D3D12_FEATURE_DATA_FORMAT_INFO *data);
HRESULT format_check_quality_levels(const struct device *device, D3D12_FEATURE_DATA_MULTISAMPLE_QUALITY_LEVELS *data);
bool format_has_additional_uav_loads(const struct device *device);

HRESULT cache_session_create(
        struct device *device, const D3D12_SHADER_CACHE_SESSION_DESC *desc, REFIID iid, void **out);

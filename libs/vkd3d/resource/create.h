/* The ways in which the device makes a resource. */
#pragma once

#include "resource/resource.h"

/* What all of them are given. */
struct resource_arguments
{
    const D3D12_RESOURCE_DESC1 *desc;
    D3D12_RESOURCE_STATES initial_state;
    const D3D12_CLEAR_VALUE *clear_value;
    struct castable_formats castable;
};

/* For the methods that take a layout in place of a state. Logs what it refuses. */
bool resource_arguments_set_layout(struct resource_arguments *arguments, D3D12_BARRIER_LAYOUT layout);

HRESULT resource_create_committed(struct device *device, const D3D12_HEAP_PROPERTIES *heap_properties,
        D3D12_HEAP_FLAGS heap_flags, const struct resource_arguments *arguments, REFIID iid, void **out);
HRESULT resource_create_placed(struct device *device, ID3D12Heap *heap, UINT64 heap_offset,
        const struct resource_arguments *arguments, REFIID iid, void **out);
HRESULT resource_create_reserved(
        struct device *device, const struct resource_arguments *arguments, REFIID iid, void **out);

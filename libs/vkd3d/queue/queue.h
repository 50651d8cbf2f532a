/* What the device needs of queues and fences. */
#pragma once

#include "device/device.h"

HRESULT queue_create(struct device *device, const D3D12_COMMAND_QUEUE_DESC *desc, REFIID iid, void **out);
D3D12_COMMAND_LIST_TYPE queue_type(ID3D12CommandQueue *queue);
HRESULT queue_wait(ID3D12CommandQueue *queue, ID3D12Fence *fence, uint64_t value);

/* Runs the parked work of the queues that a signal has released. No lock may be held. */
void queues_resume(struct device *device);

HRESULT fence_create(struct device *device, uint64_t value, D3D12_FENCE_FLAGS flags, REFIID iid, void **out);
HRESULT fence_signal(ID3D12Fence *iface, uint64_t value);
HRESULT fences_set_event(struct device *device, ID3D12Fence *const *fences, const UINT64 *values, UINT count,
        D3D12_MULTIPLE_FENCE_WAIT_FLAGS flags, HANDLE event);

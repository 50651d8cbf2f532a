/* ID3D12Fence. The scheduler keeps what waits for one. */

#include "queue/queue.h"
#include "com/invalid.h"
#include "queue/scheduler.h"
#include "trace/trace.h"

HRESULT fence_signal(ID3D12Fence *iface, uint64_t value)
{
    struct fence *fence = fence_from(iface);

    scheduler_signal(fence, value);
    queues_resume(fence->object.device);
    return S_OK;
}

HRESULT fences_set_event(struct device *device, ID3D12Fence *const *fences, const UINT64 *values, UINT count,
        D3D12_MULTIPLE_FENCE_WAIT_FLAGS flags, HANDLE event)
{
    if (!count || !fences || !values)
        return INVALID("NumFences is 0, or there are no fences.");
    if (flags & ~D3D12_MULTIPLE_FENCE_WAIT_FLAG_ANY)
        return INVALID("Flags %#x are unknown.", flags);
    return scheduler_wait_on_cpu(
            device, fences, values, count, flags & D3D12_MULTIPLE_FENCE_WAIT_FLAG_ANY ? 1 : count, event);
}

static UINT64 STDMETHODCALLTYPE GetCompletedValue(ID3D12Fence1 *iface)
{
    return scheduler_read(fence_from((ID3D12Fence *)iface));
}

static HRESULT STDMETHODCALLTYPE SetEventOnCompletion(ID3D12Fence1 *iface, UINT64 value, HANDLE event)
{
    ID3D12Fence *fence = (ID3D12Fence *)iface;
    struct device *device = fence_from(fence)->object.device;
    uint64_t start = trace_begin(device);
    HRESULT hr = scheduler_wait_on_cpu(device, &fence, &value, 1, 1, event);

    if (!event)
        trace_end(device, start, "Wait for a fence");
    return hr;
}

static HRESULT STDMETHODCALLTYPE Signal(ID3D12Fence1 *iface, UINT64 value)
{
    return fence_signal((ID3D12Fence *)iface, value);
}

static D3D12_FENCE_FLAGS STDMETHODCALLTYPE GetCreationFlags(ID3D12Fence1 *iface)
{
    return fence_from((ID3D12Fence *)iface)->flags;
}

/* Nothing can signal the fence any more, so as on Windows its waits end. */
static void fence_destroy(struct object *object)
{
    fence_signal((ID3D12Fence *)object, UINT64_MAX);
}

static const ID3D12Fence1Vtbl fence_vtbl = {
        DEVICE_CHILD_METHODS,
        .GetCompletedValue = GetCompletedValue,
        .SetEventOnCompletion = SetEventOnCompletion,
        .Signal = Signal,
        .GetCreationFlags = GetCreationFlags,
};

static const struct object_class fence_class = {
        .name = "fence",
        .vtbl = &fence_vtbl,
        .iids = PAGEABLE_IIDS(&IID_ID3D12Fence, &IID_ID3D12Fence1),
        .destroy = fence_destroy,
        .frees_private_data_early = true,
};

HRESULT fence_create(struct device *device, uint64_t value, D3D12_FENCE_FLAGS flags, REFIID iid, void **out)
{
    struct fence *fence;

    if (flags & ~(D3D12_FENCE_FLAG_SHARED | D3D12_FENCE_FLAG_SHARED_CROSS_ADAPTER | D3D12_FENCE_FLAG_NON_MONITORED))
        return INVALID("The fence's Flags %#x are unknown.", flags);

    if (!(fence = object_create(sizeof(*fence), &fence_class, device)))
        return E_OUTOFMEMORY;
    fence->flags = flags;
    atomic_init(&fence->value, value);
    return object_return(&fence->object, S_OK, iid, out);
}

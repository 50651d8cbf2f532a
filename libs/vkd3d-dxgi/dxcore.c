/* DXCore: the same adapters as DXGI's, with no monitors or swap chains. */

#include "vkd3d-dxgi/gpu.h"

#include "native/vkd3d_dxcore.h"

/* D3DKMT's number for the driver model WDDM 2.7. */
#define DRIVER_MODEL_VERSION 2700

struct core_adapter
{
    struct child child;
    const struct gpu *gpu;
};

struct core_list
{
    struct child child;
    struct gpu_list gpus;
};

struct property
{
    size_t size; /* 0 for an unknown one. */
    char bytes[VK_MAX_PHYSICAL_DEVICE_NAME_SIZE];
};

/* DXCoreAdapterMemoryBudgetNodeSegmentGroup. A DXCoreAdapterMemoryBudget has the layout of DXGI's structure. */
struct segment
{
    uint32_t node, group;
};

static const struct gpu *gpu_of(IDXCoreAdapter *iface)
{
    return ((struct core_adapter *)iface)->gpu;
}

static bool is_supported_attribute(const GUID *attribute)
{
    return IsEqualGUID(attribute, &DXCORE_ADAPTER_ATTRIBUTE_D3D12_GRAPHICS)
            || IsEqualGUID(attribute, &DXCORE_ADAPTER_ATTRIBUTE_D3D12_CORE_COMPUTE);
}

static struct property property_of(const void *data, size_t size)
{
    struct property property = {.size = size};

    memcpy(property.bytes, data, size);
    return property;
}

#define PROPERTY(type, ...) property_of((type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}))

static struct property read_property(const struct gpu *gpu, DXCORE_PROPERTY property)
{
    switch (property)
    {
        case DXCORE_PROPERTY_INSTANCE_LUID:
            return PROPERTY(LUID, gpu->luid);
        case DXCORE_PROPERTY_DRIVER_VERSION:
            return PROPERTY(uint64_t, gpu->driver_version);
        case DXCORE_PROPERTY_DRIVER_DESCRIPTION:
            return property_of(gpu->name, strlen(gpu->name) + 1);
        case DXCORE_PROPERTY_HARDWARE_ID:
            return PROPERTY(uint32_t, gpu->vendor_id, gpu->device_id, 0, 0);
        case DXCORE_PROPERTY_HARDWARE_ID_PARTS:
            return PROPERTY(uint32_t, gpu->vendor_id, gpu->device_id, 0, 0, 0);
        case DXCORE_PROPERTY_KMD_MODEL_VERSION:
            return PROPERTY(uint32_t, DRIVER_MODEL_VERSION);
        case DXCORE_PROPERTY_COMPUTE_PREEMPTION_GRANULARITY:
        case DXCORE_PROPERTY_GRAPHICS_PREEMPTION_GRANULARITY:
            return PROPERTY(uint32_t, 0);
        case DXCORE_PROPERTY_DEDICATED_ADAPTER_MEMORY:
            return PROPERTY(uint64_t, gpu->dedicated_memory);
        case DXCORE_PROPERTY_DEDICATED_SYSTEM_MEMORY:
            return PROPERTY(uint64_t, 0);
        case DXCORE_PROPERTY_SHARED_SYSTEM_MEMORY:
            return PROPERTY(uint64_t, gpu->shared_memory);
        case DXCORE_PROPERTY_ACG_COMPATIBLE:
        case DXCORE_PROPERTY_IS_DETACHABLE:
            return PROPERTY(bool, false);
        case DXCORE_PROPERTY_IS_HARDWARE:
            return PROPERTY(bool, !gpu_is_software(gpu));
        case DXCORE_PROPERTY_IS_INTEGRATED:
            return PROPERTY(bool, gpu->type == VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU);
    }
    return (struct property){0};
}

static BYTE STDMETHODCALLTYPE IsValid(UNUSED IDXCoreAdapter *iface)
{
    return true;
}

static BYTE STDMETHODCALLTYPE IsAttributeSupported(UNUSED IDXCoreAdapter *iface, REFGUID attribute)
{
    return is_supported_attribute(attribute);
}

static BYTE STDMETHODCALLTYPE IsPropertySupported(IDXCoreAdapter *iface, DXCORE_PROPERTY property)
{
    return read_property(gpu_of(iface), property).size != 0;
}

static HRESULT STDMETHODCALLTYPE GetPropertySize(IDXCoreAdapter *iface, DXCORE_PROPERTY property, SIZE_T *size)
{
    if (!size)
        return E_POINTER;
    *size = read_property(gpu_of(iface), property).size;
    return *size ? S_OK : INVALID_CALL("Property %u is unknown.", property);
}

static HRESULT STDMETHODCALLTYPE GetProperty(IDXCoreAdapter *iface, DXCORE_PROPERTY property, SIZE_T size, void *data)
{
    const struct property value = read_property(gpu_of(iface), property);

    if (!data)
        return E_POINTER;
    if (!value.size)
        return INVALID_CALL("Property %u is unknown.", property);
    if (size < value.size)
        return INVALID("Property %u needs %u bytes.", property, (unsigned int)value.size);
    memset(data, 0, size);
    memcpy(data, value.bytes, value.size);
    return S_OK;
}

static BYTE STDMETHODCALLTYPE IsQueryStateSupported(UNUSED IDXCoreAdapter *iface, DXCORE_STATE state)
{
    return state == DXCORE_STATE_IS_DRIVER_UPDATE_IN_PROGRESS || state == DXCORE_STATE_ADAPTER_MEMORY_BUDGET;
}

static HRESULT STDMETHODCALLTYPE QueryState(
        IDXCoreAdapter *iface, DXCORE_STATE state, SIZE_T details_size, const void *details, SIZE_T size, void *data)
{
    const struct segment *segment = details;

    if (!IsQueryStateSupported(iface, state))
        return INVALID_CALL("State %u is unknown.", state);
    if (!data)
        return E_POINTER;

    memset(data, 0, size);
    if (state == DXCORE_STATE_IS_DRIVER_UPDATE_IN_PROGRESS)
        return size ? S_OK : E_INVALIDARG;
    if (!segment || details_size < sizeof(*segment) || size < sizeof(DXGI_QUERY_VIDEO_MEMORY_INFO))
        return INVALID("The budget needs a node and segment group, and room for a DXCoreAdapterMemoryBudget.");
    return gpu_query_memory(gpu_of(iface), segment->node, segment->group, data);
}

static BYTE STDMETHODCALLTYPE IsSetStateSupported(UNUSED IDXCoreAdapter *iface, DXCORE_STATE state)
{
    return state == DXCORE_STATE_ADAPTER_MEMORY_BUDGET;
}

static HRESULT STDMETHODCALLTYPE SetState(IDXCoreAdapter *iface, DXCORE_STATE state, SIZE_T details_size,
        const void *details, SIZE_T size, const void *data)
{
    const struct segment *segment = details;

    if (!IsSetStateSupported(iface, state))
        return INVALID_CALL("State %u can't be set.", state);
    if (!segment || !data)
        return E_POINTER;
    if (details_size < sizeof(*segment) || size < sizeof(uint64_t))
        return INVALID("A reservation needs a node and segment group, and a size of 64 bits.");
    return gpu_reserve_memory(gpu_of(iface), segment->node, segment->group, *(const uint64_t *)data);
}

static const IDXCoreAdapterVtbl adapter_vtbl = {
        UNKNOWN_METHODS,
        .IsValid = IsValid,
        .IsAttributeSupported = IsAttributeSupported,
        .IsPropertySupported = IsPropertySupported,
        .GetProperty = GetProperty,
        .GetPropertySize = GetPropertySize,
        .IsQueryStateSupported = IsQueryStateSupported,
        .QueryState = QueryState,
        .IsSetStateSupported = IsSetStateSupported,
        .SetState = SetState,
        .GetFactory = (void *)child_GetParent,
};

static const struct object_class adapter_class = {
        .name = "DXCore adapter",
        .vtbl = &adapter_vtbl,
        .iids = OBJECT_IIDS(&IID_IDXCoreAdapter),
        .destroy = child_destroy,
};

static HRESULT core_adapter_create(void *factory, const struct gpu *gpu, REFIID iid, void **out)
{
    struct core_adapter *adapter;

    if (!out)
        return E_POINTER;
    *out = NULL;
    if (!gpu)
        return INVALID("There is no such adapter.");
    if (!(adapter = child_create(sizeof(*adapter), &adapter_class, factory)))
        return E_OUTOFMEMORY;
    adapter->gpu = gpu;
    return object_return(&adapter->child.object, S_OK, iid, out);
}

static struct core_list *list_from(IDXCoreAdapterList *iface)
{
    return (struct core_list *)iface;
}

static HRESULT STDMETHODCALLTYPE GetAdapter(IDXCoreAdapterList *iface, UINT index, REFIID iid, void **adapter)
{
    const struct core_list *list = list_from(iface);

    return core_adapter_create(
            list->child.parent, index < list->gpus.count ? list->gpus.gpus[index] : NULL, iid, adapter);
}

static UINT STDMETHODCALLTYPE GetAdapterCount(IDXCoreAdapterList *iface)
{
    return list_from(iface)->gpus.count;
}

static BYTE STDMETHODCALLTYPE IsStale(UNUSED IDXCoreAdapterList *iface)
{
    return false;
}

static BYTE STDMETHODCALLTYPE IsAdapterPreferenceSupported(
        UNUSED IDXCoreAdapterList *iface, DXCORE_PREFERENCE preference)
{
    return (unsigned int)preference <= DXCORE_PREFERENCE_HIGH_PERFORMANCE;
}

/* The first preference counts most, so it is applied last. */
static HRESULT STDMETHODCALLTYPE Sort(IDXCoreAdapterList *iface, UINT count, const DXCORE_PREFERENCE *preferences)
{
    struct gpu_list *gpus = &list_from(iface)->gpus;

    if (!count || !preferences)
        return INVALID("There are no preferences.");
    while (count--)
    {
        if (preferences[count] == DXCORE_PREFERENCE_HARDWARE)
            gpus_sort_hardware_first(gpus);
        else if (preferences[count] == DXCORE_PREFERENCE_MINIMUM_POWER)
            gpus_sort(gpus, DXGI_GPU_PREFERENCE_MINIMUM_POWER);
        else if (preferences[count] == DXCORE_PREFERENCE_HIGH_PERFORMANCE)
            gpus_sort(gpus, DXGI_GPU_PREFERENCE_HIGH_PERFORMANCE);
    }
    return S_OK;
}

static const IDXCoreAdapterListVtbl list_vtbl = {
        UNKNOWN_METHODS,
        .GetAdapter = GetAdapter,
        .GetAdapterCount = GetAdapterCount,
        .IsStale = IsStale,
        .GetFactory = (void *)child_GetParent,
        .Sort = Sort,
        .IsAdapterPreferenceSupported = IsAdapterPreferenceSupported,
};

static const struct object_class list_class = {
        .name = "DXCore adapter list",
        .vtbl = &list_vtbl,
        .iids = OBJECT_IIDS(&IID_IDXCoreAdapterList),
        .destroy = child_destroy,
};

static HRESULT STDMETHODCALLTYPE CreateAdapterList(
        IDXCoreAdapterFactory *iface, UINT count, const GUID *attributes, REFIID iid, void **out)
{
    struct core_list *list;

    if (!out)
        return E_POINTER;
    *out = NULL;
    if (!count || !attributes)
        return INVALID("There are no attributes.");
    if (!(list = child_create(sizeof(*list), &list_class, iface)))
        return E_OUTOFMEMORY;

    list->gpus = gpus_list();
    for (UINT i = 0; i < count; ++i)
    {
        if (!is_supported_attribute(&attributes[i]))
            list->gpus.count = 0;
    }
    return object_return(&list->child.object, S_OK, iid, out);
}

static HRESULT STDMETHODCALLTYPE GetAdapterByLuid(
        IDXCoreAdapterFactory *iface, const LUID *luid, REFIID iid, void **adapter)
{
    return core_adapter_create(iface, gpus_find(*luid), iid, adapter);
}

static BYTE STDMETHODCALLTYPE IsNotificationTypeSupported(UNUSED IDXCoreAdapterFactory *iface, UNUSED UINT type)
{
    return false;
}

static HRESULT STDMETHODCALLTYPE RegisterEventNotification(UNUSED IDXCoreAdapterFactory *iface,
        UNUSED IUnknown *watched, UINT type, UNUSED void *callback, UNUSED void *context, UNUSED UINT *cookie)
{
    return INVALID_CALL("Notification type %u is not supported.", type);
}

static HRESULT STDMETHODCALLTYPE UnregisterEventNotification(UNUSED IDXCoreAdapterFactory *iface, UINT cookie)
{
    return INVALID("Nothing is registered with cookie %u.", cookie);
}

static const IDXCoreAdapterFactoryVtbl factory_vtbl = {
        UNKNOWN_METHODS,
        .CreateAdapterList = CreateAdapterList,
        .GetAdapterByLuid = GetAdapterByLuid,
        .IsNotificationTypeSupported = IsNotificationTypeSupported,
        .RegisterEventNotification = RegisterEventNotification,
        .UnregisterEventNotification = UnregisterEventNotification,
};

static const struct object_class factory_class = {
        .name = "DXCore factory",
        .vtbl = &factory_vtbl,
        .iids = OBJECT_IIDS(&IID_IDXCoreAdapterFactory),
};

HRESULT WINAPI DXCoreCreateAdapterFactory(REFIID iid, void **out)
{
    struct object *factory;

    if (!out)
        return E_POINTER;
    if (!(factory = object_create(sizeof(*factory), &factory_class, NULL)))
        return E_OUTOFMEMORY;
    return object_return(factory, S_OK, iid, out);
}

/* Makes, removes and destroys a device, and gives a host its Vulkan objects. methods.c has its COM methods. */

#include "device/device.h"
#include "binding/binding.h"
#include "com/invalid.h"
#include "debug/debug.h"
#include "device/extensions.h"
#include "device/interop.h"
#include "device/methods.h"
#include "memory/allocator.h"
#include "meta/meta.h"
#include "pipeline/pipeline.h"
#include "queue/initialiser.h"
#include "queue/queue.h"
#include "queue/scheduler.h"
#include "resource/view.h"
#include "trace/trace.h"

/* Each may use those before it. Destroying one is safe even if it was not made. */
static const struct
{
    HRESULT (*create)(struct device *device);
    void (*destroy)(struct device *device);
} parts[] = {
        {trace_create, trace_destroy},
        {allocator_create, allocator_destroy},
        {timelines_create, timelines_destroy},
        {initialiser_create, initialiser_destroy},
        {image_views_create, image_views_destroy},
        {binding_create, binding_destroy},
        {pipelines_create, pipelines_destroy},
        {meta_create, meta_destroy},
        {scheduler_create, scheduler_destroy},
};

HRESULT device_check(struct device *device, VkResult result, const char *call)
{
    if (LIKELY(result >= 0))
        return S_OK;

    LOG_ERROR("%s() failed with VkResult %d%s.", call, result,
            result == VK_ERROR_DEVICE_LOST ? ": the device is lost" : "");
    if (result == VK_ERROR_DEVICE_LOST)
        device_remove(device, DXGI_ERROR_DEVICE_HUNG);
    return hresult_from_vk(result);
}

void device_remove(struct device *device, HRESULT reason)
{
    HRESULT working = S_OK;

    if (device_is_removed(device))
        return;

    /* Vulkan can't cancel work, and once its fences complete the program will release what that work uses. */
    timelines_wait_idle(device);
    if (!atomic_compare_exchange_strong(&device->removed_reason, &working, reason))
        return;
    debug_report_removal(device, reason);
    scheduler_abandon(device);
}

void device_set_vk_name(struct device *device, VkObjectType type, uint64_t handle, const char *name)
{
    /* Vulkan lets one thread at a time name an object. Direct3D lets many, and equal states share one pipeline. */
    static struct mutex lock = MUTEX_INIT;
    const VkDebugUtilsObjectNameInfoEXT info = {
            .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
            .objectType = type,
            .objectHandle = handle,
            .pObjectName = name,
    };

    if (!handle || !device->vk.SetDebugUtilsObjectNameEXT)
        return;
    mutex_lock(&lock);
    device->vk.SetDebugUtilsObjectNameEXT(device->vk_device, &info);
    mutex_unlock(&lock);
}

bool device_check_node_mask(UINT node_mask)
{
    if (node_mask > 1)
        LOG_WARNING("NodeMask %#x names a node that the device lacks: it has one.", node_mask);
    return node_mask <= 1;
}

static void device_destroy(struct object *object)
{
    struct device *device = device_from(object);

    if (device->vk_device)
    {
        /* That ends all waits, and so lets go of the queues that were released while they were parked. */
        device_remove(device, DXGI_ERROR_DEVICE_REMOVED);
        queues_resume(device);
        device->vk.DeviceWaitIdle(device->vk_device);
        scheduler_join(device);

        debug_destroy(device);
        for (size_t i = ARRAY_SIZE(parts); i--;)
            parts[i].destroy(device);
        device->vk.DestroyDevice(device->vk_device, NULL);
    }

    address_map_cleanup(&device->addresses);
    if (device->parent)
        IUnknown_Release(device->parent);
    if (device->instance)
        vkd3d_instance_decref(device->instance);
}

static void device_set_name(struct object *object, const char *name)
{
    struct device *device = device_from(object);

    device_set_vk_name(device, VK_OBJECT_TYPE_DEVICE, (uintptr_t)device->vk_device, name);
}

static HRESULT device_query_other(struct object *object, REFIID iid, void **out)
{
    struct device *device = device_from(object);
    HRESULT hr = configuration_query(&device->configuration, iid, out);

    if (hr == E_NOINTERFACE)
        hr = debug_query(device, iid, out);
    return hr == E_NOINTERFACE ? interop_query(device, iid, out) : hr;
}

static const struct object_class device_class = {
        .name = "device",
        .vtbl = &device_vtbl,
        .iids = OBJECT_IIDS(&IID_ID3D12Device, &IID_ID3D12Device1, &IID_ID3D12Device2, &IID_ID3D12Device3,
                &IID_ID3D12Device4, &IID_ID3D12Device5, &IID_ID3D12Device6, &IID_ID3D12Device7, &IID_ID3D12Device8,
                &IID_ID3D12Device9, &IID_ID3D12Device10, &IID_ID3D12Device11, &IID_ID3D12Device12, &IID_ID3D12Device13,
                &IID_ID3D12Device14, &IID_ID3D12Object),
        .query_other = device_query_other,
        .destroy = device_destroy,
        .set_name = device_set_name,
};

static void load_functions(struct device *device)
{
    const struct vkd3d_instance *instance = device->instance;

#define LOAD(name) device->vk.name = (PFN_vk##name)instance->vk.GetDeviceProcAddr(device->vk_device, "vk" #name);
    VULKAN_DEVICE_FUNCTIONS(LOAD)

    if (!instance->has_debug_utils)
        return;
#define LOAD_DEBUG(name) \
    device->vk.name = (PFN_vk##name)instance->vk.GetInstanceProcAddr(instance->vk_instance, "vk" #name);
    VULKAN_DEBUG_FUNCTIONS(LOAD_DEBUG)
}

static HRESULT create_vk_device(
        struct device *device, const struct vkd3d_device_create_info *info, struct extension_list *extensions)
{
    const struct vkd3d_optional_device_extensions_info *optional =
            find_chained_info(info, VKD3D_STRUCTURE_TYPE_OPTIONAL_DEVICE_EXTENSIONS_INFO);
    const struct vkd3d_instance *instance = device->instance;
    VkDeviceQueueCreateInfo queue_infos[2];
    VkPhysicalDeviceFeatures2 features;
    VkDeviceCreateInfo vk_info;
    VkDevice vk_device;
    VkResult result;
    HRESULT hr;

    if (FAILED(hr = capabilities_read(&device->caps, instance, device->vk_physical_device, extensions, &features))
            || FAILED(hr = timelines_choose_families(device, queue_infos)))
        return hr;
    if (!extension_list_require(extensions, info->device_extensions, info->device_extension_count))
        return E_FAIL;
    for (uint32_t i = 0; optional && i < optional->extension_count; ++i)
        extension_list_want(extensions, optional->extensions[i]);

    vk_info = (VkDeviceCreateInfo){
            .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
            .pNext = &features,
            .queueCreateInfoCount = device->family_count,
            .pQueueCreateInfos = queue_infos,
            .enabledExtensionCount = extensions->count,
            .ppEnabledExtensionNames = extensions->names,
    };
    if ((result = instance->vk.CreateDevice(device->vk_physical_device, &vk_info, NULL, &vk_device)) < 0)
    {
        LOG_ERROR("vkCreateDevice() failed for \"%s\" with VkResult %d.", device->caps.properties.deviceName, result);
        return hresult_from_vk(result);
    }

    device->vk_device = vk_device;
    load_functions(device);
    return S_OK;
}

static HRESULT device_init(struct device *device, const struct vkd3d_device_create_info *info)
{
    struct extension_list extensions;
    HRESULT hr;

    if ((device->instance = info->instance))
        vkd3d_instance_incref(device->instance);
    else if (FAILED(hr = vkd3d_create_instance(info->instance_create_info, &device->instance)))
        return hr;
    if ((device->parent = info->parent))
        IUnknown_AddRef(device->parent);
    device->luid = info->adapter_luid;
    configuration_init(&device->configuration, &device->object, device->instance->wchar_size);
    interop_init(device);

    if (!(device->vk_physical_device = instance_choose_adapter(device->instance, info->vk_physical_device)))
        return E_FAIL;
    if (SUCCEEDED(hr = extension_list_init(&extensions, device->instance, device->vk_physical_device)))
        hr = create_vk_device(device, info, &extensions);
    extension_list_free(&extensions);
    if (FAILED(hr) || FAILED(hr = address_map_init(&device->addresses)) || FAILED(hr = debug_create(device, info)))
        return hr;

    format_table_init(device);
    for (size_t i = 0; i < ARRAY_SIZE(parts); ++i)
    {
        if (FAILED(hr = parts[i].create(device)))
            return hr;
    }
    capabilities_conclude(device);

    if (info->minimum_feature_level > device->caps.feature_level)
    {
        LOG_ERROR("The program needs feature level %#x, but \"%s\" has %#x here.", info->minimum_feature_level,
                device->caps.properties.deviceName, device->caps.feature_level);
        return E_INVALIDARG;
    }
    LOG_TRACE("Using \"%s\", with %s %s.", device->caps.properties.deviceName, device->caps.properties12.driverName,
            device->caps.properties12.driverInfo);
    return S_OK;
}

static const char *find_fault(const struct vkd3d_device_create_info *info)
{
    if (info->type != VKD3D_STRUCTURE_TYPE_DEVICE_CREATE_INFO)
        return "type must be VKD3D_STRUCTURE_TYPE_DEVICE_CREATE_INFO";
    if (!info->instance == !info->instance_create_info)
        return "exactly one of instance and instance_create_info is needed";

    switch (info->minimum_feature_level)
    {
        case D3D_FEATURE_LEVEL_11_0:
        case D3D_FEATURE_LEVEL_11_1:
        case D3D_FEATURE_LEVEL_12_0:
        case D3D_FEATURE_LEVEL_12_1:
        case D3D_FEATURE_LEVEL_12_2:
            return NULL;
        default:
            return "minimum_feature_level must be one from 11_0 to 12_2";
    }
}

HRESULT vkd3d_create_device(const struct vkd3d_device_create_info *create_info, REFIID iid, void **device)
{
    struct device *made;
    const char *fault;

    if (!create_info)
        return E_INVALIDARG;
    if ((fault = find_fault(create_info)))
        return INVALID("In vkd3d_device_create_info, %s.", fault);

    if (!(made = object_create(sizeof(*made), &device_class, NULL)))
        return E_OUTOFMEMORY;
    return object_return(&made->object, device_init(made, create_info), iid, device);
}

IUnknown *vkd3d_get_device_parent(ID3D12Device *device)
{
    return device_from(device)->parent;
}

VkDevice vkd3d_get_vk_device(ID3D12Device *device)
{
    return device_from(device)->vk_device;
}

VkPhysicalDevice vkd3d_get_vk_physical_device(ID3D12Device *device)
{
    return device_from(device)->vk_physical_device;
}

struct vkd3d_instance *vkd3d_instance_from_device(ID3D12Device *device)
{
    return device_from(device)->instance;
}

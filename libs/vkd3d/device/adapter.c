/* Chooses among the Vulkan devices. */

#include "device/instance.h"
#include "vkd3d-common/log.h"

/* One that is too old comes last, but can still be chosen, so that the user is told what it lacks. */
static unsigned int rank(const VkPhysicalDeviceProperties *properties)
{
    if (properties->apiVersion < VK_API_VERSION_1_3)
        return 1;

    switch (properties->deviceType)
    {
        case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU:
            return 5;
        case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU:
            return 4;
        case VK_PHYSICAL_DEVICE_TYPE_CPU:
            return 2;
        default:
            return 3;
    }
}

unsigned int instance_list_adapters(const struct vkd3d_instance *instance, VkPhysicalDevice adapters[MAX_ADAPTERS])
{
    const struct settings *settings = &instance->settings;
    unsigned int ranks[MAX_ADAPTERS], listed = 0;
    VkPhysicalDevice all[MAX_ADAPTERS];
    uint32_t count = ARRAY_SIZE(all);

    if (instance->vk.EnumeratePhysicalDevices(instance->vk_instance, &count, all) < 0 || !count)
    {
        LOG_ERROR(NO_DRIVER_MESSAGE);
        return 0;
    }

    if (settings->device_index >= 0)
    {
        if ((uint32_t)settings->device_index < count)
        {
            adapters[0] = all[settings->device_index];
            return 1;
        }
        LOG_ERROR("VKD3D_VULKAN_DEVICE is %d, but the last device is %u, so it is passed over.", settings->device_index,
                count - 1);
    }

    for (uint32_t i = 0; i < count; ++i)
    {
        VkPhysicalDeviceProperties properties;
        unsigned int place;

        instance->vk.GetPhysicalDeviceProperties(all[i], &properties);
        LOG_TRACE("Vulkan device %u is \"%s\".", i, properties.deviceName);
        if (!strstr(properties.deviceName, settings->device_name))
            continue;

        for (place = listed++; place && ranks[place - 1] < rank(&properties); --place)
        {
            adapters[place] = adapters[place - 1];
            ranks[place] = ranks[place - 1];
        }
        adapters[place] = all[i];
        ranks[place] = rank(&properties);
    }

    if (!listed)
        LOG_ERROR("No Vulkan device has \"%s\", from VKD3D_FILTER_DEVICE_NAME, in its name.", settings->device_name);
    return listed;
}

VkPhysicalDevice instance_choose_adapter(const struct vkd3d_instance *instance, VkPhysicalDevice wanted)
{
    const struct settings *settings = &instance->settings;
    VkPhysicalDevice adapters[MAX_ADAPTERS];
    unsigned int count = instance_list_adapters(instance, adapters);

    if (!count)
        return VK_NULL_HANDLE;

    /* A host may have its handle from elsewhere than the list. */
    if (wanted && settings->device_index < 0 && !*settings->device_name)
        return wanted;
    for (unsigned int i = 0; i < count; ++i)
    {
        if (adapters[i] == wanted)
            return wanted;
    }
    return adapters[0];
}

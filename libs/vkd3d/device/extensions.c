/* Collects the extensions that an instance or a device is to be made with. */

#include "device/extensions.h"
#include "vkd3d-common/log.h"

static VkResult enumerate(struct extension_list *list, const struct vkd3d_instance *instance, VkPhysicalDevice device)
{
    if (device)
        return instance->vk.EnumerateDeviceExtensionProperties(device, NULL, &list->available_count, list->available);
    return instance->vk.EnumerateInstanceExtensionProperties(NULL, &list->available_count, list->available);
}

HRESULT extension_list_init(struct extension_list *list, const struct vkd3d_instance *instance, VkPhysicalDevice device)
{
    VkResult result;

    *list = (struct extension_list){0};
    if ((result = enumerate(list, instance, device)) >= 0 && list->available_count)
    {
        list->available = calloc(list->available_count, sizeof(*list->available));
        list->names = calloc(list->available_count, sizeof(*list->names));
        if (!list->available || !list->names)
            return E_OUTOFMEMORY;
        result = enumerate(list, instance, device);
    }

    if (result < 0)
        LOG_ERROR("Listing Vulkan's extensions failed with VkResult %d.", result);
    return hresult_from_vk(result);
}

void extension_list_free(struct extension_list *list)
{
    free(list->available);
    free(list->names);
}

bool extension_list_offers(const struct extension_list *list, const char *name)
{
    for (uint32_t i = 0; i < list->available_count; ++i)
    {
        if (!strcmp(list->available[i].extensionName, name))
            return !settings_extension_disabled(name);
    }
    return false;
}

bool extension_list_want(struct extension_list *list, const char *name)
{
    if (!extension_list_offers(list, name))
        return false;

    for (uint32_t i = 0; i < list->count; ++i)
    {
        if (!strcmp(list->names[i], name))
            return true;
    }
    LOG_TRACE("Enabling %s.", name);
    list->names[list->count++] = name;
    return true;
}

bool extension_list_require(struct extension_list *list, const char *const *names, size_t count)
{
    bool complete = true;

    for (size_t i = 0; i < count; ++i)
    {
        if (extension_list_want(list, names[i]))
            continue;
        LOG_ERROR("%s is needed, but %s.", names[i],
                settings_extension_disabled(names[i]) ? "VKD3D_DISABLE_EXTENSIONS names it"
                                                      : "the Vulkan driver lacks it");
        complete = false;
    }
    return complete;
}

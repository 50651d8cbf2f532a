/* Collects the extensions that an instance or a device is to be made with. */
#pragma once

#include "device/instance.h"

struct extension_list
{
    VkExtensionProperties *available;
    uint32_t available_count;
    const char **names; /* Those chosen, each once. */
    uint32_t count;
};

/* Lists a device's extensions, or with no device the instance's. The list can be freed even after a failure. */
HRESULT extension_list_init(
        struct extension_list *list, const struct vkd3d_instance *instance, VkPhysicalDevice device);
void extension_list_free(struct extension_list *list);

/* Whether the driver has an extension, and the user hasn't disabled it. */
bool extension_list_offers(const struct extension_list *list, const char *name);

/* Chooses an extension, if it is offered. */
bool extension_list_want(struct extension_list *list, const char *name);

/* Chooses them all, or logs each that is missing and returns false. */
bool extension_list_require(struct extension_list *list, const char *const *names, size_t count);

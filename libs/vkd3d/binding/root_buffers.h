/* Root CBVs as pushed uniform buffers, in the bindless model. NVIDIA's GPUs have a cache for those that a read through
 * an address misses, which can double a shader's time. A set of such CBVs is named by a bit for the first word of each
 * in the root block. */
#pragma once

#include "binding/arguments.h"

/* Chosen when the device is made. */
bool root_buffers_are_wanted(const struct device *device);

/* Those of a signature that are pushed: none, or all. */
uint64_t root_buffers_of(const struct device *device, const struct root_signature *signature);

static inline uint32_t root_buffers_binding(uint64_t buffers, uint32_t first_word)
{
    return bit_count(buffers & ((UINT64_C(1) << first_word) - 1));
}

HRESULT root_buffers_create_set(struct device *device, uint64_t buffers, VkDescriptorSetLayout *layout);

/* Pushes those that are "changed". */
void root_buffers_push(const struct binding_state *state, VkPipelineBindPoint point, VkPipelineLayout vk_layout,
        uint32_t set, uint64_t buffers, uint64_t changed);

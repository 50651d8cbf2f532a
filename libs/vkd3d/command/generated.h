/* ExecuteIndirect() with a signature that changes root arguments or buffers, on VK_EXT_device_generated_commands. */
#pragma once

#include "command/indirect.h"
#include "memory/memory.h"
#include "vkd3d-common/vector.h"

/* The memory in which the driver generates commands. An allocator keeps it from one reset to the next. */
struct preprocess_memory
{
    VECTOR(struct allocation) chunks;
    uint32_t current_chunk;
    VkDeviceSize used;
};

void preprocess_memory_free(struct device *device, struct preprocess_memory *memory);
void generated_layouts_free(struct command_signature *signature);

/* The call's count is what the buffer has room for. */
void generated_execute(struct command_list *list, const struct indirect_call *call, struct buffer_slice arguments,
        struct buffer_slice count);

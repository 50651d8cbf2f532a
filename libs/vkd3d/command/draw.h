/* Draws and dispatches. Neither takes a lock or allocates, unless it needs a pipeline variant or more storage. */
#pragma once

#include "command/list.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* Records the state that changed, and begins a render pass if need be. */
bool command_list_flush_graphics(struct command_list *list, bool indexed);

/* These return false if the work is to be dropped. */
bool command_list_prepare_dispatch(struct command_list *list);

ALWAYS_INLINE bool command_list_prepare_draw(struct command_list *list, bool indexed)
{
    uint32_t needed = indexed ? ~0u : ~(uint32_t)DIRTY_INDEX_BUFFER;

    if (UNLIKELY(list->dirty & needed) && !command_list_flush_graphics(list, indexed))
        return false;
    return command_list_check(
            list, binding_state_flush(&list->binding, VK_PIPELINE_BIND_POINT_GRAPHICS, list->pipeline->layout));
}

void command_list_dispatch(struct command_list *list, const VkDispatchIndirectCommand *groups);

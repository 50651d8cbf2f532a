/* BeginRenderPass() and EndRenderPass(), as the targets, clears and resolves that they stand for. */
#pragma once

#include "command/rendering.h"
#include "command/resolve.h"
#include "vkd3d-common/vector.h"

struct render_pass
{
    bool active;
    bool suspends; /* This and the next are of the list's last pass. */
    struct target_descriptor targets[TARGET_COUNT];
    VECTOR(struct resolve) resolves; /* For its end. */
};

void command_list_begin_render_pass(struct command_list *list, UINT color_count,
        const D3D12_RENDER_PASS_RENDER_TARGET_DESC *colors, const D3D12_RENDER_PASS_DEPTH_STENCIL_DESC *depth_stencil,
        D3D12_RENDER_PASS_FLAGS flags);
void command_list_end_render_pass(struct command_list *list);

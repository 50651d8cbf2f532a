/* What a draw must know of a pipeline state and its root signature. */
#pragma once

#include "debug/states.h"
#include "pipeline/digest.h"

struct watched_root_signature
{
    struct watched watched;
    struct digest layout; /* Equal for signatures that a pipeline state can't tell apart. */
};

struct watched_pipeline
{
    struct watched watched;
    bool is_described; /* Only a lack of memory leaves it false. */
    struct digest root_layout;
    VECTOR(struct shader_use) uses;

    DXGI_FORMAT target_formats[D3D12_SIMULTANEOUS_RENDER_TARGET_COUNT], depth_stencil_format;
    uint32_t shaded_targets; /* Those that the pixel shader has an output for. */
    uint32_t written_targets;
    /* A bit for depth, and one for stencil. */
    uint32_t tested_planes, written_planes;
    UINT sample_count;
};

/* Adds the methods that make pipeline states to the device's second vtable. */
void replace_pipeline_makers(void *vtbl);

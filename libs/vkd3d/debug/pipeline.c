/* Describes pipeline states as they are made. The runtime keeps too little of their shaders, so they are read again. */

#include "debug/pipeline.h"
#include "binding/binding.h"
#include "pipeline/shaders.h"

static const struct
{
    const char *name;
    D3D12_SHADER_VISIBILITY visibility;
} stages[STAGE_COUNT] = {
        [STAGE_AMPLIFICATION] = {"amplification", D3D12_SHADER_VISIBILITY_AMPLIFICATION},
        [STAGE_MESH] = {"mesh", D3D12_SHADER_VISIBILITY_MESH},
        [STAGE_VERTEX] = {"vertex", D3D12_SHADER_VISIBILITY_VERTEX},
        [STAGE_HULL] = {"hull", D3D12_SHADER_VISIBILITY_HULL},
        [STAGE_DOMAIN] = {"domain", D3D12_SHADER_VISIBILITY_DOMAIN},
        [STAGE_GEOMETRY] = {"geometry", D3D12_SHADER_VISIBILITY_GEOMETRY},
        [STAGE_PIXEL] = {"pixel", D3D12_SHADER_VISIBILITY_PIXEL},
        [STAGE_COMPUTE] = {"compute", D3D12_SHADER_VISIBILITY_ALL},
};

static struct digest layout_of(const struct root_signature *signature)
{
    struct digest layout = {0};

    for (uint32_t i = 0; i < signature->ranges.count; ++i)
        DIGEST_ADD_MEMBERS(&layout, &signature->ranges.items[i], type, offset);
    return layout;
}

static bool root_signature_init(struct watched *watched)
{
    ((struct watched_root_signature *)watched)->layout = layout_of((const struct root_signature *)watched->object);
    return true;
}

const struct watched_kind root_signature_kind = {
        KIND_INTERFACE(ID3D12RootSignature),
        .live_rule = RULE_LIVE_ROOTSIGNATURE,
        .size = sizeof(struct watched_root_signature),
        .init = root_signature_init,
};

static void pipeline_finish(struct watched *watched)
{
    HEAP_VECTOR_FREE(&((struct watched_pipeline *)watched)->uses);
}

const struct watched_kind pipeline_kind = {
        KIND_INTERFACE(ID3D12PipelineState),
        .live_rule = RULE_LIVE_PIPELINESTATE,
        .size = sizeof(struct watched_pipeline),
        .finish = pipeline_finish,
};

static D3D12_RESOURCE_STATES state_for(D3D12_DESCRIPTOR_RANGE_TYPE type, enum pipeline_stage stage)
{
    if (type == D3D12_DESCRIPTOR_RANGE_TYPE_SRV)
        return stage == STAGE_PIXEL ? STATE(PIXEL_SHADER_RESOURCE) : STATE(NON_PIXEL_SHADER_RESOURCE);
    return type == D3D12_DESCRIPTOR_RANGE_TYPE_UAV ? STATE(UNORDERED_ACCESS) : STATE(VERTEX_AND_CONSTANT_BUFFER);
}

static bool add_use(struct watched_pipeline *pipeline, const struct root_signature *signature,
        enum pipeline_stage stage, const struct vkd3d_shader_descriptor_info *info)
{
    D3D12_DESCRIPTOR_RANGE_TYPE type = (D3D12_DESCRIPTOR_RANGE_TYPE)info->type;
    const struct root_range *range =
            root_signature_find(signature, type, info->register_space, info->register_index, stages[stage].visibility);
    struct shader_use use = {stages[stage].name, type, info->register_space, info->register_index, info->resource_type,
            state_for(type, stage), .is_array = info->count != 1,
            .uses_counter = info->flags & VKD3D_SHADER_DESCRIPTOR_INFO_FLAG_UAV_COUNTER};

    /* What a shader takes straight from a heap has no range. */
    if (!range || range->source == ROOT_SOURCE_STATIC_SAMPLER)
        return true;
    while (signature->parameters[use.parameter].first_word != range->first_word
            || signature->parameters[use.parameter].word_count != range->word_count)
        ++use.parameter;
    use.table_offset = range->offset + (info->register_index - range->first_register);
    return HEAP_VECTOR_PUSH(&pipeline->uses, use);
}

static bool describe_shader(struct watched_pipeline *pipeline, const struct root_signature *signature,
        const D3D12_SHADER_BYTECODE *code, enum pipeline_stage stage)
{
    const struct vkd3d_shader_compile_info info = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO,
            .source = {code->pShaderBytecode, code->BytecodeLength},
            .source_type = container_find_section(code, "DXIL") == S_OK ? VKD3D_SHADER_SOURCE_DXBC_DXIL
                                                                        : VKD3D_SHADER_SOURCE_DXBC_TPF,
            .target_type = VKD3D_SHADER_TARGET_SPIRV_BINARY,
    };
    const struct vkd3d_shader_ext_summary *summary;
    struct vkd3d_shader_ext_shader *shader;
    bool added = true;

    if (vkd3d_shader_ext_parse(&info, &shader, NULL) < 0)
        return false;
    summary = vkd3d_shader_ext_get_summary(shader);
    for (unsigned int i = 0; i < summary->descriptor_count && added; ++i)
    {
        if (summary->descriptors[i]->used)
            added = add_use(pipeline, signature, stage, &summary->descriptors[i]->info);
    }
    for (unsigned int i = 0; stage == STAGE_PIXEL && i < summary->outputs.element_count; ++i)
    {
        const struct vkd3d_shader_signature_element *output = &summary->outputs.elements[i];

        if (output->sysval_semantic == VKD3D_SHADER_SV_TARGET
                && output->semantic_index < ARRAY_SIZE(pipeline->target_formats))
            pipeline->shaded_targets |= 1u << output->semantic_index;
    }
    vkd3d_shader_ext_free(shader);
    return added;
}

static bool face_writes(const D3D12_DEPTH_STENCILOP_DESC1 *face)
{
    return face->StencilWriteMask
            && (face->StencilFailOp != D3D12_STENCIL_OP_KEEP || face->StencilDepthFailOp != D3D12_STENCIL_OP_KEEP
                    || face->StencilPassOp != D3D12_STENCIL_OP_KEEP);
}

static void describe_outputs(struct watched_pipeline *pipeline, const struct pipeline_desc *desc)
{
    const D3D12_DEPTH_STENCIL_DESC2 *tests = &desc->depth_stencil;

    for (UINT i = 0; i < MIN(desc->targets.NumRenderTargets, ARRAY_SIZE(pipeline->target_formats)); ++i)
    {
        pipeline->target_formats[i] = desc->targets.RTFormats[i];
        if (desc->targets.RTFormats[i] && pipeline_desc_has_stage(desc, STAGE_PIXEL)
                && pipeline_desc_blend(desc, i)->RenderTargetWriteMask)
            pipeline->written_targets |= 1u << i;
    }
    pipeline->depth_stencil_format = desc->depth_stencil_format;
    pipeline->sample_count = desc->samples.Count;
    pipeline->tested_planes = (tests->DepthEnable || tests->DepthBoundsTestEnable) | !!tests->StencilEnable << 1;
    pipeline->written_planes = (tests->DepthEnable && tests->DepthWriteMask)
            | (tests->StencilEnable && (face_writes(&tests->FrontFace) || face_writes(&tests->BackFace))) << 1;
}

/* The caller releases it. */
static struct root_signature *find_root_signature(struct device *device, const struct pipeline_desc *desc)
{
    ID3D12RootSignature *signature = desc->root_signature;

    if (signature)
        ID3D12RootSignature_AddRef(signature);
    for (enum pipeline_stage stage = 0; !signature && stage < STAGE_COUNT; ++stage)
    {
        const D3D12_SHADER_BYTECODE *code = &desc->shaders[stage];

        if (pipeline_desc_has_stage(desc, stage) && container_find_section(code, "RTS0") == S_OK)
            root_signature_create(
                    device, code->pShaderBytecode, code->BytecodeLength, &IID_ID3D12RootSignature, (void **)&signature);
    }
    return root_signature_from(signature);
}

static void describe(struct watched_pipeline *pipeline, const struct pipeline_desc *desc)
{
    struct debug_layer *layer = pipeline->watched.layer;
    struct root_signature *signature = find_root_signature(layer->device, desc);
    struct watched_pipeline found = {.is_described = true};

    if (!signature)
        return;
    found.root_layout = layout_of(signature);
    for (enum pipeline_stage stage = 0; stage < STAGE_COUNT; ++stage)
    {
        if (pipeline_desc_has_stage(desc, stage))
            found.is_described &= describe_shader(&found, signature, &desc->shaders[stage], stage);
    }
    if (!pipeline_desc_has_stage(desc, STAGE_COMPUTE) && pipeline_desc_rasterizes(desc))
        describe_outputs(&found, desc);
    else
        found.shaded_targets = 0;
    object_Release(&signature->object);

    /* A library hands out the same state again. */
    layer_lock(layer);
    if (found.is_described && !pipeline->is_described)
        memcpy(&pipeline->watched + 1, &found.watched + 1, sizeof(found) - sizeof(found.watched));
    else
        HEAP_VECTOR_FREE(&found.uses);
    layer_unlock(layer);
}

/* Defines a method that makes a state from "desc", which "convert" turns into the runtime's one form. */
#define PIPELINE_MAKER(iface_type, name, rule, convert, parameters, arguments) \
    static HRESULT STDMETHODCALLTYPE name(__typeof__(iface_type) *iface, SPREAD parameters, REFIID iid, void **out) \
    { \
        struct pipeline_desc converted; \
        struct call call; \
        HRESULT hr; \
\
        call_begin(&call, iface, __func__); \
        call_pass(&call); \
        hr = call_return(&call, RULE_##rule, FIRST_VTBL(iface)->name(iface, SPREAD arguments, iid, out)); \
        if (hr != S_OK) \
            return hr; \
        convert(&converted, desc); \
        describe(watched_from(*out), &converted); \
        return hr; \
    }

PIPELINE_MAKER(d3d12_device_iface, CreateGraphicsPipelineState, CREATEPIPELINESTATE_INVALID_STREAM,
        pipeline_desc_from_graphics, (const D3D12_GRAPHICS_PIPELINE_STATE_DESC *desc), (desc))
PIPELINE_MAKER(d3d12_device_iface, CreateComputePipelineState, CREATECOMPUTEPIPELINESTATE_INVALID_SHADER,
        pipeline_desc_from_compute, (const D3D12_COMPUTE_PIPELINE_STATE_DESC *desc), (desc))
PIPELINE_MAKER(d3d12_device_iface, CreatePipelineState, CREATEPIPELINESTATE_INVALID_STREAM, pipeline_desc_from_stream,
        (const D3D12_PIPELINE_STATE_STREAM_DESC *desc), (desc))
PIPELINE_MAKER(ID3D12PipelineLibrary1, LoadGraphicsPipeline, LOADPIPELINE_NAMENOTFOUND, pipeline_desc_from_graphics,
        (const WCHAR *name, const D3D12_GRAPHICS_PIPELINE_STATE_DESC *desc), (name, desc))
PIPELINE_MAKER(ID3D12PipelineLibrary1, LoadComputePipeline, LOADPIPELINE_NAMENOTFOUND, pipeline_desc_from_compute,
        (const WCHAR *name, const D3D12_COMPUTE_PIPELINE_STATE_DESC *desc), (name, desc))
PIPELINE_MAKER(ID3D12PipelineLibrary1, LoadPipeline, LOADPIPELINE_NAMENOTFOUND, pipeline_desc_from_stream,
        (const WCHAR *name, const D3D12_PIPELINE_STATE_STREAM_DESC *desc), (name, desc))

RELAYED_METHOD(ID3D12PipelineLibrary1, StorePipeline, STOREPIPELINE_DUPLICATENAME,
        (const WCHAR *name, ID3D12PipelineState *pipeline), (name, pipeline))

void replace_pipeline_makers(void *vtbl)
{
    ID3D12Device2Vtbl *methods = vtbl;

    methods->CreateGraphicsPipelineState = (void *)CreateGraphicsPipelineState;
    methods->CreateComputePipelineState = (void *)CreateComputePipelineState;
    methods->CreatePipelineState = (void *)CreatePipelineState;
}

static void replace_library_methods(void *vtbl)
{
    ID3D12PipelineLibrary1Vtbl *methods = vtbl;

    REPLACE(LoadGraphicsPipeline);
    REPLACE(LoadComputePipeline);
    REPLACE(LoadPipeline);
    REPLACE(StorePipeline);
}

const struct watched_kind library_kind = {
        KIND_INTERFACE(ID3D12PipelineLibrary),
        .live_rule = RULE_LIVE_PIPELINELIBRARY,
        .size = sizeof(struct watched),
        .vtbl_size = sizeof(ID3D12PipelineLibrary1Vtbl),
        .replace_methods = replace_library_methods,
};

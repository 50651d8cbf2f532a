/* Turns graphics and compute descriptions and pipeline state streams into a struct pipeline_desc. */

#include "com/invalid.h"
#include "pipeline/description.h"

static const D3D12_DEPTH_STENCILOP_DESC1 default_stencil_face = {D3D12_STENCIL_OP_KEEP, D3D12_STENCIL_OP_KEEP,
        D3D12_STENCIL_OP_KEEP, D3D12_COMPARISON_FUNC_ALWAYS, D3D12_DEFAULT_STENCIL_READ_MASK,
        D3D12_DEFAULT_STENCIL_WRITE_MASK};

/* What a stream gets for each subobject that it leaves out. */
static void set_defaults(struct pipeline_desc *desc)
{
    *desc = (struct pipeline_desc){
            .blend.RenderTarget[0].RenderTargetWriteMask = D3D12_COLOR_WRITE_ENABLE_ALL,
            .sample_mask = D3D12_DEFAULT_SAMPLE_MASK,
            .rasterizer = {.FillMode = D3D12_FILL_MODE_SOLID,
                    .CullMode = D3D12_CULL_MODE_BACK,
                    .DepthClipEnable = TRUE},
            .depth_stencil = {.DepthWriteMask = D3D12_DEPTH_WRITE_MASK_ALL,
                    .DepthFunc = D3D12_COMPARISON_FUNC_LESS,
                    .FrontFace = default_stencil_face,
                    .BackFace = default_stencil_face},
            .topology_type = D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE,
            .samples.Count = 1,
    };
}

static D3D12_DEPTH_STENCILOP_DESC1 widen_stencil_face(
        const D3D12_DEPTH_STENCIL_DESC *state, const D3D12_DEPTH_STENCILOP_DESC *face)
{
    return (D3D12_DEPTH_STENCILOP_DESC1){face->StencilFailOp, face->StencilDepthFailOp, face->StencilPassOp,
            face->StencilFunc, state->StencilReadMask, state->StencilWriteMask};
}

static void read_depth_stencil(struct pipeline_desc *desc, const void *data)
{
    D3D12_DEPTH_STENCIL_DESC state;

    memcpy(&state, data, sizeof(state));
    desc->depth_stencil =
            (D3D12_DEPTH_STENCIL_DESC2){state.DepthEnable, state.DepthWriteMask, state.DepthFunc, state.StencilEnable,
                    widen_stencil_face(&state, &state.FrontFace), widen_stencil_face(&state, &state.BackFace), FALSE};
}

/* This version only adds a field at the end. */
static void read_depth_stencil1(struct pipeline_desc *desc, const void *data)
{
    read_depth_stencil(desc, data);
    desc->depth_stencil.DepthBoundsTestEnable =
            read_u32((const char *)data + offsetof(D3D12_DEPTH_STENCIL_DESC1, DepthBoundsTestEnable));
}

static void read_rasterizer(struct pipeline_desc *desc, const void *data)
{
    D3D12_RASTERIZER_DESC state;
    D3D12_LINE_RASTERIZATION_MODE lines;

    memcpy(&state, data, sizeof(state));
    lines = state.AntialiasedLineEnable ? D3D12_LINE_RASTERIZATION_MODE_ALPHA_ANTIALIASED
                                        : D3D12_LINE_RASTERIZATION_MODE_ALIASED;
    desc->rasterizer = (D3D12_RASTERIZER_DESC2){state.FillMode, state.CullMode, state.FrontCounterClockwise,
            (float)state.DepthBias, state.DepthBiasClamp, state.SlopeScaledDepthBias, state.DepthClipEnable,
            state.MultisampleEnable ? D3D12_LINE_RASTERIZATION_MODE_QUADRILATERAL_WIDE : lines, state.ForcedSampleCount,
            state.ConservativeRaster};
}

/* This version only makes the bias a float. */
static void read_rasterizer1(struct pipeline_desc *desc, const void *data)
{
    read_rasterizer(desc, data);
    desc->rasterizer.DepthBias =
            float_from_bits(read_u32((const char *)data + offsetof(D3D12_RASTERIZER_DESC1, DepthBias)));
}

void pipeline_desc_from_graphics(struct pipeline_desc *desc, const D3D12_GRAPHICS_PIPELINE_STATE_DESC *graphics)
{
    *desc = (struct pipeline_desc){
            .root_signature = graphics->pRootSignature,
            .shaders = {[STAGE_VERTEX] = graphics->VS, graphics->HS, graphics->DS, graphics->GS, graphics->PS},
            .stream_output = graphics->StreamOutput,
            .blend = graphics->BlendState,
            .sample_mask = graphics->SampleMask,
            .input_layout = graphics->InputLayout,
            .strip_cut = graphics->IBStripCutValue,
            .topology_type = graphics->PrimitiveTopologyType,
            .targets.NumRenderTargets = graphics->NumRenderTargets,
            .depth_stencil_format = graphics->DSVFormat,
            .samples = graphics->SampleDesc,
            .node_mask = graphics->NodeMask,
            .cached = graphics->CachedPSO,
            .flags = graphics->Flags,
    };
    memcpy(desc->targets.RTFormats, graphics->RTVFormats, sizeof(desc->targets.RTFormats));
    read_rasterizer(desc, &graphics->RasterizerState);
    read_depth_stencil(desc, &graphics->DepthStencilState);
}

void pipeline_desc_from_compute(struct pipeline_desc *desc, const D3D12_COMPUTE_PIPELINE_STATE_DESC *compute)
{
    *desc = (struct pipeline_desc){
            .root_signature = compute->pRootSignature,
            .shaders[STAGE_COMPUTE] = compute->CS,
            .node_mask = compute->NodeMask,
            .cached = compute->CachedPSO,
            .flags = compute->Flags,
    };
}

#define SUBOBJECT(name, type, field, read) \
    [D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_##name] = { \
            #name, sizeof(type), _Alignof(type), offsetof(struct pipeline_desc, field), read}

static const struct subobject
{
    const char *name;
    size_t size, alignment, field;
    void (*read)(struct pipeline_desc *desc, const void *data); /* NULL if the field has the subobject's type. */
} subobjects[] = {
        SUBOBJECT(ROOT_SIGNATURE, ID3D12RootSignature *, root_signature, NULL),
        SUBOBJECT(VS, D3D12_SHADER_BYTECODE, shaders[STAGE_VERTEX], NULL),
        SUBOBJECT(HS, D3D12_SHADER_BYTECODE, shaders[STAGE_HULL], NULL),
        SUBOBJECT(DS, D3D12_SHADER_BYTECODE, shaders[STAGE_DOMAIN], NULL),
        SUBOBJECT(GS, D3D12_SHADER_BYTECODE, shaders[STAGE_GEOMETRY], NULL),
        SUBOBJECT(PS, D3D12_SHADER_BYTECODE, shaders[STAGE_PIXEL], NULL),
        SUBOBJECT(CS, D3D12_SHADER_BYTECODE, shaders[STAGE_COMPUTE], NULL),
        SUBOBJECT(AS, D3D12_SHADER_BYTECODE, shaders[STAGE_AMPLIFICATION], NULL),
        SUBOBJECT(MS, D3D12_SHADER_BYTECODE, shaders[STAGE_MESH], NULL),
        SUBOBJECT(STREAM_OUTPUT, D3D12_STREAM_OUTPUT_DESC, stream_output, NULL),
        SUBOBJECT(BLEND, D3D12_BLEND_DESC, blend, NULL),
        SUBOBJECT(SAMPLE_MASK, UINT, sample_mask, NULL),
        SUBOBJECT(RASTERIZER, D3D12_RASTERIZER_DESC, rasterizer, read_rasterizer),
        SUBOBJECT(RASTERIZER1, D3D12_RASTERIZER_DESC1, rasterizer, read_rasterizer1),
        SUBOBJECT(RASTERIZER2, D3D12_RASTERIZER_DESC2, rasterizer, NULL),
        SUBOBJECT(DEPTH_STENCIL, D3D12_DEPTH_STENCIL_DESC, depth_stencil, read_depth_stencil),
        SUBOBJECT(DEPTH_STENCIL1, D3D12_DEPTH_STENCIL_DESC1, depth_stencil, read_depth_stencil1),
        SUBOBJECT(DEPTH_STENCIL2, D3D12_DEPTH_STENCIL_DESC2, depth_stencil, NULL),
        SUBOBJECT(INPUT_LAYOUT, D3D12_INPUT_LAYOUT_DESC, input_layout, NULL),
        SUBOBJECT(IB_STRIP_CUT_VALUE, D3D12_INDEX_BUFFER_STRIP_CUT_VALUE, strip_cut, NULL),
        SUBOBJECT(PRIMITIVE_TOPOLOGY, D3D12_PRIMITIVE_TOPOLOGY_TYPE, topology_type, NULL),
        SUBOBJECT(RENDER_TARGET_FORMATS, struct D3D12_RT_FORMAT_ARRAY, targets, NULL),
        SUBOBJECT(DEPTH_STENCIL_FORMAT, DXGI_FORMAT, depth_stencil_format, NULL),
        SUBOBJECT(SAMPLE_DESC, DXGI_SAMPLE_DESC, samples, NULL),
        SUBOBJECT(NODE_MASK, UINT, node_mask, NULL),
        SUBOBJECT(CACHED_PSO, D3D12_CACHED_PIPELINE_STATE, cached, NULL),
        SUBOBJECT(FLAGS, D3D12_PIPELINE_STATE_FLAGS, flags, NULL),
        SUBOBJECT(VIEW_INSTANCING, D3D12_VIEW_INSTANCING_DESC, view_instancing, NULL),
};

/* The subobject, among those seen, that sets a field. Versions of one subobject set the same field. */
static const struct subobject *find_by_field(uint32_t seen, size_t field)
{
    while (seen)
    {
        const struct subobject *subobject = &subobjects[take_lowest_bit(&seen)];

        if (subobject->field == field)
            return subobject;
    }
    return NULL;
}

/* Each subobject starts at a pointer's alignment with its type, and its data follows at the data's alignment. */
HRESULT pipeline_desc_from_stream(struct pipeline_desc *desc, const D3D12_PIPELINE_STATE_STREAM_DESC *stream)
{
    const char *bytes = stream->pPipelineStateSubobjectStream;
    size_t size = stream->SizeInBytes;
    uint32_t seen = 0;

    if (!bytes)
        return INVALID("pPipelineStateSubobjectStream is NULL.");
    set_defaults(desc);
    for (size_t offset = 0; offset < size; offset = align_up(offset, sizeof(void *)))
    {
        const struct subobject *subobject, *earlier;
        uint32_t type;

        if (size - offset < sizeof(type))
            return INVALID("SizeInBytes ends the stream inside a subobject's type.");
        type = read_u32(bytes + offset);
        if (type >= ARRAY_SIZE(subobjects) || !subobjects[type].name)
            return INVALID("The stream has the unknown subobject type %u at byte %zu.", type, offset);
        subobject = &subobjects[type];
        if ((earlier = find_by_field(seen, subobject->field)))
            return INVALID("The stream has a %s subobject after a %s one.", subobject->name, earlier->name);
        seen |= 1u << type;

        offset = align_up(offset + sizeof(type), subobject->alignment);
        if (offset + subobject->size > size)
            return INVALID("SizeInBytes ends the stream inside its %s subobject.", subobject->name);
        if (subobject->read)
            subobject->read(desc, bytes + offset);
        else
            memcpy((char *)desc + subobject->field, bytes + offset, subobject->size);
        offset += subobject->size;
    }

    /* The default state tests depth, if there is any. */
    if (!find_by_field(seen, offsetof(struct pipeline_desc, depth_stencil)))
        desc->depth_stencil.DepthEnable = desc->depth_stencil_format != DXGI_FORMAT_UNKNOWN;
    return S_OK;
}

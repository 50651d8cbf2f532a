/* Making pipeline states: what is refused, streams, and states that are equal or nearly so. */

#include "runtime/pipeline/scene.h"

#define CHECK_REFUSED(desc, change, message) \
    do \
    { \
        D3D12_GRAPHICS_PIPELINE_STATE_DESC changed = desc; \
        changed.change; \
        CHECK_EQ(try_pipeline(&changed), E_INVALIDARG, "%s", #change); \
        CHECK_LOG(message); \
    } while (0)

GPU_TEST(invalid_state_names_its_field)
{
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = scene_desc(NULL, RGBA8);

    CHECK_EQ(try_pipeline(&desc), S_OK);
    CHECK_REFUSED(desc, pRootSignature = NULL, "pRootSignature");
    CHECK_REFUSED(desc, VS.BytecodeLength = 0, "VS");
    CHECK_REFUSED(desc, PS = desc.VS, "pixel shader");
    CHECK_REFUSED(desc, PS.BytecodeLength -= 4, "pixel shader");
    CHECK_REFUSED(desc, HS = desc.VS, "HS");
    CHECK_REFUSED(desc, NumRenderTargets = 9, "NumRenderTargets");
    CHECK_REFUSED(desc, RTVFormats[1] = RGBA8, "RTVFormats[1]");
    CHECK_REFUSED(desc, SampleDesc.Count = 3, "SampleDesc.Count");
    CHECK_REFUSED(desc, NodeMask = 2, "NodeMask");
    CHECK_REFUSED(desc, PrimitiveTopologyType = D3D12_PRIMITIVE_TOPOLOGY_TYPE_PATCH, "PrimitiveTopologyType");
    CHECK_REFUSED(desc, RasterizerState.CullMode = 7, "CullMode");
    CHECK_REFUSED(desc, RasterizerState.FillMode = 0, "FillMode");
    CHECK_REFUSED(desc, RasterizerState.ConservativeRaster = 2, "ConservativeRaster is 2");
    CHECK_REFUSED(desc, InputLayout.NumElements = 1, "pInputElementDescs");
    CHECK_REFUSED(desc, StreamOutput.NumEntries = 1, "pSODeclaration");

    desc.DepthStencilState = (D3D12_DEPTH_STENCIL_DESC){0};
    desc.BlendState.RenderTarget[0] = (D3D12_RENDER_TARGET_BLEND_DESC){0};
    CHECK_REFUSED(desc, DepthStencilState.DepthEnable = TRUE, "DepthFunc");
    CHECK_REFUSED(desc, DepthStencilState.StencilEnable = TRUE, "FrontFace");
    CHECK_REFUSED(desc, BlendState.RenderTarget[0].BlendEnable = TRUE, "SrcBlend");
}

GPU_TEST(format_that_is_no_target_counts_as_none)
{
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = scene_desc(NULL, DXGI_FORMAT_BC1_UNORM);
    struct target target = begin_target(RGBA8, 1, 1, NULL);

    expect_unused_output();
    draw_with(&desc, NULL, 3);
    CHECK_LOG("RTVFormats[0]");
    CHECK_PIXELS(read_target(target), NULL, 0, 0);
}

GPU_TEST(input_that_no_stage_gives_is_refused)
{
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = scene_desc(NULL, RGBA8);

    CHECK_REFUSED(desc, VS = compile_shader("float4 main(float4 p : PLACE2) : SV_Position { return p; }", "vs_5_0"),
            "PLACE2");
    CHECK_REFUSED(
            desc, PS = compile_shader("float4 main(float4 c : TINT) : SV_Target { return c; }", "ps_5_0"), "TINT");
}

GPU_TEST(damaged_copy_of_a_known_shader_is_refused)
{
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = scene_desc(NULL, RGBA8);
    uint8_t *copy = keep_memory(malloc(desc.PS.BytecodeLength));

    desc.PS.pShaderBytecode = memcpy(copy, desc.PS.pShaderBytecode, desc.PS.BytecodeLength);
    CHECK_EQ(try_pipeline(&desc), S_OK);
    copy[desc.PS.BytecodeLength / 2] ^= 1;
    CHECK_EQ(try_pipeline(&desc), E_INVALIDARG);
    CHECK_LOG("checksum");
}

/* It makes more different states than the device keeps pipelines for after their release. */
GPU_TEST(state_works_after_its_equal_is_gone)
{
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = scene_desc(NULL, RGBA8);
    struct target target = begin_target(RGBA8, 2, 2, NULL);
    ID3D12PipelineState *survivor = create_graphics_pipeline(&desc), *other;

    use_pipeline(&desc, NULL);
    for (int bias = 0; bias < 80; ++bias)
    {
        desc.RasterizerState.DepthBias = bias;
        EXPECT_SUCCESS(
                ID3D12Device_CreateGraphicsPipelineState(gpu.device, &desc, &IID_ID3D12PipelineState, (void **)&other));
        CHECK(other != survivor);
        CHECK_EQ(ID3D12PipelineState_Release(other), 0);
    }
    ID3D12GraphicsCommandList_SetPipelineState(gpu.list, survivor);
    ID3D12GraphicsCommandList_DrawInstanced(gpu.list, 3, 1, 0, 0);
    CHECK_PIXELS(read_target(target), NULL, GREEN, 0);
}

GPU_TEST(root_signature_can_come_from_a_shader)
{
    static const char source[] = "float4 colour; [RootSignature(\"RootConstants(num32BitConstants = 4, b0)\")]"
                                 "float4 main() : SV_Target { return colour; }";
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = graphics_pipeline_desc(NULL, source, RGBA8);
    struct target target = begin_target(RGBA8, 1, 1, NULL);
    ID3D12RootSignature *extracted;

    EXPECT_SUCCESS(ID3D12Device_CreateRootSignature(gpu.device, 0, desc.PS.pShaderBytecode, desc.PS.BytecodeLength,
            &IID_ID3D12RootSignature, (void **)&extracted));

    ID3D12GraphicsCommandList_SetPipelineState(gpu.list, create_graphics_pipeline(&desc));
    ID3D12GraphicsCommandList_SetGraphicsRootSignature(gpu.list, keep(extracted));
    ID3D12GraphicsCommandList_SetGraphicsRoot32BitConstants(gpu.list, 0, 4, (float[]){0, 1, 0, 1}, 0);
    ID3D12GraphicsCommandList_DrawInstanced(gpu.list, 3, 1, 0, 0);
    CHECK_PIXELS(read_target(target), NULL, GREEN, 0);
}

#define KIND(name) D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_##name

struct stream
{
    SUBOBJECT(UINT, sample_mask);
    SUBOBJECT(D3D12_SHADER_BYTECODE, pixel);
    SUBOBJECT(struct D3D12_RT_FORMAT_ARRAY, targets);
    SUBOBJECT(DXGI_FORMAT, depth_format);
    SUBOBJECT(ID3D12RootSignature *, root_signature);
    SUBOBJECT(D3D12_SHADER_BYTECODE, vertex);
};

static struct stream stream_from(const D3D12_GRAPHICS_PIPELINE_STATE_DESC *desc)
{
    return (struct stream){{KIND(SAMPLE_MASK), 1}, {KIND(PS), desc->PS}, {KIND(RENDER_TARGET_FORMATS), {{RGBA8}, 1}},
            {KIND(DEPTH_STENCIL_FORMAT), DEPTH_STENCIL}, {KIND(ROOT_SIGNATURE), desc->pRootSignature},
            {KIND(VS), desc->VS}};
}

static HRESULT create_from_stream(void *stream, size_t size, ID3D12PipelineState **pipeline)
{
    HRESULT hr = ID3D12Device2_CreatePipelineState(as_interface(gpu.device, &IID_ID3D12Device2),
            &(D3D12_PIPELINE_STATE_STREAM_DESC){size, stream}, &IID_ID3D12PipelineState, (void **)pipeline);

    keep(*pipeline);
    return hr;
}

GPU_TEST(stream_has_defaults_for_what_it_leaves_out)
{
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = scene_desc(NULL, RGBA8);
    struct target target = begin_target(RGBA8, 2, 2, NULL);
    struct depth_target depth = add_depth(target, 0.5f, 0);
    struct stream stream = stream_from(&desc);
    ID3D12PipelineState *pipeline;

    EXPECT_SUCCESS(create_from_stream(&stream, sizeof(stream), &pipeline));
    use_pipeline(&desc, NULL);
    ID3D12GraphicsCommandList_SetPipelineState(gpu.list, pipeline);
    set_depth(target, 0.25f);
    ID3D12GraphicsCommandList_DrawInstanced(gpu.list, 3, 1, 0, 0);
    set_depth(target, 0.375f);
    ID3D12GraphicsCommandList_DrawInstanced(gpu.list, 3, 1, 0, 0);
    CHECK_PIXELS(read_target(target), NULL, GREEN, 0);
    CHECK_FLOAT_PIXELS(read_plane(depth, 0), NULL, 0.0, 0.25f);
}

GPU_TEST(malformed_stream_is_refused)
{
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = scene_desc(NULL, RGBA8);
    struct stream stream = stream_from(&desc);
    ID3D12PipelineState *pipeline = NULL;

    /* The vertex shader comes last, so no shorter stream is whole. */
    for (size_t size = 1; size < sizeof(stream); ++size)
        CHECK_EQ(create_from_stream(memcpy(keep_memory(malloc(size)), &stream, size), size, &pipeline), E_INVALIDARG,
                "for %zu bytes", size);
    take_log();

    stream.pixel.kind = KIND(VS);
    CHECK_EQ(create_from_stream(&stream, sizeof(stream), &pipeline), E_INVALIDARG);
    CHECK_LOG("VS subobject after a VS one");
    stream.pixel.kind = 23;
    CHECK_EQ(create_from_stream(&stream, sizeof(stream), &pipeline), E_INVALIDARG);
    CHECK_LOG("unknown subobject type 23");
}

GPU_TEST(depth_bounds_work_or_are_refused)
{
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = scene_desc(NULL, RGBA8);
    struct
    {
        struct stream first;
        SUBOBJECT(D3D12_DEPTH_STENCIL_DESC1, depth);
    } stream = {stream_from(&desc), {KIND(DEPTH_STENCIL1), {.DepthBoundsTestEnable = TRUE}}};
    D3D12_FEATURE_DATA_D3D12_OPTIONS2 options = {0};
    ID3D12PipelineState *pipeline = NULL;

    EXPECT_SUCCESS(
            ID3D12Device_CheckFeatureSupport(gpu.device, D3D12_FEATURE_D3D12_OPTIONS2, &options, sizeof(options)));
    CHECK_EQ(create_from_stream(&stream, sizeof(stream), &pipeline),
            options.DepthBoundsTestSupported ? S_OK : E_INVALIDARG);
    for (int inside = 0; pipeline && inside < 2; ++inside)
    {
        struct target target = begin_target(RGBA8, 2, 2, NULL);

        add_depth(target, inside ? 0.5f : 0.75f, 0);
        use_pipeline(&desc, NULL);
        ID3D12GraphicsCommandList_SetPipelineState(gpu.list, pipeline);
        ID3D12GraphicsCommandList1_OMSetDepthBounds(
                as_interface(gpu.list, &IID_ID3D12GraphicsCommandList1), 0.4f, 0.6f);
        ID3D12GraphicsCommandList_DrawInstanced(gpu.list, 3, 1, 0, 0);
        CHECK_PIXELS(read_target(target), NULL, inside ? GREEN : 0, 0);
    }
}

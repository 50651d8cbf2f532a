/* The input layout, the rasteriser's state, and multisampling. */

#include "runtime/pipeline/scene.h"

#define PER_VERTEX D3D12_INPUT_CLASSIFICATION_PER_VERTEX_DATA
#define PER_INSTANCE D3D12_INPUT_CLASSIFICATION_PER_INSTANCE_DATA

/* A clockwise triangle that covers the viewport, at the depth in the first constant. */
static const char deep_vertex_source[] = "float depth; float4 main(uint id : SV_VertexID) : SV_Position"
                                         "{ return float4(id == 1 ? 3 : -1, id == 2 ? -3 : 1, depth, 1); }";

static void set_vertex_buffer(UINT slot, const void *data, UINT size, UINT stride)
{
    const D3D12_VERTEX_BUFFER_VIEW view = {
            ID3D12Resource_GetGPUVirtualAddress(create_upload_buffer(data, size)), size, stride};

    ID3D12GraphicsCommandList_IASetVertexBuffers(gpu.list, slot, 1, &view);
}

/* Each instance is one point, in its own pixel. */
GPU_TEST(input_layout_has_slots_offsets_and_rates)
{
    static const D3D12_INPUT_ELEMENT_DESC elements[] = {
            {"UNUSED", 0, DXGI_FORMAT_R8_UINT, 3, 0, PER_VERTEX, 0},
            {"value", 1, DXGI_FORMAT_R16_UINT, 3, D3D12_APPEND_ALIGNED_ELEMENT, PER_VERTEX, 0},
            {"VALUE", 0, DXGI_FORMAT_R32_UINT, 1, 0, PER_INSTANCE, 2},
            {"VALUE", 2, DXGI_FORMAT_R32_UINT, 0, 4, PER_INSTANCE, 0},
    };
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = scene_desc(
            "uint main(float4 p : SV_Position, uint sum : SUM) : SV_Target { return sum; }", DXGI_FORMAT_R32_UINT);
    struct target target = begin_target(DXGI_FORMAT_R32_UINT, 4, 1, NULL);

    desc.VS = compile_shader("void main(uint id : SV_InstanceID, uint a : VALUE0, uint b : VALUE1, uint c : VALUE2,"
                             "out float4 p : SV_Position, out uint sum : SUM)"
                             "{ p = float4(id * 0.5 - 0.75, 0, 0, 1); sum = a + b + c; }",
            "vs_5_0");
    desc.InputLayout = (D3D12_INPUT_LAYOUT_DESC){elements, ARRAY_SIZE(elements)};
    desc.PrimitiveTopologyType = D3D12_PRIMITIVE_TOPOLOGY_TYPE_POINT;
    set_vertex_buffer(0, (uint32_t[]){9, 100, 9, 200}, 16, 8);
    set_vertex_buffer(1, (uint32_t[]){10, 20, 30, 40}, 16, 4);
    set_vertex_buffer(3, (uint16_t[]){9, 1, 9, 2}, 8, 4);
    ID3D12GraphicsCommandList_IASetPrimitiveTopology(gpu.list, D3D_PRIMITIVE_TOPOLOGY_POINTLIST);
    use_pipeline(&desc, NULL);
    ID3D12GraphicsCommandList_DrawInstanced(gpu.list, 1, 4, 1, 0);
    CHECK_BYTES(read_target(target).data, ((uint32_t[]){112, 112, 122, 122}), 16);
}

GPU_TEST(culling_follows_the_winding)
{
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = scene_desc(
            "uint main(bool front : SV_IsFrontFace) : SV_Target { return front ? 1 : 2; }", DXGI_FORMAT_R32_UINT);
    static const uint32_t expected[2][4] = {{[D3D12_CULL_MODE_NONE] = 1, 0, 1}, {[D3D12_CULL_MODE_NONE] = 2, 2, 0}};

    desc.VS = compile_shader(deep_vertex_source, "vs_5_0");
    for (int counter_clockwise = 0; counter_clockwise < 2; ++counter_clockwise)
    {
        for (D3D12_CULL_MODE mode = D3D12_CULL_MODE_NONE; mode <= D3D12_CULL_MODE_BACK; ++mode)
        {
            struct target target = begin_target(DXGI_FORMAT_R32_UINT, 1, 1, NULL);

            desc.RasterizerState.FrontCounterClockwise = counter_clockwise;
            desc.RasterizerState.CullMode = mode;
            draw_with(&desc, NULL, 3);
            CHECK_PIXELS(read_target(target), NULL, expected[counter_clockwise][mode], 0);
        }
    }
}

GPU_TEST(wireframe_leaves_the_inside)
{
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = scene_desc(NULL, RGBA8);
    struct target target = begin_target(RGBA8, 16, 16, NULL);
    struct pixels pixels;

    desc.VS = compile_shader("float4 main(uint id : SV_VertexID) : SV_Position"
                             "{ return float4(float2(id == 1 ? 13 : -13, id == 2 ? -13 : 13) / 16, 0, 1); }",
            "vs_5_0");
    desc.RasterizerState.FillMode = D3D12_FILL_MODE_WIREFRAME;
    draw_with(&desc, NULL, 3);
    pixels = read_target(target);
    CHECK_PIXELS(pixels, &(RECT){3, 1, 12, 2}, GREEN, 0);
    CHECK_PIXELS(pixels, &(RECT){3, 3, 6, 6}, 0, 0);
}

/* The line runs along the border of two rows, but for an eighth of a pixel. */
GPU_TEST(multisample_enable_makes_lines_wide)
{
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = scene_desc(NULL, RGBA8);

    desc.VS = compile_shader(
            "float4 main(uint i : SV_VertexID) : SV_Position { return float4(i ? 2 : -2, 0.125, 0, 1); }", "vs_5_0");
    desc.PrimitiveTopologyType = D3D12_PRIMITIVE_TOPOLOGY_TYPE_LINE;
    for (int is_wide = 0; is_wide < 2; ++is_wide)
    {
        struct target target = begin_target(RGBA8, 2, 2, NULL);
        struct pixels pixels;

        desc.RasterizerState.MultisampleEnable = is_wide;
        ID3D12GraphicsCommandList_IASetPrimitiveTopology(gpu.list, D3D_PRIMITIVE_TOPOLOGY_LINELIST);
        draw_with(&desc, NULL, 2);
        pixels = read_target(target);
        CHECK_PIXELS(pixels, &(RECT){0, 0, 2, 1}, GREEN, 0);
        CHECK_PIXELS(pixels, &(RECT){0, 1, 2, 2}, is_wide ? GREEN : 0, 0);
    }
}

/* The triangle is far from any pixel's centre. */
GPU_TEST(conservative_rasterisation_covers_what_it_touches_or_is_refused)
{
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = scene_desc(NULL, RGBA8);
    struct target target = begin_target(RGBA8, 1, 1, NULL);

    desc.VS = compile_shader("float4 main(uint i : SV_VertexID) : SV_Position"
                             "{ return float4(i == 1 ? 0.8 : 0.6, i == 2 ? 0.8 : 0.6, 0, 1); }",
            "vs_5_0");
    desc.RasterizerState.ConservativeRaster = D3D12_CONSERVATIVE_RASTERIZATION_MODE_ON;
    if (!CHECK_EQ(try_pipeline(&desc), gpu.options.ConservativeRasterizationTier ? S_OK : E_INVALIDARG)
            || !gpu.options.ConservativeRasterizationTier)
        return;
    draw_with(&desc, NULL, 3);
    CHECK_PIXELS(read_target(target), NULL, GREEN, 0);
}

GPU_TEST(depth_is_clipped_clamped_and_biased)
{
    static const struct
    {
        float depth;
        BOOL clip;
        INT bias;
        float bias_clamp, expected;
    } cases[] = {
            {1.5f, TRUE, 0, 0.0f, 0.125f},
            {1.5f, FALSE, 0, 0.0f, 1.0f},
            {-0.5f, FALSE, 0, 0.0f, 0.0f},
            /* From a half up to 1, a step of a floating-point depth is 2 to the -24. */
            {0.5f, TRUE, 1 << 22, 0.0f, 0.75f},
            {0.5f, TRUE, 1 << 22, 0.0625f, 0.5625f},
    };
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = scene_desc(NULL, RGBA8);

    desc.VS = compile_shader(deep_vertex_source, "vs_5_0");
    desc.PS = (D3D12_SHADER_BYTECODE){0};
    desc.DSVFormat = DEPTH_STENCIL;
    desc.DepthStencilState = (D3D12_DEPTH_STENCIL_DESC){.DepthEnable = TRUE,
            .DepthWriteMask = D3D12_DEPTH_WRITE_MASK_ALL,
            .DepthFunc = D3D12_COMPARISON_FUNC_ALWAYS};
    for (size_t i = 0; i < ARRAY_SIZE(cases); ++i)
    {
        struct depth_target depth = add_depth(begin_target(RGBA8, 2, 2, NULL), 0.125f, 0);

        desc.RasterizerState.DepthClipEnable = cases[i].clip;
        desc.RasterizerState.DepthBias = cases[i].bias;
        desc.RasterizerState.DepthBiasClamp = cases[i].bias_clamp;
        draw_with(&desc, (float[4]){cases[i].depth}, 3);
        test_push_context("case %zu", i);
        CHECK_FLOAT_PIXELS(read_plane(depth, 0), NULL, 0.0001, cases[i].expected);
        test_pop_context();
    }
}

static struct pixels draw_and_resolve(const D3D12_GRAPHICS_PIPELINE_STATE_DESC *desc, const float *colour)
{
    D3D12_RESOURCE_DESC texture = texture_desc(RGBA8, 2, 2, D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET);
    struct target resolved = create_target(RGBA8, 2, 2), target = resolved;

    texture.SampleDesc.Count = 4;
    target.texture = create_texture(&texture, D3D12_RESOURCE_STATE_RENDER_TARGET);
    ID3D12Device_CreateRenderTargetView(gpu.device, target.texture, NULL, target.rtv);
    ID3D12GraphicsCommandList_ClearRenderTargetView(gpu.list, target.rtv, (float[4]){0}, 0, NULL);
    bind_target(target);
    draw_with(desc, colour, 3);
    transition(target.texture, D3D12_RESOURCE_STATE_RENDER_TARGET, D3D12_RESOURCE_STATE_RESOLVE_SOURCE);
    transition(resolved.texture, D3D12_RESOURCE_STATE_RENDER_TARGET, D3D12_RESOURCE_STATE_RESOLVE_DEST);
    ID3D12GraphicsCommandList_ResolveSubresource(gpu.list, resolved.texture, 0, target.texture, 0, RGBA8);
    return read_texture(resolved.texture, D3D12_RESOURCE_STATE_RESOLVE_DEST, 0);
}

GPU_TEST(samples_are_masked_covered_and_shaded)
{
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = scene_desc(NULL, RGBA8);

    desc.SampleDesc.Count = 4;
    desc.SampleMask = 0xb;
    CHECK_PIXELS(draw_and_resolve(&desc, NULL), NULL, 0xbf00bf00, 1);

    desc.SampleMask = UINT32_MAX;
    desc.BlendState.AlphaToCoverageEnable = TRUE;
    CHECK_PIXELS(draw_and_resolve(&desc, (float[]){1, 1, 1, 0}), NULL, 0, 0);

    desc.BlendState.AlphaToCoverageEnable = FALSE;
    desc.PS = compile_shader("float4 main(uint i : SV_SampleIndex) : SV_Target"
                             "{ return float4(i == 2, GetRenderTargetSampleCount() / 255.0, 0, 1); }",
            "ps_5_0");
    CHECK_PIXELS(draw_and_resolve(&desc, NULL), NULL, 0xff000440, 1);
}

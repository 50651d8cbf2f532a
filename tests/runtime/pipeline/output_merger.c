/* Blending, logic operations, write masks, and the depth and stencil tests. */

#include "runtime/pipeline/scene.h"

#define BLEND(source, destination, op, source_alpha, destination_alpha) \
    { \
        TRUE, FALSE, D3D12_BLEND_##source, D3D12_BLEND_##destination, D3D12_BLEND_OP_##op, D3D12_BLEND_##source_alpha, \
                D3D12_BLEND_##destination_alpha, D3D12_BLEND_OP_ADD, D3D12_LOGIC_OP_NOOP, D3D12_COLOR_WRITE_ENABLE_ALL \
    }

static const float source_colour[] = {0.2f, 0.4f, 0.6f, 0.8f}, target_colour[] = {1.0f, 0.2f, 0.0f, 0.4f};

GPU_TEST(blending_follows_its_factors_and_format)
{
    static const struct
    {
        DXGI_FORMAT format;
        D3D12_RENDER_TARGET_BLEND_DESC blend;
        uint32_t expected;
    } cases[] = {
            {RGBA8, BLEND(SRC_ALPHA, INV_SRC_ALPHA, ADD, ONE, ZERO), 0xcc7a5c5c},
            {RGBA8, BLEND(ONE, ONE, REV_SUBTRACT, ZERO, ONE), 0x660000cc},
            {RGBA8, BLEND(ONE, ONE, SUBTRACT, DEST_ALPHA, ZERO), 0x52993300},
            {RGBA8, BLEND(ONE, ONE, MAX, ONE, ONE), 0xff9966ff},
            {RGBA8, BLEND(ONE, ONE, MIN, ZERO, ZERO), 0x00003333},
            {RGBA8, BLEND(BLEND_FACTOR, ZERO, ADD, INV_BLEND_FACTOR, ZERO), 0x99003333},
            {RGBA8, {.RenderTargetWriteMask = D3D12_COLOR_WRITE_ENABLE_BLUE | D3D12_COLOR_WRITE_ENABLE_ALPHA},
                    0xcc9933ff},
            {DXGI_FORMAT_A8_UNORM, {.RenderTargetWriteMask = D3D12_COLOR_WRITE_ENABLE_ALPHA}, 0xcc},
            {DXGI_FORMAT_A8_UNORM, {.RenderTargetWriteMask = D3D12_COLOR_WRITE_ENABLE_RED}, 0x66},
            {DXGI_FORMAT_A8_UNORM, BLEND(ONE, ONE, ADD, DEST_ALPHA, BLEND_FACTOR), 0x6b},
    };

    for (size_t i = 0; i < ARRAY_SIZE(cases); ++i)
    {
        D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = scene_desc(NULL, cases[i].format);
        struct target target = begin_target(cases[i].format, 1, 1, target_colour);

        desc.BlendState.RenderTarget[0] = cases[i].blend;
        ID3D12GraphicsCommandList_OMSetBlendFactor(gpu.list, (float[]){1.0f, 0.5f, 0.0f, 0.25f});
        draw_with(&desc, source_colour, 3);
        test_push_context("case %zu", i);
        CHECK_PIXELS(read_target(target), NULL, cases[i].expected, 1);
        test_pop_context();
    }
}

GPU_TEST(target_without_alpha_blends_as_opaque)
{
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = scene_desc(NULL, DXGI_FORMAT_B8G8R8X8_UNORM);
    struct target target = begin_target(DXGI_FORMAT_B8G8R8X8_UNORM, 1, 1, NULL);

    desc.BlendState.RenderTarget[0] = (D3D12_RENDER_TARGET_BLEND_DESC)BLEND(DEST_ALPHA, ZERO, ADD, ONE, ZERO);
    draw_with(&desc, NULL, 3);
    CHECK_EQ(read_u32(read_target(target).data) & 0xffffff, 0x00ff00);
}

GPU_TEST(second_output_can_be_a_blend_factor)
{
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = scene_desc(
            "void main(out float4 a : SV_Target0, out float4 b : SV_Target1) { a = 1; b = float4(0, 1, 0.2, 0.6); }",
            RGBA8);
    struct target target = begin_target(RGBA8, 1, 1, NULL);

    desc.BlendState.RenderTarget[0] =
            (D3D12_RENDER_TARGET_BLEND_DESC)BLEND(SRC1_COLOR, ZERO, ADD, INV_SRC1_ALPHA, ZERO);
    draw_with(&desc, NULL, 3);
    CHECK_PIXELS(read_target(target), NULL, 0x6633ff00, 1);

    desc.NumRenderTargets = 2;
    desc.RTVFormats[1] = RGBA8;
    CHECK_EQ(try_pipeline(&desc), E_INVALIDARG);
    CHECK_LOG("dual-source");
}

/* An operation's truth table is its result for the source bits 1100 and the target bits 1010. */
GPU_TEST(logic_operations_have_their_truth_tables)
{
    static const uint8_t tables[] = {0x0, 0xf, 0xc, 0x3, 0xa, 0x5, 0x8, 0x7, 0xe, 0x1, 0x6, 0x9, 0x4, 0x2, 0xd, 0xb};
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc =
            scene_desc("uint main() : SV_Target { return 0xcc; }", DXGI_FORMAT_R8_UINT);

    if (!gpu.options.OutputMergerLogicOp)
        SKIP("the driver has no logic operations");
    desc.BlendState.RenderTarget[0].LogicOpEnable = TRUE;
    for (size_t op = 0; op < ARRAY_SIZE(tables); ++op)
    {
        struct target target = begin_target(DXGI_FORMAT_R8_UINT, 1, 1, (float[4]){0xaa});

        desc.BlendState.RenderTarget[0].LogicOp = op;
        draw_with(&desc, NULL, 3);
        CHECK_EQ(*(const uint8_t *)read_target(target).data, tables[op] * 0x11, "for operation %zu", op);
    }

    desc.BlendState.RenderTarget[0] = (D3D12_RENDER_TARGET_BLEND_DESC)BLEND(ONE, ONE, ADD, ONE, ONE);
    CHECK_EQ(try_pipeline(&desc), E_INVALIDARG);
    CHECK_LOG("can't be blended");
}

GPU_TEST(targets_may_be_unwritten_null_or_missing)
{
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = scene_desc("float4 main() : SV_Target2 { return 1; }", RGBA8);
    struct target unwritten = begin_target(RGBA8, 1, 1, target_colour), masked = begin_target(RGBA8, 1, 1, NULL);
    D3D12_CPU_DESCRIPTOR_HANDLE null = cpu_handle(create_descriptor_heap(D3D12_DESCRIPTOR_HEAP_TYPE_RTV, 1, false), 0);

    ID3D12Device_CreateRenderTargetView(gpu.device, NULL,
            &(D3D12_RENDER_TARGET_VIEW_DESC){.Format = RGBA8, .ViewDimension = D3D12_RTV_DIMENSION_TEXTURE2D}, null);
    desc.NumRenderTargets = 4;
    desc.BlendState.IndependentBlendEnable = TRUE;
    for (int i = 1; i < 4; ++i)
    {
        desc.RTVFormats[i] = RGBA8;
        desc.BlendState.RenderTarget[i] = desc.BlendState.RenderTarget[0];
    }
    desc.BlendState.RenderTarget[2].RenderTargetWriteMask = D3D12_COLOR_WRITE_ENABLE_GREEN;
    ID3D12GraphicsCommandList_OMSetRenderTargets(
            gpu.list, 3, (D3D12_CPU_DESCRIPTOR_HANDLE[]){null, unwritten.rtv, masked.rtv}, FALSE, NULL);
    draw_with(&desc, NULL, 3);
    CHECK_PIXELS(read_target(unwritten), NULL, 0x660033ff, 0);
    CHECK_PIXELS(read_target(masked), NULL, 0x0000ff00, 0);
}

/* Each draw adds a bit of its own to the targets that its state has. The first has none. */
GPU_TEST(states_with_different_targets_take_turns)
{
    static const D3D12_RENDER_TARGET_BLEND_DESC adding = BLEND(ONE, ONE, ADD, ONE, ONE);
    static const char *const sources[] = {
            "void main() {}",
            "float added; float main() : SV_Target0 { return added; }",
            "float added; float main() : SV_Target1 { return added; }",
            "float added; void main(out float a : SV_Target0, out float b : SV_Target1) { a = b = added; }",
    };
    struct target first = begin_target(DXGI_FORMAT_R32_FLOAT, 1, 1, NULL);
    struct target second = begin_target(DXGI_FORMAT_R32_FLOAT, 1, 1, NULL);

    ID3D12GraphicsCommandList_OMSetRenderTargets(
            gpu.list, 2, (D3D12_CPU_DESCRIPTOR_HANDLE[]){first.rtv, second.rtv}, FALSE, NULL);
    for (unsigned int draw = 0; draw < 2 * ARRAY_SIZE(sources); ++draw)
    {
        unsigned int mask = draw % ARRAY_SIZE(sources);
        D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = scene_desc(sources[mask], DXGI_FORMAT_UNKNOWN);

        desc.NumRenderTargets = MIN(mask, 2);
        desc.BlendState.IndependentBlendEnable = TRUE;
        for (unsigned int i = 0; i < 2; ++i)
        {
            if (!(mask >> i & 1))
                continue;
            desc.RTVFormats[i] = DXGI_FORMAT_R32_FLOAT;
            desc.BlendState.RenderTarget[i] = adding;
        }
        draw_with(&desc, (float[4]){(float)(1u << draw)}, 3);
    }
    CHECK_PIXELS(read_target(first), NULL, float_to_bits(0xaa), 0);
    CHECK_PIXELS(read_target(second), NULL, float_to_bits(0xcc), 0);
}

/* Less the first, a function has a bit for each of less, equal and greater. */
GPU_TEST(depth_test_has_every_function)
{
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = scene_desc(NULL, RGBA8);

    desc.DSVFormat = DEPTH_STENCIL;
    desc.DepthStencilState = (D3D12_DEPTH_STENCIL_DESC){.DepthEnable = TRUE};
    desc.BlendState.RenderTarget[0] = (D3D12_RENDER_TARGET_BLEND_DESC)BLEND(ONE, ONE, ADD, ONE, ONE);
    for (unsigned int bits = 0; bits < 8; ++bits)
    {
        struct target target = begin_target(RGBA8, 1, 1, NULL);

        add_depth(target, 0.5f, 0);
        desc.DepthStencilState.DepthFunc = D3D12_COMPARISON_FUNC_NEVER + bits;
        for (int i = 0; i < 3; ++i)
        {
            set_depth(target, 0.25f * (float)(i + 1));
            draw_with(&desc, (float[4]){(float)(1 << i) / 255.0f}, 3);
        }
        CHECK_PIXELS(read_target(target), NULL, bits, 0);
    }
}

GPU_TEST(depth_is_tested_without_a_format_and_kept_by_a_read_only_view)
{
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = scene_desc(NULL, RGBA8);
    struct target target = begin_target(RGBA8, 1, 1, NULL);
    struct depth_target depth = add_depth(target, 1.0f, 0);

    desc.DepthStencilState = (D3D12_DEPTH_STENCIL_DESC){
            .DepthEnable = TRUE, .DepthWriteMask = D3D12_DEPTH_WRITE_MASK_ALL, .DepthFunc = D3D12_COMPARISON_FUNC_LESS};
    set_depth(target, 0.5f);
    draw_with(&desc, source_colour, 3);
    ID3D12GraphicsCommandList_OMSetRenderTargets(gpu.list, 1, &target.rtv, FALSE, &depth.read_only_dsv);
    set_depth(target, 0.25f);
    draw_with(&desc, NULL, 3);
    set_depth(target, 0.75f);
    draw_with(&desc, source_colour, 3);
    CHECK_PIXELS(read_target(target), NULL, GREEN, 0);
    CHECK_FLOAT_PIXELS(read_plane(depth, 0), NULL, 0.0, 0.5f);
}

GPU_TEST(stencil_has_every_operation)
{
    static const uint8_t expected[] = {[D3D12_STENCIL_OP_KEEP] = 0xff, 0x80, 0xb4, 0xff, 0xfe, 0x80, 0x80, 0xfe};
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = scene_desc(NULL, RGBA8);
    D3D12_DEPTH_STENCIL_DESC *state = &desc.DepthStencilState;

    desc.DSVFormat = DEPTH_STENCIL;
    *state = (D3D12_DEPTH_STENCIL_DESC){.StencilEnable = TRUE, .StencilReadMask = 0x14, .StencilWriteMask = 0x7f};
    state->FrontFace = state->BackFace = (D3D12_DEPTH_STENCILOP_DESC){
            D3D12_STENCIL_OP_KEEP, D3D12_STENCIL_OP_KEEP, D3D12_STENCIL_OP_KEEP, D3D12_COMPARISON_FUNC_NEVER};
    state->FrontFace.StencilFunc = D3D12_COMPARISON_FUNC_EQUAL;
    for (D3D12_STENCIL_OP op = D3D12_STENCIL_OP_KEEP; op <= D3D12_STENCIL_OP_DECR; ++op)
    {
        struct depth_target depth = add_depth(begin_target(RGBA8, 1, 1, NULL), 0.0f, 0xff);

        state->FrontFace.StencilPassOp = op;
        ID3D12GraphicsCommandList_OMSetStencilRef(gpu.list, 0x34);
        draw_with(&desc, NULL, 3);
        CHECK_EQ(*(const uint8_t *)read_plane(depth, 1).data, expected[op], "for operation %u", op);
    }
}

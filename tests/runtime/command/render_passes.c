/* BeginRenderPass() and EndRenderPass(). draws.c has one that clears and resolves. */

#include "common.h"

#define BEGINNING(name) D3D12_RENDER_PASS_BEGINNING_ACCESS_TYPE_##name
#define FLAG(name) D3D12_RENDER_PASS_FLAG_##name

static D3D12_RENDER_PASS_RENDER_TARGET_DESC access_to(
        struct target target, D3D12_RENDER_PASS_BEGINNING_ACCESS_TYPE type)
{
    return (D3D12_RENDER_PASS_RENDER_TARGET_DESC){
            target.rtv, {.Type = type}, {.Type = D3D12_RENDER_PASS_ENDING_ACCESS_TYPE_PRESERVE}};
}

static void run_empty_pass(
        const D3D12_RENDER_PASS_RENDER_TARGET_DESC *targets, UINT count, D3D12_RENDER_PASS_FLAGS flags)
{
    ID3D12GraphicsCommandList10_BeginRenderPass(newest_list(), count, targets, NULL, flags);
    ID3D12GraphicsCommandList10_EndRenderPass(newest_list());
}

GPU_TEST(a_target_that_a_pass_does_not_draw_to_takes_no_slot)
{
    struct target unused = create_target(RGBA8, 1, 1), drawn = create_target(RGBA8, 1, 1);
    const D3D12_RENDER_PASS_RENDER_TARGET_DESC targets[] = {
            access_to(unused, BEGINNING(NO_ACCESS)), access_to(drawn, BEGINNING(PRESERVE_LOCAL_RENDER))};

    bind_painter(unused);
    ID3D12GraphicsCommandList10_BeginRenderPass(newest_list(), ARRAY_SIZE(targets), targets, NULL, 0);
    paint(GREEN);
    ID3D12GraphicsCommandList10_EndRenderPass(newest_list());
    CHECK_ROW(unused, 0);
    CHECK_ROW(drawn, GREEN);
}

GPU_TEST(a_pass_can_bind_depth_for_reading_only)
{
    struct depth_target depth = create_depth_target(false, 1, 1, 1);
    const D3D12_RENDER_PASS_DEPTH_STENCIL_DESC access = {depth.dsv, {.Type = BEGINNING(PRESERVE)},
            {.Type = BEGINNING(NO_ACCESS)}, .DepthEndingAccess.Type = D3D12_RENDER_PASS_ENDING_ACCESS_TYPE_PRESERVE};
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = painter_desc(RGBA8);
    struct target target = create_target(RGBA8, 1, 1);
    const D3D12_RENDER_PASS_RENDER_TARGET_DESC color = access_to(target, BEGINNING(PRESERVE));

    desc.DSVFormat = DXGI_FORMAT_D32_FLOAT;
    desc.DepthStencilState =
            (D3D12_DEPTH_STENCIL_DESC){TRUE, D3D12_DEPTH_WRITE_MASK_ALL, .DepthFunc = D3D12_COMPARISON_FUNC_LESS};
    bind_target(target);
    bind_pipeline(&desc);
    CMD(ClearDepthStencilView, depth.dsv, D3D12_CLEAR_FLAG_DEPTH, 0.5f, 0, 0, NULL);
    ID3D12GraphicsCommandList10_BeginRenderPass(newest_list(), 1, &color, &access, FLAG(BIND_READ_ONLY_DEPTH));
    paint(GREEN);
    ID3D12GraphicsCommandList10_EndRenderPass(newest_list());
    CHECK_ROW(target, GREEN);
    CHECK_FLOAT_PIXELS(read_texture(depth.texture, STATE(DEPTH_WRITE), 0), NULL, 0.0, 0.5);
}

GPU_TEST(a_pass_that_breaks_the_rules_fails_the_list)
{
    struct target first = create_target(RGBA8, 1, 1), second = create_target(RGBA8, 1, 1);
    const D3D12_RENDER_PASS_RENDER_TARGET_DESC targets[] = {access_to(first, BEGINNING(PRESERVE)),
            access_to(second, BEGINNING(PRESERVE)), access_to(first, BEGINNING(PRESERVE))};

    run_empty_pass(targets, 2, FLAG(SUSPENDING_PASS));
    run_empty_pass(targets + 1, 2, FLAG(RESUMING_PASS) | FLAG(SUSPENDING_PASS));
    flush();

    run_empty_pass(targets, 2, FLAG(SUSPENDING_PASS));
    run_empty_pass(targets, 1, FLAG(RESUMING_PASS));
    CHECK_REFUSED(E_INVALIDARG, "with the same targets");
    run_empty_pass(targets, 2, FLAG(SUSPENDING_PASS));
    run_empty_pass(targets, 2, 0);
    CHECK_REFUSED(E_INVALIDARG, "must resume it");

    ID3D12GraphicsCommandList10_BeginRenderPass(newest_list(), 1, targets, NULL, 0);
    clear_target(first, RED);
    ID3D12GraphicsCommandList10_EndRenderPass(newest_list());
    CHECK_REFUSED(E_FAIL, "A render pass can't hold ClearRenderTargetView()");
}

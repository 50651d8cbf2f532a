/* Predication. Each test runs its commands under every predicate, and expects them to take effect or not. */

#include "common.h"

static const struct
{
    uint64_t value;
    D3D12_PREDICATION_OP operation;
    bool runs;
} predicates[] = {
        {0, D3D12_PREDICATION_OP_EQUAL_ZERO, false},
        {0, D3D12_PREDICATION_OP_NOT_EQUAL_ZERO, true},
        {UINT64_C(1) << 32, D3D12_PREDICATION_OP_EQUAL_ZERO, true},
        {2, D3D12_PREDICATION_OP_NOT_EQUAL_ZERO, false},
};

static size_t current;

static void for_each_predicate(void (*test)(bool runs))
{
    for (current = 0; current < ARRAY_SIZE(predicates); ++current)
    {
        test_push_context("predicate %zu", current);
        test(predicates[current].runs);
        test_pop_context();
    }
}

/* The buffer then gets the opposite value, which must not matter. */
static void begin_predication(void)
{
    const uint64_t values[] = {0, predicates[current].value}, opposite = !values[1];
    ID3D12Resource *buffer = create_buffer(values, sizeof(values), 0, STATE(PREDICATION));
    ID3D12GraphicsCommandList10 *list = newest_list();

    CMD(SetPredication, buffer, sizeof(*values), predicates[current].operation);
    transition(buffer, STATE(PREDICATION), STATE(COPY_DEST));
    ID3D12GraphicsCommandList10_WriteBufferImmediate(list, 2,
            (D3D12_WRITEBUFFERIMMEDIATE_PARAMETER[]){{address_of(buffer) + 8, opposite}, {address_of(buffer) + 12, 0}},
            NULL);
}

static void end_predication(void)
{
    CMD(SetPredication, NULL, 0, D3D12_PREDICATION_OP_EQUAL_ZERO);
}

static void draw_and_clear(bool runs)
{
    struct target drawn = create_target(RGBA8, 2, 1), cleared = create_target(RGBA8, 2, 1);

    clear_target(cleared, RED);
    bind_painter(drawn);
    paint(RED);
    begin_predication();
    clear_target(cleared, GREEN);
    paint(GREEN);
    end_predication();
    CMD(RSSetScissorRects, 1, &(RECT){1, 0, 2, 1});
    paint(BLUE);

    CHECK_BYTES(read_target(drawn).data, ((uint32_t[]){runs ? GREEN : RED, BLUE}), 2 * sizeof(uint32_t));
    CHECK_PIXELS(read_target(cleared), NULL, runs ? GREEN : RED, 0);
}

GPU_TEST(draws_and_clears_obey_the_predicate)
{
    for_each_predicate(draw_and_clear);
}

static void dispatch_and_clear(bool runs)
{
    static const D3D12_UNORDERED_ACCESS_VIEW_DESC view = {
            DXGI_FORMAT_R32_UINT, D3D12_UAV_DIMENSION_BUFFER, .Buffer.NumElements = 1};
    static const uint32_t words[] = {1, 10, 1, 1, 50, 1, 1};
    ID3D12Resource *arguments = create_upload_buffer(words, sizeof(words));
    struct uav counter = create_uav(create_counter(), &view);

    bind_counter(gpu.list, counter.resource);
    begin_predication();
    clear_uav(counter, (UINT[4]){100}, 0, NULL);
    CMD(Dispatch, 2, 1, 1);
    CMD(ExecuteIndirect, create_signature(D3D12_INDIRECT_ARGUMENT_TYPE_DISPATCH, 12), 2, arguments, 4, arguments, 0);
    end_predication();
    CHECK_EQ(read_counter(counter.resource), runs ? 112 : 0);
}

GPU_TEST(dispatches_and_uav_clears_obey_the_predicate)
{
    for_each_predicate(dispatch_and_clear);
}

static void copy_and_resolve(bool runs)
{
    ID3D12Resource *buffer = create_buffer("abcdefg", 8, 0, STATE(COPY_DEST));
    struct target source = create_target(RGBA8, 3, 2), copied = create_target(RGBA8, 3, 2);
    struct target resolved = create_target(RGBA8, 3, 2), samples;
    D3D12_RESOURCE_DESC desc = ID3D12Resource_GetDesc(source.texture);

    desc.Alignment = 0;
    desc.SampleDesc.Count = 4;
    samples = create_target_from(&desc, NULL);
    clear_target(source, GREEN);
    clear_target(samples, GREEN);
    clear_target(copied, RED);
    clear_target(resolved, RED);
    transition(source.texture, STATE(RENDER_TARGET), STATE(COPY_SOURCE));
    transition(copied.texture, STATE(RENDER_TARGET), STATE(COPY_DEST));
    transition(samples.texture, STATE(RENDER_TARGET), STATE(RESOLVE_SOURCE));
    transition(resolved.texture, STATE(RENDER_TARGET), STATE(RESOLVE_DEST));

    begin_predication();
    CMD(CopyBufferRegion, buffer, 1, create_upload_buffer("VWXYZ", 5), 0, 5);
    CMD(CopyResource, copied.texture, source.texture);
    CMD(ResolveSubresource, resolved.texture, 0, samples.texture, 0, RGBA8);
    end_predication();

    CHECK_STRING(read_buffer(buffer, STATE(COPY_DEST)), runs ? "aVWXYZg" : "abcdefg");
    CHECK_PIXELS(read_texture(copied.texture, STATE(COPY_DEST), 0), NULL, runs ? GREEN : RED, 0);
    CHECK_PIXELS(read_texture(resolved.texture, STATE(RESOLVE_DEST), 0), NULL, runs ? GREEN : RED, 0);
}

GPU_TEST(copies_and_resolves_obey_the_predicate)
{
    for_each_predicate(copy_and_resolve);
}

GPU_TEST(a_predicate_must_be_an_aligned_value_in_a_buffer)
{
    CMD(SetPredication, create_upload_buffer(NULL, 16), 4, D3D12_PREDICATION_OP_EQUAL_ZERO);
    CHECK_REFUSED(E_INVALIDARG, "no multiple of 8");
    CMD(SetPredication, create_target(RGBA8, 2, 2).texture, 0, D3D12_PREDICATION_OP_EQUAL_ZERO);
    CHECK_REFUSED(E_INVALIDARG, "not a buffer");
}

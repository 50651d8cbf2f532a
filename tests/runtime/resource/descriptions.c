/* Which descriptions are refused, and what follows from the rest. */

#include "runtime/support/fixture.h"

#define RGBA DXGI_FORMAT_R8G8B8A8_UNORM
#define TARGET D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET
#define DEPTH D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL

static void check_refused(
        const D3D12_RESOURCE_DESC *desc, D3D12_HEAP_TYPE type, D3D12_RESOURCE_STATES state, const char *field)
{
    const D3D12_HEAP_PROPERTIES heap = {.Type = type};
    void *resource = &resource;
    const char *log;

    CHECK_EQ(ID3D12Device_CreateCommittedResource(
                     gpu.device, &heap, 0, desc, state, NULL, &IID_ID3D12Resource, &resource),
            E_INVALIDARG, "for %s", field);
    CHECK(!keep(resource));
    CHECK_CONTAINS(log = take_log(), field);
    CHECK_EQ(strchr(log, '\n'), strrchr(log, '\n'), "There is more than one line: %s", log);
}

/* Changes one field of a valid description. */
#define CHECK_FIELD(valid, field, value) \
    do \
    { \
        D3D12_RESOURCE_DESC changed = valid; \
        changed.field = value; \
        check_refused(&changed, D3D12_HEAP_TYPE_DEFAULT, D3D12_RESOURCE_STATE_COMMON, #field); \
    } while (0)

GPU_TEST(an_invalid_description_names_its_field)
{
    const D3D12_RESOURCE_DESC buffer = buffer_desc(16, 0), texture = texture_desc(RGBA, 512, 512, 0);

    CHECK_FIELD(buffer, Dimension, D3D12_RESOURCE_DIMENSION_UNKNOWN);
    CHECK_FIELD(buffer, Width, 0);
    CHECK_FIELD(buffer, Height, 2);
    CHECK_FIELD(buffer, MipLevels, 0);
    CHECK_FIELD(buffer, Format, RGBA);
    CHECK_FIELD(buffer, Layout, D3D12_TEXTURE_LAYOUT_UNKNOWN);
    CHECK_FIELD(buffer, Alignment, 4096);
    CHECK_FIELD(buffer, Flags, D3D12_RESOURCE_FLAG_ALLOW_SIMULTANEOUS_ACCESS);

    CHECK_FIELD(texture, Width, 16385);
    CHECK_FIELD(texture, DepthOrArraySize, 2049);
    CHECK_FIELD(texture, MipLevels, 16);
    CHECK_FIELD(texture, Format, DXGI_FORMAT_UNKNOWN);
    CHECK_FIELD(texture, Format, 0x7fffffff);
    CHECK_FIELD(texture, SampleDesc.Count, 3);
    CHECK_FIELD(texture, SampleDesc.Quality, 1);
    CHECK_FIELD(texture, Layout, D3D12_TEXTURE_LAYOUT_ROW_MAJOR);
    CHECK_FIELD(texture, Alignment, 4096);
    CHECK_FIELD(texture, Flags, 0x10000);
    CHECK_FIELD(texture, Flags, D3D12_RESOURCE_FLAG_DENY_SHADER_RESOURCE);
    CHECK_FIELD(texture_desc(DXGI_FORMAT_D32_FLOAT, 4, 4, DEPTH), Flags, DEPTH | TARGET);
    CHECK_FIELD(texture_desc(DXGI_FORMAT_D32_FLOAT, 4, 4, DEPTH), Format, RGBA);
    CHECK_FIELD(texture_desc(DXGI_FORMAT_BC1_UNORM, 4, 4, 0), Flags, TARGET);
}

GPU_TEST(the_heap_and_state_must_suit_the_resource)
{
    const D3D12_RESOURCE_DESC buffer = buffer_desc(16, 0), texture = texture_desc(RGBA, 4, 4, 0);
    const D3D12_RESOURCE_DESC writable = buffer_desc(16, D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS);

    check_refused(&texture, D3D12_HEAP_TYPE_UPLOAD, D3D12_RESOURCE_STATE_GENERIC_READ, "Dimension");
    check_refused(&writable, D3D12_HEAP_TYPE_READBACK, D3D12_RESOURCE_STATE_COPY_DEST, "Flags");
    check_refused(&buffer, D3D12_HEAP_TYPE_UPLOAD, D3D12_RESOURCE_STATE_COPY_DEST, "InitialState");
    check_refused(&buffer, D3D12_HEAP_TYPE_READBACK, D3D12_RESOURCE_STATE_GENERIC_READ, "InitialState");
    check_refused(&texture, D3D12_HEAP_TYPE_DEFAULT, D3D12_RESOURCE_STATE_RENDER_TARGET, "InitialState");
    check_refused(&texture, D3D12_HEAP_TYPE_DEFAULT, D3D12_RESOURCE_STATE_COPY_DEST | D3D12_RESOURCE_STATE_COPY_SOURCE,
            "InitialState");
}

GPU_TEST(defaults_are_filled_in)
{
    D3D12_RESOURCE_DESC desc = texture_desc(RGBA, 5, 20, 0);

    desc.MipLevels = 0;
    desc = ID3D12Resource_GetDesc(create_texture(&desc, D3D12_RESOURCE_STATE_COMMON));
    CHECK_EQ(desc.MipLevels, 5);
    CHECK_EQ(desc.Alignment, D3D12_DEFAULT_RESOURCE_PLACEMENT_ALIGNMENT);

    desc.Dimension = D3D12_RESOURCE_DIMENSION_TEXTURE3D;
    desc.DepthOrArraySize = 64;
    desc.MipLevels = 0;
    CHECK_EQ(ID3D12Resource_GetDesc(create_texture(&desc, D3D12_RESOURCE_STATE_COMMON)).MipLevels, 7);
}

GPU_TEST(footprints_follow_each_other)
{
    static const struct
    {
        DXGI_FORMAT format;
        UINT subresource;
        D3D12_PLACED_SUBRESOURCE_FOOTPRINT layout;
        UINT rows, row_size, total;
    } cases[] = {
            {RGBA, 0, {7, {RGBA, 100, 12, 1, 512}}, 12, 400, 6032},
            {RGBA, 1, {7 + 6144, {RGBA, 50, 6, 1, 256}}, 6, 200, 7624},
            {DXGI_FORMAT_BC1_UNORM, 1, {7 + 1024, {DXGI_FORMAT_BC1_UNORM, 52, 8, 1, 256}}, 2, 104, 1384},
            {DXGI_FORMAT_D24_UNORM_S8_UINT, 1, {7 + 6144, {DXGI_FORMAT_R32_TYPELESS, 50, 6, 1, 512}}, 6, 200, 8904},
            {DXGI_FORMAT_D24_UNORM_S8_UINT, 2, {7 + 9216, {DXGI_FORMAT_R8_TYPELESS, 100, 12, 1, 512}}, 12, 100, 14948},
    };

    for (size_t i = 0; i < ARRAY_SIZE(cases); ++i)
    {
        D3D12_RESOURCE_DESC desc = texture_desc(cases[i].format, 100, 12, 0);
        D3D12_PLACED_SUBRESOURCE_FOOTPRINT layouts[3];
        UINT64 row_sizes[3], total;
        UINT last = cases[i].subresource, rows[3];

        desc.MipLevels = 2;
        ID3D12Device_GetCopyableFootprints(gpu.device, &desc, 0, last + 1, 7, layouts, rows, row_sizes, &total);
        test_push_context("case %zu", i);
        CHECK_EQ(layouts[last].Offset, cases[i].layout.Offset);
        CHECK_BYTES(&layouts[last].Footprint, &cases[i].layout.Footprint, sizeof(layouts->Footprint));
        CHECK_EQ(rows[last], cases[i].rows);
        CHECK_EQ(row_sizes[last], cases[i].row_size);
        CHECK_EQ(total, cases[i].total);
        test_pop_context();
    }
}

GPU_TEST(a_bad_request_has_no_size)
{
    D3D12_RESOURCE_DESC desc = texture_desc(RGBA, 4, 4, 0);
    D3D12_PLACED_SUBRESOURCE_FOOTPRINT layout;
    UINT64 total;

    ID3D12Device_GetCopyableFootprints(gpu.device, &desc, UINT32_MAX, 1, 0, &layout, NULL, NULL, &total);
    CHECK_EQ(layout.Offset, UINT64_MAX);
    CHECK_EQ(layout.Footprint.RowPitch, UINT32_MAX);
    CHECK_EQ(total, UINT64_MAX);
    CHECK_LOG("FirstSubresource");

    desc.Height = 0;
    CHECK_EQ(ID3D12Device_GetResourceAllocationInfo(gpu.device, 0, 1, &desc).SizeInBytes, UINT64_MAX);
    desc = buffer_desc(UINT64_MAX - 1, 0);
    CHECK_EQ(ID3D12Device_GetResourceAllocationInfo(gpu.device, 0, 1, &desc).SizeInBytes, UINT64_MAX);
    desc = buffer_desc(65537, 0);
    CHECK_EQ(ID3D12Device_GetResourceAllocationInfo(gpu.device, 0, 1, &desc).SizeInBytes, 131072);
}

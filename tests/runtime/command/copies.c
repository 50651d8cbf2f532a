/* Copies and resolves. */

#include "common.h"

static ID3D12Resource *create_plain_texture(DXGI_FORMAT format, UINT width, UINT height, D3D12_RESOURCE_STATES state)
{
    D3D12_RESOURCE_DESC desc = texture_desc(format, width, height, 0);

    return create_texture(&desc, state);
}

static D3D12_TEXTURE_COPY_LOCATION footprint_in(ID3D12Resource *buffer, UINT64 offset, D3D12_SUBRESOURCE_FOOTPRINT size)
{
    return (D3D12_TEXTURE_COPY_LOCATION){
            buffer, D3D12_TEXTURE_COPY_TYPE_PLACED_FOOTPRINT, .PlacedFootprint = {offset, size}};
}

static void copy_box(
        D3D12_TEXTURE_COPY_LOCATION to, UINT x, UINT y, UINT z, D3D12_TEXTURE_COPY_LOCATION from, const D3D12_BOX *box)
{
    CMD(CopyTextureRegion, &to, x, y, z, &from, box);
}

GPU_TEST(overlapping_buffer_writes_land_in_order)
{
    uint8_t expected[1024] = {0};
    const uint8_t *bytes = random_bytes(sizeof(expected), 1);
    ID3D12Resource *source = create_upload_buffer(bytes, sizeof(expected));
    ID3D12Resource *destination = create_buffer(NULL, sizeof(expected), 0, STATE(COPY_DEST));
    ID3D12GraphicsCommandList10 *list = newest_list();
    struct test_random random = {2};

    for (unsigned int i = 0; i < 300; ++i)
    {
        uint32_t size = 1 + test_random_below(&random, i < 200 ? 3 : 100);
        uint32_t to = test_random_below(&random, 900), from = test_random_below(&random, 900);

        CMD(CopyBufferRegion, destination, to, source, from, size);
        memcpy(&expected[to], &bytes[from], size);
        if (i % 10)
            continue;
        ID3D12GraphicsCommandList10_WriteBufferImmediate(list, 1,
                &(D3D12_WRITEBUFFERIMMEDIATE_PARAMETER){address_of(destination) + (to & ~3u), i},
                &(D3D12_WRITEBUFFERIMMEDIATE_MODE){i % 3});
        memcpy(&expected[to & ~3u], &i, sizeof(i));
    }
    CHECK_BYTES(read_buffer(destination, STATE(COPY_DEST)), expected, sizeof(expected));
}

GPU_TEST(a_box_goes_from_a_buffer_through_volumes_and_back)
{
    static const struct
    {
        DXGI_FORMAT format;
        UINT size;
    } cases[] = {{DXGI_FORMAT_R8_UINT, 1}, {RGBA8, 4}, {DXGI_FORMAT_R32G32B32A32_UINT, 16}};

    for (size_t i = 0; i < ARRAY_SIZE(cases); ++i)
    {
        const D3D12_SUBRESOURCE_FOOTPRINT footprint = {cases[i].format, 5, 4, 3, 256};
        D3D12_RESOURCE_DESC desc = texture_desc(cases[i].format, 6, 6, 0);
        uint8_t expected[512 + 256 * 4 * 3] = {0};
        const uint8_t *bytes = random_bytes(sizeof(expected), i);
        ID3D12Resource *readback = create_readback_buffer(sizeof(expected)), *first, *second;

        desc.Dimension = D3D12_RESOURCE_DIMENSION_TEXTURE3D;
        desc.DepthOrArraySize = 4;
        first = create_texture(&desc, STATE(COPY_DEST));
        second = create_texture(&desc, STATE(COMMON));
        copy_box(subresource_of(first, 0), 3, 2, 1,
                footprint_in(create_upload_buffer(bytes, sizeof(expected)), 512, footprint),
                &(D3D12_BOX){1, 1, 1, 4, 3, 3});
        transition(first, STATE(COPY_DEST), STATE(COPY_SOURCE));
        copy_box(subresource_of(second, 0), 0, 1, 2, subresource_of(first, 0), &(D3D12_BOX){3, 2, 1, 6, 4, 3});
        transition(second, STATE(COPY_DEST), STATE(COPY_SOURCE));
        copy_box(footprint_in(readback, 512, footprint), 1, 1, 1, subresource_of(second, 0),
                &(D3D12_BOX){0, 1, 2, 3, 3, 4});
        flush();

        for (UINT z = 1; z < 3; ++z)
        {
            for (UINT y = 1; y < 3; ++y)
            {
                size_t offset = 512 + 256 * (4 * z + y) + cases[i].size;

                memcpy(&expected[offset], &bytes[offset], 3 * cases[i].size);
            }
        }
        CHECK_BYTES(map_buffer(readback), expected, sizeof(expected), "format %#x", cases[i].format);
    }
}

GPU_TEST(rows_need_not_be_a_whole_number_of_texels_apart)
{
    const D3D12_SUBRESOURCE_FOOTPRINT footprint = {DXGI_FORMAT_R32G32B32_FLOAT, 2, 70, 1, 256};
    D3D12_FEATURE_DATA_FORMAT_SUPPORT support = {.Format = footprint.Format};
    const uint8_t *bytes = random_bytes(512 + 70 * 256, 3);
    ID3D12Resource *readback = create_readback_buffer(512 + 70 * 256), *texture;
    const uint8_t *result = map_buffer(readback);

    ID3D12Device_CheckFeatureSupport(gpu.device, D3D12_FEATURE_FORMAT_SUPPORT, &support, sizeof(support));
    if (!(support.Support1 & D3D12_FORMAT_SUPPORT1_TEXTURE2D))
        SKIP("The driver has no textures of three 32-bit channels.");

    texture = create_plain_texture(footprint.Format, 2, 70, STATE(COPY_DEST));
    copy_box(subresource_of(texture, 0), 0, 0, 0,
            footprint_in(create_upload_buffer(bytes, 512 + 70 * 256), 512, footprint), NULL);
    transition(texture, STATE(COPY_DEST), STATE(COPY_SOURCE));
    copy_box(footprint_in(readback, 0, footprint), 0, 0, 0, subresource_of(texture, 0), NULL);
    flush();
    for (UINT y = 0; y < 70; ++y)
        CHECK_BYTES(&result[256 * y], &bytes[512 + 256 * y], 24, "row %u", y);
}

GPU_TEST(a_whole_texture_is_copied_with_its_levels_and_layers)
{
    D3D12_RESOURCE_DESC desc = texture_desc(DXGI_FORMAT_BC1_UNORM, 8, 8, 0);
    ID3D12Resource *source, *destination;

    desc.MipLevels = 4;
    desc.DepthOrArraySize = 2;
    source = create_texture(&desc, STATE(COPY_SOURCE));
    desc.Format = DXGI_FORMAT_BC1_UNORM_SRGB;
    destination = create_texture(&desc, STATE(COPY_DEST));
    for (UINT i = 0; i < 8; ++i)
        write_texture(source, STATE(COPY_SOURCE), i, random_bytes(32, i));
    CMD(CopyResource, destination, source);
    for (UINT i = 0; i < 8; ++i)
        CHECK_BYTES(read_texture(destination, STATE(COPY_DEST), i).data, random_bytes(32, i), i % 4 ? 8 : 32, "%u", i);
}

GPU_TEST(blocks_are_copied_to_and_from_texels_of_their_size)
{
    ID3D12Resource *texels = create_plain_texture(DXGI_FORMAT_R32G32_UINT, 2, 2, STATE(COPY_SOURCE));
    ID3D12Resource *again = create_plain_texture(DXGI_FORMAT_R32G32_UINT, 2, 2, STATE(COPY_DEST));
    D3D12_RESOURCE_DESC desc = texture_desc(DXGI_FORMAT_BC1_UNORM, 8, 8, 0);
    const uint64_t *words = random_bytes(32, 4);
    ID3D12Resource *blocks;

    desc.MipLevels = 3;
    blocks = create_texture(&desc, STATE(COPY_DEST));
    write_texture(texels, STATE(COPY_SOURCE), 0, words);
    copy_box(subresource_of(blocks, 0), 0, 0, 0, subresource_of(texels, 0), NULL);
    copy_box(subresource_of(blocks, 2), 0, 0, 0, subresource_of(texels, 0), &(D3D12_BOX){1, 1, 0, 2, 2, 1});
    transition(blocks, STATE(COPY_DEST), STATE(COPY_SOURCE));
    copy_box(subresource_of(again, 0), 0, 0, 0, subresource_of(blocks, 0), NULL);
    copy_box(subresource_of(again, 0), 1, 0, 0, subresource_of(blocks, 2), NULL);

    CHECK_BYTES(read_texture(blocks, STATE(COPY_SOURCE), 0).data, words, 32);
    CHECK_BYTES(
            read_texture(again, STATE(COPY_DEST), 0).data, ((uint64_t[]){words[0], words[3], words[2], words[3]}), 32);
}

GPU_TEST(depth_and_stencil_are_copied_to_color_and_back)
{
    static const float depths[] = {0.0f, 0.25f, 0.5f};
    static const uint8_t stencils[] = {1, 2, 0xfe};
    struct depth_target first = create_depth_target(true, 3, 1, 1), second = create_depth_target(true, 3, 1, 1);
    ID3D12Resource *planes[] = {create_plain_texture(DXGI_FORMAT_R32_FLOAT, 3, 1, STATE(COPY_SOURCE)),
            create_plain_texture(DXGI_FORMAT_R8_UINT, 3, 1, STATE(COPY_SOURCE))};

    transition(first.texture, STATE(DEPTH_WRITE), STATE(COPY_DEST));
    for (UINT plane = 0; plane < 2; ++plane)
    {
        write_texture(planes[plane], STATE(COPY_SOURCE), 0, plane ? (const void *)stencils : depths);
        copy_box(subresource_of(first.texture, plane), 0, 0, 0, subresource_of(planes[plane], 0), NULL);
    }
    transition(first.texture, STATE(COPY_DEST), STATE(COPY_SOURCE));
    transition(second.texture, STATE(DEPTH_WRITE), STATE(COPY_DEST));
    CMD(CopyResource, second.texture, first.texture);
    transition(second.texture, STATE(COPY_DEST), STATE(COPY_SOURCE));

    for (UINT plane = 0; plane < 2; ++plane)
    {
        ID3D12Resource *result =
                create_plain_texture(plane ? DXGI_FORMAT_R8_UINT : DXGI_FORMAT_R32_FLOAT, 3, 1, STATE(COPY_DEST));

        copy_box(subresource_of(result, 0), 0, 0, 0, subresource_of(second.texture, plane), NULL);
        CHECK_BYTES(read_texture(result, STATE(COPY_DEST), 0).data, plane ? (const void *)stencils : depths,
                plane ? sizeof(stencils) : sizeof(depths));
    }
}

/* Four samples, in the render target state. */
static struct target create_multisampled_target(DXGI_FORMAT format, DXGI_FORMAT view_format, UINT width)
{
    D3D12_RESOURCE_DESC desc = texture_desc(format, width, 1, D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET);

    desc.SampleDesc.Count = 4;
    return create_target_from(
            &desc, &(D3D12_RENDER_TARGET_VIEW_DESC){.Format = view_format, D3D12_RTV_DIMENSION_TEXTURE2DMS});
}

static void paint_samples(struct target target, DXGI_FORMAT format, UINT sample_mask, uint32_t color)
{
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = painter_desc(format);

    desc.SampleDesc.Count = 4;
    desc.SampleMask = sample_mask;
    bind_target(target);
    bind_pipeline(&desc);
    paint(color);
}

GPU_TEST(each_sample_is_copied_between_color_and_depth)
{
    struct target first = create_multisampled_target(DXGI_FORMAT_R32_FLOAT, DXGI_FORMAT_R32_FLOAT, 2);
    struct target second = create_multisampled_target(DXGI_FORMAT_R32_TYPELESS, DXGI_FORMAT_R32_FLOAT, 2);
    ID3D12Resource *resolved = create_plain_texture(DXGI_FORMAT_R32_FLOAT, 2, 1, STATE(RESOLVE_DEST));
    struct depth_target depth = create_depth_target(false, 2, 1, 4);
    struct target plain = create_target(RGBA8, 2, 1);

    paint_samples(first, DXGI_FORMAT_R32_FLOAT, 0x4, RED);
    bind_painter(plain);
    paint(RED);
    transition(first.texture, STATE(RENDER_TARGET), STATE(COPY_SOURCE));
    transition(depth.texture, STATE(DEPTH_WRITE), STATE(COPY_DEST));
    CMD(CopyResource, depth.texture, first.texture);
    transition(depth.texture, STATE(COPY_DEST), STATE(COPY_SOURCE));
    transition(second.texture, STATE(RENDER_TARGET), STATE(COPY_DEST));
    CMD(CopyResource, second.texture, depth.texture);
    transition(second.texture, STATE(COPY_DEST), STATE(RESOLVE_SOURCE));
    CMD(ResolveSubresource, resolved, 0, second.texture, 0, DXGI_FORMAT_R32_FLOAT);
    paint(GREEN);

    CHECK_FLOAT_PIXELS(read_texture(resolved, STATE(RESOLVE_DEST), 0), NULL, 0.0, 0.25f);
    CHECK_PIXELS(read_target(plain), NULL, GREEN, 0);
}

GPU_TEST(multisampled_stencil_is_copied_through_color)
{
    struct depth_target first = create_depth_target(true, 2, 1, 4), second = create_depth_target(true, 2, 1, 4);
    struct target color = create_multisampled_target(DXGI_FORMAT_R8_TYPELESS, DXGI_FORMAT_R8_UINT, 2);
    ID3D12Resource *resolved = create_plain_texture(DXGI_FORMAT_R8_UNORM, 2, 1, STATE(RESOLVE_DEST));

    CMD(ClearDepthStencilView, first.dsv, D3D12_CLEAR_FLAG_STENCIL, 0.0f, 0xa5, 0, NULL);
    CMD(ClearDepthStencilView, second.dsv, D3D12_CLEAR_FLAG_STENCIL, 0.0f, 0x5a, 0, NULL);
    transition(first.texture, STATE(DEPTH_WRITE), STATE(COPY_SOURCE));
    transition(second.texture, STATE(DEPTH_WRITE), STATE(COPY_DEST));
    transition(color.texture, STATE(RENDER_TARGET), STATE(COPY_DEST));
    copy_box(subresource_of(color.texture, 0), 0, 0, 0, subresource_of(first.texture, 1), NULL);
    transition(color.texture, STATE(COPY_DEST), STATE(COPY_SOURCE));
    copy_box(subresource_of(second.texture, 1), 0, 0, 0, subresource_of(color.texture, 0), NULL);

    transition(color.texture, STATE(COPY_SOURCE), STATE(RENDER_TARGET));
    clear_target(color, 0);
    transition(color.texture, STATE(RENDER_TARGET), STATE(COPY_DEST));
    transition(second.texture, STATE(COPY_DEST), STATE(COPY_SOURCE));
    copy_box(subresource_of(color.texture, 0), 0, 0, 0, subresource_of(second.texture, 1), NULL);
    transition(color.texture, STATE(COPY_DEST), STATE(RESOLVE_SOURCE));
    CMD(ResolveSubresource, resolved, 0, color.texture, 0, DXGI_FORMAT_R8_UNORM);
    CHECK_PIXELS(read_texture(resolved, STATE(RESOLVE_DEST), 0), NULL, 0xa5, 0);
}

GPU_TEST(a_resolve_averages_in_the_format_that_it_is_given)
{
    static const struct
    {
        DXGI_FORMAT format;
        D3D12_RESOURCE_FLAGS flags;
        uint32_t expected;
    } cases[] = {
            {DXGI_FORMAT_R16_UNORM, 0, 0x1e00},
            {DXGI_FORMAT_R16_FLOAT, 0, 0x3800},
            {DXGI_FORMAT_R16_FLOAT, D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET, 0x3800},
    };
    struct target source = create_multisampled_target(DXGI_FORMAT_R16_TYPELESS, DXGI_FORMAT_R16_FLOAT, 2);

    paint_samples(source, DXGI_FORMAT_R16_FLOAT, 0x3, RED);
    transition(source.texture, STATE(RENDER_TARGET), STATE(RESOLVE_SOURCE));
    for (size_t i = 0; i < ARRAY_SIZE(cases); ++i)
    {
        D3D12_RESOURCE_DESC desc = texture_desc(DXGI_FORMAT_R16_TYPELESS, 2, 1, cases[i].flags);
        ID3D12Resource *resolved = create_texture(&desc, STATE(RESOLVE_DEST));

        test_push_context("case %zu", i);
        CMD(ResolveSubresource, resolved, 0, source.texture, 0, cases[i].format);
        CHECK_PIXELS(read_texture(resolved, STATE(RESOLVE_DEST), 0), NULL, cases[i].expected, 0);
        test_pop_context();
    }
}

GPU_TEST(a_region_is_resolved_to_another_place)
{
    struct target source = create_multisampled_target(RGBA8, RGBA8, 3);
    ID3D12Resource *resolved = create_plain_texture(RGBA8, 4, 1, STATE(RESOLVE_DEST));

    clear_target(source, RED);
    CMD(ClearRenderTargetView, source.rtv, (float[]){0, 1, 0, 1}, 1, &(RECT){2, 0, 3, 1});
    transition(source.texture, STATE(RENDER_TARGET), STATE(RESOLVE_SOURCE));
    ID3D12GraphicsCommandList10_ResolveSubresourceRegion(newest_list(), resolved, 0, 2, 0, source.texture, 0,
            &(RECT){1, 0, 3, 1}, RGBA8, D3D12_RESOLVE_MODE_AVERAGE);
    CHECK_BYTES(read_texture(resolved, STATE(RESOLVE_DEST), 0).data, ((uint32_t[]){0, 0, RED, GREEN}), 16);

    CMD(ResolveSubresource, resolved, 0, source.texture, 0, DXGI_FORMAT_R32_FLOAT);
    CHECK_REFUSED(E_INVALIDARG, "not one of the source's");
    CMD(ResolveSubresource, resolved, 0, resolved, 0, RGBA8);
    CHECK_REFUSED(E_INVALIDARG, "must be multisampled");
}

GPU_TEST(invalid_copies_fail_the_list)
{
    ID3D12Resource *buffer = create_buffer(NULL, 1024, 0, STATE(COMMON)), *upload = create_upload_buffer(NULL, 512);
    D3D12_TEXTURE_COPY_LOCATION blocks =
            subresource_of(create_plain_texture(DXGI_FORMAT_BC1_UNORM, 8, 8, STATE(COMMON)), 0);
    D3D12_TEXTURE_COPY_LOCATION texels = subresource_of(create_plain_texture(RGBA8, 8, 8, STATE(COMMON)), 0);
    const D3D12_SUBRESOURCE_FOOTPRINT good = {DXGI_FORMAT_BC1_UNORM, 8, 8, 1, 256};

    CMD(CopyBufferRegion, buffer, 0, upload, 500, 13);
    CHECK_REFUSED(E_INVALIDARG, "The source has 512 bytes");
    CMD(CopyBufferRegion, buffer, UINT64_MAX, upload, 0, 2);
    CHECK_REFUSED(E_INVALIDARG, "The destination has 1024 bytes");
    CMD(CopyResource, buffer, upload);
    CHECK_REFUSED(E_INVALIDARG, "the same dimension and size");
    copy_box(blocks, 0, 0, 0, texels, NULL);
    CHECK_REFUSED(E_INVALIDARG, "different sizes");
    copy_box(subresource_of(texels.pResource, 1), 0, 0, 0, texels, NULL);
    CHECK_REFUSED(E_INVALIDARG, "SubresourceIndex is 1");
    copy_box(blocks, 2, 0, 0, footprint_in(upload, 0, good), NULL);
    CHECK_REFUSED(E_INVALIDARG, "no block that starts at (2, 0, 0)");
    copy_box(blocks, 0, 0, 0, footprint_in(upload, 0, good), &(D3D12_BOX){0, 0, 0, 3, 4, 1});
    CHECK_REFUSED(E_INVALIDARG, "inside a block");
    copy_box(blocks, 0, 0, 0, footprint_in(upload, 0, good), &(D3D12_BOX){0, 0, 0, 12, 4, 1});
    CHECK_REFUSED(E_INVALIDARG, "outside the source");
    copy_box(blocks, 0, 0, 0, footprint_in(upload, 256, good), NULL);
    CHECK_REFUSED(E_INVALIDARG, "too few for 272");
    copy_box(blocks, 0, 0, 0, footprint_in(upload, 0, (D3D12_SUBRESOURCE_FOOTPRINT){good.Format, 8, 8, 1, 8}), NULL);
    CHECK_REFUSED(E_INVALIDARG, "RowPitch, 8");
    ID3D12GraphicsCommandList10_WriteBufferImmediate(
            newest_list(), 1, &(D3D12_WRITEBUFFERIMMEDIATE_PARAMETER){address_of(buffer) + 2, 0}, NULL);
    CHECK_REFUSED(E_INVALIDARG, "Dest");
}

static ID3D12Resource *create_mapped_tiles(const D3D12_RESOURCE_DESC *desc, UINT tile_count)
{
    ID3D12Resource *resource;
    ID3D12Heap *heap;

    if (!gpu.options.TiledResourcesTier)
        SKIP("The driver has no tiled resources.");
    heap = create_heap(D3D12_HEAP_TYPE_DEFAULT, (UINT64)tile_count * D3D12_TILED_RESOURCE_TILE_SIZE_IN_BYTES,
            desc->Format ? D3D12_HEAP_FLAG_ALLOW_ONLY_NON_RT_DS_TEXTURES : D3D12_HEAP_FLAG_ALLOW_ONLY_BUFFERS);
    EXPECT_SUCCESS(ID3D12Device_CreateReservedResource(
            gpu.device, desc, STATE(COPY_DEST), NULL, &IID_ID3D12Resource, (void **)&resource));
    ID3D12CommandQueue_UpdateTileMappings(gpu.queue, resource, 1, &(D3D12_TILED_RESOURCE_COORDINATE){0},
            &(D3D12_TILE_REGION_SIZE){.NumTiles = tile_count}, heap, 1, NULL, &(UINT){0}, &tile_count, 0);
    return keep(resource);
}

GPU_TEST(tiles_are_copied_from_rows_in_a_buffer_and_back)
{
    const size_t tile_size = D3D12_TILED_RESOURCE_TILE_SIZE_IN_BYTES;
    D3D12_RESOURCE_DESC descs[] = {buffer_desc(4 * tile_size, 0), texture_desc(RGBA8, 256, 256, 0)};
    const uint8_t *bytes = random_bytes(2 * tile_size, 5);
    const D3D12_TILED_RESOURCE_COORDINATE start = {.X = 1};
    const D3D12_TILE_REGION_SIZE size = {.NumTiles = 2};

    descs[1].Layout = D3D12_TEXTURE_LAYOUT_64KB_UNDEFINED_SWIZZLE;
    for (size_t i = 0; i < ARRAY_SIZE(descs); ++i)
    {
        ID3D12Resource *tiled = create_mapped_tiles(&descs[i], 4), *readback = create_readback_buffer(2 * tile_size);

        CMD(CopyTiles, tiled, &start, &size, create_upload_buffer(bytes, 2 * tile_size), 0,
                D3D12_TILE_COPY_FLAG_LINEAR_BUFFER_TO_SWIZZLED_TILED_RESOURCE);
        transition(tiled, STATE(COPY_DEST), STATE(COPY_SOURCE));
        CMD(CopyTiles, tiled, &start, &size, readback, 0,
                D3D12_TILE_COPY_FLAG_SWIZZLED_TILED_RESOURCE_TO_LINEAR_BUFFER);

        if (descs[i].Format)
            CHECK_BYTES(pixel_at(read_texture(tiled, STATE(COPY_SOURCE), 0), 0, 129, 0), &bytes[tile_size + 512], 512);
        else
            CHECK_BYTES((const char *)read_buffer(tiled, STATE(COPY_SOURCE)) + tile_size, bytes, 2 * tile_size);
        CHECK_BYTES(map_buffer(readback), bytes, 2 * tile_size);
    }
}

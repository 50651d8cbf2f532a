/* ResolveSubresourceRegion()'s modes. copies.c has the plain resolves. */

#include "common.h"

#define MODE(name) D3D12_RESOLVE_MODE_##name

/* In the resolve source state. The samples of pixel x hold 10 * x plus 1, 3, 5 and 7. */
static ID3D12Resource *create_samples(DXGI_FORMAT format, const char *pixel_source)
{
    D3D12_RESOURCE_DESC desc = texture_desc(format, 2, 1, D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET);
    D3D12_GRAPHICS_PIPELINE_STATE_DESC pipeline =
            graphics_pipeline_desc(create_root_signature_of(NULL, 0), pixel_source, format);
    struct target target;

    desc.SampleDesc.Count = pipeline.SampleDesc.Count = 4;
    bind_target(target = create_target_from(&desc, NULL));
    bind_pipeline(&pipeline);
    CMD(DrawInstanced, 3, 1, 0, 0);
    transition(target.texture, STATE(RENDER_TARGET), STATE(RESOLVE_SOURCE));
    return target.texture;
}

#define SAMPLES(format, type, sign) \
    create_samples(format, \
            type " main(float4 p : SV_Position, uint i : SV_SampleIndex) : SV_Target" \
                 "{ return " sign "(10 * (int)p.x + 2 * (int)i + 1); }")

/* The source's second pixel goes to the destination's first. */
static uint32_t resolve_second_pixel(ID3D12Resource *source, D3D12_RESOLVE_MODE mode)
{
    const D3D12_RESOURCE_DESC desc = texture_desc(ID3D12Resource_GetDesc(source).Format, 1, 1, 0);
    ID3D12Resource *destination = create_texture(&desc, STATE(RESOLVE_DEST));

    ID3D12GraphicsCommandList10_ResolveSubresourceRegion(
            newest_list(), destination, 0, 0, 0, source, 0, &(RECT){1, 0, 2, 1}, desc.Format, mode);
    return read_u32(read_texture(destination, STATE(RESOLVE_DEST), 0).data);
}

GPU_TEST(colour_resolves_to_its_least_or_greatest_sample)
{
    ID3D12Resource *floats = SAMPLES(DXGI_FORMAT_R32_FLOAT, "float", "");

    CHECK_EQ(resolve_second_pixel(floats, MODE(MIN)), float_to_bits(11.0f));
    CHECK_EQ(resolve_second_pixel(floats, MODE(MAX)), float_to_bits(17.0f));
    CHECK_EQ(resolve_second_pixel(floats, MODE(AVERAGE)), float_to_bits(14.0f));
    CHECK_EQ(resolve_second_pixel(SAMPLES(DXGI_FORMAT_R32_UINT, "uint", ""), MODE(MAX)), 17);
    CHECK_EQ((int32_t)resolve_second_pixel(SAMPLES(DXGI_FORMAT_R32_SINT, "int", "-"), MODE(MIN)), -17);
}

GPU_TEST(depth_and_stencil_resolve_to_their_least_or_greatest_sample)
{
    struct depth_target source = create_depth_target(true, 2, 1, 4), destination = create_depth_target(true, 2, 1, 1);
    ID3D12Resource *planes[] = {
            SAMPLES(DXGI_FORMAT_R32_FLOAT, "float", "0.03125 *"), SAMPLES(DXGI_FORMAT_R8_UINT, "uint", "")};
    const DXGI_FORMAT formats[] = {DXGI_FORMAT_R32_FLOAT_X8X24_TYPELESS, DXGI_FORMAT_X32_TYPELESS_G8X24_UINT};

    transition(source.texture, STATE(DEPTH_WRITE), STATE(COPY_DEST));
    for (UINT plane = 0; plane < ARRAY_SIZE(planes); ++plane)
    {
        const D3D12_TEXTURE_COPY_LOCATION to = subresource_of(source.texture, plane),
                                          from = subresource_of(planes[plane], 0);

        transition(planes[plane], STATE(RESOLVE_SOURCE), STATE(COPY_SOURCE));
        CMD(CopyTextureRegion, &to, 0, 0, 0, &from, NULL);
    }
    transition(source.texture, STATE(COPY_DEST), STATE(RESOLVE_SOURCE));
    transition(destination.texture, STATE(DEPTH_WRITE), STATE(RESOLVE_DEST));

    /* The source's second pixel goes to both of the destination's. */
    for (UINT i = 0; i < 2 * ARRAY_SIZE(planes); ++i)
        ID3D12GraphicsCommandList10_ResolveSubresourceRegion(newest_list(), destination.texture, i / 2, i % 2, 0,
                source.texture, i / 2, &(RECT){1, 0, 2, 1}, formats[i / 2], i % 2 ? MODE(MAX) : MODE(MIN));
    CHECK_BYTES(read_texture(destination.texture, STATE(RESOLVE_DEST), 0).data, ((float[]){11 / 32.0f, 17 / 32.0f}), 8);
    CHECK_BYTES(read_texture(destination.texture, STATE(RESOLVE_DEST), 1).data, ((uint8_t[]){11, 17}), 2);
}

GPU_TEST(decompressing_copies_the_samples)
{
    ID3D12Resource *source = SAMPLES(DXGI_FORMAT_R32_FLOAT, "float", "");
    const D3D12_RESOURCE_DESC desc = ID3D12Resource_GetDesc(source);
    ID3D12Resource *copy = create_texture(&desc, STATE(RESOLVE_DEST));

    ID3D12GraphicsCommandList10_ResolveSubresourceRegion(
            newest_list(), source, 0, 0, 0, source, 0, NULL, desc.Format, MODE(DECOMPRESS));
    ID3D12GraphicsCommandList10_ResolveSubresourceRegion(
            newest_list(), copy, 0, 1, 0, source, 0, &(RECT){0, 0, 1, 1}, desc.Format, MODE(DECOMPRESS));
    transition(copy, STATE(RESOLVE_DEST), STATE(RESOLVE_SOURCE));
    CHECK_EQ(resolve_second_pixel(copy, MODE(MAX)), float_to_bits(7.0f));
}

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

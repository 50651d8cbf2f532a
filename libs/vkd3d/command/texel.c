/* Packs channels into texels, by the layouts of the formats. */

#include "command/texel.h"

#include "vkd3d-common/base.h"

#include <math.h>

#define CHANNEL_COUNT 4

struct texel_layout
{
    DXGI_FORMAT family;
    /* Of red, green, blue and alpha. No channel crosses a word. */
    uint8_t widths[CHANNEL_COUNT];
    uint8_t shifts[CHANNEL_COUNT];
};

static const struct texel_layout layouts[] = {
        {DXGI_FORMAT_R32G32B32A32_TYPELESS, {32, 32, 32, 32}, {0, 32, 64, 96}},
        {DXGI_FORMAT_R32G32B32_TYPELESS, {32, 32, 32}, {0, 32, 64}},
        {DXGI_FORMAT_R32G32_TYPELESS, {32, 32}, {0, 32}},
        {DXGI_FORMAT_R32_TYPELESS, {32}, {0}},
        {DXGI_FORMAT_R16G16B16A16_TYPELESS, {16, 16, 16, 16}, {0, 16, 32, 48}},
        {DXGI_FORMAT_R16G16_TYPELESS, {16, 16}, {0, 16}},
        {DXGI_FORMAT_R16_TYPELESS, {16}, {0}},
        {DXGI_FORMAT_R8G8B8A8_TYPELESS, {8, 8, 8, 8}, {0, 8, 16, 24}},
        {DXGI_FORMAT_R8G8_TYPELESS, {8, 8}, {0, 8}},
        {DXGI_FORMAT_R8_TYPELESS, {8}, {0}},
        {DXGI_FORMAT_A8_UNORM, {0, 0, 0, 8}, {0, 0, 0, 0}},
        {DXGI_FORMAT_R10G10B10A2_TYPELESS, {10, 10, 10, 2}, {0, 10, 20, 30}},
        {DXGI_FORMAT_R11G11B10_FLOAT, {11, 11, 10}, {0, 11, 22}},
        {DXGI_FORMAT_B8G8R8A8_TYPELESS, {8, 8, 8, 8}, {16, 8, 0, 24}},
        {DXGI_FORMAT_B8G8R8X8_TYPELESS, {8, 8, 8, 8}, {16, 8, 0, 24}},
        {DXGI_FORMAT_B5G6R5_UNORM, {5, 6, 5}, {11, 5, 0}},
        {DXGI_FORMAT_B5G5R5A1_UNORM, {5, 5, 5, 1}, {10, 5, 0, 15}},
        {DXGI_FORMAT_B4G4R4A4_UNORM, {4, 4, 4, 4}, {8, 4, 0, 12}},
};

static const struct texel_layout *find_layout(const struct format *format)
{
    for (size_t i = 0; i < ARRAY_SIZE(layouts); ++i)
    {
        if (layouts[i].family == format->family)
            return &layouts[i];
    }
    return NULL;
}

static uint32_t low_bits(unsigned int count)
{
    return (UINT64_C(1) << count) - 1;
}

/* NaN becomes 0. */
static double clamp(double value, double low, double high)
{
    return isnan(value) ? 0.0 : MIN(MAX(value, low), high);
}

static uint32_t shift_to_nearest_even(uint32_t value, unsigned int shift)
{
    return shift > 31 ? 0 : ((uint64_t)value + low_bits(shift - 1) + (value >> shift & 1)) >> shift;
}

/* Floats of 16, 11 and 10 bits all have five of exponent, and only the first has a sign. */
static uint32_t to_small_float(float value, unsigned int width)
{
    const unsigned int fraction_width = width == 16 ? 10 : width - 5, dropped = 23 - fraction_width;
    const uint32_t infinity = 0x1fu << fraction_width;
    uint32_t bits = float_to_bits(value), fraction = bits & low_bits(23);
    int exponent = (int)(bits >> 23 & 0xff) - 127 + 15;
    uint32_t magnitude;

    if (isnan(value))
        return infinity | low_bits(fraction_width);
    if (width != 16 && signbit(value))
        return 0;

    if (isinf(value))
        magnitude = infinity;
    else if (exponent > 0)
        magnitude = MIN(shift_to_nearest_even((uint32_t)exponent << 23 | fraction, dropped), infinity - 1);
    else
        magnitude = shift_to_nearest_even(1u << 23 | fraction, dropped + 1 - exponent);
    return bits >> 31 << 15 | magnitude;
}

static uint32_t convert_float(enum format_type type, unsigned int width, float value)
{
    double largest = low_bits(width), largest_signed = low_bits(width - 1);

    switch (type)
    {
        case FORMAT_UNORM:
        case FORMAT_SRGB:
            return (uint32_t)(clamp(value, 0.0, 1.0) * largest + 0.5);
        case FORMAT_SNORM:
            return (int32_t)(clamp(value, -1.0, 1.0) * largest_signed + (value < 0.0f ? -0.5 : 0.5));
        case FORMAT_UINT:
            return (uint32_t)clamp(value, 0.0, largest);
        case FORMAT_SINT:
            return (int32_t)clamp(value, -largest_signed - 1.0, largest_signed);
        default:
            return width == 32 ? float_to_bits(value) : to_small_float(value, width);
    }
}

bool texel_pack(const struct format *format, const void *values, bool values_are_floats, struct texel *texel)
{
    const struct texel_layout *layout = find_layout(format);

    *texel = (struct texel){0};
    for (unsigned int i = 0; layout && i < CHANNEL_COUNT; ++i)
    {
        uint32_t value = read_u32((const uint32_t *)values + i);

        if (!layout->widths[i])
            continue;
        if (values_are_floats)
            value = convert_float(format->type, layout->widths[i], float_from_bits(value));
        texel->words[layout->shifts[i] / 32] |= (value & low_bits(layout->widths[i])) << layout->shifts[i] % 32;
    }
    return layout;
}

void texel_unpack(const struct format *format, const struct texel *texel, uint32_t *values)
{
    const struct texel_layout *layout = find_layout(format);

    for (unsigned int i = 0; i < CHANNEL_COUNT; ++i)
        values[i] = texel->words[layout->shifts[i] / 32] >> layout->shifts[i] % 32 & low_bits(layout->widths[i]);
}

VkClearColorValue texel_clear_color(const struct format *format, const float *color)
{
    const VkComponentSwizzle sources[] = {format->swizzle.r, format->swizzle.g, format->swizzle.b, format->swizzle.a};
    const struct texel_layout *layout = format_is_integer(format) ? find_layout(format) : NULL;
    VkClearColorValue value = {.float32 = {color[0], color[1], color[2], color[3]}};

    /* Each channel goes where a view will look for it. */
    for (unsigned int i = 0; i < CHANNEL_COUNT; ++i)
    {
        float channel = isnan(color[i]) && format->type != FORMAT_FLOAT ? 0.0f : color[i];

        if (sources[i] < VK_COMPONENT_SWIZZLE_R)
            continue;
        value.uint32[sources[i] - VK_COMPONENT_SWIZZLE_R] = layout && layout->widths[i]
                ? convert_float(format->type, layout->widths[i], channel)
                : float_to_bits(channel);
    }
    return value;
}

/* Chooses the format of a Vulkan swap chain. A blit converts between the formats, and so does all that is needed: it
 * leaves encoded values as they are in a UNORM image, and encodes linear ones for an sRGB image. */

#include "present/surface_format.h"
#include "vkd3d-common/base.h"

#define MAX_SURFACE_FORMATS 256

#define GAMMA DXGI_COLOR_SPACE_RGB_FULL_G22_NONE_P709
#define LINEAR DXGI_COLOR_SPACE_RGB_FULL_G10_NONE_P709
#define HDR10 DXGI_COLOR_SPACE_RGB_FULL_G2084_NONE_P2020

#define EIGHT_BITS VK_FORMAT_B8G8R8A8_UNORM, VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_A8B8G8R8_UNORM_PACK32
#define TEN_BITS VK_FORMAT_A2B10G10R10_UNORM_PACK32, VK_FORMAT_A2R10G10B10_UNORM_PACK32

/* The better ones come first. */
static const struct candidate
{
    DXGI_FORMAT format;
    DXGI_COLOR_SPACE_TYPE color_space;
    VkColorSpaceKHR vk_color_space;
    VkFormat vk_formats[5];
} candidates[] = {
        {DXGI_FORMAT_R8G8B8A8_UNORM, GAMMA, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR, {EIGHT_BITS, TEN_BITS}},
        {DXGI_FORMAT_B8G8R8A8_UNORM, GAMMA, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR, {EIGHT_BITS, TEN_BITS}},
        {DXGI_FORMAT_R10G10B10A2_UNORM, GAMMA, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR, {TEN_BITS, EIGHT_BITS}},
        {DXGI_FORMAT_R10G10B10A2_UNORM, HDR10, VK_COLOR_SPACE_HDR10_ST2084_EXT, {TEN_BITS}},
        {DXGI_FORMAT_R16G16B16A16_FLOAT, LINEAR, VK_COLOR_SPACE_EXTENDED_SRGB_LINEAR_EXT,
                {VK_FORMAT_R16G16B16A16_SFLOAT}},
        {DXGI_FORMAT_R16G16B16A16_FLOAT, LINEAR, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR,
                {VK_FORMAT_B8G8R8A8_SRGB, VK_FORMAT_R8G8B8A8_SRGB, VK_FORMAT_A8B8G8R8_SRGB_PACK32}},
};

bool is_back_buffer_format(DXGI_FORMAT format)
{
    for (size_t i = 0; i < ARRAY_SIZE(candidates); ++i)
    {
        if (candidates[i].format == format)
            return true;
    }
    return false;
}

DXGI_COLOR_SPACE_TYPE default_color_space(DXGI_FORMAT format)
{
    return format == DXGI_FORMAT_R16G16B16A16_FLOAT ? LINEAR : GAMMA;
}

static const VkSurfaceFormatKHR *find_offered(
        const struct candidate *candidate, const VkSurfaceFormatKHR *offered, uint32_t count)
{
    for (size_t i = 0; i < ARRAY_SIZE(candidate->vk_formats) && candidate->vk_formats[i]; ++i)
    {
        for (uint32_t j = 0; j < count; ++j)
        {
            if (offered[j].format == candidate->vk_formats[i] && offered[j].colorSpace == candidate->vk_color_space)
                return &offered[j];
        }
    }
    return NULL;
}

bool surface_format_choose(const struct device *device, VkSurfaceKHR surface, DXGI_FORMAT format,
        DXGI_COLOR_SPACE_TYPE color_space, VkSurfaceFormatKHR *chosen)
{
    VkSurfaceFormatKHR offered[MAX_SURFACE_FORMATS];
    uint32_t count = ARRAY_SIZE(offered);
    const VkSurfaceFormatKHR *found;

    if (device->instance->vk.GetPhysicalDeviceSurfaceFormatsKHR(device->vk_physical_device, surface, &count, offered)
            < 0)
        return false;

    for (size_t i = 0; i < ARRAY_SIZE(candidates); ++i)
    {
        if (candidates[i].format == format && candidates[i].color_space == color_space
                && (found = find_offered(&candidates[i], offered, count)))
        {
            *chosen = *found;
            return true;
        }
    }
    return false;
}

/* DXGI counts a chromaticity in steps of 0.00002. */
static VkXYColorEXT chromaticity(const UINT16 steps[2])
{
    return (VkXYColorEXT){steps[0] / 50000.0f, steps[1] / 50000.0f};
}

VkHdrMetadataEXT hdr_metadata_from_dxgi(const DXGI_HDR_METADATA_HDR10 *metadata)
{
    return (VkHdrMetadataEXT){
            .sType = VK_STRUCTURE_TYPE_HDR_METADATA_EXT,
            .displayPrimaryRed = chromaticity(metadata->RedPrimary),
            .displayPrimaryGreen = chromaticity(metadata->GreenPrimary),
            .displayPrimaryBlue = chromaticity(metadata->BluePrimary),
            .whitePoint = chromaticity(metadata->WhitePoint),
            .maxLuminance = metadata->MaxMasteringLuminance,
            .minLuminance = metadata->MinMasteringLuminance / 10000.0f,
            .maxContentLightLevel = metadata->MaxContentLightLevel,
            .maxFrameAverageLightLevel = metadata->MaxFrameAverageLightLevel,
    };
}

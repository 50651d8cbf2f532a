/* Translates a texture's description to a Vulkan image. */

#include "resource/image.h"
#include "com/invalid.h"
#include "device/device.h"
#include "resource/description.h"

/* Naming the formats of an image's views lets the driver keep its compression. */
struct view_formats
{
    VkFormat formats[FORMAT_COUNT];
    uint32_t count;
    VkFormatFeatureFlags2 features; /* What any of them has. */
    bool has_uncompressed;
};

static void add_view_format(struct view_formats *list, const struct format *format)
{
    for (uint32_t i = 0; i < list->count; ++i)
    {
        if (list->formats[i] == format->vk_format)
            return;
    }
    list->formats[list->count++] = format->vk_format;
    list->features |= format->image_features;
    list->has_uncompressed |= !format_is_compressed(format);
}

static void list_view_formats(
        const struct device *device, const struct format *own, const struct format_set *set, struct view_formats *list)
{
    add_view_format(list, own);
    for (DXGI_FORMAT format = 0; format < FORMAT_COUNT; ++format)
    {
        if (format_set_has(set, format))
            add_view_format(list, format_get(device, format));
    }
}

static VkFormatFeatureFlags2 features_for_writing(VkImageUsageFlags usage)
{
    return (usage & VK_IMAGE_USAGE_STORAGE_BIT ? VK_FORMAT_FEATURE_2_STORAGE_IMAGE_BIT : 0)
            | (usage & VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT ? VK_FORMAT_FEATURE_2_COLOR_ATTACHMENT_BIT : 0);
}

/* No flag announces a shading rate image. */
static bool may_hold_shading_rates(const struct device *device, const D3D12_RESOURCE_DESC1 *desc)
{
    return device->caps.shading_rate_tier >= D3D12_VARIABLE_SHADING_RATE_TIER_2 && desc->Format == DXGI_FORMAT_R8_UINT
            && desc->Dimension == D3D12_RESOURCE_DIMENSION_TEXTURE2D && desc->Layout == D3D12_TEXTURE_LAYOUT_UNKNOWN
            && desc->DepthOrArraySize == 1 && desc->MipLevels == 1 && desc->SampleDesc.Count == 1;
}

VkImageUsageFlags image_usage(
        const struct device *device, const D3D12_RESOURCE_DESC1 *desc, const struct format *format)
{
    VkImageUsageFlags usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;

    /* Even if the program denies itself that: our own copies and resolves sample. */
    if (format->image_features & VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_BIT)
        usage |= VK_IMAGE_USAGE_SAMPLED_BIT;
    if (desc->Flags & D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET)
        usage |= VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    if (desc->Flags & D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL)
        usage |= VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    if (desc->Flags & D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS)
        usage |= VK_IMAGE_USAGE_STORAGE_BIT;
    if (may_hold_shading_rates(device, desc))
        usage |= VK_IMAGE_USAGE_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR;
    return usage;
}

static VkImageCreateInfo describe_image(
        const struct device *device, const D3D12_RESOURCE_DESC1 *desc, const struct format *format)
{
    VkImageCreateInfo info = {
            .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
            .imageType = VK_IMAGE_TYPE_1D + (desc->Dimension - D3D12_RESOURCE_DIMENSION_TEXTURE1D),
            .format = format->vk_format,
            .extent = {desc->Width, desc->Height, 1},
            .mipLevels = MIN(desc->MipLevels, description_full_level_count(desc)),
            .arrayLayers = desc->DepthOrArraySize,
            .samples = desc->SampleDesc.Count,
            .tiling = format->vk_tiling,
            .usage = image_usage(device, desc, format),
            .sharingMode = device_sharing_mode(device),
            .queueFamilyIndexCount = device->family_count,
            .pQueueFamilyIndices = device->family_indices,
    };

    if (info.imageType == VK_IMAGE_TYPE_3D)
    {
        info.extent.depth = desc->DepthOrArraySize;
        info.arrayLayers = 1;
        if (desc->Flags & D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET)
            info.flags |= VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT;
    }
    if (info.imageType == VK_IMAGE_TYPE_2D && desc->Width == desc->Height && info.arrayLayers >= 6 && info.samples == 1)
        info.flags |= VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT;
    if ((desc->Flags & D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL) && device->caps.sample_positions_tier
            && (info.samples & device->caps.sample_locations_properties.sampleLocationSampleCounts))
        info.flags |= VK_IMAGE_CREATE_SAMPLE_LOCATIONS_COMPATIBLE_DEPTH_BIT_EXT;
    return info;
}

static VkResult query_image(const struct device *device, const VkImageCreateInfo *info, VkImageFormatProperties *limits)
{
    return device->instance->vk.GetPhysicalDeviceImageFormatProperties(
            device->vk_physical_device, info->format, info->imageType, info->tiling, info->usage, info->flags, limits);
}

static bool has_standard_tiles(const struct device *device, const VkImageCreateInfo *info)
{
    VkSparseImageFormatProperties properties;
    VkImageUsageFlags usage = info->usage;
    uint32_t count = 1;

    /* The query knows nothing of what only the image's views in other formats can do. */
    if (info->flags & VK_IMAGE_CREATE_EXTENDED_USAGE_BIT)
        usage &= ~(VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
    device->instance->vk.GetPhysicalDeviceSparseImageFormatProperties(device->vk_physical_device, info->format,
            info->imageType, info->samples, usage, info->tiling, &count, &properties);
    return count && !(properties.flags & VK_SPARSE_IMAGE_FORMAT_NONSTANDARD_BLOCK_SIZE_BIT);
}

/* The limits are NULL if the driver has no such image at all. */
static const char *find_driver_fault(
        const struct device *device, const VkImageCreateInfo *info, const VkImageFormatProperties *limits)
{
    if (!limits)
        return "Format, with this Dimension and these Flags";
    if (!(limits->sampleCounts & info->samples))
        return "SampleDesc.Count";
    if (info->extent.width > limits->maxExtent.width || info->extent.height > limits->maxExtent.height
            || info->extent.depth > limits->maxExtent.depth || info->arrayLayers > limits->maxArrayLayers
            || info->mipLevels > limits->maxMipLevels)
        return "Width, Height, DepthOrArraySize or MipLevels";
    if ((info->flags & VK_IMAGE_CREATE_SPARSE_BINDING_BIT) && !has_standard_tiles(device, info))
        return "Format in tiles";
    return NULL;
}

HRESULT image_create(struct device *device, const D3D12_RESOURCE_DESC1 *desc, const struct format_set *view_formats,
        bool sparse, VkImage *vk_image)
{
    VkImageFormatListCreateInfo format_list = {.sType = VK_STRUCTURE_TYPE_IMAGE_FORMAT_LIST_CREATE_INFO};
    const struct format *format = description_format(device, desc);
    VkImageCreateInfo info = describe_image(device, desc, format);
    VkFormatFeatureFlags2 lacking = features_for_writing(info.usage) & ~format->image_features;
    struct view_formats views = {0};
    VkImageFormatProperties limits;
    const char *fault;
    VkResult result;

    list_view_formats(device, format, view_formats, &views);
    /* Shaders do 64-bit atomics through such a view. */
    if ((info.usage & VK_IMAGE_USAGE_STORAGE_BIT) && format_set_has(view_formats, DXGI_FORMAT_R32G32_UINT)
            && !format_is_compressed(format) && device->caps.shaders.typed_atomics_64)
        views.formats[views.count++] = VK_FORMAT_R64_UINT;
    if (views.count > 1)
    {
        format_list.viewFormatCount = views.count;
        format_list.pViewFormats = views.formats;
        info.pNext = &format_list;
        info.flags |= VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT;
    }
    /* An sRGB texture, say, is written through a view in another format. */
    if (lacking && !(lacking & ~views.features))
        info.flags |= VK_IMAGE_CREATE_EXTENDED_USAGE_BIT;
    if (format_is_compressed(format) && views.has_uncompressed)
        info.flags |= VK_IMAGE_CREATE_BLOCK_TEXEL_VIEW_COMPATIBLE_BIT;
    /* Vulkan has no 2D views of a sparse volume, so it can't be a target. */
    if (sparse && (info.flags & VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT))
        return INVALID("A reserved 3D texture's Flags can't allow a render target.");
    if (sparse)
        info.flags |= VK_IMAGE_CREATE_SPARSE_BINDING_BIT | VK_IMAGE_CREATE_SPARSE_RESIDENCY_BIT
                | VK_IMAGE_CREATE_SPARSE_ALIASED_BIT;

    if (hresult_from_vk(result = query_image(device, &info, &limits)) == E_OUTOFMEMORY)
        return device_check(device, result, "vkGetPhysicalDeviceImageFormatProperties");
    if ((fault = find_driver_fault(device, &info, result < 0 ? NULL : &limits)))
        return INVALID("The driver doesn't support the texture's %s (DXGI format %u).", fault, desc->Format);
    return DEVICE_CALL(device, CreateImage, &info, NULL, vk_image);
}

VkSampleCountFlags image_sample_counts(const struct device *device, const struct format *format)
{
    const D3D12_RESOURCE_DESC1 desc = {
            .Flags = format_is_depth_stencil(format) ? D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL
                                                     : D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET,
    };
    const VkImageCreateInfo info = {.imageType = VK_IMAGE_TYPE_2D,
            .format = format->vk_format,
            .tiling = format->vk_tiling,
            .usage = image_usage(device, &desc, format)};
    VkImageFormatProperties limits;

    return query_image(device, &info, &limits) < 0 ? 0 : limits.sampleCounts;
}

bool image_format_has_type(const struct device *device, const struct format *format, VkImageType type)
{
    const VkImageCreateInfo info = {.imageType = type,
            .format = format->vk_format,
            .tiling = format->vk_tiling,
            .usage = image_usage(device, &(D3D12_RESOURCE_DESC1){0}, format)};
    VkImageFormatProperties limits;

    return query_image(device, &info, &limits) >= 0;
}

bool image_format_has_tiles(const struct device *device, const struct format *format)
{
    const VkImageCreateInfo info = {
            .imageType = VK_IMAGE_TYPE_2D,
            .format = format->vk_format,
            .samples = VK_SAMPLE_COUNT_1_BIT,
            .usage = VK_IMAGE_USAGE_SAMPLED_BIT,
    };

    return format->plane_count == 1 && !format->video_planes && format->vk_tiling == VK_IMAGE_TILING_OPTIMAL
            && has_standard_tiles(device, &info);
}

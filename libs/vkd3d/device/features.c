/* CheckFeatureSupport(). A capability is reported only if the driver has it and the runtime is built for it. */

#include "device/methods.h"
#include "com/invalid.h"
#include "device/platform.h"
#include "memory/allocator.h"
#include "pipeline/pipeline.h"

/* The addresses are the driver's, which doesn't say how wide they get. This is the least that D3D12 hardware has. */
#define ADDRESS_BITS 40
/* The newest that programs may ask about, though the packaged headers end at 6.8. */
#define LAST_KNOWN_SHADER_MODEL 0x69

static HRESULT check_node_index(UINT index)
{
    if (index)
        LOG_WARNING("NodeIndex is %u, but the device has one node.", index);
    return index ? E_INVALIDARG : S_OK;
}

static HRESULT check_options(const struct device *device, void *data)
{
    const struct capabilities *caps = &device->caps;

    *(D3D12_FEATURE_DATA_D3D12_OPTIONS *)data = (D3D12_FEATURE_DATA_D3D12_OPTIONS){
            .DoublePrecisionFloatShaderOps = caps->features.shaderFloat64,
            .OutputMergerLogicOp = caps->features.logicOp,
            .TiledResourcesTier = caps->tiled_tier,
            .ResourceBindingTier = caps->binding_tier,
            .PSSpecifiedStencilRefSupported = caps->has.EXT_shader_stencil_export,
            .TypedUAVLoadAdditionalFormats = format_has_additional_uav_loads(device),
            .ROVsSupported = caps->ordered_views,
            .ConservativeRasterizationTier = caps->conservative_tier,
            .MaxGPUVirtualAddressBitsPerResource = ADDRESS_BITS,
            .VPAndRTArrayIndexFromAnyShaderFeedingRasterizerSupportedWithoutGSEmulation =
                    caps->has.EXT_shader_viewport_index_layer,
            .ResourceHeapTier = caps->heap_tier,
    };
    return S_OK;
}

static HRESULT check_options1(const struct device *device, void *data)
{
    const VkPhysicalDeviceVulkan13Properties *properties = &device->caps.properties13;

    *(D3D12_FEATURE_DATA_D3D12_OPTIONS1 *)data = (D3D12_FEATURE_DATA_D3D12_OPTIONS1){
            .WaveOps = device->caps.shaders.waves,
            .WaveLaneCountMin = properties->minSubgroupSize,
            .WaveLaneCountMax = properties->maxSubgroupSize,
            /* Vulkan doesn't tell, and there is at least one wave. */
            .TotalLaneCount = properties->maxSubgroupSize,
            .ExpandedComputeResourceStates = TRUE,
            .Int64ShaderOps = device->caps.features.shaderInt64,
    };
    return S_OK;
}

static HRESULT check_options2(const struct device *device, void *data)
{
    *(D3D12_FEATURE_DATA_D3D12_OPTIONS2 *)data = (D3D12_FEATURE_DATA_D3D12_OPTIONS2){
            .DepthBoundsTestSupported = device->caps.features.depthBounds,
            .ProgrammableSamplePositionsTier = device->caps.sample_positions_tier,
    };
    return S_OK;
}

static HRESULT check_options3(const struct device *device, void *data)
{
    *(D3D12_FEATURE_DATA_D3D12_OPTIONS3 *)data = (D3D12_FEATURE_DATA_D3D12_OPTIONS3){
            .CopyQueueTimestampQueriesSupported = !!device->graphics_family.timestamp_bits,
            .CastingFullyTypedFormatSupported = TRUE,
            .WriteBufferImmediateSupportFlags = D3D12_COMMAND_LIST_SUPPORT_FLAG_DIRECT
                    | D3D12_COMMAND_LIST_SUPPORT_FLAG_COMPUTE | D3D12_COMMAND_LIST_SUPPORT_FLAG_COPY
                    | D3D12_COMMAND_LIST_SUPPORT_FLAG_BUNDLE,
            .ViewInstancingTier = device->caps.view_instancing ? D3D12_VIEW_INSTANCING_TIER_1
                                                               : D3D12_VIEW_INSTANCING_TIER_NOT_SUPPORTED,
            .BarycentricsSupported = device->caps.barycentric.fragmentShaderBarycentric,
    };
    return S_OK;
}

static HRESULT check_options4(const struct device *device, void *data)
{
    *(D3D12_FEATURE_DATA_D3D12_OPTIONS4 *)data =
            (D3D12_FEATURE_DATA_D3D12_OPTIONS4){.Native16BitShaderOpsSupported = device->caps.shaders.native_16_bit};
    return S_OK;
}

static HRESULT check_options6(const struct device *device, void *data)
{
    const struct capabilities *caps = &device->caps;

    *(D3D12_FEATURE_DATA_D3D12_OPTIONS6 *)data = (D3D12_FEATURE_DATA_D3D12_OPTIONS6){
            .AdditionalShadingRatesSupported = caps->has_large_shading_rates,
            .PerPrimitiveShadingRateSupportedWithViewportIndexing = caps->shading_rate_tile_size
                    && caps->shading_rate_properties.primitiveFragmentShadingRateWithMultipleViewports,
            .VariableShadingRateTier = caps->shading_rate_tier,
            .ShadingRateImageTileSize = caps->shading_rate_tile_size,
    };
    return S_OK;
}

static HRESULT check_options7(const struct device *device, void *data)
{
    *(D3D12_FEATURE_DATA_D3D12_OPTIONS7 *)data = (D3D12_FEATURE_DATA_D3D12_OPTIONS7){
            .MeshShaderTier =
                    device->caps.shaders.mesh ? D3D12_MESH_SHADER_TIER_1 : D3D12_MESH_SHADER_TIER_NOT_SUPPORTED};
    return S_OK;
}

static HRESULT check_options8(UNUSED const struct device *device, void *data)
{
    ((D3D12_FEATURE_DATA_D3D12_OPTIONS8 *)data)->UnalignedBlockTexturesSupported = TRUE;
    return S_OK;
}

static HRESULT check_options9(const struct device *device, void *data)
{
    const struct capabilities *caps = &device->caps;

    *(D3D12_FEATURE_DATA_D3D12_OPTIONS9 *)data = (D3D12_FEATURE_DATA_D3D12_OPTIONS9){
            .MeshShaderSupportsFullRangeRenderTargetArrayIndex = caps->shaders.mesh
                    && caps->mesh_shader_properties.maxMeshOutputLayers >= D3D12_REQ_TEXTURE2D_ARRAY_AXIS_DIMENSION,
            .AtomicInt64OnTypedResourceSupported = caps->shaders.typed_atomics_64,
            .AtomicInt64OnGroupSharedSupported = caps->shaders.shared_atomics_64,
            .DerivativesInMeshAndAmplificationShadersSupported = caps->shaders.mesh_derivatives,
    };
    return S_OK;
}

static HRESULT check_options10(const struct device *device, void *data)
{
    const struct capabilities *caps = &device->caps;

    *(D3D12_FEATURE_DATA_D3D12_OPTIONS10 *)data = (D3D12_FEATURE_DATA_D3D12_OPTIONS10){
            .VariableRateShadingSumCombinerSupported = caps->shading_rate_tile_size
                    && caps->shading_rate_properties.fragmentShadingRateStrictMultiplyCombiner,
            .MeshShaderPerPrimitiveShadingRateSupported = caps->shading_rate_tile_size && caps->shaders.mesh
                    && caps->mesh_shader.primitiveFragmentShadingRateMeshShader,
    };
    return S_OK;
}

static HRESULT check_options11(const struct device *device, void *data)
{
    ((D3D12_FEATURE_DATA_D3D12_OPTIONS11 *)data)->AtomicInt64OnDescriptorHeapResourceSupported =
            device->caps.shaders.buffer_atomics_64;
    return S_OK;
}

static HRESULT check_options12(UNUSED const struct device *device, void *data)
{
    *(D3D12_FEATURE_DATA_D3D12_OPTIONS12 *)data = (D3D12_FEATURE_DATA_D3D12_OPTIONS12){
            .MSPrimitivesPipelineStatisticIncludesCulledPrimitives = D3D12_TRI_STATE_UNKNOWN,
            .EnhancedBarriersSupported = TRUE,
            .RelaxedFormatCastingSupported = TRUE,
    };
    return S_OK;
}

static HRESULT check_options13(UNUSED const struct device *device, void *data)
{
    *(D3D12_FEATURE_DATA_D3D12_OPTIONS13 *)data = (D3D12_FEATURE_DATA_D3D12_OPTIONS13){
            .UnrestrictedBufferTextureCopyPitchSupported = TRUE,
            .InvertedViewportHeightFlipsYSupported = TRUE,
            .InvertedViewportDepthFlipsZSupported = TRUE,
            .TextureCopyBetweenDimensionsSupported = TRUE,
            .AlphaBlendFactorSupported = TRUE,
    };
    return S_OK;
}

static HRESULT check_options14(const struct device *device, void *data)
{
    *(D3D12_FEATURE_DATA_D3D12_OPTIONS14 *)data = (D3D12_FEATURE_DATA_D3D12_OPTIONS14){
            .AdvancedTextureOpsSupported =
                    device->caps.shader_model >= D3D_SHADER_MODEL_6_7 && device->caps.shaders.advanced_textures,
            .WriteableMSAATexturesSupported =
                    device->caps.shader_model >= D3D_SHADER_MODEL_6_7 && device->caps.shaders.writable_samples,
            .IndependentFrontAndBackStencilRefMaskSupported = TRUE,
    };
    return S_OK;
}

static HRESULT check_options15(UNUSED const struct device *device, void *data)
{
    *(D3D12_FEATURE_DATA_D3D12_OPTIONS15 *)data = (D3D12_FEATURE_DATA_D3D12_OPTIONS15){
            .TriangleFanSupported = TRUE,
            .DynamicIndexBufferStripCutSupported = TRUE,
    };
    return S_OK;
}

static HRESULT check_options16(const struct device *device, void *data)
{
    *(D3D12_FEATURE_DATA_D3D12_OPTIONS16 *)data = (D3D12_FEATURE_DATA_D3D12_OPTIONS16){
            .DynamicDepthBiasSupported = TRUE,
            .GPUUploadHeapSupported = memory_has_gpu_upload(device),
    };
    return S_OK;
}

static HRESULT check_options17(UNUSED const struct device *device, void *data)
{
    *(D3D12_FEATURE_DATA_D3D12_OPTIONS17 *)data =
            (D3D12_FEATURE_DATA_D3D12_OPTIONS17){.NonNormalizedCoordinateSamplersSupported = TRUE};
    return S_OK;
}

static HRESULT check_options18(UNUSED const struct device *device, void *data)
{
    ((D3D12_FEATURE_DATA_D3D12_OPTIONS18 *)data)->RenderPassesValid = TRUE;
    return S_OK;
}

static HRESULT check_options19(const struct device *device, void *data)
{
    const struct capabilities *caps = &device->caps;
    VkDriverId driver = caps->properties12.driverID;

    *(D3D12_FEATURE_DATA_D3D12_OPTIONS19 *)data = (D3D12_FEATURE_DATA_D3D12_OPTIONS19){
            .MismatchingOutputDimensionsSupported = TRUE,
            .SupportedSampleCountsWithNoOutputs = caps->properties.limits.framebufferNoAttachmentsSampleCounts & 0x1f,
            /* Vulkan allows either. These two are known to cut the coordinate off. */
            .PointSamplingAddressesNeverRoundUp =
                    driver == VK_DRIVER_ID_NVIDIA_PROPRIETARY || driver == VK_DRIVER_ID_MESA_LLVMPIPE,
            .RasterizerDesc2Supported = TRUE,
            .NarrowQuadrilateralLinesSupported = caps->line_rasterization.rectangularLines,
            .AnisoFilterWithPointMipSupported = TRUE,
            .MaxSamplerDescriptorHeapSize = D3D12_MAX_SHADER_VISIBLE_SAMPLER_HEAP_SIZE,
            .MaxSamplerDescriptorHeapSizeWithStaticSamplers = D3D12_MAX_SHADER_VISIBLE_SAMPLER_HEAP_SIZE,
            .MaxViewDescriptorHeapSize = D3D12_MAX_SHADER_VISIBLE_DESCRIPTOR_HEAP_SIZE_TIER_2,
    };
    return S_OK;
}

static HRESULT check_options21(const struct device *device, void *data)
{
    bool has_model_6_8 = device->caps.shader_model >= D3D_SHADER_MODEL_6_8;

    *(D3D12_FEATURE_DATA_D3D12_OPTIONS21 *)data = (D3D12_FEATURE_DATA_D3D12_OPTIONS21){
            .ExecuteIndirectTier = device->caps.execute_indirect_tier,
            .SampleCmpGradientAndBiasSupported = has_model_6_8,
            .ExtendedCommandInfoSupported = has_model_6_8 && device->caps.features11.shaderDrawParameters,
    };
    return S_OK;
}

static HRESULT check_tight_alignment(UNUSED const struct device *device, void *data)
{
    ((D3D12_FEATURE_DATA_TIGHT_ALIGNMENT *)data)->SupportTier = D3D12_TIGHT_ALIGNMENT_TIER_1;
    return S_OK;
}

static HRESULT check_architecture(const struct device *device, void *data)
{
    D3D12_FEATURE_DATA_ARCHITECTURE *architecture = data;

    architecture->TileBasedRenderer = FALSE;
    architecture->UMA = device->caps.unified_memory;
    architecture->CacheCoherentUMA = device->caps.coherent_memory;
    return check_node_index(architecture->NodeIndex);
}

static HRESULT check_architecture1(const struct device *device, void *data)
{
    ((D3D12_FEATURE_DATA_ARCHITECTURE1 *)data)->IsolatedMMU =
            device->caps.properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU;
    return check_architecture(device, data);
}

static HRESULT check_feature_levels(const struct device *device, void *data)
{
    D3D12_FEATURE_DATA_FEATURE_LEVELS *levels = data;

    if (!levels->NumFeatureLevels || !levels->pFeatureLevelsRequested)
        return INVALID("NumFeatureLevels is 0, or there are no levels.");

    levels->MaxSupportedFeatureLevel = 0;
    for (UINT i = 0; i < levels->NumFeatureLevels; ++i)
    {
        D3D_FEATURE_LEVEL level = levels->pFeatureLevelsRequested[i];

        if (level <= device->caps.feature_level && level > levels->MaxSupportedFeatureLevel)
            levels->MaxSupportedFeatureLevel = level;
    }
    return S_OK;
}

static HRESULT check_format_support(const struct device *device, void *data)
{
    return format_check_support(device, data);
}

static HRESULT check_quality_levels(const struct device *device, void *data)
{
    return format_check_quality_levels(device, data);
}

static HRESULT check_format_info(const struct device *device, void *data)
{
    return format_check_info(device, data);
}

static HRESULT check_addresses(UNUSED const struct device *device, void *data)
{
    *(D3D12_FEATURE_DATA_GPU_VIRTUAL_ADDRESS_SUPPORT *)data =
            (D3D12_FEATURE_DATA_GPU_VIRTUAL_ADDRESS_SUPPORT){ADDRESS_BITS, ADDRESS_BITS};
    return S_OK;
}

static HRESULT check_shader_model(const struct device *device, void *data)
{
    D3D_SHADER_MODEL *model = &((D3D12_FEATURE_DATA_SHADER_MODEL *)data)->HighestShaderModel;

    if (*model != D3D_SHADER_MODEL_5_1 && (*model < D3D_SHADER_MODEL_6_0 || *model > LAST_KNOWN_SHADER_MODEL))
        return INVALID("HighestShaderModel %#x is unknown.", *model);
    *model = MIN(*model, device->caps.shader_model);
    return S_OK;
}

static HRESULT check_root_signature(const struct device *device, void *data)
{
    D3D_ROOT_SIGNATURE_VERSION *version = &((D3D12_FEATURE_DATA_ROOT_SIGNATURE *)data)->HighestVersion;

    if (!*version || (unsigned int)*version > D3D_ROOT_SIGNATURE_VERSION_1_2)
        return INVALID("HighestVersion %#x is unknown.", *version);
    /* A host from before vkd3d 1.2 doesn't pass the versioned functions on to its programs. */
    if (device->instance->api_version < VKD3D_API_VERSION_1_2)
        *version = D3D_ROOT_SIGNATURE_VERSION_1_0;
    return S_OK;
}

static HRESULT check_shader_cache(const struct device *device, void *data)
{
    ((D3D12_FEATURE_DATA_SHADER_CACHE *)data)->SupportFlags = D3D12_SHADER_CACHE_SUPPORT_SINGLE_PSO
            | D3D12_SHADER_CACHE_SUPPORT_LIBRARY | D3D12_SHADER_CACHE_SUPPORT_AUTOMATIC_INPROC_CACHE
            | D3D12_SHADER_CACHE_SUPPORT_SHADER_SESSION_DELETE
            | (pipelines_are_kept_on_disk(device) ? D3D12_SHADER_CACHE_SUPPORT_AUTOMATIC_DISK_CACHE : 0);
    return S_OK;
}

static HRESULT check_existing_heaps(const struct device *device, void *data)
{
    ((D3D12_FEATURE_DATA_EXISTING_HEAPS *)data)->Supported =
            platform_knows_allocations && device->caps.has.EXT_external_memory_host;
    return S_OK;
}

static HRESULT check_queue_priority(UNUSED const struct device *device, void *data)
{
    D3D12_FEATURE_DATA_COMMAND_QUEUE_PRIORITY *priority = data;

    priority->PriorityForTypeIsSupported = priority->Priority == D3D12_COMMAND_QUEUE_PRIORITY_NORMAL
            && (priority->CommandListType == D3D12_COMMAND_LIST_TYPE_DIRECT
                    || priority->CommandListType == D3D12_COMMAND_LIST_TYPE_COMPUTE
                    || priority->CommandListType == D3D12_COMMAND_LIST_TYPE_COPY);
    return S_OK;
}

/* For a structure of a node's index, and then a tier, a count or flags that are 0. */
static HRESULT check_absent_on_node(UNUSED const struct device *device, void *data)
{
    UINT *words = data;

    words[1] = 0;
    return check_node_index(words[0]);
}

/* clang-format off */
#define FEATURE(name, check) [D3D12_FEATURE_##name] = {sizeof(D3D12_FEATURE_DATA_##name), check}
/* clang-format on */
#define ABSENT NULL /* The answer is all zero. */

static const struct
{
    size_t size;
    HRESULT (*check)(const struct device *device, void *data);
} features[] = {
        FEATURE(D3D12_OPTIONS, check_options),
        FEATURE(D3D12_OPTIONS1, check_options1),
        FEATURE(D3D12_OPTIONS2, check_options2),
        FEATURE(D3D12_OPTIONS3, check_options3),
        FEATURE(D3D12_OPTIONS4, check_options4),
        FEATURE(D3D12_OPTIONS5, ABSENT),
        FEATURE(D3D12_OPTIONS6, check_options6),
        FEATURE(D3D12_OPTIONS7, check_options7),
        FEATURE(D3D12_OPTIONS8, check_options8),
        FEATURE(D3D12_OPTIONS9, check_options9),
        FEATURE(D3D12_OPTIONS10, check_options10),
        FEATURE(D3D12_OPTIONS11, check_options11),
        FEATURE(D3D12_OPTIONS12, check_options12),
        FEATURE(D3D12_OPTIONS13, check_options13),
        FEATURE(D3D12_OPTIONS14, check_options14),
        FEATURE(D3D12_OPTIONS15, check_options15),
        FEATURE(D3D12_OPTIONS16, check_options16),
        FEATURE(D3D12_OPTIONS17, check_options17),
        FEATURE(D3D12_OPTIONS18, check_options18),
        FEATURE(D3D12_OPTIONS19, check_options19),
        FEATURE(D3D12_OPTIONS20, ABSENT),
        FEATURE(D3D12_OPTIONS21, check_options21),
        [D3D12_FEATURE_D3D12_TIGHT_ALIGNMENT] = {sizeof(D3D12_FEATURE_DATA_TIGHT_ALIGNMENT), check_tight_alignment},
        FEATURE(ARCHITECTURE, check_architecture),
        FEATURE(ARCHITECTURE1, check_architecture1),
        FEATURE(FEATURE_LEVELS, check_feature_levels),
        FEATURE(FORMAT_SUPPORT, check_format_support),
        FEATURE(MULTISAMPLE_QUALITY_LEVELS, check_quality_levels),
        FEATURE(FORMAT_INFO, check_format_info),
        FEATURE(GPU_VIRTUAL_ADDRESS_SUPPORT, check_addresses),
        FEATURE(SHADER_MODEL, check_shader_model),
        FEATURE(ROOT_SIGNATURE, check_root_signature),
        FEATURE(SHADER_CACHE, check_shader_cache),
        FEATURE(COMMAND_QUEUE_PRIORITY, check_queue_priority),
        FEATURE(PROTECTED_RESOURCE_SESSION_SUPPORT, check_absent_on_node),
        FEATURE(PROTECTED_RESOURCE_SESSION_TYPE_COUNT, check_absent_on_node),
        FEATURE(SERIALIZATION, check_absent_on_node),
        FEATURE(EXISTING_HEAPS, check_existing_heaps),
        FEATURE(CROSS_NODE, ABSENT),
        FEATURE(DISPLAYABLE, ABSENT),
};

HRESULT device_check_feature(struct device *device, D3D12_FEATURE feature, void *data, UINT size)
{
    /* This is also how Windows answers for a feature that is newer than it. */
    if ((size_t)feature >= ARRAY_SIZE(features) || !features[feature].size)
    {
        LOG_FIXME("Feature %u is unknown.", feature);
        return E_INVALIDARG;
    }
    if (!data || size != features[feature].size)
        return INVALID(
                "FeatureSupportDataSize is %u, but feature %u has %zu bytes.", size, feature, features[feature].size);

    if (features[feature].check)
        return features[feature].check(device, data);
    memset(data, 0, size);
    return S_OK;
}

/* The shader flags, which the validator works out again and compares, and the features of SFI0 that follow from them.
 */
#include "dxil/writer/writer.h"

#define BASIC_UAV_COUNT 8
#define MODEL_WITHOUT_ALIASING 7
/* The first validators that count each member of an array, and that leave out mesh and amplification shaders. */
#define VALIDATOR_COUNTING_SLOTS 6
#define VALIDATOR_WITH_MESH_UAVS 8
#define VALIDATOR_WITH_BARYCENTRICS_FLAG 6

static const uint64_t type_flags[DXIL_FIRST_DERIVED_TYPE] = {
        [DXIL_I16] = DXIL_FLAG_LOW_PRECISION,
        [DXIL_F16] = DXIL_FLAG_LOW_PRECISION,
        [DXIL_I64] = DXIL_FLAG_INT64,
        [DXIL_F64] = DXIL_FLAG_DOUBLES,
};

static const struct
{
    uint32_t program_flag;
    uint64_t flag;
} program_flags[] = {
        {IR_PROGRAM_SKIP_OPTIMISATION, DXIL_FLAG_SKIP_OPTIMISATION},
        {IR_PROGRAM_EARLY_TESTS, DXIL_FLAG_EARLY_TESTS},
        {IR_PROGRAM_ALL_RESOURCES_BOUND, DXIL_FLAG_ALL_RESOURCES_BOUND},
};

/* By its bit in SFI0. The two precisions are apart. */
static const uint64_t features[] = {
        [0] = DXIL_FLAG_DOUBLES,
        [2] = DXIL_FLAG_UAVS_AT_EVERY_STAGE,
        [3] = DXIL_FLAG_64_UAVS,
        [5] = DXIL_FLAG_DOUBLE_EXTENSIONS,
        [6] = DXIL_FLAG_MSAD,
        [8] = DXIL_FLAG_TILED_RESOURCES,
        [9] = DXIL_FLAG_STENCIL_REFERENCE,
        [10] = DXIL_FLAG_INNER_COVERAGE,
        [11] = DXIL_FLAG_TYPED_UAV_LOADS,
        [12] = DXIL_FLAG_ORDERED_VIEWS,
        [13] = DXIL_FLAG_LAYER_FROM_ANY_STAGE,
        [14] = DXIL_FLAG_WAVES,
        [15] = DXIL_FLAG_INT64,
        [16] = DXIL_FLAG_VIEW_ID,
        [17] = DXIL_FLAG_BARYCENTRICS,
        [19] = DXIL_FLAG_SHADING_RATE,
        [20] = DXIL_FLAG_RAY_QUERIES,
        [22] = DXIL_FLAG_ATOMIC64_TYPED,
        [23] = DXIL_FLAG_ATOMIC64_SHARED,
        [24] = DXIL_FLAG_MESH_DERIVATIVES,
        [25] = DXIL_FLAG_RESOURCE_HEAP,
        [26] = DXIL_FLAG_SAMPLER_HEAP,
        [28] = DXIL_FLAG_ATOMIC64_HEAP,
        [29] = DXIL_FLAG_ADVANCED_TEXTURE_OPERATIONS,
        [30] = DXIL_FLAG_WRITABLE_MULTISAMPLED,
        [31] = DXIL_FLAG_COMPARISON_GRADIENT_OR_BIAS,
        [32] = DXIL_FLAG_EXTENDED_COMMAND_INFO,
};

#define FEATURE_MINIMUM_PRECISION (1u << 4)
#define FEATURE_NATIVE_16_BIT (1u << 18)

/* Only what is written counts, and the builder leaves out what nothing uses. */
static uint64_t code_flags(const struct dxil_writer *w)
{
    const bool *used = dxil_find_used_values(&w->b);
    uint64_t flags = 0;

    for (dxil_value_ref value = 1; value < w->b.values.count; ++value)
    {
        if (used[value] && dxil_type_of(&w->b, value) < ARRAY_SIZE(type_flags))
            flags |= type_flags[dxil_type_of(&w->b, value)];
    }
    for (uint32_t i = 0; i < w->needs.count; ++i)
        flags |= used[w->needs.items[i].value] ? w->needs.items[i].flags : 0;
    return flags;
}

static uint64_t resource_flags(const struct dxil_writer *w)
{
    bool counts_slots = w->target.validator >= VALIDATOR_COUNTING_SLOTS;
    unsigned int plain_stages = DXIL_STAGES_PIXEL
            | (w->target.validator >= VALIDATOR_WITH_MESH_UAVS ? DXIL_STAGES_GROUPS : 1 << DXIL_COMPUTE);
    uint64_t flags = 0, uav_count = 0;

    for (enum dxil_resource_class class = DXIL_CLASS_SRV; class <= DXIL_CLASS_UAV; ++class)
    {
        for (uint32_t id = 0; id < w->classes[class].count; ++id)
        {
            const struct ir_resource *resource = w->classes[class].items[id]->resource;

            flags |= resource->layout != IR_LAYOUT_TYPED ? DXIL_FLAG_RAW_AND_STRUCTURED : 0;
            flags |= resource->flags & IR_RESOURCE_ORDERED ? DXIL_FLAG_ORDERED_VIEWS : 0;
            if (class == DXIL_CLASS_UAV)
                uav_count += counts_slots ? resource->count : 1;
        }
    }
    if (uav_count && w->target.model >= MODEL_WITHOUT_ALIASING)
        flags |= DXIL_FLAG_RESOURCES_MAY_NOT_ALIAS;
    if (uav_count > BASIC_UAV_COUNT)
        flags |= DXIL_FLAG_64_UAVS;
    if (uav_count && !(plain_stages & 1u << w->kind))
        flags |= DXIL_FLAG_UAVS_AT_EVERY_STAGE;
    return flags;
}

static bool has_layer(const struct dxil_writer *w, enum signature_kind kind)
{
    return dxil_find_semantic(w, kind, DXIL_SEMANTIC_RENDER_TARGET_ARRAY_INDEX)
            || dxil_find_semantic(w, kind, DXIL_SEMANTIC_VIEWPORT_ARRAY_INDEX);
}

static uint64_t signature_flags(const struct dxil_writer *w)
{
    uint64_t flags = 0;

    if (w->kind == DXIL_GEOMETRY ? has_layer(w, SIGNATURE_INPUT) : has_layer(w, SIGNATURE_OUTPUT))
        flags |= DXIL_FLAG_LAYER_FROM_ANY_STAGE;
    if (dxil_find_semantic(w, SIGNATURE_OUTPUT, DXIL_SEMANTIC_STENCIL_REF))
        flags |= DXIL_FLAG_STENCIL_REFERENCE;
    if (dxil_find_semantic(w, SIGNATURE_INPUT, DXIL_SEMANTIC_BARYCENTRICS))
        flags |= DXIL_FLAG_BARYCENTRICS;
    if (dxil_find_semantic(w, SIGNATURE_INPUT, DXIL_SEMANTIC_SHADING_RATE)
            || dxil_find_semantic(w, SIGNATURE_OUTPUT, DXIL_SEMANTIC_SHADING_RATE))
        flags |= DXIL_FLAG_SHADING_RATE;
    return flags;
}

uint64_t dxil_find_flags(const struct dxil_writer *w)
{
    uint64_t flags = code_flags(w) | resource_flags(w) | signature_flags(w);

    for (size_t i = 0; i < ARRAY_SIZE(program_flags); ++i)
        flags |= w->program->flags & program_flags[i].program_flag ? program_flags[i].flag : 0;
    if (w->target.validator < VALIDATOR_WITH_BARYCENTRICS_FLAG)
        flags &= ~DXIL_FLAG_BARYCENTRICS;
    return flags | (w->b.has_native_16_bits ? DXIL_FLAG_NATIVE_16_BIT : 0);
}

uint64_t dxil_features_of(uint64_t flags)
{
    uint64_t result = 0;

    for (size_t bit = 0; bit < ARRAY_SIZE(features); ++bit)
        result |= flags & features[bit] ? (uint64_t)1 << bit : 0;
    if (flags & DXIL_FLAG_LOW_PRECISION)
        result |= flags & DXIL_FLAG_NATIVE_16_BIT ? FEATURE_NATIVE_16_BIT : FEATURE_MINIMUM_PRECISION;
    return result;
}

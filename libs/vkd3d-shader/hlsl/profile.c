/* The profiles that HLSL can be compiled for, and the dialect of each. */
#include "hlsl/profile.h"

#include "vkd3d-common/base.h"

#define MODELS_FROM_4(prefix, stage) \
    {prefix "_4_0", stage, 40}, {prefix "_4_1", stage, 41}, MODELS_FROM_5(prefix, stage)
/* clang-format off */
#define MODELS_FROM_5(prefix, stage) {prefix "_5_0", stage, 50}, {prefix "_5_1", stage, 51}, \
    {prefix "_6_0", stage, 60}, {prefix "_6_1", stage, 61}, {prefix "_6_2", stage, 62}, {prefix "_6_3", stage, 63}, \
    {prefix "_6_4", stage, 64}, MODELS_FROM_6_5(prefix, stage)
#define MODELS_FROM_6_5(prefix, stage) {prefix "_6_5", stage, 65}, {prefix "_6_6", stage, 66}
/* clang-format on */

static const struct hlsl_profile profiles[] = {
        MODELS_FROM_4("ps", HLSL_STAGE_PIXEL),
        MODELS_FROM_4("vs", HLSL_STAGE_VERTEX),
        MODELS_FROM_4("gs", HLSL_STAGE_GEOMETRY),
        MODELS_FROM_5("hs", HLSL_STAGE_HULL),
        MODELS_FROM_5("ds", HLSL_STAGE_DOMAIN),
        MODELS_FROM_4("cs", HLSL_STAGE_COMPUTE),
        MODELS_FROM_6_5("ms", HLSL_STAGE_MESH),
        MODELS_FROM_6_5("as", HLSL_STAGE_AMPLIFICATION),
};

const struct hlsl_profile *hlsl_find_profile(const char *name)
{
    for (size_t i = 0; i < ARRAY_SIZE(profiles); ++i)
    {
        if (!strcmp(profiles[i].name, name))
            return &profiles[i];
    }
    return NULL;
}

struct hlsl_dialect hlsl_find_dialect(const struct hlsl_profile *profile, unsigned int version, bool has_16_bit_types)
{
    if (!profile || profile->model < 60)
        return (struct hlsl_dialect){.version = HLSL_VERSION_FXC};
    return (struct hlsl_dialect){
            .version = version,
            .has_16_bit_types = has_16_bit_types,
#define TRAIT(name, first_version) .name = version >= (first_version),
#include "hlsl/dialect.def"
    };
}

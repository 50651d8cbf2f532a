#include "shader/spirv/validate.h"
#include "support/test.h"

#include <spirv-tools/libspirv.h>

bool check_spirv(const struct vkd3d_shader_code *code, enum vkd3d_shader_spirv_environment environment)
{
    static const spv_target_env environments[] = {
            [VKD3D_SHADER_SPIRV_ENVIRONMENT_NONE] = SPV_ENV_VULKAN_1_0,
            [VKD3D_SHADER_SPIRV_ENVIRONMENT_OPENGL_4_5] = SPV_ENV_OPENGL_4_5,
            [VKD3D_SHADER_SPIRV_ENVIRONMENT_VULKAN_1_0] = SPV_ENV_VULKAN_1_0,
            [VKD3D_SHADER_SPIRV_ENVIRONMENT_VULKAN_1_1] = SPV_ENV_VULKAN_1_1,
    };
    /* Mesh shading comes with SPIR-V 1.4. */
    bool is_1_4 = code->size > 8 && ((const uint32_t *)code->code)[1] == 0x10400;
    spv_context context = spvContextCreate(is_1_4 ? SPV_ENV_VULKAN_1_1_SPIRV_1_4 : environments[environment]);
    spv_diagnostic diagnostic = NULL;
    spv_result_t result = spvValidateBinary(context, code->code, code->size / 4, &diagnostic);
    bool valid = CHECK_EQ(result, SPV_SUCCESS, "%s", diagnostic ? diagnostic->error : "");

    spvDiagnosticDestroy(diagnostic);
    spvContextDestroy(context);
    return valid;
}

const char *spirv_as_text(const struct vkd3d_shader_code *code)
{
    static spv_text text;
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_4);

    spvTextDestroy(text);
    text = NULL;
    spvBinaryToText(context, code->code, code->size / 4, SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES, &text, NULL);
    spvContextDestroy(context);
    return text ? text->str : "";
}

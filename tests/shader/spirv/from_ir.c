/* Operations that DXIL has and our HLSL does not, from the IR's text to SPIR-V. */
#include "ir/program.h"
#include "passes/passes.h"
#include "shader/spirv/validate.h"
#include "spirv/spirv.h"
#include "support/test.h"

struct job
{
    const char *source;
    const struct vkd3d_shader_ext_target_info *target;
    bool validates;
    const char *text;
};

static void translate(struct shader_context *context, void *argument)
{
    struct job *job = argument;
    struct ir_program *program = ir_parse(context, job->source);
    struct vkd3d_shader_code spirv;

    ir_validate(program);
    ir_find_usage(program);
    spirv = spirv_write(program, &(struct vkd3d_shader_compile_info){.next = job->target}, &(struct spirv_link){0});
    if (job->validates)
        check_spirv(&spirv, VKD3D_SHADER_SPIRV_ENVIRONMENT_VULKAN_1_1);
    job->text = spirv_as_text(&spirv);
}

/* Checks the SPIR-V's text, or the message if there is one. */
static void check_outcome(struct job job, const char *expected)
{
    char *messages;

    shader_run("test", VKD3D_SHADER_LOG_ERROR, &messages, translate, &job);
    CHECK_CONTAINS(messages ? messages : job.text, expected);
    free(messages);
}

#define TARGET(bits) (&(struct vkd3d_shader_ext_target_info){VKD3D_SHADER_STRUCTURE_TYPE_EXT_TARGET_INFO, NULL, bits})

TEST(a_ray_query_needs_its_feature)
{
    static const char source[] =
            "program stage=pixel major=6 minor=5\n"
            "output SV_Target system_value=64 component_type=float mask=7\n"
            "resource kind=srv count=1 dimension=65536\n"
            "variable i32 storage=4\n"
            "function\n"
            "  %scene: handle = descriptor #0 i32(0)\n"
            "  ray_trace #0 %scene, i32(0), i32(255), f32x3(0, 0, 0), f32(0), f32x3(0, 0, 1), f32(9)\n"
            "  %more: bool = ray_proceed #0\n"
            "  ray_commit #0 f32(2)\n"
            "  %column: f32x3 = ray_get #0 imm=279\n"
            "  store_output #0 %column imm=7\n"
            "end\n";

    check_outcome((struct job){source, .validates = true}, "OpRayQueryGetIntersectionWorldToObjectKHR %mat4v3float");
    check_outcome((struct job){source, .target = TARGET(0)}, "does not declare rayQuery");
}

TEST(a_varying_offset_needs_its_feature_or_moves_the_coordinate)
{
    static const char source[] = "program stage=pixel major=6 minor=7\n"
                                 "input A component_type=int mask=3 interpolation=constant\n"
                                 "output SV_Target system_value=64 component_type=float mask=15\n"
                                 "resource kind=srv count=1 dimension=2darray data_type=float\n"
                                 "resource kind=sampler count=1\n"
                                 "function\n"
                                 "  %image: handle = descriptor #0 i32(0)\n"
                                 "  %filter: handle = descriptor #1 i32(0)\n"
                                 "  %offset: i32x2 = load_input #0 _\n"
                                 "  %texel: f32x4 = sample %image, f32x3(0, 0, 1), %offset, _, %filter, _, _, _, _, _\n"
                                 "  store_output #0 %texel imm=15\n"
                                 "end\n";

    check_outcome((struct job){source, .validates = true}, "OpImageQueryLod");
    check_outcome((struct job){source, .target = TARGET(0)}, "does not declare maintenance8");
    /* Only a newer validator can be told of the feature. */
    check_outcome((struct job){source, .target = TARGET(VKD3D_SHADER_EXT_FEATURE_VARYING_OFFSETS)}, " Offset %");
}

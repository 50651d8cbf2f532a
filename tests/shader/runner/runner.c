/* The shader test runner: compiles each case of each file for every shader model that applies, and runs it. */

#include "device_needs.h"
#include "execute.h"
#include "random_program.h"
#include "shader/spirv/validate.h"
#include "vkd3d_shader_ext.h"

#include <glob.h>
#include <stdio.h>

#define RANDOM_PROGRAM_COUNT 4

#define FIRST_DXIL_MODEL 60

static const unsigned int models[] = {40, 41, 50, 51, 60, 61, 62, 63, 64, 65, 66};

/* A bare literal would match both the int and the uint overload of unknown(). */
static const char *const input_macros[] = {
        "#define input(x) unknown(test_zero ? (x) : (x))\n", "#define input(x) (x)\n"};

struct build
{
    const struct program_case *test;
    unsigned int model;
    bool folds; /* input() is its argument. */
};

/* The fixture's tests take no argument. */
static const struct program_case *current_case;

static int compile_stage(const struct build *build, enum program_stage stage, enum vkd3d_shader_target_type target,
        struct vkd3d_shader_code *code, char **messages)
{
    const struct program_case *test = build->test;
    const char profile[] = {
            program_stage_names[stage][0], 's', '_', '0' + build->model / 10, '_', '0' + build->model % 10, 0};
    const struct vkd3d_shader_compile_option options[] = {
            {VKD3D_SHADER_COMPILE_OPTION_BACKWARD_COMPATIBILITY,
                    test->backward_compatible ? VKD3D_SHADER_COMPILE_OPTION_BACKCOMPAT_MAP_SEMANTIC_NAMES
                                              : VKD3D_SHADER_COMPILE_OPTION_CONST_GLOBAL_UNIFORMS},
            {VKD3D_SHADER_COMPILE_OPTION_EXT_16_BIT_TYPES, test->has_16_bit_types},
            {VKD3D_SHADER_COMPILE_OPTION_EXT_HLSL_VERSION, build->model >= FIRST_DXIL_MODEL ? test->language : 0},
    };
    const struct vkd3d_shader_hlsl_source_info hlsl = {
            VKD3D_SHADER_STRUCTURE_TYPE_HLSL_SOURCE_INFO, .profile = profile};
    struct vkd3d_shader_compile_info info = {VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO, &hlsl,
            .source_type = VKD3D_SHADER_SOURCE_HLSL, .target_type = target, .options = options,
            .option_count = ARRAY_SIZE(options), .log_level = VKD3D_SHADER_LOG_ERROR, .source_name = test->path};
    size_t size = test->declarations.size + test->sources[stage].size + strlen(input_macros[0]) + 16;
    char *source = keep_memory(malloc(size));
    int result;

    REQUIRE(source);
    info.source.code = source;
    /* With the profile in its source, each build has its own files under VKD3D_SHADER_DUMP_PATH. */
    info.source.size =
            snprintf(source, size, "// %s\n%s%s%s", profile, test->has_values ? input_macros[build->folds] : "",
                    test->declarations.size ? test->declarations.data : "", test->sources[stage].data);
    result = vkd3d_shader_compile(&info, code, messages);
    keep_memory(*messages);
    if (result >= 0)
        keep_memory((void *)code->code);
    return result;
}

/* The validation layer sees what the runtime makes of the bytecode. This is the other way to SPIR-V. */
static void check_direct_spirv(const struct build *build, enum program_stage stage)
{
    struct vkd3d_shader_code code;
    char *messages;

    /* These need features or bindings that the caller must declare. */
    if (build->test->needs || build->model > FIRST_DXIL_MODEL)
        return;
    REQUIRE(compile_stage(build, stage, VKD3D_SHADER_TARGET_SPIRV_BINARY, &code, &messages) >= 0, "%s", messages);
    check_spirv(&code, VKD3D_SHADER_SPIRV_ENVIRONMENT_VULKAN_1_0);
}

static void run_build(const struct build *build, bool executes)
{
    const struct program_case *test = build->test;
    D3D12_SHADER_BYTECODE shaders[STAGE_COUNT] = {0};

    test_push_context("model %u%s", build->model, build->folds ? ", folded" : "");
    for (enum program_stage stage = 0; stage < STAGE_COUNT; ++stage)
    {
        struct vkd3d_shader_code code;
        char *messages;
        int result;

        if (!test->sources[stage].size)
            continue;
        result = compile_stage(build, stage,
                build->model >= FIRST_DXIL_MODEL ? VKD3D_SHADER_TARGET_EXT_DXBC_DXIL : VKD3D_SHADER_TARGET_DXBC_TPF,
                &code, &messages);
        if (test->error)
        {
            CHECK(result < 0);
            CHECK_CONTAINS(messages ? messages : "", test->error);
            continue;
        }
        REQUIRE(result >= 0, "%s", messages);
        shaders[stage] = (D3D12_SHADER_BYTECODE){code.code, code.size};
        check_direct_spirv(build, stage);
    }
    if (!test->error && executes)
        execute_case(test, shaders);
    test_pop_context();
}

/* A driver takes far longer than the compiler, so of each bytecode only the lowest and the highest model run. */
static bool is_executed(const struct program_case *test, unsigned int model, unsigned int device_model)
{
    return model <= device_model
            && (model == test->lowest_model || model == MIN(test->highest_model, device_model)
                    || model == FIRST_DXIL_MODEL || model == 51);
}

/* A case that the device cannot run is still compiled. */
static void run_current_case(void)
{
    const struct program_case *test = current_case;
    const char *unmet_need = device_unmet_need(test->needs);
    unsigned int device_model = unmet_need ? 0 : device_highest_model();

    for (size_t i = 0; i < ARRAY_SIZE(models); ++i)
    {
        bool executes = is_executed(test, models[i], device_model);

        if (models[i] < test->lowest_model || models[i] > test->highest_model)
            continue;
        run_build(&(struct build){test, models[i], false}, executes);
        if (test->has_values && (models[i] == test->lowest_model || models[i] == FIRST_DXIL_MODEL))
            run_build(&(struct build){test, models[i], true}, executes);
    }
    if (unmet_need)
        SKIP("the device does not meet %s", unmet_need);
    if (!test->error && device_model < test->lowest_model)
        SKIP("the device has shader model %u", device_model);
}

static void run_case(const void *test)
{
    current_case = test;
    fixture_run(run_current_case, false);
}

static void out_of_memory(struct arena *arena UNUSED)
{
    abort();
}

int main(int argc, char **argv)
{
    const char *root = getenv("srcdir"), *random_count = getenv("RANDOM_PROGRAMS");
    struct arena arena;
    glob_t files;
    int status;

    arena_init(&arena, SIZE_MAX, out_of_memory);
    if (glob(arena_printf(&arena, "%s/tests/shader/programs/*.test", root ? root : "."), 0, NULL, &files))
    {
        fputs("Found no tests/shader/programs/*.test; set srcdir to the root of the source tree.\n", stderr);
        return EXIT_FAILURE;
    }
    for (size_t i = 0; i < files.gl_pathc; ++i)
    {
        for (const struct program_case *test = program_file_read(&arena, files.gl_pathv[i]); test; test = test->next)
            test_add(test->name, run_case, test);
    }
    for (unsigned long seed = 0; seed < (random_count ? strtoul(random_count, NULL, 10) : RANDOM_PROGRAM_COUNT); ++seed)
    {
        const struct program_case *test = program_text_read(&arena, "random", random_program(&arena, seed));

        test_add(test->name, run_case, test);
    }

    status = test_main(argc, argv);
    globfree(&files);
    arena_free(&arena);
    return status;
}

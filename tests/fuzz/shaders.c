/* Each kind of source, through every writer that takes it. */

#include "fuzz/fuzz.h"

#include <vkd3d_shader_ext.h>

#include <err.h>

static bool has_word(const uint8_t *data, size_t size, const char *word)
{
    return memmem(data, size, word, strlen(word));
}

/* What we write, we must read. A library is linked. */
static void read_back(enum vkd3d_shader_target_type type, struct vkd3d_shader_code code)
{
    struct vkd3d_shader_compile_info info = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO,
            .source = code,
            .source_type = VKD3D_SHADER_SOURCE_DXBC_TPF,
            .target_type = VKD3D_SHADER_TARGET_SPIRV_BINARY,
            .log_level = VKD3D_SHADER_LOG_ERROR,
    };
    char *messages;

    if (has_word(code.code, code.size, "LIBH"))
    {
        fuzz_container((uint8_t *)code.code, code.size);
        return;
    }
    if (type == VKD3D_SHADER_TARGET_D3D_BYTECODE)
        info.source_type = VKD3D_SHADER_SOURCE_D3D_BYTECODE;
    else if (type == VKD3D_SHADER_TARGET_EXT_DXBC_DXIL)
        info.source_type = VKD3D_SHADER_SOURCE_DXBC_DXIL;
    if (vkd3d_shader_scan(&info, &messages) == VKD3D_ERROR_INVALID_SHADER)
    {
        warnx("the compiler refuses what it wrote: %s", messages);
        abort();
    }
    vkd3d_shader_free_messages(messages);
}

static bool compile(const uint8_t *data, size_t size, enum vkd3d_shader_source_type source_type,
        enum vkd3d_shader_target_type target_type, const void *next)
{
    bool is_hlsl = source_type == VKD3D_SHADER_SOURCE_HLSL;
    const struct vkd3d_shader_compile_option options[] = {
            {VKD3D_SHADER_COMPILE_OPTION_EXT_16_BIT_TYPES,
                    target_type == VKD3D_SHADER_TARGET_EXT_DXBC_DXIL && is_hlsl && has_word(data, size, "16_t")},
            {VKD3D_SHADER_COMPILE_OPTION_BACKWARD_COMPATIBILITY,
                    is_hlsl && has_word(data, size, "COLOR") ? VKD3D_SHADER_COMPILE_OPTION_BACKCOMPAT_MAP_SEMANTIC_NAMES
                                                             : 0},
            {VKD3D_SHADER_COMPILE_OPTION_FORMATTING,
                    VKD3D_SHADER_COMPILE_OPTION_FORMATTING_INDENT | VKD3D_SHADER_COMPILE_OPTION_FORMATTING_OFFSETS
                            | VKD3D_SHADER_COMPILE_OPTION_FORMATTING_HEADER
                            | VKD3D_SHADER_COMPILE_OPTION_FORMATTING_IO_SIGNATURES},
            {VKD3D_SHADER_COMPILE_OPTION_API_VERSION, VKD3D_SHADER_API_VERSION_2_0},
            {VKD3D_SHADER_COMPILE_OPTION_FEATURE,
                    VKD3D_SHADER_COMPILE_OPTION_FEATURE_INT64 | VKD3D_SHADER_COMPILE_OPTION_FEATURE_FLOAT64
                            | VKD3D_SHADER_COMPILE_OPTION_FEATURE_WAVE_OPS},
    };
    const struct vkd3d_shader_compile_info info = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO,
            .next = next,
            .source = {data, size},
            .source_type = source_type,
            .target_type = target_type,
            .options = options,
            .option_count = ARRAY_SIZE(options),
            .log_level = VKD3D_SHADER_LOG_INFO,
    };
    struct vkd3d_shader_code out;
    char *messages;
    int result = vkd3d_shader_compile(&info, &out, &messages);

    /* An error must say what is wrong. */
    if (result < 0 && !messages)
        abort();
    if (result >= 0 && is_hlsl && target_type != VKD3D_SHADER_TARGET_FX)
        read_back(target_type, out);
    vkd3d_shader_free_messages(messages);
    vkd3d_shader_free_shader_code(&out);
    return result >= 0;
}

static void translate(uint8_t *data, size_t size, enum vkd3d_shader_source_type source_type)
{
    static const enum vkd3d_shader_spirv_extension extensions[] = {
            VKD3D_SHADER_SPIRV_EXTENSION_EXT_DEMOTE_TO_HELPER_INVOCATION,
            VKD3D_SHADER_SPIRV_EXTENSION_EXT_DESCRIPTOR_INDEXING,
            VKD3D_SHADER_SPIRV_EXTENSION_EXT_STENCIL_EXPORT,
            VKD3D_SHADER_SPIRV_EXTENSION_EXT_VIEWPORT_INDEX_LAYER,
            VKD3D_SHADER_SPIRV_EXTENSION_EXT_FRAGMENT_SHADER_INTERLOCK,
    };
    static const struct vkd3d_shader_spirv_target_info spirv = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_SPIRV_TARGET_INFO,
            .environment = VKD3D_SHADER_SPIRV_ENVIRONMENT_VULKAN_1_1,
            .extensions = extensions,
            .extension_count = ARRAY_SIZE(extensions),
    };
    unsigned int count;
    const enum vkd3d_shader_target_type *targets = vkd3d_shader_get_supported_target_types(source_type, &count);

    fuzz_mend_container(data, size);
    compile(data, size, source_type, VKD3D_SHADER_TARGET_D3D_ASM, NULL);
    if (!compile(data, size, source_type, VKD3D_SHADER_TARGET_SPIRV_BINARY, &spirv))
        return;
    for (unsigned int i = 0; i < count; ++i)
    {
        if (targets[i] > VKD3D_SHADER_TARGET_D3D_ASM)
            compile(data, size, source_type, targets[i], NULL);
    }
}

void fuzz_tpf(uint8_t *data, size_t size)
{
    translate(data, size, VKD3D_SHADER_SOURCE_DXBC_TPF);
}

void fuzz_dxil(uint8_t *data, size_t size)
{
    translate(data, size, VKD3D_SHADER_SOURCE_DXBC_DXIL);
}

void fuzz_d3dbc(uint8_t *data, size_t size)
{
    translate(data, size, VKD3D_SHADER_SOURCE_D3D_BYTECODE);
}

void fuzz_effect(uint8_t *data, size_t size)
{
    fuzz_mend_container(data, size);
    compile(data, size, VKD3D_SHADER_SOURCE_FX, VKD3D_SHADER_TARGET_D3D_ASM, NULL);
    compile(data, size, VKD3D_SHADER_SOURCE_TX, VKD3D_SHADER_TARGET_D3D_ASM, NULL);
}

void fuzz_assembly(uint8_t *data, size_t size)
{
    compile(data, size, VKD3D_SHADER_SOURCE_EXT_D3DBC_ASM, VKD3D_SHADER_TARGET_D3D_BYTECODE, NULL);
}

/* Every "file" is a copy of the second half of what includes it, and every <file> is missing. */
static int open_include(
        UNUSED const char *name, bool local, const char *parent, void *context, struct vkd3d_shader_code *out)
{
    const struct vkd3d_shader_code *source = context;
    size_t size = parent ? strlen(parent) : source->size;

    if (!local)
        return VKD3D_ERROR;
    if (!(out->code = strndup((parent ? parent : (const char *)source->code) + size / 2, size - size / 2)))
        return VKD3D_ERROR_OUT_OF_MEMORY;
    out->size = strlen(out->code);
    return VKD3D_OK;
}

static void close_include(const struct vkd3d_shader_code *code, UNUSED void *context)
{
    free((void *)code->code);
}

static struct vkd3d_shader_preprocess_info preprocess_info(struct vkd3d_shader_code *source)
{
    static const struct vkd3d_shader_macro macros[] = {{"GIVEN", "1 + 2"}, {"EMPTY", NULL}};

    return (struct vkd3d_shader_preprocess_info){
            .type = VKD3D_SHADER_STRUCTURE_TYPE_PREPROCESS_INFO,
            .macros = macros,
            .macro_count = ARRAY_SIZE(macros),
            .pfn_open_include = open_include,
            .pfn_close_include = close_include,
            .include_context = source,
    };
}

/* Few shaders of the tests have a directive, so the preprocessor is also fuzzed alone, from its own tests' sources. */
/* NOLINTNEXTLINE(readability-non-const-parameter): all fuzzers have one type. */
void fuzz_preprocessor(uint8_t *data, size_t size)
{
    struct vkd3d_shader_code source = {data, size}, out;
    const struct vkd3d_shader_preprocess_info preprocess = preprocess_info(&source);
    const struct vkd3d_shader_compile_info info = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO,
            .next = &preprocess,
            .source = source,
            .source_type = VKD3D_SHADER_SOURCE_HLSL,
            .log_level = VKD3D_SHADER_LOG_INFO,
    };
    char *messages;

    if (vkd3d_shader_preprocess(&info, &out, &messages) >= 0)
        vkd3d_shader_free_shader_code(&out);
    else if (!messages)
        abort();
    vkd3d_shader_free_messages(messages);

    /* Only the compiler obeys pragmas. */
    if (has_word(data, size, "ragma"))
        compile(data, size, VKD3D_SHADER_SOURCE_HLSL, VKD3D_SHADER_TARGET_EXT_DXBC_DXIL,
                &(struct vkd3d_shader_hlsl_source_info){
                        VKD3D_SHADER_STRUCTURE_TYPE_HLSL_SOURCE_INFO, &preprocess, .profile = "vs_6_6"});
}

static enum vkd3d_shader_target_type target_of(const char *profile)
{
    if (profile[1] == 'x')
        return VKD3D_SHADER_TARGET_FX;
    if (profile[0] == 'l')
        return VKD3D_SHADER_TARGET_DXBC_TPF;
    if (profile[3] == '6')
        return VKD3D_SHADER_TARGET_EXT_DXBC_DXIL;
    return profile[3] < '4' ? VKD3D_SHADER_TARGET_D3D_BYTECODE : VKD3D_SHADER_TARGET_DXBC_TPF;
}

/* A source does not name its profile, so it gets those of the first row whose word it has. */
void fuzz_hlsl(uint8_t *data, size_t size)
{
    static const struct
    {
        const char *word, *profiles[4];
    } stages[] = {
            {"technique", {"fx_2_0", "fx_4_0", "fx_5_0"}},
            {"export", {"lib_5_0", "lib_4_0_level_9_3"}},
            {"DispatchMesh", {"as_6_6"}},
            {"SetMeshOutputCounts", {"ms_6_6"}},
            {"numthreads", {"cs_5_1", "cs_6_6"}},
            {"maxvertexcount", {"gs_5_0", "gs_6_6"}},
            {"patchconstantfunc", {"hs_5_0", "hs_6_6"}},
            {"[domain", {"ds_5_0", "ds_6_6"}},
            {"SV_Target", {"ps_2_0", "ps_3_0", "ps_5_0", "ps_6_6"}},
            {"COLOR", {"ps_1_4", "ps_3_0", "ps_4_0_level_9_3", "tx_1_0"}},
            {"", {"vs_1_1", "vs_3_0", "vs_5_0", "vs_6_6"}},
    };
    struct vkd3d_shader_code source = {data, size};
    const struct vkd3d_shader_preprocess_info preprocess = preprocess_info(&source);
    size_t stage = 0;

    while (!has_word(data, size, stages[stage].word))
        ++stage;
    for (size_t i = 0; i < ARRAY_SIZE(stages->profiles) && stages[stage].profiles[i]; ++i)
    {
        const struct vkd3d_shader_hlsl_source_info hlsl = {
                .type = VKD3D_SHADER_STRUCTURE_TYPE_HLSL_SOURCE_INFO,
                .next = &preprocess,
                .profile = stages[stage].profiles[i],
        };

        compile(data, size, VKD3D_SHADER_SOURCE_HLSL, target_of(hlsl.profile), &hlsl);
    }
}

/* Compiling and preprocessing, and what the library says of itself. */
#include "api/effect.h"
#include "api/library.h"
#include "dxil/dxil.h"
#include "hlsl/hlsl.h"

struct call
{
    const struct vkd3d_shader_compile_info *info;
    struct vkd3d_shader_code *out;
    api_work work;
    const void *argument;
};

void api_check_info(struct shader_context *context, const struct vkd3d_shader_compile_info *info)
{
    if (info->type != VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO)
        shader_bad_argument(context, "the structure's type is %u, and must be VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO",
                info->type);
}

static void run_call(struct shader_context *context, void *argument)
{
    const struct call *call = argument;
    struct vkd3d_shader_code code;

    api_check_info(context, call->info);
    code = call->work(context, call->info, call->argument);
    shader_stop_on_errors(context);
    if (call->out)
        *call->out = (struct vkd3d_shader_code){shader_export(context, code.code, code.size), code.size};
}

int api_run(const struct vkd3d_shader_compile_info *info, struct vkd3d_shader_code *out, char **messages, api_work work,
        const void *argument)
{
    struct call call = {info, out, work, argument};
    int result = shader_run(info->source_name, info->log_level, messages, run_call, &call);

    /* Callers free the output whatever the result. */
    if (result < 0 && out)
        *out = (struct vkd3d_shader_code){0};
    return result;
}

static struct vkd3d_shader_code compile(
        struct shader_context *context, const struct vkd3d_shader_compile_info *info, UNUSED const void *argument)
{
    bool is_bytecode = source_is_d3dbc(info) || info->source_type == VKD3D_SHADER_SOURCE_DXBC_TPF
            || info->source_type == VKD3D_SHADER_SOURCE_DXBC_DXIL;
    bool disassembles = is_bytecode && info->target_type == VKD3D_SHADER_TARGET_D3D_ASM;
    bool assembles = info->source_type == VKD3D_SHADER_SOURCE_EXT_D3DBC_ASM
            && info->target_type == VKD3D_SHADER_TARGET_D3D_BYTECODE;
    struct vkd3d_shader_code code;
    struct source source = {0};

    if (info->source_type == VKD3D_SHADER_SOURCE_DXBC_DXIL && info->target_type == VKD3D_SHADER_TARGET_EXT_REFLECTION)
    {
        struct dxbc_container container;

        /* Reflection also takes a program that no validator has signed. */
        dxbc_parse(context, &info->source, VKD3D_SHADER_PARSE_DXBC_IGNORE_CHECKSUM, &container);
        return dxil_reflect(context, &container);
    }

    scan_prepare(context, info);
    if (effect_is_wanted(info))
        return effect_compile(context, info);
    if (library_is_wanted(info))
        return library_compile(context, info);
    if (!(disassembles || assembles) || scan_is_wanted(info))
        source = source_read(context, info, false);
    if (source.program)
        scan_report(source.program, info);
    if (!disassembles && !assembles)
        return source_write(context, &source, info);
    code = source_bytecode(context, info);
    return disassembles ? source_disassemble(context, &code, info) : code;
}

int vkd3d_shader_compile(
        const struct vkd3d_shader_compile_info *compile_info, struct vkd3d_shader_code *out, char **messages)
{
    return api_run(compile_info, out, messages, compile, NULL);
}

static struct vkd3d_shader_code preprocess(
        struct shader_context *context, const struct vkd3d_shader_compile_info *info, UNUSED const void *argument)
{
    struct text text;

    dump_source(context, "source.pp.hlsl", &info->source);
    text = hlsl_preprocess(context, info);
    return (struct vkd3d_shader_code){text.data, text.size};
}

int vkd3d_shader_preprocess(
        const struct vkd3d_shader_compile_info *compile_info, struct vkd3d_shader_code *out, char **messages)
{
    return api_run(compile_info, out, messages, preprocess, NULL);
}

void vkd3d_shader_free_messages(char *messages)
{
    free(messages);
}

void vkd3d_shader_free_shader_code(struct vkd3d_shader_code *code)
{
    if (code)
        free((void *)code->code);
}

const char *vkd3d_shader_get_version(unsigned int *major, unsigned int *minor)
{
    if (major)
        *major = INTERFACE_VERSION_MAJOR;
    if (minor)
        *minor = INTERFACE_VERSION_MINOR;
    return "vkd3d-shader " VERSION_TEXT;
}

void vkd3d_shader_set_log_callback(PFN_vkd3d_log callback)
{
    log_set_callback(callback);
}

/* Picks a reader for a source. */
#include "api/source.h"
#include "api/library.h"
#include "container/library.h"
#include "d3dbc/d3dbc.h"
#include "dxil/dxil.h"
#include "hlsl/hlsl.h"
#include "passes/passes.h"
#include "tpf/tpf.h"
#include "vkd3d-common/checksum.h"

#define OPTION(name, default_value) shader_option(info, VKD3D_SHADER_COMPILE_OPTION_##name, default_value)

/* The D3DCOMPILE_* flags that mark a program. */
static const struct
{
    uint32_t compile_flag, program_flag;
} compile_flags[] = {{0x4, IR_PROGRAM_SKIP_OPTIMISATION}, {0x2000, IR_PROGRAM_ALL_PRECISE},
        {0x200000, IR_PROGRAM_ALL_RESOURCES_BOUND}};

static void take_hlsl(const struct vkd3d_shader_compile_info *info, struct ir_program *program,
        struct description *description, struct source *source)
{
    description->compile_flags = OPTION(EXT_D3DCOMPILE_FLAGS, description->compile_flags);
    for (size_t i = 0; program && i < ARRAY_SIZE(compile_flags); ++i)
        program->flags |=
                description->compile_flags & compile_flags[i].compile_flag ? compile_flags[i].program_flag : 0;
    source->program = program;
    source->description = description;
}

static void read_hlsl(
        struct shader_context *context, const struct vkd3d_shader_compile_info *info, struct source *source)
{
    struct description *description = ARENA_NEW(&context->arena, struct description);

    take_hlsl(info, hlsl_compile(context, info, library_read_imports(context, info), description), description, source);
}

struct source source_of_effect_shader(
        struct ir_program *program, struct description *description, const struct vkd3d_shader_compile_info *info)
{
    struct source source = {0};

    take_hlsl(info, program, description, &source);
    ir_validate(program);
    ir_find_usage(program);
    return source;
}

static struct dxbc_container parse_container(
        struct shader_context *context, const struct vkd3d_shader_code *code, bool may_be_unsigned)
{
    bool is_unsigned = may_be_unsigned && dxbc_is_unsigned(code->code, code->size);
    struct dxbc_container container;

    dxbc_parse(context, code, is_unsigned ? VKD3D_SHADER_PARSE_DXBC_IGNORE_CHECKSUM : 0, &container);
    return container;
}

void source_override_denormal_modes(struct ir_program *program, const struct vkd3d_shader_compile_info *info)
{
    for (unsigned int i = 0; i < ARRAY_SIZE(program->denormal_modes); ++i)
    {
        program->denormal_modes[i] = OPTION(DENORMAL_MODE_F16 + i, program->denormal_modes[i]);
        if (program->denormal_modes[i] > VKD3D_SHADER_DENORMAL_MODE_FLUSH_TO_ZERO)
            shader_bad_argument(program->context, "denormal mode %u is unknown", program->denormal_modes[i]);
    }
}

static void finish_program(struct ir_program *program, const struct vkd3d_shader_compile_info *info)
{
    ir_find_usage(program);
    source_override_denormal_modes(program, info);
}

/* HLSL for models 1 to 3 has the interface and the results of its bytecode, whatever the target. */
static void pass_through_d3dbc(
        struct shader_context *context, const struct vkd3d_shader_compile_info *info, struct source *source)
{
    struct vkd3d_shader_code code = source_write_bytecode(context, source, info, VKD3D_SHADER_TARGET_D3D_BYTECODE);

    shader_stop_on_errors(context);
    source->program = d3dbc_read(context, &code, info);
    source->description = NULL;
    finish_program(source->program, info);
}

struct vkd3d_shader_code source_bytecode(struct shader_context *context, const struct vkd3d_shader_compile_info *info)
{
    struct text text;

    if (info->source_type != VKD3D_SHADER_SOURCE_EXT_D3DBC_ASM)
        return info->source;
    dump_source(context, "source.d3d.s", &info->source);
    text = hlsl_preprocess(context, info);
    return d3dbc_assemble(context, text.data, text.size, &(struct source_location){.line = 1});
}

struct source source_read(
        struct shader_context *context, const struct vkd3d_shader_compile_info *info, bool takes_unsigned)
{
    struct dxbc_container container;
    struct source source = {0};

    if (info->source_type == VKD3D_SHADER_SOURCE_HLSL)
    {
        source.dump_name = dump_source(context, "source.hlsl", &info->source);
        read_hlsl(context, info, &source);
    }
    else if (info->source_type == VKD3D_SHADER_SOURCE_DXBC_TPF)
    {
        source.dump_name = dump_source(context, "source.dxbc", &info->source);
        container = parse_container(context, &info->source, false);
        source.program = tpf_read(context, &container);
    }
    else if (info->source_type == VKD3D_SHADER_SOURCE_DXBC_DXIL)
    {
        source.dump_name = dump_source(context, "source.dxil", &info->source);
        container = parse_container(context, &info->source, takes_unsigned);
        source.program = dxil_read(context, &container);
    }
    else if (source_is_d3dbc(info))
    {
        struct vkd3d_shader_code code = source_bytecode(context, info);

        /* A caller that does not know the size leaves it to the end token. */
        if (code.size != SIZE_MAX)
            source.dump_name = dump_source(context, "source.d3dbc", &code);
        source.program = d3dbc_read(context, &code, info);
    }
    else if (info->source_type == VKD3D_SHADER_SOURCE_FX || info->source_type == VKD3D_SHADER_SOURCE_TX)
    {
        shader_bad_argument(context, "an effect or a texture shader can only be disassembled");
    }
    else
    {
        shader_bad_argument(context, "source type %u is unknown", info->source_type);
    }

    shader_stop_on_errors(context);
    /* D3DBC has no types, and its reader can build only what is well formed. */
    if (source.program && !source_is_d3dbc(info))
        ir_validate(source.program);
    if (source.program)
        finish_program(source.program, info);
    if (source.description && source.program && source.program->major < 4 && !target_is_bytecode(info))
        pass_through_d3dbc(context, info, &source);
    return source;
}

/* What is compiled from HLSL, or held in an effect, may be of any kind. */
static bool holds_d3dbc(const struct vkd3d_shader_code *code, const struct vkd3d_shader_compile_info *info)
{
    if (info->source_type == VKD3D_SHADER_SOURCE_DXBC_TPF || info->source_type == VKD3D_SHADER_SOURCE_DXBC_DXIL)
        return false;
    return source_is_d3dbc(info) || code->size < 4 || memcmp(code->code, "DXBC", 4) != 0;
}

struct vkd3d_shader_code source_disassemble(struct shader_context *context, const struct vkd3d_shader_code *code,
        const struct vkd3d_shader_compile_info *info)
{
    struct dxbc_container container;
    struct text text;

    if (holds_d3dbc(code, info))
    {
        text = d3dbc_disassemble(context, code, api_formatting(info));
    }
    else
    {
        container = parse_container(context, code, false);
        if (dxbc_find_section(&container, DXBC_TAG_DXIL))
            text = dxil_disassemble(context, &container);
        else if (dxbc_find_section(&container, DXBC_TAG_LIBH))
            text = library_disassemble(context, &container, api_formatting(info));
        else
            text = tpf_disassemble(context, &container, api_formatting(info));
    }
    return (struct vkd3d_shader_code){text.data, text.size};
}

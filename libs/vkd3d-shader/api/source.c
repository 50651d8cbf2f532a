/* Picks a reader for a source, and passes and a writer for a target. */
#include "api/source.h"
#include "dxil/dxil.h"
#include "dxil/writer/write.h"

#include "hlsl/hlsl.h"
#include "passes/passes.h"
#include "tpf/tpf.h"
#include "tpf/writer/write.h"
#include "vkd3d-common/checksum.h"

#define OPTION(name, default_value) shader_option(info, VKD3D_SHADER_COMPILE_OPTION_##name, default_value)

/* The D3DCOMPILE_* flags that mark a program. */
static const struct
{
    uint32_t compile_flag, program_flag;
} compile_flags[] = {{0x4, IR_PROGRAM_SKIP_OPTIMISATION}, {0x2000, IR_PROGRAM_ALL_PRECISE},
        {0x200000, IR_PROGRAM_ALL_RESOURCES_BOUND}};

static const char *const source_names[] = {
        [VKD3D_SHADER_SOURCE_DXBC_TPF] = "TPF",
        [VKD3D_SHADER_SOURCE_HLSL] = "HLSL",
        [VKD3D_SHADER_SOURCE_D3D_BYTECODE] = "Direct3D 9 bytecode",
        [VKD3D_SHADER_SOURCE_DXBC_DXIL] = "DXIL",
        [VKD3D_SHADER_SOURCE_FX] = "an effect",
        [VKD3D_SHADER_SOURCE_TX] = "a texture shader",
};

static const struct target
{
    const char *name, *dump_suffix;
} dxil_target = {"DXIL", "target.dxil"},
  targets[] = {
          [VKD3D_SHADER_TARGET_SPIRV_BINARY] = {"SPIR-V", "target.spv"},
          [VKD3D_SHADER_TARGET_SPIRV_TEXT] = {"SPIR-V text", "target.spv.s"},
          [VKD3D_SHADER_TARGET_D3D_ASM] = {"assembly", "target.d3d.s"},
          [VKD3D_SHADER_TARGET_D3D_BYTECODE] = {"Direct3D 9 bytecode", "target.d3dbc"},
          [VKD3D_SHADER_TARGET_DXBC_TPF] = {"TPF", "target.dxbc"},
          [VKD3D_SHADER_TARGET_GLSL] = {"GLSL", "target.glsl"},
          [VKD3D_SHADER_TARGET_FX] = {"an effect", "target.fx"},
          [VKD3D_SHADER_TARGET_MSL] = {"MSL", "target.metal"},
};

static void read_hlsl(
        struct shader_context *context, const struct vkd3d_shader_compile_info *info, struct source *source)
{
    struct description *description = ARENA_NEW(&context->arena, struct description);
    struct ir_program *program = hlsl_compile(context, info, description);

    description->compile_flags = OPTION(EXT_D3DCOMPILE_FLAGS, description->compile_flags);
    for (size_t i = 0; program && i < ARRAY_SIZE(compile_flags); ++i)
        program->flags |=
                description->compile_flags & compile_flags[i].compile_flag ? compile_flags[i].program_flag : 0;
    source->program = program;
    source->description = description;
}

static struct dxbc_container parse_container(
        struct shader_context *context, const struct vkd3d_shader_code *code, bool may_be_unsigned)
{
    static const uint32_t zeros[4];
    bool is_unsigned = may_be_unsigned && code->code && code->size >= DXBC_CHECKSUM_OFFSET + sizeof(zeros)
            && !memcmp((const uint8_t *)code->code + DXBC_CHECKSUM_OFFSET, zeros, sizeof(zeros));
    struct dxbc_container container;

    dxbc_parse(context, code, is_unsigned ? VKD3D_SHADER_PARSE_DXBC_IGNORE_CHECKSUM : 0, &container);
    return container;
}

static void override_denormal_modes(struct ir_program *program, const struct vkd3d_shader_compile_info *info)
{
    for (unsigned int i = 0; i < ARRAY_SIZE(program->denormal_modes); ++i)
    {
        program->denormal_modes[i] = OPTION(DENORMAL_MODE_F16 + i, program->denormal_modes[i]);
        if (program->denormal_modes[i] > VKD3D_SHADER_DENORMAL_MODE_FLUSH_TO_ZERO)
            shader_bad_argument(program->context, "denormal mode %u is unknown", program->denormal_modes[i]);
    }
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
    else if (info->source_type < ARRAY_SIZE(source_names) && source_names[info->source_type])
    {
        LOG_FIXME("Reading %s is not implemented.", source_names[info->source_type]);
        shader_unsupported(context, "reading %s is not implemented", source_names[info->source_type]);
    }
    else
    {
        shader_bad_argument(context, "source type %u is unknown", info->source_type);
    }

    shader_stop_on_errors(context);
    if (source.program)
    {
        ir_validate(source.program);
        ir_find_usage(source.program);
        override_denormal_modes(source.program, info);
    }
    return source;
}

/* Gives the minor version from an option, whose major version must be the one given. */
static unsigned int minor_version(struct shader_context *context, const char *what, unsigned int version,
        unsigned int major, unsigned int lowest_minor, unsigned int highest_minor)
{
    if (version >> 8 != major || (version & 0xff) < lowest_minor || (version & 0xff) > highest_minor)
        shader_bad_argument(context, "%s %u.%u is not supported; %u.%u to %u.%u are", what, version >> 8,
                version & 0xff, major, lowest_minor, major, highest_minor);
    return version & 0xff;
}

static struct dxil_target choose_dxil_target(
        const struct ir_program *program, const struct vkd3d_shader_compile_info *info)
{
    struct dxil_target target = {.model = program->minor};

    if (program->major < 6)
        target.model = minor_version(
                program->context, "shader model", OPTION(EXT_SHADER_MODEL, 0x600), 6, 0, DXIL_HIGHEST_MODEL);
    target.validator = minor_version(program->context, "validator version", OPTION(EXT_VALIDATOR_VERSION, 0x108), 1,
            DXIL_LOWEST_VALIDATOR, DXIL_HIGHEST_VALIDATOR);
    return target;
}

static struct vkd3d_shader_code write_container(struct shader_context *context, const struct source *source,
        const struct vkd3d_shader_compile_info *info, bool as_dxil)
{
    if (!source->program)
    {
        struct vkd3d_shader_dxbc_section_desc section = {
                DXBC_TAG_RTS0, {source->description->root_signature, source->description->root_signature_size}};

        return dxbc_write(context, &section, 1);
    }
    if (as_dxil && source->program->major >= 6 && !source->description)
        shader_unsupported(context, "writing DXIL from DXIL is not supported");
    if (source->program->major >= 6 && !as_dxil)
        shader_unsupported(context, "a program of shader model 6 cannot be written as TPF, which ends at model 5.1");

    /* HLSL's lowering has done so already. What is dead after reading TPF is too little to matter to a driver. */
    if (!source->description)
        ir_remove_dead_code(source->program);
    if (as_dxil)
        return dxil_write(source->program, source->description, choose_dxil_target(source->program, info));
    ir_lower_exits(source->program);
    return tpf_write(source->program, source->description);
}

static unsigned int formatting(const struct vkd3d_shader_compile_info *info)
{
    return OPTION(
            FORMATTING, VKD3D_SHADER_COMPILE_OPTION_FORMATTING_INDENT | VKD3D_SHADER_COMPILE_OPTION_FORMATTING_HEADER);
}

struct vkd3d_shader_code source_disassemble(struct shader_context *context, const struct vkd3d_shader_code *code,
        const struct vkd3d_shader_compile_info *info)
{
    struct dxbc_container container = parse_container(context, code, false);
    struct text text = dxbc_find_section(&container, DXBC_TAG_DXIL)
            ? dxil_disassemble(context, &container)
            : tpf_disassemble(context, &container, formatting(info));

    return (struct vkd3d_shader_code){text.data, text.size};
}

static const struct ir_program *program_of(const struct vkd3d_shader_ext_shader *shader)
{
    return shader ? shader->source.program : NULL;
}

static struct vkd3d_shader_code write_spirv(
        struct shader_context *context, const struct source *source, const struct vkd3d_shader_compile_info *info)
{
    const struct vkd3d_shader_ext_link_info *stages =
            shader_find_structure(info->next, VKD3D_SHADER_STRUCTURE_TYPE_EXT_LINK_INFO);
    struct spirv_link link = {
            program_of(stages ? stages->previous_stage : NULL), program_of(stages ? stages->next_stage : NULL)};

    if (!source->program)
        shader_bad_argument(context, "a root signature cannot be written as SPIR-V");
    override_denormal_modes(source->program, info);
    return spirv_write(source->program, info, &link);
}

static struct vkd3d_shader_code write_target(
        struct shader_context *context, const struct source *source, const struct vkd3d_shader_compile_info *info)
{
    struct vkd3d_shader_code binary;

    if (info->target_type == VKD3D_SHADER_TARGET_EXT_DXBC_DXIL)
        return write_container(context, source, info, true);
    switch (info->target_type)
    {
        case VKD3D_SHADER_TARGET_SPIRV_BINARY:
            return write_spirv(context, source, info);
        case VKD3D_SHADER_TARGET_SPIRV_TEXT:
            binary = write_spirv(context, source, info);
            return spirv_disassemble(context, &binary, formatting(info));
        case VKD3D_SHADER_TARGET_DXBC_TPF:
            return write_container(context, source, info, false);
        case VKD3D_SHADER_TARGET_D3D_ASM:
            binary = write_container(context, source, info, source->program && source->program->major >= 6);
            return source_disassemble(context, &binary, info);
        default:
            LOG_FIXME("Writing %s is not implemented.", targets[info->target_type].name);
            shader_unsupported(context, "writing %s is not implemented", targets[info->target_type].name);
    }
}

struct vkd3d_shader_code source_write(
        struct shader_context *context, const struct source *source, const struct vkd3d_shader_compile_info *info)
{
    const struct target *target = &dxil_target;
    struct vkd3d_shader_code code;

    if (info->target_type != VKD3D_SHADER_TARGET_EXT_DXBC_DXIL)
        target = info->target_type < ARRAY_SIZE(targets) ? &targets[info->target_type] : NULL;
    if (!target || !target->name)
        shader_bad_argument(context, "target type %u is unknown", info->target_type);

    code = write_target(context, source, info);
    shader_stop_on_errors(context);
    dump_file(context, source->dump_name, target->dump_suffix, &code);
    return code;
}

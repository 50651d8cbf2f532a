/* What the exported functions share: reading a source into the IR, writing a target, and reporting a scan. */
#pragma once

#include "container/description.h"
#include "spirv/spirv.h"
#include "vkd3d_shader_ext.h"

struct source
{
    struct ir_program *program; /* Valid, and with its usage found; NULL for a root signature alone. */
    const struct description *description; /* NULL unless the source was HLSL. */
    uint64_t dump_name;
};

struct vkd3d_shader_ext_shader
{
    struct shader_context context;
    struct source source;
    struct vkd3d_shader_ext_summary summary;
};

void api_check_info(struct shader_context *context, const struct vkd3d_shader_compile_info *info);
/* The vkd3d_shader_compile_option_formatting_flags. */
unsigned int api_formatting(const struct vkd3d_shader_compile_info *info);

/* Runs `work` in a context for `info`, which it first checks, and gives what it returns to the caller if `out` is not
 * NULL. Returns a vkd3d_result. */
typedef struct vkd3d_shader_code (*api_work)(
        struct shader_context *context, const struct vkd3d_shader_compile_info *info, const void *argument);
int api_run(const struct vkd3d_shader_compile_info *info, struct vkd3d_shader_code *out, char **messages, api_work work,
        const void *argument);

static inline bool source_is_d3dbc(const struct vkd3d_shader_compile_info *info)
{
    return info->source_type == VKD3D_SHADER_SOURCE_D3D_BYTECODE
            || info->source_type == VKD3D_SHADER_SOURCE_EXT_D3DBC_ASM;
}

/* Or its disassembly. */
static inline bool target_is_bytecode(const struct vkd3d_shader_compile_info *info)
{
    return info->target_type == VKD3D_SHADER_TARGET_D3D_BYTECODE || info->target_type == VKD3D_SHADER_TARGET_D3D_ASM
            || info->target_type == VKD3D_SHADER_TARGET_DXBC_TPF
            || info->target_type == VKD3D_SHADER_TARGET_EXT_DXBC_DXIL;
}

/* The source as it is, or what assembly text assembles to. */
struct vkd3d_shader_code source_bytecode(struct shader_context *context, const struct vkd3d_shader_compile_info *info);

struct source source_read(
        struct shader_context *context, const struct vkd3d_shader_compile_info *info, bool takes_unsigned);
void source_override_denormal_modes(struct ir_program *program, const struct vkd3d_shader_compile_info *info);
/* The same, for a program that HLSL has lowered as a part of an effect or a library. */
struct source source_of_effect_shader(
        struct ir_program *program, struct description *description, const struct vkd3d_shader_compile_info *info);
/* Changes the program. The result is in the arena. */
struct vkd3d_shader_code source_write(
        struct shader_context *context, const struct source *source, const struct vkd3d_shader_compile_info *info);
/* Two of its parts. The type is that of D3DBC, TPF or DXIL; the language is the target, GLSL or MSL. */
struct vkd3d_shader_code source_write_bytecode(struct shader_context *context, const struct source *source,
        const struct vkd3d_shader_compile_info *info, enum vkd3d_shader_target_type type);
struct vkd3d_shader_code source_write_language(
        struct shader_context *context, const struct source *source, const struct vkd3d_shader_compile_info *info);
/* Of D3DBC, or a TPF or DXIL container. It does not use the IR, so it shows what the reader would refuse. */
struct vkd3d_shader_code source_disassemble(struct shader_context *context, const struct vkd3d_shader_code *code,
        const struct vkd3d_shader_compile_info *info);

bool scan_is_wanted(const struct vkd3d_shader_compile_info *info);
/* Empties the scan structures in the chain, and sees that they are empty again if the work fails. */
void scan_prepare(struct shader_context *context, const struct vkd3d_shader_compile_info *info);
/* Fills them in. */
void scan_report(const struct ir_program *program, const struct vkd3d_shader_compile_info *info);
struct vkd3d_shader_descriptor_info scan_describe(
        const struct ir_resource *resource, const struct vkd3d_shader_compile_info *info);

/* These write to VKD3D_SHADER_DUMP_PATH, if it is set. A source and its targets share a name, which the first returns.
 */
uint64_t dump_source(struct shader_context *context, const char *suffix, const struct vkd3d_shader_code *source);
void dump_file(
        struct shader_context *context, uint64_t name, const char *suffix, const struct vkd3d_shader_code *contents);

/* vkd3d-compiler's command line. */
#pragma once

#include "programs/compiler/formats.h"

enum action
{
    ACTION_COMPILE,
    ACTION_PREPROCESS,
    ACTION_PRINT_HELP,
    ACTION_PRINT_VERSION,
    ACTION_PRINT_SOURCE_TYPES,
    ACTION_PRINT_TARGET_TYPES,
};

#define COMPILE_OPTION_LIMIT (VKD3D_SHADER_COMPILE_OPTION_DENORMAL_MODE_F64 + 1)
#define EXTENSION_OPTION_COUNT 4 /* Of vkd3d_shader_ext.h, those that the command line sets. */
#define SPIRV_EXTENSION_LIMIT (VKD3D_SHADER_SPIRV_EXTENSION_KHR_FLOAT_CONTROLS + 1)

struct settings
{
    enum action action;
    const char *input;
    const char *output; /* NULL if none is named. */
    const struct source_format *source; /* NULL to detect it. */
    const struct target_format *target; /* NULL for the source's default. */
    const char *entry_point, *profile;
    const char *array_name, *dependency_file, *reflection_file; /* Each may be NULL. */

    struct vkd3d_shader_compile_option options[COMPILE_OPTION_LIMIT + EXTENSION_OPTION_COUNT];
    unsigned int option_count;
    bool colour_chosen;

    enum vkd3d_shader_spirv_environment environment;
    uint32_t extensions; /* A bit for each vkd3d_shader_spirv_extension. */

    VECTOR(struct vkd3d_shader_macro) macros;
    VECTOR(const char *) include_folders;
};

bool settings_parse(struct settings *settings, int argc, char **argv);
void print_help(void);

/* The source and target types, by the names that -x and -b take. */
#pragma once

#include "programs/tool.h"
#include "vkd3d_shader_ext.h"

struct source_format
{
    const char *name, *description;
    enum vkd3d_shader_source_type type;
    const char *default_target;
    const char *section; /* The tag of the container's section that the library reads, if it isn't the whole. */
};

struct target_format
{
    const char *name, *description;
    enum vkd3d_shader_target_type type;
    bool binary;
};

/* These give NULL for an unknown name. */
const struct source_format *source_format_find(const char *name);
const struct target_format *target_format_find(const char *name);
/* The profile may be NULL. */
const struct target_format *target_format_default(const struct source_format *source, const char *profile);

/* Whatever has no binary format's mark is HLSL. */
const struct source_format *source_format_detect(const struct vkd3d_shader_code *input);
/* Narrows the input to what the library reads. */
bool source_format_unwrap(const struct source_format *format, struct vkd3d_shader_code *input, const char *name);

bool source_format_is_supported(const struct source_format *source);
bool target_format_is_supported(const struct source_format *source, const struct target_format *target);
void print_source_formats(void);
void print_target_formats(const struct source_format *source);

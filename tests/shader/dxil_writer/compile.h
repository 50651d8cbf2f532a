/* Compiles HLSL to DXIL through the public API, and finds the sections. Results hold until the next call. */
#pragma once

#include "support/test.h"
#include "vkd3d-common/base.h"
#include "vkd3d_shader_ext.h"

#define CHECK_WORDS(got, ...) CHECK_BYTES(got, ((uint32_t[]){__VA_ARGS__}), sizeof((uint32_t[]){__VA_ARGS__}))

struct shader
{
    const char *profile, *source;
    unsigned int validator, model; /* As the options take them, or 0 for the default. */
};

/* The test ends unless the shader compiles. */
struct vkd3d_shader_code compile_dxil(struct shader shader);
/* The test fails unless compiling does, with this result. Gives the messages. */
const char *compile_error(struct shader shader, int result);

/* Of the last shader compiled. The contents are aligned, and NULL if there is no such section. */
struct vkd3d_shader_code find_section(const char *tag);
/* The tags in order, with spaces between. */
const char *list_sections(void);

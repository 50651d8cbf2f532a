/* Writes a program as a container of DXIL, for shader model 6. */
#pragma once

#include "container/description.h"
#include "ir/program.h"

#define DXIL_HIGHEST_MODEL 8
#define DXIL_LOWEST_VALIDATOR 1
#define DXIL_HIGHEST_VALIDATOR 9

/* Shader model 6.`model`, as version 1.`validator` of Microsoft's validator wants it. */
struct dxil_target
{
    unsigned int model, validator;
};

/* The program has no dead code. The description may be NULL. The result is in the arena. */
struct vkd3d_shader_code dxil_write(
        const struct ir_program *program, const struct description *description, struct dxil_target target);

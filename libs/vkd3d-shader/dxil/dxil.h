/* What the rest of the compiler does with shader model 6 programs. */
#pragma once

#include "container/dxbc.h"

struct ir_program *dxil_read(struct shader_context *context, const struct dxbc_container *container);

/* Gives LLVM's assembly language. It needs only well-formed bitcode, and so shows programs that dxil_read() refuses. */
struct text dxil_disassemble(struct shader_context *context, const struct dxbc_container *container);

/* Gives a container with no code, whose sections describe the program as they would one of shader model 5.1. */
struct vkd3d_shader_code dxil_reflect(struct shader_context *context, const struct dxbc_container *container);

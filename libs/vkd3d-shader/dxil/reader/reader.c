/* Reads a DXIL program into the IR. */

#include "dxil/dxil.h"

struct ir_program *dxil_read(struct shader_context *context, const struct dxbc_container *container UNUSED)
{
    shader_unsupported(context, "reading DXIL is not supported");
}

struct text dxil_disassemble(struct shader_context *context, const struct dxbc_container *container UNUSED)
{
    shader_unsupported(context, "disassembling DXIL is not supported");
}

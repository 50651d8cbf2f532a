/* What only mesh and amplification shaders do. Each makes one call that the validator wants in one place, and on
 * every way: to a mesh shader's outputs, or to an amplification shader's end. */
#include "dxil/writer/writer.h"

#define PAYLOAD_LIMIT 16384
#define OUTPUT_LIMIT 32768
#define OUTPUT_AND_PAYLOAD_LIMIT 48128
#define ROW_LIMIT 32
/* Vertices and primitives are counted in groups of this many. */
#define OUTPUT_GRANULE 32

static void note_call(struct dxil_writer *w, const char *name)
{
    if (w->has_mesh_call)
        dxil_refuse(w, "%s() may be called in only one place", name);
    w->has_mesh_call = w->is_after_mesh_call = true;
}

void dxil_check_mesh_output(const struct dxil_writer *w)
{
    if (!w->is_after_mesh_call)
        dxil_refuse(w, "every way to this output must first call SetMeshOutputCounts()");
}

void dxil_write_mesh_operation(struct dxil_writer *w, const struct ir_instr *instr)
{
    dxil_value_ref arguments[4];

    if (instr->op == IR_OP_STORE_INDICES)
    {
        dxil_check_mesh_output(w);
        arguments[0] = dxil_scalar(w, instr->src[1], 0);
        for (unsigned int i = 0; i < 3; ++i)
            arguments[i + 1] = i < ir_width(ir_at(w->code, instr->src[0])->type) ? dxil_scalar(w, instr->src[0], i)
                                                                                 : dxil_undefined(&w->b, DXIL_I32);
        dxil_do(w, DXIL_OP_STORE_INDICES, 0, arguments, 4);
        return;
    }

    for (unsigned int i = 0; i < instr->count; ++i)
        arguments[i] = dxil_scalar(w, instr->src[i], 0);
    if (instr->op == IR_OP_SET_MESH_COUNTS)
    {
        note_call(w, "SetMeshOutputCounts");
        dxil_do(w, DXIL_OP_SET_MESH_COUNTS, 0, arguments, 2);
        return;
    }
    note_call(w, "DispatchMesh");
    arguments[3] = w->arrays[instr->index].pointer;
    dxil_do(w, DXIL_OP_DISPATCH_MESH, dxil_type_of(&w->b, arguments[3]), arguments, 4);
}

static void check_limit(
        const struct dxil_writer *w, const char *what, uint32_t amount, const char *unit, uint32_t limit)
{
    if (amount > limit)
        shader_invalid(w->context, "the shader needs %u %s for %s; the limit is %u", amount, unit, what, limit);
}

void dxil_check_mesh_limits(const struct dxil_writer *w)
{
    uint32_t counts[] = {0, w->program->output_vertex_count, w->program->output_primitive_count}, size = 0, rows = 0;

    if (w->kind == DXIL_AMPLIFICATION && !w->is_after_mesh_call)
        shader_invalid(w->context, "every way through an amplification shader must call DispatchMesh()");
    for (enum signature_kind kind = SIGNATURE_OUTPUT; kind <= SIGNATURE_PATCH_CONSTANT; ++kind)
    {
        const struct dxil_written_signature *signature = &w->signatures[kind];

        for (uint32_t i = 0; i < signature->count; ++i)
            size += signature->elements[i].rows.count * signature->elements[i].column_count * sizeof(uint32_t)
                    * align_up(counts[kind], OUTPUT_GRANULE);
        rows += (signature->scalar_counts[0] + 3) / 4;
    }
    check_limit(w, "its payload", w->payload_size, "bytes", PAYLOAD_LIMIT);
    check_limit(w, "a vertex and a primitive", rows, "registers", ROW_LIMIT);
    check_limit(w, "its outputs", size, "bytes", OUTPUT_LIMIT);
    check_limit(w, "its outputs and its payload", size + w->payload_size, "bytes", OUTPUT_AND_PAYLOAD_LIMIT);
}

/* The operations that several invocations take part in: those of waves and quads, and barriers. */

#include "dxil/reader/reader.h"

void dxil_read_wave(struct dxil_reader *reader, unsigned int op)
{
    bool gives_mask = op == IR_OP_WAVE_BALLOT || op == IR_OP_WAVE_MATCH;
    struct ir_instr head = {.op = op, .type = reader->scalars[(int)reader_result_letter(reader)]};
    unsigned int count = ir_operand_count(op);
    ir_ref operands[2] = {0};

    for (unsigned int i = 0; i < count; ++i)
        operands[i] = reader_extended(reader, reader->arguments[i], false);
    if (op == IR_OP_QUAD_SWAP)
        head.imm = reader_constant(reader, reader->arguments[1], "direction", DXIL_QUAD_DIAGONAL + 1);
    else
        head.imm = reader->operation == dxil_operation_info(DXIL_OP_WAVE_PREFIX_COUNT_BITS);
    head.type = ir_with_width(head.type, gives_mask ? 4 : 1);
    (gives_mask ? reader_give_vector : reader_give)(reader, ir_build(&reader->builder, &head, operands, count));
}

void dxil_read_reduction(struct dxil_reader *reader, unsigned int operation)
{
    static const uint8_t multi_prefixes[] = {
            IR_REDUCE_SUM, IR_REDUCE_AND, IR_REDUCE_OR, IR_REDUCE_XOR, IR_REDUCE_PRODUCT};
    struct ir_instr head = {.op = IR_OP_WAVE_REDUCE, .type = reader->scalars[(int)reader_result_letter(reader)]};
    const uint32_t *arguments = reader->arguments;
    ir_ref operands[2] = {0};
    bool is_signed = false;

    if (operation == DXIL_OP_WAVE_MULTI_PREFIX)
    {
        head.op = IR_OP_WAVE_MULTI_PREFIX;
        head.imm = multi_prefixes[reader_constant(reader, arguments[5], "operator", ARRAY_SIZE(multi_prefixes))];
        operands[1] = reader_argument_vector(reader, 1, 4);
    }
    else if (operation == DXIL_OP_WAVE_REDUCE_BITS)
    {
        head.imm = IR_REDUCE_AND + reader_constant(reader, arguments[1], "operator", DXIL_WAVE_XOR + 1);
    }
    else
    {
        head.op = operation == DXIL_OP_WAVE_PREFIX ? IR_OP_WAVE_PREFIX : IR_OP_WAVE_REDUCE;
        head.imm = IR_REDUCE_SUM + reader_constant(reader, arguments[1], "operator", DXIL_WAVE_MAX + 1);
        is_signed = !reader_constant(reader, arguments[2], "sign", 2);
        if (!is_signed && head.imm >= IR_REDUCE_MIN && !ir_is_float(head.type))
            head.imm += IR_REDUCE_UMIN - IR_REDUCE_MIN;
    }
    operands[0] = reader_extended(reader, arguments[0], is_signed);
    reader_give(reader, ir_build(&reader->builder, &head, operands, ir_operand_count(head.op)));
}

void dxil_read_multi_prefix_count(struct dxil_reader *reader, unsigned int op)
{
    ir_ref bit = reader_resized(reader, reader->arguments[0], IR_I32, false);

    reader_give(reader,
            IR_BUILD(&reader->builder, (.op = op, .type = IR_I32, .imm = IR_REDUCE_SUM), bit,
                    reader_argument_vector(reader, 1, 4)));
}

void dxil_read_quad_vote(struct dxil_reader *reader, unsigned int op)
{
    bool of_all = reader_constant(reader, reader->arguments[1], "kind", DXIL_QUAD_ALL + 1);
    struct ir_builder *b = &reader->builder;
    ir_ref vote = reader_argument(reader, 0);

    for (unsigned int direction = DXIL_QUAD_ACROSS_X; direction <= DXIL_QUAD_ACROSS_Y; ++direction)
        vote = ir_binary(b, of_all ? IR_OP_AND : IR_OP_OR, vote,
                IR_BUILD(b, (.op = op, .type = IR_BOOL, .imm = direction), vote));
    reader_give(reader, vote);
}

/* Model 6.8's barriers, as the older one's flags. */
static uint32_t scoped_barrier(struct dxil_reader *reader, bool names_memory)
{
    uint32_t memory = names_memory ? reader_constant(reader, reader->arguments[0], "memory", 16) : DXIL_MEMORY_UAV;
    uint32_t scope = reader_constant(reader, reader->arguments[1], "scope", 8);
    uint32_t flags = scope & DXIL_SCOPE_SYNC_GROUP ? DXIL_BARRIER_SYNC_GROUP : 0;

    if ((memory & DXIL_MEMORY_SHARED) && (scope & (DXIL_SCOPE_GROUP | DXIL_SCOPE_DEVICE)))
        flags |= DXIL_BARRIER_SHARED;
    if ((memory & DXIL_MEMORY_UAV) && (scope & (DXIL_SCOPE_GROUP | DXIL_SCOPE_DEVICE)))
        flags |= scope & DXIL_SCOPE_DEVICE ? DXIL_BARRIER_UAV_GLOBAL : DXIL_BARRIER_UAV_GROUP;
    return ir_has_thread_groups(reader->program) ? flags : flags & DXIL_BARRIER_UAV_GLOBAL;
}

void dxil_read_barrier(struct dxil_reader *reader, unsigned int operation)
{
    uint32_t flags = operation == DXIL_OP_BARRIER ? reader_constant(reader, reader->arguments[0], "mode", 16)
                                                  : scoped_barrier(reader, operation == DXIL_OP_BARRIER_BY_TYPE);
    struct ir_instr head = {
            .op = IR_OP_BARRIER,
            .imm = (flags & DXIL_BARRIER_SYNC_GROUP ? IR_BARRIER_THREADS : 0)
                    | (flags & DXIL_BARRIER_SHARED ? IR_BARRIER_SHARED : 0)
                    | (flags & DXIL_BARRIER_UAV_GROUP ? IR_BARRIER_GROUP_UAV : 0)
                    | (flags & DXIL_BARRIER_UAV_GLOBAL ? IR_BARRIER_GLOBAL_UAV : 0),
    };

    reader_flush_store(reader);
    ir_build(&reader->builder, &head, NULL, 0);
}

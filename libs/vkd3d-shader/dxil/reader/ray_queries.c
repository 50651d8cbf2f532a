/* Ray queries. DXIL names one by the integer that allocated it, which here is the constant index of its variable. */

#include "dxil/reader/reader.h"

/* The variable after the query's holds the flags that its type gives to every trace. */
void dxil_read_query_allocation(struct dxil_reader *reader, unsigned int detail UNUSED)
{
    uint32_t flags = reader_constant(reader, reader->arguments[0], "flags", UINT32_MAX);
    uint32_t query = ir_add_variable(reader->program, &(struct ir_variable){.storage = IR_STORAGE_RAY_QUERY});

    ir_add_variable(reader->program,
            &(struct ir_variable){.storage = IR_STORAGE_CONSTANT,
                    .type = IR_I32,
                    .length = 1,
                    .data = arena_copy(reader->arena, &flags, sizeof(flags))});
    reader_give(reader, ir_u32(&reader->builder, query));
}

static uint32_t find_query(struct dxil_reader *reader)
{
    const struct ir_program *program = reader->program;
    uint64_t index;

    if (!ir_lane_constant(&program->code, reader_lane(reader, reader->arguments[0]), &index))
        reader_unsupported(reader, "choosing among ray queries at run time is not supported");
    if (index >= program->variables.count || program->variables.items[index].storage != IR_STORAGE_RAY_QUERY)
        reader_invalid(reader, "'%s' takes a ray query that was not allocated", reader->operation->class_name);
    return index;
}

void dxil_read_query_trace(struct dxil_reader *reader, unsigned int op)
{
    uint32_t query = find_query(reader), fixed_flags = reader->program->variables.items[query + 1].data[0];
    ir_ref operands[7] = {reader_descriptor(reader, 1)};

    operands[1] = ir_binary_integer(&reader->builder, IR_OP_OR, reader_argument(reader, 2), fixed_flags);
    operands[2] = reader_argument(reader, 3);
    operands[3] = reader_argument_vector(reader, 4, 3);
    operands[4] = reader_argument(reader, 7);
    operands[5] = reader_argument_vector(reader, 8, 3);
    operands[6] = reader_argument(reader, 11);
    ir_build(&reader->builder, &(struct ir_instr){.op = op, .index = query}, operands, ARRAY_SIZE(operands));
}

void dxil_read_query_step(struct dxil_reader *reader, unsigned int op)
{
    struct ir_instr head = {.op = op, .type = op == IR_OP_RAY_PROCEED ? IR_BOOL : IR_VOID, .index = find_query(reader)};
    bool has_distance = reader->operation == dxil_operation_info(DXIL_OP_QUERY_COMMIT_PROCEDURAL);
    ir_ref distance = has_distance ? reader_argument(reader, 1) : IR_NONE;
    ir_ref result = ir_build(&reader->builder, &head, &distance, ir_operand_count(op));

    if (head.type)
        reader_give(reader, result);
}

void dxil_read_query_property(struct dxil_reader *reader, unsigned int property)
{
    struct ir_instr head = {.op = IR_OP_RAY_GET, .index = find_query(reader), .imm = property};
    unsigned int kind = property & ~IR_RAY_COMMITTED;
    unsigned int width = 1 + (kind >= IR_RAY_BARYCENTRICS) + (kind > IR_RAY_BARYCENTRICS);
    uint32_t component = width > 1 ? reader_constant(reader, reader->arguments[1], "component", width) : 0;

    if (kind >= IR_RAY_OBJECT_TO_WORLD)
        head.imm += reader_constant(reader, reader->arguments[2], "column", 4);
    head.type = IR_VECTOR(reader->scalars[(int)reader_result_letter(reader)], width);
    reader_give_lane(reader, IR_LANE(ir_build(&reader->builder, &head, NULL, 0), component));
}

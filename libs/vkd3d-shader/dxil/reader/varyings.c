/* Inputs, outputs and system values. DXIL names an element, a row and a column; a row that varies is a choice among at
 * most 32. */

#include "dxil/reader/reader.h"

struct element_access
{
    enum ir_op op;
    struct element_rows rows;
    struct ir_element *elements; /* Those of the rows. */
    uint32_t column;
    ir_ref row; /* IR_NONE if `rows` is just the one. */
};

static struct element_access find_elements(struct dxil_reader *reader, enum ir_op op)
{
    enum element_list list = ir_op_is(op, IR_NAMES_INPUT) ? ELEMENTS_INPUT
            : ir_op_is(op, IR_NAMES_OUTPUT)               ? ELEMENTS_OUTPUT
                                                          : ELEMENTS_PATCH;
    uint32_t id = reader_constant(reader, reader->arguments[0], "element", reader->elements[list].count);
    struct element_access access = {.op = op, .rows = reader->elements[list].items[id]};

    if (reader->module->values.items[reader->arguments[1]].kind == BITCODE_VALUE_NUMBER)
    {
        access.rows.first += reader_constant(reader, reader->arguments[1], "row", access.rows.count);
        access.rows.count = 1;
    }
    else if (access.rows.count > 1)
    {
        access.row = reader_argument(reader, 1);
    }
    access.elements = &ir_signature_of(reader->program, op)->elements.items[access.rows.first];
    access.column = reader_constant(reader, reader->arguments[2], "column", bit_count(access.elements->mask));
    for (uint32_t i = 0; i < access.rows.count; ++i)
        access.elements[i].used_mask |= 1u << (access.column + ir_element_first_component(access.elements));
    return access;
}

static ir_ref load_operand(struct dxil_reader *reader, enum ir_op op)
{
    enum ir_stage stage = reader->program->stage;

    if (!ir_operand_count(op) || (op == IR_OP_LOAD_INPUT && (stage == IR_STAGE_VERTEX || stage == IR_STAGE_PIXEL)))
        return IR_NONE;
    return reader_argument_vector(reader, 3, op == IR_OP_EVAL_SNAPPED ? 2 : 1);
}

void dxil_read_element_load(struct dxil_reader *reader, unsigned int op)
{
    struct element_access access = find_elements(reader, op);
    struct ir_instr head = {.op = op, .type = ir_element_type(access.elements), .live = 1u << access.column};
    ir_ref operand = load_operand(reader, op);
    struct ir_builder *b = &reader->builder;
    ir_lane lane = 0;

    if (!ir_op_is(op, IR_NAMES_INPUT))
        reader_flush_store(reader);
    for (uint32_t i = 0; i < access.rows.count; ++i)
    {
        ir_lane loaded;

        head.index = access.rows.first + i;
        loaded = IR_LANE(ir_build(b, &head, &operand, ir_operand_count(op)), access.column);
        if (i)
        {
            ir_ref matches = ir_binary_integer(b, IR_OP_IEQ, access.row, i), own = reader_from_lane(reader, loaded);

            loaded = IR_LANE(ir_select(b, matches, own, reader_from_lane(reader, lane)), 0);
        }
        lane = loaded;
    }
    reader_give_lane(reader,
            reader_adapt_lane(reader, lane, reader->scalars[(int)reader_result_letter(reader)], access.rows.is_signed));
}

void reader_flush_store(struct dxil_reader *reader)
{
    struct pending_store *store = &reader->store;
    struct ir_builder *b = &reader->builder;
    unsigned int count = 0;
    ir_ref operands[2];
    ir_lane lanes[4];
    ir_type type;

    if (!store->mask)
        return;
    for (uint32_t mask = store->mask; mask;)
        lanes[count++] = store->lanes[take_lowest_bit(&mask)];
    type = ir_element_type(&ir_signature_of(reader->program, store->op)->elements.items[store->element]);
    operands[0] = ir_compose(b, ir_with_width(type, count), lanes);
    operands[1] = store->vertex;
    ir_build(b, &(struct ir_instr){.op = store->op, .index = store->element, .imm = store->mask}, operands,
            ir_operand_count(store->op));
    store->mask = 0;
}

void dxil_read_element_store(struct dxil_reader *reader, unsigned int op)
{
    struct element_access access = find_elements(reader, op);
    ir_ref vertex = ir_operand_count(op) > 1 ? reader_argument(reader, 4) : IR_NONE;
    ir_lane lane = reader_letter(reader, reader->arguments[3]) == 'w'
            ? IR_LANE(reader_extended(reader, reader->arguments[3], access.rows.is_signed), 0)
            : reader_lane(reader, reader->arguments[3]);
    struct pending_store *store = &reader->store;
    struct ir_builder *b = &reader->builder;

    lane = reader_adapt_lane(reader, lane, ir_scalar_of(ir_element_type(access.elements)), access.rows.is_signed);
    if (access.row || store->op != op || store->element != access.rows.first || store->vertex != vertex)
        reader_flush_store(reader);
    for (uint32_t i = 0; i < access.rows.count; ++i)
    {
        store->op = op;
        store->element = access.rows.first + i;
        store->vertex = vertex;
        store->mask |= 1u << access.column;
        store->lanes[access.column] = lane;
        if (access.row)
        {
            ir_if(b, ir_binary_integer(b, IR_OP_IEQ, access.row, i), 0);
            reader_flush_store(reader);
            ir_end(b);
        }
    }
}

void dxil_read_builtin(struct dxil_reader *reader, unsigned int builtin)
{
    unsigned int width = ir_width(ir_builtin_type(builtin));
    uint32_t component = width > 1 ? reader_constant(reader, reader->arguments[0], "component", width) : 0;

    reader_give_lane(reader, IR_LANE(ir_load_builtin(&reader->builder, builtin), component));
}

/* The IR has the sample's index in the signature, as TPF does. */
void dxil_read_sample_index(struct dxil_reader *reader, unsigned int system_value)
{
    struct ir_signature *inputs = &reader->program->inputs;
    const struct ir_element *found = ir_find_system_value(inputs, system_value, 0);
    struct ir_element added = {.name = "SV_SampleIndex",
            .system_value = system_value,
            .component_type = VKD3D_SHADER_COMPONENT_UINT,
            .register_index = IR_NO_REGISTER,
            .mask = 1,
            .interpolation = IR_INTERPOLATION_CONSTANT};
    uint32_t index =
            found ? (uint32_t)(found - inputs->elements.items) : ir_add_element(reader->program, inputs, &added);

    inputs->elements.items[index].used_mask = inputs->elements.items[index].mask;
    reader_give_lane(reader,
            reader_adapt_lane(reader, IR_LANE(ir_load_element(&reader->builder, IR_OP_LOAD_INPUT, index, IR_NONE), 0),
                    IR_I32, false));
}

void dxil_read_stream(struct dxil_reader *reader, unsigned int operation)
{
    uint32_t stream = reader_constant(reader, reader->arguments[0], "stream", IR_STREAM_COUNT);

    reader_flush_store(reader);
    if (operation != DXIL_OP_CUT)
        ir_build(&reader->builder, &(struct ir_instr){.op = IR_OP_EMIT, .imm = stream}, NULL, 0);
    if (operation != DXIL_OP_EMIT)
        ir_build(&reader->builder, &(struct ir_instr){.op = IR_OP_CUT, .imm = stream}, NULL, 0);
}

void dxil_read_indices(struct dxil_reader *reader, unsigned int op)
{
    ir_ref indices = reader_argument_vector(reader, 1, reader->program->output_primitive == IR_PRIMITIVE_LINE ? 2 : 3);

    IR_BUILD(&reader->builder, (.op = op), indices, reader_argument(reader, 0));
}

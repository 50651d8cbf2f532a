/* Constant, raw and structured buffers, counters, and atomic operations on any view. */
#include "dxil/writer/writer.h"

#define MODEL_WITH_RAW_ACCESS 2

#define MODEL_WITH_64_BIT_ATOMICS 6
#define STATUS_INDEX 4

dxil_value_ref dxil_load_constant_row(struct dxil_writer *w, const struct ir_instr *load, dxil_type_ref type)
{
    return DXIL_DO(w, LOAD_CONSTANT_ROW, type, dxil_scalar(w, load->src[0], 0), dxil_scalar(w, load->src[1], 0));
}

void dxil_take_read(struct dxil_writer *w, const struct ir_instr *instr, dxil_value_ref read)
{
    DXIL_FOR_EACH_LIVE(instr, component)
    {
        dxil_result(w)[component] = dxil_extract(&w->b, read, component);
    }
    /* The validator lets a status go only into this one operation, so the IR's status is its answer, as 0 or 1. */
    if (instr->flags & IR_WITH_STATUS && w->statuses)
        w->statuses[w->ref] = dxil_resize(
                w, DXIL_DO(w, IS_RESIDENT, DXIL_I32, dxil_extract(&w->b, read, STATUS_INDEX)), DXIL_I32, false);
}

/* A raw buffer's address is the first of the two coordinates. */
static void find_address(struct dxil_writer *w, const ir_ref *operands, dxil_value_ref address[3])
{
    address[1] = address[2] = dxil_undefined(&w->b, DXIL_I32);
    if (operands[1])
        address[0] = dxil_scalar(w, operands[1], 0);
    address[!!operands[1]] = dxil_scalar(w, operands[2], 0);
}

static void load(struct dxil_writer *w, const struct ir_instr *instr)
{
    dxil_value_ref handle = dxil_scalar(w, instr->src[0], 0), address[3];
    dxil_type_ref type = dxil_scalar_type(instr->type);

    find_address(w, instr->src, address);
    if (w->target.model < MODEL_WITH_RAW_ACCESS)
        dxil_take_read(w, instr, DXIL_DO(w, LOAD_BUFFER, type, handle, address[0], address[1]));
    else
        dxil_take_read(w, instr,
                DXIL_DO(w, LOAD_RAW, type, handle, address[0], address[1],
                        dxil_i8(&w->b, (2u << highest_bit(instr->live | 1)) - 1),
                        dxil_i32(&w->b, dxil_bits(w, type) / 8)));
}

static void store(struct dxil_writer *w, const struct ir_instr *instr)
{
    dxil_value_ref arguments[9] = {dxil_scalar(w, instr->src[0], 0)};
    ir_type value_type = ir_at(w->code, instr->src[3])->type;
    bool is_raw = w->target.model >= MODEL_WITH_RAW_ACCESS;
    dxil_type_ref type = dxil_scalar_type(value_type);

    find_address(w, instr->src, arguments + 1);
    for (unsigned int i = 0; i < 4; ++i)
        arguments[3 + i] = i < ir_width(value_type) ? dxil_scalar(w, instr->src[3], i) : dxil_undefined(&w->b, type);
    arguments[7] = dxil_i8(&w->b, ir_full_mask(value_type));
    arguments[8] = dxil_i32(&w->b, dxil_bits(w, type) / 8);
    dxil_do(w, is_raw ? DXIL_OP_STORE_RAW : DXIL_OP_STORE_BUFFER, type, arguments, 8 + is_raw);
}

void dxil_write_atomic(struct dxil_writer *w, const struct ir_instr *instr, const dxil_value_ref coordinates[3],
        const ir_ref *operands)
{
    ir_ref descriptor = ir_operands(w->code, instr)[0];
    dxil_value_ref handle = dxil_scalar(w, descriptor, 0), value = dxil_scalar(w, operands[0], 0);
    struct dxil_range *range = dxil_range_of(w, descriptor);
    dxil_type_ref type = dxil_scalar_type(instr->type);

    /* An ir_atomic has DXIL's number. */
    if (instr->imm == IR_ATOMIC_COMPARE_EXCHANGE)
        value = DXIL_DO(w, ATOMIC_COMPARE_EXCHANGE, type, handle, coordinates[0], coordinates[1], coordinates[2],
                dxil_scalar(w, operands[1], 0), value);
    else
        value = DXIL_DO(w, ATOMIC, type, handle, dxil_i32(&w->b, instr->imm), coordinates[0], coordinates[1],
                coordinates[2], value);
    dxil_result(w)[0] = value;
    if (type != DXIL_I64)
        return;

    dxil_require_model(w, MODEL_WITH_64_BIT_ATOMICS, "a 64-bit atomic operation");
    range->has_64_bit_atomics = true;
    dxil_needs(w, value, range->resource->layout == IR_LAYOUT_TYPED ? DXIL_FLAG_ATOMIC64_TYPED : 0);
    dxil_needs(w, value, range->resource->flags & IR_RESOURCE_HEAP ? DXIL_FLAG_ATOMIC64_HEAP : 0);
}

static dxil_value_ref update_counter(struct dxil_writer *w, const struct ir_instr *instr)
{
    struct dxil_range *range = dxil_range_of(w, instr->src[0]);

    if (range->kind != DXIL_KIND_STRUCTURED_BUFFER)
        dxil_refuse(w, "only a structured buffer has a counter");
    if (range->counter_op && range->counter_op != instr->op && !(range->resource->flags & IR_RESOURCE_HEAP))
        dxil_refuse(w, "in model 6, a shader may increment a buffer's counter or decrement it, but not both");
    range->counter_op = instr->op;
    return DXIL_DO(w, UPDATE_COUNTER, 0, dxil_scalar(w, instr->src[0], 0),
            dxil_i8(&w->b, instr->op == IR_OP_COUNTER_INCREMENT ? 1 : -1));
}

void dxil_write_buffer_access(struct dxil_writer *w, const struct ir_instr *instr)
{
    const ir_ref *operands = ir_operands(w->code, instr);
    struct dxil_builder *b = &w->b;
    dxil_value_ref address[3];

    switch (instr->op)
    {
        case IR_OP_LOAD_CONSTANT:
            dxil_take_read(w, instr, dxil_load_constant_row(w, instr, DXIL_F32));
            break;
        case IR_OP_LOAD_BUFFER:
            load(w, instr);
            break;
        case IR_OP_STORE_BUFFER:
            store(w, instr);
            break;
        case IR_OP_ATOMIC_BUFFER:
            find_address(w, operands, address);
            dxil_write_atomic(w, instr, address, operands + 3);
            break;
        case IR_OP_BUFFER_SIZE:
            dxil_take_read(w, instr,
                    DXIL_DO(w, GET_DIMENSIONS, 0, dxil_scalar(w, operands[0], 0), dxil_undefined(b, DXIL_I32)));
            break;
        default:
            dxil_result(w)[0] = update_counter(w, instr);
    }
}

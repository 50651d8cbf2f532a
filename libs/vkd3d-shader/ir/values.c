/* The builder's functions for values: constants, composes, bitcasts, arithmetic, loads and stores. */
#include "ir/building.h"

ir_ref ir_constant(struct ir_builder *b, ir_type type, const uint64_t *bits)
{
    struct ir_instr head = {.op = IR_OP_CONSTANT, .type = ir_with_precision(type, IR_PRECISION_FULL)};
    uint64_t ones = ir_all_ones(type);
    unsigned int count = 0;
    uint32_t words[8];

    for (unsigned int i = 0; i < ir_width(type); ++i)
    {
        words[count++] = bits[i] & ones;
        if (ones > UINT32_MAX)
            words[count++] = bits[i] >> 32;
    }
    return ir_share(b, &head, words, count);
}

ir_ref ir_splat(struct ir_builder *b, ir_type type, uint64_t bits)
{
    return ir_constant(b, type, (const uint64_t[]){bits, bits, bits, bits});
}

ir_ref ir_splat_float(struct ir_builder *b, ir_type type, double value)
{
    return ir_splat(b, type, ir_float_bits(type, value));
}

ir_ref ir_undefined(struct ir_builder *b, ir_type type)
{
    return ir_share(
            b, &(struct ir_instr){.op = IR_OP_UNDEFINED, .type = ir_with_precision(type, IR_PRECISION_FULL)}, NULL, 0);
}

static ir_ref plain_bitcast(struct ir_builder *b, ir_type type, ir_ref value)
{
    return ir_share(b, &(struct ir_instr){.op = IR_OP_BITCAST, .type = type}, &value, 1);
}

/* Makes a lane's origin a lane of the wanted scalar. */
static ir_lane cast_lane(struct ir_builder *b, enum ir_scalar scalar, ir_lane lane)
{
    const struct ir_instr *origin = ir_at(b->code, IR_LANE_VALUE(lane));
    uint64_t bits;

    if (origin->op == IR_OP_UNDEFINED)
        return IR_LANE(ir_undefined(b, scalar), 0);
    if (origin->op == IR_OP_CONSTANT && ir_lane_constant(b->code, lane, &bits))
        return IR_LANE(ir_splat(b, scalar, bits), 0);
    if (ir_scalar_of(origin->type) == scalar || ir_bit_width(origin->type) != ir_bit_width(scalar))
        return lane;
    return IR_LANE(
            plain_bitcast(b, ir_with_scalar(origin->type, scalar), IR_LANE_VALUE(lane)), IR_LANE_COMPONENT(lane));
}

ir_ref ir_compose(struct ir_builder *b, ir_type type, const ir_lane *lanes)
{
    unsigned int width = ir_width(type), undefined = 0, constant = 0, in_place = 0;
    enum ir_scalar scalar = ir_scalar_of(type);
    bool needs_casts = false;
    uint64_t bits[4] = {0};
    ir_ref source = IR_NONE;
    ir_lane origins[4];

    for (unsigned int i = 0; i < width; ++i)
    {
        ir_lane lane = origins[i] = ir_lane_origin(b->code, lanes[i]);
        const struct ir_instr *origin = ir_at(b->code, IR_LANE_VALUE(lane));

        if (LIKELY(!ir_has_no_place(origin)))
        {
            source = source ? source : IR_LANE_VALUE(lane);
            in_place += lane == IR_LANE(source, i) && ir_width(origin->type) == width;
            needs_casts |= ir_scalar_of(origin->type) != scalar;
            continue;
        }
        needs_casts = true;
        if (origin->op == IR_OP_UNDEFINED)
            ++undefined;
        else
            constant += ir_lane_constant(b->code, lane, &bits[i]);
    }

    if (undefined == width)
        return ir_undefined(b, type);
    if (undefined + constant == width)
        return ir_constant(b, type, bits);
    if (undefined + in_place == width)
        return needs_casts ? IR_LANE_VALUE(cast_lane(b, scalar, IR_LANE(source, 0))) : source;

    for (unsigned int i = 0; needs_casts && i < width; ++i)
        origins[i] = cast_lane(b, scalar, origins[i]);
    return ir_share(b, &(struct ir_instr){.op = IR_OP_COMPOSE, .type = type}, origins, width);
}

ir_ref ir_swizzle(struct ir_builder *b, ir_ref value, const uint8_t *components, unsigned int count)
{
    ir_lane lanes[4];

    for (unsigned int i = 0; i < count; ++i)
        lanes[i] = IR_LANE(value, components[i]);
    return ir_compose(b, ir_with_width(ir_type_of(b, value), count), lanes);
}

ir_ref ir_slice(struct ir_builder *b, ir_ref value, unsigned int first, unsigned int count)
{
    return ir_pick(b, value, ((1u << count) - 1) << first);
}

ir_ref ir_pick(struct ir_builder *b, ir_ref value, unsigned int mask)
{
    unsigned int count = 0;
    uint8_t components[4];

    if (mask == ir_full_mask(ir_type_of(b, value)))
        return value;
    for (uint32_t left = mask & 0xf; left;)
        components[count++] = take_lowest_bit(&left);
    return count ? ir_swizzle(b, value, components, count) : IR_NONE;
}

ir_ref ir_broadcast(struct ir_builder *b, ir_ref value, unsigned int count)
{
    return ir_swizzle(b, value, (const uint8_t[4]){0}, count);
}

/* Finds the lane of which two lanes are the low and the high half, or returns 0. */
static ir_lane rejoin_words(const struct ir_code *code, ir_lane low, ir_lane high)
{
    const struct ir_instr *split;

    low = ir_lane_origin(code, low);
    split = ir_at(code, IR_LANE_VALUE(low));
    if (split->op != IR_OP_BITCAST || ir_bit_width(ir_at(code, split->src[0])->type) != 2 * ir_bit_width(split->type)
            || IR_LANE_COMPONENT(low) % 2 || ir_lane_origin(code, high) != low + 1)
        return 0;
    return IR_LANE(split->src[0], IR_LANE_COMPONENT(low) / 2);
}

static ir_ref bitcast_constant(struct ir_builder *b, ir_type type, const struct ir_instr *constant)
{
    unsigned int from = ir_bit_width(constant->type), to = ir_bit_width(type), step = MIN(from, to);
    uint64_t bits[4] = {0};

    for (unsigned int bit = 0; bit < to * ir_width(type); bit += step)
        bits[bit / to] |= ir_constant_bits(b->code, constant, bit / from) >> bit % from << bit % to;
    return ir_constant(b, type, bits);
}

ir_ref ir_bitcast(struct ir_builder *b, enum ir_scalar scalar, ir_ref value)
{
    const struct ir_instr *instr = ir_at(b->code, value);
    unsigned int from = ir_bit_width(instr->type), to = ir_bit_width(scalar), width = ir_width(instr->type);
    ir_lane lanes[4] = {IR_LANE(value, 0), IR_LANE(value, 1), IR_LANE(value, 2), IR_LANE(value, 3)};
    ir_type type;

    if (ir_scalar_of(instr->type) == scalar)
        return value;
    if (from == to)
        return ir_compose(b, IR_VECTOR(scalar, width), lanes);
    if (from < 16 || to < 16 || from * width % to || from * width / to > 4)
        shader_invalid(b->program->context, "%u components of %u bits make no value of %u-bit ones", width, from, to);

    type = IR_VECTOR(scalar, from * width / to);
    if (instr->op == IR_OP_UNDEFINED)
        return ir_undefined(b, type);
    if (instr->op == IR_OP_CONSTANT)
        return bitcast_constant(b, type, instr);
    if (2 * from != to)
        return plain_bitcast(b, type, value);

    for (unsigned int i = 0; i < width / 2; ++i)
    {
        if (!(lanes[i] = rejoin_words(b->code, IR_LANE(value, 2 * i), IR_LANE(value, 2 * i + 1))))
            return plain_bitcast(b, type, value);
    }
    return ir_compose(b, type, lanes);
}

static ir_ref build_arithmetic(
        struct ir_builder *b, enum ir_op op, ir_type type, const ir_ref *operands, unsigned int count)
{
    struct ir_instr head = {.op = op, .type = ir_with_precision(type, b->precision)};

    if (ir_scalar_of(type) == IR_BOOL)
        head.type = ir_with_precision(type, IR_PRECISION_FULL);
    if (b->precise && (ir_is_float(type) || ir_is_float(ir_type_of(b, operands[0]))))
        head.flags = IR_PRECISE;
    return ir_build(b, &head, operands, count);
}

ir_ref ir_arithmetic(struct ir_builder *b, enum ir_op op, const ir_ref *operands, unsigned int count)
{
    ir_type type = ir_type_of(b, operands[op == IR_OP_SELECT]);

    if (op == IR_OP_DOT && ir_width(type) == 1)
        op = IR_OP_FMUL;

    if (op == IR_OP_DOT)
        type = IR_F32;
    else if (ir_ops[op].result == 'B')
        type = ir_with_scalar(type, IR_BOOL);
    else if (ir_ops[op].result == 'U')
        type = ir_with_scalar(type, IR_I32);
    else if (ir_ops[op].result == 'V')
        type = ir_with_scalar(type, IR_F32);
    return build_arithmetic(b, op, type, operands, count);
}

ir_ref ir_convert(struct ir_builder *b, enum ir_op op, enum ir_scalar scalar, ir_ref value)
{
    ir_type type = ir_type_of(b, value);

    if ((op == IR_OP_FTOF || op == IR_OP_ITOI || op == IR_OP_UTOU) && ir_scalar_of(type) == scalar)
        return value;
    return build_arithmetic(b, op, ir_with_scalar(type, scalar), &value, 1);
}

ir_ref ir_binary_integer(struct ir_builder *b, enum ir_op op, ir_ref left, uint64_t right)
{
    return ir_binary(b, op, left, ir_splat(b, ir_type_of(b, left), right));
}

ir_ref ir_binary_float(struct ir_builder *b, enum ir_op op, ir_ref left, double right)
{
    return ir_binary(b, op, left, ir_splat_float(b, ir_type_of(b, left), right));
}

ir_ref ir_load_element(struct ir_builder *b, enum ir_op op, uint32_t element, ir_ref vertex)
{
    ir_type type = ir_element_type(&ir_signature_of(b->program, op)->elements.items[element]);

    return ir_build(b, &(struct ir_instr){.op = op, .type = type, .index = element}, &vertex, ir_operand_count(op));
}

void ir_store_element(struct ir_builder *b, enum ir_op op, uint32_t element, unsigned int mask, ir_ref value)
{
    ir_type type = ir_element_type(&ir_signature_of(b->program, op)->elements.items[element]);

    value = ir_bitcast(b, ir_scalar_of(type), value);
    IR_BUILD(b, (.op = op, .index = element, .imm = mask), value);
}

ir_ref ir_load_builtin(struct ir_builder *b, enum ir_builtin builtin)
{
    return IR_BUILD(b, (.op = IR_OP_LOAD_BUILTIN, .type = ir_builtin_type(builtin), .index = builtin), );
}

ir_ref ir_load_variable(struct ir_builder *b, uint32_t variable, ir_ref element)
{
    const struct ir_variable *entry = &b->program->variables.items[variable];
    unsigned int width = ir_width(entry->type);
    uint64_t index, bits[4];

    if (entry->storage == IR_STORAGE_CONSTANT && ir_bit_width(entry->type) == 32
            && ir_lane_constant(b->code, IR_LANE(element, 0), &index))
    {
        for (unsigned int i = 0; i < width; ++i)
            bits[i] = index < entry->length ? entry->data[index * width + i] : 0;
        return ir_constant(b, entry->type, bits);
    }
    return IR_BUILD(b, (.op = IR_OP_LOAD_VARIABLE, .type = entry->type, .index = variable), element);
}

void ir_store_variable(struct ir_builder *b, uint32_t variable, ir_ref element, unsigned int mask, ir_ref value)
{
    value = ir_bitcast(b, ir_scalar_of(b->program->variables.items[variable].type), value);
    IR_BUILD(b, (.op = IR_OP_STORE_VARIABLE, .index = variable, .imm = mask), element, value);
}

ir_ref ir_descriptor(struct ir_builder *b, uint32_t resource, ir_ref index, bool non_uniform)
{
    struct ir_instr head = {.op = IR_OP_DESCRIPTOR, .type = IR_HANDLE, .index = resource};

    index = index ? index : ir_u32(b, 0);
    if (non_uniform && ir_at(b->code, index)->op != IR_OP_CONSTANT)
        head.flags = IR_NON_UNIFORM;
    return ir_build(b, &head, &index, 1);
}

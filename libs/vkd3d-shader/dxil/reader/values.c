/* Keeps what each value of a function has become, and checks that it is used where it is defined. */

#include "dxil/reader/reader.h"

unsigned int letter_width(char letter)
{
    static const uint8_t widths[128] = {
            ['b'] = 1, ['c'] = 8, ['w'] = 16, ['i'] = 32, ['l'] = 64, ['h'] = 16, ['f'] = 32, ['d'] = 64};

    return widths[(int)letter];
}

static bool has_members(const struct bitcode_type *type)
{
    return type->letter == 's' || type->letter == 'x' || type->letter == 'a';
}

static const char *instruction_name(const struct dxil_reader *reader)
{
    return reader->operation ? reader->operation->class_name : bitcode_instruction_name(reader->instruction->code);
}

void reader_refuse_type(struct dxil_reader *reader, uint32_t type)
{
    reader_invalid(
            reader, "'%s' cannot take the type %s", instruction_name(reader), bitcode_type_name(reader->module, type));
}

void reader_begin_values(struct dxil_reader *reader)
{
    const struct bitcode_module *module = reader->module;

    reader->values = ARENA_ARRAY(reader->arena, struct value, module->values.count);
    reader->members.count = 0;
    for (uint32_t i = 0; i < module->instructions.count; ++i)
    {
        const struct bitcode_instruction *instruction = &module->instructions.items[i];
        const uint32_t *operands = bitcode_values(module, instruction);

        if (instruction->code == BITCODE_EXTRACT)
        {
            reader->values[operands[0]].used_members |= 1u << MIN(operands[1], MEMBER_LIMIT - 1);
        }
        else if (instruction->code != BITCODE_CALL && instruction->code != BITCODE_BINARY)
        {
            for (uint32_t j = 0; j < instruction->value_count; ++j)
                reader->values[operands[j]].used_members = UINT8_MAX;
        }
    }
}

unsigned int reader_part_scalars(struct dxil_reader *reader, uint32_t type_index, uint8_t *scalars)
{
    const struct bitcode_module *module = reader->module;
    const struct bitcode_type *type = &module->types.items[type_index];
    uint32_t count = has_members(type) ? bitcode_member_count(type) : 1;

    if (type->letter == 'p' || type->letter == 'H')
    {
        scalars[0] = IR_I32;
        return 1;
    }
    if (!count || count > MEMBER_LIMIT)
        reader_refuse_type(reader, type_index);
    for (uint32_t i = 0; i < count; ++i)
    {
        const struct bitcode_type *part =
                has_members(type) ? &module->types.items[bitcode_part(module, type, i)] : type;

        if (!(scalars[i] = reader->scalars[(int)part->letter]))
            reader_refuse_type(reader, type_index);
    }
    return count;
}

static bool is_same_shape(
        const struct bitcode_module *module, const struct bitcode_type *a, const struct bitcode_type *b)
{
    if (a->letter != b->letter || bitcode_member_count(a) != bitcode_member_count(b))
        return false;
    for (uint32_t i = 0; has_members(a) && i < bitcode_member_count(a) && i < MEMBER_LIMIT; ++i)
    {
        if (module->types.items[bitcode_part(module, a, i)].letter
                != module->types.items[bitcode_part(module, b, i)].letter)
            return false;
    }
    return true;
}

void reader_expect_type(struct dxil_reader *reader, uint32_t value, uint32_t type)
{
    const struct bitcode_module *module = reader->module;
    uint32_t actual = module->values.items[value].type;

    if (UNLIKELY(actual != type) && !is_same_shape(module, &module->types.items[actual], &module->types.items[type]))
        reader_invalid(reader, "'%s' has an operand of the wrong type: %s, where it needs %s", instruction_name(reader),
                bitcode_type_name(module, actual), bitcode_type_name(module, type));
}

void reader_expect_letter(struct dxil_reader *reader, uint32_t value, char letter)
{
    if (UNLIKELY(reader_letter(reader, value) != letter))
        reader_invalid(reader, "'%s' has an operand of the wrong type: %s", instruction_name(reader),
                bitcode_type_name(reader->module, reader->module->values.items[value].type));
}

char reader_result_letter(const struct dxil_reader *reader)
{
    const struct bitcode_module *module = reader->module;
    const struct bitcode_type *type = bitcode_type_of(module, reader->instruction->value);

    if (type->letter == 's' && type->part_count)
        type = &module->types.items[bitcode_part(module, type, 0)];
    return type->letter;
}

static ir_lane number_lane(struct dxil_reader *reader, char letter, uint64_t bits)
{
    struct ir_builder *b = &reader->builder;

    if (letter == 'h' && !reader->has_16_bit_types)
        return IR_LANE(ir_unary(b, IR_OP_F16TOF32, ir_u32(b, bits)), 0);
    return IR_LANE(ir_splat(b, reader->scalars[(int)letter], bits), 0);
}

static ir_lane constant_member(struct dxil_reader *reader, const struct bitcode_value *whole, uint32_t index)
{
    const struct bitcode_module *module = reader->module;
    const struct bitcode_type *type = &module->types.items[whole->type];
    char letter = (has_members(type) ? &module->types.items[bitcode_part(module, type, index)] : type)->letter;
    const struct bitcode_value *member = whole;

    if (whole->kind == BITCODE_VALUE_DATA)
        return number_lane(reader, letter, module->data.items[whole->index + index]);
    if (whole->kind == BITCODE_VALUE_AGGREGATE)
        member = &module->values.items[module->operands.items[whole->index + index]];
    if (member->kind == BITCODE_VALUE_UNDEFINED)
        return IR_LANE(ir_undefined(&reader->builder, reader->scalars[(int)letter]), 0);
    if (member->kind != BITCODE_VALUE_NUMBER && member->kind != BITCODE_VALUE_ZERO)
        reader_unsupported(
                reader, "a constant expression of type %s is not supported", bitcode_type_name(module, whole->type));
    return number_lane(reader, letter, member->kind == BITCODE_VALUE_NUMBER ? member->bits : 0);
}

static bool is_expression(const struct bitcode_value *value)
{
    return value->kind == BITCODE_VALUE_CAST || value->kind == BITCODE_VALUE_BINARY;
}

static struct parts constant_parts(struct dxil_reader *reader, uint32_t index)
{
    const struct bitcode_value *value = &reader->module->values.items[index];
    char letter = reader_letter(reader, index);
    struct parts parts = {.count = 1};
    uint8_t scalars[MEMBER_LIMIT];

    if (letter == 'H' || (letter == 'p' && value->kind == BITCODE_VALUE_UNDEFINED))
    {
        parts.lanes[0] = IR_LANE(ir_undefined(&reader->builder, IR_I32), 0);
        return parts;
    }
    if (letter == 'p')
        return reader_constant_pointer(reader, index);
    if (is_expression(value))
        return (struct parts){.lanes = {reader_lane(reader, index)}, .count = 1};
    parts.count = reader_part_scalars(reader, value->type, scalars);
    for (uint32_t i = 0; i < parts.count; ++i)
        parts.lanes[i] = constant_member(reader, value, i);
    return parts;
}

static bool is_in_scope(const struct dxil_reader *reader, const struct bitcode_value *value)
{
    return graph_encloses(&reader->graph, reader->graph.node_of_block[value->index], reader->node);
}

struct parts reader_parts(struct dxil_reader *reader, uint32_t index)
{
    const struct bitcode_value *source = &reader->module->values.items[index];
    const struct bitcode_type *type = bitcode_type_of(reader->module, index);
    const struct value *value = &reader->values[index];
    struct parts parts = {{value->lane}, 1, value->object, value->is_non_uniform};

    if (source->kind != BITCODE_VALUE_INSTRUCTION)
        return constant_parts(reader, index);
    if (!value->is_defined || (!value->escapes && !is_in_scope(reader, source)))
        reader_invalid(reader, "value %u, of block %u, is used where it is not defined", index, source->index);

    if (has_members(type))
    {
        parts.count = bitcode_member_count(type);
        parts.object = 0;
        memcpy(parts.lanes, reader->members.items + value->object, parts.count * sizeof(*parts.lanes));
    }
    for (uint32_t i = 0; value->escapes && !is_in_scope(reader, source) && i < parts.count; ++i)
    {
        if (!ir_has_no_place(ir_at(reader->builder.code, IR_LANE_VALUE(parts.lanes[i]))))
            parts.lanes[i] = IR_LANE(ir_load_variable(&reader->builder, value->first_spill + i, IR_NONE), 0);
    }
    return parts;
}

ir_lane reader_lane(struct dxil_reader *reader, uint32_t index)
{
    const struct bitcode_value *source = &reader->module->values.items[index];
    struct value *value = &reader->values[index];

    if (UNLIKELY(!reader->scalars[(int)reader_letter(reader, index)]))
        reader_refuse_type(reader, source->type);
    if (source->kind == BITCODE_VALUE_INSTRUCTION)
        return value->is_defined && is_in_scope(reader, source) ? value->lane : reader_parts(reader, index).lanes[0];
    if (UNLIKELY(is_expression(source)))
        return dxil_read_expression(reader, index);
    if (!value->lane)
        value->lane = constant_member(reader, source, 0);
    return value->lane;
}

ir_ref reader_from_lane(struct dxil_reader *reader, ir_lane lane)
{
    ir_type type = ir_type_of(&reader->builder, IR_LANE_VALUE(lane));

    return ir_width(type) == 1 ? IR_LANE_VALUE(lane) : ir_compose(&reader->builder, ir_with_width(type, 1), &lane);
}

/* A lane may be of another scalar of the same size: what is loaded from a buffer has no type. */
ir_ref reader_number(struct dxil_reader *reader, uint32_t index)
{
    ir_lane lane = reader_lane(reader, index);
    enum ir_scalar scalar = reader->scalars[(int)reader_letter(reader, index)];

    if (ir_same_type(ir_type_of(&reader->builder, IR_LANE_VALUE(lane)), scalar))
        return IR_LANE_VALUE(lane);
    return ir_compose(&reader->builder, scalar, &lane);
}

ir_ref reader_extended(struct dxil_reader *reader, uint32_t value, bool is_signed)
{
    char letter = reader_letter(reader, value);
    ir_ref number = reader_number(reader, value);
    struct ir_builder *b = &reader->builder;
    unsigned int spare = ir_bit_width(ir_type_of(b, number)) - letter_width(letter);

    if (LIKELY(!spare) || is_float_letter(letter))
        return number;
    if (!is_signed)
        return ir_binary_integer(b, IR_OP_AND, number, UINT32_MAX >> spare);
    return ir_binary_integer(b, IR_OP_ISHR, ir_binary_integer(b, IR_OP_SHL, number, spare), spare);
}

ir_ref reader_resize(struct dxil_reader *reader, ir_ref value, enum ir_scalar scalar, bool is_signed)
{
    struct ir_builder *b = &reader->builder;
    ir_type type = ir_type_of(b, value);

    if (ir_scalar_of(type) == scalar)
        return value;
    if (ir_is_float(type))
        return ir_convert(b, IR_OP_FTOF, scalar, value);
    if (ir_scalar_of(type) == IR_BOOL)
    {
        type = ir_with_scalar(type, scalar);
        return ir_select(b, value, ir_splat(b, type, is_signed ? UINT64_MAX : 1), ir_splat(b, type, 0));
    }
    if (scalar == IR_BOOL)
        return ir_binary_integer(b, IR_OP_INE, ir_binary_integer(b, IR_OP_AND, value, 1), 0);
    return ir_convert(b, is_signed ? IR_OP_ITOI : IR_OP_UTOU, scalar, value);
}

ir_ref reader_resized(struct dxil_reader *reader, uint32_t value, enum ir_scalar scalar, bool is_signed)
{
    if (is_float_letter(reader_letter(reader, value)) != ir_is_float(scalar))
        reader_refuse_type(reader, reader->module->values.items[value].type);
    return reader_resize(reader, reader_extended(reader, value, is_signed), scalar, is_signed);
}

uint32_t reader_constant(struct dxil_reader *reader, uint32_t index, const char *what, uint32_t limit)
{
    const struct bitcode_value *value = &reader->module->values.items[index];

    if (UNLIKELY(value->kind != BITCODE_VALUE_NUMBER))
        reader_invalid(reader, "the %s of '%s' must be a constant", what, instruction_name(reader));
    if (UNLIKELY(value->bits >= limit))
        reader_invalid(reader, "the %s of '%s' is %u, and must be less than %u", what, instruction_name(reader),
                (uint32_t)MIN(value->bits, UINT32_MAX), limit);
    return value->bits;
}

static void spill(struct dxil_reader *reader, struct value *value, const struct parts *parts)
{
    value->first_spill = reader->program->variables.count;
    for (uint32_t i = 0; i < parts->count; ++i)
    {
        ir_ref part = reader_from_lane(reader, parts->lanes[i]);
        struct ir_variable variable = {
                .storage = IR_STORAGE_PRIVATE, .type = ir_scalar_of(ir_type_of(&reader->builder, part))};
        uint32_t index = ir_add_variable(reader->program, &variable);

        if (!ir_has_no_place(ir_at(reader->builder.code, part)))
            ir_store_variable(&reader->builder, index, IR_NONE, 1, part);
    }
}

void reader_define(struct dxil_reader *reader, uint32_t index, const struct parts *parts)
{
    struct value *value = &reader->values[index];

    value->is_defined = true;
    value->lane = parts->lanes[0];
    value->object = parts->object;
    value->is_non_uniform = parts->is_non_uniform;
    if (has_members(bitcode_type_of(reader->module, index)))
    {
        value->object = reader->members.count;
        for (uint32_t i = 0; i < parts->count; ++i)
            VECTOR_PUSH(reader->arena, &reader->members, parts->lanes[i]);
    }
    if (value->escapes)
        spill(reader, value, parts);
}

uint32_t reader_join_objects(struct dxil_reader *reader, uint32_t first, uint32_t second)
{
    if (first && second && first != second)
        reader_invalid(reader, "a pointer or a handle must lead to one variable or one range of resources");
    return first ? first : second;
}

void reader_give_lane(struct dxil_reader *reader, ir_lane lane)
{
    struct value *value = &reader->values[reader->instruction->value];

    value->lane = lane;
    value->is_defined = true;
    if (UNLIKELY(value->escapes))
        spill(reader, value, &(struct parts){.lanes = {lane}, .count = 1});
}

/* A member that nothing uses may be 0. */
void reader_give_members(struct dxil_reader *reader, const ir_lane *lanes, unsigned int count)
{
    struct parts parts = {0};
    uint8_t scalars[MEMBER_LIMIT];

    parts.count = reader_part_scalars(reader, reader_result_type(reader), scalars);
    for (unsigned int i = 0; i < parts.count; ++i)
    {
        if (!(parts.lanes[i] = i < count ? lanes[i] : 0)
                && (reader_used_members(reader) >> i & 1 || reader->values[reader->instruction->value].escapes))
            parts.lanes[i] = IR_LANE(ir_undefined(&reader->builder, scalars[i]), 0);
    }
    reader_define(reader, reader->instruction->value, &parts);
}

void reader_give_vector(struct dxil_reader *reader, ir_ref vector)
{
    const ir_lane lanes[] = {IR_LANE(vector, 0), IR_LANE(vector, 1), IR_LANE(vector, 2), IR_LANE(vector, 3)};

    reader_give_members(reader, lanes, ir_width(ir_type_of(&reader->builder, vector)));
}

ir_lane reader_adapt_lane(struct dxil_reader *reader, ir_lane lane, enum ir_scalar scalar, bool is_signed)
{
    ir_type type = ir_type_of(&reader->builder, IR_LANE_VALUE(lane));
    ir_ref value;

    if (ir_bit_width(type) == ir_bit_width(scalar))
        return lane;
    value = reader_from_lane(reader, lane);
    if (ir_is_float(type) != ir_is_float(scalar))
        reader_invalid(reader, "'%s' has a type that does not fit what it reads or writes", instruction_name(reader));
    /* As between formats, which round toward zero, and so never to infinity. */
    if (scalar == IR_F16 && ir_scalar_of(type) == IR_F32)
        return IR_LANE(reader_resize(reader, ir_unary(&reader->builder, IR_OP_F32TOF16, value), IR_I16, false), 0);
    return IR_LANE(reader_resize(reader, value, scalar, is_signed), 0);
}

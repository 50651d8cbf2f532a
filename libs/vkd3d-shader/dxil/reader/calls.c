/* Checks each call against the table of operations, and passes it to its reader. */

#include "dxil/reader/reader.h"

#define OPERATION_PREFIX "dx.op."
#define LIFETIME_PREFIX "llvm.lifetime."

static void read_effect(struct dxil_reader *reader, unsigned int op)
{
    unsigned int count = ir_operand_count(op);
    ir_ref operands[2];

    for (unsigned int i = 0; i < count; ++i)
        operands[i] = reader_argument(reader, i);
    ir_build(&reader->builder, &(struct ir_instr){.op = op}, operands, count);
}

static void read_sample_count(struct dxil_reader *reader, unsigned int op)
{
    reader_give(reader, IR_BUILD(&reader->builder, (.op = op, .type = IR_I32), IR_NONE));
}

static const struct
{
    operation_reader *read;
    uint16_t detail;
} readers[DXIL_OPERATION_COUNT] = {
#define READ(operation, function, detail) [DXIL_OP_##operation] = {function, detail},
#include "dxil/reader/readers.def"
#undef READ
};

/* The members of the structure that a letter of a signature stands for. */
static const char *structure_letters(char letter, char overload)
{
    switch (letter)
    {
        case 'R':
            return "ooooi";
        case 'C':
            return letter_width(overload) == 64 ? "oo" : "oooo";
        case 'V':
            return "oooo";
        case 'D':
        case 'Q':
            return "iiii";
        case 'B':
            return "iiic";
        case 'P':
            return "ff";
        case 'K':
            return "ib";
        default:
            return "ii";
    }
}

static bool fits_letter(char wanted, char actual, char *overload)
{
    if (wanted == 'o' && !*overload)
        *overload = actual;
    return actual == (wanted == 'o' ? *overload : wanted);
}

static bool fits_type(const struct bitcode_module *module, char letter, const struct bitcode_type *type, char *overload)
{
    const char *members;
    size_t count;

    if (letter >= 'a' || letter == 'H')
        return fits_letter(letter, type->letter, overload);
    if (type->letter != 's' || !type->part_count)
        return false;

    /* A row of a constant buffer has eight members of 16 bits, or four of a minimum precision. */
    members = structure_letters(letter, module->types.items[bitcode_part(module, type, 0)].letter);
    count = strlen(members);
    if (type->part_count != count && (letter != 'C' || type->part_count != MEMBER_LIMIT))
        return false;
    for (uint32_t i = 0; i < type->part_count; ++i)
    {
        if (!fits_letter(members[i % count], module->types.items[bitcode_part(module, type, i)].letter, overload))
            return false;
    }
    return true;
}

static void check_declaration(struct dxil_reader *reader, const struct bitcode_function *function)
{
    const struct bitcode_module *module = reader->module;
    const struct bitcode_type *type = &module->types.items[function->type];
    const struct dxil_operation_info *operation = reader->operation;
    bool fits = type->part_count == strlen(operation->signature);
    bool names_element = strstr(operation->signature, ":iic"); /* DXC gives some of those an i1. */
    char overload = 0;

    /* The colon stands where the operation's number does. */
    for (uint32_t i = 0; fits && i < type->part_count; ++i)
        fits = i == 1
                || fits_type(module, operation->signature[i], &module->types.items[bitcode_part(module, type, i)],
                        &overload);
    if (!fits || (overload && !strchr(operation->overloads, overload) && (overload != 'b' || !names_element)))
        reader_invalid(reader, "'%s' has the wrong type for the operation %s: %s", function->name, operation->name,
                bitcode_type_name(module, function->type));
    if (!(operation->stages >> module->shader_kind & 1))
        reader_invalid(reader, "a %s shader cannot use the operation %s", dxil_shader_kind_name(module->shader_kind),
                operation->name);
}

/* UINT32_MAX if the call does not start with a constant number. */
static uint32_t operation_number(const struct bitcode_module *module, const struct bitcode_instruction *call)
{
    const struct bitcode_value *first =
            call->value_count > 1 ? &module->values.items[bitcode_values(module, call)[1]] : NULL;

    if (!first || first->kind != BITCODE_VALUE_NUMBER || module->types.items[first->type].letter != 'i')
        return UINT32_MAX;
    return first->bits;
}

unsigned int reader_call_flags(struct dxil_reader *reader, const struct bitcode_instruction *call)
{
    uint32_t number = operation_number(reader->module, call);
    const struct dxil_operation_info *operation = dxil_operation_info(number);

    if (!operation || number == DXIL_OP_STORE_OUTPUT || number == DXIL_OP_STORE_PATCH)
        return GRAPH_ONLY_RETURNS;
    if (operation->stages == DXIL_STAGES_QUADS || operation->effect == DXIL_EFFECT_BARRIER
            || operation->class_name[0] == 'w')
        return GRAPH_CONVERGES;
    return 0;
}

void dxil_read_call(struct dxil_reader *reader)
{
    const struct bitcode_module *module = reader->module;
    const struct bitcode_instruction *call = reader->instruction;
    const uint32_t *values = bitcode_values(module, call);
    const struct bitcode_value *callee = &module->values.items[values[0]];
    uint32_t number = operation_number(module, call);
    const struct bitcode_function *function;

    if (callee->kind != BITCODE_VALUE_FUNCTION)
        reader_invalid(reader, "a call is to no function");
    function = &module->functions.items[callee->index];
    if (strncmp(function->name, OPERATION_PREFIX, strlen(OPERATION_PREFIX)) != 0)
    {
        /* LLVM's own say how long memory lives, or are for a debugger. */
        if (call->value == BITCODE_NONE
                && ((call->flags & BITCODE_IS_DEBUG_CALL)
                        || !strncmp(function->name, LIFETIME_PREFIX, strlen(LIFETIME_PREFIX))))
            return;
        reader_unsupported(reader, "calling '%s' is not supported: only a library has other functions", function->name);
    }

    if (!(reader->operation = dxil_operation_info(number)) || !readers[number].read)
        reader_unsupported(reader, "operation %u ('%s') is not supported", number, function->name);
    if (reader->callees[callee->index] != number + 1)
        check_declaration(reader, function);
    reader->callees[callee->index] = number + 1;
    for (uint32_t i = 2; i < call->value_count; ++i)
        reader_expect_type(reader, values[i], bitcode_part(module, &module->types.items[function->type], i));

    reader->arguments = values + 2;
    readers[number].read(reader, readers[number].detail);
}

ir_ref reader_argument_vector(struct dxil_reader *reader, unsigned int first, unsigned int count)
{
    enum ir_scalar scalar = reader->scalars[(int)reader_letter(reader, reader->arguments[first])];
    ir_lane lanes[4];

    for (unsigned int i = 0; i < count; ++i)
        lanes[i] = reader_lane(reader, reader->arguments[first + i]);
    return ir_compose(&reader->builder, IR_VECTOR(scalar, count), lanes);
}

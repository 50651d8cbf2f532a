/* Writes a DXIL program in the assembly language of LLVM 3.7, as DXC does, with each operation's name beside it. Debug
 * information is left out. */

#include "dxil/dxil.h"
#include "dxil/module.h"
#include "dxil/operations.h"

#include <inttypes.h>

#define CONSTANT_DEPTH_LIMIT 8
/* Constants and types can name one another so that their text is exponentially longer than the file. */
#define TEXT_ALLOWANCE (1u << 20)
#define TEXT_FOR_EACH_BYTE 1024

struct printer
{
    struct bitcode_module *module;
    struct text text;
    VECTOR(const char *) type_names;
    /* Of the body. Blocks and values are numbered together, from 0. */
    uint32_t *value_numbers, *block_numbers;
};

static const char *const operator_names[BITCODE_OPERATOR_COUNT] = {
        "add", "sub", "mul", "udiv", "sdiv", "urem", "srem", "shl", "lshr", "ashr", "and", "or", "xor"};
static const char *const cast_names[BITCODE_CAST_COUNT] = {"trunc", "zext", "sext", "fptoui", "fptosi", "uitofp",
        "sitofp", "fptrunc", "fpext", "ptrtoint", "inttoptr", "bitcast", "addrspacecast"};
static const char *const predicate_names[] = {"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq",
        "ugt", "uge", "ult", "ule", "une", "true", [BITCODE_INTEGER_EQ] = "eq", "ne", "ugt", "uge", "ult", "ule", "sgt",
        "sge", "slt", "sle"};
static const char *const atomic_names[BITCODE_ATOMIC_COUNT] = {
        "xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin"};

static void add(struct printer *printer, const char *string)
{
    if (printer->text.size > TEXT_ALLOWANCE + (uint64_t)printer->module->size * TEXT_FOR_EACH_BYTE)
        bitcode_invalid(&printer->module->stream, "the text is out of proportion to the program's size");
    text_add(&printer->text, string);
}

static void print_type(struct printer *printer, uint32_t type)
{
    while (printer->type_names.count <= type)
        VECTOR_PUSH(printer->module->arena, &printer->type_names, NULL);
    if (!printer->type_names.items[type])
        printer->type_names.items[type] = bitcode_type_name(printer->module, type);
    add(printer, printer->type_names.items[type]);
}

static void print_number(struct printer *printer, const struct bitcode_type *type, uint64_t bits)
{
    double value = type->letter == 'f' ? float_from_bits(bits) : double_from_bits(bits);
    struct text decimal = {.arena = printer->module->arena};
    uint64_t sign = (uint64_t)1 << ((MIN(type->size, 64) - 1) & 63);

    if (type->letter == 'b')
    {
        add(printer, bits ? "true" : "false");
    }
    else if (type->letter == 'h')
    {
        text_printf(&printer->text, "0xH%04X", (uint16_t)bits);
    }
    else if (type->letter == 'f' || type->letter == 'd')
    {
        /* What six decimals cannot say exactly is written as a double's bits. */
        text_add_double(&decimal, "%e", value);
        if (strchr(decimal.data, '.') && parse_double(decimal.data, NULL) == value)
            add(printer, decimal.data);
        else
            text_printf(&printer->text, "0x%016" PRIX64, double_to_bits(value));
    }
    else
    {
        text_printf(&printer->text, "%" PRId64, (int64_t)((bits ^ sign) - sign));
    }
}

static void print_global_name(struct printer *printer, const char *name, uint32_t value)
{
    if (*name)
        bitcode_add_name(&printer->text, '@', name);
    else
        text_printf(&printer->text, "@%u", value);
}

static void print_typed(struct printer *printer, uint32_t index, unsigned int depth);

static void print_members(struct printer *printer, const struct bitcode_value *value, unsigned int depth)
{
    const struct bitcode_module *module = printer->module;

    for (uint32_t i = 0; i < value->count; ++i)
    {
        add(printer, i ? ", " : "");
        if (value->kind == BITCODE_VALUE_DATA)
        {
            uint32_t element = bitcode_part(module, &module->types.items[value->type], i);

            print_type(printer, element);
            add(printer, " ");
            print_number(printer, &module->types.items[element], module->data.items[value->index + i]);
        }
        else
        {
            print_typed(printer, module->operands.items[value->index + i], depth + 1);
        }
    }
}

/* Floats have no sign in their operators' names. */
static void print_operator(struct printer *printer, const struct bitcode_type *type, enum bitcode_operator kind)
{
    bool is_float = type->code != BITCODE_TYPE_INTEGER;

    add(printer, is_float ? "f" : "");
    add(printer, operator_names[kind] + (is_float && (kind == BITCODE_SDIV || kind == BITCODE_SREM)));
}

static void print_pointee(struct printer *printer, uint32_t pointer)
{
    const struct bitcode_type *type = bitcode_type_of(printer->module, pointer);

    if (type->code == BITCODE_TYPE_POINTER)
        print_type(printer, bitcode_part(printer->module, type, 0));
    add(printer, ", ");
}

/* Calls itself for a constant's parts, to a fixed depth. */
static void print_value(struct printer *printer, uint32_t index, unsigned int depth)
{
    const struct bitcode_module *module = printer->module;
    const struct bitcode_value *value = &module->values.items[index];
    const struct bitcode_type *type = &module->types.items[value->type];

    switch (depth < CONSTANT_DEPTH_LIMIT ? value->kind : BITCODE_VALUE_OTHER_CONSTANT)
    {
        case BITCODE_VALUE_NUMBER:
            print_number(printer, type, value->bits);
            break;
        case BITCODE_VALUE_ZERO:
            add(printer, type->letter == 'p' ? "null" : "zeroinitializer");
            break;
        case BITCODE_VALUE_UNDEFINED:
            add(printer, "undef");
            break;
        case BITCODE_VALUE_AGGREGATE:
        case BITCODE_VALUE_DATA:
            add(printer, type->letter == 'a' ? "[" : type->letter == 'x' ? "<" : "{ ");
            print_members(printer, value, depth);
            add(printer, type->letter == 'a' ? "]" : type->letter == 'x' ? ">" : " }");
            break;
        case BITCODE_VALUE_CAST:
            text_printf(&printer->text, "%s (", cast_names[module->operands.items[value->index + 1]]);
            print_members(printer, value, depth);
            add(printer, " to ");
            print_type(printer, value->type);
            add(printer, ")");
            break;
        case BITCODE_VALUE_BINARY:
            print_operator(printer, type, module->operands.items[value->index + 2]);
            add(printer, " (");
            print_members(printer, value, depth);
            add(printer, ")");
            break;
        case BITCODE_VALUE_ADDRESS:
            add(printer, "getelementptr (");
            print_pointee(printer, module->operands.items[value->index]);
            print_members(printer, value, depth);
            add(printer, ")");
            break;
        case BITCODE_VALUE_VARIABLE:
            print_global_name(printer, module->variables.items[value->index].name, index);
            break;
        case BITCODE_VALUE_FUNCTION:
            print_global_name(printer, module->functions.items[value->index].name, index);
            break;
        case BITCODE_VALUE_ARGUMENT:
        case BITCODE_VALUE_INSTRUCTION:
            text_printf(&printer->text, "%%%u", printer->value_numbers[index]);
            break;
        default:
            add(printer, "...");
    }
}

static void print_typed(struct printer *printer, uint32_t index, unsigned int depth)
{
    print_type(printer, printer->module->values.items[index].type);
    add(printer, " ");
    print_value(printer, index, depth);
}

static void print_list(struct printer *printer, const uint32_t *values, uint32_t count)
{
    for (uint32_t i = 0; i < count; ++i)
    {
        add(printer, i ? ", " : "");
        print_typed(printer, values[i], 0);
    }
}

static void print_label(struct printer *printer, const char *before, uint32_t block)
{
    text_printf(&printer->text, "%s%%%u", before, printer->block_numbers[block]);
}

static void print_arithmetic(
        struct printer *printer, const struct bitcode_instruction *instruction, const uint32_t *values)
{
    bool is_float = bitcode_type_of(printer->module, values[0])->code != BITCODE_TYPE_INTEGER;
    const char *fast = instruction->flags & BITCODE_IS_FAST ? " fast" : "";

    if (instruction->code == BITCODE_COMPARE)
    {
        text_printf(&printer->text, "%ccmp%s %s ", is_float ? 'f' : 'i', fast, predicate_names[instruction->detail]);
    }
    else
    {
        print_operator(printer, bitcode_type_of(printer->module, values[0]), instruction->detail);
        text_printf(&printer->text, "%s ", fast);
    }
    print_typed(printer, values[0], 0);
    add(printer, ", ");
    print_value(printer, values[1], 0);
}

/* Phis, branches and switches. */
static void print_flow(struct printer *printer, const struct bitcode_instruction *instruction, const uint32_t *values)
{
    const uint32_t *blocks = values + instruction->value_count;

    if (instruction->code == BITCODE_PHI)
    {
        print_type(printer, printer->module->values.items[instruction->value].type);
        for (uint32_t i = 0; i < instruction->value_count; ++i)
        {
            add(printer, i ? ", [ " : " [ ");
            print_value(printer, values[i], 0);
            print_label(printer, ", ", blocks[i]);
            add(printer, " ]");
        }
        return;
    }

    print_list(printer, values, MIN(instruction->value_count, 1));
    print_label(printer, instruction->value_count ? ", label " : "label ", blocks[0]);
    add(printer, instruction->code == BITCODE_SWITCH ? " [" : "");
    for (uint32_t i = 1; i < instruction->number_count; ++i)
    {
        if (instruction->code == BITCODE_SWITCH)
        {
            add(printer, "\n    ");
            print_typed(printer, values[i], 0);
        }
        print_label(printer, ", label ", blocks[i]);
    }
    add(printer, instruction->code == BITCODE_SWITCH ? "\n  ]" : "");
}

static void print_call(struct printer *printer, const struct bitcode_instruction *instruction, const uint32_t *values)
{
    if (instruction->value == BITCODE_NONE)
        add(printer, "void");
    else
        print_type(printer, printer->module->values.items[instruction->value].type);
    add(printer, " ");
    print_value(printer, values[0], 0);
    add(printer, "(");
    print_list(printer, values + 1, instruction->value_count - 1);
    add(printer, ")");
}

static void print_operands(
        struct printer *printer, const struct bitcode_instruction *instruction, const uint32_t *values)
{
    switch (instruction->code)
    {
        case BITCODE_PHI:
        case BITCODE_BRANCH:
        case BITCODE_SWITCH:
            print_flow(printer, instruction, values);
            return;
        case BITCODE_CALL:
            print_call(printer, instruction, values);
            return;
        case BITCODE_SELECT:
            print_list(printer, (const uint32_t[]){values[2], values[0], values[1]}, 3);
            return;
        case BITCODE_ALLOCATE:
            print_pointee(printer, instruction->value);
            break;
        case BITCODE_ADDRESS:
        case BITCODE_LOAD:
            add(printer, instruction->flags & BITCODE_IS_IN_BOUNDS ? "inbounds " : "");
            print_pointee(printer, values[0]);
            break;
        case BITCODE_STORE:
            print_list(printer, (const uint32_t[]){values[1], values[0]}, 2);
            return;
        case BITCODE_ATOMIC:
            text_printf(&printer->text, "%s ", atomic_names[instruction->detail]);
            break;
        case BITCODE_RETURN:
            add(printer, instruction->value_count ? "" : "void");
            break;
        default:
            break;
    }
    print_list(printer, values, instruction->value_count);
    for (uint32_t i = 0; i < instruction->number_count; ++i)
        text_printf(&printer->text, ", %u", values[instruction->value_count + i]);
}

static void print_remarks(
        struct printer *printer, const struct bitcode_instruction *instruction, const uint32_t *values)
{
    const struct bitcode_module *module = printer->module;
    const struct dxil_operation_info *operation = NULL;

    if (instruction->code == BITCODE_CALL && instruction->value_count > 1
            && module->values.items[values[0]].kind == BITCODE_VALUE_FUNCTION
            && !strncmp(module->functions.items[module->values.items[values[0]].index].name, "dx.op.", strlen("dx.op."))
            && module->values.items[values[1]].kind == BITCODE_VALUE_NUMBER)
        operation = dxil_operation_info(module->values.items[values[1]].bits);
    if (operation)
        text_printf(&printer->text, "  ; %s", operation->name);
    add(printer, instruction->flags & BITCODE_IS_PRECISE ? "  ; precise" : "");
    add(printer, instruction->flags & BITCODE_HINTS_BRANCH ? "  ; [branch]" : "");
    add(printer, instruction->flags & BITCODE_HINTS_FLATTEN ? "  ; [flatten]" : "");
}

static void print_instruction(struct printer *printer, const struct bitcode_instruction *instruction)
{
    const uint32_t *values = bitcode_values(printer->module, instruction);

    add(printer, "  ");
    if (instruction->value != BITCODE_NONE)
        text_printf(&printer->text, "%%%u = ", printer->value_numbers[instruction->value]);
    if (instruction->code == BITCODE_BINARY || instruction->code == BITCODE_COMPARE)
    {
        print_arithmetic(printer, instruction, values);
    }
    else if (instruction->code == BITCODE_CAST)
    {
        text_printf(&printer->text, "%s ", cast_names[instruction->detail]);
        print_typed(printer, values[0], 0);
        add(printer, " to ");
        print_type(printer, printer->module->values.items[instruction->value].type);
    }
    else
    {
        add(printer, bitcode_instruction_name(instruction->code));
        add(printer, instruction->code == BITCODE_UNREACHABLE ? "" : " ");
        print_operands(printer, instruction, values);
    }
    print_remarks(printer, instruction, values);
    add(printer, "\n");
}

static void print_body(struct printer *printer, const struct bitcode_function *function)
{
    struct bitcode_module *module = printer->module;
    uint32_t number = module->types.items[function->type].part_count - 1;

    bitcode_decode_body(module, function);
    printer->value_numbers = arena_allocate(module->arena, module->values.count * sizeof(uint32_t));
    printer->block_numbers = ARENA_ARRAY(module->arena, uint32_t, module->block_ends.count);
    for (uint32_t i = 0; i < number; ++i)
        printer->value_numbers[module->global_value_count + i] = i;
    for (uint32_t block = 0, i = 0; block < module->block_ends.count; ++block)
    {
        for (printer->block_numbers[block] = number++; i < module->block_ends.items[block]; ++i)
        {
            if (module->instructions.items[i].value != BITCODE_NONE)
                printer->value_numbers[module->instructions.items[i].value] = number++;
        }
    }

    add(printer, " {\n");
    for (uint32_t block = 0, i = 0; block < module->block_ends.count; ++block)
    {
        if (block)
            text_printf(&printer->text, "\n; <label>:%u  (block %u)\n", printer->block_numbers[block], block);
        for (; i < module->block_ends.items[block]; ++i)
        {
            if (!(module->instructions.items[i].flags & BITCODE_IS_DEBUG_CALL))
                print_instruction(printer, &module->instructions.items[i]);
        }
    }
    add(printer, "}");
    arena_release(module->arena, printer->value_numbers, module->values.count * sizeof(uint32_t));
    module->stream.function_name = NULL;
    module->values.count = module->global_value_count;
    module->nodes.count = module->global_node_count;
}

static void print_attributes(struct printer *printer, uint32_t number)
{
    static const char *const names[] = {[BITCODE_NO_DUPLICATE] = " noduplicate",
            [BITCODE_NO_INLINE] = " noinline",
            [BITCODE_NO_RETURN] = " noreturn",
            [BITCODE_NO_UNWIND] = " nounwind",
            [BITCODE_READ_NONE] = " readnone",
            [BITCODE_READ_ONLY] = " readonly"};
    const struct bitcode_module *module = printer->module;

    if (!number || number > module->attribute_lists.count)
        return;
    for (uint32_t i = 0; i < module->attribute_lists.items[number - 1].count; ++i)
    {
        const struct bitcode_function_attribute *attribute = &module->attribute_lists.items[number - 1].items[i];

        if (!attribute->key)
        {
            add(printer,
                    attribute->number < ARRAY_SIZE(names) && names[attribute->number] ? names[attribute->number] : "");
            continue;
        }
        add(printer, " ");
        bitcode_add_quoted(&printer->text, attribute->key);
        if (attribute->value)
        {
            add(printer, "=");
            bitcode_add_quoted(&printer->text, attribute->value);
        }
    }
}

static void print_parts(struct printer *printer, const struct bitcode_type *type, uint32_t first)
{
    for (uint32_t i = first; i < type->part_count; ++i)
    {
        add(printer, i > first ? ", " : "");
        print_type(printer, bitcode_part(printer->module, type, i));
    }
}

static void print_function(struct printer *printer, const struct bitcode_function *function)
{
    const struct bitcode_type *type = &printer->module->types.items[function->type];

    add(printer, function->body.end ? "\ndefine " : "\ndeclare ");
    print_type(printer, bitcode_part(printer->module, type, 0));
    add(printer, " ");
    print_value(printer, function->value, 0);
    add(printer, "(");
    print_parts(printer, type, 1);
    add(printer, ")");
    print_attributes(printer, function->attributes);
    if (function->body.end)
        print_body(printer, function);
    add(printer, "\n");
}

static void print_variable(struct printer *printer, const struct bitcode_variable *variable)
{
    print_value(printer, variable->value, 0);
    add(printer,
            variable->is_internal                           ? " = internal "
                    : variable->initialiser == BITCODE_NONE ? " = external "
                                                            : " = ");
    if (variable->address_space)
        text_printf(&printer->text, "addrspace(%u) ", variable->address_space);
    add(printer, variable->is_constant ? "constant " : "global ");
    if (variable->initialiser == BITCODE_NONE)
        print_type(printer, variable->type);
    else
        print_typed(printer, variable->initialiser, 0);
    if (variable->alignment)
        text_printf(&printer->text, ", align %u", variable->alignment);
    add(printer, "\n");
}

/* Strings and values are written where they are used, and a list by its number. */
static void print_node(struct printer *printer, const struct bitcode_node *list)
{
    const struct bitcode_module *module = printer->module;

    add(printer, " = !{");
    for (uint32_t i = 0; i < list->count; ++i)
    {
        const struct bitcode_node *item = bitcode_item(module, list, i);

        add(printer, i ? ", " : "");
        if (item && item->code == BITCODE_METADATA_STRING)
        {
            add(printer, "!");
            bitcode_add_quoted(&printer->text, item->string);
        }
        else if (item && item->code == BITCODE_METADATA_VALUE && item->value < module->values.count)
        {
            print_typed(printer, item->value, 0);
        }
        else if (item && bitcode_is_list(item))
        {
            text_printf(&printer->text, "!%u", (uint32_t)(item - module->nodes.items));
        }
        else
        {
            add(printer, "null");
        }
    }
    add(printer, "}\n");
}

static void print_target(struct printer *printer, const char *what, const char *value)
{
    if (!value)
        return;
    text_printf(&printer->text, "target %s = ", what);
    bitcode_add_quoted(&printer->text, value);
    add(printer, "\n");
}

struct text dxil_disassemble(struct shader_context *context, const struct dxbc_container *container)
{
    struct bitcode_module *module = bitcode_decode_program(context, container);
    struct printer printer = {.module = module, .text = {.arena = module->arena}};

    bitcode_decode_attributes(module);
    text_printf(&printer.text, "; %s, shader model %u.%u\n", dxil_shader_kind_name(module->shader_kind), module->major,
            module->minor);
    print_target(&printer, "datalayout", module->data_layout);
    print_target(&printer, "triple", module->triple);
    add(&printer, "\n");
    for (uint32_t i = 0; i < module->types.count; ++i)
    {
        if (!module->types.items[i].name)
            continue;
        print_type(&printer, i);
        add(&printer, " = type { ");
        print_parts(&printer, &module->types.items[i], 0);
        add(&printer, " }\n");
    }
    for (uint32_t i = 0; i < module->variables.count; ++i)
        print_variable(&printer, &module->variables.items[i]);
    for (uint32_t i = 0; i < module->functions.count; ++i)
        print_function(&printer, &module->functions.items[i]);

    add(&printer, "\n");
    for (uint32_t i = 0; i < module->named_nodes.count; ++i)
    {
        bitcode_add_name(&printer.text, '!', module->named_nodes.items[i].name);
        print_node(&printer, &module->named_nodes.items[i].list);
    }
    for (uint32_t i = 0; i < module->nodes.count; ++i)
    {
        if (!bitcode_is_list(&module->nodes.items[i]))
            continue;
        text_printf(&printer.text, "!%u", i);
        print_node(&printer, &module->nodes.items[i]);
    }
    return printer.text;
}

/* Variables and pointers: private arrays, constant tables, group-shared memory and mesh payloads.
 *
 * A number, or an array of numbers, becomes a variable with an element for each. A structure, which in practice is a
 * payload, becomes 32-bit words with each member at its natural alignment. */

#include "dxil/reader/reader.h"

#define LENGTH_LIMIT (1u << 20)
#define SIZE_LIMIT (8 * LENGTH_LIMIT)
#define CONSTANT_DEPTH_LIMIT 8

struct type_layout
{
    uint32_t size, alignment; /* In bytes. The size is 0 if it cannot be stored, and at most one past the limit. */
    char letter; /* Of all its numbers, or 0 if it has a structure. */
    const uint32_t *offsets; /* Of a structure's members. */
};

static struct type_layout lay_out(struct dxil_reader *reader, const struct bitcode_type *type)
{
    enum ir_scalar scalar = reader->scalars[(int)type->letter];
    struct type_layout layout = {.alignment = 1}, part;
    uint64_t size = 0;

    if (scalar)
    {
        size = scalar == IR_BOOL ? 4 : ir_bit_width(scalar) / 8;
        layout = (struct type_layout){.alignment = size, .letter = type->letter};
    }
    else if (type->letter == 'a' || type->letter == 'x')
    {
        layout = reader->layouts[bitcode_part(reader->module, type, 0)];
        size = (uint64_t)layout.size * type->size;
    }
    else if (type->letter == 's')
    {
        uint32_t *offsets = ARENA_ARRAY(reader->arena, uint32_t, type->part_count);

        for (uint32_t i = 0; i < type->part_count; ++i)
        {
            part = reader->layouts[bitcode_part(reader->module, type, i)];
            offsets[i] = align_up(MIN(size, SIZE_LIMIT), part.alignment);
            size = (uint64_t)offsets[i] + part.size;
            layout.alignment = MAX(layout.alignment, part.alignment);
        }
        size = align_up(size, layout.alignment);
        layout.offsets = offsets;
    }
    layout.size = MIN(size, SIZE_LIMIT + 1);
    return layout;
}

static struct type_layout layout_of(struct dxil_reader *reader, uint32_t type)
{
    const struct bitcode_module *module = reader->module;

    if (type >= reader->layout_count)
    {
        reader->layouts = arena_resize(reader->arena, reader->layouts, reader->layout_count * sizeof(*reader->layouts),
                module->types.count * sizeof(*reader->layouts));
        for (; reader->layout_count < module->types.count; ++reader->layout_count)
            reader->layouts[reader->layout_count] = lay_out(reader, &module->types.items[reader->layout_count]);
    }
    return reader->layouts[type];
}

static enum ir_scalar integer_of_size(unsigned int size)
{
    return size == 8 ? IR_I64 : size == 2 ? IR_I16 : IR_I32;
}

static struct ir_variable *variable_of(const struct dxil_reader *reader, const struct memory *memory)
{
    return &reader->program->variables.items[memory->variable];
}

/* Returns a pointer's `object`. */
static uint32_t add_memory(struct dxil_reader *reader, uint32_t type, enum ir_storage storage)
{
    struct type_layout layout = layout_of(reader, type);
    struct memory memory = {.is_words = !layout.letter || storage == IR_STORAGE_PAYLOAD, .granule = layout.alignment};
    struct ir_variable variable = {.storage = storage, .type = reader->scalars[(int)layout.letter]};

    if (!layout.size || layout.size > SIZE_LIMIT)
        reader_invalid(reader, "a variable cannot have the type %s", bitcode_type_name(reader->module, type));
    if (memory.is_words)
        memory.granule = reader->has_16_bit_types ? 2 : 4;
    variable.length = memory.is_words ? (layout.size + 3) / 4 : layout.size / memory.granule;
    if (memory.is_words || variable.type == IR_BOOL || (storage == IR_STORAGE_CONSTANT && memory.granule == 2))
        variable.type = IR_I32;
    if (storage >= IR_STORAGE_SHARED)
    {
        variable.stride = ir_bit_width(variable.type) / 8;
        variable.type = integer_of_size(variable.stride);
    }
    memory.variable = ir_add_variable(reader->program, &variable);
    VECTOR_PUSH(reader->arena, &reader->memories, memory);
    return reader->memories.count;
}

static ir_ref load_element(struct dxil_reader *reader, const struct memory *memory, ir_ref index)
{
    const struct ir_variable *variable = variable_of(reader, memory);
    struct ir_builder *b = &reader->builder;

    if (variable->storage < IR_STORAGE_SHARED)
        return ir_load_variable(b, memory->variable, index);
    return IR_BUILD(
            b, (.op = IR_OP_LOAD_SHARED, .type = variable->type, .index = memory->variable), index, ir_u32(b, 0));
}

static void store_element(struct dxil_reader *reader, const struct memory *memory, ir_ref index, ir_ref value)
{
    const struct ir_variable *variable = variable_of(reader, memory);
    struct ir_builder *b = &reader->builder;

    if (variable->storage < IR_STORAGE_SHARED)
        ir_store_variable(b, memory->variable, index, 1, value);
    else
        IR_BUILD(b, (.op = IR_OP_STORE_SHARED, .index = memory->variable), index, ir_u32(b, 0),
                ir_bitcast(b, ir_scalar_of(variable->type), value));
}

/* Fills a variable with another's elements from `start` on, or with zeros. */
static void fill(struct dxil_reader *reader, const struct memory *memory, const struct memory *source, ir_ref start)
{
    const struct ir_variable *variable = variable_of(reader, memory);
    struct ir_builder *b = &reader->builder;
    ir_lane first = IR_LANE(ir_u32(b, 0), 0), next;
    ir_ref loop = ir_loop(b, &first, 1, 0), index = ir_parameter(b, loop, IR_I32), value;

    value = source ? load_element(reader, source, ir_binary(b, IR_OP_IADD, index, start))
                   : ir_splat(b, variable->type, 0);
    if (source && ir_bit_width(variable->type) == 16)
        value = reader_resize(reader, value, IR_I16, false);
    store_element(reader, memory, index, value);
    next = IR_LANE(ir_binary_integer(b, IR_OP_IADD, index, 1), 0);
    ir_if(b, ir_binary_integer(b, IR_OP_UGE, IR_LANE_VALUE(next), variable->length), 0);
    ir_exit(b, loop, NULL, 0);
    ir_end(b);
    ir_continue(b, loop, &next, 1);
    ir_end(b);
}

struct table
{
    uint32_t *words;
    uint32_t length, count; /* In elements. */
    char letter;
};

static void add_to_table(struct dxil_reader *reader, struct table *table, uint64_t bits)
{
    struct ir_builder *b = &reader->builder;

    if (table->letter == 'h' && !reader->has_16_bit_types)
        ir_lane_constant(b->code, IR_LANE(ir_unary(b, IR_OP_F16TOF32, ir_u32(b, bits)), 0), &bits);
    if (letter_width(table->letter) == 64)
        memcpy(&table->words[2 * (size_t)table->count++], &bits, sizeof(bits));
    else
        table->words[table->count++] = bits;
}

/* Calls itself for the rows of an array, to a fixed depth. */
static void flatten(struct dxil_reader *reader, struct table *table, uint32_t index, unsigned int depth)
{
    const struct bitcode_module *module = reader->module;
    const struct bitcode_value *value = &module->values.items[index];
    struct type_layout layout = layout_of(reader, value->type);
    uint32_t count = layout.size / layout.alignment;

    if (depth == CONSTANT_DEPTH_LIMIT || layout.letter != table->letter || !count
            || count > table->length - table->count || value->kind > BITCODE_VALUE_DATA)
        reader_invalid(reader, "a variable's first value does not fit its type");
    if (value->kind == BITCODE_VALUE_NUMBER)
        add_to_table(reader, table, value->bits);
    else if (value->kind == BITCODE_VALUE_ZERO || value->kind == BITCODE_VALUE_UNDEFINED)
        table->count += count;
    for (uint32_t i = 0; value->kind == BITCODE_VALUE_DATA && i < MIN(value->count, count); ++i)
        add_to_table(reader, table, module->data.items[value->index + i]);
    for (uint32_t i = 0; value->kind == BITCODE_VALUE_AGGREGATE && i < value->count; ++i)
        flatten(reader, table, module->operands.items[value->index + i], depth + 1);
}

static uint32_t add_table(struct dxil_reader *reader, const struct bitcode_variable *global)
{
    uint32_t object = add_memory(reader, global->type, IR_STORAGE_CONSTANT);
    const struct memory *memory = &VECTOR_LAST(&reader->memories);
    struct table table = {
            .length = variable_of(reader, memory)->length, .letter = layout_of(reader, global->type).letter};

    if (memory->is_words)
        reader_unsupported(reader, "a structure with a first value, such as '%s', is not supported", global->name);
    if (table.length > reader->initialiser_allowance)
        reader_invalid(reader, "the constant tables are out of proportion to the program's size");
    reader->initialiser_allowance -= table.length;
    table.words = ARENA_ARRAY(reader->arena, uint32_t, (size_t)table.length * (memory->granule == 8 ? 2 : 1));
    flatten(reader, &table, global->initialiser, 0);
    variable_of(reader, memory)->data = table.words;
    return object;
}

static bool has_first_value(const struct dxil_reader *reader, const struct bitcode_variable *global)
{
    return global->address_space != DXIL_SPACE_SHARED && global->initialiser != BITCODE_NONE
            && !reader_is_undefined(reader, global->initialiser);
}

static uint32_t global_memory(struct dxil_reader *reader, const struct bitcode_variable *global)
{
    uint32_t *object = &reader->values[global->value].object;

    if (!*object && global->is_constant && has_first_value(reader, global))
        *object = add_table(reader, global);
    else if (!*object)
        *object = add_memory(reader, global->type,
                global->address_space == DXIL_SPACE_SHARED ? IR_STORAGE_SHARED : IR_STORAGE_PRIVATE);
    return *object;
}

/* Other globals are made when they are first used. */
void reader_begin_memory(struct dxil_reader *reader)
{
    const struct bitcode_module *module = reader->module;

    for (uint32_t i = 0; i < module->variables.count; ++i)
    {
        const struct bitcode_variable *global = &module->variables.items[i];
        uint32_t object, table;

        if (global->is_constant || !has_first_value(reader, global))
            continue;
        object = global_memory(reader, global);
        table = module->values.items[global->initialiser].kind == BITCODE_VALUE_ZERO ? 0 : add_table(reader, global);
        fill(reader, &reader->memories.items[object - 1], table ? &reader->memories.items[table - 1] : NULL,
                ir_u32(&reader->builder, 0));
    }
}

static const struct memory *memory_of(struct dxil_reader *reader, const struct parts *pointer)
{
    if (!pointer->object)
        reader_invalid(reader, "a pointer is undefined");
    return &reader->memories.items[pointer->object - 1];
}

/* The values are the pointer that `pointer` is, and the indices. */
static void step_pointer(struct dxil_reader *reader, struct parts *pointer, const uint32_t *values, uint32_t count)
{
    const struct bitcode_module *module = reader->module;
    uint32_t granule = memory_of(reader, pointer)->granule, type = module->values.items[values[0]].type;
    struct ir_builder *b = &reader->builder;
    ir_ref offset = ir_compose(b, IR_I32, pointer->lanes), step;

    for (uint32_t i = 1; i < count; ++i)
    {
        const struct bitcode_type *outer = &module->types.items[type];
        uint32_t member = 0, bytes;

        if (outer->letter == 's')
            member = reader_constant(reader, values[i], "member", outer->part_count);
        else if (i == 1 ? outer->letter != 'p' : outer->letter != 'a' && outer->letter != 'x')
            reader_refuse_type(reader, type);
        bytes = outer->letter == 's' ? layout_of(reader, type).offsets[member]
                                     : layout_of(reader, bitcode_part(module, outer, 0)).size;
        if (bytes % granule)
            reader_unsupported(reader, "a pointer into the middle of a number is not supported");
        step = outer->letter == 's' ? ir_u32(b, 1) : reader_resized(reader, values[i], IR_I32, true);
        offset = ir_binary(b, IR_OP_IADD, offset, ir_binary_integer(b, IR_OP_IMUL, step, bytes / granule));
        type = bitcode_part(module, outer, member);
    }
    pointer->lanes[0] = IR_LANE(offset, 0);
}

struct parts reader_constant_pointer(struct dxil_reader *reader, uint32_t index)
{
    const struct bitcode_module *module = reader->module;
    const struct bitcode_value *chain[CONSTANT_DEPTH_LIMIT], *value = &module->values.items[index];
    struct parts pointer = {.lanes = {IR_LANE(ir_u32(&reader->builder, 0), 0)}, .count = 1};
    unsigned int depth = 0;

    for (; value->kind != BITCODE_VALUE_VARIABLE; value = &module->values.items[module->operands.items[value->index]])
    {
        if (depth == CONSTANT_DEPTH_LIMIT
                || (value->kind != BITCODE_VALUE_CAST && value->kind != BITCODE_VALUE_ADDRESS))
            reader_invalid(reader, "a constant pointer leads to no variable");
        chain[depth++] = value;
    }
    pointer.object = global_memory(reader, &module->variables.items[value->index]);
    while (depth--)
        step_pointer(reader, &pointer, module->operands.items + chain[depth]->index, chain[depth]->count);
    return pointer;
}

/* Where a number is. */
struct place
{
    const struct memory *memory;
    ir_ref index;
    ir_ref shift; /* Of 16 bits within a word, or IR_NONE. */
    bool has_two_words;
};

/* `member` counts numbers from the pointer. */
static struct place find_place(
        struct dxil_reader *reader, const struct parts *pointer, enum ir_scalar scalar, uint32_t member)
{
    unsigned int size = scalar == IR_BOOL ? 4 : ir_bit_width(scalar) / 8;
    struct place place = {.memory = memory_of(reader, pointer)};
    struct ir_builder *b = &reader->builder;

    if (!place.memory->is_words && size != place.memory->granule)
        reader_unsupported(reader, "reaching an array through a pointer to another size is not supported");
    place.index = ir_binary_integer(
            b, IR_OP_IADD, ir_compose(b, IR_I32, pointer->lanes), member * size / place.memory->granule);
    place.has_two_words = place.memory->is_words && size == 8;
    if (place.memory->is_words && size == 2)
        place.shift = ir_binary_integer(b, IR_OP_SHL, ir_binary_integer(b, IR_OP_AND, place.index, 1), 4);
    if (place.memory->is_words && place.memory->granule == 2)
        place.index = ir_binary_integer(b, IR_OP_USHR, place.index, 1);
    return place;
}

static ir_lane load_number(struct dxil_reader *reader, struct place place, enum ir_scalar scalar)
{
    ir_ref value = load_element(reader, place.memory, place.index);
    struct ir_builder *b = &reader->builder;

    if (place.has_two_words)
        value = reader_join_words(reader, scalar, IR_LANE(value, 0),
                IR_LANE(load_element(reader, place.memory, ir_binary_integer(b, IR_OP_IADD, place.index, 1)), 0));
    if (place.shift)
        value = ir_binary(b, IR_OP_USHR, value, place.shift);
    if (ir_bit_width(ir_type_of(b, value)) != ir_bit_width(scalar))
        value = reader_resize(reader, ir_bitcast(b, IR_I32, value), scalar == IR_BOOL ? IR_BOOL : IR_I16, false);
    return IR_LANE(value, 0);
}

static ir_ref atomic(
        struct dxil_reader *reader, struct place place, enum ir_atomic kind, ir_ref value, ir_ref comparand)
{
    struct ir_builder *b = &reader->builder;

    if (variable_of(reader, place.memory)->storage != IR_STORAGE_SHARED || place.has_two_words)
        reader_invalid(reader, "an atomic needs a number in group-shared memory");
    return IR_BUILD(b,
            (.op = IR_OP_ATOMIC_SHARED, .type = ir_type_of(b, value), .index = place.memory->variable, .imm = kind),
            place.index, ir_u32(b, 0), value, comparand);
}

/* In shared memory, another thread may be writing the word's other half. */
static void store_half_word(struct dxil_reader *reader, struct place place, ir_ref value)
{
    struct ir_builder *b = &reader->builder;
    ir_ref kept = ir_unary(b, IR_OP_NOT, ir_binary(b, IR_OP_SHL, ir_u32(b, UINT16_MAX), place.shift));

    value = ir_binary(b, IR_OP_SHL, reader_resize(reader, ir_bitcast(b, IR_I16, value), IR_I32, false), place.shift);
    if (variable_of(reader, place.memory)->storage == IR_STORAGE_SHARED)
    {
        atomic(reader, place, IR_ATOMIC_AND, kept, IR_NONE);
        atomic(reader, place, IR_ATOMIC_OR, value, IR_NONE);
        return;
    }
    kept = ir_binary(b, IR_OP_AND, load_element(reader, place.memory, place.index), kept);
    store_element(reader, place.memory, place.index, ir_binary(b, IR_OP_OR, kept, value));
}

static void store_number(struct dxil_reader *reader, struct place place, ir_ref value)
{
    enum ir_storage storage = variable_of(reader, place.memory)->storage;
    struct ir_builder *b = &reader->builder;

    if (storage == IR_STORAGE_CONSTANT || storage == IR_STORAGE_PAYLOAD)
        reader_invalid(reader, "it stores to memory that can only be read");
    if (ir_scalar_of(ir_type_of(b, value)) == IR_BOOL)
        value = reader_resize(reader, value, IR_I32, false);
    if (place.shift)
    {
        store_half_word(reader, place, value);
        return;
    }
    if (place.has_two_words)
    {
        ir_ref words = ir_bitcast(b, IR_I32, value), high = ir_slice(b, words, 1, 1);

        store_element(reader, place.memory, ir_binary_integer(b, IR_OP_IADD, place.index, 1), high);
        value = ir_slice(b, words, 0, 1);
    }
    store_element(reader, place.memory, place.index, value);
}

static void read_load_or_store(struct dxil_reader *reader, const struct parts *pointer, const uint32_t *values)
{
    bool loads = reader->instruction->code == BITCODE_LOAD;
    uint32_t type = loads ? reader_result_type(reader) : reader->module->values.items[values[1]].type;
    struct parts parts = loads ? (struct parts){0} : reader_parts(reader, values[1]);
    uint8_t scalars[MEMBER_LIMIT];

    if (!layout_of(reader, type).letter)
        reader_refuse_type(reader, type);
    parts.count = reader_part_scalars(reader, type, scalars);
    for (uint32_t i = 0; i < parts.count; ++i)
    {
        struct place place = find_place(reader, pointer, scalars[i], i);

        if (loads)
            parts.lanes[i] = load_number(reader, place, scalars[i]);
        else
            store_number(reader, place, ir_compose(&reader->builder, scalars[i], &parts.lanes[i]));
    }
    if (loads)
        reader_define(reader, reader->instruction->value, &parts);
}

static void read_atomic(struct dxil_reader *reader, const struct parts *pointer, const uint32_t *values)
{
    static const uint8_t kinds[BITCODE_ATOMIC_COUNT] = {IR_ATOMIC_EXCHANGE, IR_ATOMIC_ADD, IR_ATOMIC_ADD, IR_ATOMIC_AND,
            IR_ATOMIC_COUNT, IR_ATOMIC_OR, IR_ATOMIC_XOR, IR_ATOMIC_IMAX, IR_ATOMIC_IMIN, IR_ATOMIC_UMAX,
            IR_ATOMIC_UMIN};
    const struct bitcode_instruction *instruction = reader->instruction;
    char letter = reader_result_letter(reader);
    struct ir_builder *b = &reader->builder;
    ir_ref value, comparand, old;
    struct place place;

    if ((letter != 'i' && letter != 'l') || kinds[instruction->detail] == IR_ATOMIC_COUNT)
        reader_refuse_type(reader, reader_result_type(reader));
    for (uint32_t i = 1; i < instruction->value_count; ++i)
        reader_expect_letter(reader, values[i], letter);
    place = find_place(reader, pointer, reader->scalars[(int)letter], 0);
    value = reader_number(reader, values[instruction->value_count - 1]);
    if (instruction->code == BITCODE_ATOMIC)
    {
        if (instruction->detail == BITCODE_ATOMIC_SUB)
            value = ir_unary(b, IR_OP_INEG, value);
        reader_give(reader, atomic(reader, place, kinds[instruction->detail], value, IR_NONE));
        return;
    }
    comparand = reader_number(reader, values[1]);
    old = atomic(reader, place, IR_ATOMIC_COMPARE_EXCHANGE, value, comparand);
    reader_give_members(
            reader, (const ir_lane[]){IR_LANE(old, 0), IR_LANE(ir_binary(b, IR_OP_IEQ, old, comparand), 0)}, 2);
}

static uint32_t result_pointee(const struct dxil_reader *reader)
{
    return bitcode_part(reader->module, &reader->module->types.items[reader_result_type(reader)], 0);
}

static void give_pointer(struct dxil_reader *reader, uint32_t object)
{
    reader_define(reader, reader->instruction->value,
            &(struct parts){.lanes = {IR_LANE(ir_u32(&reader->builder, 0), 0)}, .count = 1, .object = object});
}

void dxil_read_memory_instruction(struct dxil_reader *reader)
{
    const struct bitcode_instruction *instruction = reader->instruction;
    const uint32_t *values = bitcode_values(reader->module, instruction);
    struct parts pointer;

    if (instruction->code == BITCODE_ALLOCATE)
    {
        reader_constant(reader, values[0], "count", 2);
        give_pointer(reader, add_memory(reader, result_pointee(reader), IR_STORAGE_PRIVATE));
        return;
    }

    reader_expect_letter(reader, values[0], 'p');
    pointer = reader_parts(reader, values[0]);
    if (instruction->code == BITCODE_ADDRESS)
    {
        step_pointer(reader, &pointer, values, instruction->value_count);
        reader_define(reader, instruction->value, &pointer);
    }
    else if (instruction->code == BITCODE_LOAD || instruction->code == BITCODE_STORE)
    {
        read_load_or_store(reader, &pointer, values);
    }
    else
    {
        read_atomic(reader, &pointer, values);
    }
}

void dxil_read_payload(struct dxil_reader *reader, unsigned int detail UNUSED)
{
    if (!reader->payload)
        reader->payload = add_memory(reader, result_pointee(reader), IR_STORAGE_PAYLOAD);
    give_pointer(reader, reader->payload);
}

/* Copies a payload that is not a whole shared variable into one. The first thread's counts. */
static uint32_t share_payload(struct dxil_reader *reader, struct place source, uint32_t length)
{
    const struct ir_instr barrier = {.op = IR_OP_BARRIER, .imm = IR_BARRIER_THREADS | IR_BARRIER_SHARED};
    struct ir_variable variable = {.storage = IR_STORAGE_SHARED, .type = IR_I32, .length = length, .stride = 4};
    struct memory shared = {.variable = ir_add_variable(reader->program, &variable)};
    struct ir_builder *b = &reader->builder;

    if (variable_of(reader, source.memory)->storage == IR_STORAGE_SHARED)
        ir_build(b, &barrier, NULL, 0);
    ir_if(b, ir_binary_integer(b, IR_OP_IEQ, ir_load_builtin(b, IR_BUILTIN_INDEX_IN_GROUP), 0), 0);
    fill(reader, &shared, source.memory, source.index);
    ir_end(b);
    ir_build(b, &barrier, NULL, 0);
    return shared.variable;
}

void dxil_read_dispatch_mesh(struct dxil_reader *reader, unsigned int op)
{
    const struct bitcode_module *module = reader->module;
    struct type_layout layout =
            layout_of(reader, bitcode_part(module, bitcode_type_of(module, reader->arguments[3]), 0));
    struct parts pointer = reader_parts(reader, reader->arguments[3]);
    struct place place = find_place(reader, &pointer, IR_I32, 0);
    const struct ir_variable *variable = variable_of(reader, place.memory);
    struct ir_instr head = {.op = op, .index = place.memory->variable};
    uint32_t length = (layout.size + 3) / 4;
    ir_ref counts[3];

    if (length != variable->length && layout.alignment < 4)
        reader_unsupported(reader, "a payload of only 16-bit members must be a variable of its own");
    if (variable->storage != IR_STORAGE_SHARED || length != variable->length)
        head.index = share_payload(reader, place, length);
    for (unsigned int i = 0; i < ARRAY_SIZE(counts); ++i)
        counts[i] = reader_argument(reader, i);
    ir_build(&reader->builder, &head, counts, ARRAY_SIZE(counts));
}

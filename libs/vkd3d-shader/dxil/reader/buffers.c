/* Handles, and the operations on buffers of every kind. */

#include "dxil/reader/reader.h"

/* The index is a register, and the flag for non-uniformity follows it. */
static void give_bound_handle(struct dxil_reader *reader, uint32_t resource_index, unsigned int index_argument)
{
    const struct ir_resource *resource = &reader->program->resources.items[resource_index];
    struct parts handle = {.count = 1, .object = HANDLE_OF_FIRST_RESOURCE + resource_index};
    struct ir_builder *b = &reader->builder;
    ir_ref index = resource->count == 1
            ? ir_u32(b, 0)
            : ir_binary_integer(b, IR_OP_IADD, reader_argument(reader, index_argument), -resource->first_register);

    handle.lanes[0] = IR_LANE(index, 0);
    handle.is_non_uniform = reader_constant(reader, reader->arguments[index_argument + 1], "non-uniformity", 2);
    reader_define(reader, reader->instruction->value, &handle);
}

void dxil_read_range_handle(struct dxil_reader *reader, unsigned int detail UNUSED)
{
    uint32_t class = reader_constant(reader, reader->arguments[0], "class", DXIL_CLASS_COUNT);
    uint32_t id = reader_constant(reader, reader->arguments[1], "range", reader->ranges[class].count);

    give_bound_handle(reader, reader->ranges[class].first + id, 2);
}

static void take_constant_words(struct dxil_reader *reader, unsigned int argument, uint32_t *words, unsigned int count)
{
    const struct bitcode_module *module = reader->module;
    const struct bitcode_value *value = &module->values.items[reader->arguments[argument]];

    if (value->kind != BITCODE_VALUE_AGGREGATE && value->kind != BITCODE_VALUE_ZERO)
        reader_invalid(reader, "the description in '%s' must be a constant", reader->operation->class_name);
    for (unsigned int i = 0; i < count; ++i)
        words[i] = value->kind == BITCODE_VALUE_ZERO
                ? 0
                : module->values.items[module->operands.items[value->index + i]].bits;
}

struct binding_key
{
    uint32_t class, space, first_register;
};

static void index_bindings(struct dxil_reader *reader)
{
    struct binding_key *keys = ARENA_ARRAY(reader->arena, struct binding_key, reader->program->resources.count);

    for (uint32_t class = 0; class < DXIL_CLASS_COUNT; ++class)
    {
        for (uint32_t i = reader->ranges[class].first; i - reader->ranges[class].first < reader->ranges[class].count;
                ++i)
        {
            const struct ir_resource *resource = &reader->program->resources.items[i];

            keys[i] = (struct binding_key){class, resource->space, resource->first_register};
            hash_map_insert(&reader->bindings, &keys[i], sizeof(*keys))->number = i;
        }
    }
}

void dxil_read_binding_handle(struct dxil_reader *reader, unsigned int detail UNUSED)
{
    const struct hash_entry *entry;
    struct binding_key key;
    uint32_t words[4];

    if (!reader->bindings.count)
        index_bindings(reader);
    take_constant_words(reader, 0, words, ARRAY_SIZE(words));
    key = (struct binding_key){words[3], words[2], words[0]};
    if (!(entry = hash_map_find(&reader->bindings, &key, sizeof(key))))
        reader_invalid(reader, "no resource is declared at register %u of space %u", key.first_register, key.space);
    give_bound_handle(reader, entry->number, 1);
}

void dxil_read_heap_handle(struct dxil_reader *reader, unsigned int detail UNUSED)
{
    struct parts handle = {
            .lanes = {reader_lane(reader, reader->arguments[0])},
            .count = 1,
            .object = HANDLE_OF_RESOURCE_HEAP + reader_constant(reader, reader->arguments[1], "heap", 2),
            .is_non_uniform = reader_constant(reader, reader->arguments[2], "non-uniformity", 2),
    };

    reader_define(reader, reader->instruction->value, &handle);
}

void dxil_read_annotation(struct dxil_reader *reader, unsigned int detail UNUSED)
{
    struct parts handle = reader_parts(reader, reader->arguments[0]);
    uint32_t words[2];

    if (handle.object == HANDLE_OF_RESOURCE_HEAP || handle.object == HANDLE_OF_SAMPLER_HEAP)
    {
        take_constant_words(reader, 1, words, ARRAY_SIZE(words));
        handle.object =
                HANDLE_OF_FIRST_RESOURCE + reader_heap_resource(reader, handle.object == HANDLE_OF_SAMPLER_HEAP, words);
    }
    reader_define(reader, reader->instruction->value, &handle);
}

ir_ref reader_descriptor(struct dxil_reader *reader, unsigned int index)
{
    struct parts handle = reader_parts(reader, reader->arguments[index]);
    struct ir_builder *b = &reader->builder;

    if (handle.object < HANDLE_OF_FIRST_RESOURCE)
        reader_invalid(reader, "'%s' takes a handle that is undefined or not annotated", reader->operation->class_name);
    return ir_descriptor(
            b, handle.object - HANDLE_OF_FIRST_RESOURCE, ir_compose(b, IR_I32, handle.lanes), handle.is_non_uniform);
}

static unsigned int result_size(const struct dxil_reader *reader)
{
    return ir_bit_width(reader->scalars[(int)reader_result_letter(reader)]) / 8;
}

static ir_ref load_row(struct dxil_reader *reader, ir_ref row, unsigned int live)
{
    return IR_BUILD(&reader->builder, (.op = IR_OP_LOAD_CONSTANT, .type = IR_VECTOR(IR_F32, 4), .live = live),
            reader_descriptor(reader, 0), row);
}

/* A member of a row, whose size is in bytes. */
static ir_lane row_member(struct dxil_reader *reader, ir_ref row, unsigned int size, unsigned int index)
{
    ir_lane word = IR_LANE(row, index * size / 4);
    struct ir_builder *b = &reader->builder;
    ir_ref half;

    if (size == 8)
        return IR_LANE(
                reader_join_words(reader, reader->scalars[(int)reader_result_letter(reader)], word, word + 1), 0);
    /* Windows drivers take a min16float from the low half of its word. */
    if (size == 4 && reader_result_letter(reader) == 'h')
        return IR_LANE(ir_unary(b, IR_OP_F16TOF32, ir_compose(b, IR_I32, &word)), 0);
    if (size != 2)
        return word;
    half = ir_binary_integer(b, IR_OP_USHR, ir_compose(b, IR_I32, &word), index % 2 * 16);
    return IR_LANE(reader_resize(reader, half, IR_I16, false), 0);
}

void dxil_read_constant_row(struct dxil_reader *reader, unsigned int detail UNUSED)
{
    unsigned int size = result_size(reader), count = 16 / size, live = 0;
    uint32_t used = reader_used_members(reader) & ((1u << count) - 1);
    ir_lane lanes[MEMBER_LIMIT] = {0};
    ir_ref row;

    for (uint32_t left = used; left;)
        live |= (size == 8 ? 3u : 1u) << (take_lowest_bit(&left) * size / 4);
    row = load_row(reader, reader_argument(reader, 1), live);
    while (used)
    {
        unsigned int index = take_lowest_bit(&used);

        lanes[index] = row_member(reader, row, size, index);
    }
    reader_give_members(reader, lanes, count);
}

void dxil_read_constant(struct dxil_reader *reader, unsigned int detail UNUSED)
{
    enum ir_scalar scalar = reader->scalars[(int)reader_result_letter(reader)];
    ir_ref offset = reader_argument(reader, 1), row, within, value = IR_NONE;
    struct ir_builder *b = &reader->builder;
    unsigned int size = result_size(reader);

    row = load_row(reader, ir_binary_integer(b, IR_OP_USHR, offset, 4), 0);
    within = ir_binary_integer(b, IR_OP_AND, offset, 16 - size);
    for (unsigned int i = 0; i < 16 / size; ++i)
    {
        ir_lane lane = row_member(reader, row, size, i);
        ir_ref member = ir_compose(b, scalar, &lane);

        value = i ? ir_select(b, ir_binary_integer(b, IR_OP_IEQ, within, (uint64_t)i * size), member, value) : member;
    }
    reader_give(reader, value);
}

void reader_give_read(struct dxil_reader *reader, ir_lane *lanes, ir_ref read)
{
    if (reader_status_flag(reader))
        lanes[STATUS_MEMBER] = IR_LANE(IR_BUILD(&reader->builder, (.op = IR_OP_STATUS, .type = IR_I32), read), 0);
    reader_give_members(reader, lanes, STATUS_MEMBER + 1);
}

/* Fills in the element and the byte offset, after the descriptor. */
static void read_address(struct dxil_reader *reader, unsigned int first, ir_ref *operands)
{
    bool is_structured = ir_resource_of(reader->program, operands[0])->layout == IR_LAYOUT_STRUCTURED;

    operands[1] = is_structured ? reader_argument(reader, first) : IR_NONE;
    operands[2] = reader_is_undefined(reader, reader->arguments[first + is_structured])
            ? ir_u32(&reader->builder, 0)
            : reader_argument(reader, first + is_structured);
}

static bool is_typed(const struct dxil_reader *reader, ir_ref descriptor)
{
    return ir_resource_of(reader->program, descriptor)->layout == IR_LAYOUT_TYPED;
}

void dxil_read_buffer_load(struct dxil_reader *reader, unsigned int detail UNUSED)
{
    enum ir_scalar scalar = reader->scalars[(int)reader_result_letter(reader)];
    unsigned int size = result_size(reader), used = reader_used_members(reader) & 0xf;
    unsigned int parts = size == 8 ? 2 : 1, count = (highest_bit(used | 1) + 1) * parts;
    struct ir_instr head = {
            .op = IR_OP_LOAD_BUFFER, .flags = reader_status_flag(reader), .live = parts == 1 ? used : 0};
    ir_ref operands[3] = {reader_descriptor(reader, 0)}, loads[2] = {0};
    ir_lane lanes[STATUS_MEMBER + 1] = {0};

    if (is_typed(reader, operands[0]))
    {
        dxil_read_image(reader, DXIL_OP_LOAD_BUFFER);
        return;
    }

    /* Four values of 64 bits take two loads. */
    read_address(reader, 1, operands);
    for (unsigned int i = 0; 4 * i < count; ++i)
    {
        if (i)
            operands[2] = ir_binary_integer(&reader->builder, IR_OP_IADD, operands[2], 16);
        head.type = IR_VECTOR(size == 2 ? IR_I16 : IR_I32, MIN(count - 4 * i, 4));
        loads[i] = ir_build(&reader->builder, &head, operands, ARRAY_SIZE(operands));
    }
    for (unsigned int i = 0; i < count / parts; ++i)
    {
        lanes[i] = IR_LANE(loads[i * parts / 4], i * parts % 4);
        if (parts == 2)
            lanes[i] = IR_LANE(reader_join_words(reader, scalar, lanes[i], lanes[i] + 1), 0);
    }
    reader_give_read(reader, lanes, loads[0]);
}

void dxil_read_buffer_store(struct dxil_reader *reader, unsigned int detail UNUSED)
{
    unsigned int size = ir_bit_width(reader->scalars[(int)reader_letter(reader, reader->arguments[3])]) / 8;
    uint32_t mask = reader_constant(reader, reader->arguments[7], "mask", 16), most = size == 8 ? 2 : 4;
    ir_ref operands[4] = {reader_descriptor(reader, 0)}, start;
    struct ir_builder *b = &reader->builder;

    if (is_typed(reader, operands[0]))
    {
        dxil_read_texel_store(reader, DXIL_OP_STORE_BUFFER);
        return;
    }

    read_address(reader, 1, operands);
    for (start = operands[2]; mask;)
    {
        unsigned int first = lowest_bit(mask), count = MIN(lowest_bit(~(mask >> first)), most);

        operands[2] = ir_binary_integer(b, IR_OP_IADD, start, (uint64_t)first * size);
        operands[3] = ir_bitcast(b, size == 2 ? IR_I16 : IR_I32, reader_argument_vector(reader, 3 + first, count));
        ir_build(b, &(struct ir_instr){.op = IR_OP_STORE_BUFFER}, operands, ARRAY_SIZE(operands));
        mask &= ~(((1u << count) - 1) << first);
    }
}

/* A heap's texture of 64 bits has the annotation of one of 32, so its atomics get a resource of their own. */
static ir_ref wide_descriptor(struct dxil_reader *reader, ir_ref descriptor)
{
    struct ir_instr narrow = *ir_at(reader->builder.code, descriptor);
    struct ir_resource twin = reader->program->resources.items[narrow.index];
    struct hash_entry *entry;

    if (!(twin.flags & IR_RESOURCE_HEAP) || twin.layout != IR_LAYOUT_TYPED)
        return descriptor;
    if (!(entry = hash_map_insert(&reader->heap_resources, &narrow.index, sizeof(narrow.index)))->number)
    {
        entry->key = arena_copy(reader->arena, &narrow.index, sizeof(narrow.index));
        entry->number = ir_add_resource(reader->program, &twin) + 1;
    }
    return ir_descriptor(&reader->builder, entry->number - 1, narrow.src[0], narrow.flags & IR_NON_UNIFORM);
}

/* The IR lists its atomics in DXIL's order. */
void dxil_read_atomic(struct dxil_reader *reader, unsigned int compares)
{
    struct ir_instr head = {
            .op = IR_OP_ATOMIC_BUFFER,
            .type = reader->scalars[(int)reader_result_letter(reader)],
            .imm = compares ? IR_ATOMIC_COMPARE_EXCHANGE
                            : reader_constant(reader, reader->arguments[1], "operation", DXIL_ATOMIC_COUNT),
    };
    ir_ref descriptor = reader_descriptor(reader, 0);
    ir_ref operands[5] = {head.type == IR_I64 ? wide_descriptor(reader, descriptor) : descriptor};
    struct ir_resource *resource = ir_resource_of(reader->program, operands[0]);
    unsigned int first = compares ? 1 : 2, count = 3;

    if (resource->layout == IR_LAYOUT_TYPED)
    {
        head.op = IR_OP_ATOMIC_TEXEL;
        operands[1] = reader_argument_vector(reader, first, reader_coordinate_count(resource, 3));
        count = 2;
        /* The declaration gives a texel of 64 bits as two words. */
        if (head.type == IR_I64 && !resource->component_type)
            resource->component_type = VKD3D_SHADER_COMPONENT_UINT64;
    }
    else
    {
        read_address(reader, first, operands);
    }
    operands[count++] = reader_argument(reader, 5);
    operands[count++] = compares ? reader_argument(reader, 4) : IR_NONE;
    reader_give(reader, ir_build(&reader->builder, &head, operands, count));
}

void dxil_read_counter(struct dxil_reader *reader, unsigned int detail UNUSED)
{
    bool goes_up = reader_constant(reader, reader->arguments[1], "step", UINT8_MAX + 1) <= INT8_MAX;

    reader_give(reader,
            IR_BUILD(&reader->builder,
                    (.op = goes_up ? IR_OP_COUNTER_INCREMENT : IR_OP_COUNTER_DECREMENT, .type = IR_I32),
                    reader_descriptor(reader, 0)));
}

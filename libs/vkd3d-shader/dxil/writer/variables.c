/* Private arrays, constant tables, group-shared memory and payloads. Each is an array of one scalar type. */
#include "dxil/writer/writer.h"

#define SHARED_LIMIT 32768
#define MESH_SHARED_LIMIT 28672

#define MODEL_WITH_64_BIT_ATOMICS 6

static const struct ir_variable *variable_at(const struct dxil_writer *w, uint32_t index)
{
    return &w->program->variables.items[index];
}

/* A row of zeros follows the table, for the indices outside it. */
static dxil_value_ref table_contents(
        struct dxil_writer *w, const struct ir_variable *variable, struct dxil_array *array)
{
    uint32_t count = array->length;
    dxil_value_ref *parts;

    array->length += ir_width(variable->type);
    parts = ARENA_ARRAY(w->arena, dxil_value_ref, array->length);
    for (uint32_t i = 0; i < array->length; ++i)
    {
        uint64_t bits = 0;

        if (i < count && dxil_bits(w, array->unit) == 64)
            bits = variable->data[2 * i] | (uint64_t)variable->data[2 * i + 1] << 32;
        else if (i < count)
            bits = variable->data[i];
        parts[i] = dxil_number(&w->b, array->unit, bits);
    }
    return dxil_aggregate(&w->b, dxil_array_type(&w->b, array->unit, array->length), parts, array->length);
}

static dxil_type_ref whole_type(struct dxil_builder *b, const struct dxil_array *array)
{
    dxil_type_ref type = dxil_array_type(b, array->unit, array->length);

    return array->is_in_structure ? dxil_struct_type(b, "struct.Payload", &type, 1) : type;
}

static void add_global(struct dxil_writer *w, uint32_t index)
{
    const struct ir_variable *variable = variable_at(w, index);
    struct dxil_array *array = &w->arrays[index];
    struct dxil_global global = {.alignment = dxil_bits(w, array->unit) / 8};

    if (variable->storage == IR_STORAGE_CONSTANT)
    {
        global.name = arena_printf(w->arena, "table%u", index);
        global.initialiser = table_contents(w, variable, array);
        global.is_constant = global.is_internal = true;
    }
    else
    {
        global.name = arena_printf(w->arena, "shared%u", index);
        global.address_space = DXIL_SPACE_SHARED;
        w->shared_size += array->length * global.alignment;
    }
    global.type = whole_type(&w->b, array);
    array->pointer = dxil_add_global(&w->b, &global);
}

static bool is_payload(const struct dxil_writer *w, uint32_t index, uint32_t dispatched)
{
    return index == dispatched || variable_at(w, index)->storage == IR_STORAGE_PAYLOAD;
}

void dxil_plan_variables(struct dxil_writer *w)
{
    uint32_t limit = w->kind == DXIL_MESH ? MESH_SHARED_LIMIT : SHARED_LIMIT, dispatched = UINT32_MAX;

    for (ir_ref ref = 1; w->kind == DXIL_AMPLIFICATION && ref < w->code->instrs.count; ++ref)
        dispatched = ir_at(w->code, ref)->op == IR_OP_DISPATCH_MESH ? ir_at(w->code, ref)->index : dispatched;

    /* A mesh shader reads its payload as words, and the two stages must agree on its size. */
    w->payload_size = align_up(w->program->payload_size, sizeof(uint32_t));
    w->arrays = ARENA_ARRAY(w->arena, struct dxil_array, w->program->variables.count);
    for (uint32_t i = 0; i < w->program->variables.count; ++i)
    {
        const struct ir_variable *variable = variable_at(w, i);
        struct dxil_array *array = &w->arrays[i];

        if (!variable->usage)
            continue;
        array->unit = ir_scalar_of(variable->type) == IR_BOOL ? DXIL_I32 : dxil_scalar_type(variable->type);
        array->length = MAX(variable->length, 1) * ir_width(variable->type);
        if ((array->is_in_structure = is_payload(w, i, dispatched)))
            w->payload_size = MAX(w->payload_size, array->length * dxil_bits(w, array->unit) / 8);
        if (variable->storage == IR_STORAGE_CONSTANT || variable->storage == IR_STORAGE_SHARED)
            add_global(w, i);
        if (w->shared_size > limit)
            shader_invalid(
                    w->context, "the shader's groupshared variables take more than the limit of %u bytes", limit);
    }
}

void dxil_allocate_variables(struct dxil_writer *w)
{
    for (uint32_t i = 0; i < w->program->variables.count; ++i)
    {
        struct dxil_array *array = &w->arrays[i];

        if (variable_at(w, i)->usage && variable_at(w, i)->storage == IR_STORAGE_PRIVATE)
            array->pointer = dxil_allocate(&w->b, whole_type(&w->b, array));
        else if (variable_at(w, i)->usage && variable_at(w, i)->storage == IR_STORAGE_PAYLOAD)
            array->pointer = dxil_do(w, DXIL_OP_GET_PAYLOAD,
                    dxil_pointer_type(&w->b, whole_type(&w->b, array), DXIL_SPACE_PRIVATE), NULL, 0);
    }
}

/* Returns 0 for a constant index outside the array, which the validator would refuse. */
static dxil_value_ref address_of(struct dxil_writer *w, const struct dxil_array *array, dxil_value_ref index)
{
    struct dxil_builder *b = &w->b;
    dxil_value_ref parts[] = {array->pointer, dxil_i32(b, 0), dxil_i32(b, 0), 0};
    size_t count = 3 + array->is_in_structure;
    uint64_t known;
    bool is_known;

    parts[count - 1] = index;
    is_known = dxil_is_number(b, index, &known);
    /* vkd3d cannot read a constant address among the module's constants, so this is always an instruction. */
    return is_known && known >= array->length ? 0 : dxil_element_pointer(b, is_known, parts, count);
}

static dxil_value_ref load_unit(struct dxil_writer *w, const struct dxil_array *array, dxil_value_ref index)
{
    dxil_value_ref pointer = address_of(w, array, index);

    return pointer ? dxil_load(&w->b, pointer) : dxil_zero(&w->b, array->unit);
}

static void store_unit(
        struct dxil_writer *w, const struct dxil_array *array, dxil_value_ref index, dxil_value_ref value)
{
    dxil_value_ref pointer = address_of(w, array, index);

    if (pointer)
        dxil_store(&w->b, pointer, value);
}

static void access_element(struct dxil_writer *w, const struct ir_instr *instr)
{
    const struct ir_variable *variable = variable_at(w, instr->index);
    const struct dxil_array *array = &w->arrays[instr->index];
    struct dxil_builder *b = &w->b;
    dxil_value_ref index = instr->src[0] ? dxil_scalar(w, instr->src[0], 0) : dxil_i32(b, 0);
    unsigned int next = 0;
    uint64_t known;

    if (dxil_is_number(b, index, &known))
        index = dxil_i32(b, MIN(known, MAX(variable->length, 1)));
    else if (variable->storage == IR_STORAGE_CONSTANT)
        index = DXIL_DO(w, UMIN, DXIL_I32, index, dxil_i32(b, variable->length));
    index = dxil_with_constant(w, BITCODE_MUL, index, ir_width(variable->type));

    for (uint32_t mask = instr->type ? instr->live : instr->imm; mask;)
    {
        unsigned int component = take_lowest_bit(&mask);
        dxil_value_ref at = dxil_add_offset(w, index, component);

        if (!instr->type)
            store_unit(w, array, at, dxil_resize(w, dxil_scalar(w, instr->src[1], next++), array->unit, false));
        else if (ir_scalar_of(instr->type) == IR_BOOL)
            dxil_result(w)[component] =
                    dxil_compare(b, BITCODE_INTEGER_NE, load_unit(w, array, at), dxil_i32(b, 0), false);
        else
            dxil_result(w)[component] = load_unit(w, array, at);
    }
}

/* From an address in bytes. */
static dxil_value_ref find_index(struct dxil_writer *w, const struct ir_instr *instr)
{
    uint32_t size = dxil_bits(w, w->arrays[instr->index].unit) / 8, stride = variable_at(w, instr->index)->stride;
    dxil_value_ref offset = dxil_with_constant(w, BITCODE_LSHR, dxil_scalar(w, instr->src[1], 0), lowest_bit(size));
    dxil_value_ref element;
    uint64_t known;

    if (!instr->src[0])
        return offset;
    element = dxil_with_constant(w, BITCODE_MUL, dxil_scalar(w, instr->src[0], 0), stride / size);
    if (dxil_is_number(&w->b, offset, &known))
        return dxil_add_offset(w, element, known);
    return dxil_binary(&w->b, BITCODE_ADD, element, offset, false);
}

static void access_bytes(struct dxil_writer *w, const struct ir_instr *instr)
{
    const struct dxil_array *array = &w->arrays[instr->index];
    dxil_value_ref first = find_index(w, instr);

    for (uint32_t mask = instr->type ? instr->live : ir_full_mask(ir_at(w->code, instr->src[2])->type); mask;)
    {
        unsigned int component = take_lowest_bit(&mask);
        dxil_value_ref index = dxil_add_offset(w, first, component);

        if (instr->type)
            dxil_result(w)[component] = load_unit(w, array, index);
        else
            store_unit(w, array, index, dxil_scalar(w, instr->src[2], component));
    }
}

static void write_atomic(struct dxil_writer *w, const struct ir_instr *instr)
{
    static const uint8_t operations[IR_ATOMIC_COUNT] = {
            [IR_ATOMIC_ADD] = BITCODE_ATOMIC_ADD,
            [IR_ATOMIC_AND] = BITCODE_ATOMIC_AND,
            [IR_ATOMIC_OR] = BITCODE_ATOMIC_OR,
            [IR_ATOMIC_XOR] = BITCODE_ATOMIC_XOR,
            [IR_ATOMIC_IMIN] = BITCODE_ATOMIC_MIN,
            [IR_ATOMIC_IMAX] = BITCODE_ATOMIC_MAX,
            [IR_ATOMIC_UMIN] = BITCODE_ATOMIC_UMIN,
            [IR_ATOMIC_UMAX] = BITCODE_ATOMIC_UMAX,
            [IR_ATOMIC_EXCHANGE] = BITCODE_ATOMIC_EXCHANGE,
    };
    const struct dxil_array *array = &w->arrays[instr->index];
    dxil_value_ref value = dxil_scalar(w, instr->src[2], 0), pointer;
    struct dxil_builder *b = &w->b;

    if (array->unit == DXIL_I64)
        dxil_require_model(w, MODEL_WITH_64_BIT_ATOMICS, "a 64-bit atomic operation");
    if (!(pointer = address_of(w, array, find_index(w, instr))))
        return;

    if (instr->imm == IR_ATOMIC_COMPARE_EXCHANGE)
        value = dxil_compare_exchange(b, pointer, dxil_scalar(w, instr->src[3], 0), value);
    else
        value = dxil_atomic(b, operations[instr->imm], pointer, value);
    dxil_needs(w, value, array->unit == DXIL_I64 ? DXIL_FLAG_ATOMIC64_SHARED : 0);
    dxil_result(w)[0] = instr->imm == IR_ATOMIC_COMPARE_EXCHANGE ? dxil_extract(b, value, 0) : value;
}

void dxil_write_variable_access(struct dxil_writer *w, const struct ir_instr *instr)
{
    if (instr->op == IR_OP_ATOMIC_SHARED)
        write_atomic(w, instr);
    else if (instr->op == IR_OP_LOAD_SHARED || instr->op == IR_OP_STORE_SHARED)
        access_bytes(w, instr);
    else
        access_element(w, instr);
}

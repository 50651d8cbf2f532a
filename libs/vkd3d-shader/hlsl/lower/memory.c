/* Reads and writes the places that are in memory. A value is first laid out as the cells that it covers, so that
 * neighbouring cells move together whatever field they belong to. A cell is a word, or a 16-bit value in packed memory.
 * A 64-bit value is two, except in shared memory that is made of such values. */

#include "hlsl/lower/place.h"
#include "hlsl/lower/uniforms.h"

#define WORD_SIZE 4
#define HALF_SIZE 2
#define WORDS_IN_ROW 4

struct transfer
{
    const struct place *place;
    enum layout_rules rules;
    struct component *components;
    /* One for every "step" bytes. Where a cell starts, "binding" is its size, and its lane is read or to be written. */
    struct component *cells;
    uint32_t start, size, step;
    enum ir_scalar shared_scalar; /* What group-shared memory or a payload is made of; IR_VOID elsewhere. */
};

/* The offsets are those of the components, in bytes from the transfer's start. */
typedef void leaf_function(struct lowering *l, struct transfer *transfer, const struct hlsl_type *leaf,
        struct component *components, const uint32_t *offsets);

struct transfer_walk
{
    struct transfer *transfer;
    leaf_function *function;
};

static struct component *cell_at(const struct transfer *transfer, uint32_t offset)
{
    return &transfer->cells[offset / transfer->step];
}

static void visit_leaf(
        struct lowering *l, void *state, const struct hlsl_type *leaf, uint32_t component, uint32_t offset)
{
    const struct transfer_walk *walk = state;
    struct transfer *transfer = walk->transfer;
    const struct place *place = transfer->place;
    uint32_t offsets[ARRAY_SIZE(place->component_offsets)];

    if (!hlsl_is_numeric(leaf))
        return;
    for (unsigned int i = 0; i < leaf->component_count; ++i)
    {
        uint32_t inner =
                leaf == place->type ? place->component_offsets[i] : layout_component_offset(transfer->rules, leaf, i);

        offsets[i] = offset + inner - transfer->start;
    }
    walk->function(l, transfer, leaf, transfer->components + component, offsets);
}

static void for_each_leaf(struct lowering *l, struct transfer *transfer, leaf_function *function)
{
    const struct place *place = transfer->place;
    struct transfer_walk walk = {transfer, function};

    walk_leaves(l, &(struct leaf_walk){transfer->rules, visit_leaf, &walk}, place->type, 0, place->offset);
}

static void claim_cells(struct lowering *l UNUSED, struct transfer *transfer, const struct hlsl_type *leaf,
        struct component *components UNUSED, const uint32_t *offsets)
{
    unsigned int size = layout_scalar_size(transfer->rules, leaf->base);
    unsigned int cell_size = MAX(MIN(size, WORD_SIZE), transfer->step);

    for (unsigned int i = 0; i < leaf->component_count; ++i)
    {
        for (unsigned int byte = 0; byte < size; byte += cell_size)
            cell_at(transfer, offsets[i] + byte)->binding = cell_size;
    }
}

static ir_lane decode_scalar(struct lowering *l, const struct transfer *transfer, enum hlsl_base base, uint32_t offset)
{
    unsigned int size = layout_scalar_size(transfer->rules, base);
    const struct component *cell = cell_at(transfer, offset);

    if (size > MAX(transfer->step, WORD_SIZE))
        return IR_LANE(ir_bitcast(&l->builder, scalar_of_base(base),
                               gather_strided(l, IR_I32, cell, 2, WORD_SIZE / transfer->step)),
                0);
    /* Half of a constant buffer's word. */
    if (size < transfer->step)
        return IR_LANE(ir_bitcast(&l->builder, IR_I16, gather(l, IR_I32, cell, 1)), offset % WORD_SIZE / HALF_SIZE);
    return cell->lane;
}

static void decode_cells(struct lowering *l, struct transfer *transfer, const struct hlsl_type *leaf,
        struct component *components, const uint32_t *offsets)
{
    enum hlsl_base stored = layout_stored_base(transfer->rules, leaf->base);

    for (unsigned int i = 0; i < leaf->component_count; ++i)
        components[i].lane = decode_scalar(l, transfer, stored, offsets[i]);
    for (unsigned int i = 0; stored != leaf->base && i < leaf->component_count; i += leaf->columns)
        scatter_strided(components + i,
                convert_vector(l, gather(l, scalar_of_base(stored), components + i, leaf->columns), stored, leaf->base),
                leaf->columns, 1);
}

static void encode_cells(struct lowering *l, struct transfer *transfer, const struct hlsl_type *leaf,
        struct component *components, const uint32_t *offsets)
{
    enum hlsl_base stored = layout_stored_base(transfer->rules, leaf->base);
    const struct component *values = components;

    if (stored != leaf->base)
        values = cast_components(l, components, leaf, hlsl_type_with_base(leaf, stored));
    for (unsigned int i = 0; i < leaf->component_count; ++i)
    {
        if (hlsl_base_bits(stored) == 64 && transfer->shared_scalar != IR_I64)
            scatter_strided(cell_at(transfer, offsets[i]),
                    ir_bitcast(&l->builder, IR_I32, gather(l, scalar_of_base(stored), values + i, 1)), 2,
                    WORD_SIZE / transfer->step);
        else
            cell_at(transfer, offsets[i])->lane = values[i].lane;
    }
}

static struct transfer begin_transfer(struct lowering *l, const struct place *place, const struct component *components)
{
    struct transfer transfer = {place, place_rules(place), (struct component *)components, NULL, place->offset, 0,
            WORD_SIZE, place->kind == PLACE_SHARED ? l->program->variables.items[place->variable].type : IR_VOID};

    if (!hlsl_is_numeric(place->type))
        transfer.size = layout_size(&l->layouts, transfer.rules, place->type);
    for (unsigned int i = 0; hlsl_is_numeric(place->type) && i < place->type->component_count; ++i)
        transfer.size =
                MAX(transfer.size, place->component_offsets[i] + layout_scalar_size(transfer.rules, place->type->base));

    /* Rows and texels move whole. */
    if (transfer.rules != LAYOUT_PACKED)
    {
        transfer.size = align_up(transfer.size + transfer.start % ROW_SIZE, ROW_SIZE);
        transfer.start -= transfer.start % ROW_SIZE;
    }
    else if (transfer.shared_scalar == IR_I64)
    {
        transfer.step = 2 * WORD_SIZE;
    }
    else if (l->dialect->has_16_bit_types)
    {
        transfer.step = HALF_SIZE;
    }
    transfer.cells = new_components(l, transfer.size / transfer.step);
    for_each_leaf(l, &transfer, claim_cells);
    return transfer;
}

/* A bit for each of the next four cells of this size that the place covers. */
static unsigned int claimed_mask(const struct transfer *transfer, uint32_t offset, unsigned int size)
{
    unsigned int mask = 0;

    for (unsigned int i = 0; i < WORDS_IN_ROW && offset + i * size < transfer->size; ++i)
        mask |= (unsigned int)(cell_at(transfer, offset + i * size)->binding == size) << i;
    return mask;
}

/* In rows or bytes, as the place counts. */
static ir_ref address_of(struct lowering *l, const struct place *place, uint32_t offset)
{
    if (layout_has_rows(place_rules(place)))
        offset /= ROW_SIZE;
    if (!place->varying)
        return ir_u32(&l->builder, offset);
    return offset ? ir_binary_integer(&l->builder, IR_OP_IADD, place->varying, offset) : place->varying;
}

static ir_ref load_row(struct lowering *l, const struct place *place, uint32_t offset)
{
    struct ir_builder *b = &l->builder;

    if (place->kind == PLACE_UNIFORM)
        return uniform_load_row(l, place->buffer, address_of(l, place, offset));
    if (place->kind == PLACE_VARIABLE)
        return ir_load_variable(b, place->variable, address_of(l, place, offset));
    return load_texel(l, place->descriptor, place->element, IR_NONE, IR_NONE, 0);
}

static void load_rows(struct lowering *l, struct transfer *transfer)
{
    for (uint32_t offset = 0; offset < transfer->size; offset += ROW_SIZE)
    {
        unsigned int mask = claimed_mask(transfer, offset, WORD_SIZE);

        if (mask)
            scatter_strided(cell_at(transfer, offset), load_row(l, transfer->place, transfer->start + offset),
                    highest_bit(mask) + 1, 1);
    }
}

static enum ir_scalar cell_scalar(unsigned int size)
{
    if (size == WORD_SIZE)
        return IR_I32;
    return size == HALF_SIZE ? IR_I16 : IR_I64;
}

/* A 16-bit value among words is reached through the word that holds it. */
struct half_address
{
    ir_ref word, shift;
};

static bool is_among_words(const struct transfer *transfer, unsigned int size)
{
    return size == HALF_SIZE && transfer->shared_scalar == IR_I32;
}

static struct half_address split_address(struct ir_builder *b, ir_ref address)
{
    ir_ref shift = ir_binary_integer(b, IR_OP_SHL, ir_binary_integer(b, IR_OP_AND, address, HALF_SIZE), 3);

    return (struct half_address){ir_binary_integer(b, IR_OP_AND, address, ~(WORD_SIZE - 1u)), shift};
}

static ir_ref load_half(struct ir_builder *b, const struct place *place, ir_ref address)
{
    struct half_address half = split_address(b, address);
    ir_ref word =
            IR_BUILD(b, (.op = IR_OP_LOAD_SHARED, .type = IR_I32, .index = place->variable), place->element, half.word);

    return ir_convert(b, IR_OP_UTOU, IR_I16, ir_binary(b, IR_OP_USHR, word, half.shift));
}

/* Another thread may be writing the other half. */
static void store_half(struct ir_builder *b, const struct place *place, ir_ref address, ir_ref value)
{
    struct ir_instr head = {.op = IR_OP_ATOMIC_SHARED, .type = IR_I32, .index = place->variable, .imm = IR_ATOMIC_AND};
    struct half_address half = split_address(b, address);
    ir_ref kept = ir_unary(b, IR_OP_NOT, ir_binary(b, IR_OP_SHL, ir_u32(b, UINT16_MAX), half.shift));
    ir_ref operands[] = {place->element, half.word, kept, IR_NONE};

    ir_build(b, &head, operands, ARRAY_SIZE(operands));
    head.imm = IR_ATOMIC_OR;
    operands[2] = ir_binary(b, IR_OP_SHL, ir_convert(b, IR_OP_UTOU, IR_I32, value), half.shift);
    ir_build(b, &head, operands, ARRAY_SIZE(operands));
}

/* One load may reach across cells that it does not need. */
static void load_runs(struct lowering *l, struct transfer *transfer)
{
    const struct place *place = transfer->place;
    struct ir_builder *b = &l->builder;

    for (uint32_t offset = 0; offset < transfer->size; offset += transfer->step)
    {
        uint32_t size = cell_at(transfer, offset)->binding, mask;
        ir_ref address, value;
        ir_type type;

        if (!size)
            continue;
        mask = is_among_words(transfer, size) ? 1 : claimed_mask(transfer, offset, size);
        type = IR_VECTOR(cell_scalar(size), highest_bit(mask) + 1);
        address = address_of(l, place, transfer->start + offset);
        if (is_among_words(transfer, size))
            value = load_half(b, place, address);
        else if (place->kind == PLACE_SHARED)
            value = IR_BUILD(
                    b, (.op = IR_OP_LOAD_SHARED, .type = type, .index = place->variable), place->element, address);
        else
            value = IR_BUILD(b, (.op = IR_OP_LOAD_BUFFER, .type = type), place->descriptor, place->element, address);
        while (mask)
        {
            unsigned int component = take_lowest_bit(&mask);

            *cell_at(transfer, offset + component * size) = (struct component){.lane = IR_LANE(value, component)};
        }
    }
}

void memory_load_objects(struct lowering *l, const struct place *place, struct component *components)
{
    struct place part = *place;

    if (place->type->class == HLSL_CLASS_OBJECT)
    {
        ir_ref element = place->element ? place->element : ir_u32(&l->builder, 0);

        *components = (struct component){IR_LANE(element, 0), place->binding, place->non_uniform};
    }
    for (uint32_t i = 0; place->type->class == HLSL_CLASS_ARRAY && i < place->type->count; ++i)
    {
        part = *place;
        place_select_element(l, &part, i);
        memory_load_objects(l, &part, components + i * part.type->component_count);
    }
    for (uint32_t i = 0; place->type->class == HLSL_CLASS_STRUCT && i < place->type->field_count; ++i)
    {
        part = *place;
        place_select_field(l, &part, i);
        if (part.type->has_objects)
            memory_load_objects(l, &part, components + place->type->fields[i].first_component);
    }
}

static bool spans_shared_elements(const struct lowering *l, const struct place *place)
{
    return place->kind == PLACE_SHARED && !place->element && l->program->variables.items[place->variable].stride;
}

void memory_load(struct lowering *l, const struct place *place, struct component *components)
{
    struct transfer transfer;

    if (spans_shared_elements(l, place))
    {
        for (uint32_t i = 0; i < place->type->count; ++i)
        {
            struct place element = *place;

            place_select_element(l, &element, i);
            memory_load(l, &element, components + i * element.type->component_count);
        }
        return;
    }
    if (place->kind == PLACE_UNIFORM && place->type->has_objects)
        memory_load_objects(l, place, components);
    if (!place->type->has_numbers)
        return;

    transfer = begin_transfer(l, place, components);
    if (transfer.rules == LAYOUT_PACKED)
        load_runs(l, &transfer);
    else
        load_rows(l, &transfer);
    for_each_leaf(l, &transfer, decode_cells);
}

struct component *texel_components(struct lowering *l, const struct hlsl_type *type, ir_ref texel)
{
    struct component *components = new_components(l, type->component_count);
    struct place place = {.kind = PLACE_TEXEL};
    struct transfer transfer;

    place_set_type(&place, type);
    transfer = begin_transfer(l, &place, components);
    scatter_strided(transfer.cells, texel, MIN(transfer.size / WORD_SIZE, WORDS_IN_ROW), 1);
    for_each_leaf(l, &transfer, decode_cells);
    return components;
}

static void store_rows(struct lowering *l, const struct transfer *transfer)
{
    const struct place *place = transfer->place;

    for (uint32_t offset = 0; offset < transfer->size; offset += ROW_SIZE)
    {
        unsigned int mask = claimed_mask(transfer, offset, WORD_SIZE), count = 0;
        struct component packed[WORDS_IN_ROW];

        for (uint32_t rest = mask; rest;)
            packed[count++] = cell_at(transfer, offset)[take_lowest_bit(&rest)];
        if (mask)
            ir_store_variable(&l->builder, place->variable, address_of(l, place, transfer->start + offset), mask,
                    gather(l, ir_scalar_of(l->program->variables.items[place->variable].type), packed, count));
    }
}

static void store_runs(struct lowering *l, const struct transfer *transfer)
{
    const struct place *place = transfer->place;
    struct ir_builder *b = &l->builder;

    for (uint32_t offset = 0; offset < transfer->size;)
    {
        unsigned int size = cell_at(transfer, offset)->binding, width;
        ir_ref address, value;

        if (!size)
        {
            offset += transfer->step;
            continue;
        }
        width = is_among_words(transfer, size) ? 1 : lowest_bit(~claimed_mask(transfer, offset, size));
        address = address_of(l, place, transfer->start + offset);
        value = gather_strided(l, cell_scalar(size), cell_at(transfer, offset), width, size / transfer->step);
        if (is_among_words(transfer, size))
            store_half(b, place, address, value);
        else if (place->kind == PLACE_SHARED)
            IR_BUILD(b, (.op = IR_OP_STORE_SHARED, .index = place->variable), place->element, address, value);
        else
            IR_BUILD(b, (.op = IR_OP_STORE_BUFFER), place->descriptor, place->element, address, value);
        offset += width * size;
    }
}

static void store_texel(struct lowering *l, const struct transfer *transfer)
{
    const struct place *place = transfer->place;
    unsigned int count = place->texel_size / WORD_SIZE;
    uint32_t missing = ~claimed_mask(transfer, 0, WORD_SIZE) & ((1u << count) - 1);
    ir_type type = ir_texel_type(ir_resource_of(l->program, place->descriptor));

    if (missing && !l->dialect->stores_part_of_texel)
    {
        fault_keep(
                l, fault_value(l, l->location, "a store to a typed view must write all of the element's components"));
        return;
    }
    for (ir_ref old = missing ? load_row(l, place, 0) : IR_NONE; missing;)
    {
        unsigned int component = take_lowest_bit(&missing);

        transfer->cells[component].lane = IR_LANE(old, component);
    }
    for (unsigned int i = count; i < WORDS_IN_ROW; ++i)
        transfer->cells[i] = transfer->cells[0];
    IR_BUILD(&l->builder, (.op = IR_OP_STORE_TEXEL), place->descriptor, place->element,
            gather(l, ir_scalar_of(type), transfer->cells, WORDS_IN_ROW));
}

static bool is_payload(const struct lowering *l, const struct place *place)
{
    return place->kind == PLACE_SHARED && l->program->variables.items[place->variable].storage == IR_STORAGE_PAYLOAD;
}

void memory_store(struct lowering *l, const struct place *place, const struct component *components)
{
    struct transfer transfer;

    if (!l->builder.reachable)
        return;
    if (spans_shared_elements(l, place))
    {
        for (uint32_t i = 0; i < place->type->count; ++i)
        {
            struct place element = *place;

            place_select_element(l, &element, i);
            memory_store(l, &element, components + i * element.type->component_count);
        }
        return;
    }

    transfer = begin_transfer(l, place, components);
    for_each_leaf(l, &transfer, encode_cells);
    if (place->kind == PLACE_VARIABLE)
        store_rows(l, &transfer);
    else if (place->kind == PLACE_TEXEL)
        store_texel(l, &transfer);
    else if (place->kind == PLACE_UNIFORM)
        fault_keep(l, fault_value(l, l->location, "a constant buffer cannot be written to"));
    else if (is_payload(l, place))
        fault_keep(l, fault_value(l, l->location, "a mesh shader's payload cannot be written to"));
    else
        store_runs(l, &transfer);
}

ir_ref memory_atomic(struct lowering *l, const struct place *place, enum ir_atomic op, ir_ref value, ir_ref comparand)
{
    uint32_t offset = place->offset + place->component_offsets[0];
    struct ir_builder *b = &l->builder;
    ir_type type = ir_bit_width(ir_type_of(b, value)) == 64 ? IR_I64 : IR_I32;
    ir_ref fault;

    /* A float is compared and exchanged as its bits. */
    value = ir_bitcast(b, type, value);
    if (comparand)
        comparand = ir_bitcast(b, type, comparand);
    if (place->kind == PLACE_SHARED && l->program->variables.items[place->variable].type != type)
        shader_fail_at(l->context, VKD3D_ERROR_NOT_IMPLEMENTED, l->location,
                "a 64-bit atomic on '%s' is not supported, as it holds other types too; give the 64-bit integers a "
                "variable of their own",
                l->program->variables.items[place->variable].name);
    if (place->kind == PLACE_SHARED && !is_payload(l, place))
        return IR_BUILD(b, (.op = IR_OP_ATOMIC_SHARED, .type = type, .index = place->variable, .imm = op),
                place->element, address_of(l, place, offset), value, comparand);
    if (place->kind == PLACE_BUFFER)
        return IR_BUILD(b, (.op = IR_OP_ATOMIC_BUFFER, .type = type, .imm = op), place->descriptor, place->element,
                address_of(l, place, offset), value, comparand);
    if (place->kind == PLACE_TEXEL && 8 * place->texel_size == ir_bit_width(type))
        return IR_BUILD(b, (.op = IR_OP_ATOMIC_TEXEL, .type = type, .imm = op), place->descriptor, place->element,
                value, comparand);
    if (place->kind == PLACE_NOWHERE)
        return ir_splat(b, type, 0);

    fault = fault_value(l, l->location,
            "an interlocked operation needs group-shared memory, a structured buffer, or a view of single integers");
    fault_keep(l, fault);
    return ir_splat(b, type, 0);
}

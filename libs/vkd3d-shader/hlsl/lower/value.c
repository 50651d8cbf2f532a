/* Lists of components: making them, turning them into IR vectors and back, and converting them. */

#include "hlsl/lower/lowering.h"

/* An instruction takes about as much memory as this many components. */
#define STEPS_FOR_INSTRUCTION 4

void lowering_spend(struct lowering *l, uint64_t steps)
{
    l->steps += steps;
    if (l->steps + STEPS_FOR_INSTRUCTION * (uint64_t)l->program->code.instrs.count > LOWERING_STEP_LIMIT)
        shader_fail_at(l->context, VKD3D_ERROR_INVALID_SHADER, l->location,
                "with its calls inlined and its loops unrolled, the shader is past the limit of %u steps",
                LOWERING_STEP_LIMIT);
}

void lowering_descend(struct lowering *l)
{
    lowering_spend(l, 1);
    if (++l->depth > LOWERING_DEPTH_LIMIT)
        shader_fail_at(l->context, VKD3D_ERROR_INVALID_SHADER, l->location,
                "with its calls inlined, the shader nests past the limit of %u levels", LOWERING_DEPTH_LIMIT);
}

/* HLSL has no other use for load_parameter, so any that is left in the finished code is a fault. */
ir_ref fault_value(struct lowering *l, const struct source_location *location, const char *format, ...)
{
    struct text message = {.arena = l->arena};
    va_list arguments;

    va_start(arguments, format);
    text_vprintf(&message, format, arguments);
    va_end(arguments);
    lowering_spend(l, message.capacity / sizeof(struct component));
    VECTOR_PUSH(l->arena, &l->faults, {location, message.data});
    return IR_BUILD(&l->builder, (.op = IR_OP_LOAD_PARAMETER, .type = IR_I32, .index = l->faults.count - 1));
}

void fault_keep(struct lowering *l, ir_ref fault)
{
    IR_BUILD(&l->builder, (.op = IR_OP_DISCARD), ir_binary_integer(&l->builder, IR_OP_INE, fault, 0));
}

struct component *fault_components(struct lowering *l, const struct hlsl_type *type, ir_ref fault)
{
    struct component *components = new_components(l, type->component_count);
    uint8_t *bases = arena_allocate(l->arena, type->component_count + 1);

    if (!type->has_numbers)
        fault_keep(l, fault);
    for (uint32_t i = 0; i < type->component_count; ++i)
        components[i].lane = IR_LANE(fault, 0);
    memset(bases, HLSL_INT, type->component_count);
    convert_components(l, type, components, bases);
    return components;
}

enum ir_scalar scalar_of_base(enum hlsl_base base)
{
    if (base == HLSL_BOOL)
        return IR_BOOL;
    if (hlsl_base_bits(base) == 16)
        return hlsl_base_is_float(base) ? IR_F16 : IR_I16;
    if (hlsl_base_bits(base) == 64)
        return hlsl_base_is_float(base) ? IR_F64 : IR_I64;
    return hlsl_base_is_float(base) ? IR_F32 : IR_I32;
}

static enum ir_precision precision_of_base(enum hlsl_base base)
{
    static const uint8_t precisions[HLSL_BASE_COUNT] = {
            [HLSL_MIN12INT] = IR_PRECISION_16_SIGNED,
            [HLSL_MIN16INT] = IR_PRECISION_16_SIGNED,
            [HLSL_MIN16UINT] = IR_PRECISION_16,
            [HLSL_MIN10FLOAT] = IR_PRECISION_10,
            [HLSL_MIN16FLOAT] = IR_PRECISION_16,
    };

    return precisions[base];
}

struct component *new_components(struct lowering *l, uint32_t count)
{
    size_t size = MAX(count, 1) * sizeof(struct component);

    lowering_spend(l, count);
    return memset(arena_allocate(l->arena, size), 0, size);
}

ir_lane component_lane(struct lowering *l, enum ir_scalar scalar, struct component component)
{
    return component.lane ? component.lane : IR_LANE(ir_splat(&l->builder, scalar, 0), 0);
}

ir_ref gather_strided(struct lowering *l, enum ir_scalar scalar, const struct component *components, unsigned int count,
        unsigned int stride)
{
    ir_lane lanes[4];

    for (unsigned int i = 0; i < count; ++i)
        lanes[i] = component_lane(l, scalar, components[i * stride]);
    return ir_compose(&l->builder, IR_VECTOR(scalar, count), lanes);
}

void scatter_strided(struct component *components, ir_ref value, unsigned int count, unsigned int stride)
{
    for (unsigned int i = 0; i < count; ++i)
        components[i * stride].lane = IR_LANE(value, i);
}

struct component *vector_components(struct lowering *l, ir_ref value)
{
    unsigned int count = ir_width(ir_type_of(&l->builder, value));
    struct component *components = new_components(l, count);

    scatter_strided(components, value, count, 1);
    return components;
}

bool component_constant(const struct lowering *l, struct component component, uint64_t *bits)
{
    *bits = 0;
    return !component.lane || ir_lane_constant(l->builder.code, component.lane, bits);
}

bool value_constant(const struct lowering *l, ir_ref value, uint64_t *bits)
{
    return ir_lane_constant(l->builder.code, IR_LANE(value, 0), bits);
}

bool is_everywhere(const struct ir_builder *b, ir_ref value, float number)
{
    uint64_t bits;

    for (unsigned int i = 0; i < ir_width(ir_type_of(b, value)); ++i)
    {
        if (!ir_lane_constant(b->code, IR_LANE(value, i), &bits) || bits != ir_float_bits(ir_type_of(b, value), number))
            return false;
    }
    return true;
}

void walk_leaves(struct lowering *l, const struct leaf_walk *walk, const struct hlsl_type *type, uint32_t component,
        uint32_t offset)
{
    if (type->class == HLSL_CLASS_ARRAY)
    {
        uint32_t stride = layout_stride(&l->layouts, walk->rules, type->element);

        lowering_spend(l, type->count);
        for (uint32_t i = 0; i < type->count; ++i)
            walk_leaves(l, walk, type->element, component + i * type->element->component_count, offset + i * stride);
    }
    else if (type->class == HLSL_CLASS_STRUCT)
    {
        lowering_spend(l, type->field_count);
        for (uint32_t i = 0; i < type->field_count; ++i)
            walk_leaves(l, walk, type->fields[i].type, component + type->fields[i].first_component,
                    offset + layout_field_offset(&l->layouts, walk->rules, type, i));
    }
    else if (type->component_count)
    {
        walk->visit(l, walk->state, type, component, offset);
    }
}

static void list_leaf_bases(struct lowering *l UNUSED, void *bases, const struct hlsl_type *leaf, uint32_t component,
        uint32_t offset UNUSED)
{
    memset((uint8_t *)bases + component, hlsl_is_numeric(leaf) ? leaf->base : HLSL_UINT, leaf->component_count);
}

void list_bases(struct lowering *l, const struct hlsl_type *type, uint8_t *bases)
{
    walk_leaves(l, &(struct leaf_walk){LAYOUT_COMPONENTS, list_leaf_bases, bases}, type, 0, 0);
}

/* How many components from "first" on make one vector: all of a small matrix, and otherwise a row. */
static unsigned int vector_width(const struct hlsl_type *leaf)
{
    return leaf->component_count <= 4 ? leaf->component_count : leaf->columns;
}

uint64_t constant_bits(enum hlsl_base base, union hlsl_value value)
{
    if (hlsl_base_is_float(base))
        return ir_float_bits(scalar_of_base(base), value.real);
    return value.integer & ir_all_ones(scalar_of_base(base));
}

struct constant_walk
{
    const union hlsl_value *values;
    struct component *components;
};

static void make_leaf_constant(
        struct lowering *l, void *state, const struct hlsl_type *leaf, uint32_t component, uint32_t offset UNUSED)
{
    const struct constant_walk *walk = state;
    unsigned int width = vector_width(leaf);
    uint64_t bits[4];

    for (uint32_t first = component; first < component + leaf->component_count; first += width)
    {
        for (unsigned int i = 0; i < width; ++i)
            bits[i] = constant_bits(leaf->base, walk->values[first + i]);
        scatter_strided(walk->components + first,
                ir_constant(&l->builder, IR_VECTOR(scalar_of_base(leaf->base), width), bits), width, 1);
    }
}

struct component *constant_components(struct lowering *l, const struct hlsl_type *type, const union hlsl_value *values)
{
    struct constant_walk walk = {values, new_components(l, type->component_count)};

    walk_leaves(l, &(struct leaf_walk){LAYOUT_COMPONENTS, make_leaf_constant, &walk}, type, 0, 0);
    return walk.components;
}

ir_ref convert_vector(struct lowering *l, ir_ref value, enum hlsl_base from, enum hlsl_base to)
{
    enum ir_scalar source = scalar_of_base(from), target = scalar_of_base(to);
    struct ir_builder *b = &l->builder;
    ir_type type = ir_with_scalar(ir_type_of(b, value), target);

    if (source == target)
        return value;
    if (target == IR_BOOL)
        return ir_binary_integer(b, ir_is_integer(source) ? IR_OP_INE : IR_OP_FNE, value, 0);
    if (source == IR_BOOL)
        return ir_select(b, value, ir_is_integer(target) ? ir_splat(b, type, 1) : ir_splat_float(b, type, 1),
                ir_splat(b, type, 0));
    if (ir_is_integer(source) && ir_is_integer(target))
        return ir_convert(b, hlsl_base_is_signed_integer(from) ? IR_OP_ITOI : IR_OP_UTOU, target, value);
    if (ir_is_integer(target))
        return ir_convert(b, hlsl_base_is_signed_integer(to) ? IR_OP_FTOI : IR_OP_FTOU, target, value);
    return ir_convert(b, op_for_base(from, IR_OP_FTOF, IR_OP_ITOF, IR_OP_UTOF), target, value);
}

struct conversion_walk
{
    struct component *components;
    const uint8_t *bases;
};

static void convert_leaf(
        struct lowering *l, void *state, const struct hlsl_type *leaf, uint32_t component, uint32_t offset UNUSED)
{
    const struct conversion_walk *walk = state;
    struct component *components = walk->components + component;
    const uint8_t *bases = walk->bases + component;

    if (!hlsl_is_numeric(leaf))
        return;
    for (unsigned int first = 0, end; first < leaf->component_count; first = end)
    {
        enum ir_scalar source = scalar_of_base(bases[first]);
        ir_ref value;

        for (end = first + 1; end % vector_width(leaf) && bases[end] == bases[first]; ++end)
            continue;
        if (source == scalar_of_base(leaf->base))
            continue;
        value = convert_vector(l, gather(l, source, components + first, end - first), bases[first], leaf->base);
        scatter_strided(components + first, value, end - first, 1);
    }
}

void convert_components(
        struct lowering *l, const struct hlsl_type *to, struct component *components, const uint8_t *bases)
{
    struct conversion_walk walk = {components, bases};

    walk_leaves(l, &(struct leaf_walk){LAYOUT_COMPONENTS, convert_leaf, &walk}, to, 0, 0);
}

const struct component *cast_components(struct lowering *l, const struct component *components,
        const struct hlsl_type *from, const struct hlsl_type *to)
{
    struct component *result;
    uint8_t *bases, *sources;

    if (from == to || !to->component_count)
        return components;
    result = new_components(l, to->component_count);
    /* Converting before a splat converts once. */
    if (hlsl_is_numeric(from) && from->component_count == 1 && hlsl_is_numeric(to))
    {
        result[0] = components[0];
        convert_components(l, hlsl_scalar_type(to->base), result, &(uint8_t){from->base});
        for (uint32_t i = 1; i < to->component_count; ++i)
            result[i] = result[0];
        return result;
    }

    bases = arena_allocate(l->arena, to->component_count + from->component_count);
    sources = bases + to->component_count;
    list_bases(l, from, sources);
    for (uint32_t i = 0; i < to->component_count; ++i)
    {
        uint32_t source = hlsl_cast_source(from, to, i);

        result[i] = components[source];
        bases[i] = sources[source];
    }
    convert_components(l, to, result, bases);
    return result;
}

struct selection_walk
{
    ir_ref condition;
    const struct component *if_true, *if_false;
    struct component *result;
};

static void select_leaf(
        struct lowering *l, void *state, const struct hlsl_type *leaf, uint32_t component, uint32_t offset UNUSED)
{
    enum ir_scalar scalar = hlsl_is_numeric(leaf) ? scalar_of_base(leaf->base) : IR_I32;
    const struct selection_walk *walk = state;
    unsigned int width = vector_width(leaf);

    for (uint32_t first = component; first < component + leaf->component_count; first += width)
    {
        const struct component *if_true = walk->if_true + first, *if_false = walk->if_false + first;
        ir_ref value = ir_select(&l->builder, ir_broadcast(&l->builder, walk->condition, width),
                gather(l, scalar, if_true, width), gather(l, scalar, if_false, width));

        for (unsigned int i = 0; i < width; ++i)
            walk->result[first + i] = (struct component){IR_LANE(value, i),
                    if_true[i].binding == if_false[i].binding ? if_true[i].binding : BINDING_AMBIGUOUS,
                    if_true[i].non_uniform | if_false[i].non_uniform};
    }
}

struct component *select_components(struct lowering *l, const struct hlsl_type *type, ir_ref condition,
        const struct component *if_true, const struct component *if_false)
{
    struct selection_walk walk = {condition, if_true, if_false, new_components(l, type->component_count)};
    uint64_t known;

    if (value_constant(l, condition, &known))
        return memcpy(walk.result, known ? if_true : if_false, type->component_count * sizeof(*walk.result));
    walk_leaves(l, &(struct leaf_walk){LAYOUT_COMPONENTS, select_leaf, &walk}, type, 0, 0);
    return walk.result;
}

unsigned int gathering_cost(const struct lowering *l, const struct matrix_vectors *vectors)
{
    unsigned int cost = 0;

    for (unsigned int i = 0; i < vectors->count; ++i)
    {
        ir_ref previous = IR_NONE;
        unsigned int sources = 0;
        uint64_t bits;

        for (unsigned int j = 0; j < vectors->size; ++j)
        {
            struct component component = vectors->components[i * vectors->step + j * vectors->stride];
            ir_ref source = component_constant(l, component, &bits) ? IR_NONE : IR_LANE_VALUE(component.lane);

            sources += !j || source != previous;
            previous = source;
        }
        cost += sources > 1 ? sources : 0;
    }
    return cost;
}

/* A matrix from a column-major buffer is best worked on by columns. */
static bool lie_in_columns(const struct lowering *l, const struct hlsl_type *type, unsigned int operand_count,
        const struct component *const *operands)
{
    unsigned int by_rows = type->rows, by_columns = type->columns;

    for (unsigned int i = 0; i < operand_count; ++i)
    {
        struct matrix_vectors rows = {operands[i], type->rows, type->columns, type->columns, 1},
                              columns = transposed(rows);

        by_rows += gathering_cost(l, &rows);
        by_columns += gathering_cost(l, &columns);
    }
    return by_columns < by_rows;
}

struct component *apply_to_each(struct lowering *l, const struct hlsl_expr *expr, unsigned int operand_count,
        const struct component *const *operands, each_function *function)
{
    const struct hlsl_type *shape = expr->operands[0]->type;
    struct each each = {l, &l->builder, expr, shape->base, {0}};
    struct component *result = new_components(l, shape->component_count);
    unsigned int width = vector_width(shape), stride = 1, step = width;

    if (shape->component_count > 4 && lie_in_columns(l, shape, operand_count, operands))
    {
        width = shape->rows;
        stride = shape->columns;
        step = 1;
    }

    if (hlsl_is_numeric(expr->type) && expr->type->base == shape->base)
        l->builder.precision = precision_of_base(shape->base);
    for (unsigned int first = 0, done = 0; done < shape->component_count; first += step, done += width)
    {
        for (unsigned int i = 0; i < operand_count; ++i)
            each.operands[i] = gather_strided(
                    l, scalar_of_base(expr->operands[i]->type->base), operands[i] + first, width, stride);
        scatter_strided(result + first, function(&each), width, stride);
    }
    l->builder.precision = IR_PRECISION_FULL;

    for (unsigned int i = 0; i < operand_count; ++i)
    {
        for (unsigned int j = 0; j < shape->component_count; ++j)
            result[j].non_uniform |= operands[i][j].non_uniform;
    }
    return result;
}

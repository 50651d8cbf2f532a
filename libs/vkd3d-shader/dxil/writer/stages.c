/* What a shader does with its stage: inputs, outputs, system values, barriers, and making primitives. */
#include "dxil/writer/writer.h"

#define GEOMETRY_OUTPUT_LIMIT 1024
#define HULL_OUTPUT_LIMIT 3968

static const struct
{
    uint16_t operation;
    uint8_t index_type; /* Of the argument that chooses a component, if there is one. */
} builtins[IR_BUILTIN_COUNT] = {
        [IR_BUILTIN_THREAD_ID] = {DXIL_OP_THREAD_ID, DXIL_I32},
        [IR_BUILTIN_GROUP_ID] = {DXIL_OP_GROUP_ID, DXIL_I32},
        [IR_BUILTIN_THREAD_IN_GROUP] = {DXIL_OP_THREAD_ID_IN_GROUP, DXIL_I32},
        [IR_BUILTIN_INDEX_IN_GROUP] = {DXIL_OP_THREAD_INDEX_IN_GROUP, 0},
        [IR_BUILTIN_PRIMITIVE_ID] = {DXIL_OP_PRIMITIVE_ID, 0},
        [IR_BUILTIN_GEOMETRY_INSTANCE] = {DXIL_OP_GS_INSTANCE_ID, 0},
        [IR_BUILTIN_CONTROL_POINT_ID] = {DXIL_OP_OUTPUT_CONTROL_POINT_ID, 0},
        [IR_BUILTIN_DOMAIN_LOCATION] = {DXIL_OP_DOMAIN_LOCATION, DXIL_I8},
        [IR_BUILTIN_COVERAGE] = {DXIL_OP_COVERAGE, 0},
        [IR_BUILTIN_INNER_COVERAGE] = {DXIL_OP_INNER_COVERAGE, 0},
        [IR_BUILTIN_VIEW_ID] = {DXIL_OP_VIEW_ID, 0},
        [IR_BUILTIN_LANE_INDEX] = {DXIL_OP_WAVE_LANE_INDEX, 0},
        [IR_BUILTIN_LANE_COUNT] = {DXIL_OP_WAVE_LANE_COUNT, 0},
        [IR_BUILTIN_START_VERTEX] = {DXIL_OP_START_VERTEX, 0},
        [IR_BUILTIN_START_INSTANCE] = {DXIL_OP_START_INSTANCE, 0},
};

static const uint8_t operations[IR_OP_COUNT] = {
        [IR_OP_LOAD_INPUT] = DXIL_OP_LOAD_INPUT,
        [IR_OP_LOAD_OUTPUT] = DXIL_OP_LOAD_OUTPUT,
        [IR_OP_LOAD_PATCH] = DXIL_OP_LOAD_PATCH,
        [IR_OP_LOAD_AT_VERTEX] = DXIL_OP_ATTRIBUTE_AT_VERTEX,
        [IR_OP_EVAL_CENTROID] = DXIL_OP_EVAL_CENTROID,
        [IR_OP_EVAL_SAMPLE] = DXIL_OP_EVAL_SAMPLE,
        [IR_OP_EVAL_SNAPPED] = DXIL_OP_EVAL_SNAPPED,
        [IR_OP_STORE_OUTPUT] = DXIL_OP_STORE_OUTPUT,
        [IR_OP_STORE_PATCH] = DXIL_OP_STORE_PATCH,
        [IR_OP_STORE_VERTEX] = DXIL_OP_STORE_VERTEX,
        [IR_OP_STORE_PRIMITIVE] = DXIL_OP_STORE_PRIMITIVE,
};

static void load_builtin(struct dxil_writer *w, const struct ir_instr *instr)
{
    dxil_type_ref index_type = builtins[instr->index].index_type;

    if (!builtins[instr->index].operation)
        dxil_refuse(w, "DXIL lacks a system value that the shader reads");
    DXIL_FOR_EACH_LIVE(instr, component)
    {
        dxil_value_ref index = index_type ? dxil_number(&w->b, index_type, component) : 0;

        /* Only a triangle has a third coordinate. */
        if (instr->index == IR_BUILTIN_DOMAIN_LOCATION && component == 2 && w->program->domain != IR_DOMAIN_TRIANGLE)
            continue;
        dxil_result(w)[component] =
                dxil_do(w, builtins[instr->index].operation, dxil_scalar_type(instr->type), &index, !!index);
    }
}

/* The first three arguments of every access. */
static void locate(struct dxil_writer *w, enum signature_kind kind, struct dxil_place place, unsigned int column,
        dxil_value_ref *arguments)
{
    arguments[0] = dxil_i32(&w->b, place.element - w->signatures[kind].elements);
    arguments[1] = dxil_i32(&w->b, place.row);
    arguments[2] = dxil_i8(&w->b, column);
}

/* A boolean passes as an integer. */
static dxil_type_ref passed_type(const struct dxil_written_element *element)
{
    return element->type == DXIL_I1 ? DXIL_I32 : element->type;
}

static dxil_value_ref vertex_of(
        struct dxil_writer *w, const struct ir_instr *instr, const struct dxil_written_element *element)
{
    uint64_t vertex;

    if (element->interpolation != IR_INTERPOLATION_CONSTANT)
        dxil_refuse(w, "%s must be nointerpolation, to be read at a vertex", element->name);
    if (!dxil_is_number(&w->b, dxil_scalar(w, instr->src[0], 0), &vertex) || vertex > 2)
        dxil_refuse(w, "the vertex must be a constant: 0, 1 or 2");
    return dxil_i8(&w->b, vertex);
}

static dxil_value_ref load_column(
        struct dxil_writer *w, const struct ir_instr *instr, struct dxil_place place, unsigned int column)
{
    enum dxil_operation operation = operations[instr->op];
    dxil_value_ref arguments[5];
    unsigned int count = 3;

    if (place.element->semantic == DXIL_SEMANTIC_SAMPLE_INDEX)
        return dxil_do(w, DXIL_OP_SAMPLE_INDEX, DXIL_I32, NULL, 0);
    if (place.element->semantic == DXIL_SEMANTIC_PRIMITIVE_ID && w->kind == DXIL_GEOMETRY)
        return dxil_do(w, DXIL_OP_PRIMITIVE_ID, DXIL_I32, NULL, 0);

    locate(w, dxil_signature_kind(instr->op), place, column, arguments);
    if (operation >= DXIL_OP_EVAL_SNAPPED && operation <= DXIL_OP_EVAL_CENTROID)
    {
        if (place.element->semantic == DXIL_SEMANTIC_POSITION)
            dxil_refuse(w, "SV_Position cannot be evaluated at another place");
        if (place.element->interpolation == IR_INTERPOLATION_CONSTANT)
            dxil_refuse(w, "%s is not interpolated, so it cannot be evaluated at another place", place.element->name);
    }
    if (operation == DXIL_OP_ATTRIBUTE_AT_VERTEX)
        arguments[count++] = vertex_of(w, instr, place.element);
    else if (instr->count && instr->src[0])
        arguments[count++] = dxil_scalar(w, instr->src[0], 0);
    else if (operation == DXIL_OP_LOAD_INPUT)
        arguments[count++] = dxil_undefined(&w->b, DXIL_I32);
    if (operation == DXIL_OP_EVAL_SNAPPED)
        arguments[count++] = dxil_scalar(w, instr->src[0], 1);
    return dxil_do(w, operation, passed_type(place.element), arguments, count);
}

static void load_element(struct dxil_writer *w, const struct ir_instr *instr)
{
    struct dxil_place place = w->signatures[dxil_signature_kind(instr->op)].places[instr->index];
    struct dxil_builder *b = &w->b;

    /* What a hull shader reads back counts as used only if it is written. */
    if (w->kind != DXIL_HULL || instr->op == IR_OP_LOAD_INPUT)
        place.element->used_mask |= instr->live & ir_full_mask(instr->type);
    DXIL_FOR_EACH_LIVE(instr, component)
    {
        dxil_value_ref value = load_column(w, instr, place, component);

        if (place.element->semantic == DXIL_SEMANTIC_IS_FRONT_FACE)
            value = dxil_compare(b, BITCODE_INTEGER_NE, value, dxil_zero(b, dxil_type_of(b, value)), false);
        dxil_result(w)[component] = dxil_resize(
                w, value, dxil_scalar_type(instr->type), place.element->component_type != DXIL_COMPONENT_U16);
    }
}

static void store_element(struct dxil_writer *w, const struct ir_instr *instr)
{
    enum signature_kind kind = dxil_signature_kind(instr->op);
    struct dxil_place place = w->signatures[kind].places[instr->index];
    dxil_type_ref type = passed_type(place.element);
    dxil_value_ref arguments[5];
    unsigned int next = 0;

    if (w->kind == DXIL_MESH)
    {
        dxil_check_mesh_output(w);
        arguments[4] = dxil_scalar(w, instr->src[1], 0);
    }
    place.element->used_mask |= instr->imm;
    for (uint32_t mask = instr->imm; mask;)
    {
        locate(w, kind, place, take_lowest_bit(&mask), arguments);
        arguments[3] = dxil_resize(w, dxil_scalar(w, instr->src[0], next++), type, false);
        dxil_do(w, operations[instr->op], type, arguments, 3 + instr->count);
    }
}

static void write_barrier(struct dxil_writer *w, uint32_t flags)
{
    bool has_group = 1u << w->kind & DXIL_STAGES_GROUPS;
    uint32_t mode = 0;

    /* The validator wants some memory named, one scope for views, and only the global one outside a group. */
    if (flags & IR_BARRIER_GLOBAL_UAV || (!has_group && flags & IR_BARRIER_GROUP_UAV))
        mode = DXIL_BARRIER_UAV_GLOBAL;
    else if (flags & IR_BARRIER_GROUP_UAV)
        mode = DXIL_BARRIER_UAV_GROUP;
    if (has_group && (flags & IR_BARRIER_SHARED || !mode))
        mode |= DXIL_BARRIER_SHARED;
    if (has_group && flags & IR_BARRIER_THREADS)
        mode |= DXIL_BARRIER_SYNC_GROUP;
    if (mode)
        DXIL_DO(w, BARRIER, 0, dxil_i32(&w->b, mode));
}

void dxil_write_stage_operation(struct dxil_writer *w, const struct ir_instr *instr)
{
    switch (instr->op)
    {
        case IR_OP_LOAD_BUILTIN:
            load_builtin(w, instr);
            break;
        case IR_OP_BARRIER:
            write_barrier(w, instr->imm);
            break;
        case IR_OP_DISCARD:
            DXIL_DO(w, DISCARD, 0, dxil_scalar(w, instr->src[0], 0));
            break;
        case IR_OP_EMIT:
        case IR_OP_CUT:
            dxil_do(w, instr->op == IR_OP_EMIT ? DXIL_OP_EMIT : DXIL_OP_CUT, 0, DXIL_LIST(dxil_i8(&w->b, instr->imm)));
            break;
        default:
            if (instr->type)
                load_element(w, instr);
            else
                store_element(w, instr);
    }
}

static const struct dxil_place *find_input_in(const struct dxil_writer *w, const struct ir_element *output)
{
    for (uint32_t i = 0; i < w->program->inputs.elements.count; ++i)
    {
        const struct ir_element *input = &w->program->inputs.elements.items[i];

        if (input->register_index == output->register_index && input->mask == output->mask)
            return &w->signatures[SIGNATURE_INPUT].places[i];
    }
    return NULL;
}

void dxil_pass_control_points(struct dxil_writer *w)
{
    dxil_value_ref point = dxil_do(w, DXIL_OP_OUTPUT_CONTROL_POINT_ID, DXIL_I32, NULL, 0), arguments[4];

    for (uint32_t i = 0; i < w->program->outputs.elements.count; ++i)
    {
        const struct dxil_place *input = find_input_in(w, &w->program->outputs.elements.items[i]);
        struct dxil_place output = w->signatures[SIGNATURE_OUTPUT].places[i];

        for (unsigned int column = 0; input && column < output.element->column_count; ++column)
        {
            locate(w, SIGNATURE_INPUT, *input, column, arguments);
            arguments[3] = point;
            arguments[3] = dxil_do(w, DXIL_OP_LOAD_INPUT, input->element->type, arguments, 4);
            locate(w, SIGNATURE_OUTPUT, output, column, arguments);
            dxil_do(w, DXIL_OP_STORE_OUTPUT, input->element->type, arguments, 4);
            input->element->used_mask |= 1u << column;
            output.element->used_mask |= 1u << column;
        }
    }
    dxil_return(&w->b);
}

void dxil_check_outputs(const struct dxil_writer *w)
{
    uint32_t scalar_count = 0, limit = w->kind == DXIL_HULL ? HULL_OUTPUT_LIMIT : GEOMETRY_OUTPUT_LIMIT;

    for (enum signature_kind kind = SIGNATURE_OUTPUT; kind <= SIGNATURE_OUTPUT + (w->kind == DXIL_HULL); ++kind)
    {
        for (uint32_t i = 0; i < w->signatures[kind].count; ++i)
        {
            const struct dxil_written_element *element = &w->signatures[kind].elements[i];

            if (element->semantic != DXIL_SEMANTIC_ARBITRARY && element->semantic != DXIL_SEMANTIC_TARGET
                    && element->used_mask != (1u << element->column_count) - 1 && w->kind != DXIL_MESH)
                shader_invalid(w->context, "the shader does not write every component of %s", element->name);
            if (element->semantic == DXIL_SEMANTIC_POSITION && element->column_count != 4)
                shader_invalid(w->context, "SV_Position must have four components");
            scalar_count += kind == SIGNATURE_OUTPUT ? element->rows.count * element->column_count : 0;
        }
    }
    scalar_count *= w->program->output_vertex_count;
    if ((w->kind == DXIL_HULL || w->kind == DXIL_GEOMETRY) && scalar_count > limit)
        shader_invalid(w->context, "the shader's %u vertices have %u components in all; the limit is %u",
                w->program->output_vertex_count, scalar_count, limit);
}

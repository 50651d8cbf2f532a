/* Mesh and amplification shaders: the arrays of vertices, primitives and indices, and the payload. */

#include "hlsl/lower/interface.h"
#include "hlsl/lower/intrinsic.h"

#define ELEMENT_LIMIT 256u
#define PAYLOAD_SIZE_LIMIT 16384u
#define OUTPUT_SIZE_LIMIT 32768u
#define OUTPUT_AND_PAYLOAD_LIMIT (47u * 1024)
/* The size of the outputs counts the vertices and primitives in groups of this many. */
#define OUTPUT_GRANULARITY 32

/* Returns the type's size, in whole words. */
static uint32_t declare_payload_size(
        struct lowering *l, const struct hlsl_type *type, const struct source_location *location)
{
    uint32_t size = align_up(layout_size(&l->layouts, LAYOUT_PACKED, type), 4);

    if (size > PAYLOAD_SIZE_LIMIT)
        shader_fail_at(l->context, VKD3D_ERROR_INVALID_SHADER, location,
                "the payload has %u bytes, past the limit of %u", size, PAYLOAD_SIZE_LIMIT);
    return l->program->payload_size = size;
}

static struct place place_of_payload(struct lowering *l, const struct hlsl_type *type, enum ir_storage storage,
        const struct source_location *location)
{
    struct ir_variable memory = {
            "payload", storage, IR_I32, .length = MAX(declare_payload_size(l, type, location) / 4, 1)};
    struct place place = {.kind = PLACE_SHARED, .variable = ir_add_variable(l->program, &memory)};

    place_set_type(&place, type);
    return place;
}

/* These return what is wrong, or NULL. */
static const char *declare_payload(struct lowering *l, const struct hlsl_variable *parameter, struct place *place)
{
    if (parameter->type->class != HLSL_CLASS_STRUCT || parameter->type->has_objects)
        return "is the payload, so it must be a structure of numbers";
    *place = place_of_payload(l, parameter->type, IR_STORAGE_PAYLOAD, &parameter->location);
    return NULL;
}

static const char *declare_output_array(struct lowering *l, const struct hlsl_variable *parameter, struct place *place)
{
    const struct hlsl_type *type = parameter->type, *element = type->element;
    bool is_vertices = parameter->modifiers & HLSL_MODIFIER_VERTICES;
    struct ir_program *program = l->program;
    uint32_t *count = is_vertices ? &program->output_vertex_count : &program->output_primitive_count;
    struct ports ports = {0};

    if (type->class != HLSL_CLASS_ARRAY || type->has_objects)
        return "must be an array of numbers or of structures of them";
    if (type->count > ELEMENT_LIMIT)
        return arena_printf(l->arena, "has %u elements, past the limit of %u", type->count, ELEMENT_LIMIT);
    if (*count && *count != type->count)
        return "must have an element for each primitive: the indices and the primitives differ in number";
    *count = type->count;

    if (!(parameter->modifiers & HLSL_MODIFIER_INDICES))
        ports = declare_ports(l,
                &(struct varying){
                        parameter->name, element, parameter->semantic, parameter->modifiers, &parameter->location},
                is_vertices ? MESH_VERTEX : MESH_PRIMITIVE, 0);
    else if (!hlsl_types_equal(element, hlsl_vector_type(HLSL_UINT, program->output_primitive)))
        return arena_printf(
                l->arena, "must be an array of uint%u for this [outputtopology]", program->output_primitive);

    *place = (struct place){.kind = PLACE_OUTPUT, .ports = arena_copy(l->arena, &ports, sizeof(ports))};
    place_set_type(place, type);
    return NULL;
}

void declare_mesh_parameter(struct lowering *l, const struct hlsl_variable *parameter)
{
    uint32_t kind = parameter->modifiers & HLSL_MESH_MODIFIERS;
    struct place *place = &l->variables[parameter->id].place;
    const char *problem;

    if (l->program->stage != IR_STAGE_MESH)
        problem = "is a kind of parameter that only a mesh shader has";
    else if (l->interface->mesh_parameters & kind)
        problem = "is the second parameter of its kind";
    else if (kind == HLSL_MODIFIER_PAYLOAD)
        problem = declare_payload(l, parameter, place);
    else
        problem = declare_output_array(l, parameter, place);
    if (problem)
        shader_error(l->context, &parameter->location, "'%s' %s", parameter->name, problem);
    l->interface->mesh_parameters |= kind;
    place->root = parameter;
}

static uint32_t register_count(const struct ir_signature *signature)
{
    uint32_t count = 0;

    for (uint32_t i = 0; i < signature->elements.count; ++i)
        count = MAX(count, signature->elements.items[i].register_index + 1);
    return count;
}

static uint32_t output_size(const struct ir_signature *signature, uint32_t count)
{
    uint32_t size = 0;

    for (uint32_t i = 0; i < signature->elements.count; ++i)
        size += 4 * bit_count(signature->elements.items[i].mask);
    return size * align_up(count, OUTPUT_GRANULARITY);
}

void check_mesh_interface(struct lowering *l)
{
    const struct ir_program *program = l->program;
    const struct source_location *location = &l->unit->entry->location;
    uint32_t size = output_size(&program->outputs, program->output_vertex_count)
            + output_size(&program->patch_constants, program->output_primitive_count);

    if (register_count(&program->outputs) + register_count(&program->patch_constants) > SIGNATURE_MAX_REGISTERS)
        shader_error(l->context, location, "a vertex and a primitive together are past the limit of %u registers",
                SIGNATURE_MAX_REGISTERS);
    else if (size > OUTPUT_SIZE_LIMIT || size + program->payload_size > OUTPUT_AND_PAYLOAD_LIMIT)
        shader_error(l->context, location,
                "the vertices and primitives have %u bytes, past the limit of %u, or of %u with the payload", size,
                OUTPUT_SIZE_LIMIT, OUTPUT_AND_PAYLOAD_LIMIT);
}

const struct component *mesh_output_load(struct lowering *l, const struct place *place)
{
    return fault_components(l, place->type,
            fault_value(l, l->location, "'%s' is an output of a mesh shader, and cannot be read", place->root->name));
}

static void store_indices(struct lowering *l, const struct place *place, const struct component *indices)
{
    unsigned int count = l->program->output_primitive;

    if (place->type->component_count == count)
        IR_BUILD(&l->builder, (.op = IR_OP_STORE_INDICES), gather(l, IR_I32, indices, count), place->element);
    else
        fault_keep(l, fault_value(l, l->location, "a primitive's indices must be written together"));
}

void mesh_output_store(struct lowering *l, const struct place *place, const struct component *components)
{
    uint32_t size = place->root->type->element->component_count;
    struct component *whole;

    for (uint32_t i = 0; !place->element && i < place->type->count; ++i)
    {
        struct place element = *place;

        place_select_element(l, &element, i);
        mesh_output_store(l, &element, components + i * size);
    }
    if (!place->element)
        return;

    whole = new_components(l, size);
    for (uint32_t i = 0; i < place->type->component_count; ++i)
        whole[place_component_position(place, i)] = components[i];
    if (place->root->modifiers & HLSL_MODIFIER_INDICES)
        store_indices(l, place, whole);
    else
        store_ports(l, place->ports,
                place->root->modifiers & HLSL_MODIFIER_VERTICES ? IR_OP_STORE_VERTEX : IR_OP_STORE_PRIMITIVE,
                place->element, whole);
}

const struct component *lower_mesh_counts(const struct intrinsic_call *call)
{
    ir_ref vertices = intrinsic_input(call, 0), primitives = intrinsic_input(call, 1);

    IR_BUILD(call->b, (.op = IR_OP_SET_MESH_COUNTS), vertices, primitives);
    return NULL;
}

/* Only a whole group-shared variable can be sent. The group's first thread copies any other value to one. */
const struct component *lower_dispatch_mesh(const struct intrinsic_call *call)
{
    const struct hlsl_expr *const *operands = call->expr->operands;
    struct lowering *l = call->l;
    struct ir_builder *b = call->b;
    ir_ref x = lower_vector(l, operands[0]), y = lower_vector(l, operands[1]), z = lower_vector(l, operands[2]);
    struct place payload = lower_place(l, operands[3], false);

    if (payload.kind == PLACE_SHARED && payload.type == payload.root->type)
    {
        declare_payload_size(l, payload.type, &operands[3]->location);
    }
    else
    {
        const struct component *value;

        if (payload.kind == PLACE_SHARED)
            IR_BUILD(b, (.op = IR_OP_BARRIER, .imm = IR_BARRIER_SHARED | IR_BARRIER_THREADS));
        value = place_load(l, &payload);
        payload = place_of_payload(l, payload.type, IR_STORAGE_SHARED, &operands[3]->location);
        ir_if(b, ir_binary_integer(b, IR_OP_IEQ, ir_load_builtin(b, IR_BUILTIN_INDEX_IN_GROUP), 0), 0);
        place_store(l, &payload, value);
        ir_end(b);
    }
    IR_BUILD(b, (.op = IR_OP_DISPATCH_MESH, .index = payload.variable), x, y, z);
    return NULL;
}

#include "ir/program.h"

#include "vkd3d_shader_ext.h"

#include <strings.h>

struct ir_program *ir_program_create(
        struct shader_context *context, enum ir_stage stage, unsigned int major, unsigned int minor)
{
    struct ir_program *program = ARENA_NEW(&context->arena, struct ir_program);

    program->context = context;
    program->stage = stage;
    program->major = major;
    program->minor = minor;
    return program;
}

#define OWN_ITEMS(arena, vector) \
    ((vector)->items = arena_copy(arena, (vector)->items, (vector)->count * sizeof(*(vector)->items)), \
            (vector)->capacity = (vector)->count)

struct ir_program *ir_program_copy(struct shader_context *context, const struct ir_program *original)
{
    struct arena *arena = &context->arena;
    struct ir_program *program = arena_copy(arena, original, sizeof(*original));

    program->context = context;
    program->borrows_code = true;
    OWN_ITEMS(arena, &program->inputs.elements);
    OWN_ITEMS(arena, &program->outputs.elements);
    OWN_ITEMS(arena, &program->patch_constants.elements);
    OWN_ITEMS(arena, &program->resources);
    OWN_ITEMS(arena, &program->variables);
    return program;
}

uint32_t ir_add_element(struct ir_program *program, struct ir_signature *signature, const struct ir_element *element)
{
    VECTOR_PUSH(&program->context->arena, &signature->elements, *element);
    return signature->elements.count - 1;
}

uint32_t ir_add_resource(struct ir_program *program, const struct ir_resource *resource)
{
    VECTOR_PUSH(&program->context->arena, &program->resources, *resource);
    if (resource->flags & IR_RESOURCE_HEAP)
        VECTOR_LAST(&program->resources).space =
                resource->layout == IR_LAYOUT_TYPED ? VKD3D_SHADER_EXT_HEAP_SPACE : VKD3D_SHADER_EXT_HEAP_BUFFER_SPACE;
    return program->resources.count - 1;
}

uint32_t ir_add_variable(struct ir_program *program, const struct ir_variable *variable)
{
    VECTOR_PUSH(&program->context->arena, &program->variables, *variable);
    return program->variables.count - 1;
}

const struct ir_element *ir_find_element(
        const struct ir_signature *signature, const char *name, uint32_t semantic_index, uint32_t stream)
{
    for (uint32_t i = 0; i < signature->elements.count; ++i)
    {
        const struct ir_element *element = &signature->elements.items[i];

        if (element->semantic_index == semantic_index && element->stream == stream && element->name
                && !strcasecmp(element->name, name))
            return element;
    }
    return NULL;
}

const struct ir_element *ir_find_system_value(
        const struct ir_signature *signature, uint32_t system_value, uint32_t semantic_index)
{
    for (uint32_t i = 0; i < signature->elements.count; ++i)
    {
        const struct ir_element *element = &signature->elements.items[i];

        if (element->system_value == system_value && element->semantic_index == semantic_index)
            return element;
    }
    return NULL;
}

const struct ir_signature *ir_signature_of(const struct ir_program *program, enum ir_op op)
{
    if (ir_op_is(op, IR_NAMES_INPUT))
        return &program->inputs;
    if (ir_op_is(op, IR_NAMES_OUTPUT))
        return &program->outputs;
    return ir_op_is(op, IR_NAMES_PATCH) ? &program->patch_constants : NULL;
}

ir_type ir_texel_type(const struct ir_resource *resource)
{
    bool is_float = resource->data_type == VKD3D_SHADER_RESOURCE_DATA_FLOAT
            || resource->data_type == VKD3D_SHADER_RESOURCE_DATA_UNORM
            || resource->data_type == VKD3D_SHADER_RESOURCE_DATA_SNORM;

    return IR_VECTOR(is_float ? IR_F32 : IR_I32, 4);
}

/* The last row serves any value out of range, which the validator reports. */
static const struct shape
{
    uint8_t axes;
    bool layered, multisampled, cube;
} shapes[] = {
        [VKD3D_SHADER_RESOURCE_BUFFER] = {.axes = 1},
        [VKD3D_SHADER_RESOURCE_TEXTURE_1D] = {.axes = 1},
        [VKD3D_SHADER_RESOURCE_TEXTURE_2D] = {.axes = 2},
        [VKD3D_SHADER_RESOURCE_TEXTURE_2DMS] = {.axes = 2, .multisampled = true},
        [VKD3D_SHADER_RESOURCE_TEXTURE_3D] = {.axes = 3},
        [VKD3D_SHADER_RESOURCE_TEXTURE_CUBE] = {.axes = 3, .cube = true},
        [VKD3D_SHADER_RESOURCE_TEXTURE_1DARRAY] = {.axes = 1, .layered = true},
        [VKD3D_SHADER_RESOURCE_TEXTURE_2DARRAY] = {.axes = 2, .layered = true},
        [VKD3D_SHADER_RESOURCE_TEXTURE_2DMSARRAY] = {.axes = 2, .layered = true, .multisampled = true},
        [VKD3D_SHADER_RESOURCE_TEXTURE_CUBEARRAY] = {.axes = 3, .layered = true, .cube = true},
        {.axes = 1},
};

static const struct shape *shape_of(const struct ir_resource *resource)
{
    return &shapes[MIN(resource->dimension, ARRAY_SIZE(shapes) - 1)];
}

unsigned int ir_dimension_count(const struct ir_resource *resource)
{
    return shape_of(resource)->axes;
}

unsigned int ir_coordinate_count(const struct ir_resource *resource)
{
    return shape_of(resource)->axes + shape_of(resource)->layered;
}

bool ir_is_multisampled(const struct ir_resource *resource)
{
    return shape_of(resource)->multisampled;
}

bool ir_has_samples(const struct ir_resource *resource)
{
    return ir_is_multisampled(resource) && resource->sample_count != 1;
}

bool ir_is_cube(const struct ir_resource *resource)
{
    return shape_of(resource)->cube;
}

const struct source_location *ir_location_of(const struct ir_program *program, ir_ref ref)
{
    const struct ir_origin *origins = program->code.origins.items;
    uint32_t low = 0, high = program->code.origins.count;

    while (low < high)
    {
        uint32_t middle = low + (high - low) / 2;

        if (origins[middle].first <= ref)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? origins[low - 1].location : &program->context->entry_location;
}

bool ir_runs_per_sample(const struct ir_program *program)
{
    for (uint32_t i = 0; program->stage == IR_STAGE_PIXEL && i < program->inputs.elements.count; ++i)
    {
        const struct ir_element *element = &program->inputs.elements.items[i];

        if (element->interpolation >= IR_INTERPOLATION_SAMPLE
                || (element->system_value == VKD3D_SHADER_SV_SAMPLE_INDEX && element->used_mask))
            return true;
    }
    return false;
}

bool ir_uses_builtin(const struct ir_program *program, enum ir_builtin builtin)
{
    const struct ir_code *code = &program->code;

    for (ir_ref ref = 1; ir_code_has(code, IR_OP_LOAD_BUILTIN) && ref < code->instrs.count; ++ref)
    {
        if (ir_at(code, ref)->op == IR_OP_LOAD_BUILTIN && ir_at(code, ref)->index == builtin)
            return true;
    }
    return false;
}

bool ir_uses_waves(const struct ir_program *program)
{
    for (enum ir_op op = IR_OP_WAVE_IS_FIRST; op <= IR_OP_QUAD_SWAP; ++op)
    {
        if (ir_code_has(&program->code, op))
            return true;
    }
    return ir_uses_builtin(program, IR_BUILTIN_LANE_INDEX) || ir_uses_builtin(program, IR_BUILTIN_LANE_COUNT);
}

enum ir_topology ir_output_topology(const struct ir_program *program)
{
    if (program->stage == IR_STAGE_MESH)
        return program->output_primitive == IR_PRIMITIVE_LINE ? IR_TOPOLOGY_LINES : IR_TOPOLOGY_TRIANGLES;
    for (unsigned int i = 0; i < IR_STREAM_COUNT; ++i)
    {
        if (program->output_topologies[i])
            return program->output_topologies[i];
    }
    return IR_TOPOLOGY_NONE;
}

const char *ir_stage_name(enum ir_stage stage)
{
    static const char *const names[IR_STAGE_COUNT] = {
            "pixel", "vertex", "geometry", "hull", "domain", "compute", "mesh", "amplification"};

    return names[stage];
}

enum vkd3d_shader_visibility ir_stage_visibility(enum ir_stage stage)
{
    static const enum vkd3d_shader_visibility visibilities[IR_STAGE_COUNT] = {VKD3D_SHADER_VISIBILITY_PIXEL,
            VKD3D_SHADER_VISIBILITY_VERTEX, VKD3D_SHADER_VISIBILITY_GEOMETRY, VKD3D_SHADER_VISIBILITY_HULL,
            VKD3D_SHADER_VISIBILITY_DOMAIN, VKD3D_SHADER_VISIBILITY_COMPUTE, VKD3D_SHADER_VISIBILITY_EXT_MESH,
            VKD3D_SHADER_VISIBILITY_EXT_AMPLIFICATION};

    return visibilities[stage];
}

char ir_register_letter(const struct ir_resource *resource)
{
    return "tubs"[resource->kind & 3];
}

const char *ir_describe_resource(const struct ir_program *program, const struct ir_resource *resource)
{
    if (resource->flags & IR_RESOURCE_HEAP)
        return resource->kind == VKD3D_SHADER_DESCRIPTOR_TYPE_SAMPLER ? "a sampler of SamplerDescriptorHeap"
                                                                      : "a resource of ResourceDescriptorHeap";
    return arena_printf(&program->context->arena, "%c%u, space %u", ir_register_letter(resource),
            resource->first_register, resource->space);
}

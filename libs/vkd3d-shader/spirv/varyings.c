/* Declares inputs, outputs and patch constants from the signatures: a variable for each element.
 *
 * A location is the register, and patch constants follow the control points. When the previous stage is known, an
 * input takes the place and the type of the output with its semantic, and system values that only pass between two
 * programmable stages are ordinary varyings. */
#include "spirv/writer.h"

#define STAGE(name) (1u << IR_STAGE_##name)
#define SV(name) VKD3D_SHADER_SV_##name
#define BEFORE_RASTERISER (STAGE(VERTEX) | STAGE(DOMAIN) | STAGE(GEOMETRY))
#define INTO_RASTERISER (BEFORE_RASTERISER | STAGE(MESH))
#define AFTER_VERTEX (STAGE(HULL) | STAGE(GEOMETRY))

static const struct system_value
{
    uint32_t semantic;
    uint8_t input_stages, output_stages;
    SpvBuiltIn builtin;
    ir_type type;
    uint8_t length; /* Of an array of scalars. Distances have as many as the signature. */
} system_values[] = {
        {SV(POSITION), STAGE(PIXEL), 0, SpvBuiltInFragCoord, IR_VECTOR(IR_F32, 4), 0},
        {SV(POSITION), AFTER_VERTEX, INTO_RASTERISER, SpvBuiltInPosition, IR_VECTOR(IR_F32, 4), 0},
        {SV(CLIP_DISTANCE), AFTER_VERTEX | STAGE(PIXEL), INTO_RASTERISER, SpvBuiltInClipDistance, IR_F32, 0},
        {SV(CULL_DISTANCE), AFTER_VERTEX | STAGE(PIXEL), INTO_RASTERISER, SpvBuiltInCullDistance, IR_F32, 0},
        {SV(RENDER_TARGET_ARRAY_INDEX), STAGE(PIXEL), INTO_RASTERISER, SpvBuiltInLayer, IR_I32, 0},
        {SV(VIEWPORT_ARRAY_INDEX), STAGE(PIXEL), INTO_RASTERISER, SpvBuiltInViewportIndex, IR_I32, 0},
        {SV(VERTEX_ID), STAGE(VERTEX), 0, SpvBuiltInVertexIndex, IR_I32, 0},
        {SV(INSTANCE_ID), STAGE(VERTEX), 0, SpvBuiltInInstanceIndex, IR_I32, 0},
        {SV(PRIMITIVE_ID), AFTER_VERTEX | STAGE(DOMAIN) | STAGE(PIXEL), STAGE(GEOMETRY) | STAGE(MESH),
                SpvBuiltInPrimitiveId, IR_I32, 0},
        {SV(IS_FRONT_FACE), STAGE(PIXEL), 0, SpvBuiltInFrontFacing, IR_BOOL, 0},
        {SV(SAMPLE_INDEX), STAGE(PIXEL), 0, SpvBuiltInSampleId, IR_I32, 0},
        {SV(TESS_FACTOR_QUADEDGE), STAGE(DOMAIN), STAGE(HULL), SpvBuiltInTessLevelOuter, IR_F32, 4},
        {SV(TESS_FACTOR_TRIEDGE), STAGE(DOMAIN), STAGE(HULL), SpvBuiltInTessLevelOuter, IR_F32, 4},
        {SV(TESS_FACTOR_LINEDEN), STAGE(DOMAIN), STAGE(HULL), SpvBuiltInTessLevelOuter, IR_F32, 4},
        {SV(TESS_FACTOR_LINEDET), STAGE(DOMAIN), STAGE(HULL), SpvBuiltInTessLevelOuter, IR_F32, 4},
        {SV(TESS_FACTOR_QUADINT), STAGE(DOMAIN), STAGE(HULL), SpvBuiltInTessLevelInner, IR_F32, 2},
        {SV(TESS_FACTOR_TRIINT), STAGE(DOMAIN), STAGE(HULL), SpvBuiltInTessLevelInner, IR_F32, 2},
        {SV(DEPTH), 0, STAGE(PIXEL), SpvBuiltInFragDepth, IR_F32, 0},
        {SV(DEPTH_GREATER_EQUAL), 0, STAGE(PIXEL), SpvBuiltInFragDepth, IR_F32, 0},
        {SV(DEPTH_LESS_EQUAL), 0, STAGE(PIXEL), SpvBuiltInFragDepth, IR_F32, 0},
        {SV(COVERAGE), STAGE(PIXEL), STAGE(PIXEL), SpvBuiltInSampleMask, IR_I32, 1},
        {SV(STENCIL_REF), 0, STAGE(PIXEL), SpvBuiltInFragStencilRefEXT, IR_I32, 0},
        {IR_SV_BARYCENTRICS, STAGE(PIXEL), 0, SpvBuiltInBaryCoordKHR, IR_VECTOR(IR_F32, 3), 0},
        {IR_SV_SHADING_RATE, STAGE(PIXEL), 0, SpvBuiltInShadingRateKHR, IR_I32, 0},
        {IR_SV_SHADING_RATE, 0, INTO_RASTERISER & ~STAGE(DOMAIN), SpvBuiltInPrimitiveShadingRateKHR, IR_I32, 0},
        {IR_SV_CULL_PRIMITIVE, 0, STAGE(MESH), SpvBuiltInCullPrimitiveEXT, IR_BOOL, 0},
        {IR_SV_POINT_SIZE, 0, BEFORE_RASTERISER, SpvBuiltInPointSize, IR_F32, 0},
};

/* One element, on its way to a slot. */
struct varying
{
    const struct ir_signature *signature;
    const struct ir_element *element;
    bool is_input, is_patch, is_per_primitive;
    uint32_t vertex_count; /* 0 unless there is an array of vertices. */
};

void spirv_require_streams(struct spirv_writer *w)
{
    spirv_need(w, SPIRV_HAS_FEATURE(w->target, GEOMETRY_STREAMS), "more than one stream", "geometryStreams");
    spirv_require(w->m, SpvCapabilityGeometryStreams, NULL);
}

void spirv_decorate_stream(struct spirv_writer *w, spirv_id variable, uint32_t stream)
{
    if (!stream || w->program->stage != IR_STAGE_GEOMETRY)
        return;
    spirv_require_streams(w);
    SPIRV_DECORATE(w->m, variable, SpvDecorationStream, stream);
}

static const struct system_value *find_system_value(const struct spirv_writer *w, const struct varying *varying)
{
    const struct ir_program *next = w->link->next;
    const struct ir_element *element = varying->element;
    enum ir_stage stage = w->program->stage;
    bool is_linked =
            varying->is_input ? varying->vertex_count && w->link->previous : next && next->stage != IR_STAGE_PIXEL;

    for (size_t i = 0; element->system_value && !element->stream && i < ARRAY_SIZE(system_values); ++i)
    {
        const struct system_value *row = &system_values[i];
        bool is_factor = row->builtin == SpvBuiltInTessLevelOuter || row->builtin == SpvBuiltInTessLevelInner;

        if (row->semantic != element->system_value || is_factor != varying->is_patch
                || !((varying->is_input ? row->input_stages : row->output_stages) >> stage & 1))
            continue;
        if (row->builtin == SpvBuiltInPrimitiveId && varying->is_input && varying->vertex_count
                && element->register_index != IR_NO_REGISTER)
            return NULL;
        return !is_linked || is_factor || element->register_index == IR_NO_REGISTER ? row : NULL;
    }
    return NULL;
}

/* Distances are in the order of their semantic indices. Returns how many there are. */
static uint32_t place_distance(const struct ir_signature *signature, const struct ir_element *element, uint8_t *first)
{
    uint32_t total = 0;

    *first = 0;
    for (uint32_t i = 0; i < signature->elements.count; ++i)
    {
        const struct ir_element *other = &signature->elements.items[i];

        if (other->system_value != element->system_value || other->stream)
            continue;
        total += ir_width(ir_element_type(other));
        if (other->semantic_index < element->semantic_index)
            *first += ir_width(ir_element_type(other));
    }
    return MAX(total, 1);
}

static uint32_t place_in_builtin_array(
        struct spirv_writer *w, const struct varying *varying, const struct system_value *row, struct spirv_slot *slot)
{
    const struct ir_element *element = varying->element;
    uint32_t length = row->length, first = 0;

    if (row->builtin == SpvBuiltInClipDistance || row->builtin == SpvBuiltInCullDistance)
    {
        bool follows_previous = varying->is_input && w->link->previous;

        length = place_distance(
                follows_previous ? &w->link->previous->outputs : varying->signature, element, &slot->first);
        first = slot->first;
    }
    else if (element->system_value == SV(TESS_FACTOR_LINEDET))
    {
        first = 1;
    }
    else if (varying->is_patch && element->system_value != SV(TESS_FACTOR_LINEDEN))
    {
        first = element->semantic_index;
    }

    if (length && (length > 8 || first >= length || ir_width(ir_element_type(element)) > length - first))
        shader_invalid(w->program->context, "%s%u does not fit the array of its system value", element->name,
                element->semantic_index);
    slot->first = first;
    slot->is_array = length;
    return length;
}

static bool lacks_perspective(uint32_t mode)
{
    return mode == IR_INTERPOLATION_NOPERSPECTIVE || mode == IR_INTERPOLATION_NOPERSPECTIVE_CENTROID
            || mode == IR_INTERPOLATION_NOPERSPECTIVE_SAMPLE;
}

static void decorate_per_primitive(struct spirv_writer *w, spirv_id variable)
{
    spirv_require_mesh(w);
    SPIRV_DECORATE(w->m, variable, SpvDecorationPerPrimitiveEXT);
}

static void decorate_interpolation(struct spirv_writer *w, const struct spirv_slot *slot, uint32_t mode)
{
    bool is_varying = slot->builtin == SPIRV_NO_BUILTIN;

    if (is_varying && (mode == IR_INTERPOLATION_CONSTANT || !ir_is_float(slot->type)))
    {
        SPIRV_DECORATE(w->m, slot->variable, SpvDecorationFlat);
        return;
    }
    if (is_varying && lacks_perspective(mode))
        SPIRV_DECORATE(w->m, slot->variable, SpvDecorationNoPerspective);
    if (mode == IR_INTERPOLATION_CENTROID || mode == IR_INTERPOLATION_NOPERSPECTIVE_CENTROID)
        SPIRV_DECORATE(w->m, slot->variable, SpvDecorationCentroid);
    if (mode == IR_INTERPOLATION_SAMPLE || mode == IR_INTERPOLATION_NOPERSPECTIVE_SAMPLE)
        SPIRV_DECORATE(w->m, slot->variable, SpvDecorationSample);
}

static void declare_builtin(
        struct spirv_writer *w, const struct varying *varying, const struct system_value *row, struct spirv_slot *slot)
{
    uint32_t length = place_in_builtin_array(w, varying, row, slot), known = w->builtins.count;

    slot->builtin = row->builtin;
    if (w->target->is_opengl && row->builtin == SpvBuiltInVertexIndex)
        slot->builtin = SpvBuiltInVertexId;
    if (w->target->is_opengl && row->builtin == SpvBuiltInInstanceIndex)
        slot->builtin = SpvBuiltInInstanceId;
    if (row->builtin == SpvBuiltInBaryCoordKHR && lacks_perspective(varying->element->interpolation))
        slot->builtin = SpvBuiltInBaryCoordNoPerspKHR;

    slot->type = row->type;
    slot->per_vertex &= row->builtin != SpvBuiltInPrimitiveId || varying->is_per_primitive;
    slot->variable = spirv_builtin_variable(
            w, slot->builtin, slot->storage, row->type, length, slot->per_vertex ? varying->vertex_count : 0);
    if (known == w->builtins.count)
        return;

    if (varying->is_per_primitive)
        decorate_per_primitive(w, slot->variable);
    else if (row->builtin == SpvBuiltInFragCoord || row->builtin == SpvBuiltInBaryCoordKHR)
        decorate_interpolation(w, slot, varying->element->interpolation);
    else if (row->semantic == SV(DEPTH_GREATER_EQUAL))
        SPIRV_MODE(w, SpvExecutionModeDepthGreater);
    else if (row->semantic == SV(DEPTH_LESS_EQUAL))
        SPIRV_MODE(w, SpvExecutionModeDepthLess);
}

static uint32_t count_registers(const struct ir_signature *signature)
{
    uint32_t count = 0;

    /* IR_NO_REGISTER wraps to 0. */
    for (uint32_t i = 0; i < signature->elements.count; ++i)
        count = MAX(count, signature->elements.items[i].register_index + 1);
    return count;
}

static void declare_located(struct spirv_writer *w, const struct varying *varying, uint32_t location,
        uint32_t component, struct spirv_slot *slot)
{
    struct spirv_module *m = w->m;
    spirv_id type = spirv_type(m, slot->type);

    if (varying->vertex_count)
        type = spirv_array_type(m, type, varying->vertex_count);
    slot->variable = spirv_variable(w->m, slot->storage, type, 0);
    spirv_name(m, slot->variable, varying->element->name);
    SPIRV_DECORATE(m, slot->variable, SpvDecorationLocation, location);
    if (component)
        SPIRV_DECORATE(m, slot->variable, SpvDecorationComponent, component);
    if (varying->is_patch)
        SPIRV_DECORATE(m, slot->variable, SpvDecorationPatch);
    if (varying->is_per_primitive)
        decorate_per_primitive(w, slot->variable);
}

/* A vertex attribute or a render target must have the sign of its format. */
static ir_type signed_type(const struct ir_element *element)
{
    ir_type type = ir_element_type(element);

    return element->component_type == VKD3D_SHADER_COMPONENT_INT ? ir_with_scalar(type, SPIRV_SIGNED) : type;
}

/* The output of the previous stage that an input reads. */
static const struct ir_element *find_source(const struct spirv_writer *w, struct varying *varying)
{
    const struct ir_program *previous = w->link->previous;
    const struct ir_element *element = varying->element;
    const struct ir_element *source =
            ir_find_element(varying->is_patch ? &previous->patch_constants : &previous->outputs, element->name,
                    element->semantic_index, 0);

    if (!source && previous->stage == IR_STAGE_MESH)
    {
        source = ir_find_element(&previous->patch_constants, element->name, element->semantic_index, 0);
        varying->is_per_primitive = true;
    }
    if (!source)
        shader_bad_argument(w->m->context, "the %s shader reads %s%u, which the %s shader does not output",
                ir_stage_name(w->program->stage), element->name, element->semantic_index,
                ir_stage_name(previous->stage));
    return source;
}

static void declare_input(struct spirv_writer *w, const struct varying *input, struct spirv_slot *slot)
{
    const struct ir_program *program = w->program, *previous = w->link->previous;
    struct varying varying = *input;
    struct ir_element source = ir_widened_element(previous ? find_source(w, &varying) : input->element);
    bool at_vertices = !varying.is_per_primitive && w->per_vertex_registers >> input->element->register_index % 32 & 1;
    uint32_t location = source.register_index;

    if (location == IR_NO_REGISTER)
        return;
    if (varying.is_patch || varying.is_per_primitive)
        location += count_registers(previous ? &previous->outputs : &program->inputs);
    if (at_vertices)
    {
        varying.vertex_count = 3;
        slot->per_vertex = true;
    }

    slot->type = program->stage == IR_STAGE_VERTEX ? signed_type(&source) : ir_element_type(&source);
    declare_located(w, &varying, location, ir_element_first_component(&source), slot);
    if (at_vertices)
    {
        spirv_require_barycentrics(w);
        SPIRV_DECORATE(w->m, slot->variable, SpvDecorationPerVertexKHR);
    }
    else if (program->stage == IR_STAGE_PIXEL)
    {
        decorate_interpolation(w, slot, input->element->interpolation);
    }
}

static void declare_render_target(struct spirv_writer *w, const struct varying *varying, struct spirv_slot *slot)
{
    const struct spirv_target *target = w->target;
    uint32_t index = varying->element->register_index;

    if (target->dual_source_blending && index > 1)
        return;

    /* Every component is declared, since blending may read alpha whatever the shader writes. */
    slot->type = ir_with_width(signed_type(varying->element), 4);
    slot->first = ir_element_first_component(varying->element);
    declare_located(w, varying, target->dual_source_blending ? 0 : index, 0, slot);
    if (target->dual_source_blending)
        SPIRV_DECORATE(w->m, slot->variable, SpvDecorationIndex, index);
    if (index < target->output_swizzle_count && target->output_swizzles[index] != VKD3D_SHADER_NO_SWIZZLE)
        slot->swizzle = &target->output_swizzles[index];
}

/* What the next stage reads and this one does not write is 0. The element may be NULL. */
static void declare_mapped(struct spirv_writer *w, const struct vkd3d_shader_varying_map *entry,
        const struct ir_element *element, struct spirv_slot *slot)
{
    struct ir_element wide = element ? *element : (struct ir_element){.component_type = VKD3D_SHADER_COMPONENT_FLOAT};
    struct varying varying = {.element = &wide};

    wide.mask |= entry->input_mask;
    slot->type = ir_element_type(&wide);
    slot->first = element ? ir_element_first_component(element) - ir_element_first_component(&wide) : 0;
    declare_located(w, &varying, entry->input_register_index, ir_element_first_component(&wide), slot);
    if (!element || wide.mask != element->mask)
        SPIRV_DO(w->m, SpvOpStore, slot->variable, spirv_splat(w->m, slot->type, 0));
}

static const struct vkd3d_shader_varying_map_info *varying_map(const struct spirv_writer *w)
{
    return BEFORE_RASTERISER >> w->program->stage & 1 ? w->target->varying_map : NULL;
}

static void declare_output(struct spirv_writer *w, const struct varying *varying, struct spirv_slot *slot)
{
    const struct vkd3d_shader_varying_map_info *map = varying_map(w);
    const struct ir_element *element = varying->element;
    uint32_t location = element->register_index;

    if (location == IR_NO_REGISTER)
        return;
    if (w->program->stage == IR_STAGE_PIXEL)
    {
        declare_render_target(w, varying, slot);
        return;
    }

    for (unsigned int i = 0; map && i < map->varying_count && !slot->variable; ++i)
    {
        if (map->varying_map[i].output_signature_index == element - varying->signature->elements.items)
            declare_mapped(w, &map->varying_map[i], element, slot);
    }
    /* The other streams share their registers with the first, and only reach stream output. */
    if (map || element->stream)
        return;

    if (varying->is_patch || varying->is_per_primitive)
        location += count_registers(&w->program->outputs);
    slot->type = ir_element_type(element);
    declare_located(w, varying, location, ir_element_first_component(element), slot);
}

static struct varying describe_varying(
        const struct spirv_writer *w, const struct ir_signature *signature, uint32_t index)
{
    const struct ir_program *program = w->program;
    struct varying varying = {.signature = signature,
            .element = &signature->elements.items[index],
            .is_patch = signature == &program->patch_constants && program->stage != IR_STAGE_MESH,
            .is_per_primitive = signature == &program->patch_constants && program->stage == IR_STAGE_MESH};

    varying.is_input = signature == &program->inputs || (varying.is_patch && program->stage == IR_STAGE_DOMAIN);
    if (signature == &program->inputs && (AFTER_VERTEX | STAGE(DOMAIN)) >> program->stage & 1)
        varying.vertex_count = MAX(program->input_vertex_count, 1);
    else if (signature == &program->outputs && (STAGE(HULL) | STAGE(MESH)) >> program->stage & 1)
        varying.vertex_count = MAX(program->output_vertex_count, 1);
    else if (varying.is_per_primitive)
        varying.vertex_count = MAX(program->output_primitive_count, 1);
    return varying;
}

struct spirv_slot *spirv_slot(struct spirv_writer *w, const struct ir_signature *signature, uint32_t index)
{
    const struct ir_program *program = w->program;
    struct spirv_slot *slots = signature == &program->inputs ? w->inputs
            : signature == &program->outputs                 ? w->outputs
                                                             : w->patch_constants;
    struct spirv_slot *slot = &slots[index];
    const struct system_value *row;
    struct varying varying;

    if (slot->declared)
        return slot;

    varying = describe_varying(w, signature, index);
    *slot = (struct spirv_slot){.storage = varying.is_input ? SpvStorageClassInput : SpvStorageClassOutput,
            .declared = true,
            .per_vertex = varying.vertex_count,
            .builtin = SPIRV_NO_BUILTIN};
    if ((row = find_system_value(w, &varying)))
        declare_builtin(w, &varying, row, slot);
    else if (varying.is_input)
        declare_input(w, &varying, slot);
    else
        declare_output(w, &varying, slot);
    return slot;
}

/* The next stage may read a varying that is never written, so it must be there. A built-in that is never written
 * must not be. */
static void declare_located_outputs(struct spirv_writer *w, const struct ir_signature *signature)
{
    for (uint32_t i = 0; i < signature->elements.count; ++i)
    {
        struct varying varying = describe_varying(w, signature, i);

        if (!find_system_value(w, &varying))
            spirv_slot(w, signature, i);
    }
}

/* Elements that share a register must be declared alike. */
static uint32_t find_per_vertex_registers(const struct ir_program *program)
{
    const struct ir_code *code = &program->code;
    uint32_t registers = 0;

    for (ir_ref ref = 1; ir_code_has(code, IR_OP_LOAD_AT_VERTEX) && ref < code->instrs.count; ++ref)
    {
        if (ir_at(code, ref)->op == IR_OP_LOAD_AT_VERTEX)
            registers |= 1u << program->inputs.elements.items[ir_at(code, ref)->index].register_index % 32;
    }
    return registers;
}

void spirv_declare_varyings(struct spirv_writer *w)
{
    const struct vkd3d_shader_varying_map_info *map = varying_map(w);
    const struct ir_program *program = w->program;
    struct arena *arena = w->m->arena;

    w->inputs = ARENA_ARRAY(arena, struct spirv_slot, program->inputs.elements.count);
    w->outputs = ARENA_ARRAY(arena, struct spirv_slot, program->outputs.elements.count);
    w->patch_constants = ARENA_ARRAY(arena, struct spirv_slot, program->patch_constants.elements.count);
    w->next_free_location = count_registers(&program->outputs);

    /* Reading the sample's index is what makes Vulkan run a shader for each sample. */
    if (ir_runs_per_sample(program))
        spirv_load_input_builtin(w, SpvBuiltInSampleId, IR_I32);
    if (program->stage == IR_STAGE_PIXEL)
        w->per_vertex_registers = find_per_vertex_registers(program);
    if (program->stage == IR_STAGE_PIXEL || program->stage == IR_STAGE_COMPUTE)
        return;

    declare_located_outputs(w, &program->outputs);
    if (program->stage == IR_STAGE_HULL || program->stage == IR_STAGE_MESH)
        declare_located_outputs(w, &program->patch_constants);

    for (unsigned int i = 0; map && i < map->varying_count; ++i)
    {
        uint32_t index = map->varying_map[i].output_signature_index;

        /* An index past the signature that the caller saw may name a system value that fixed function added. */
        w->next_free_location = MAX(w->next_free_location, map->varying_map[i].input_register_index + 1);
        if (index >= program->outputs.elements.count
                || program->outputs.elements.items[index].register_index == IR_NO_REGISTER)
            declare_mapped(w, &map->varying_map[i], NULL, &(struct spirv_slot){.storage = SpvStorageClassOutput});
    }

    if (w->target->feedback && BEFORE_RASTERISER >> program->stage & 1)
        spirv_declare_feedback(w);
}

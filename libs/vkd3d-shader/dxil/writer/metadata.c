/* The named metadata of a module: its versions, and its entry point with the properties of each stage. */
#include "dxil/writer/writer.h"

#define DEFAULT_MAX_TESSELLATION_FACTOR 64.0f
#define MODEL_WITH_WAVE_RANGES 8

#define NUMBERS_NODE(b, ...) numbers_node(b, DXIL_LIST(__VA_ARGS__))

static dxil_node_ref numbers_node(struct dxil_builder *b, const uint32_t *numbers, size_t count)
{
    dxil_node_ref items[5];

    for (size_t i = 0; i < count; ++i)
        items[i] = dxil_i32_node(b, numbers[i]);
    return dxil_list_node(b, items, count);
}

unsigned int dxil_stream_mask(const struct ir_program *program)
{
    unsigned int mask = 0;

    for (unsigned int stream = 0; stream < IR_STREAM_COUNT; ++stream)
        mask |= program->output_topologies[stream] ? 1u << stream : 0;
    return mask ? mask : 1;
}

/* TPF that emits nothing need not declare a stream, but DXIL must. */
enum ir_topology dxil_output_topology(const struct ir_program *program)
{
    return ir_output_topology(program) ? ir_output_topology(program) : IR_TOPOLOGY_POINTS;
}

enum dxil_mesh_topology dxil_mesh_topology(const struct ir_program *program)
{
    return program->output_primitive == IR_PRIMITIVE_LINE ? DXIL_MESH_LINES : DXIL_MESH_TRIANGLES;
}

static dxil_node_ref hull_node(struct dxil_builder *b, const struct ir_program *program, dxil_value_ref function)
{
    float most = program->max_tessellation_factor ? program->max_tessellation_factor : DEFAULT_MAX_TESSELLATION_FACTOR;

    return DXIL_NODE(b, dxil_value_node(b, function), dxil_i32_node(b, dxil_hull_input_count(program)),
            dxil_i32_node(b, program->output_vertex_count), dxil_i32_node(b, program->domain),
            dxil_i32_node(b, program->partitioning), dxil_i32_node(b, program->tessellator_output),
            dxil_value_node(b, dxil_f32(b, most)));
}

static void add_stage_property(const struct dxil_writer *w, struct dxil_builder *b,
        struct dxil_entry_functions functions, struct dxil_tags *tags)
{
    const struct ir_program *program = w->program;
    dxil_node_ref group = 1u << w->kind & DXIL_STAGES_GROUPS ? numbers_node(b, program->group_size, 3) : 0;

    if (w->kind == DXIL_COMPUTE)
        dxil_add_tag(b, tags, DXIL_PROPERTY_GROUP_SIZE, group);
    else if (w->kind == DXIL_GEOMETRY)
        dxil_add_tag(b, tags, DXIL_PROPERTY_GEOMETRY,
                NUMBERS_NODE(b, program->input_primitive, program->output_vertex_count, dxil_stream_mask(program),
                        dxil_output_topology(program), MAX(program->instance_count, 1)));
    else if (w->kind == DXIL_HULL)
        dxil_add_tag(b, tags, DXIL_PROPERTY_HULL, hull_node(b, program, functions.patch_constants));
    else if (w->kind == DXIL_DOMAIN)
        dxil_add_tag(b, tags, DXIL_PROPERTY_DOMAIN, NUMBERS_NODE(b, program->domain, program->input_vertex_count));
    else if (w->kind == DXIL_MESH)
        dxil_add_tag(b, tags, DXIL_PROPERTY_MESH,
                DXIL_NODE(b, group, dxil_i32_node(b, program->output_vertex_count),
                        dxil_i32_node(b, program->output_primitive_count),
                        dxil_i32_node(b, dxil_mesh_topology(program)), dxil_i32_node(b, w->payload_size)));
    else if (w->kind == DXIL_AMPLIFICATION)
        dxil_add_tag(b, tags, DXIL_PROPERTY_AMPLIFICATION, DXIL_NODE(b, group, dxil_i32_node(b, w->payload_size)));
}

static dxil_node_ref properties_node(
        const struct dxil_writer *w, struct dxil_builder *b, struct dxil_entry_functions functions)
{
    const struct ir_program *program = w->program;
    struct dxil_tags tags = {0};

    if (w->flags)
        dxil_add_tag(b, &tags, DXIL_PROPERTY_FLAGS, dxil_value_node(b, dxil_number(b, DXIL_I64, w->flags)));
    add_stage_property(w, b, functions, &tags);
    if (program->wave_size && w->target.model < MODEL_WITH_WAVE_RANGES)
        dxil_add_tag(b, &tags, DXIL_PROPERTY_WAVE_SIZE, NUMBERS_NODE(b, program->wave_size));
    else if (program->wave_size)
        dxil_add_tag(b, &tags, DXIL_PROPERTY_WAVE_SIZE_RANGE,
                program->max_wave_size > program->wave_size
                        ? NUMBERS_NODE(b, program->wave_size, program->max_wave_size, program->preferred_wave_size)
                        : NUMBERS_NODE(b, program->wave_size, 0, 0));
    return dxil_tags_node(b, &tags);
}

static void name_node(struct dxil_builder *b, const char *name, dxil_node_ref node)
{
    if (node)
        dxil_name_nodes(b, name, &node, 1);
}

void dxil_add_metadata(
        const struct dxil_writer *w, struct dxil_builder *b, struct dxil_entry_functions functions, bool reflects)
{
    static const char *const stage_names[DXIL_SHADER_KIND_COUNT] = {
            "ps", "vs", "gs", "hs", "ds", "cs", [DXIL_MESH] = "ms", [DXIL_AMPLIFICATION] = "as"};
    struct dxil_reflection types = {
            .b = b, .is_whole = reflects, .structures.arena = w->arena, .layouts.arena = w->arena};
    dxil_node_ref resources = dxil_resources_node(w, &types);

    name_node(b, "llvm.ident", DXIL_NODE(b, dxil_string_node(b, "vkd3d-shader")));
    name_node(b, DXIL_NAME_VERSION, NUMBERS_NODE(b, 1, w->target.model));
    name_node(b, DXIL_NAME_VALIDATOR_VERSION, NUMBERS_NODE(b, 1, w->target.validator));
    name_node(b, DXIL_NAME_SHADER_MODEL,
            DXIL_NODE(b, dxil_string_node(b, stage_names[w->kind]), dxil_i32_node(b, 6),
                    dxil_i32_node(b, w->target.model)));
    name_node(b, DXIL_NAME_RESOURCES, resources);
    if (types.annotations.count)
        name_node(b, DXIL_NAME_TYPE_ANNOTATIONS, dxil_list_node(b, types.annotations.items, types.annotations.count));
    if (!reflects)
        name_node(b, DXIL_NAME_VIEW_ID_STATE, dxil_dependencies_node(w, b));
    name_node(b, DXIL_NAME_ENTRY_POINTS,
            DXIL_NODE(b, dxil_value_node(b, functions.main), dxil_string_node(b, w->entry_name),
                    dxil_signatures_node(w, b), resources, properties_node(w, b, functions)));
}

/* The PSV0 section: what Direct3D's runtime checks a pipeline against, so that it need not read bitcode. Its records
 * have grown with the validator's version, and each list of them states their size. */
#include "dxil/writer/writer.h"

#define VALIDATOR_WITH_KINDS 6
#define VALIDATOR_WITH_ENTRY_NAME 8

struct runtime_info
{
    union
    {
        uint32_t words[4];
        struct
        {
            uint8_t has_position;
        } vertex;
        struct
        {
            uint32_t input_count, output_count, domain, output_primitive;
        } hull;
        struct
        {
            uint32_t input_count, has_position, domain;
        } domain;
        struct
        {
            uint32_t input_primitive, output_topology, stream_mask, has_position;
        } geometry;
        struct
        {
            uint8_t has_depth, runs_per_sample;
        } pixel;
        struct
        {
            uint32_t shared_size, shared_size_for_each_view, payload_size;
            uint16_t vertex_count, primitive_count;
        } mesh;
        struct
        {
            uint32_t payload_size;
        } amplification;
    };
    uint32_t least_lanes, most_lanes;

    /* Version 1. */
    uint8_t shader_kind, uses_view_id;
    union
    {
        uint16_t geometry_vertex_count;
        struct
        {
            uint8_t patch_rows, mesh_topology;
        };
    };
    uint8_t element_counts[3];
    uint8_t input_rows, output_rows[IR_STREAM_COUNT];

    /* Version 2. */
    uint32_t group_size[3];

    /* Version 3. */
    uint32_t entry_name_offset;
};

enum resource_type
{
    RESOURCE_SAMPLER = 1,
    RESOURCE_CBV,
    RESOURCE_SRV, /* This and the next are followed by their raw and structured forms. */
    RESOURCE_UAV = 6,
    RESOURCE_UAV_WITH_COUNTER = 9,
};

struct stored_resource
{
    uint32_t type, space, first_register, last_register;
    /* Version 1. */
    uint32_t kind, has_64_bit_atomics;
};

struct stored_element
{
    uint32_t name_offset, first_index;
    uint8_t row_count, first_row;
    uint8_t columns; /* count | first << 4 | has a register << 6 */
    uint8_t semantic, component_type, interpolation;
    uint8_t stream; /* << 4, over the mask of columns that are indexed, which we never do */
    uint8_t reserved;
};

struct tables
{
    struct text elements, names;
    VECTOR(uint32_t) indices;
};

static bool runs_per_sample(const struct dxil_written_signature *inputs)
{
    for (uint32_t i = 0; i < inputs->count; ++i)
    {
        if (inputs->elements[i].semantic == DXIL_SEMANTIC_SAMPLE_INDEX
                || inputs->elements[i].interpolation >= IR_INTERPOLATION_SAMPLE)
            return true;
    }
    return false;
}

static void describe_stage(const struct dxil_writer *w, struct runtime_info *info)
{
    bool has_position = dxil_find_semantic(w, SIGNATURE_OUTPUT, DXIL_SEMANTIC_POSITION);
    const struct ir_program *program = w->program;

    switch (program->stage)
    {
        case IR_STAGE_VERTEX:
            info->vertex.has_position = has_position;
            break;
        case IR_STAGE_HULL:
            info->hull.input_count = dxil_hull_input_count(program);
            info->hull.output_count = program->output_vertex_count;
            info->hull.domain = program->domain;
            info->hull.output_primitive = program->tessellator_output;
            break;
        case IR_STAGE_DOMAIN:
            info->domain.input_count = program->input_vertex_count;
            info->domain.has_position = has_position;
            info->domain.domain = program->domain;
            break;
        case IR_STAGE_GEOMETRY:
            info->geometry.input_primitive = program->input_primitive;
            info->geometry.output_topology = dxil_output_topology(program);
            info->geometry.stream_mask = dxil_stream_mask(program);
            info->geometry.has_position = has_position;
            info->geometry_vertex_count = program->output_vertex_count;
            break;
        case IR_STAGE_PIXEL:
            for (enum dxil_semantic depth = DXIL_SEMANTIC_DEPTH; depth <= DXIL_SEMANTIC_DEPTH_GREATER_EQUAL; ++depth)
                info->pixel.has_depth |= !!dxil_find_semantic(w, SIGNATURE_OUTPUT, depth);
            info->pixel.runs_per_sample = runs_per_sample(&w->signatures[SIGNATURE_INPUT]);
            break;
        case IR_STAGE_MESH:
            info->mesh.shared_size = w->shared_size;
            info->mesh.payload_size = w->payload_size;
            info->mesh.vertex_count = program->output_vertex_count;
            info->mesh.primitive_count = program->output_primitive_count;
            info->mesh_topology = dxil_mesh_topology(program);
            break;
        case IR_STAGE_AMPLIFICATION:
            info->amplification.payload_size = w->payload_size;
            break;
        default:
            break;
    }
}

static unsigned int row_count(uint32_t scalar_count)
{
    return (scalar_count + 3) / 4;
}

static struct runtime_info describe_program(const struct dxil_writer *w)
{
    const struct ir_program *program = w->program;
    struct runtime_info info = {
            .words = {0},
            .least_lanes = program->wave_size,
            .most_lanes = program->wave_size ? MAX(program->wave_size, program->max_wave_size) : UINT32_MAX,
            .shader_kind = w->kind,
            .uses_view_id = w->flags & DXIL_FLAG_VIEW_ID ? 1 : 0,
            .input_rows = row_count(w->signatures[SIGNATURE_INPUT].scalar_counts[0]),
    };

    info.patch_rows = row_count(w->signatures[SIGNATURE_PATCH_CONSTANT].scalar_counts[0]);
    for (size_t kind = 0; kind < ARRAY_SIZE(w->signatures); ++kind)
        info.element_counts[kind] = w->signatures[kind].count;
    for (unsigned int stream = 0; stream < IR_STREAM_COUNT; ++stream)
        info.output_rows[stream] = row_count(w->signatures[SIGNATURE_OUTPUT].scalar_counts[stream]);
    if (1u << w->kind & DXIL_STAGES_GROUPS)
        memcpy(info.group_size, program->group_size, sizeof(info.group_size));
    describe_stage(w, &info);
    return info;
}

static struct stored_resource store_resource(const struct dxil_range *range)
{
    static const uint8_t types[] = {[DXIL_CLASS_SRV] = RESOURCE_SRV,
            [DXIL_CLASS_UAV] = RESOURCE_UAV,
            [DXIL_CLASS_CBV] = RESOURCE_CBV,
            [DXIL_CLASS_SAMPLER] = RESOURCE_SAMPLER};
    const struct ir_resource *resource = range->resource;

    return (struct stored_resource){
            .type = range->has_counter ? RESOURCE_UAV_WITH_COUNTER : types[resource->kind] + resource->layout,
            .space = resource->space,
            .first_register = resource->first_register,
            .last_register = dxil_last_register(resource),
            .kind = range->kind,
            .has_64_bit_atomics = range->has_64_bit_atomics,
    };
}

static void write_resources(const struct dxil_writer *w, struct text *out)
{
    static const uint8_t order[] = {DXIL_CLASS_CBV, DXIL_CLASS_SAMPLER, DXIL_CLASS_SRV, DXIL_CLASS_UAV};
    size_t size = w->target.validator >= VALIDATOR_WITH_KINDS ? sizeof(struct stored_resource)
                                                              : offsetof(struct stored_resource, kind);
    uint32_t count = 0;

    for (size_t i = 0; i < ARRAY_SIZE(order); ++i)
        count += w->classes[i].count;
    text_add_u32(out, count);
    if (count)
        text_add_u32(out, size);
    for (size_t i = 0; i < ARRAY_SIZE(order); ++i)
    {
        for (uint32_t id = 0; id < w->classes[order[i]].count; ++id)
        {
            struct stored_resource stored = store_resource(w->classes[order[i]].items[id]);

            text_append(out, &stored, size);
        }
    }
}

/* Elements share runs of semantic indices. */
static uint32_t add_indices(struct tables *tables, const struct dxil_written_element *element)
{
    for (uint32_t first = 0; first + element->rows.count <= tables->indices.count; ++first)
    {
        uint32_t row = 0;

        while (row < element->rows.count
                && tables->indices.items[first + row] == element->rows.items[row]->semantic_index)
            ++row;
        if (row == element->rows.count)
            return first;
    }
    for (uint32_t row = 0; row < element->rows.count; ++row)
        VECTOR_PUSH(tables->names.arena, &tables->indices, element->rows.items[row]->semantic_index);
    return tables->indices.count - element->rows.count;
}

static uint32_t add_name(struct tables *tables, const char *name)
{
    return text_append(&tables->names, name, strlen(name) + 1);
}

static void add_element(struct tables *tables, const struct dxil_written_element *element)
{
    const struct stored_element stored = {
            .name_offset = element->semantic == DXIL_SEMANTIC_ARBITRARY ? add_name(tables, element->name) : 0,
            .first_index = add_indices(tables, element),
            .row_count = element->rows.count,
            .first_row = MAX(element->first_row, 0),
            .columns = element->column_count | (element->first_row < 0 ? 0 : element->first_column << 4 | 1 << 6),
            .semantic = element->semantic,
            .component_type = element->stored_type,
            .interpolation = element->interpolation,
            .stream = element->stream << 4,
    };

    text_append(&tables->elements, &stored, sizeof(stored));
}

static void write_tables(struct text *out, struct tables *tables)
{
    text_extend(&tables->names, -tables->names.size % sizeof(uint32_t));
    text_add_u32(out, tables->names.size);
    text_append(out, tables->names.data, tables->names.size);
    text_add_u32(out, tables->indices.count);
    if (!tables->elements.size)
        return;
    text_append(out, tables->indices.items, tables->indices.count * sizeof(uint32_t));
    text_add_u32(out, sizeof(struct stored_element));
    text_append(out, tables->elements.data, tables->elements.size);
}

/* These are the tables of dx.viewIdState, with the inputs rounded up to whole rows. */
static void write_dependencies(const struct dxil_writer *w, struct text *out)
{
    for (uint32_t i = 0; i < w->dependencies.count; ++i)
    {
        const struct dxil_dependencies *table = &w->dependencies.items[i];

        if (table->on_view)
            text_append(out, table->on_view, table->word_count * sizeof(uint32_t));
    }
    for (uint32_t i = 0; i < w->dependencies.count; ++i)
    {
        const struct dxil_dependencies *table = &w->dependencies.items[i];

        text_append(out, table->on_inputs, align_up(table->input_count, 4) * table->word_count * sizeof(uint32_t));
    }
}

static size_t runtime_info_size(unsigned int validator)
{

    if (validator < VALIDATOR_WITH_KINDS)
        return offsetof(struct runtime_info, group_size);
    if (validator < VALIDATOR_WITH_ENTRY_NAME)
        return offsetof(struct runtime_info, entry_name_offset);
    return sizeof(struct runtime_info);
}

struct vkd3d_shader_code dxil_write_pipeline_state(const struct dxil_writer *w)
{
    struct text out = {.arena = w->arena};
    struct tables tables = {.elements = out, .names = out};
    struct runtime_info info = describe_program(w);

    add_name(&tables, "");
    for (size_t kind = 0; kind < ARRAY_SIZE(w->signatures); ++kind)
    {
        for (uint32_t i = 0; i < w->signatures[kind].count; ++i)
            add_element(&tables, &w->signatures[kind].elements[i]);
    }
    if (w->target.validator >= VALIDATOR_WITH_ENTRY_NAME)
        info.entry_name_offset = add_name(&tables, w->entry_name);

    text_add_u32(&out, runtime_info_size(w->target.validator));
    text_append(&out, &info, runtime_info_size(w->target.validator));
    write_resources(w, &out);
    write_tables(&out, &tables);
    write_dependencies(w, &out);
    return (struct vkd3d_shader_code){out.data, out.size};
}

/* Signatures: DXIL's elements, which may span rows, made from the IR's; their metadata; and their sections. */
#include "container/signature.h"
#include "dxil/writer/writer.h"

#include <strings.h>

#define NAME_LIMIT 64
#define ROW_LIMIT 32
#define SHORT_RUN 16
/* The first validators that know which components are used, and that share names and pad a section. */
#define VALIDATOR_WITH_USED_MASKS 5
#define VALIDATOR_WITH_SHARED_NAMES 7

static const struct system_value
{
    const char *name;
    uint8_t value, semantic;
} system_values[] = {
        {"SV_Position", VKD3D_SHADER_SV_POSITION, DXIL_SEMANTIC_POSITION},
        {"SV_Target", VKD3D_SHADER_SV_TARGET, DXIL_SEMANTIC_TARGET},
        {"SV_ClipDistance", VKD3D_SHADER_SV_CLIP_DISTANCE, DXIL_SEMANTIC_CLIP_DISTANCE},
        {"SV_CullDistance", VKD3D_SHADER_SV_CULL_DISTANCE, DXIL_SEMANTIC_CULL_DISTANCE},
        {"SV_RenderTargetArrayIndex", VKD3D_SHADER_SV_RENDER_TARGET_ARRAY_INDEX,
                DXIL_SEMANTIC_RENDER_TARGET_ARRAY_INDEX},
        {"SV_ViewportArrayIndex", VKD3D_SHADER_SV_VIEWPORT_ARRAY_INDEX, DXIL_SEMANTIC_VIEWPORT_ARRAY_INDEX},
        {"SV_VertexID", VKD3D_SHADER_SV_VERTEX_ID, DXIL_SEMANTIC_VERTEX_ID},
        {"SV_PrimitiveID", VKD3D_SHADER_SV_PRIMITIVE_ID, DXIL_SEMANTIC_PRIMITIVE_ID},
        {"SV_InstanceID", VKD3D_SHADER_SV_INSTANCE_ID, DXIL_SEMANTIC_INSTANCE_ID},
        {"SV_IsFrontFace", VKD3D_SHADER_SV_IS_FRONT_FACE, DXIL_SEMANTIC_IS_FRONT_FACE},
        {"SV_SampleIndex", VKD3D_SHADER_SV_SAMPLE_INDEX, DXIL_SEMANTIC_SAMPLE_INDEX},
        {"SV_TessFactor", VKD3D_SHADER_SV_TESS_FACTOR_QUADEDGE, DXIL_SEMANTIC_TESS_FACTOR},
        {"SV_TessFactor", VKD3D_SHADER_SV_TESS_FACTOR_TRIEDGE, DXIL_SEMANTIC_TESS_FACTOR},
        {"SV_TessFactor", VKD3D_SHADER_SV_TESS_FACTOR_LINEDET, DXIL_SEMANTIC_TESS_FACTOR},
        {"SV_TessFactor", VKD3D_SHADER_SV_TESS_FACTOR_LINEDEN, DXIL_SEMANTIC_TESS_FACTOR},
        {"SV_InsideTessFactor", VKD3D_SHADER_SV_TESS_FACTOR_QUADINT, DXIL_SEMANTIC_INSIDE_TESS_FACTOR},
        {"SV_InsideTessFactor", VKD3D_SHADER_SV_TESS_FACTOR_TRIINT, DXIL_SEMANTIC_INSIDE_TESS_FACTOR},
        {"SV_Barycentrics", IR_SV_BARYCENTRICS, DXIL_SEMANTIC_BARYCENTRICS},
        {"SV_ShadingRate", IR_SV_SHADING_RATE, DXIL_SEMANTIC_SHADING_RATE},
        {"SV_CullPrimitive", IR_SV_CULL_PRIMITIVE, DXIL_SEMANTIC_CULL_PRIMITIVE},
        {"SV_Depth", VKD3D_SHADER_SV_DEPTH, DXIL_SEMANTIC_DEPTH},
        {"SV_Coverage", VKD3D_SHADER_SV_COVERAGE, DXIL_SEMANTIC_COVERAGE},
        {"SV_DepthGreaterEqual", VKD3D_SHADER_SV_DEPTH_GREATER_EQUAL, DXIL_SEMANTIC_DEPTH_GREATER_EQUAL},
        {"SV_DepthLessEqual", VKD3D_SHADER_SV_DEPTH_LESS_EQUAL, DXIL_SEMANTIC_DEPTH_LESS_EQUAL},
        {"SV_StencilRef", VKD3D_SHADER_SV_STENCIL_REF, DXIL_SEMANTIC_STENCIL_REF},
};

/* What an element's component type is to instructions, to sections, and as a minimum precision. */
static const struct
{
    uint8_t type, stored, precision;
} component_types[DXIL_COMPONENT_TYPE_COUNT] = {
        [DXIL_COMPONENT_BOOL] = {DXIL_I1, 1, 0},
        [DXIL_COMPONENT_U32] = {DXIL_I32, 1, 0},
        [DXIL_COMPONENT_I32] = {DXIL_I32, 2, 0},
        [DXIL_COMPONENT_F32] = {DXIL_F32, 3, 0},
        [DXIL_COMPONENT_U16] = {DXIL_I16, 4, VKD3D_SHADER_MINIMUM_PRECISION_UINT_16},
        [DXIL_COMPONENT_I16] = {DXIL_I16, 5, VKD3D_SHADER_MINIMUM_PRECISION_INT_16},
        [DXIL_COMPONENT_F16] = {DXIL_F16, 6, VKD3D_SHADER_MINIMUM_PRECISION_FLOAT_16},
};

static const struct system_value *find_system_value(
        const struct dxil_writer *w, const struct ir_element *element, bool is_vertex_input)
{
    static const struct system_value arbitrary = {NULL, VKD3D_SHADER_SV_NONE, DXIL_SEMANTIC_ARBITRARY};

    /* FXC marks an instance ID wherever it is passed on. */
    if (!element->system_value || (element->system_value == VKD3D_SHADER_SV_INSTANCE_ID && !is_vertex_input))
        return &arbitrary;
    for (size_t i = 0; i < ARRAY_SIZE(system_values); ++i)
    {
        if (system_values[i].value == element->system_value)
            return &system_values[i];
    }
    shader_invalid(w->context, "DXIL has no system value like that of %s", element->name);
}

static enum dxil_component_type component_type_of(const struct ir_element *element)
{
    bool is_small = element->minimum_precision;

    if (element->system_value == IR_SV_CULL_PRIMITIVE)
        return DXIL_COMPONENT_BOOL;
    if (element->system_value == VKD3D_SHADER_SV_STENCIL_REF || element->system_value == VKD3D_SHADER_SV_COVERAGE)
        return DXIL_COMPONENT_U32;
    switch (element->component_type)
    {
        case VKD3D_SHADER_COMPONENT_FLOAT:
            return is_small ? DXIL_COMPONENT_F16 : DXIL_COMPONENT_F32;
        case VKD3D_SHADER_COMPONENT_INT:
            /* The system values that are integers are all unsigned. */
            if (element->system_value && element->system_value != VKD3D_SHADER_SV_TARGET)
                return DXIL_COMPONENT_U32;
            return is_small ? DXIL_COMPONENT_I16 : DXIL_COMPONENT_I32;
        case VKD3D_SHADER_COMPONENT_FLOAT16:
            return DXIL_COMPONENT_F16;
        case VKD3D_SHADER_COMPONENT_INT16:
            return DXIL_COMPONENT_I16;
        case VKD3D_SHADER_COMPONENT_UINT16:
            return DXIL_COMPONENT_U16;
        default:
            return is_small ? DXIL_COMPONENT_U16 : DXIL_COMPONENT_U32;
    }
}

static bool is_tessellation_factor(enum dxil_semantic semantic)
{
    return semantic == DXIL_SEMANTIC_TESS_FACTOR || semantic == DXIL_SEMANTIC_INSIDE_TESS_FACTOR;
}

/* The element of which this one is the next row, if any. Before model 6 the factors are an element each. */
static struct dxil_written_element *find_array(
        const struct dxil_written_signature *signature, const struct ir_element *row, enum dxil_semantic semantic)
{
    for (uint32_t i = 0; i < signature->count && is_tessellation_factor(semantic); ++i)
    {
        if (signature->elements[i].semantic == semantic)
            return &signature->elements[i];
    }
    return row->row && signature->count ? &signature->elements[signature->count - 1] : NULL;
}

static void add_row(struct dxil_writer *w, struct dxil_written_signature *signature, const struct ir_element *row,
        struct dxil_place *place)
{
    const struct system_value *system_value =
            find_system_value(w, row, w->kind == DXIL_VERTEX && signature == &w->signatures[SIGNATURE_INPUT]);
    struct dxil_written_element *element = find_array(signature, row, system_value->semantic);
    enum dxil_component_type type = component_type_of(row);

    if (!element)
    {
        bool has_register = row->register_index != IR_NO_REGISTER && row->system_value != VKD3D_SHADER_SV_SAMPLE_INDEX;

        element = &signature->elements[signature->count++];
        *element = (struct dxil_written_element){
                .name = system_value->name ? system_value->name : row->name,
                .semantic = system_value->semantic,
                .component_type = type,
                .stored_type = component_types[type].stored,
                .type = component_types[type].type,
                .interpolation = row->interpolation,
                .stream = row->stream,
                .first_row = has_register ? (int)row->register_index : -1,
                .first_column = has_register ? (int)ir_element_first_component(row) : -1,
                .column_count = ir_width(ir_element_type(row)),
        };
        if (!*element->name || strlen(element->name) > NAME_LIMIT)
            shader_invalid(w->context, "the semantic '%s' must have from 1 to %u characters", row->name, NAME_LIMIT);
    }
    if (element->first_row >= 0
            && (row->register_index >= ROW_LIMIT || row->register_index != element->first_row + element->rows.count))
        shader_invalid(w->context, "%s%u is in register %u; DXIL has %u, and the rows of an array must be adjacent",
                row->name, row->semantic_index, row->register_index, ROW_LIMIT);
    *place = (struct dxil_place){element, element->rows.count};
    VECTOR_PUSH(w->arena, &element->rows, row);
}

/* TPF puts a tessellation factor first in its register, and DXIL wants it last. */
static void move_factors_last(struct dxil_written_signature *signature)
{
    uint32_t rows = 0;

    for (uint32_t i = 0; i < signature->count; ++i)
    {
        struct dxil_written_element *element = &signature->elements[i];

        if (!is_tessellation_factor(element->semantic) || element->first_column)
            continue;
        rows |= (uint32_t)(((uint64_t)1 << element->rows.count) - 1) << element->first_row;
        element->first_column = 3;
    }
    for (uint32_t i = 0; i < signature->count; ++i)
    {
        struct dxil_written_element *element = &signature->elements[i];

        if (!is_tessellation_factor(element->semantic) && element->first_column > 0 && rows >> element->first_row & 1)
            --element->first_column;
    }
}

/* TPF has a mode only for the inputs that a pixel shader reads. DXIL needs one that suits each whole register. */
static void choose_interpolation(struct dxil_written_signature *signature)
{
    uint8_t modes[IR_STREAM_COUNT][ROW_LIMIT + 1] = {0};

    for (uint32_t i = 0; i < signature->count; ++i)
    {
        const struct dxil_written_element *element = &signature->elements[i];
        uint8_t *mode = &modes[element->stream][element->first_row + 1];

        if (!dxil_is_float_type(element->type))
            *mode = IR_INTERPOLATION_CONSTANT;
        else if (!*mode)
            *mode = element->interpolation;
    }
    for (uint32_t i = 0; i < signature->count; ++i)
    {
        struct dxil_written_element *element = &signature->elements[i];

        element->interpolation = modes[element->stream][element->first_row + 1];
        if (!element->interpolation)
            element->interpolation = element->semantic == DXIL_SEMANTIC_POSITION ? IR_INTERPOLATION_NOPERSPECTIVE
                                                                                 : IR_INTERPOLATION_LINEAR;
    }
}

/* Within a register, DXIL wants ordinary values first, and last those that the system may generate. */
static unsigned int column_rank(const struct dxil_written_element *element)
{
    if (element->semantic == DXIL_SEMANTIC_PRIMITIVE_ID || element->semantic == DXIL_SEMANTIC_IS_FRONT_FACE)
        return 2;
    return element->semantic != DXIL_SEMANTIC_ARBITRARY;
}

/* To reorder them would break the link with a stage that declares only some of them. */
static void check_columns(const struct dxil_writer *w, const struct dxil_written_signature *signature)
{
    const struct dxil_written_element *end = signature->elements + signature->count;

    for (const struct dxil_written_element *left = signature->elements; left < end; ++left)
    {
        for (const struct dxil_written_element *right = signature->elements; right < end; ++right)
        {
            if (left->stream == right->stream && left->first_row == right->first_row
                    && left->first_column < right->first_column && column_rank(left) > column_rank(right))
                shader_invalid(w->context, "%s follows %s in register %d, and DXIL allows only the other order",
                        right->name, left->name, left->first_row);
        }
    }
}

static bool is_interpolated(enum ir_stage stage, enum signature_kind kind)
{
    if (kind == SIGNATURE_PATCH_CONSTANT)
        return stage == IR_STAGE_MESH;
    return stage != (kind == SIGNATURE_INPUT ? IR_STAGE_VERTEX : IR_STAGE_PIXEL);
}

void dxil_plan_signatures(struct dxil_writer *w)
{
    const struct ir_program *program = w->program;
    const struct ir_signature *sources[] = {&program->inputs, &program->outputs, &program->patch_constants};

    for (enum signature_kind kind = 0; kind < ARRAY_SIZE(sources); ++kind)
    {
        struct dxil_written_signature *signature = &w->signatures[kind];
        uint32_t count = sources[kind]->elements.count;

        signature->elements = ARENA_ARRAY(w->arena, struct dxil_written_element, count);
        signature->places = ARENA_ARRAY(w->arena, struct dxil_place, count);
        for (uint32_t i = 0; i < count; ++i)
            add_row(w, signature, &sources[kind]->elements.items[i], &signature->places[i]);

        if (program->major < 6 && kind == SIGNATURE_PATCH_CONSTANT)
            move_factors_last(signature);
        if (program->major < 6 && is_interpolated(program->stage, kind))
            choose_interpolation(signature);
        if (program->major < 6)
            check_columns(w, signature);
        for (uint32_t i = 0; i < signature->count; ++i)
        {
            const struct dxil_written_element *element = &signature->elements[i];
            uint32_t *scalar_count = &signature->scalar_counts[element->stream];

            if (element->first_row >= 0)
                *scalar_count = MAX(*scalar_count,
                        4 * (element->first_row + element->rows.count - 1) + element->first_column
                                + element->column_count);
        }
    }
}

const struct dxil_written_element *dxil_find_semantic(
        const struct dxil_writer *w, enum signature_kind kind, enum dxil_semantic semantic)
{
    for (uint32_t i = 0; i < w->signatures[kind].count; ++i)
    {
        if (w->signatures[kind].elements[i].semantic == semantic)
            return &w->signatures[kind].elements[i];
    }
    return NULL;
}

static dxil_node_ref byte_node(struct dxil_builder *b, uint8_t value)
{
    return dxil_value_node(b, dxil_i8(b, value));
}

static dxil_node_ref element_node(
        const struct dxil_writer *w, struct dxil_builder *b, const struct dxil_written_element *element, uint32_t id)
{
    dxil_node_ref *indices = ARENA_ARRAY(w->arena, dxil_node_ref, element->rows.count);
    struct dxil_tags tags = {0};

    for (uint32_t row = 0; row < element->rows.count; ++row)
        indices[row] = dxil_i32_node(b, element->rows.items[row]->semantic_index);
    if (element->stream)
        dxil_add_tag(b, &tags, DXIL_ELEMENT_TAG_STREAM, dxil_i32_node(b, element->stream));
    if (element->used_mask && w->target.validator >= VALIDATOR_WITH_USED_MASKS)
        dxil_add_tag(b, &tags, DXIL_ELEMENT_TAG_USED_MASK, dxil_i32_node(b, element->used_mask));

    return DXIL_NODE(b, dxil_i32_node(b, id), dxil_string_node(b, element->name), byte_node(b, element->component_type),
            byte_node(b, element->semantic), dxil_list_node(b, indices, element->rows.count),
            byte_node(b, element->interpolation), dxil_i32_node(b, element->rows.count),
            byte_node(b, element->column_count), dxil_i32_node(b, element->first_row),
            byte_node(b, element->first_column), dxil_tags_node(b, &tags));
}

dxil_node_ref dxil_signatures_node(const struct dxil_writer *w, struct dxil_builder *b)
{
    dxil_node_ref lists[ARRAY_SIZE(w->signatures)] = {0};

    for (size_t kind = 0; kind < ARRAY_SIZE(lists); ++kind)
    {
        const struct dxil_written_signature *signature = &w->signatures[kind];
        dxil_node_ref *elements = ARENA_ARRAY(w->arena, dxil_node_ref, signature->count);

        for (uint32_t i = 0; i < signature->count; ++i)
            elements[i] = element_node(w, b, &signature->elements[i], i);
        if (signature->count)
            lists[kind] = dxil_list_node(b, elements, signature->count);
    }
    return lists[0] || lists[1] || lists[2] ? dxil_list_node(b, lists, ARRAY_SIZE(lists)) : 0;
}

/* One row, as ISG1, OSG1 and PSG1 hold it. The validator wants a section to be just what it would write itself. */
struct stored_row
{
    uint32_t stream, name_offset, semantic_index, system_value, component_type, register_index;
    uint8_t mask, used_mask; /* Of what the shader writes, the second names the components that are never written. */
    uint16_t padding;
    uint32_t minimum_precision;
};

static bool precedes(const struct stored_row *a, const struct stored_row *b)
{
    if (a->stream != b->stream)
        return a->stream < b->stream;
    if (a->register_index != b->register_index)
        return a->register_index < b->register_index;
    return a->name_offset < b->name_offset;
}

static void swap_rows(struct stored_row *a, struct stored_row *b)
{
    struct stored_row kept = *a;

    *a = *b;
    *b = kept;
}

static struct stored_row *median_of(struct stored_row *a, struct stored_row *b, struct stored_row *c)
{
    if (precedes(a, b))
        return precedes(b, c) ? b : precedes(a, c) ? c : a;
    return precedes(a, c) ? a : precedes(b, c) ? c : b;
}

/* Two rows with one name can share a register, and the validator wants them as its own sort, which is not stable,
 * leaves them. On Linux that is this quicksort, which leaves short runs to an insertion sort. */
static void sort_rows(struct stored_row *rows, size_t count)
{
    size_t low = 1, high = count;

    if (count <= SHORT_RUN)
    {
        for (size_t i = 1; i < count; ++i)
        {
            for (size_t j = i; j && precedes(&rows[j], &rows[j - 1]); --j)
                swap_rows(&rows[j], &rows[j - 1]);
        }
        return;
    }

    swap_rows(rows, median_of(rows + 1, rows + count / 2, rows + count - 1));
    for (;; ++low)
    {
        while (precedes(&rows[low], rows))
            ++low;
        while (precedes(rows, &rows[--high]))
            ;
        if (low >= high)
            break;
        swap_rows(&rows[low], &rows[high]);
    }
    sort_rows(rows, low);
    sort_rows(rows + low, count - low);
}

static struct stored_row store_row(
        const struct dxil_writer *w, const struct dxil_written_element *element, uint32_t row, bool is_written)
{
    unsigned int shift = MAX(element->first_column, 0), used_mask = element->used_mask << shift;
    struct stored_row stored = {
            .stream = element->stream,
            .semantic_index = element->rows.items[row]->semantic_index,
            .system_value = element->semantic ? element->rows.items[row]->system_value : 0,
            .component_type = element->stored_type,
            .register_index = element->first_row < 0 ? IR_NO_REGISTER : element->first_row + row,
            .mask = ((1u << element->column_count) - 1) << shift,
            .used_mask = is_written ? ~used_mask & 0xf : used_mask,
            .minimum_precision = w->b.has_native_16_bits ? 0 : component_types[element->component_type].precision,
    };

    if (w->target.validator < VALIDATOR_WITH_USED_MASKS)
        stored.used_mask = is_written ? ~stored.mask : 0;
    return stored;
}

struct vkd3d_shader_code dxil_write_signature(const struct dxil_writer *w, enum signature_kind kind)
{
    bool is_written =
            kind == SIGNATURE_OUTPUT || (kind == SIGNATURE_PATCH_CONSTANT && w->program->stage != IR_STAGE_DOMAIN);
    bool shares_names = w->target.validator >= VALIDATOR_WITH_SHARED_NAMES;
    const struct dxil_written_signature *signature = &w->signatures[kind];
    struct text out = {.arena = w->arena}, names = out;
    struct hash_map name_offsets = {.arena = w->arena};
    VECTOR(struct stored_row) rows = {0};

    for (uint32_t i = 0; i < signature->count; ++i)
    {
        const struct dxil_written_element *element = &signature->elements[i];
        size_t size = strlen(element->name) + 1;
        struct hash_entry *name = hash_map_insert(&name_offsets, element->name, size);

        if (!name->number || (!shares_names && element->semantic == DXIL_SEMANTIC_ARBITRARY))
            name->number = 2 * sizeof(uint32_t) + text_append(&names, element->name, size);
        for (uint32_t row = 0; row < element->rows.count; ++row)
        {
            VECTOR_PUSH(w->arena, &rows, store_row(w, element, row, is_written));
            VECTOR_LAST(&rows).name_offset = name->number;
        }
    }

    text_add_u32(&out, rows.count);
    text_add_u32(&out, 2 * sizeof(uint32_t));
    if (!rows.count)
        return (struct vkd3d_shader_code){out.data, out.size};
    sort_rows(rows.items, rows.count);
    for (uint32_t i = 0; i < rows.count; ++i)
        rows.items[i].name_offset += rows.count * sizeof(*rows.items);
    text_append(&out, rows.items, rows.count * sizeof(*rows.items));
    text_append(&out, names.data, names.size);
    if (shares_names)
        text_extend(&out, -out.size % sizeof(uint32_t));
    return (struct vkd3d_shader_code){out.data, out.size};
}

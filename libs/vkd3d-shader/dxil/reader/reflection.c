/* Turns what a DXIL program's metadata says about it into the sections that describe a program of shader model 5.1, so
 * that one parser serves reflection of both. The metadata is in the STAT section, or in old programs with the code. */

#include "container/definitions.h"
#include "dxil/dxil.h"
#include "dxil/reader/reader.h"

#define NESTING_LIMIT 64
#define ROW_SIZE 16
#define STATISTIC_COUNT 37
#define BINDING_ACCELERATION_STRUCTURE 12 /* D3D_SIT_RTACCELERATIONSTRUCTURE */
#define MATRIX_ROW_MAJOR 1

/* Of TPF: the declarations of global flags, with early tests, and of the thread group. */
#define TOKEN_GLOBAL_FLAGS 0x0100006au
#define TOKEN_EARLY_TESTS 0x2000u
#define TOKEN_THREAD_GROUP 0x0400009bu

struct measured_type
{
    struct description_type type;
    uint32_t size, alignment, component_count;
};

struct reflector
{
    struct dxil_reader reader;
    const struct bitcode_module *module;
    struct arena *arena;
    const struct bitcode_node **annotations; /* For each type: a structure's size, and then its members' tags. */
    const struct measured_type **structures[2]; /* For each type: packed tightly, and in rows. */
    bool marks_use;
    VECTOR(struct description_binding) bindings;
    VECTOR(struct description_buffer) buffers[DXIL_CLASS_COUNT];
};

static const struct number_type
{
    const char *name, *minimum_name;
    uint8_t base_type, minimum_type, size;
} number_types[DXIL_COMPONENT_TYPE_COUNT] = {
#define EXACT(name, type, size) \
    { \
        name, name, DESCRIPTION_TYPE_##type, DESCRIPTION_TYPE_##type, size \
    }
#define HALF \
    { \
        "float16_t", "min16float", DESCRIPTION_TYPE_FLOAT16, DESCRIPTION_TYPE_MIN16FLOAT, 2 \
    }
        EXACT("void", VOID, 4),
        EXACT("bool", BOOL, 4),
        {"int16_t", "min16int", DESCRIPTION_TYPE_INT16, DESCRIPTION_TYPE_MIN16INT, 2},
        {"uint16_t", "min16uint", DESCRIPTION_TYPE_UINT16, DESCRIPTION_TYPE_MIN16UINT, 2},
        EXACT("int", INT, 4),
        EXACT("uint", UINT, 4),
        EXACT("int64_t", INT64, 8),
        EXACT("uint64_t", UINT64, 8),
        HALF,
        EXACT("float", FLOAT, 4),
        EXACT("double", DOUBLE, 8),
        HALF,
        HALF,
        EXACT("float", FLOAT, 4),
        EXACT("float", FLOAT, 4),
        EXACT("double", DOUBLE, 8),
        EXACT("double", DOUBLE, 8),
        EXACT("uint", UINT, 4),
        EXACT("uint", UINT, 4),
#undef HALF
#undef EXACT
};

static void index_annotations(struct reflector *reflector)
{
    static const char what[] = "the types";
    const struct bitcode_module *module = reflector->module;
    const struct bitcode_node *lists = bitcode_named_list(module, DXIL_NAME_TYPE_ANNOTATIONS);

    reflector->annotations = ARENA_ARRAY(reflector->arena, const struct bitcode_node *, module->types.count);
    for (unsigned int i = 0; i < ARRAY_SIZE(reflector->structures); ++i)
        reflector->structures[i] = ARENA_ARRAY(reflector->arena, const struct measured_type *, module->types.count);

    /* There is a list for structures, which starts with 0, and one for functions. */
    for (uint32_t i = 0; i < MIN(bitcode_length(lists), 2); ++i)
    {
        const struct bitcode_node *list = bitcode_list_at(module, lists, i, what);

        for (uint32_t j = 1; j + 1 < bitcode_length(list) && !bitcode_number_at(module, list, 0, what); j += 2)
            reflector->annotations[bitcode_value_at(module, list, j, what)->type] =
                    bitcode_list_at(module, list, j + 1, what);
    }
}

static uint32_t repeated_size(uint32_t size, uint32_t count, bool in_rows)
{
    return (in_rows ? align_up(size, ROW_SIZE) : size) * (count - 1) + size;
}

static struct measured_type describe_numbers(
        struct reflector *reflector, const struct bitcode_type *type, const struct bitcode_node *tags, bool in_rows)
{
    const struct bitcode_module *module = reflector->module;
    uint64_t component = bitcode_tagged_number(module, tags, DXIL_MEMBER_COMPONENT_TYPE, 0);
    const struct number_type *number = &number_types[component < ARRAY_SIZE(number_types) ? component : 0];
    uint32_t matrix_index = bitcode_find_tag(module, tags, DXIL_MEMBER_MATRIX);
    bool is_exact = reflector->reader.has_16_bit_types;
    struct measured_type result = {
            .type = {.name = is_exact ? number->name : number->minimum_name,
                    .rows = 1,
                    .columns = 1,
                    .base_type = is_exact ? number->base_type : number->minimum_type},
            .alignment = is_exact ? number->size : MAX(number->size, 4),
    };
    struct description_type *described = &result.type;
    uint32_t vector_count = 1;

    if (matrix_index)
    {
        const struct bitcode_node *matrix = bitcode_list_at(module, tags, matrix_index, "a matrix");
        bool has_rows = bitcode_number_at(module, matrix, 2, "a matrix") == MATRIX_ROW_MAJOR;

        described->type_class = has_rows ? DESCRIPTION_CLASS_MATRIX_ROWS : DESCRIPTION_CLASS_MATRIX_COLUMNS;
        described->rows = bitcode_number_at(module, matrix, 0, "a matrix");
        described->columns = bitcode_number_at(module, matrix, 1, "a matrix");
        described->name =
                arena_printf(reflector->arena, "%s%ux%u", described->name, described->rows, described->columns);
        vector_count = MAX(has_rows ? described->rows : described->columns, 1);
    }
    else if (type->letter == 'x')
    {
        described->type_class = DESCRIPTION_CLASS_VECTOR;
        described->columns = type->size;
        described->name = arena_printf(reflector->arena, "%s%u", described->name, described->columns);
    }
    else if (described->base_type == DESCRIPTION_TYPE_UINT)
    {
        described->name = "dword"; /* As DXC has it. */
    }
    result.component_count = described->rows * described->columns;
    result.size = repeated_size(result.component_count / vector_count * result.alignment, vector_count, in_rows);
    return result;
}

static const struct measured_type *describe_structure(
        struct reflector *reflector, uint32_t index, bool in_rows, unsigned int depth);

/* A matrix is a structure of its own, or else the innermost array. */
static const struct measured_type *describe_member(
        struct reflector *reflector, uint32_t index, const struct bitcode_node *tags, bool in_rows, unsigned int depth)
{
    const struct bitcode_module *module = reflector->module;
    bool is_matrix = bitcode_find_tag(module, tags, DXIL_MEMBER_MATRIX), is_array = false;
    struct measured_type result;
    uint32_t count = 1;

    for (; module->types.items[index].letter == 'a' && depth < NESTING_LIMIT; ++depth)
    {
        const struct bitcode_type *array = &module->types.items[index];

        index = bitcode_part(module, array, 0);
        if (is_matrix && !strchr("as", module->types.items[index].letter))
            break;
        count *= array->size;
        is_array = true;
    }
    result = module->types.items[index].letter == 's' && !is_matrix
            ? *describe_structure(reflector, index, in_rows, depth + 1)
            : describe_numbers(reflector, &module->types.items[index], tags, in_rows);
    if (is_array)
    {
        result.type.element_count = count;
        result.component_count *= count;
        result.size = count ? repeated_size(result.size, count, in_rows) : 0;
    }
    return arena_copy(reflector->arena, &result, sizeof(result));
}

static const char *source_name(const char *name)
{
    static const char *const prefixes[] = {"dx.alignment.legacy.", "hostlayout.", "struct.", "class."};

    for (unsigned int i = 0; name && i < ARRAY_SIZE(prefixes); ++i)
        name += strncmp(name, prefixes[i], strlen(prefixes[i])) ? 0 : strlen(prefixes[i]);
    return name;
}

static const struct bitcode_node *member_tags(const struct reflector *reflector, uint32_t type, uint32_t member)
{
    return bitcode_list_at(reflector->module, reflector->annotations[type], member + 1, "a structure");
}

/* The annotations give the offsets in a constant buffer. In a structured buffer, members are packed tightly. Calls
 * itself, through describe_member(), to a fixed depth. */
static const struct measured_type *describe_structure(
        struct reflector *reflector, uint32_t index, bool in_rows, unsigned int depth)
{
    const struct bitcode_module *module = reflector->module;
    const struct bitcode_type *type = &module->types.items[index];
    uint32_t count = reflector->annotations[index] ? type->part_count : 0;
    struct description_member *members;
    struct measured_type *result;

    if (reflector->structures[in_rows][index])
        return reflector->structures[in_rows][index];
    if (depth > NESTING_LIMIT)
        reader_invalid(&reflector->reader, "types are nested more than %u deep", NESTING_LIMIT);
    members = ARENA_ARRAY(reflector->arena, struct description_member, count);
    result = ARENA_NEW(reflector->arena, struct measured_type);
    result->alignment = 1;
    for (uint32_t i = 0; i < count; ++i)
    {
        const struct bitcode_node *tags = member_tags(reflector, index, i);
        const struct measured_type *member =
                describe_member(reflector, bitcode_part(module, type, i), tags, in_rows, depth);
        uint32_t name = bitcode_find_tag(module, tags, DXIL_MEMBER_NAME);

        members[i].name = name ? bitcode_string_at(module, tags, name, "a structure") : "";
        members[i].type = &member->type;
        members[i].offset = in_rows ? bitcode_tagged_number(module, tags, DXIL_MEMBER_OFFSET, 0)
                                    : align_up(result->size, member->alignment);
        result->size = MAX(result->size, members[i].offset + member->size);
        result->alignment = MAX(result->alignment, member->alignment);
        result->component_count += member->component_count;
    }
    if (!in_rows)
        result->size = align_up(result->size, result->alignment);
    result->type = (struct description_type){.name = source_name(type->name),
            .type_class = DESCRIPTION_CLASS_STRUCT,
            .rows = 1,
            .columns = result->component_count,
            .members = members,
            .member_count = count};
    return reflector->structures[in_rows][index] = result;
}

/* The structure behind a resource's variable, which may be an array of them; or BITCODE_NONE. */
static uint32_t resource_structure(const struct reflector *reflector, const struct bitcode_node *node)
{
    const struct bitcode_module *module = reflector->module;
    uint32_t type = bitcode_value_at(module, node, DXIL_RESOURCE_VARIABLE, "a resource")->type;

    for (unsigned int i = 0; i < NESTING_LIMIT && strchr("pa", module->types.items[type].letter); ++i)
        type = bitcode_part(module, &module->types.items[type], 0);
    return module->types.items[type].letter == 's' ? type : BITCODE_NONE;
}

static void describe_variables(struct reflector *reflector, uint32_t type, struct description_buffer *buffer)
{
    bool is_structured = buffer->kind == DESCRIPTION_BUFFER_STRUCTURED;
    const struct measured_type *structure = describe_structure(reflector, type, !is_structured, 0);
    uint32_t count = structure->type.member_count;
    struct description_variable *variables = ARENA_ARRAY(reflector->arena, struct description_variable, count);

    for (uint32_t i = 0; i < count; ++i)
    {
        const struct description_member *member = &structure->type.members[i];

        variables[i] = (struct description_variable){
                .name = is_structured ? "$Element" : member->name,
                .type = member->type,
                .offset = member->offset,
                .size = CONTAINER_OF(member->type, const struct measured_type, type)->size,
                /* A buffer is only declared if something in it is used. */
                .used = count == 1 || !reflector->marks_use || buffer->kind != DESCRIPTION_BUFFER_CONSTANT
                        || bitcode_tagged_number(
                                reflector->module, member_tags(reflector, type, i), DXIL_MEMBER_USED, 0),
        };
    }
    buffer->variables = variables;
    buffer->variable_count = count;
    if (buffer->kind == DESCRIPTION_BUFFER_TEXTURE)
        buffer->size = align_up(structure->size, ROW_SIZE);
}

static enum description_binding_kind binding_kind(
        const struct reflector *reflector, const struct bitcode_node *node, const struct ir_resource *resource)
{
    bool is_uav = resource->kind == VKD3D_SHADER_DESCRIPTOR_TYPE_UAV;

    if (resource->kind == VKD3D_SHADER_DESCRIPTOR_TYPE_CBV)
        return DESCRIPTION_BINDING_CBUFFER;
    if (resource->kind == VKD3D_SHADER_DESCRIPTOR_TYPE_SAMPLER)
        return DESCRIPTION_BINDING_SAMPLER;
    if (ir_is_acceleration_structure(resource))
        return (enum description_binding_kind)BINDING_ACCELERATION_STRUCTURE;
    if (bitcode_number_at(reflector->module, node, DXIL_VIEW_KIND, "a resource") == DXIL_KIND_TEXTURE_BUFFER)
        return DESCRIPTION_BINDING_TBUFFER;
    if (resource->layout == IR_LAYOUT_TYPED)
        return is_uav ? DESCRIPTION_BINDING_UAV_TYPED : DESCRIPTION_BINDING_TEXTURE;
    if (resource->layout == IR_LAYOUT_RAW)
        return is_uav ? DESCRIPTION_BINDING_UAV_RAW : DESCRIPTION_BINDING_RAW;
    if (is_uav && bitcode_number_at(reflector->module, node, DXIL_UAV_HAS_COUNTER, "a resource"))
        return DESCRIPTION_BINDING_UAV_WITH_COUNTER;
    return is_uav ? DESCRIPTION_BINDING_UAV_STRUCTURED : DESCRIPTION_BINDING_STRUCTURED;
}

static void describe_resource(
        struct reflector *reflector, const struct bitcode_node *node, enum dxil_resource_class class, uint32_t index)
{
    const struct bitcode_module *module = reflector->module;
    struct ir_resource *resource = &reflector->reader.program->resources.items[index];
    struct description_binding binding = {
            .name = resource->name ? resource->name : "",
            .kind = binding_kind(reflector, node, resource),
            .resource = index,
            .registers = {resource->first_register, resource->count == IR_UNBOUNDED ? 0 : resource->count},
            .user_packed = true,
    };
    struct description_buffer buffer = {.name = binding.name, .size = resource->size};
    uint32_t type = resource_structure(reflector, node);

    if (ir_is_acceleration_structure(resource))
        resource->dimension = VKD3D_SHADER_RESOURCE_NONE;
    if ((binding.kind == DESCRIPTION_BINDING_TEXTURE || binding.kind == DESCRIPTION_BINDING_UAV_TYPED)
            && type != BITCODE_NONE && module->types.items[type].part_count)
    {
        const struct bitcode_type *element = &module->types.items[bitcode_part(module, &module->types.items[type], 0)];

        binding.component_count = element->letter == 'x' ? MIN(element->size, 4) : 1;
    }
    VECTOR_PUSH(reflector->arena, &reflector->bindings, binding);

    if (resource->layout == IR_LAYOUT_STRUCTURED)
        buffer = (struct description_buffer){binding.name, DESCRIPTION_BUFFER_STRUCTURED, resource->stride, NULL, 0};
    else if (binding.kind == DESCRIPTION_BINDING_TBUFFER)
        buffer.kind = DESCRIPTION_BUFFER_TEXTURE;
    else if (binding.kind != DESCRIPTION_BINDING_CBUFFER)
        return;
    if (type != BITCODE_NONE)
        describe_variables(reflector, type, &buffer);
    VECTOR_PUSH(reflector->arena, &reflector->buffers[class], buffer);
}

/* The lists are in DXC's order. */
static struct vkd3d_shader_code write_definitions(struct reflector *reflector, const struct bitcode_node *resources)
{
    static const uint8_t binding_order[] = {DXIL_CLASS_CBV, DXIL_CLASS_SAMPLER, DXIL_CLASS_SRV, DXIL_CLASS_UAV};
    static const uint8_t buffer_order[] = {DXIL_CLASS_CBV, DXIL_CLASS_UAV, DXIL_CLASS_SRV};
    uint32_t *ids = ARENA_ARRAY(reflector->arena, uint32_t, reflector->reader.program->resources.count);
    VECTOR(struct description_buffer) buffers = {0};
    struct ir_program program;

    for (unsigned int i = 0; i < ARRAY_SIZE(binding_order); ++i)
    {
        const struct bitcode_node *list = bitcode_item(reflector->module, resources, binding_order[i]);

        for (uint32_t id = 0, first = reflector->reader.ranges[binding_order[i]].first; id < bitcode_length(list); ++id)
        {
            ids[first + id] = id;
            describe_resource(reflector, bitcode_item(reflector->module, list, id), binding_order[i], first + id);
        }
    }
    for (unsigned int i = 0; i < ARRAY_SIZE(buffer_order); ++i)
    {
        for (uint32_t j = 0; j < reflector->buffers[buffer_order[i]].count; ++j)
            VECTOR_PUSH(reflector->arena, &buffers, reflector->buffers[buffer_order[i]].items[j]);
    }

    program = *reflector->reader.program;
    program.major = 5;
    program.minor = 1;
    return definitions_write(&program,
            &(struct description){.buffers = buffers.items,
                    .buffer_count = buffers.count,
                    .bindings = reflector->bindings.items,
                    .binding_count = reflector->bindings.count},
            ids);
}

static struct vkd3d_shader_code write_statistics(struct reflector *reflector)
{
    static const char *const counters[STATISTIC_COUNT] = {"insts", [4] = "floats", "ints",
            "uints", [8] = "branches", [12] = "gs_cut", "gs_emit", "tex_norm", "tex_load", "tex_cmp", "tex_bias",
            "tex_grad", [34] = "barrier", "atomic", "tex_store"};
    const struct bitcode_module *module = reflector->module;
    const struct bitcode_node *list =
            bitcode_list_at(module, bitcode_named_list(module, DXIL_NAME_COUNTERS), 0, "counters");
    const struct ir_program *program = reflector->reader.program;
    bool is_geometry = program->stage == IR_STAGE_GEOMETRY, is_hull = program->stage == IR_STAGE_HULL;
    uint32_t words[STATISTIC_COUNT] = {
            [23] = is_hull ? IR_PRIMITIVE_PATCH_1 - 1 + program->input_vertex_count : program->input_primitive,
            is_geometry ? ir_output_topology(program) : 0,
            is_geometry ? program->output_vertex_count : 0,
            [28] = ir_runs_per_sample(program),
            program->instance_count,
            is_hull               ? program->output_vertex_count
                    : is_geometry ? 0
                                  : program->input_vertex_count,
            program->tessellator_output,
            program->partitioning,
            program->domain};

    for (uint32_t i = 0; i + 1 < bitcode_length(list); i += 2)
    {
        for (unsigned int j = 0; j < STATISTIC_COUNT; ++j)
        {
            if (counters[j] && !strcmp(counters[j], bitcode_string_at(module, list, i, "counters")))
                words[j] = bitcode_number_at(module, list, i + 1, "counters");
        }
    }
    return (struct vkd3d_shader_code){arena_copy(reflector->arena, words, sizeof(words)), sizeof(words)};
}

static struct vkd3d_shader_code write_declarations(struct reflector *reflector)
{
    const struct bitcode_module *module = reflector->module;
    const struct ir_program *program = reflector->reader.program;
    uint32_t words[] = {module->shader_kind << 16 | module->major << 4 | module->minor, 0,
            TOKEN_GLOBAL_FLAGS | (program->flags & IR_PROGRAM_EARLY_TESTS ? TOKEN_EARLY_TESTS : 0), TOKEN_THREAD_GROUP,
            program->group_size[0], program->group_size[1], program->group_size[2]};

    words[1] = ARRAY_SIZE(words);
    return (struct vkd3d_shader_code){arena_copy(reflector->arena, words, sizeof(words)), sizeof(words)};
}

struct vkd3d_shader_code dxil_reflect(struct shader_context *context, const struct dxbc_container *container)
{
    static const uint32_t kept_tags[] = {DXBC_TAG_ISG1, DXBC_TAG_OSG1, DXBC_TAG_PSG1, DXBC_TAG_SFI0};
    const struct vkd3d_shader_code *statistics = dxbc_find_section(container, DXBC_TAG_STAT), *kept;
    struct bitcode_module *module =
            statistics ? bitcode_decode_module(context, statistics) : bitcode_decode_program(context, container);
    struct reflector reflector = {.module = module, .arena = module->arena, .marks_use = statistics};
    const struct bitcode_node *entry = dxil_read_declarations(&reflector.reader, module);
    struct vkd3d_shader_dxbc_section_desc sections[3 + ARRAY_SIZE(kept_tags)];
    size_t count = 0;

    index_annotations(&reflector);
    sections[count++] = (struct vkd3d_shader_dxbc_section_desc){
            DXBC_TAG_RDEF, write_definitions(&reflector, bitcode_item(module, entry, DXIL_ENTRY_RESOURCES))};
    sections[count++] = (struct vkd3d_shader_dxbc_section_desc){DXBC_TAG_STAT, write_statistics(&reflector)};
    sections[count++] = (struct vkd3d_shader_dxbc_section_desc){DXBC_TAG_SHEX, write_declarations(&reflector)};
    for (unsigned int i = 0; i < ARRAY_SIZE(kept_tags); ++i)
    {
        if ((kept = dxbc_find_section(container, kept_tags[i])))
            sections[count++] = (struct vkd3d_shader_dxbc_section_desc){kept_tags[i], *kept};
    }
    return dxbc_write(context, sections, count);
}

/* Reads a DXIL program: its entry point's properties, and then its functions. */

#include "dxil/reader/reader.h"
#include "dxil/dxil.h"

#define HIGHEST_MINOR_VERSION 8
#define BYTES_FOR_AN_INSTRUCTION 12
#define INITIALISER_ALLOWANCE (1u << 20) /* In elements, beside one for each bit of the program. */

static enum ir_stage find_stage(const struct bitcode_module *module)
{
    if (module->major != 6 || module->minor > HIGHEST_MINOR_VERSION)
        shader_unsupported(module->stream.context, "shader model %u.%u is not supported: DXIL is read up to 6.%u",
                module->major, module->minor, HIGHEST_MINOR_VERSION);
    if (module->shader_kind <= DXIL_COMPUTE)
        return (enum ir_stage)module->shader_kind;
    if (module->shader_kind == DXIL_MESH || module->shader_kind == DXIL_AMPLIFICATION)
        return module->shader_kind == DXIL_MESH ? IR_STAGE_MESH : IR_STAGE_AMPLIFICATION;
    if (module->shader_kind >= DXIL_SHADER_KIND_COUNT)
        bitcode_invalid(&module->stream, "the program is of the unknown kind %u", module->shader_kind);
    shader_unsupported(module->stream.context, "libraries (ray tracing pipelines and work graphs) are not supported");
}

/* NULL for a null item. */
static const struct bitcode_function *function_at(
        const struct bitcode_module *module, const struct bitcode_node *list, uint32_t index, const char *what)
{
    const struct bitcode_value *value;

    if (!bitcode_item(module, list, index))
        return NULL;
    if ((value = bitcode_value_at(module, list, index, what))->kind != BITCODE_VALUE_FUNCTION)
        bitcode_invalid(&module->stream, "the metadata of %s lacks a function", what);
    return &module->functions.items[value->index];
}

static const struct bitcode_node *property(
        const struct bitcode_module *module, const struct bitcode_node *properties, enum dxil_property tag)
{
    uint32_t index = bitcode_find_tag(module, properties, tag);

    return index ? bitcode_list_at(module, properties, index, "the entry point") : NULL;
}

static uint32_t field(const struct dxil_reader *reader, const struct bitcode_node *list, uint32_t index)
{
    return bitcode_number_at(reader->module, list, index, "the stage's properties");
}

static void read_group_size(struct dxil_reader *reader, const struct bitcode_node *list)
{
    for (unsigned int i = 0; i < 3; ++i)
        reader->program->group_size[i] = field(reader, list, i);
}

static void read_geometry_properties(struct dxil_reader *reader, const struct bitcode_node *list)
{
    static const uint8_t vertex_counts[IR_PRIMITIVE_PATCH_1] = {0, 1, 2, 3, 0, 0, 4, 6};
    uint32_t streams = field(reader, list, 2), topology = field(reader, list, 3);
    struct ir_program *program = reader->program;

    program->input_primitive = field(reader, list, 0);
    program->input_vertex_count = program->input_primitive < IR_PRIMITIVE_PATCH_1
            ? vertex_counts[program->input_primitive]
            : program->input_primitive - IR_PRIMITIVE_PATCH_1 + 1;
    program->output_vertex_count = field(reader, list, 1);
    program->instance_count = field(reader, list, 4);
    if (topology && topology != IR_TOPOLOGY_POINTS && topology != IR_TOPOLOGY_LINE_STRIP
            && topology != IR_TOPOLOGY_TRIANGLE_STRIP)
        reader_invalid(reader, "the output topology %u is unknown", topology);
    for (unsigned int i = 0; i < IR_STREAM_COUNT; ++i)
        program->output_topologies[i] = streams >> i & 1 || (!streams && !i) ? topology : IR_TOPOLOGY_NONE;
}

static void read_hull_properties(struct dxil_reader *reader, const struct bitcode_node *list)
{
    struct ir_program *program = reader->program;

    program->input_vertex_count = field(reader, list, 1);
    program->output_vertex_count = field(reader, list, 2);
    program->domain = field(reader, list, 3);
    program->partitioning = field(reader, list, 4);
    program->tessellator_output = field(reader, list, 5);
    program->max_tessellation_factor = float_from_bits(field(reader, list, 6));
}

static void read_mesh_properties(struct dxil_reader *reader, const struct bitcode_node *list)
{
    struct ir_program *program = reader->program;

    read_group_size(reader, bitcode_list_at(reader->module, list, 0, "the group size"));
    if (program->stage == IR_STAGE_AMPLIFICATION)
    {
        program->payload_size = field(reader, list, 1);
        return;
    }
    program->output_vertex_count = field(reader, list, 1);
    program->output_primitive_count = field(reader, list, 2);
    program->output_primitive = field(reader, list, 3) == DXIL_MESH_LINES ? IR_PRIMITIVE_LINE : IR_PRIMITIVE_TRIANGLE;
    program->payload_size = field(reader, list, 4);
}

static void read_domain_properties(struct dxil_reader *reader, const struct bitcode_node *list)
{
    reader->program->domain = field(reader, list, 0);
    reader->program->input_vertex_count = field(reader, list, 1);
}

static void read_flags(struct dxil_reader *reader, uint64_t flags)
{
    static const struct
    {
        uint64_t flag;
        uint32_t program_flag;
    } meanings[] = {
            {DXIL_FLAG_SKIP_OPTIMISATION, IR_PROGRAM_SKIP_OPTIMISATION},
            {DXIL_FLAG_NO_REFACTORING, IR_PROGRAM_ALL_PRECISE},
            {DXIL_FLAG_EARLY_TESTS, IR_PROGRAM_EARLY_TESTS},
            {DXIL_FLAG_ALL_RESOURCES_BOUND, IR_PROGRAM_ALL_RESOURCES_BOUND},
            {DXIL_FLAG_NATIVE_16_BIT, IR_PROGRAM_NATIVE_16_BIT},
    };
    uint8_t *scalars = reader->scalars;

    for (unsigned int i = 0; i < ARRAY_SIZE(meanings); ++i)
        reader->program->flags |= flags & meanings[i].flag ? meanings[i].program_flag : 0;
    reader->has_16_bit_types = flags & DXIL_FLAG_NATIVE_16_BIT;
    if (reader->has_16_bit_types)
        reader->program->denormal_modes[0] = VKD3D_SHADER_DENORMAL_MODE_PRESERVE;
    if (flags & DXIL_FLAG_DOUBLES)
        reader->program->denormal_modes[2] = VKD3D_SHADER_DENORMAL_MODE_PRESERVE;

    scalars['b'] = IR_BOOL;
    scalars['c'] = scalars['i'] = IR_I32;
    scalars['l'] = IR_I64;
    scalars['f'] = IR_F32;
    scalars['d'] = IR_F64;
    scalars['w'] = reader->has_16_bit_types ? IR_I16 : IR_I32;
    scalars['h'] = reader->has_16_bit_types ? IR_F16 : IR_F32;
}

static void read_properties(struct dxil_reader *reader, const struct bitcode_node *properties)
{
    static const struct
    {
        enum dxil_property tag;
        void (*read)(struct dxil_reader *reader, const struct bitcode_node *list);
    } stages[IR_STAGE_COUNT] = {
            [IR_STAGE_GEOMETRY] = {DXIL_PROPERTY_GEOMETRY, read_geometry_properties},
            [IR_STAGE_HULL] = {DXIL_PROPERTY_HULL, read_hull_properties},
            [IR_STAGE_DOMAIN] = {DXIL_PROPERTY_DOMAIN, read_domain_properties},
            [IR_STAGE_COMPUTE] = {DXIL_PROPERTY_GROUP_SIZE, read_group_size},
            [IR_STAGE_MESH] = {DXIL_PROPERTY_MESH, read_mesh_properties},
            [IR_STAGE_AMPLIFICATION] = {DXIL_PROPERTY_AMPLIFICATION, read_mesh_properties},
    };
    const struct bitcode_module *module = reader->module;
    struct ir_program *program = reader->program;
    const struct bitcode_node *list;

    read_flags(reader, bitcode_tagged_number(module, properties, DXIL_PROPERTY_FLAGS, 0));
    if (stages[program->stage].read)
        stages[program->stage].read(reader, property(module, properties, stages[program->stage].tag));
    if ((list = property(module, properties, DXIL_PROPERTY_WAVE_SIZE)))
        program->wave_size = field(reader, list, 0);
    if ((list = property(module, properties, DXIL_PROPERTY_WAVE_SIZE_RANGE)))
    {
        program->wave_size = field(reader, list, 0);
        program->max_wave_size = field(reader, list, 1);
        program->preferred_wave_size = field(reader, list, 2);
    }
}

static void read_attributes(struct dxil_reader *reader, const struct bitcode_function *function)
{
    struct bitcode_module *module = reader->module;
    struct bitcode_attribute_list list = {0};

    bitcode_decode_attributes(module);
    if (function->attributes <= module->attribute_lists.count)
        list = module->attribute_lists.items[function->attributes - 1];
    for (uint32_t i = 0; i < list.count; ++i)
    {
        const char *key = list.items[i].key ? list.items[i].key : "", *value = list.items[i].value;

        if (!strcmp(key, DXIL_NAME_HELPERS_IN_WAVES))
            reader->program->flags |= IR_PROGRAM_HELPERS_IN_WAVES;
        if (!strcmp(key, DXIL_NAME_DENORMAL_MODE) && value && !strcmp(value, "preserve"))
            reader->program->denormal_modes[1] = VKD3D_SHADER_DENORMAL_MODE_PRESERVE;
        if (!strcmp(key, DXIL_NAME_DENORMAL_MODE) && value && !strcmp(value, "ftz"))
            reader->program->denormal_modes[1] = VKD3D_SHADER_DENORMAL_MODE_FLUSH_TO_ZERO;
    }
}

static void read_function(struct dxil_reader *reader, const struct bitcode_function *function, unsigned int flags)
{
    if (reader->module->types.items[function->type].part_count != 1)
        reader_invalid(reader, "the entry point '%s' cannot have parameters", function->name);
    if (function->attributes)
        read_attributes(reader, function);

    bitcode_decode_body(reader->module, function);
    ir_function(&reader->builder, flags);
    reader_begin_values(reader);
    reader_begin_memory(reader);
    dxil_read_blocks(reader);
    ir_end(&reader->builder);
    reader->module->stream.function_name = NULL;
}

const struct bitcode_node *dxil_read_declarations(struct dxil_reader *reader, struct bitcode_module *module)
{
    static const char what[] = "the entry point";
    const struct bitcode_node *entry;

    *reader = (struct dxil_reader){.module = module, .arena = module->arena};
    reader->program = ir_program_create(module->stream.context, find_stage(module), module->major, module->minor);
    if (!(entry = bitcode_list_at(module, bitcode_named_list(module, DXIL_NAME_ENTRY_POINTS), 0, what)))
        reader_invalid(reader, "the program has no entry point");
    reader->program->entry_name = bitcode_string_at(module, entry, DXIL_ENTRY_NAME, what);
    read_properties(reader, bitcode_list_at(module, entry, DXIL_ENTRY_PROPERTIES, what));
    dxil_read_signatures(reader, bitcode_list_at(module, entry, DXIL_ENTRY_SIGNATURES, what));
    dxil_read_resources(reader, bitcode_list_at(module, entry, DXIL_ENTRY_RESOURCES, what));
    return entry;
}

struct ir_program *dxil_read(struct shader_context *context, const struct dxbc_container *container)
{
    struct bitcode_module *module = bitcode_decode_program(context, container);
    struct dxil_reader reader;
    const struct bitcode_node *entry = dxil_read_declarations(&reader, module);
    const struct bitcode_node *hull =
            property(module, bitcode_item(module, entry, DXIL_ENTRY_PROPERTIES), DXIL_PROPERTY_HULL);
    const struct bitcode_function *function = function_at(module, entry, DXIL_ENTRY_FUNCTION, "the entry point");
    bool is_hull = reader.program->stage == IR_STAGE_HULL;
    const struct bitcode_function *patch_function = is_hull ? function_at(module, hull, 0, "the hull shader") : NULL;

    /* A hull shader whose control points pass through has no function for them. */
    if (is_hull ? !patch_function : !function)
        reader_invalid(&reader, "the entry point has no function");
    reader.bindings.arena = reader.heap_resources.arena = reader.arena;
    reader.callees = ARENA_ARRAY(reader.arena, uint16_t, module->functions.count);
    reader.initialiser_allowance = INITIALISER_ALLOWANCE + (uint64_t)module->size * 8;

    ir_builder_init_sized(&reader.builder, reader.program, module->size / BYTES_FOR_AN_INSTRUCTION);
    if (function)
        read_function(&reader, function, 0);
    if (patch_function)
        read_function(&reader, patch_function, IR_PATCH_FUNCTION);
    ir_builder_finish(&reader.builder);
    return reader.program;
}

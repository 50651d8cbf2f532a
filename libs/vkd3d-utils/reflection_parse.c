/* Reads the sections that reflection answers from: RDEF, the signatures, STAT, SFI0 and the code's declarations. */

#include "vkd3d-utils/reflection.h"

#include "vkd3d-common/log.h"
#include "vkd3d-common/vector.h"
#include "vkd3d-utils/container.h"

#include <vkd3d_shader_ext.h>

#include <setjmp.h>
#include <strings.h>

/* The sizes of records in the oldest layouts. */
#define MEMBER_SIZE 12
#define BUFFER_SIZE 24
#define VARIABLE_SIZE 24
#define BINDING_SIZE 32
#define SIGNATURE_ELEMENT_SIZE 24

#define LIBRARY_FUNCTION_CODE 0x4c46

#define OPCODE_CUSTOM_DATA 0x35
#define OPCODE_DCL_GLOBAL_FLAGS 0x6a
#define OPCODE_DCL_THREAD_GROUP 0x9b
#define GLOBAL_FLAG_EARLY_TESTS 0x2000

struct pending_type
{
    struct reflection_type_record *record;
    uint32_t members_offset;
};

struct parser
{
    struct arena arena;
    jmp_buf exit;
    HRESULT result;
    struct vkd3d_shader_dxbc_desc container;
    struct reflection_data *data;

    /* A copy of the section being read, which names and default values point into. */
    char *section;
    size_t size;
    size_t strings_end; /* Just after the section's last zero. */
    /* Tables may not overlap, or a small section could describe a huge number of records. */
    size_t unclaimed_size;

    unsigned int model; /* 0x40 to 0x51, as RDEF states it. */
    struct reflection_type_record **types_by_word;
    VECTOR(struct pending_type) pending_types;
};

static _Noreturn void fail(struct parser *parser, HRESULT result)
{
    parser->result = result;
    longjmp(parser->exit, 1);
}

static void run_out_of_memory(struct arena *arena)
{
    fail(CONTAINER_OF(arena, struct parser, arena), E_OUTOFMEMORY);
}

static _Noreturn void fail_on_damage(struct parser *parser, const char *what, size_t offset)
{
    LOG_WARNING("%s at offset %#zx does not fit its section of %#zx bytes.", what, offset, parser->size);
    fail(parser, E_FAIL);
}

/* Returns the tag, or 0 if the container has none of these sections. */
static uint32_t open_section(struct parser *parser, const char *tags)
{
    const struct vkd3d_shader_dxbc_section_desc *section = container_find(&parser->container, tags);

    if (!section)
        return 0;

    parser->section = arena_copy(&parser->arena, section->data.code, section->data.size);
    parser->size = parser->unclaimed_size = parser->strings_end = section->data.size;
    while (parser->strings_end && parser->section[parser->strings_end - 1])
        --parser->strings_end;
    return section->tag;
}

static void *bytes_at(struct parser *parser, size_t offset, size_t size)
{
    if (offset > parser->size || size > parser->size - offset)
        fail_on_damage(parser, "A field", offset);
    return parser->section + offset;
}

static uint32_t next_word(struct parser *parser, size_t *offset)
{
    *offset += sizeof(uint32_t);
    return read_u32(bytes_at(parser, *offset - sizeof(uint32_t), sizeof(uint32_t)));
}

static const char *next_string(struct parser *parser, size_t *offset)
{
    uint32_t string_offset = next_word(parser, offset);

    if (string_offset >= parser->strings_end)
        fail_on_damage(parser, "A string", string_offset);
    return parser->section + string_offset;
}

/* Allocates the items for a table whose records take at least "record_size" bytes each. */
static void *claim_table(struct parser *parser, size_t offset, uint32_t count, size_t record_size, size_t item_size)
{
    if (count > parser->unclaimed_size / record_size)
        fail_on_damage(parser, "A table", offset);
    parser->unclaimed_size -= count * record_size;
    return arena_allocate_zeroed(&parser->arena, count, item_size);
}

/* A record's members are read later, so that neither deep nesting nor a cycle can exhaust the stack. */
static const struct reflection_type_record *read_type_record(struct parser *parser, size_t offset)
{
    struct reflection_type_record *record;
    uint16_t fields[6];

    memcpy(fields, bytes_at(parser, offset, sizeof(fields)), sizeof(fields));
    if ((record = parser->types_by_word[offset / sizeof(uint32_t)]))
        return record;

    record = parser->types_by_word[offset / sizeof(uint32_t)] =
            ARENA_NEW(&parser->arena, struct reflection_type_record);
    record->desc = (D3D12_SHADER_TYPE_DESC){.Class = fields[0],
            .Type = fields[1],
            .Rows = fields[2],
            .Columns = fields[3],
            .Elements = fields[4],
            .Members = fields[5]};
    offset += sizeof(fields);
    VECTOR_PUSH(&parser->arena, &parser->pending_types, (struct pending_type){record, next_word(parser, &offset)});
    if (parser->model >= 0x50)
    {
        /* Four words describe classes and interfaces. */
        offset += 4 * sizeof(uint32_t);
        record->desc.Name = next_string(parser, &offset);
    }
    return record;
}

static struct reflection_type next_type(struct parser *parser, size_t *offset)
{
    return (struct reflection_type){
            .iface = {&reflection_type_vtbl}, .record = read_type_record(parser, next_word(parser, offset))};
}

static void read_pending_members(struct parser *parser)
{
    while (parser->pending_types.count)
    {
        struct pending_type pending = parser->pending_types.items[--parser->pending_types.count];
        struct reflection_type_record *record = pending.record;
        size_t offset = pending.members_offset;

        record->members = claim_table(parser, offset, record->desc.Members, MEMBER_SIZE, sizeof(*record->members));
        for (uint32_t i = 0; i < record->desc.Members; ++i)
        {
            const char *name = next_string(parser, &offset);

            record->members[i] = next_type(parser, &offset);
            record->members[i].member_name = name;
            record->members[i].member_offset = next_word(parser, &offset);
        }
    }
}

static void next_variable(struct parser *parser, size_t *offset, struct reflection_variable *variable)
{
    D3D12_SHADER_VARIABLE_DESC *desc = &variable->desc;
    uint32_t default_offset;

    variable->iface.lpVtbl = &reflection_variable_vtbl;
    desc->Name = next_string(parser, offset);
    desc->StartOffset = next_word(parser, offset);
    desc->Size = next_word(parser, offset);
    desc->uFlags = next_word(parser, offset);
    variable->type = next_type(parser, offset);
    if ((default_offset = next_word(parser, offset)))
        desc->DefaultValue = bytes_at(parser, default_offset, desc->Size);

    desc->StartTexture = desc->StartSampler = ~0u;
    if (parser->model >= 0x50)
    {
        desc->StartTexture = next_word(parser, offset);
        desc->TextureSize = next_word(parser, offset);
        desc->StartSampler = next_word(parser, offset);
        desc->SamplerSize = next_word(parser, offset);
    }
}

static void next_buffer(struct parser *parser, size_t *offset, struct reflection_buffer *buffer)
{
    D3D12_SHADER_BUFFER_DESC *desc = &buffer->desc;
    size_t variable_offset;

    buffer->iface.lpVtbl = &reflection_buffer_vtbl;
    desc->Name = next_string(parser, offset);
    desc->Variables = next_word(parser, offset);
    variable_offset = next_word(parser, offset);
    desc->Size = next_word(parser, offset);
    desc->uFlags = next_word(parser, offset);
    desc->Type = next_word(parser, offset);

    buffer->variables =
            claim_table(parser, variable_offset, desc->Variables, VARIABLE_SIZE, sizeof(*buffer->variables));
    for (uint32_t i = 0; i < desc->Variables; ++i)
    {
        buffer->variables[i].buffer = buffer;
        next_variable(parser, &variable_offset, &buffer->variables[i]);
    }
}

static void next_binding(struct parser *parser, size_t *offset, D3D12_SHADER_INPUT_BIND_DESC *desc)
{
    desc->Name = next_string(parser, offset);
    desc->Type = next_word(parser, offset);
    desc->ReturnType = next_word(parser, offset);
    desc->Dimension = next_word(parser, offset);
    desc->NumSamples = next_word(parser, offset);
    desc->BindPoint = desc->uID = next_word(parser, offset);
    desc->BindCount = next_word(parser, offset);
    desc->uFlags = next_word(parser, offset);
    if (parser->model >= 0x51)
    {
        desc->Space = next_word(parser, offset);
        desc->uID = next_word(parser, offset);
    }
}

static void read_definitions(struct parser *parser)
{
    struct reflection_data *data = parser->data;
    size_t offset = 0, buffer_offset, binding_offset;
    uint32_t target;

    if (!open_section(parser, "RDEF"))
        return;

    data->desc.ConstantBuffers = next_word(parser, &offset);
    buffer_offset = next_word(parser, &offset);
    data->desc.BoundResources = next_word(parser, &offset);
    binding_offset = next_word(parser, &offset);
    target = next_word(parser, &offset);
    /* A library's function has model 5.0's records in every model. */
    parser->model = target >> 16 == LIBRARY_FUNCTION_CODE ? 0x50 : (target >> 4 & 0xf0) | (target & 0xf);
    data->desc.Flags = next_word(parser, &offset);
    data->desc.Creator = next_string(parser, &offset);
    if (parser->model >= 0x50)
    {
        /* A tag and the sizes of the six kinds of record come first. */
        offset += 7 * sizeof(uint32_t);
        data->interface_slot_count = next_word(parser, &offset);
    }

    data->bindings =
            claim_table(parser, binding_offset, data->desc.BoundResources, BINDING_SIZE, sizeof(*data->bindings));
    for (uint32_t i = 0; i < data->desc.BoundResources; ++i)
        next_binding(parser, &binding_offset, &data->bindings[i]);

    parser->types_by_word =
            ARENA_ARRAY(&parser->arena, struct reflection_type_record *, parser->size / sizeof(uint32_t));
    data->buffers = claim_table(parser, buffer_offset, data->desc.ConstantBuffers, BUFFER_SIZE, sizeof(*data->buffers));
    for (uint32_t i = 0; i < data->desc.ConstantBuffers; ++i)
        next_buffer(parser, &buffer_offset, &data->buffers[i]);
    read_pending_members(parser);
}

/* A pixel shader's outputs are stored without their system values. */
static D3D_NAME pixel_output_name(const char *semantic)
{
    static const struct
    {
        const char *semantic;
        D3D_NAME name;
    } names[] = {
            {"SV_Target", D3D_NAME_TARGET},
            {"SV_Depth", D3D_NAME_DEPTH},
            {"SV_Coverage", D3D_NAME_COVERAGE},
            {"SV_DepthGreaterEqual", D3D_NAME_DEPTH_GREATER_EQUAL},
            {"SV_DepthLessEqual", D3D_NAME_DEPTH_LESS_EQUAL},
            {"SV_StencilRef", D3D_NAME_STENCIL_REF},
    };

    for (size_t i = 0; i < ARRAY_SIZE(names); ++i)
    {
        if (!strcasecmp(semantic, names[i].semantic))
            return names[i].name;
    }
    return D3D_NAME_UNDEFINED;
}

static D3D12_SIGNATURE_PARAMETER_DESC *read_signature(struct parser *parser, const char *tags, UINT *count)
{
    /* The tag's last character is 'N' or 'G' for the first layout, '5' with streams, and '1' with precisions too. */
    char layout = open_section(parser, tags) >> 24;
    D3D12_SIGNATURE_PARAMETER_DESC *elements;
    size_t offset = 0;

    if (!layout)
        return NULL;

    *count = next_word(parser, &offset);
    offset = next_word(parser, &offset);
    elements = claim_table(parser, offset, *count, SIGNATURE_ELEMENT_SIZE, sizeof(*elements));
    for (D3D12_SIGNATURE_PARAMETER_DESC *element = elements; element < elements + *count; ++element)
    {
        uint32_t masks;

        if (layout == '5' || layout == '1')
            element->Stream = next_word(parser, &offset);
        element->SemanticName = next_string(parser, &offset);
        element->SemanticIndex = next_word(parser, &offset);
        element->SystemValueType = next_word(parser, &offset);
        element->ComponentType = next_word(parser, &offset);
        element->Register = next_word(parser, &offset);
        masks = next_word(parser, &offset);
        element->Mask = masks & 0xff;
        element->ReadWriteMask = masks >> 8 & 0xff;
        if (layout == '1')
            element->MinPrecision = next_word(parser, &offset);
    }
    return elements;
}

static void read_signatures(struct parser *parser)
{
    struct reflection_data *data = parser->data;

    data->inputs = read_signature(parser, INPUT_SIGNATURE_TAGS, &data->desc.InputParameters);
    data->outputs = read_signature(parser, OUTPUT_SIGNATURE_TAGS, &data->desc.OutputParameters);
    data->patch_constants = read_signature(parser, PATCH_CONSTANT_SIGNATURE_TAGS, &data->desc.PatchConstantParameters);

    for (UINT i = 0; i < data->desc.OutputParameters; ++i)
    {
        if (data->desc.Version >> 16 == D3D12_SHVER_PIXEL_SHADER && !data->outputs[i].SystemValueType)
            data->outputs[i].SystemValueType = pixel_output_name(data->outputs[i].SemanticName);
    }
}

static void read_statistics(struct parser *parser)
{
    struct reflection_data *data = parser->data;
    D3D12_SHADER_DESC *desc = &data->desc;
    /* Where each word of the section goes. Older compilers write fewer. */
    void *const fields[] = {&desc->InstructionCount, &desc->TempRegisterCount, &desc->DefCount, &desc->DclCount,
            &desc->FloatInstructionCount, &desc->IntInstructionCount, &desc->UintInstructionCount,
            &desc->StaticFlowControlCount, &desc->DynamicFlowControlCount, &desc->MacroInstructionCount,
            &desc->TempArrayCount, &desc->ArrayInstructionCount, &desc->CutInstructionCount,
            &desc->EmitInstructionCount, &desc->TextureNormalInstructions, &desc->TextureLoadInstructions,
            &desc->TextureCompInstructions, &desc->TextureBiasInstructions, &desc->TextureGradientInstructions,
            &data->mov_count, &data->movc_count, &data->conversion_count, &data->bitwise_count, &desc->InputPrimitive,
            &desc->GSOutputTopology, &desc->GSMaxOutputVertexCount, NULL, NULL, &data->runs_for_each_sample,
            &desc->cGSInstanceCount, &desc->cControlPoints, &desc->HSOutputPrimitive, &desc->HSPartitioning,
            &desc->TessellatorDomain, &desc->cBarrierInstructions, &desc->cInterlockedInstructions,
            &desc->cTextureStoreInstructions};

    if (!open_section(parser, "STAT"))
        return;

    for (size_t i = 0; i < MIN(ARRAY_SIZE(fields), parser->size / sizeof(uint32_t)); ++i)
    {
        if (fields[i])
            memcpy(fields[i], parser->section + i * sizeof(uint32_t), sizeof(uint32_t));
    }
}

static void read_declarations(struct parser *parser)
{
    size_t offset = 2 * sizeof(uint32_t);

    while (offset < parser->size)
    {
        size_t start = offset;
        uint32_t token = next_word(parser, &offset), opcode = token & 0x7ff;
        uint32_t length = opcode == OPCODE_CUSTOM_DATA ? next_word(parser, &offset) : token >> 24 & 0x7f;

        if (opcode == OPCODE_DCL_GLOBAL_FLAGS && (token & GLOBAL_FLAG_EARLY_TESTS))
            parser->data->required_features |= D3D_SHADER_REQUIRES_EARLY_DEPTH_STENCIL;
        if (opcode == OPCODE_DCL_THREAD_GROUP)
        {
            for (size_t i = 0; i < ARRAY_SIZE(parser->data->thread_group_size); ++i)
                parser->data->thread_group_size[i] = next_word(parser, &offset);
            return;
        }
        if (!length || length > (parser->size - start) / sizeof(uint32_t))
            fail_on_damage(parser, "An instruction", start);
        offset = start + length * sizeof(uint32_t);
    }
}

static void read_code(struct parser *parser)
{
    struct reflection_data *data = parser->data;
    size_t offset = 0;

    if (!open_section(parser, "SHDRSHEX"))
        return;

    data->desc.Version = next_word(parser, &offset);
    read_declarations(parser);

    if ((data->desc.Version & 0xff) >= 0x50)
        data->feature_level = D3D_FEATURE_LEVEL_11_0;
    else
        data->feature_level = data->desc.Version & 0xf ? D3D_FEATURE_LEVEL_10_1 : D3D_FEATURE_LEVEL_10_0;
}

static void read_features(struct parser *parser)
{
    UINT64 features = 0;

    if (open_section(parser, "SFI0"))
        memcpy(&features, parser->section, MIN(parser->size, sizeof(features)));
    /* In the section this bit means something else: raw and structured buffers in shader model 4. */
    parser->data->required_features |= features & ~(UINT64)D3D_SHADER_REQUIRES_EARLY_DEPTH_STENCIL;
}

static HRESULT read_container(struct parser *parser)
{
    if (setjmp(parser->exit))
        return parser->result;

    read_code(parser);
    read_definitions(parser);
    read_signatures(parser);
    read_statistics(parser);
    read_features(parser);
    return S_OK;
}

/* The compiler turns a DXIL program's metadata into the sections that an older program has. */
static HRESULT read_dxil(struct parser *parser, const void *code, size_t size)
{
    const struct vkd3d_shader_compile_info info = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO,
            .source = {code, size},
            .source_type = VKD3D_SHADER_SOURCE_DXBC_DXIL,
            .target_type = VKD3D_SHADER_TARGET_EXT_REFLECTION,
            .log_level = VKD3D_SHADER_LOG_ERROR,
    };
    struct vkd3d_shader_code sections;
    char *messages;
    int result;
    HRESULT hr;

    if ((result = vkd3d_shader_compile(&info, &sections, &messages)) < 0)
        LOG_WARNING("The program cannot be reflected: %s", messages ? messages : "");
    vkd3d_shader_free_messages(messages);
    if (result < 0)
        return result == VKD3D_ERROR_OUT_OF_MEMORY      ? E_OUTOFMEMORY
                : result == VKD3D_ERROR_NOT_IMPLEMENTED ? E_NOTIMPL
                                                        : E_FAIL;

    vkd3d_shader_free_dxbc(&parser->container);
    parser->container = (struct vkd3d_shader_dxbc_desc){0};
    if (SUCCEEDED(hr = container_parse(sections.code, sections.size, &parser->container)))
        hr = read_container(parser);
    vkd3d_shader_free_shader_code(&sections);
    return hr;
}

HRESULT reflection_parse(const void *code, size_t size, struct reflection_data *data)
{
    struct parser *parser = calloc(1, sizeof(*parser));
    HRESULT hr;

    if (!parser)
        return E_OUTOFMEMORY;
    arena_init(&parser->arena, SIZE_MAX, run_out_of_memory);
    parser->data = data;
    data->arena = &parser->arena;

    if (SUCCEEDED(hr = container_parse_program(code, size, &parser->container)))
    {
        hr = container_find(&parser->container, "DXIL") ? read_dxil(parser, code, size) : read_container(parser);
        vkd3d_shader_free_dxbc(&parser->container);
    }
    if (FAILED(hr))
        reflection_free(data);
    return hr;
}

void reflection_free(struct reflection_data *data)
{
    arena_free(data->arena);
    free(CONTAINER_OF(data->arena, struct parser, arena));
}

/* The exported functions for root signatures. */

#include "container/dxbc.h"
#include "container/root_signature.h"

struct root_signature_call
{
    const struct vkd3d_shader_versioned_root_signature_desc *source;
    const struct vkd3d_shader_code *source_code;
    enum vkd3d_shader_root_signature_version version;
    struct vkd3d_shader_versioned_root_signature_desc *result;
    struct vkd3d_shader_code *result_code;
};

static void require_array(struct shader_context *context, const void *array, unsigned int count, const char *what)
{
    if (count && !array)
        shader_bad_argument(context, "the root signature has %u %s, but their pointer is NULL", count, what);
}

static void upgrade_parameter(struct shader_context *context, const struct vkd3d_shader_root_parameter *old,
        struct vkd3d_shader_root_parameter1 *parameter)
{
    parameter->parameter_type = old->parameter_type;
    parameter->shader_visibility = old->shader_visibility;
    if (old->parameter_type == VKD3D_SHADER_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE)
    {
        const struct vkd3d_shader_root_descriptor_table *table = &old->u.descriptor_table;
        struct vkd3d_shader_descriptor_range1 *ranges;

        require_array(context, table->descriptor_ranges, table->descriptor_range_count, "ranges in a table");
        ranges = ARENA_ARRAY(&context->arena, struct vkd3d_shader_descriptor_range1, table->descriptor_range_count);
        for (unsigned int i = 0; i < table->descriptor_range_count; ++i)
            ranges[i] = descriptor_range_from_1_0(&table->descriptor_ranges[i]);
        parameter->u.descriptor_table.descriptor_range_count = table->descriptor_range_count;
        parameter->u.descriptor_table.descriptor_ranges = ranges;
    }
    else if (old->parameter_type == VKD3D_SHADER_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS)
    {
        parameter->u.constants = old->u.constants;
    }
    else
    {
        parameter->u.descriptor = (struct vkd3d_shader_root_descriptor1){
                old->u.descriptor.shader_register, old->u.descriptor.register_space, ROOT_DESCRIPTOR_FLAGS_1_0};
    }
}

static struct vkd3d_shader_root_signature_desc1 upgrade(
        struct shader_context *context, const struct vkd3d_shader_root_signature_desc *old)
{
    struct vkd3d_shader_root_parameter1 *parameters;

    require_array(context, old->parameters, old->parameter_count, "parameters");
    parameters = ARENA_ARRAY(&context->arena, struct vkd3d_shader_root_parameter1, old->parameter_count);
    for (unsigned int i = 0; i < old->parameter_count; ++i)
        upgrade_parameter(context, &old->parameters[i], &parameters[i]);
    return (struct vkd3d_shader_root_signature_desc1){
            old->parameter_count, parameters, old->static_sampler_count, old->static_samplers, old->flags};
}

static struct root_signature import_signature(
        struct shader_context *context, const struct vkd3d_shader_versioned_root_signature_desc *source)
{
    struct vkd3d_shader_root_signature_desc1 desc;
    struct root_signature signature;

    root_signature_check_version(context, source->version);
    desc = source->version == VKD3D_SHADER_ROOT_SIGNATURE_VERSION_1_0 ? upgrade(context, &source->u.v_1_0)
                                                                      : source->u.v_1_1;
    require_array(context, desc.parameters, desc.parameter_count, "parameters");
    require_array(context, desc.static_samplers, desc.static_sampler_count, "static samplers");
    for (unsigned int i = 0; i < desc.parameter_count; ++i)
    {
        const struct vkd3d_shader_root_descriptor_table1 *table = &desc.parameters[i].u.descriptor_table;

        if (desc.parameters[i].parameter_type == VKD3D_SHADER_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE)
            require_array(context, table->descriptor_ranges, table->descriptor_range_count, "ranges in a table");
    }
    signature = (struct root_signature){.version = source->version, .desc = desc};
    static_samplers_import(context, &signature, desc.static_samplers);
    return signature;
}

/* Each of these copies the parameters, and their ranges after them, to the start of a block. */

static void export_parameters_1_1(const struct vkd3d_shader_root_signature_desc1 *desc, void *block)
{
    struct vkd3d_shader_root_parameter1 *parameters = block;
    struct vkd3d_shader_descriptor_range1 *ranges = (void *)(parameters + desc->parameter_count);

    for (unsigned int i = 0; i < desc->parameter_count; ++i)
    {
        const struct vkd3d_shader_root_descriptor_table1 *table = &desc->parameters[i].u.descriptor_table;

        parameters[i] = desc->parameters[i];
        if (parameters[i].parameter_type != VKD3D_SHADER_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE)
            continue;
        parameters[i].u.descriptor_table.descriptor_ranges = table->descriptor_range_count ? ranges : NULL;
        for (unsigned int j = 0; j < table->descriptor_range_count; ++j)
            *ranges++ = table->descriptor_ranges[j];
    }
}

static void export_parameters_1_0(const struct vkd3d_shader_root_signature_desc1 *desc, void *block)
{
    struct vkd3d_shader_root_parameter *parameters = block;
    struct vkd3d_shader_descriptor_range *ranges = (void *)(parameters + desc->parameter_count);

    for (unsigned int i = 0; i < desc->parameter_count; ++i)
    {
        const struct vkd3d_shader_root_parameter1 *parameter = &desc->parameters[i];
        const struct vkd3d_shader_root_descriptor_table1 *table = &parameter->u.descriptor_table;

        parameters[i].parameter_type = parameter->parameter_type;
        parameters[i].shader_visibility = parameter->shader_visibility;
        if (parameter->parameter_type == VKD3D_SHADER_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE)
        {
            parameters[i].u.descriptor_table.descriptor_range_count = table->descriptor_range_count;
            parameters[i].u.descriptor_table.descriptor_ranges = table->descriptor_range_count ? ranges : NULL;
            for (unsigned int j = 0; j < table->descriptor_range_count; ++j)
                *ranges++ = descriptor_range_to_1_0(&table->descriptor_ranges[j]);
        }
        else if (parameter->parameter_type == VKD3D_SHADER_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS)
        {
            parameters[i].u.constants = parameter->u.constants;
        }
        else
        {
            parameters[i].u.descriptor.shader_register = parameter->u.descriptor.shader_register;
            parameters[i].u.descriptor.register_space = parameter->u.descriptor.register_space;
        }
    }
}

/* The caller's copy is one block: the parameters, their ranges, and the static samplers. An empty array is NULL. */
static void export_signature(struct shader_context *context, const struct root_signature *signature,
        enum vkd3d_shader_root_signature_version version, struct vkd3d_shader_versioned_root_signature_desc *result)
{
    const struct vkd3d_shader_root_signature_desc1 *desc = &signature->desc;
    /* The newest version's structures are the largest. */
    size_t samplers_offset = desc->parameter_count * sizeof(struct vkd3d_shader_root_parameter1)
            + root_signature_range_count(desc) * sizeof(struct vkd3d_shader_descriptor_range1);
    size_t samplers_size = desc->static_sampler_count * static_sampler_size(version);
    void *parameters = NULL, *samplers = NULL;

    if (samplers_offset + samplers_size)
    {
        char *block = calloc(1, samplers_offset + samplers_size);

        if (!block)
            shader_exit(context, VKD3D_ERROR_OUT_OF_MEMORY);
        if (samplers_offset)
            parameters = block;
        if (samplers_size)
            samplers = block + samplers_offset;
        static_samplers_export(signature, version, samplers);
    }

    result->version = version;
    if (version == VKD3D_SHADER_ROOT_SIGNATURE_VERSION_1_0)
    {
        if (parameters)
            export_parameters_1_0(desc, parameters);
        result->u.v_1_0 = (struct vkd3d_shader_root_signature_desc){
                desc->parameter_count, parameters, desc->static_sampler_count, samplers, desc->flags};
    }
    else
    {
        if (parameters)
            export_parameters_1_1(desc, parameters);
        result->u.v_1_1 = (struct vkd3d_shader_root_signature_desc1){
                desc->parameter_count, parameters, desc->static_sampler_count, samplers, desc->flags};
    }
}

void vkd3d_shader_free_root_signature(struct vkd3d_shader_versioned_root_signature_desc *root_signature)
{
    /* The versions differ only in what they point to. */
    const struct vkd3d_shader_root_signature_desc1 *desc = &root_signature->u.v_1_1;

    free(desc->parameters ? (void *)desc->parameters : (void *)desc->static_samplers);
    memset(root_signature, 0, sizeof(*root_signature));
}

static void parse(struct shader_context *context, void *argument)
{
    const struct root_signature_call *call = argument;
    const struct vkd3d_shader_code *section;
    struct dxbc_container container;
    struct root_signature signature;

    dxbc_parse(context, call->source_code, 0, &container);
    /* Windows gives E_FAIL for this, and E_INVALIDARG for a damaged signature. */
    if (!(section = dxbc_find_section(&container, DXBC_TAG_RTS0)))
        shader_fail_at(context, VKD3D_ERROR, NULL, "the container has no root signature");
    root_signature_read(context, section, &signature);
    root_signature_validate(context, &signature);
    export_signature(context, &signature, signature.version, call->result);
}

int vkd3d_shader_parse_root_signature(const struct vkd3d_shader_code *dxbc,
        struct vkd3d_shader_versioned_root_signature_desc *root_signature, char **messages)
{
    struct root_signature_call call = {.source_code = dxbc, .result = root_signature};

    memset(root_signature, 0, sizeof(*root_signature));
    return shader_run(NULL, VKD3D_SHADER_LOG_INFO, messages, parse, &call);
}

static void serialize(struct shader_context *context, void *argument)
{
    const struct root_signature_call *call = argument;
    struct root_signature signature = import_signature(context, call->source);
    struct vkd3d_shader_dxbc_section_desc section = {.tag = DXBC_TAG_RTS0};
    struct vkd3d_shader_code code;

    root_signature_validate(context, &signature);
    section.data = root_signature_write(context, &signature);
    code = dxbc_write(context, &section, 1);
    call->result_code->code = shader_export(context, code.code, code.size);
    call->result_code->size = code.size;
}

int vkd3d_shader_serialize_root_signature(const struct vkd3d_shader_versioned_root_signature_desc *root_signature,
        struct vkd3d_shader_code *dxbc, char **messages)
{
    struct root_signature_call call = {.source = root_signature, .result_code = dxbc};

    memset(dxbc, 0, sizeof(*dxbc));
    return shader_run(NULL, VKD3D_SHADER_LOG_INFO, messages, serialize, &call);
}

static void convert(struct shader_context *context, void *argument)
{
    const struct root_signature_call *call = argument;
    struct root_signature signature = import_signature(context, call->source);

    root_signature_check_version(context, call->version);
    if (call->version == signature.version)
        shader_bad_argument(context, "the root signature already has version %#x", call->version);
    export_signature(context, &signature, call->version, call->result);
}

int vkd3d_shader_convert_root_signature(struct vkd3d_shader_versioned_root_signature_desc *dst,
        enum vkd3d_shader_root_signature_version version, const struct vkd3d_shader_versioned_root_signature_desc *src)
{
    struct root_signature_call call = {.source = src, .version = version, .result = dst};

    memset(dst, 0, sizeof(*dst));
    return shader_run(NULL, VKD3D_SHADER_LOG_INFO, NULL, convert, &call);
}

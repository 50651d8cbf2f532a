/* The RTS0 section: a header, the parameters' headers, each parameter's contents in turn, and the static samplers.
 * Offsets count from the start of the section. */

#include "container/root_signature.h"
#include "container/dxbc.h"
#include "vkd3d_shader_ext.h"

struct rts0_header
{
    uint32_t version;
    uint32_t parameter_count;
    uint32_t parameters_offset;
    uint32_t sampler_count;
    uint32_t samplers_offset;
    uint32_t flags;
};

struct rts0_parameter
{
    uint32_t type;
    uint32_t visibility;
    uint32_t contents_offset;
};

struct rts0_table
{
    uint32_t range_count;
    uint32_t ranges_offset;
};

/* Ranges, constants, root descriptors and samplers are stored just as the API's structures of their version. */
_Static_assert(sizeof(struct vkd3d_shader_descriptor_range) == 20, "RTS0 layout");
_Static_assert(sizeof(struct vkd3d_shader_descriptor_range1) == 24, "RTS0 layout");
_Static_assert(sizeof(struct vkd3d_shader_static_sampler_desc) == 52, "RTS0 layout");

static bool has_flags(const struct root_signature *signature)
{
    return signature->version != VKD3D_SHADER_ROOT_SIGNATURE_VERSION_1_0;
}

static size_t range_size(const struct root_signature *signature)
{
    return has_flags(signature) ? sizeof(struct vkd3d_shader_descriptor_range1)
                                : sizeof(struct vkd3d_shader_descriptor_range);
}

static size_t descriptor_size(const struct root_signature *signature)
{
    return has_flags(signature) ? sizeof(struct vkd3d_shader_root_descriptor1)
                                : sizeof(struct vkd3d_shader_root_descriptor);
}

struct vkd3d_shader_descriptor_range1 descriptor_range_from_1_0(const struct vkd3d_shader_descriptor_range *range)
{
    unsigned int flags = VKD3D_SHADER_DESCRIPTOR_RANGE_FLAG_DESCRIPTORS_VOLATILE;

    if (range->range_type != VKD3D_SHADER_DESCRIPTOR_TYPE_SAMPLER)
        flags |= VKD3D_SHADER_DESCRIPTOR_RANGE_FLAG_DATA_VOLATILE;
    return (struct vkd3d_shader_descriptor_range1){range->range_type, range->descriptor_count,
            range->base_shader_register, range->register_space, flags, range->descriptor_table_offset};
}

struct vkd3d_shader_descriptor_range descriptor_range_to_1_0(const struct vkd3d_shader_descriptor_range1 *range)
{
    return (struct vkd3d_shader_descriptor_range){range->range_type, range->descriptor_count,
            range->base_shader_register, range->register_space, range->descriptor_table_offset};
}

size_t static_sampler_size(enum vkd3d_shader_root_signature_version version)
{
    return version == VKD3D_SHADER_ROOT_SIGNATURE_VERSION_EXT_1_2 ? sizeof(struct vkd3d_shader_ext_static_sampler_desc)
                                                                  : sizeof(struct vkd3d_shader_static_sampler_desc);
}

void static_samplers_import(struct shader_context *context, struct root_signature *signature, const void *stored)
{
    size_t count = signature->desc.static_sampler_count, size = static_sampler_size(signature->version);
    struct vkd3d_shader_static_sampler_desc *samplers =
            ARENA_ARRAY(&context->arena, struct vkd3d_shader_static_sampler_desc, count);
    uint32_t *flags = ARENA_ARRAY(&context->arena, uint32_t, count);

    for (size_t i = 0; i < count; ++i)
    {
        struct vkd3d_shader_ext_static_sampler_desc sampler = {0};

        memcpy(&sampler, (const char *)stored + i * size, size);
        samplers[i] = sampler.desc;
        flags[i] = sampler.flags;
    }
    signature->desc.static_samplers = samplers;
    signature->sampler_flags = flags;
}

void static_samplers_export(
        const struct root_signature *signature, enum vkd3d_shader_root_signature_version version, void *stored)
{
    size_t size = static_sampler_size(version);

    for (size_t i = 0; i < signature->desc.static_sampler_count; ++i)
    {
        const struct vkd3d_shader_ext_static_sampler_desc sampler = {
                signature->desc.static_samplers[i], signature->sampler_flags ? signature->sampler_flags[i] : 0};

        memcpy((char *)stored + i * size, &sampler, size);
    }
}

size_t root_signature_range_count(const struct vkd3d_shader_root_signature_desc1 *desc)
{
    size_t count = 0;

    for (unsigned int i = 0; i < desc->parameter_count; ++i)
    {
        if (desc->parameters[i].parameter_type == VKD3D_SHADER_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE)
            count += desc->parameters[i].u.descriptor_table.descriptor_range_count;
    }
    return count;
}

void root_signature_check_version(struct shader_context *context, uint32_t version)
{
    if (version < VKD3D_SHADER_ROOT_SIGNATURE_VERSION_1_0 || version > VKD3D_SHADER_ROOT_SIGNATURE_VERSION_EXT_1_2)
        shader_bad_argument(context, "root signature version %#x is unknown; 1.0 to 1.2 are 0x1 to 0x3", version);
}

struct rts0_reader
{
    struct shader_context *context;
    const struct vkd3d_shader_code *section;
    const struct root_signature *signature;
    /* Tables that named the same bytes again and again could describe far more ranges than the section holds. */
    size_t ranges_left;
};

static const uint8_t *locate(struct rts0_reader *reader, size_t offset, size_t count, size_t size, const char *what)
{
    if (!count)
        return reader->section->code;
    if (!dxbc_contains(reader->section, offset, count, size))
        shader_bad_argument(reader->context, "the root signature has %zu bytes, too few for its %s at offset %zu",
                reader->section->size, what, offset);
    return (const uint8_t *)reader->section->code + offset;
}

static void read_record(struct rts0_reader *reader, size_t offset, void *record, size_t size, const char *what)
{
    memcpy(record, locate(reader, offset, 1, size, what), size);
}

static struct vkd3d_shader_root_descriptor_table1 read_table(struct rts0_reader *reader, size_t offset)
{
    size_t size = range_size(reader->signature);
    struct vkd3d_shader_descriptor_range1 *ranges;
    struct rts0_table table;
    const uint8_t *stored;

    read_record(reader, offset, &table, sizeof(table), "descriptor table");
    stored = locate(reader, table.ranges_offset, table.range_count, size, "descriptor ranges");
    if (table.range_count > reader->ranges_left)
        shader_bad_argument(
                reader->context, "the root signature's tables have more descriptor ranges than it has room for");
    reader->ranges_left -= table.range_count;

    ranges = ARENA_ARRAY(&reader->context->arena, struct vkd3d_shader_descriptor_range1, table.range_count);
    for (uint32_t i = 0; i < table.range_count; ++i, stored += size)
    {
        struct vkd3d_shader_descriptor_range old;

        if (has_flags(reader->signature))
        {
            memcpy(&ranges[i], stored, sizeof(ranges[i]));
            continue;
        }
        memcpy(&old, stored, sizeof(old));
        ranges[i] = descriptor_range_from_1_0(&old);
    }
    return (struct vkd3d_shader_root_descriptor_table1){table.range_count, ranges};
}

static void read_parameter(struct rts0_reader *reader, size_t offset, struct vkd3d_shader_root_parameter1 *parameter)
{
    struct rts0_parameter stored;

    read_record(reader, offset, &stored, sizeof(stored), "parameter");
    parameter->parameter_type = stored.type;
    parameter->shader_visibility = stored.visibility;
    if (stored.type == VKD3D_SHADER_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE)
    {
        parameter->u.descriptor_table = read_table(reader, stored.contents_offset);
    }
    else if (stored.type == VKD3D_SHADER_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS)
    {
        read_record(reader, stored.contents_offset, &parameter->u.constants, sizeof(parameter->u.constants),
                "root constants");
    }
    else
    {
        parameter->u.descriptor.flags = ROOT_DESCRIPTOR_FLAGS_1_0;
        read_record(reader, stored.contents_offset, &parameter->u.descriptor, descriptor_size(reader->signature),
                "root descriptor");
    }
}

void root_signature_read(
        struct shader_context *context, const struct vkd3d_shader_code *section, struct root_signature *signature)
{
    struct rts0_reader reader = {context, section, signature, 0};
    struct vkd3d_shader_root_parameter1 *parameters;
    struct rts0_header header;

    read_record(&reader, 0, &header, sizeof(header), "header");
    root_signature_check_version(context, header.version);
    signature->version = header.version;
    reader.ranges_left = section->size / range_size(signature);

    locate(&reader, header.parameters_offset, header.parameter_count, sizeof(struct rts0_parameter), "parameters");
    parameters = ARENA_ARRAY(&context->arena, struct vkd3d_shader_root_parameter1, header.parameter_count);
    for (size_t i = 0; i < header.parameter_count; ++i)
        read_parameter(&reader, header.parameters_offset + i * sizeof(struct rts0_parameter), &parameters[i]);

    signature->desc = (struct vkd3d_shader_root_signature_desc1){
            header.parameter_count, parameters, header.sampler_count, NULL, header.flags};
    static_samplers_import(context, signature,
            locate(&reader, header.samplers_offset, header.sampler_count, static_sampler_size(header.version),
                    "static samplers"));
}

static size_t contents_size(
        const struct root_signature *signature, const struct vkd3d_shader_root_parameter1 *parameter)
{
    if (parameter->parameter_type == VKD3D_SHADER_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE)
        return sizeof(struct rts0_table) + parameter->u.descriptor_table.descriptor_range_count * range_size(signature);
    if (parameter->parameter_type == VKD3D_SHADER_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS)
        return sizeof(parameter->u.constants);
    return descriptor_size(signature);
}

static void write_table(const struct root_signature *signature, const struct vkd3d_shader_root_descriptor_table1 *table,
        uint8_t *section, size_t offset)
{
    struct rts0_table stored = {table->descriptor_range_count, offset + sizeof(stored)};
    size_t size = range_size(signature);

    memcpy(section + offset, &stored, sizeof(stored));
    for (uint32_t i = 0; i < stored.range_count; ++i)
    {
        const struct vkd3d_shader_descriptor_range1 *range = &table->descriptor_ranges[i];
        struct vkd3d_shader_descriptor_range old = descriptor_range_to_1_0(range);

        memcpy(section + stored.ranges_offset + i * size, has_flags(signature) ? (const void *)range : &old, size);
    }
}

struct vkd3d_shader_code root_signature_write(struct shader_context *context, const struct root_signature *signature)
{
    const struct vkd3d_shader_root_signature_desc1 *desc = &signature->desc;
    size_t samplers_size = desc->static_sampler_count * static_sampler_size(signature->version);
    size_t offset = sizeof(struct rts0_header) + desc->parameter_count * sizeof(struct rts0_parameter);
    size_t samplers_offset = offset;
    struct rts0_header header;
    uint8_t *section;

    for (uint32_t i = 0; i < desc->parameter_count; ++i)
        samplers_offset += contents_size(signature, &desc->parameters[i]);
    section = ARENA_ARRAY(&context->arena, uint8_t, samplers_offset + samplers_size);

    header = (struct rts0_header){signature->version, desc->parameter_count, sizeof(header), desc->static_sampler_count,
            samplers_offset, desc->flags};
    memcpy(section, &header, sizeof(header));
    for (uint32_t i = 0; i < desc->parameter_count; ++i)
    {
        const struct vkd3d_shader_root_parameter1 *parameter = &desc->parameters[i];
        struct rts0_parameter stored = {parameter->parameter_type, parameter->shader_visibility, offset};
        size_t size = contents_size(signature, parameter);

        memcpy(section + sizeof(header) + i * sizeof(stored), &stored, sizeof(stored));
        if (parameter->parameter_type == VKD3D_SHADER_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE)
            write_table(signature, &parameter->u.descriptor_table, section, offset);
        else
            memcpy(section + offset, &parameter->u, size);
        offset += size;
    }
    static_samplers_export(signature, signature->version, section + samplers_offset);
    return (struct vkd3d_shader_code){section, samplers_offset + samplers_size};
}

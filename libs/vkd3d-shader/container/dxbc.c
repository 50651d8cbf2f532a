/* Reads and writes DXBC containers. After the header comes each section's offset; a section is its tag, its size and
 * its contents. */

#include "container/dxbc.h"
#include "vkd3d-common/checksum.h"

struct dxbc_header
{
    uint32_t tag;
    uint32_t checksum[4];
    uint32_t version;
    uint32_t size;
    uint32_t section_count;
};

struct dxbc_section_header
{
    uint32_t tag;
    uint32_t size;
};

static void verify_checksum(
        struct shader_context *context, const struct vkd3d_shader_code *code, const uint32_t *stored)
{
    uint32_t actual[4];

    if (!(stored[0] | stored[1] | stored[2] | stored[3]))
        shader_bad_argument(context, "the container is not signed: its checksum is 0");
    dxbc_checksum(code->code, code->size, actual);
    if (memcmp(stored, actual, sizeof(actual)) != 0)
        shader_bad_argument(context,
                "the container is damaged: its checksum is %08x %08x %08x %08x, but its contents give "
                "%08x %08x %08x %08x",
                stored[0], stored[1], stored[2], stored[3], actual[0], actual[1], actual[2], actual[3]);
}

static struct vkd3d_shader_dxbc_section_desc parse_section(
        struct shader_context *context, const struct vkd3d_shader_code *code, size_t index)
{
    size_t offset = dxbc_word_at(code, sizeof(struct dxbc_header) + index * sizeof(uint32_t));
    const uint8_t *bytes = code->code;
    struct dxbc_section_header header;

    if (!dxbc_contains(code, offset, 1, sizeof(header)))
        shader_bad_argument(context, "section %zu starts at offset %zu, outside the container's %zu bytes", index,
                offset, code->size);
    memcpy(&header, bytes + offset, sizeof(header));
    offset += sizeof(header);
    if (!dxbc_contains(code, offset, header.size, 1))
        shader_bad_argument(context, "section %zu has %u bytes, but only %zu are left in the container", index,
                header.size, code->size - offset);
    return (struct vkd3d_shader_dxbc_section_desc){header.tag, {bytes + offset, header.size}};
}

void dxbc_parse(struct shader_context *context, const struct vkd3d_shader_code *code, uint32_t flags,
        struct dxbc_container *container)
{
    struct vkd3d_shader_code contents;
    struct dxbc_header header;

    if (!code->code || code->size < sizeof(header))
        shader_bad_argument(context, "the container is truncated: it has %zu bytes, and its header needs %zu",
                code->code ? code->size : 0, sizeof(header));
    memcpy(&header, code->code, sizeof(header));
    if (header.tag != DXBC_TAG_DXBC)
        shader_bad_argument(context, "this is not a DXBC container: it starts with %#010x", header.tag);
    if (header.version != DXBC_VERSION)
        shader_bad_argument(context, "the container has the unknown version %#x", header.version);
    if (header.size > code->size)
        shader_bad_argument(context, "the container is truncated: it has %zu of its %u bytes", code->size, header.size);

    /* Programs pass sizes that were rounded up. What follows the container is no part of it. */
    contents = (struct vkd3d_shader_code){code->code, header.size};
    if (!dxbc_contains(&contents, sizeof(header), header.section_count, sizeof(uint32_t)))
        shader_bad_argument(context, "the container's %u bytes are too few for a header and %u sections", header.size,
                header.section_count);
    if (!(flags & VKD3D_SHADER_PARSE_DXBC_IGNORE_CHECKSUM))
        verify_checksum(context, &contents, header.checksum);

    memcpy(container->checksum, header.checksum, sizeof(container->checksum));
    container->size = header.size;
    container->section_count = header.section_count;
    container->sections = ARENA_ARRAY(&context->arena, struct vkd3d_shader_dxbc_section_desc, header.section_count);
    for (size_t i = 0; i < container->section_count; ++i)
        container->sections[i] = parse_section(context, &contents, i);
}

const struct vkd3d_shader_code *dxbc_find_section(const struct dxbc_container *container, uint32_t tag)
{
    for (size_t i = 0; i < container->section_count; ++i)
    {
        if (container->sections[i].tag == tag)
            return &container->sections[i].data;
    }
    return NULL;
}

struct vkd3d_shader_code dxbc_write_aligned(struct shader_context *context,
        const struct vkd3d_shader_dxbc_section_desc *sections, size_t section_count, size_t alignment)
{
    struct dxbc_header header = {.tag = DXBC_TAG_DXBC, .version = DXBC_VERSION, .section_count = section_count};
    struct text out = {.arena = &context->arena};

    /* The arena's limit keeps every size and offset within 32 bits. */
    text_extend(&out, sizeof(header) + section_count * sizeof(uint32_t));
    for (size_t i = 0; i < section_count; ++i)
    {
        const struct vkd3d_shader_code *data = &sections[i].data;

        if (data->size && !data->code)
            shader_bad_argument(context, "section %zu has a size but no contents", i);
        text_extend(&out, align_up(out.size, alignment) - out.size);
        text_set_u32(&out, sizeof(header) + i * sizeof(uint32_t), out.size);
        text_add_u32(&out, sections[i].tag);
        text_add_u32(&out, data->size);
        if (data->size)
            text_append(&out, data->code, data->size);
    }

    header.size = out.size;
    memcpy(out.data, &header, sizeof(header));
    dxbc_checksum(out.data, out.size, header.checksum);
    memcpy(out.data, &header, sizeof(header));
    return (struct vkd3d_shader_code){out.data, out.size};
}

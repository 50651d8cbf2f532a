/* Finds a root signature in a DXIL library. Its RDAT section is a list of parts, and three of them matter: a table of
 * subobjects, the strings that name them, and the bytes of their root signatures. */

#include "binding/binding.h"
#include "com/invalid.h"
#include "device/platform.h"
#include "vkd3d-common/blob.h"

enum
{
    PART_STRINGS = 1,
    PART_BYTES = 5,
    PART_SUBOBJECTS = 6,
};

enum
{
    SUBOBJECT_GLOBAL_ROOT_SIGNATURE = 1,
    SUBOBJECT_LOCAL_ROOT_SIGNATURE = 2,
};

/* The start of a row of the table. */
struct subobject
{
    uint32_t kind, name_offset, offset, size;
};

/* Empty if it doesn't lie within the whole. */
static struct vkd3d_shader_code slice(struct vkd3d_shader_code whole, uint64_t offset, uint64_t size)
{
    if (!size || offset > whole.size || size > whole.size - offset)
        return (struct vkd3d_shader_code){0};
    return (struct vkd3d_shader_code){(const char *)whole.code + offset, size};
}

/* 0 past the end. */
static uint32_t word_at(struct vkd3d_shader_code whole, uint64_t offset)
{
    struct vkd3d_shader_code word = slice(whole, offset, sizeof(uint32_t));

    return word.size ? read_u32(word.code) : 0;
}

/* The section has a version, a count and that many offsets. A part has a type and a size. */
static struct vkd3d_shader_code find_part(struct vkd3d_shader_code section, uint32_t type)
{
    for (uint64_t i = 0; i < MIN(word_at(section, 4), section.size / 4); ++i)
    {
        uint64_t offset = word_at(section, 8 + 4 * i);

        if (word_at(section, offset) == type)
            return slice(section, offset + 8, word_at(section, offset + 4));
    }
    return (struct vkd3d_shader_code){0};
}

/* The table has a count and a stride. Without a name, it must have just one root signature. */
static struct vkd3d_shader_code find_signature(struct vkd3d_shader_code section, const char *name)
{
    struct vkd3d_shader_code table = find_part(section, PART_SUBOBJECTS), strings = find_part(section, PART_STRINGS);
    struct vkd3d_shader_code bytes = find_part(section, PART_BYTES), found = {0}, row;
    uint64_t count = word_at(table, 0), stride = word_at(table, 4), matches = 0;
    size_t name_size = name ? strlen(name) + 1 : 0;
    struct subobject subobject;

    for (uint64_t i = 0; i < count && (row = slice(table, 8 + i * stride, stride)).size >= sizeof(subobject); ++i)
    {
        struct vkd3d_shader_code row_name;

        memcpy(&subobject, row.code, sizeof(subobject));
        row_name = slice(strings, subobject.name_offset, name_size);
        if ((subobject.kind != SUBOBJECT_GLOBAL_ROOT_SIGNATURE && subobject.kind != SUBOBJECT_LOCAL_ROOT_SIGNATURE)
                || (name && (!row_name.size || memcmp(row_name.code, name, name_size) != 0)))
            continue;
        found = slice(bytes, subobject.offset, subobject.size);
        ++matches;
    }
    return matches == 1 ? found : (struct vkd3d_shader_code){0};
}

static HRESULT extract(const struct vkd3d_shader_code *library, const char *name, struct vkd3d_shader_code *bytecode)
{
    struct vkd3d_shader_dxbc_section_desc signature = {.tag = read_u32("RTS0")};
    struct vkd3d_shader_dxbc_desc container;

    if (!library->code || vkd3d_shader_parse_dxbc(library, 0, &container, NULL) < 0)
        return INVALID("The library is not a valid container.");
    for (size_t i = 0; i < container.section_count; ++i)
    {
        if (container.sections[i].tag == read_u32("RDAT"))
            signature.data = find_signature(container.sections[i].data, name);
    }
    vkd3d_shader_free_dxbc(&container);

    if (!signature.data.size)
        return INVALID("The library doesn't have exactly one root signature of the name \"%s\".", name ? name : "");
    return hresult_from_vkd3d_result(vkd3d_shader_serialize_dxbc(1, &signature, bytecode, NULL));
}

HRESULT root_signature_from_library(
        const void *library, size_t size, const WCHAR *name, size_t wchar_size, struct vkd3d_shader_code *bytecode)
{
    char *text = NULL;
    HRESULT hr;

    if (name && !(text = platform_utf8_from_wide(name, wide_string_size(name, wchar_size), wchar_size)))
        return E_OUTOFMEMORY;
    hr = extract(&(struct vkd3d_shader_code){library, size}, text, bytecode);
    free(text);
    return hr;
}

/* The functions that take a DXBC container apart: D3DGetBlobPart(), its shorthands, D3DSetBlobPart() and
 * D3DStripShader(). */

#include "vkd3d-utils/container.h"

#include "vkd3d-common/base.h"
#include "vkd3d-common/blob.h"
#include "vkd3d-common/checksum.h"

#include <vkd3d_d3dcompiler.h>
#include <vkd3d_utils_ext.h>

#include <string.h>

#define TAG_SIZE 4
#define MAX_PART_SECTIONS 3

struct part
{
    D3D_BLOB_PART id;
    /* Whether the part is a container of its own, or the bare contents of one section. */
    bool is_container;
    const char *tags[MAX_PART_SECTIONS];
};

static const struct part parts[] = {
        {D3D_BLOB_INPUT_SIGNATURE_BLOB, true, {INPUT_SIGNATURE_TAGS}},
        {D3D_BLOB_OUTPUT_SIGNATURE_BLOB, true, {OUTPUT_SIGNATURE_TAGS}},
        {D3D_BLOB_INPUT_AND_OUTPUT_SIGNATURE_BLOB, true, {INPUT_SIGNATURE_TAGS, OUTPUT_SIGNATURE_TAGS}},
        {D3D_BLOB_PATCH_CONSTANT_SIGNATURE_BLOB, true, {PATCH_CONSTANT_SIGNATURE_TAGS}},
        {D3D_BLOB_ALL_SIGNATURE_BLOB, true,
                {INPUT_SIGNATURE_TAGS, OUTPUT_SIGNATURE_TAGS, PATCH_CONSTANT_SIGNATURE_TAGS}},
        {D3D_BLOB_DEBUG_INFO, false, {"SDBG"}},
        {D3D_BLOB_LEGACY_SHADER, false, {"Aon9"}},
        {D3D_BLOB_XNA_PREPASS_SHADER, false, {"XNAP"}},
        {D3D_BLOB_XNA_SHADER, false, {"XNAS"}},
        {D3D_BLOB_PDB, false, {"SPDBILDB"}},
        {D3D_BLOB_PRIVATE_DATA, false, {"PRIV"}},
        {D3D_BLOB_ROOT_SIGNATURE, true, {"RTS0"}},
        {D3D_BLOB_DEBUG_NAME, false, {"ILDN"}},
        /* Only Microsoft's own test builds write these; their tags are not published. */
        {D3D_BLOB_TEST_ALTERNATE_SHADER, false, {""}},
        {D3D_BLOB_TEST_COMPILE_DETAILS, false, {""}},
        {D3D_BLOB_TEST_COMPILE_PERF, false, {""}},
        {D3D_BLOB_TEST_COMPILE_REPORT, false, {""}},
};

static const struct
{
    UINT flag;
    const char *tags;
} strippable_sections[] = {
        {D3DCOMPILER_STRIP_REFLECTION_DATA, "RDEFSTAT"},
        {D3DCOMPILER_STRIP_DEBUG_INFO, "SDBGSPDBILDB"},
        {D3DCOMPILER_STRIP_PRIVATE_DATA, "PRIV"},
        {D3DCOMPILER_STRIP_ROOT_SIGNATURE, "RTS0"},
};

static bool has_tag(const struct vkd3d_shader_dxbc_section_desc *section, const char *tags)
{
    for (; *tags; tags += TAG_SIZE)
    {
        if (!memcmp(&section->tag, tags, TAG_SIZE))
            return true;
    }
    return false;
}

static HRESULT parse(const void *data, size_t size, uint32_t flags, struct vkd3d_shader_dxbc_desc *container)
{
    const struct vkd3d_shader_code code = {data, size};
    int result;

    if (!data)
        return D3DERR_INVALIDCALL;
    if ((result = vkd3d_shader_parse_dxbc(&code, flags, container, NULL)) >= 0)
        return S_OK;
    return result == VKD3D_ERROR_OUT_OF_MEMORY ? E_OUTOFMEMORY : D3DERR_INVALIDCALL;
}

HRESULT container_parse(const void *data, size_t size, struct vkd3d_shader_dxbc_desc *container)
{
    return parse(data, size, 0, container);
}

HRESULT container_parse_program(const void *data, size_t size, struct vkd3d_shader_dxbc_desc *container)
{
    bool is_unsigned = dxbc_is_unsigned(data, size);
    HRESULT hr = parse(data, size, is_unsigned ? VKD3D_SHADER_PARSE_DXBC_IGNORE_CHECKSUM : 0, container);

    if (FAILED(hr) || !is_unsigned || container_find(container, "DXIL"))
        return hr;
    vkd3d_shader_free_dxbc(container);
    return D3DERR_INVALIDCALL;
}

const struct vkd3d_shader_dxbc_section_desc *container_find(
        const struct vkd3d_shader_dxbc_desc *container, const char *tags)
{
    for (size_t i = 0; i < container->section_count; ++i)
    {
        if (has_tag(&container->sections[i], tags))
            return &container->sections[i];
    }
    return NULL;
}

static HRESULT create_container(const struct vkd3d_shader_dxbc_section_desc *sections, size_t count, ID3DBlob **blob)
{
    struct vkd3d_shader_code code;

    return blob_from_shader_result(vkd3d_shader_serialize_dxbc(count, sections, &code, NULL), &code, NULL, blob, NULL);
}

static HRESULT extract_part(const struct vkd3d_shader_dxbc_desc *container, const struct part *part, ID3DBlob **blob)
{
    struct vkd3d_shader_dxbc_section_desc sections[MAX_PART_SECTIONS] = {0};
    size_t count;

    for (count = 0; count < MAX_PART_SECTIONS && part->tags[count]; ++count)
    {
        const struct vkd3d_shader_dxbc_section_desc *section = container_find(container, part->tags[count]);

        if (!section)
            return E_FAIL;
        sections[count] = *section;
    }

    if (part->is_container)
        return create_container(sections, count, blob);
    return blob_create(sections[0].data.code, sections[0].data.size, blob);
}

static const struct part *find_part(D3D_BLOB_PART id)
{
    for (size_t i = 0; i < ARRAY_SIZE(parts); ++i)
    {
        if (parts[i].id == id)
            return &parts[i];
    }
    return NULL;
}

HRESULT WINAPI D3DGetBlobPart(const void *data, SIZE_T data_size, D3D_BLOB_PART part, UINT flags, ID3DBlob **blob)
{
    const struct part *wanted = find_part(part);
    struct vkd3d_shader_dxbc_desc container;
    HRESULT hr;

    if (!wanted || flags || !blob)
        return D3DERR_INVALIDCALL;
    if (FAILED(hr = container_parse(data, data_size, &container)))
        return hr;

    hr = extract_part(&container, wanted, blob);
    vkd3d_shader_free_dxbc(&container);
    return hr;
}

HRESULT WINAPI D3DGetDebugInfo(const void *data, SIZE_T data_size, ID3DBlob **blob)
{
    return D3DGetBlobPart(data, data_size, D3D_BLOB_DEBUG_INFO, 0, blob);
}

HRESULT WINAPI D3DGetInputAndOutputSignatureBlob(const void *data, SIZE_T data_size, ID3DBlob **blob)
{
    return D3DGetBlobPart(data, data_size, D3D_BLOB_INPUT_AND_OUTPUT_SIGNATURE_BLOB, 0, blob);
}

HRESULT WINAPI D3DGetInputSignatureBlob(const void *data, SIZE_T data_size, ID3DBlob **blob)
{
    return D3DGetBlobPart(data, data_size, D3D_BLOB_INPUT_SIGNATURE_BLOB, 0, blob);
}

HRESULT WINAPI D3DGetOutputSignatureBlob(const void *data, SIZE_T data_size, ID3DBlob **blob)
{
    return D3DGetBlobPart(data, data_size, D3D_BLOB_OUTPUT_SIGNATURE_BLOB, 0, blob);
}

/* The new section takes the place of the old, or goes last. */
static HRESULT replace_section(const struct vkd3d_shader_dxbc_desc *container,
        const struct vkd3d_shader_dxbc_section_desc *section, ID3DBlob **blob)
{
    struct vkd3d_shader_dxbc_section_desc *sections = calloc(container->section_count + 1, sizeof(*sections));
    size_t place = container->section_count;
    HRESULT hr;

    if (!sections)
        return E_OUTOFMEMORY;
    for (size_t i = 0; i < container->section_count; ++i)
    {
        sections[i] = container->sections[i];
        if (sections[i].tag == section->tag)
            place = i;
    }
    sections[place] = *section;
    hr = create_container(sections, MAX(container->section_count, place + 1), blob);
    free(sections);
    return hr;
}

/* A root signature comes in a container of its own. */
static HRESULT unwrap_part(const struct part *part, struct vkd3d_shader_code *contents)
{
    const struct vkd3d_shader_dxbc_section_desc *section;
    struct vkd3d_shader_dxbc_desc container;
    HRESULT hr;

    if (!part->is_container)
        return S_OK;
    if (FAILED(hr = container_parse(contents->code, contents->size, &container)))
        return hr;
    if ((section = container_find(&container, part->tags[0])))
        *contents = section->data;
    vkd3d_shader_free_dxbc(&container);
    return section ? S_OK : D3DERR_INVALIDCALL;
}

HRESULT WINAPI D3DSetBlobPart(const void *data, SIZE_T data_size, D3D_BLOB_PART part, UINT flags, const void *contents,
        SIZE_T contents_size, ID3DBlob **blob)
{
    struct vkd3d_shader_dxbc_section_desc section = {.data = {contents, contents_size}};
    struct vkd3d_shader_dxbc_desc container;
    HRESULT hr;

    if ((part != D3D_BLOB_PRIVATE_DATA && part != D3D_BLOB_ROOT_SIGNATURE && part != D3D_BLOB_DEBUG_NAME) || flags
            || !contents || !blob)
        return D3DERR_INVALIDCALL;
    if (FAILED(hr = unwrap_part(find_part(part), &section.data))
            || FAILED(hr = container_parse(data, data_size, &container)))
        return hr;

    section.tag = read_u32(find_part(part)->tags[0]);
    hr = replace_section(&container, &section, blob);
    vkd3d_shader_free_dxbc(&container);
    return hr;
}

static bool is_stripped(const struct vkd3d_shader_dxbc_section_desc *section, UINT flags)
{
    for (size_t i = 0; i < ARRAY_SIZE(strippable_sections); ++i)
    {
        if ((flags & strippable_sections[i].flag) && has_tag(section, strippable_sections[i].tags))
            return true;
    }
    return false;
}

HRESULT WINAPI D3DStripShader(const void *data, SIZE_T data_size, UINT flags, ID3DBlob **blob)
{
    struct vkd3d_shader_dxbc_desc container;
    size_t kept_count = 0;
    HRESULT hr;

    if (!blob)
        return E_FAIL;
    if (FAILED(hr = container_parse(data, data_size, &container)))
        return hr;

    for (size_t i = 0; i < container.section_count; ++i)
    {
        if (!is_stripped(&container.sections[i], flags))
            container.sections[kept_count++] = container.sections[i];
    }
    hr = create_container(container.sections, kept_count, blob);
    vkd3d_shader_free_dxbc(&container);
    return hr;
}

HRESULT WINAPI D3DCreateBlob(SIZE_T data_size, ID3DBlob **blob)
{
    return blob ? blob_create(NULL, data_size, blob) : D3DERR_INVALIDCALL;
}

/* Finding the sections of a DXBC container. */
#pragma once

#include "com/abi.h"

#include <vkd3d_shader.h>

/* The sections point into the data. Free the result with vkd3d_shader_free_dxbc(). */
HRESULT container_parse(const void *data, size_t size, struct vkd3d_shader_dxbc_desc *container);
/* Also takes unsigned DXIL. Not for a container that is written again, which would sign it. */
HRESULT container_parse_program(const void *data, size_t size, struct vkd3d_shader_dxbc_desc *container);

/* Returns the first section that has one of the tags, which are written one after another: "SHDRSHEX". */
const struct vkd3d_shader_dxbc_section_desc *container_find(
        const struct vkd3d_shader_dxbc_desc *container, const char *tags);

#define INPUT_SIGNATURE_TAGS "ISGNISG1"
#define OUTPUT_SIGNATURE_TAGS "OSGNOSG5OSG1"
#define PATCH_CONSTANT_SIGNATURE_TAGS "PCSGPSG1"

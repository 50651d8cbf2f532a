/* Root signatures. Every version is held as the newest, with the flags that its own rules imply, so that only the
 * edges know about versions. */
#pragma once

#include "ir/program.h"

struct root_signature
{
    enum vkd3d_shader_root_signature_version version;
    struct vkd3d_shader_root_signature_desc1 desc;
    const uint32_t *sampler_flags; /* Version 1.2 has them. NULL stands for zeroes. */
};

/* Version 1.0 promises nothing about descriptors or their data. */
#define ROOT_DESCRIPTOR_FLAGS_1_0 VKD3D_SHADER_ROOT_DESCRIPTOR_FLAG_DATA_VOLATILE

struct vkd3d_shader_descriptor_range1 descriptor_range_from_1_0(const struct vkd3d_shader_descriptor_range *range);
struct vkd3d_shader_descriptor_range descriptor_range_to_1_0(const struct vkd3d_shader_descriptor_range1 *range);

/* Static samplers have one layout in a section and in the API, and it depends on the version. Importing takes the
 * version and count from the signature. */
size_t static_sampler_size(enum vkd3d_shader_root_signature_version version);
void static_samplers_import(struct shader_context *context, struct root_signature *signature, const void *stored);
void static_samplers_export(
        const struct root_signature *signature, enum vkd3d_shader_root_signature_version version, void *stored);

/* In all its tables. */
size_t root_signature_range_count(const struct vkd3d_shader_root_signature_desc1 *desc);

/* Each of these fails with VKD3D_ERROR_INVALID_ARGUMENT, and leaves its results in the arena. */

void root_signature_check_version(struct shader_context *context, uint32_t version);

/* Reads the contents of an RTS0 section. */
void root_signature_read(
        struct shader_context *context, const struct vkd3d_shader_code *section, struct root_signature *signature);

/* Writes the contents of an RTS0 section, for a signature that is valid. */
struct vkd3d_shader_code root_signature_write(struct shader_context *context, const struct root_signature *signature);

/* Applies the rules that Windows applies when it serialises. Those that depend on a device are the runtime's. */
void root_signature_validate(struct shader_context *context, const struct root_signature *signature);

/* Returns NULL if the signature serves a resource of the program, and otherwise words that follow "the signature". */
const char *root_signature_find_fault(
        const struct root_signature *signature, const struct ir_program *program, const struct ir_resource *resource);

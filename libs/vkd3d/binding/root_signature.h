/* Root signatures: where each parameter lies in the root block, and which parameter holds each shader register. */
#pragma once

#include "device/device.h"
#include "pipeline/digest.h"
#include "vkd3d-common/vector.h"

#define ROOT_BLOCK_SIZE (D3D12_MAX_ROOT_COST * sizeof(uint32_t))

struct root_parameter
{
    D3D12_ROOT_PARAMETER_TYPE type;
    uint32_t first_word, word_count;
    bool holds_samplers; /* Of a table. */
};

enum root_source
{
    ROOT_SOURCE_TABLE,
    ROOT_SOURCE_CONSTANTS,
    ROOT_SOURCE_ADDRESS,
    ROOT_SOURCE_STATIC_SAMPLER,
};

/* A run of registers of one type, and where their descriptors come from. */
struct root_range
{
    D3D12_DESCRIPTOR_RANGE_TYPE type;
    uint32_t space;
    uint32_t first_register, last_register; /* An unbounded range ends at UINT32_MAX. */
    uint32_t visible_stages; /* A bit for each D3D12_SHADER_VISIBILITY; that of ALL stands for compute shaders. */
    enum root_source source;
    uint32_t first_word, word_count;
    uint32_t offset; /* From the start of the table; or the index of the static sampler. */
};

struct root_signature
{
    struct object object;
    D3D12_ROOT_SIGNATURE_FLAGS flags;

    uint32_t parameter_count;
    uint32_t word_count;
    struct root_parameter parameters[D3D12_MAX_ROOT_COST];

    VECTOR(struct root_range) ranges; /* Sorted by type, space and first register. */
    VECTOR(VkSampler) static_samplers;

    /* Equal bytecode gives the same object. */
    void *bytecode;
    size_t bytecode_size;
    struct digest digest; /* Of the bytecode. */
};

/* Takes NULL too. */
static inline struct root_signature *root_signature_from(ID3D12RootSignature *iface)
{
    return (struct root_signature *)iface;
}

/* The range that holds a register for a stage, or NULL. Compute shaders ask for D3D12_SHADER_VISIBILITY_ALL. */
const struct root_range *root_signature_find(const struct root_signature *signature, D3D12_DESCRIPTOR_RANGE_TYPE type,
        uint32_t space, uint32_t index, D3D12_SHADER_VISIBILITY stage);

static inline char register_letter(D3D12_DESCRIPTOR_RANGE_TYPE type)
{
    return "tubs"[type];
}

/* Converts the description if need be. It lasts as long as the deserialiser. */
HRESULT root_signature_deserializer_desc(
        void *iface, D3D_ROOT_SIGNATURE_VERSION version, const D3D12_VERSIONED_ROOT_SIGNATURE_DESC **desc);

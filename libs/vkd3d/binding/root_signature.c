/* ID3D12RootSignature: checks a description, and lays out its root block and its ranges of registers. */

#include "binding/binding.h"
#include "com/invalid.h"
#include "binding/model.h"

#define UNBOUNDED UINT32_MAX
#define VISIBILITY_COUNT (D3D12_SHADER_VISIBILITY_MESH + 1)

static const D3D12_ROOT_SIGNATURE_FLAGS deny_flags[VISIBILITY_COUNT] = {
        [D3D12_SHADER_VISIBILITY_VERTEX] = D3D12_ROOT_SIGNATURE_FLAG_DENY_VERTEX_SHADER_ROOT_ACCESS,
        [D3D12_SHADER_VISIBILITY_HULL] = D3D12_ROOT_SIGNATURE_FLAG_DENY_HULL_SHADER_ROOT_ACCESS,
        [D3D12_SHADER_VISIBILITY_DOMAIN] = D3D12_ROOT_SIGNATURE_FLAG_DENY_DOMAIN_SHADER_ROOT_ACCESS,
        [D3D12_SHADER_VISIBILITY_GEOMETRY] = D3D12_ROOT_SIGNATURE_FLAG_DENY_GEOMETRY_SHADER_ROOT_ACCESS,
        [D3D12_SHADER_VISIBILITY_PIXEL] = D3D12_ROOT_SIGNATURE_FLAG_DENY_PIXEL_SHADER_ROOT_ACCESS,
        [D3D12_SHADER_VISIBILITY_AMPLIFICATION] = D3D12_ROOT_SIGNATURE_FLAG_DENY_AMPLIFICATION_SHADER_ROOT_ACCESS,
        [D3D12_SHADER_VISIBILITY_MESH] = D3D12_ROOT_SIGNATURE_FLAG_DENY_MESH_SHADER_ROOT_ACCESS,
};

static int compare_ranges(const void *left, const void *right)
{
    const struct root_range *a = left, *b = right;

    if (a->type != b->type)
        return a->type < b->type ? -1 : 1;
    if (a->space != b->space)
        return a->space < b->space ? -1 : 1;
    return (a->first_register > b->first_register) - (a->first_register < b->first_register);
}

static bool same_registers(const struct root_range *a, const struct root_range *b)
{
    return a->type == b->type && a->space == b->space;
}

const struct root_range *root_signature_find(const struct root_signature *signature, D3D12_DESCRIPTOR_RANGE_TYPE type,
        uint32_t space, uint32_t index, D3D12_SHADER_VISIBILITY stage)
{
    const struct root_range key = {.type = type, .space = space, .first_register = index};
    const struct root_range *ranges = signature->ranges.items;
    size_t low = 0, high = signature->ranges.count;

    while (low < high)
    {
        size_t middle = low + (high - low) / 2;

        if (compare_ranges(&ranges[middle], &key) <= 0)
            low = middle + 1;
        else
            high = middle;
    }

    /* The ranges that one stage sees don't overlap, so only the nearest of them can hold the register. */
    while (low-- && same_registers(&ranges[low], &key))
    {
        const struct root_range *range = &ranges[low];
        bool denied = (signature->flags & deny_flags[stage]) && range->source != ROOT_SOURCE_STATIC_SAMPLER;

        if (range->visible_stages & (1u << stage))
            return index <= range->last_register && !denied ? range : NULL;
    }
    return NULL;
}

static HRESULT add_range(
        struct root_signature *signature, struct root_range range, uint32_t count, D3D12_SHADER_VISIBILITY visibility)
{
    if ((unsigned int)range.type > D3D12_DESCRIPTOR_RANGE_TYPE_SAMPLER)
        return INVALID("RangeType is %u.", range.type);
    if ((unsigned int)visibility >= VISIBILITY_COUNT)
        return INVALID("ShaderVisibility is %u.", visibility);
    if (!count)
        return INVALID("NumDescriptors is 0.");
    if (count != UNBOUNDED && count - 1 > UINT32_MAX - range.first_register)
        return INVALID("NumDescriptors (%u) overflows from BaseShaderRegister %u.", count, range.first_register);

    range.last_register = count == UNBOUNDED ? UINT32_MAX : range.first_register + count - 1;
    range.visible_stages = visibility == D3D12_SHADER_VISIBILITY_ALL ? (1u << VISIBILITY_COUNT) - 1 : 1u << visibility;
    return HEAP_VECTOR_PUSH(&signature->ranges, range) ? S_OK : E_OUTOFMEMORY;
}

static HRESULT add_table(struct root_signature *signature, const D3D12_ROOT_PARAMETER1 *desc, struct root_range range)
{
    const D3D12_DESCRIPTOR_RANGE1 *ranges = desc->DescriptorTable.pDescriptorRanges;
    struct root_parameter *parameter = &signature->parameters[signature->parameter_count - 1];
    const uint64_t table_limit = (uint64_t)UINT32_MAX + 1;
    uint64_t offset = 0;
    HRESULT hr;

    for (uint32_t i = 0; i < desc->DescriptorTable.NumDescriptorRanges; ++i)
    {
        uint32_t count = ranges[i].NumDescriptors;

        if ((ranges[i].RangeType == D3D12_DESCRIPTOR_RANGE_TYPE_SAMPLER)
                != (ranges[0].RangeType == D3D12_DESCRIPTOR_RANGE_TYPE_SAMPLER))
            return INVALID("RangeType mixes samplers and views in one table.");
        if (ranges[i].OffsetInDescriptorsFromTableStart != D3D12_DESCRIPTOR_RANGE_OFFSET_APPEND)
            offset = ranges[i].OffsetInDescriptorsFromTableStart;
        if (offset + (count == UNBOUNDED ? 1 : count) > table_limit)
            return INVALID(
                    "OffsetInDescriptorsFromTableStart of range %u overflows, or follows an unbounded range.", i);

        parameter->holds_samplers = ranges[i].RangeType == D3D12_DESCRIPTOR_RANGE_TYPE_SAMPLER;
        range.type = ranges[i].RangeType;
        range.space = ranges[i].RegisterSpace;
        range.first_register = ranges[i].BaseShaderRegister;
        range.offset = offset;
        if (FAILED(hr = add_range(signature, range, count, desc->ShaderVisibility)))
            return hr;
        offset = count == UNBOUNDED ? table_limit : offset + count;
    }
    return S_OK;
}

static HRESULT add_parameter(struct root_signature *signature, const D3D12_ROOT_PARAMETER1 *desc)
{
    struct root_range range = {.source = ROOT_SOURCE_ADDRESS, .first_word = signature->word_count, .word_count = 2};

    switch (desc->ParameterType)
    {
        case D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE:
            range.source = ROOT_SOURCE_TABLE;
            range.word_count = 1;
            break;
        case D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS:
            range.source = ROOT_SOURCE_CONSTANTS;
            range.word_count = desc->Constants.Num32BitValues;
            range.type = D3D12_DESCRIPTOR_RANGE_TYPE_CBV;
            break;
        case D3D12_ROOT_PARAMETER_TYPE_CBV:
            range.type = D3D12_DESCRIPTOR_RANGE_TYPE_CBV;
            break;
        case D3D12_ROOT_PARAMETER_TYPE_SRV:
            range.type = D3D12_DESCRIPTOR_RANGE_TYPE_SRV;
            break;
        case D3D12_ROOT_PARAMETER_TYPE_UAV:
            range.type = D3D12_DESCRIPTOR_RANGE_TYPE_UAV;
            break;
        default:
            return INVALID("ParameterType is %u.", desc->ParameterType);
    }
    if (signature->parameter_count == D3D12_MAX_ROOT_COST || range.word_count > D3D12_MAX_ROOT_COST - range.first_word)
        return INVALID("The first %u of pParameters cost more than %u words.", signature->parameter_count + 1,
                D3D12_MAX_ROOT_COST);
    signature->parameters[signature->parameter_count++] =
            (struct root_parameter){desc->ParameterType, range.first_word, range.word_count, false};
    signature->word_count += range.word_count;

    if (range.source == ROOT_SOURCE_TABLE)
        return add_table(signature, desc, range);
    /* Constants and descriptors both start with these two members. */
    range.first_register = desc->Descriptor.ShaderRegister;
    range.space = desc->Descriptor.RegisterSpace;
    return add_range(signature, range, 1, desc->ShaderVisibility);
}

static HRESULT add_static_sampler(struct root_signature *signature, const D3D12_STATIC_SAMPLER_DESC1 *desc)
{
    D3D12_SAMPLER_DESC2 sampler = {.Filter = desc->Filter,
            .AddressU = desc->AddressU,
            .AddressV = desc->AddressV,
            .AddressW = desc->AddressW,
            .MipLODBias = desc->MipLODBias,
            .MaxAnisotropy = desc->MaxAnisotropy,
            .ComparisonFunc = desc->ComparisonFunc,
            .MinLOD = desc->MinLOD,
            .MaxLOD = desc->MaxLOD};
    struct root_range range = {.type = D3D12_DESCRIPTOR_RANGE_TYPE_SAMPLER,
            .space = desc->RegisterSpace,
            .first_register = desc->ShaderRegister,
            .source = ROOT_SOURCE_STATIC_SAMPLER,
            .offset = signature->static_samplers.count};
    bool is_integer = desc->BorderColor >= D3D12_STATIC_BORDER_COLOR_OPAQUE_BLACK_UINT
            || (desc->Flags & D3D12_SAMPLER_FLAG_UINT_BORDER_COLOR);
    bool is_white = desc->BorderColor == D3D12_STATIC_BORDER_COLOR_OPAQUE_WHITE
            || desc->BorderColor == D3D12_STATIC_BORDER_COLOR_OPAQUE_WHITE_UINT;
    VkSampler vk_sampler;
    HRESULT hr;

    sampler.Flags = desc->Flags | (is_integer ? D3D12_SAMPLER_FLAG_UINT_BORDER_COLOR : D3D12_SAMPLER_FLAG_NONE);
    for (unsigned int i = 0; i < 4; ++i)
    {
        if (is_white || (i == 3 && desc->BorderColor != D3D12_STATIC_BORDER_COLOR_TRANSPARENT_BLACK))
            sampler.UintBorderColor[i] = is_integer ? 1 : float_to_bits(1.0f);
    }
    if (FAILED(hr = sampler_get(signature->object.device, &sampler, &vk_sampler)))
        return hr;
    if (!HEAP_VECTOR_PUSH(&signature->static_samplers, vk_sampler))
        return E_OUTOFMEMORY;
    return add_range(signature, range, 1, desc->ShaderVisibility);
}

static HRESULT sort_ranges(struct root_signature *signature)
{
    const struct root_range *previous[VISIBILITY_COUNT] = {0};

    if (signature->ranges.count)
        qsort(signature->ranges.items, signature->ranges.count, sizeof(*signature->ranges.items), compare_ranges);
    for (uint32_t i = 0; i < signature->ranges.count; ++i)
    {
        const struct root_range *range = &signature->ranges.items[i];

        for (uint32_t stages = range->visible_stages; stages;)
        {
            const struct root_range **before = &previous[take_lowest_bit(&stages)];

            if (*before && same_registers(*before, range) && (*before)->last_register >= range->first_register)
                return INVALID("Register %c%u in space %u is bound twice for one stage.", register_letter(range->type),
                        range->first_register, range->space);
            *before = range;
        }
    }
    return S_OK;
}

static HRESULT read_desc(struct root_signature *signature, const D3D12_ROOT_SIGNATURE_DESC2 *desc)
{
    HRESULT hr;

    signature->flags = desc->Flags;
    if (desc->NumStaticSamplers > D3D12_MAX_LIVE_STATIC_SAMPLERS)
        return INVALID("NumStaticSamplers is %u, above %u.", desc->NumStaticSamplers, D3D12_MAX_LIVE_STATIC_SAMPLERS);
    for (uint32_t i = 0; i < desc->NumParameters; ++i)
    {
        if (FAILED(hr = add_parameter(signature, &desc->pParameters[i])))
            return hr;
    }
    for (uint32_t i = 0; i < desc->NumStaticSamplers; ++i)
    {
        if (FAILED(hr = add_static_sampler(signature, &desc->pStaticSamplers[i])))
            return hr;
    }
    return sort_ranges(signature);
}

static HRESULT root_signature_init(struct root_signature *signature, const void *bytecode, size_t size)
{
    const D3D12_VERSIONED_ROOT_SIGNATURE_DESC *desc;
    ID3D12VersionedRootSignatureDeserializer *reader;
    HRESULT hr;

    if (!(signature->bytecode = malloc(size)))
        return E_OUTOFMEMORY;
    memcpy(signature->bytecode, bytecode, size);
    signature->bytecode_size = size;
    signature->digest = digest_of(bytecode, size);

    if (FAILED(hr = vkd3d_create_versioned_root_signature_deserializer(
                       bytecode, size, &IID_ID3D12VersionedRootSignatureDeserializer, (void **)&reader)))
        return hr;
    if (SUCCEEDED(hr = root_signature_deserializer_desc(reader, D3D_ROOT_SIGNATURE_VERSION_1_2, &desc)))
        hr = read_desc(signature, (const void *)&desc->Desc_1_1);
    object_Release((struct object *)reader);
    return hr;
}

static void root_signature_destroy(struct object *object)
{
    struct root_signature *signature = (struct root_signature *)object;
    struct binding *binding = object->device->binding;
    struct hash_entry *entry;

    mutex_lock(&binding->mutex);
    if (signature->bytecode
            && (entry = hash_map_find(&binding->root_signatures, signature->bytecode, signature->bytecode_size))
            && entry->value == signature)
        hash_map_remove(&binding->root_signatures, entry);
    mutex_unlock(&binding->mutex);

    HEAP_VECTOR_FREE(&signature->ranges);
    HEAP_VECTOR_FREE(&signature->static_samplers);
    free(signature->bytecode);
}

static const ID3D12RootSignatureVtbl root_signature_vtbl = {DEVICE_CHILD_METHODS};

static const struct object_class root_signature_class = {
        .name = "root signature",
        .vtbl = &root_signature_vtbl,
        .iids = DEVICE_CHILD_IIDS(&IID_ID3D12RootSignature),
        .destroy = root_signature_destroy,
};

/* Takes a reference, unless another thread has released the last one. */
static bool try_add_reference(struct root_signature *signature)
{
    unsigned int count = atomic_load(&signature->object.references);

    while (count && !atomic_compare_exchange_weak(&signature->object.references, &count, count + 1))
        continue;
    return count;
}

/* Takes a reference to the living signature that has this bytecode. If there is none, "fresh" becomes it. */
static struct root_signature *share(
        struct binding *binding, const void *bytecode, size_t size, struct root_signature *fresh)
{
    struct root_signature *found;
    struct hash_entry *entry;

    mutex_lock(&binding->mutex);
    if ((found = hash_map_get(&binding->root_signatures, bytecode, size)) && !try_add_reference(found))
        found = NULL;
    if (!found && fresh && (entry = hash_map_insert(&binding->root_signatures, fresh->bytecode, size)))
    {
        entry->key = fresh->bytecode;
        entry->value = fresh;
    }
    mutex_unlock(&binding->mutex);
    return found;
}

HRESULT root_signature_create(struct device *device, const void *bytecode, size_t size, REFIID iid, void **out)
{
    struct root_signature *signature, *equal;
    HRESULT hr;

    if (out)
        *out = NULL;
    if (!bytecode || !size)
        return INVALID("The root signature's bytecode is empty.");
    if ((signature = share(device->binding, bytecode, size, NULL)))
        return object_return(&signature->object, S_OK, iid, out);

    if (!(signature = object_create(sizeof(*signature), &root_signature_class, device)))
        return E_OUTOFMEMORY;
    hr = root_signature_init(signature, bytecode, size);
    if (SUCCEEDED(hr) && (equal = share(device->binding, bytecode, size, signature)))
    {
        object_Release(&signature->object);
        signature = equal;
    }
    return object_return(&signature->object, hr, iid, out);
}

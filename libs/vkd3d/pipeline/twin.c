/* On some drivers root CBVs are pushed descriptors, which shaders read faster than addresses, but which generated
 * commands can't change. Few states ever meet such commands, so each only keeps its description, and its twin is
 * compiled when one does. */

#include "pipeline/twin.h"
#include "binding/binding.h"
#include "binding/root_buffers.h"
#include "pipeline/state.h"

/* Of a shader or a root signature. States share it. */
struct bytecode
{
    struct shared shared;
    size_t size;
    uint8_t data[];
};

struct pipeline_twin
{
    struct pipeline_desc desc;
    struct pipeline_key key;
    struct bytecode *signature, *shaders[STAGE_COUNT];
    VECTOR(void *) copies; /* All else that the description points to. */

    struct mutex mutex;
    atomic_bool is_finished;
    HRESULT result;
    struct pipeline_state state;
};

static struct bytecode *share_bytecode(struct device *device, struct digest key, const void *data, size_t size)
{
    struct shared_table *table = &device->pipelines->bytecodes;
    struct bytecode *code = shared_find(table, key);

    if (code || !(code = calloc(1, sizeof(*code) + size)))
        return code;
    code->size = size;
    memcpy(code->data, data, size);
    shared_publish(table, &code->shared, key);
    return code;
}

/* A failure shows in the twin's result. */
static void *keep_copy(struct pipeline_twin *twin, const void *data, size_t size)
{
    void *copy;

    if (!size)
        return NULL;
    if ((copy = malloc(size)) && HEAP_VECTOR_PUSH(&twin->copies, copy))
        return memcpy(copy, data, size);
    free(copy);
    twin->result = E_OUTOFMEMORY;
    return NULL;
}

static const char *keep_name(struct pipeline_twin *twin, const char *name)
{
    return keep_copy(twin, name, name ? strlen(name) + 1 : 0);
}

static void keep_input_layout(struct pipeline_twin *twin, D3D12_INPUT_LAYOUT_DESC *layout)
{
    D3D12_INPUT_ELEMENT_DESC *elements =
            keep_copy(twin, layout->pInputElementDescs, layout->NumElements * sizeof(*elements));

    for (unsigned int i = 0; elements && i < layout->NumElements; ++i)
        elements[i].SemanticName = keep_name(twin, elements[i].SemanticName);
    layout->pInputElementDescs = elements;
}

static void keep_stream_output(struct pipeline_twin *twin, D3D12_STREAM_OUTPUT_DESC *output)
{
    D3D12_SO_DECLARATION_ENTRY *entries =
            keep_copy(twin, output->pSODeclaration, output->NumEntries * sizeof(*entries));

    for (unsigned int i = 0; entries && i < output->NumEntries; ++i)
        entries[i].SemanticName = keep_name(twin, entries[i].SemanticName);
    output->pSODeclaration = entries;
    output->pBufferStrides = keep_copy(twin, output->pBufferStrides, entries ? output->NumStrides * sizeof(UINT) : 0);
}

HRESULT pipeline_twin_create(struct pipeline_state *state, const struct pipeline_desc *desc,
        const struct root_signature *signature, const struct pipeline_key *key)
{
    struct device *device = state->object.device;
    struct pipeline_twin *twin;

    if (desc->cbvs_by_address || !device->caps.generated_commands.deviceGeneratedCommands
            || !root_buffers_of(device, signature))
        return S_OK;
    if (!(twin = state->twin = calloc(1, sizeof(*twin))))
        return E_OUTOFMEMORY;
    mutex_init(&twin->mutex);
    twin->state.object.device = device;
    twin->desc = *desc;
    twin->desc.cbvs_by_address = true;
    twin->key = *key;
    digest_add_string(&twin->key.whole, "root CBVs by address");

    if (!(twin->signature = share_bytecode(device, signature->digest, signature->bytecode, signature->bytecode_size)))
        return E_OUTOFMEMORY;
    for (enum pipeline_stage stage = 0; stage < STAGE_COUNT; ++stage)
    {
        D3D12_SHADER_BYTECODE *code = &twin->desc.shaders[stage];

        if (!pipeline_desc_has_stage(desc, stage))
            continue;
        if (!(twin->shaders[stage] =
                            share_bytecode(device, key->shaders[stage], code->pShaderBytecode, code->BytecodeLength)))
            return E_OUTOFMEMORY;
        code->pShaderBytecode = twin->shaders[stage]->data;
    }
    if (pipeline_desc_has_stage(desc, STAGE_VERTEX))
    {
        keep_input_layout(twin, &twin->desc.input_layout);
        keep_stream_output(twin, &twin->desc.stream_output);
    }
    return twin->result;
}

void pipeline_twin_destroy(struct pipeline_twin *twin)
{
    if (!twin)
        return;
    pipeline_state_cleanup(&twin->state);
    for (uint32_t i = 0; i < twin->copies.count; ++i)
        free(twin->copies.items[i]);
    HEAP_VECTOR_FREE(&twin->copies);
    for (enum pipeline_stage stage = 0; stage < STAGE_COUNT; ++stage)
        shared_release(twin->shaders[stage]);
    shared_release(twin->signature);
    mutex_destroy(&twin->mutex);
    free(twin);
}

static HRESULT compile_twin(struct pipeline_twin *twin)
{
    void *signature;
    HRESULT hr;

    if (FAILED(hr = root_signature_create(twin->state.object.device, twin->signature->data, twin->signature->size,
                       &IID_ID3D12RootSignature, &signature)))
        return hr;
    hr = pipeline_state_init(&twin->state, &twin->desc, signature, &twin->key, (struct bytes){0});
    object_Release(signature);
    return hr;
}

/* A lack of memory may pass, so after that the next call tries again. */
static HRESULT finish_twin(struct pipeline_twin *twin)
{
    struct device *device = twin->state.object.device;
    HRESULT hr = compile_twin(twin);

    if (hr == E_OUTOFMEMORY)
    {
        pipeline_state_cleanup(&twin->state);
        twin->state = (struct pipeline_state){.object.device = device};
        return hr;
    }
    twin->result = hr;
    twin->is_finished = true;
    return hr;
}

HRESULT pipeline_state_by_address(struct pipeline_state *state, struct pipeline_state **out)
{
    struct pipeline_twin *twin = state->twin;
    HRESULT hr;

    *out = twin ? &twin->state : state;
    if (!twin || twin->is_finished)
        return twin ? twin->result : S_OK;
    mutex_lock(&twin->mutex);
    hr = twin->is_finished ? twin->result : finish_twin(twin);
    mutex_unlock(&twin->mutex);
    return hr;
}

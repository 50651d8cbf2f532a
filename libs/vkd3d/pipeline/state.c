/* ID3D12PipelineState. */

#include "binding/binding.h"
#include "com/invalid.h"
#include "pipeline/state.h"
#include "pipeline/twin.h"
#include "pipeline/views.h"
#include "trace/trace.h"
#include "vkd3d-common/blob.h"

static HRESULT STDMETHODCALLTYPE GetCachedBlob(ID3D12PipelineState *iface, ID3DBlob **blob)
{
    struct pipeline *pipeline = pipeline_state_from(iface)->pipeline;
    struct archive_entry entry = {.description = pipeline->shared.key};
    size_t size;
    HRESULT hr;

    if (!blob)
        return INVALID("ppBlob is NULL.");
    *blob = NULL;
    if (FAILED(hr = pipeline_driver_data(pipeline, &entry.driver_data)))
        return hr;

    size = ARCHIVE_HEADER_SIZE + archive_entry_size(&entry);
    if (SUCCEEDED(hr = blob_create(NULL, size, blob)))
    {
        uint8_t *data = (*blob)->lpVtbl->GetBufferPointer(*blob);

        archive_write(data + ARCHIVE_HEADER_SIZE, &entry);
        archive_seal(pipeline->device, ARCHIVE_TAG_BLOB, data, size);
    }
    free(entry.driver_data.data);
    return hr;
}

void pipeline_state_cleanup(struct pipeline_state *state)
{
    shared_release(state->pipeline);
    pipeline_twin_destroy(state->twin);
}

static void pipeline_state_destroy(struct object *object)
{
    pipeline_views_cleanup(&((struct pipeline_state *)object)->views);
    pipeline_state_cleanup((struct pipeline_state *)object);
}

/* Programs name every state, so this waits for the pipeline only if a tool is listening. */
static void pipeline_state_set_name(struct object *object, const char *name)
{
    VkPipeline vk_pipeline;

    if (object->device->vk.SetDebugUtilsObjectNameEXT
            && SUCCEEDED(pipeline_state_vk((struct pipeline_state *)object, &vk_pipeline)))
        device_set_vk_name(object->device, VK_OBJECT_TYPE_PIPELINE, (uint64_t)vk_pipeline, name);
}

static const ID3D12PipelineStateVtbl pipeline_state_vtbl = {DEVICE_CHILD_METHODS, .GetCachedBlob = GetCachedBlob};

static const struct object_class pipeline_state_class = {
        .name = "pipeline state",
        .vtbl = &pipeline_state_vtbl,
        .iids = PAGEABLE_IIDS(&IID_ID3D12PipelineState),
        .destroy = pipeline_state_destroy,
        .set_name = pipeline_state_set_name,
};

static HRESULT create_embedded_root_signature(
        struct device *device, const struct pipeline_desc *desc, ID3D12RootSignature **out)
{
    for (enum pipeline_stage stage = 0; stage < STAGE_COUNT; ++stage)
    {
        const D3D12_SHADER_BYTECODE *shader = &desc->shaders[stage];
        HRESULT hr = pipeline_desc_has_stage(desc, stage) ? container_find_section(shader, "RTS0") : S_FALSE;

        if (FAILED(hr))
            return hr;
        if (hr == S_OK)
            return root_signature_create(
                    device, shader->pShaderBytecode, shader->BytecodeLength, &IID_ID3D12RootSignature, (void **)out);
    }
    return INVALID("pRootSignature is NULL, and no shader holds a root signature.");
}

static void describe_graphics(struct pipeline_state *state, const struct pipeline_desc *desc)
{
    const struct fixed_function *graphics = state->pipeline->fixed_function;

    state->expected = graphics->expected;
    state->is_mesh = graphics->is_mesh;
    state->rasterizes = pipeline_desc_rasterizes(desc);
    state->shades_every_pixel = graphics->shades_every_pixel;
    state->has_variant_state = graphics->written_aspects || graphics->dynamic_patch_size || graphics->dynamic_discard;
    state->uses_depth_stencil = graphics->uses_depth_stencil;
    state->vertex_buffer_mask = graphics->vertex_buffer_mask;
    state->stream_output_mask = graphics->stream_output_mask;
    state->topology_type = graphics->topology_type;
    state->strip_cut = desc->strip_cut;
    state->dynamic_strip_cut = desc->flags & D3D12_PIPELINE_STATE_FLAG_DYNAMIC_INDEX_BUFFER_STRIP_CUT;
    state->dynamic_depth_bias = graphics->dynamic_depth_bias;
    state->depth_bias = desc->rasterizer.DepthBias;
    state->depth_bias_clamp = desc->rasterizer.DepthBiasClamp;
    state->slope_scaled_depth_bias = desc->rasterizer.SlopeScaledDepthBias;
}

HRESULT pipeline_state_init(struct pipeline_state *state, const struct pipeline_desc *desc,
        const struct root_signature *signature, const struct pipeline_key *key, struct bytes driver_data)
{
    bool is_compute = pipeline_desc_has_stage(desc, STAGE_COMPUTE);
    HRESULT hr;

    if (!is_compute && desc->stream_output.NumEntries
            && !(signature->flags & D3D12_ROOT_SIGNATURE_FLAG_ALLOW_STREAM_OUTPUT))
        return INVALID("StreamOutput has entries, but the root signature's Flags lack ALLOW_STREAM_OUTPUT.");
    if (FAILED(hr = pipeline_get(state->object.device, desc, signature, key, driver_data, &state->pipeline)))
        return hr;

    state->bind_point = is_compute ? VK_PIPELINE_BIND_POINT_COMPUTE : VK_PIPELINE_BIND_POINT_GRAPHICS;
    state->layout = state->pipeline->layout;
    if (!is_compute)
        describe_graphics(state, desc);
    return pipeline_twin_create(state, desc, signature, key);
}

static HRESULT make_with_signature(const struct root_signature *signature, const struct pipeline_desc *desc,
        const struct archive_entry *stored, struct pipeline_state *known, struct pipeline_state **out)
{
    const struct pipeline_key key = pipeline_desc_key(desc, signature);
    struct pipeline_state *state;
    HRESULT hr;

    if (stored && !digest_equal(stored->description, key.whole))
        return INVALID("The description differs from the one that the cached pipeline was made from.");
    if (known)
    {
        object_AddRef(&known->object);
        *out = known;
        return S_OK;
    }

    if (!(state = object_create(sizeof(*state), &pipeline_state_class, signature->object.device)))
        return E_OUTOFMEMORY;
    if (FAILED(hr = pipeline_state_init(state, desc, signature, &key, stored ? stored->driver_data : (struct bytes){0}))
            || FAILED(hr = pipeline_views_init(state, desc, signature, &key)))
        object_Release(&state->object);
    else
        *out = state;
    return hr;
}

/* A state doesn't keep its root signature. */
HRESULT pipeline_state_make(struct device *device, const struct pipeline_desc *desc, const struct archive_entry *stored,
        struct pipeline_state *known, struct pipeline_state **out)
{
    ID3D12RootSignature *signature = desc->root_signature;
    uint64_t start = trace_begin(device);
    HRESULT hr;

    *out = NULL;
    if (FAILED(hr = pipeline_desc_validate(device, desc)))
        return hr;
    if (signature && root_signature_from(signature)->object.device != device)
        return INVALID("pRootSignature belongs to another device.");
    if (!signature && FAILED(hr = create_embedded_root_signature(device, desc, &signature)))
        return hr;
    hr = make_with_signature(root_signature_from(signature), desc, stored, known, out);
    if (!desc->root_signature)
        object_Release(&root_signature_from(signature)->object);
    trace_end(device, start, "Create a pipeline state");
    return hr;
}

HRESULT pipeline_state_return(struct pipeline_state *state, HRESULT hr, REFIID iid, void **out)
{
    if (SUCCEEDED(hr))
        return object_return(&state->object, hr, iid, out);
    if (out)
        *out = NULL;
    return hr;
}

static HRESULT read_cached_blob(
        const struct device *device, const D3D12_CACHED_PIPELINE_STATE *cached, struct archive_entry *entry)
{
    struct archive_reader reader;
    HRESULT hr = archive_open(&reader, device, ARCHIVE_TAG_BLOB, cached->pCachedBlob, cached->CachedBlobSizeInBytes);

    return FAILED(hr) || archive_read(&reader, entry) ? hr : INVALID("CachedPSO holds no pipeline.");
}

/* Takes the result of reading the description. */
static HRESULT pipeline_state_create(
        struct device *device, const struct pipeline_desc *desc, HRESULT hr, REFIID iid, void **out)
{
    bool has_blob = SUCCEEDED(hr) && desc->cached.CachedBlobSizeInBytes;
    struct pipeline_state *state = NULL;
    struct archive_entry stored;

    if (has_blob)
        hr = read_cached_blob(device, &desc->cached, &stored);
    if (SUCCEEDED(hr))
        hr = pipeline_state_make(device, desc, has_blob ? &stored : NULL, NULL, &state);
    return pipeline_state_return(state, hr, iid, out);
}

HRESULT pipeline_state_create_graphics(
        struct device *device, const D3D12_GRAPHICS_PIPELINE_STATE_DESC *desc, REFIID iid, void **out)
{
    struct pipeline_desc full;

    pipeline_desc_from_graphics(&full, desc);
    return pipeline_state_create(device, &full, S_OK, iid, out);
}

HRESULT pipeline_state_create_compute(
        struct device *device, const D3D12_COMPUTE_PIPELINE_STATE_DESC *desc, REFIID iid, void **out)
{
    struct pipeline_desc full;

    pipeline_desc_from_compute(&full, desc);
    return pipeline_state_create(device, &full, S_OK, iid, out);
}

HRESULT pipeline_state_create_from_stream(
        struct device *device, const D3D12_PIPELINE_STATE_STREAM_DESC *desc, REFIID iid, void **out)
{
    struct pipeline_desc full;
    HRESULT hr = pipeline_desc_from_stream(&full, desc);

    return pipeline_state_create(device, &full, hr, iid, out);
}

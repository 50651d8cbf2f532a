/* A pipeline's life: when the driver compiles it, with what from the cache, and which variant a draw gets.
 *
 * A new pipeline is compiled before its state is handed out, since programs hide that time behind a loading screen or
 * on a thread of their own. One that the cache holds only has to be loaded, which is left to the worker, or to the
 * first draw if that comes sooner.
 *
 * Most drivers have a cache of their own, which is the faster. Ours is then for when theirs has lost a pipeline, and
 * the worker fills it, so that no program waits for that. */

#include "pipeline/compiled.h"
#include "com/invalid.h"

/* The key of the first thing that is compiled: NULL for a library, or for compute. */
static const struct pipeline_variant_key *first_variant(const struct pipeline *pipeline)
{
    return pipeline->fixed_function && !pipeline->is_linked ? &pipeline->fixed_function->expected : NULL;
}

static struct digest disk_key(const struct pipeline *pipeline, const struct pipeline_variant_key *variant)
{
    struct digest key = pipeline->shared.key;

    digest_add(&key, variant, variant ? sizeof(*variant) : 0);
    return key;
}

/* NVIDIA's driver finds a pipeline in its own cache ten times as fast as it loads one from ours. */
static VkPipeline recall(const struct pipeline *pipeline, const struct pipeline_variant_key *variant)
{
    VkPipeline found = driver_recall(pipeline, variant);

    pipeline->device->pipelines->driver_memory = found ? DRIVER_REMEMBERS : DRIVER_FORGETS;
    return found;
}

static HRESULT compile_and_store(
        const struct pipeline *pipeline, const struct pipeline_variant_key *variant, struct bytes hint, VkPipeline *out)
{
    struct disk_cache *disk = pipeline->device->pipelines->disk;
    struct bytes learnt = {0};
    HRESULT hr = driver_compile(pipeline, variant, hint, disk_cache_is_writable(disk) ? &learnt : NULL, out);

    if (learnt.data)
        disk_cache_write(disk, disk_key(pipeline, variant), learnt.data, learnt.size);
    free(learnt.data);
    return hr;
}

static HRESULT compile_with_cache(
        const struct pipeline *pipeline, const struct pipeline_variant_key *variant, struct bytes hint, VkPipeline *out)
{
    struct disk_cache *disk = pipeline->device->pipelines->disk;
    const struct digest key = disk_key(pipeline, variant);
    struct bytes stored;
    HRESULT hr;

    if (disk_cache_has(disk, key) && (*out = recall(pipeline, variant)))
        return S_OK;
    stored = disk_cache_read(disk, key);
    if (!stored.data)
        return compile_and_store(pipeline, variant, hint, out);
    hr = driver_compile(pipeline, variant, stored, NULL, out);
    free(stored.data);
    return hr;
}

/* Asking for its data makes NVIDIA's driver take a third longer over a pipeline. */
static HRESULT compile_first(struct pipeline *pipeline, struct bytes hint, bool stores_later)
{
    VkPipeline *out = pipeline->is_linked ? &pipeline->vk_library : &pipeline->vk_pipeline;
    HRESULT hr = S_OK;

    if (!pipeline->vk_library)
        hr = stores_later ? driver_compile(pipeline, first_variant(pipeline), hint, NULL, out)
                          : compile_with_cache(pipeline, first_variant(pipeline), hint, out);
    if (FAILED(hr) || !pipeline->is_linked)
        return hr;
    return driver_link(pipeline, &pipeline->fixed_function->expected, &pipeline->vk_pipeline);
}

/* A lack of memory may pass, so after that the next call tries again. */
static HRESULT finish(struct pipeline *pipeline, struct bytes hint, bool stores_later)
{
    HRESULT hr;

    mutex_lock(&pipeline->mutex);
    if (!pipeline->is_finished)
        pipeline->result = compile_first(pipeline, hint, stores_later);
    hr = pipeline->result;
    pipeline->is_finished = hr != E_OUTOFMEMORY;
    mutex_unlock(&pipeline->mutex);
    return hr;
}

static bool is_on_disk(const struct pipeline *pipeline)
{
    return disk_cache_has(pipeline->device->pipelines->disk, disk_key(pipeline, first_variant(pipeline)));
}

void pipeline_run_job(struct job *job)
{
    struct pipeline *pipeline = CONTAINER_OF(job, struct pipeline, job);
    struct device *device = pipeline->device;
    VkPipeline again;

    if (SUCCEEDED(finish(pipeline, (struct bytes){0}, false)) && !is_on_disk(pipeline)
            && disk_cache_is_writable(device->pipelines->disk)
            && SUCCEEDED(compile_and_store(pipeline, first_variant(pipeline), (struct bytes){0}, &again)))
        device->vk.DestroyPipeline(device->vk_device, again, NULL);
}

/* Does what the program has to wait for. Gives S_FALSE if that leaves the worker a job. */
static HRESULT start(struct pipeline *pipeline, struct bytes hint)
{
    struct device *device = pipeline->device;
    struct pipelines *cache = device->pipelines;
    bool remembers = cache->driver_memory == DRIVER_REMEMBERS, is_wanted;
    HRESULT hr;

    if (is_on_disk(pipeline))
        return remembers ? finish(pipeline, hint, false) : S_FALSE;

    is_wanted = disk_cache_is_writable(cache->disk);
    if (FAILED(hr = finish(pipeline, hint, remembers)) || !is_wanted)
        return hr;
    if (cache->driver_memory == DRIVER_UNKNOWN)
        device->vk.DestroyPipeline(device->vk_device, recall(pipeline, first_variant(pipeline)), NULL);
    return remembers ? S_FALSE : S_OK;
}

HRESULT pipeline_state_finish(struct pipeline_state *state, VkPipeline *out)
{
    HRESULT hr = finish(state->pipeline, (struct bytes){0}, false);

    if (FAILED(hr))
        return hr;
    *out = state->pipeline->vk_pipeline;
    atomic_store_explicit(&state->vk_pipeline, *out, memory_order_release);
    return S_OK;
}

/* A state that tests depth or stencil without naming a format takes that of whatever view is bound. */
static bool should_link(const struct capabilities *caps, const struct fixed_function *state)
{
    return state->uses_depth_stencil && !state->expected.depth_stencil_format && !state->is_mesh
            && !state->rasterization.rasterizerDiscardEnable && caps->pipeline_library.graphicsPipelineLibrary
            && caps->pipeline_library_properties.graphicsPipelineLibraryFastLinking;
}

static HRESULT choose_wave_size(
        const struct capabilities *caps, const struct vkd3d_shader_ext_summary *summary, struct pipeline_shader *shader)
{
    const VkPhysicalDeviceVulkan13Properties *device = &caps->properties13;
    uint32_t least = MAX(summary->min_wave_size, device->minSubgroupSize);
    uint32_t most = MIN(MAX(summary->max_wave_size, summary->min_wave_size), device->maxSubgroupSize);
    bool can_choose = device->minSubgroupSize != device->maxSubgroupSize && caps->features13.subgroupSizeControl;

    /* Without this flag, a shader may be told another size than it runs with. */
    if (!summary->min_wave_size)
    {
        if (can_choose && summary->uses_waves)
            shader->vk_flags = VK_PIPELINE_SHADER_STAGE_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT;
        return S_OK;
    }
    if (least > most || (can_choose && !(device->requiredSubgroupSizeStages & shader->vk_stage)))
        return INVALID("The shader's WaveSize starts at %u, but the device's waves have %u to %u lanes.",
                summary->min_wave_size, device->minSubgroupSize, device->maxSubgroupSize);
    if (can_choose)
        shader->wave_size = summary->preferred_wave_size >= least && summary->preferred_wave_size <= most
                ? summary->preferred_wave_size
                : most;
    return S_OK;
}

static HRESULT prepare(struct pipeline *pipeline, struct shader_set *set, const struct root_signature *signature)
{
    struct fixed_function *state = NULL;
    HRESULT hr;

    if (FAILED(hr = binding_layout_get(pipeline->device, signature, set->bindings, set->count, &pipeline->layout)))
        return hr;
    if (set->stages[0] != STAGE_COMPUTE)
    {
        if (FAILED(hr = shader_set_check_linkage(set)))
            return hr;
        if (!(state = pipeline->fixed_function = calloc(1, sizeof(*state))))
            return E_OUTOFMEMORY;
        if (FAILED(hr = fixed_function_init(state, set)))
            return hr;
        pipeline->is_linked = should_link(&pipeline->device->caps, state);
    }

    for (unsigned int i = 0; i < set->count; ++i)
    {
        struct pipeline_shader *shader = &pipeline->shaders[pipeline->shader_count++];

        shader->vk_stage = set->bindings[i].vk_stage;
        if (FAILED(hr = choose_wave_size(&pipeline->device->caps, set->bindings[i].summary, shader))
                || FAILED(hr = shader_set_translate(set, i, state ? &state->pixel_shader : NULL, &shader->translation)))
            return hr;
    }
    return S_OK;
}

HRESULT pipeline_get(struct device *device, const struct pipeline_desc *desc, const struct root_signature *signature,
        const struct pipeline_key *key, struct bytes driver_data, struct pipeline **out)
{
    struct pipelines *cache = device->pipelines;
    struct pipeline *pipeline;
    struct shader_set set;
    HRESULT hr;

    if ((*out = shared_find(&cache->pipelines, key->whole)))
        return S_OK;
    if (!(pipeline = calloc(1, sizeof(*pipeline))))
        return E_OUTOFMEMORY;
    pipeline->shared.key = key->whole;
    pipeline->device = device;
    mutex_init(&pipeline->mutex);

    if (SUCCEEDED(hr = shader_set_read(&set, device, desc, key)))
        hr = prepare(pipeline, &set, signature);
    shader_set_cleanup(&set);
    if (SUCCEEDED(hr))
        hr = start(pipeline, driver_data);
    if (FAILED(hr))
    {
        pipeline_destroy(pipeline);
        return hr;
    }

    shared_publish(&cache->pipelines, &pipeline->shared, key->whole);
    *out = pipeline;
    return hr == S_OK || worker_add(&cache->worker, &pipeline->job) ? S_OK : finish(pipeline, driver_data, false);
}

/* Keeping it for every pipeline would double their memory, and drivers have caches of their own. */
HRESULT pipeline_driver_data(struct pipeline *pipeline, struct bytes *data)
{
    const struct pipeline_variant_key *variant = first_variant(pipeline);
    struct device *device = pipeline->device;
    VkPipeline again;
    HRESULT hr;

    *data = disk_cache_read(device->pipelines->disk, disk_key(pipeline, variant));
    if (data->data)
        return S_OK;
    if (SUCCEEDED(hr = driver_compile(pipeline, variant, (struct bytes){0}, data, &again)))
        device->vk.DestroyPipeline(device->vk_device, again, NULL);
    return hr;
}

void pipeline_destroy(void *thing)
{
    struct pipeline *pipeline = thing;
    struct device *device = pipeline->device;

    worker_cancel(&device->pipelines->worker, &pipeline->job);
    for (struct pipeline_variant *variant = atomic_load(&pipeline->variants), *next; variant; variant = next)
    {
        next = variant->next;
        device->vk.DestroyPipeline(device->vk_device, variant->vk_pipeline, NULL);
        free(variant);
    }
    device->vk.DestroyPipeline(device->vk_device, pipeline->vk_pipeline, NULL);
    device->vk.DestroyPipeline(device->vk_device, pipeline->vk_library, NULL);
    for (uint32_t i = 0; i < pipeline->output_libraries.count; ++i)
        device->vk.DestroyPipeline(device->vk_device, pipeline->output_libraries.items[i], NULL);
    HEAP_VECTOR_FREE(&pipeline->output_libraries);
    for (uint32_t i = 0; i < pipeline->shader_count; ++i)
        shared_release(pipeline->shaders[i].translation);
    mutex_destroy(&pipeline->mutex);
    free(pipeline->fixed_function);
    free(pipeline);
}

static VkPipeline find_variant(struct pipeline *pipeline, const struct pipeline_variant_key *key)
{
    const struct pipeline_variant *variant = atomic_load_explicit(&pipeline->variants, memory_order_acquire);

    while (variant && memcmp(&variant->key, key, sizeof(*key)) != 0)
        variant = variant->next;
    return variant ? variant->vk_pipeline : VK_NULL_HANDLE;
}

static HRESULT make_variant(struct pipeline *pipeline, const struct pipeline_variant_key *key, VkPipeline *out)
{
    if (pipeline->is_linked && key->patch_control_points == pipeline->fixed_function->expected.patch_control_points)
        return driver_link(pipeline, key, out);
    LOG_TRACE("A draw waits for a variant, for attachments or patches that the pipeline state didn't declare.");
    return compile_with_cache(pipeline, key, (struct bytes){0}, out);
}

static HRESULT add_variant(struct pipeline *pipeline, const struct pipeline_variant_key *key, VkPipeline *out)
{
    struct pipeline_variant *variant = malloc(sizeof(*variant));
    HRESULT hr = variant ? make_variant(pipeline, key, out) : E_OUTOFMEMORY;

    if (FAILED(hr))
    {
        free(variant);
        return hr;
    }
    variant->vk_pipeline = *out;
    variant->key = *key;
    variant->next = atomic_load(&pipeline->variants);
    atomic_store(&pipeline->variants, variant);
    return S_OK;
}

/* Drops the differences from what was expected that need no other pipeline. */
static struct pipeline_variant_key simplify(const struct pipeline *pipeline, struct pipeline_variant_key key)
{
    const struct fixed_function *state = pipeline->fixed_function;

    key.read_only_aspects = 0;
    if (state->dynamic_patch_size || state->is_mesh)
        key.patch_control_points = state->expected.patch_control_points;
    if (!pipeline->device->caps.unused_attachments.dynamicRenderingUnusedAttachments)
        return key;

    for (uint32_t i = 0; i < key.color_count; ++i)
    {
        if (!key.color_formats[i])
            key.color_formats[i] = state->expected.color_formats[i];
    }
    if (!key.depth_stencil_format)
        key.depth_stencil_format = state->expected.depth_stencil_format;
    return key;
}

HRESULT pipeline_state_variant(struct pipeline_state *state, const struct pipeline_variant_key *key, VkPipeline *out)
{
    struct pipeline *pipeline = state->pipeline;
    HRESULT hr = pipeline_state_vk(state, out);
    struct pipeline_variant_key wanted;

    if (LIKELY(!memcmp(key, &state->expected, sizeof(*key))) || FAILED(hr))
        return hr;
    wanted = simplify(pipeline, *key);
    if (!memcmp(&wanted, &state->expected, sizeof(wanted)) || (*out = find_variant(pipeline, &wanted)))
        return S_OK;

    mutex_lock(&pipeline->mutex);
    if (!(*out = find_variant(pipeline, &wanted)))
        hr = add_variant(pipeline, &wanted, out);
    mutex_unlock(&pipeline->mutex);
    return hr;
}

void pipeline_state_set_variant(
        const struct pipeline_state *state, const struct pipeline_variant_key *key, VkCommandBuffer vk_buffer)
{
    const struct fixed_function *fixed = state->pipeline->fixed_function;
    const struct vulkan_functions *vk = &state->object.device->vk;

    if (fixed->written_aspects & VK_IMAGE_ASPECT_DEPTH_BIT)
        vk->CmdSetDepthWriteEnable(vk_buffer, !(key->read_only_aspects & VK_IMAGE_ASPECT_DEPTH_BIT));
    if (fixed->written_aspects & VK_IMAGE_ASPECT_STENCIL_BIT)
    {
        uint32_t allowed = key->read_only_aspects & VK_IMAGE_ASPECT_STENCIL_BIT ? 0 : UINT32_MAX;

        vk->CmdSetStencilWriteMask(
                vk_buffer, VK_STENCIL_FACE_FRONT_BIT, fixed->depth_stencil.front.writeMask & allowed);
        vk->CmdSetStencilWriteMask(vk_buffer, VK_STENCIL_FACE_BACK_BIT, fixed->depth_stencil.back.writeMask & allowed);
    }
    if (fixed->dynamic_discard)
        vk->CmdSetRasterizerDiscardEnable(vk_buffer, VK_TRUE);
    if (fixed->dynamic_patch_size)
        vk->CmdSetPatchControlPointsEXT(vk_buffer, key->patch_control_points);
}

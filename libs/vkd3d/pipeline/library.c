/* ID3D12PipelineLibrary1: pipeline states by name. As on Windows, a name always gives the same object. */

#include "com/invalid.h"
#include "pipeline/state.h"

struct library_entry
{
    struct archive_entry stored; /* It owns the driver's data. */
    bool has_driver_data; /* That of a stored state is fetched only if the library is serialised. */
    struct pipeline_state *state; /* Held, once it has been stored or loaded. */
};

struct library
{
    struct object object;
    struct mutex mutex;
    struct hash_map by_name;
    VECTOR(struct library_entry *) entries;
};

static struct library *library_from(ID3D12PipelineLibrary1 *iface)
{
    return (struct library *)iface;
}

static struct digest digest_name(const struct library *library, const WCHAR *name)
{
    return digest_of(name, wide_string_size(name, library->object.device->instance->wchar_size));
}

static HRESULT add_entry(struct library *library, const struct archive_entry *stored, struct library_entry **out)
{
    struct library_entry *entry;
    struct hash_entry *slot;

    if (hash_map_find(&library->by_name, &stored->name, sizeof(stored->name)))
        return INVALID("The library already has a pipeline of this name.");
    if (!HEAP_VECTOR_RESERVE(&library->entries, library->entries.count + 1) || !(entry = calloc(1, sizeof(*entry))))
        return E_OUTOFMEMORY;
    entry->stored = (struct archive_entry){stored->name, stored->description, {0}};
    if (!(slot = hash_map_insert(&library->by_name, &entry->stored.name, sizeof(stored->name))))
    {
        free(entry);
        return E_OUTOFMEMORY;
    }
    *out = slot->value = library->entries.items[library->entries.count++] = entry;
    return S_OK;
}

static HRESULT STDMETHODCALLTYPE StorePipeline(
        ID3D12PipelineLibrary1 *iface, const WCHAR *name, ID3D12PipelineState *pipeline)
{
    struct pipeline_state *state = pipeline_state_from(pipeline);
    struct library *library = library_from(iface);
    struct archive_entry stored;
    struct library_entry *entry;
    HRESULT hr;

    if (!name || !state)
        return INVALID("pName or pPipeline is NULL.");
    stored = (struct archive_entry){digest_name(library, name), state->pipeline->shared.key, {0}};

    mutex_lock(&library->mutex);
    if (SUCCEEDED(hr = add_entry(library, &stored, &entry)))
    {
        object_hold(&state->object);
        entry->state = state;
    }
    mutex_unlock(&library->mutex);
    return hr;
}

/* Threads load side by side. If two make a state for one name, the first to finish gives its state to both. */
static struct pipeline_state *settle(struct library *library, struct library_entry *entry, struct pipeline_state *made)
{
    struct pipeline_state *settled;

    mutex_lock(&library->mutex);
    if (!entry->state)
    {
        object_hold(&made->object);
        entry->state = made;
    }
    settled = entry->state;
    mutex_unlock(&library->mutex);

    object_AddRef(&settled->object);
    object_Release(&made->object);
    return settled;
}

/* Takes the result of reading the description. */
static HRESULT load(struct library *library, const WCHAR *name, const struct pipeline_desc *desc, HRESULT hr,
        REFIID iid, void **out)
{
    struct library_entry *entry, seen;
    struct pipeline_state *state;
    struct digest key;

    if (FAILED(hr) || !name)
        return pipeline_state_return(NULL, FAILED(hr) ? hr : INVALID("pName is NULL."), iid, out);
    key = digest_name(library, name);

    mutex_lock(&library->mutex);
    if ((entry = hash_map_get(&library->by_name, &key, sizeof(key))))
        seen = *entry;
    mutex_unlock(&library->mutex);
    if (!entry)
        return pipeline_state_return(NULL, INVALID("The library has no pipeline of this name."), iid, out);

    if (SUCCEEDED(hr = pipeline_state_make(library->object.device, desc, &seen.stored, seen.state, &state)))
        state = settle(library, entry, state);
    return pipeline_state_return(state, hr, iid, out);
}

static HRESULT STDMETHODCALLTYPE LoadGraphicsPipeline(ID3D12PipelineLibrary1 *iface, const WCHAR *name,
        const D3D12_GRAPHICS_PIPELINE_STATE_DESC *desc, REFIID iid, void **out)
{
    struct pipeline_desc full;

    pipeline_desc_from_graphics(&full, desc);
    return load(library_from(iface), name, &full, S_OK, iid, out);
}

static HRESULT STDMETHODCALLTYPE LoadComputePipeline(ID3D12PipelineLibrary1 *iface, const WCHAR *name,
        const D3D12_COMPUTE_PIPELINE_STATE_DESC *desc, REFIID iid, void **out)
{
    struct pipeline_desc full;

    pipeline_desc_from_compute(&full, desc);
    return load(library_from(iface), name, &full, S_OK, iid, out);
}

static HRESULT STDMETHODCALLTYPE LoadPipeline(ID3D12PipelineLibrary1 *iface, const WCHAR *name,
        const D3D12_PIPELINE_STATE_STREAM_DESC *desc, REFIID iid, void **out)
{
    struct pipeline_desc full;
    HRESULT hr = pipeline_desc_from_stream(&full, desc);

    return load(library_from(iface), name, &full, hr, iid, out);
}

/* The caller holds the lock. An entry without the driver's data still loads, by compiling. */
static size_t measure(struct library *library)
{
    size_t size = ARCHIVE_HEADER_SIZE;

    for (uint32_t i = 0; i < library->entries.count; ++i)
    {
        struct library_entry *entry = library->entries.items[i];

        if (!entry->has_driver_data)
            pipeline_driver_data(entry->state->pipeline, &entry->stored.driver_data);
        entry->has_driver_data = true;
        size += archive_entry_size(&entry->stored);
    }
    return size;
}

static SIZE_T STDMETHODCALLTYPE GetSerializedSize(ID3D12PipelineLibrary1 *iface)
{
    struct library *library = library_from(iface);
    size_t size;

    mutex_lock(&library->mutex);
    size = measure(library);
    mutex_unlock(&library->mutex);
    return size;
}

static HRESULT STDMETHODCALLTYPE Serialize(ID3D12PipelineLibrary1 *iface, void *data, SIZE_T room)
{
    struct library *library = library_from(iface);
    size_t size;

    if (!data)
        return INVALID("pData is NULL.");
    mutex_lock(&library->mutex);
    if ((size = measure(library)) <= room)
    {
        uint8_t *place = (uint8_t *)data + ARCHIVE_HEADER_SIZE;

        for (uint32_t i = 0; i < library->entries.count; ++i)
            place = archive_write(place, &library->entries.items[i]->stored);
        archive_seal(library->object.device, ARCHIVE_TAG_LIBRARY, data, size);
    }
    mutex_unlock(&library->mutex);
    return size <= room ? S_OK : INVALID("DataSizeInBytes is %zu, but the library needs %zu.", (size_t)room, size);
}

static void library_destroy(struct object *object)
{
    struct library *library = (struct library *)object;

    for (uint32_t i = 0; i < library->entries.count; ++i)
    {
        struct library_entry *entry = library->entries.items[i];

        if (entry->state)
            object_drop(&entry->state->object);
        free(entry->stored.driver_data.data);
        free(entry);
    }
    HEAP_VECTOR_FREE(&library->entries);
    hash_map_free(&library->by_name);
    mutex_destroy(&library->mutex);
}

static const ID3D12PipelineLibrary1Vtbl library_vtbl = {
        DEVICE_CHILD_METHODS,
        .StorePipeline = StorePipeline,
        .LoadGraphicsPipeline = LoadGraphicsPipeline,
        .LoadComputePipeline = LoadComputePipeline,
        .GetSerializedSize = GetSerializedSize,
        .Serialize = Serialize,
        .LoadPipeline = LoadPipeline,
};

static const struct object_class library_class = {
        .name = "pipeline library",
        .vtbl = &library_vtbl,
        .iids = DEVICE_CHILD_IIDS(&IID_ID3D12PipelineLibrary, &IID_ID3D12PipelineLibrary1),
        .destroy = library_destroy,
};

/* Programs serialise a library over the memory that it came from, so nothing may point there. */
static HRESULT read_entries(struct library *library, const void *blob, size_t size)
{
    struct archive_reader reader;
    struct archive_entry stored;
    struct library_entry *entry;
    HRESULT hr;

    if (FAILED(hr = archive_open(&reader, library->object.device, ARCHIVE_TAG_LIBRARY, blob, size)))
        return hr;
    while (archive_read(&reader, &stored))
    {
        if (FAILED(hr = add_entry(library, &stored, &entry)))
            return hr;
        entry->has_driver_data = true;
        if (!bytes_copy(&entry->stored.driver_data, stored.driver_data.data, stored.driver_data.size))
            return E_OUTOFMEMORY;
    }
    return S_OK;
}

HRESULT pipeline_library_create(struct device *device, const void *blob, size_t size, REFIID iid, void **out)
{
    struct library *library = object_create(sizeof(*library), &library_class, device);

    if (!library)
        return E_OUTOFMEMORY;
    mutex_init(&library->mutex);
    return object_return(&library->object, size ? read_entries(library, blob, size) : S_OK, iid, out);
}

/* ID3D12Heap, and the rules that heaps share with committed resources. */
#pragma once

#include "com/object.h"
#include "memory/memory.h"
#include "queue/initialiser.h"

struct heap
{
    struct object object;
    D3D12_HEAP_DESC desc; /* The alignment and node masks are never 0. */
    struct allocation allocation; /* A block of its own. */
    struct initial_work zeroing;
    void *file_view; /* Ours, of the program's file mapping; or NULL. */
};

extern const struct object_class heap_class;

static inline struct heap *heap_from(ID3D12Heap *iface)
{
    return (struct heap *)iface;
}

HRESULT heap_create(struct device *device, const D3D12_HEAP_DESC *desc, REFIID iid, void **out);
/* The program keeps the memory, which must outlive the heap. */
HRESULT heap_create_on_host_memory(struct device *device, const void *pointer, size_t size, REFIID iid, void **out);
HRESULT heap_create_on_allocation(struct device *device, const void *start, REFIID iid, void **out);
HRESULT heap_create_on_file_mapping(struct device *device, HANDLE mapping, REFIID iid, void **out);

/* Copies the properties, with their defaults filled in. Logs what is wrong with invalid ones, or with
 * ones that don't suit the flags, and returns false. */
bool heap_properties_read(const struct device *device, const D3D12_HEAP_PROPERTIES *in, D3D12_HEAP_FLAGS flags,
        D3D12_HEAP_PROPERTIES *out);

/* The custom properties that a heap type stands for. */
D3D12_HEAP_PROPERTIES heap_custom_properties(const struct device *device, D3D12_HEAP_TYPE type);

enum memory_kind heap_memory_kind(const struct device *device, const D3D12_HEAP_PROPERTIES *properties);

/* Zeroes new memory unless the flags spare it: at once if the CPU can, and otherwise by setting up "work", which the
 * caller hands to the initialiser. */
void heap_zero_memory(const struct allocation *allocation, D3D12_HEAP_FLAGS flags, struct initial_work *work);

/* No heap is protected, and so no resource is. */
HRESULT STDMETHODCALLTYPE heap_GetProtectedResourceSession(ID3D12Heap1 *iface, REFIID iid, void **out);

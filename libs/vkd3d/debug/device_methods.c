/* The device's checked methods. pipeline.c has those that make pipeline states. */

#include "debug/descriptors.h"
#include "debug/list.h"
#include "debug/pipeline.h"
#include "device/methods.h"

/* Defines a method that makes an object, with the runtime's checks alone. */
#define MAKER(name, rule, parameters, arguments) \
    RELAYED_METHOD( \
            d3d12_device_iface, name, rule, (SPREAD parameters, REFIID iid, void **out), (SPREAD arguments, iid, out))

/* clang-format off */
MAKER(CreateCommandQueue, CREATE_QUEUE_INVALID_TYPE, (const D3D12_COMMAND_QUEUE_DESC *desc), (desc))
MAKER(CreateCommandQueue1, CREATE_QUEUE_INVALID_TYPE,
        (const D3D12_COMMAND_QUEUE_DESC *desc, REFIID creator), (desc, creator))
MAKER(CreateCommandAllocator, CREATE_COMMAND_LIST_INVALID_COMMAND_LIST_TYPE, (D3D12_COMMAND_LIST_TYPE type), (type))
MAKER(CreateCommandList1, CREATE_COMMAND_LIST_INVALID_COMMAND_LIST_TYPE,
        (UINT nodes, D3D12_COMMAND_LIST_TYPE type, D3D12_COMMAND_LIST_FLAGS flags), (nodes, type, flags))
MAKER(CreateFence, CREATE_FENCE_INVALID_FLAGS, (UINT64 value, D3D12_FENCE_FLAGS flags), (value, flags))
MAKER(CreateQueryHeap, CREATEQUERY_HEAP_INVALID_PARAMETERS, (const D3D12_QUERY_HEAP_DESC *desc), (desc))
MAKER(CreateCommandSignature, CREATECOMMANDSIGNATURE_INVALID,
        (const D3D12_COMMAND_SIGNATURE_DESC *desc, ID3D12RootSignature *signature), (desc, signature))
MAKER(CreateRootSignature, CREATE_ROOT_SIGNATURE_INVALID_CONFIGURATION,
        (UINT nodes, const void *bytecode, SIZE_T size), (nodes, bytecode, size))
MAKER(CreateRootSignatureFromSubobjectInLibrary, CREATE_ROOT_SIGNATURE_INVALID_CONFIGURATION,
        (UINT nodes, const void *library, SIZE_T size, const WCHAR *name), (nodes, library, size, name))
MAKER(CreatePipelineLibrary, CREATEPIPELINELIBRARY_INVALIDLIBRARYBLOB, (const void *blob, SIZE_T size), (blob, size))
MAKER(CreateDescriptorHeap, CREATE_DESCRIPTOR_HEAP_INVALID_DESC, (const D3D12_DESCRIPTOR_HEAP_DESC *desc), (desc))
MAKER(CreateHeap, CREATEHEAP_INVALIDARG_RETURN, (const D3D12_HEAP_DESC *desc), (desc))
MAKER(CreateHeap1, CREATEHEAP_INVALIDARG_RETURN,
        (const D3D12_HEAP_DESC *desc, ID3D12ProtectedResourceSession *session), (desc, session))
MAKER(OpenExistingHeapFromAddress, OPENEXISTINGHEAP_INVALIDADDRESS, (const void *address), (address))
MAKER(OpenExistingHeapFromAddress1, OPENEXISTINGHEAP_INVALIDADDRESS,
        (const void *address, SIZE_T size), (address, size))
MAKER(OpenExistingHeapFromFileMapping, OPENEXISTINGHEAP_INVALIDHANDLE, (HANDLE mapping), (mapping))

#define COMMITTED const D3D12_HEAP_PROPERTIES *heap, D3D12_HEAP_FLAGS flags
#define PLACED ID3D12Heap *heap, UINT64 offset
#define WITH_STATE(desc_type) const desc_type *desc, D3D12_RESOURCE_STATES state, const D3D12_CLEAR_VALUE *clear
#define WITH_LAYOUT(desc_type) const desc_type *desc, D3D12_BARRIER_LAYOUT layout, const D3D12_CLEAR_VALUE *clear
#define PROTECTED ID3D12ProtectedResourceSession *session

MAKER(CreateCommittedResource, CREATERESOURCEANDHEAP_INVALIDARG_RETURN,
        (COMMITTED, WITH_STATE(D3D12_RESOURCE_DESC)), (heap, flags, desc, state, clear))
MAKER(CreateCommittedResource1, CREATERESOURCEANDHEAP_INVALIDARG_RETURN,
        (COMMITTED, WITH_STATE(D3D12_RESOURCE_DESC), PROTECTED), (heap, flags, desc, state, clear, session))
MAKER(CreateCommittedResource2, CREATERESOURCEANDHEAP_INVALIDARG_RETURN,
        (COMMITTED, WITH_STATE(D3D12_RESOURCE_DESC1), PROTECTED), (heap, flags, desc, state, clear, session))
MAKER(CreatePlacedResource, CREATERESOURCE_INVALIDARG_RETURN,
        (PLACED, WITH_STATE(D3D12_RESOURCE_DESC)), (heap, offset, desc, state, clear))
MAKER(CreatePlacedResource1, CREATERESOURCE_INVALIDARG_RETURN,
        (PLACED, WITH_STATE(D3D12_RESOURCE_DESC1)), (heap, offset, desc, state, clear))
MAKER(CreateReservedResource, CREATERESOURCE_INVALIDARG_RETURN,
        (WITH_STATE(D3D12_RESOURCE_DESC)), (desc, state, clear))
MAKER(CreateReservedResource1, CREATERESOURCE_INVALIDARG_RETURN,
        (WITH_STATE(D3D12_RESOURCE_DESC), PROTECTED), (desc, state, clear, session))
/* clang-format on */

static HRESULT note_layout(struct call *call, D3D12_BARRIER_LAYOUT layout, void *const *out, HRESULT hr)
{
    if (call_return(call, RULE_CREATERESOURCE_INVALIDARG_RETURN, hr) != S_OK)
        return hr;
    layer_lock(call->layer);
    states_set_layout(watched_from(*out), layout);
    layer_unlock(call->layer);
    return hr;
}

/* Defines a method that makes a resource in a layout. */
#define LAYOUT_MAKER(name, parameters, arguments) \
    static HRESULT STDMETHODCALLTYPE name(d3d12_device_iface *iface, SPREAD parameters, UINT32 format_count, \
            DXGI_FORMAT *formats, REFIID iid, void **out) \
    { \
        struct call call; \
\
        call_begin(&call, iface, __func__); \
        call_pass(&call); \
        return note_layout(&call, layout, out, \
                FIRST_VTBL(iface)->name(iface, SPREAD arguments, format_count, formats, iid, out)); \
    }

LAYOUT_MAKER(CreateCommittedResource3, (COMMITTED, WITH_LAYOUT(D3D12_RESOURCE_DESC1), PROTECTED),
        (heap, flags, desc, layout, clear, session))
LAYOUT_MAKER(CreatePlacedResource2, (PLACED, WITH_LAYOUT(D3D12_RESOURCE_DESC1)), (heap, offset, desc, layout, clear))
LAYOUT_MAKER(CreateReservedResource2, (WITH_LAYOUT(D3D12_RESOURCE_DESC), PROTECTED), (desc, layout, clear, session))

static HRESULT STDMETHODCALLTYPE CreateCommandList(d3d12_device_iface *iface, UINT nodes, D3D12_COMMAND_LIST_TYPE type,
        ID3D12CommandAllocator *allocator, ID3D12PipelineState *pipeline, REFIID iid, void **out)
{
    struct call call;
    HRESULT hr;

    call_begin(&call, iface, __func__);
    list_check_allocator(&call, type, allocator);
    call_pass(&call);
    hr = call_return(&call, RULE_CREATE_COMMAND_LIST_INVALID_COMMAND_LIST_TYPE,
            FIRST_VTBL(iface)->CreateCommandList(iface, nodes, type, allocator, pipeline, iid, out));

    if (hr == S_OK && FAILED(hr = list_begin(*out, allocator, pipeline)))
    {
        object_Release(*out);
        *out = NULL;
    }
    return hr;
}

/* Defines a method without a result, which "check" may refuse. */
#define DESCRIPTOR_METHOD(name, rule, parameters, arguments, check) \
    static void STDMETHODCALLTYPE name(d3d12_device_iface *iface, SPREAD parameters) \
    { \
        struct call call; \
\
        call_begin(&call, iface, __func__); \
        check; \
        if (call_pass(&call)) \
            FIRST_VTBL(iface)->name(iface, SPREAD arguments); \
        call_end(&call, RULE_##rule); \
    }

#define VIEW_MAKER(name, rule, parameters, arguments, view) \
    DESCRIPTOR_METHOD(name, rule, (SPREAD parameters, D3D12_CPU_DESCRIPTOR_HANDLE handle), (SPREAD arguments, handle), \
            descriptors_note_write(&call, handle, view))

/* clang-format off */
VIEW_MAKER(CreateShaderResourceView, CREATESHADERRESOURCEVIEW_INVALIDDESC,
        (ID3D12Resource *resource, const D3D12_SHADER_RESOURCE_VIEW_DESC *desc), (resource, desc),
        view_from_srv(&call, resource, desc))
VIEW_MAKER(CreateUnorderedAccessView, CREATEUNORDEREDACCESSVIEW_INVALIDDESC,
        (ID3D12Resource *resource, ID3D12Resource *counter, const D3D12_UNORDERED_ACCESS_VIEW_DESC *desc),
        (resource, counter, desc), view_from_uav(&call, resource, counter, desc))
VIEW_MAKER(CreateRenderTargetView, CREATERENDERTARGETVIEW_INVALIDDESC,
        (ID3D12Resource *resource, const D3D12_RENDER_TARGET_VIEW_DESC *desc), (resource, desc),
        view_from_rtv(&call, resource, desc))
VIEW_MAKER(CreateDepthStencilView, CREATEDEPTHSTENCILVIEW_INVALIDDESC,
        (ID3D12Resource *resource, const D3D12_DEPTH_STENCIL_VIEW_DESC *desc), (resource, desc),
        view_from_dsv(&call, resource, desc))
VIEW_MAKER(CreateSampler, CREATE_SAMPLER_INVALID, (const D3D12_SAMPLER_DESC *desc), (desc),
        (struct view){.type = VIEW_SAMPLER})
VIEW_MAKER(CreateSampler2, CREATE_SAMPLER_INVALID, (const D3D12_SAMPLER_DESC2 *desc), (desc),
        (struct view){.type = VIEW_SAMPLER})

DESCRIPTOR_METHOD(CopyDescriptors, COPY_DESCRIPTORS_INVALID_RANGES,
        (UINT dst_count, const D3D12_CPU_DESCRIPTOR_HANDLE *dst_starts, const UINT *dst_sizes, UINT src_count,
                const D3D12_CPU_DESCRIPTOR_HANDLE *src_starts, const UINT *src_sizes, D3D12_DESCRIPTOR_HEAP_TYPE type),
        (dst_count, dst_starts, dst_sizes, src_count, src_starts, src_sizes, type),
        descriptors_note_copy(&call, dst_count, dst_starts, dst_sizes, src_count, src_starts, src_sizes, type))
DESCRIPTOR_METHOD(CopyDescriptorsSimple, COPY_DESCRIPTORS_INVALID_RANGES,
        (UINT count, D3D12_CPU_DESCRIPTOR_HANDLE dst, D3D12_CPU_DESCRIPTOR_HANDLE src, D3D12_DESCRIPTOR_HEAP_TYPE type),
        (count, dst, src, type), descriptors_note_copy(&call, 1, &dst, &count, 1, &src, &count, type))
/* clang-format on */

/* A view that leaves its buffer becomes a null descriptor, as the driver would be told of memory that isn't there. */
static void STDMETHODCALLTYPE CreateConstantBufferView(
        d3d12_device_iface *iface, const D3D12_CONSTANT_BUFFER_VIEW_DESC *desc, D3D12_CPU_DESCRIPTOR_HANDLE handle)
{
    struct call call;
    struct view view;

    call_begin(&call, iface, __func__);
    if (!view_from_cbv(&call, desc, &view))
        desc = NULL;
    descriptors_note_write(&call, handle, view);
    if (call_pass(&call))
        FIRST_VTBL(iface)->CreateConstantBufferView(iface, desc, handle);
    call_end(&call, RULE_CREATE_CONSTANT_BUFFER_VIEW_INVALID_DESC);
}

static void replace_device_methods(void *vtbl)
{
    ID3D12Device14Vtbl *methods = vtbl;

    replace_pipeline_makers(vtbl);
    REPLACE(CopyDescriptors);
    REPLACE(CopyDescriptorsSimple);
    REPLACE(CreateCommandAllocator);
    REPLACE(CreateCommandList);
    REPLACE(CreateCommandList1);
    REPLACE(CreateCommandQueue);
    REPLACE(CreateCommandQueue1);
    REPLACE(CreateCommandSignature);
    REPLACE(CreateCommittedResource);
    REPLACE(CreateCommittedResource1);
    REPLACE(CreateCommittedResource2);
    REPLACE(CreateCommittedResource3);
    REPLACE(CreateConstantBufferView);
    REPLACE(CreateDepthStencilView);
    REPLACE(CreateDescriptorHeap);
    REPLACE(CreateFence);
    REPLACE(CreateHeap);
    REPLACE(CreateHeap1);
    REPLACE(CreatePipelineLibrary);
    REPLACE(CreatePlacedResource);
    REPLACE(CreatePlacedResource1);
    REPLACE(CreatePlacedResource2);
    REPLACE(CreateQueryHeap);
    REPLACE(CreateRenderTargetView);
    REPLACE(CreateReservedResource);
    REPLACE(CreateReservedResource1);
    REPLACE(CreateReservedResource2);
    REPLACE(CreateRootSignature);
    REPLACE(CreateRootSignatureFromSubobjectInLibrary);
    REPLACE(CreateSampler);
    REPLACE(CreateSampler2);
    REPLACE(CreateShaderResourceView);
    REPLACE(CreateUnorderedAccessView);
    REPLACE(OpenExistingHeapFromAddress);
    REPLACE(OpenExistingHeapFromAddress1);
    REPLACE(OpenExistingHeapFromFileMapping);
}

const struct watched_kind device_kind = {
        KIND_INTERFACE(ID3D12Device),
        .live_rule = RULE_LIVE_DEVICE,
        .size = sizeof(struct watched),
        .vtbl_size = sizeof(device_vtbl),
        .replace_methods = replace_device_methods,
};

/* What the tests of command lists share. */

#include "common.h"

void check_refused(const struct test_site *site, HRESULT hr, const char *message)
{
    test_check_integer(site, ID3D12GraphicsCommandList_Close(gpu.list), hr, " for \"%s\"", message);
    test_check_contains(site, take_log(), message, " ");
    EXPECT_SUCCESS(ID3D12GraphicsCommandList_Reset(gpu.list, gpu.allocator, NULL));
}

ID3D12GraphicsCommandList10 *newest_list(void)
{
    return as_interface(gpu.list, &IID_ID3D12GraphicsCommandList10);
}

D3D12_GPU_VIRTUAL_ADDRESS address_of(ID3D12Resource *buffer)
{
    return ID3D12Resource_GetGPUVirtualAddress(buffer);
}

ID3D12CommandSignature *create_signature(D3D12_INDIRECT_ARGUMENT_TYPE type, UINT stride)
{
    const D3D12_COMMAND_SIGNATURE_DESC desc = {stride, 1, &(D3D12_INDIRECT_ARGUMENT_DESC){.Type = type}, 0};
    ID3D12CommandSignature *signature;

    EXPECT_SUCCESS(ID3D12Device_CreateCommandSignature(
            gpu.device, &desc, NULL, &IID_ID3D12CommandSignature, (void **)&signature));
    return keep(signature);
}

D3D12_TEXTURE_COPY_LOCATION subresource_of(ID3D12Resource *texture, UINT index)
{
    return (D3D12_TEXTURE_COPY_LOCATION){texture, D3D12_TEXTURE_COPY_TYPE_SUBRESOURCE_INDEX, .SubresourceIndex = index};
}

D3D12_GRAPHICS_PIPELINE_STATE_DESC painter_desc(DXGI_FORMAT format)
{
    static const D3D12_ROOT_PARAMETER color = {D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS, .Constants = {0, 0, 4}};

    return graphics_pipeline_desc(
            create_root_signature_of(&color, 1), "float4 color; float4 main() : SV_Target { return color; }", format);
}

void bind_pipeline(const D3D12_GRAPHICS_PIPELINE_STATE_DESC *desc)
{
    CMD(SetGraphicsRootSignature, desc->pRootSignature);
    CMD(SetPipelineState, create_graphics_pipeline(desc));
}

void bind_painter(struct target target)
{
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = painter_desc(RGBA8);

    bind_target(target);
    bind_pipeline(&desc);
}

static void unpack_color(uint32_t color, float *channels)
{
    for (unsigned int i = 0; i < 4; ++i)
        channels[i] = (color >> 8 * i & 0xff) / 255.0f;
}

void set_color(ID3D12GraphicsCommandList *list, uint32_t color)
{
    float channels[4];

    unpack_color(color, channels);
    ID3D12GraphicsCommandList_SetGraphicsRoot32BitConstants(list, 0, 4, channels, 0);
}

void paint(uint32_t color)
{
    set_color(gpu.list, color);
    CMD(DrawInstanced, 3, 1, 0, 0);
}

void clear_target(struct target target, uint32_t color)
{
    float channels[4];

    unpack_color(color, channels);
    CMD(ClearRenderTargetView, target.rtv, channels, 0, NULL);
}

struct depth_target create_depth_target(bool has_stencil, UINT width, UINT height, UINT sample_count)
{
    D3D12_RESOURCE_DESC desc = texture_desc(has_stencil ? DXGI_FORMAT_R32G8X24_TYPELESS : DXGI_FORMAT_R32_TYPELESS,
            width, height, D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL);
    const D3D12_DEPTH_STENCIL_VIEW_DESC view = {
            .Format = has_stencil ? DXGI_FORMAT_D32_FLOAT_S8X24_UINT : DXGI_FORMAT_D32_FLOAT,
            .ViewDimension = sample_count > 1 ? D3D12_DSV_DIMENSION_TEXTURE2DMS : D3D12_DSV_DIMENSION_TEXTURE2D,
    };
    struct depth_target target;

    desc.SampleDesc.Count = sample_count;
    target.texture = create_texture(&desc, STATE(DEPTH_WRITE));
    target.dsv = cpu_handle(create_descriptor_heap(D3D12_DESCRIPTOR_HEAP_TYPE_DSV, 1, false), 0);
    ID3D12Device_CreateDepthStencilView(gpu.device, target.texture, &view, target.dsv);
    return target;
}

struct target create_target_from(const D3D12_RESOURCE_DESC *desc, const D3D12_RENDER_TARGET_VIEW_DESC *view)
{
    struct target target = {create_texture(desc, STATE(RENDER_TARGET)),
            cpu_handle(create_descriptor_heap(D3D12_DESCRIPTOR_HEAP_TYPE_RTV, 1, false), 0), desc->Width, desc->Height};

    ID3D12Device_CreateRenderTargetView(gpu.device, target.texture, view, target.rtv);
    return target;
}

ID3D12Resource *create_counter(void)
{
    return create_buffer(NULL, sizeof(uint32_t), D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS, STATE(UNORDERED_ACCESS));
}

void bind_counter(ID3D12GraphicsCommandList *list, ID3D12Resource *counter)
{
    static const D3D12_ROOT_PARAMETER parameter = {.ParameterType = D3D12_ROOT_PARAMETER_TYPE_UAV};
    static const char source[] = "RWByteAddressBuffer counter;\n"
                                 "[numthreads(1, 1, 1)] void main() { uint old; counter.InterlockedAdd(0, 1, old); }";
    ID3D12RootSignature *signature = create_root_signature_of(&parameter, 1);

    ID3D12GraphicsCommandList_SetComputeRootSignature(list, signature);
    ID3D12GraphicsCommandList_SetPipelineState(list, create_compute_pipeline(signature, source));
    ID3D12GraphicsCommandList_SetComputeRootUnorderedAccessView(list, 0, address_of(counter));
}

uint32_t read_counter(ID3D12Resource *counter)
{
    return read_u32(read_buffer(counter, STATE(UNORDERED_ACCESS)));
}

struct uav create_uav(ID3D12Resource *resource, const D3D12_UNORDERED_ACCESS_VIEW_DESC *desc)
{
    struct uav uav = {resource, create_descriptor_heap(D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, 1, false),
            create_descriptor_heap(D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, 1, true)};

    ID3D12Device_CreateUnorderedAccessView(gpu.device, resource, NULL, desc, cpu_handle(uav.cpu_heap, 0));
    ID3D12Device_CreateUnorderedAccessView(gpu.device, resource, NULL, desc, cpu_handle(uav.gpu_heap, 0));
    return uav;
}

void clear_uav(struct uav uav, const UINT *values, UINT rect_count, const D3D12_RECT *rects)
{
    CMD(SetDescriptorHeaps, 1, &uav.gpu_heap);
    CMD(ClearUnorderedAccessViewUint, gpu_handle(uav.gpu_heap, 0), cpu_handle(uav.cpu_heap, 0), uav.resource, values,
            rect_count, rects);
}

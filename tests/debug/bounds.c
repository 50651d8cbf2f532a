/* Copies and views that leave their resources. */

#include "messages.h"

LAYER_TEST(a_buffer_copy_must_stay_inside_both_ends)
{
    ID3D12Resource *small = named(create_buffer(NULL, 16, 0, STATE(COMMON)), "Small");
    ID3D12Resource *large = create_buffer(NULL, 64, 0, STATE(COMMON));

    LIST(CopyBufferRegion, small, 8, large, 0, 9);
    CHECK_MESSAGE(
            COPYBUFFERREGION_DSTRANGEOUTOFBOUNDS, "::CopyBufferRegion", "9 bytes from offset 8", "\"Small\", at 16");
    LIST(CopyBufferRegion, large, 0, small, UINT64_MAX, 2);
    CHECK_MESSAGE(COPYBUFFERREGION_SRCRANGEOUTOFBOUNDS, "the source", "Small");
    CHECK_EQ(LIST(Close), E_INVALIDARG);
}

LAYER_TEST(a_texture_copy_must_stay_inside_both_ends)
{
    const D3D12_TEXTURE_COPY_LOCATION to = {.pResource = named_texture("To", 0, STATE(COPY_DEST))};
    const D3D12_TEXTURE_COPY_LOCATION rows = {named(create_upload_buffer(NULL, 783), "Rows"),
            D3D12_TEXTURE_COPY_TYPE_PLACED_FOOTPRINT, .PlacedFootprint.Footprint = {COLOR, 4, 4, 1, 256}};
    D3D12_TEXTURE_COPY_LOCATION from = {.pResource = named_texture("From", 0, STATE(COPY_SOURCE))};

    LIST(CopyTextureRegion, &to, 2, 2, 0, &from, (&(D3D12_BOX){2, 2, 0, 4, 4, 1}));
    CHECK_SILENT();
    LIST(CopyTextureRegion, &to, 1, 0, 0, &from, NULL);
    CHECK_MESSAGE(COPYTEXTUREREGION_DSTREGIONOUTOFBOUNDS, "(5, 4, 1)", "\"To\"");
    LIST(CopyTextureRegion, &to, 0, 0, 0, &from, (&(D3D12_BOX){2, 2, 0, 4, 5, 1}));
    CHECK_MESSAGE(COPYTEXTUREREGION_SRCREGIONOUTOFBOUNDS, "(4, 5, 1)", "\"From\"");
    LIST(CopyTextureRegion, &to, 0, 0, 0, &rows, NULL);
    CHECK_MESSAGE(COPYTEXTUREREGION_INVALIDSRCPLACEMENT, "784 bytes", "\"Rows\"");
    from.SubresourceIndex = 1;
    LIST(CopyTextureRegion, &to, 0, 0, 0, &from, NULL);
    CHECK_MESSAGE(COPYTEXTUREREGION_INVALIDSRCSUBRESOURCE, "\"From\" has 1");
}

LAYER_TEST(a_view_must_stay_inside_its_resource)
{
    const D3D12_RESOURCE_FLAGS flags = D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET;
    D3D12_CPU_DESCRIPTOR_HANDLE handle =
            cpu_handle(create_descriptor_heap(D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, 1, false), 0);
    ID3D12Resource *texture = named_texture("Albedo", flags, STATE(COMMON));
    ID3D12Resource *buffer =
            named(create_buffer(NULL, 256, D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS, STATE(COMMON)), "Data");
    D3D12_GPU_VIRTUAL_ADDRESS address = ID3D12Resource_GetGPUVirtualAddress(buffer);
    D3D12_SHADER_RESOURCE_VIEW_DESC srv = {COLOR, D3D12_SRV_DIMENSION_TEXTURE2D,
            D3D12_DEFAULT_SHADER_4_COMPONENT_MAPPING, .Texture2D.MipLevels = UINT32_MAX};
    D3D12_UNORDERED_ACCESS_VIEW_DESC uav = {
            0, D3D12_UAV_DIMENSION_BUFFER, .Buffer = {1, 15, .StructureByteStride = 16}};
    const D3D12_RENDER_TARGET_VIEW_DESC rtv = {
            COLOR, D3D12_RTV_DIMENSION_TEXTURE2DARRAY, .Texture2DArray.ArraySize = 2};

    ID3D12Device_CreateShaderResourceView(gpu.device, texture, &srv, handle);
    ID3D12Device_CreateUnorderedAccessView(gpu.device, buffer, NULL, &uav, handle);
    CHECK_SILENT();

    srv.Texture2D.MipLevels = 2;
    ID3D12Device_CreateShaderResourceView(gpu.device, texture, &srv, handle);
    CHECK_MESSAGE(CREATESHADERRESOURCEVIEW_INVALIDDIMENSIONS, "2 mip levels from 0", "\"Albedo\" has 1");
    uav.Buffer.NumElements = 16;
    ID3D12Device_CreateUnorderedAccessView(gpu.device, buffer, NULL, &uav, handle);
    CHECK_MESSAGE(CREATEUNORDEREDACCESSVIEW_INVALIDDIMENSIONS, "16 elements of 16 bytes from 1", "Data");
    ID3D12Device_CreateRenderTargetView(
            gpu.device, texture, &rtv, cpu_handle(create_descriptor_heap(D3D12_DESCRIPTOR_HEAP_TYPE_RTV, 1, false), 0));
    CHECK_MESSAGE(CREATERENDERTARGETVIEW_INVALIDDIMENSIONS, "2 slices", "Albedo");
    ID3D12Device_CreateDepthStencilView(gpu.device,
            named_texture("Depth", D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL, STATE(COMMON)),
            &(D3D12_DEPTH_STENCIL_VIEW_DESC){0, D3D12_DSV_DIMENSION_TEXTURE2D, .Texture2D.MipSlice = 1},
            cpu_handle(create_descriptor_heap(D3D12_DESCRIPTOR_HEAP_TYPE_DSV, 1, false), 0));
    CHECK_MESSAGE(CREATEDEPTHSTENCILVIEW_INVALIDDIMENSIONS, "\"Depth\" has 1");

    ID3D12Device_CreateConstantBufferView(gpu.device, &(D3D12_CONSTANT_BUFFER_VIEW_DESC){address, 512}, handle);
    CHECK_MESSAGE(CREATE_CONSTANT_BUFFER_VIEW_INVALID_RESOURCE, "512 bytes", "Data");
    LIST(IASetVertexBuffers, 0, 1, (&(D3D12_VERTEX_BUFFER_VIEW){address + 128, 132, 4}));
    CHECK_MESSAGE(SET_VERTEX_BUFFERS_INVALID, "132 bytes", "offset 128", "Data");
    LIST(IASetIndexBuffer, (&(D3D12_INDEX_BUFFER_VIEW){address, 260, DXGI_FORMAT_R32_UINT}));
    CHECK_MESSAGE(SET_INDEX_BUFFER_INVALID, "260 bytes", "Data");
}

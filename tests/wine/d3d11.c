/* Direct3D 11, which must keep working in a prefix that has our DLLs. */

#include "wine/windows_test.h"

#include <d3d11.h>

TEST(direct3d_11_clears_a_texture)
{
    static const float colour[] = {1.0f, 0.0f, 0.2f, 1.0f};
    D3D11_TEXTURE2D_DESC desc = {
            4, 4, 1, 1, DXGI_FORMAT_R8G8B8A8_UNORM, {1, 0}, D3D11_USAGE_DEFAULT, D3D11_BIND_RENDER_TARGET, 0, 0};
    ID3D11Texture2D *target, *staging;
    D3D11_MAPPED_SUBRESOURCE mapped;
    ID3D11RenderTargetView *view;
    ID3D11DeviceContext *context;
    ID3D11Device *device;

    REQUIRE_OK(D3D11CreateDevice(
            NULL, D3D_DRIVER_TYPE_HARDWARE, NULL, 0, NULL, 0, D3D11_SDK_VERSION, &device, NULL, &context));
    REQUIRE_OK(ID3D11Device_CreateTexture2D(device, &desc, NULL, &target));
    desc.Usage = D3D11_USAGE_STAGING;
    desc.BindFlags = 0;
    desc.CPUAccessFlags = D3D11_CPU_ACCESS_READ;
    REQUIRE_OK(ID3D11Device_CreateTexture2D(device, &desc, NULL, &staging));
    REQUIRE_OK(ID3D11Device_CreateRenderTargetView(device, (ID3D11Resource *)target, NULL, &view));

    ID3D11DeviceContext_ClearRenderTargetView(context, view, colour);
    ID3D11DeviceContext_CopyResource(context, (ID3D11Resource *)staging, (ID3D11Resource *)target);
    REQUIRE_OK(ID3D11DeviceContext_Map(context, (ID3D11Resource *)staging, 0, D3D11_MAP_READ, 0, &mapped));
    CHECK_EQ(*(const uint32_t *)mapped.pData, 0xff3300ff);
    ID3D11DeviceContext_Unmap(context, (ID3D11Resource *)staging, 0);

    RELEASE(view);
    RELEASE(staging);
    RELEASE(target);
    RELEASE(context);
    RELEASE(device);
}

/* Factories, adapters and outputs. */

#include "dxgi/fixture.h"

#include <dxgidebug.h>
#include <wchar.h>

static IDXGIAdapter4 *first_adapter(void)
{
    IDXGIAdapter4 *adapter;

    REQUIRE(!IDXGIFactory7_EnumAdapterByGpuPreference(
            dxgi.factory, 0, DXGI_GPU_PREFERENCE_UNSPECIFIED, &IID_IDXGIAdapter4, (void **)&adapter));
    return keep(adapter);
}

DXGI_TEST(the_first_adapter_is_the_default_device)
{
    const LUID luid = ID3D12Device_GetAdapterLuid(dxgi.device);
    IDXGIAdapter4 *adapter = first_adapter();
    DXGI_ADAPTER_DESC3 desc;
    LARGE_INTEGER version;
    void *found;

    CHECK_EQ(IDXGIAdapter4_GetDesc3(adapter, &desc), S_OK);
    CHECK_BYTES(&desc.AdapterLuid, &luid, sizeof(luid));
    CHECK(wcslen(desc.Description) > 3 && desc.VendorId && desc.SharedSystemMemory);

    CHECK_EQ(D3D12CreateDevice((IUnknown *)adapter, D3D_FEATURE_LEVEL_11_0, &IID_ID3D12Device, &found), S_OK);
    CHECK(keep(found) == dxgi.device);
    CHECK_EQ(IDXGIAdapter4_GetParent(adapter, &IID_IDXGIFactory, &found), S_OK);
    CHECK(keep(found) == dxgi.factory);

    CHECK_EQ(IDXGIAdapter4_CheckInterfaceSupport(adapter, &IID_IDXGIDevice, &version), S_OK);
    CHECK_EQ(version.QuadPart >> 48, 32);
    CHECK_EQ(IDXGIAdapter4_CheckInterfaceSupport(adapter, &IID_ID3D12Device, &version), DXGI_ERROR_UNSUPPORTED);
}

DXGI_TEST(every_way_to_enumerate_finds_the_same_adapters)
{
    unsigned int count = 0, software_count = 0;
    IDXGIAdapter1 *adapter;
    DXGI_ADAPTER_DESC1 desc;
    HRESULT hr;

    while (!(hr = IDXGIFactory7_EnumAdapters1(dxgi.factory, count, &adapter)))
    {
        ++count;
        keep(adapter);
        IDXGIAdapter1_GetDesc1(adapter, &desc);
        software_count += desc.Flags == DXGI_ADAPTER_FLAG_SOFTWARE;
        CHECK_EQ(IDXGIFactory7_EnumAdapterByLuid(dxgi.factory, desc.AdapterLuid, &IID_IDXGIAdapter1, (void **)&adapter),
                S_OK);
        keep(adapter);
    }
    CHECK(hr == DXGI_ERROR_NOT_FOUND && !adapter);
    CHECK_EQ(IDXGIFactory7_EnumAdapterByLuid(dxgi.factory, ((LUID){1, -1}), &IID_IDXGIAdapter1, (void **)&adapter),
            DXGI_ERROR_NOT_FOUND);

    REQUIRE(!IDXGIFactory7_EnumAdapterByGpuPreference(
            dxgi.factory, count - 1, DXGI_GPU_PREFERENCE_MINIMUM_POWER, &IID_IDXGIAdapter1, (void **)&adapter));
    keep(adapter);
    IDXGIAdapter1_GetDesc1(adapter, &desc);
    CHECK_EQ(desc.Flags, software_count ? DXGI_ADAPTER_FLAG_SOFTWARE : 0);

    hr = IDXGIFactory7_EnumWarpAdapter(dxgi.factory, &IID_IDXGIAdapter1, (void **)&adapter);
    if (CHECK_EQ(hr, software_count ? S_OK : DXGI_ERROR_NOT_FOUND) && adapter)
    {
        keep(adapter);
        IDXGIAdapter1_GetDesc1(adapter, &desc);
        CHECK_EQ(desc.Flags, DXGI_ADAPTER_FLAG_SOFTWARE);
    }
}

DXGI_TEST(an_adapter_has_a_budget_and_keeps_a_reservation)
{
    const DXGI_MEMORY_SEGMENT_GROUP local = DXGI_MEMORY_SEGMENT_GROUP_LOCAL;
    IDXGIAdapter4 *adapter = first_adapter();
    DXGI_QUERY_VIDEO_MEMORY_INFO info;
    DXGI_ADAPTER_DESC desc;

    IDXGIAdapter4_GetDesc(adapter, &desc);
    CHECK_EQ(IDXGIAdapter4_SetVideoMemoryReservation(adapter, 0, local, 1 << 20), S_OK);
    CHECK_EQ(IDXGIAdapter4_QueryVideoMemoryInfo(first_adapter(), 0, local, &info), S_OK);
    CHECK(info.Budget > 1 << 20 && info.Budget <= desc.DedicatedVideoMemory);
    CHECK_EQ(info.CurrentReservation, 1 << 20);
    CHECK_EQ(IDXGIAdapter4_SetVideoMemoryReservation(adapter, 0, local, UINT64_MAX), DXGI_ERROR_INVALID_CALL);
    CHECK_EQ(IDXGIAdapter4_QueryVideoMemoryInfo(adapter, 1, local, &info), E_INVALIDARG);
    CHECK_EQ(IDXGIAdapter4_QueryVideoMemoryInfo(adapter, 0, 2, &info), E_INVALIDARG);
}

DXGI_TEST(without_a_display_there_is_one_output_with_modes)
{
    const DXGI_FORMAT format = DXGI_FORMAT_B8G8R8A8_UNORM;
    DXGI_MODE_DESC modes[32], closest;
    DXGI_OUTPUT_DESC desc;
    IDXGIOutput *output;
    UINT count = 2;

    CHECK_EQ(IDXGIAdapter4_EnumOutputs(first_adapter(), 1, &output), DXGI_ERROR_NOT_FOUND);
    REQUIRE(!IDXGIAdapter4_EnumOutputs(first_adapter(), 0, &output));
    keep(output);
    IDXGIOutput_GetDesc(output, &desc);
    CHECK_BYTES(&desc.DesktopCoordinates, (&(RECT){0, 0, 1920, 1080}), sizeof(RECT));
    CHECK(!wcscmp(desc.DeviceName, L"\\\\.\\DISPLAY1"));

    CHECK_EQ(IDXGIOutput_GetDisplayModeList(output, format, 0, &count, modes), DXGI_ERROR_MORE_DATA);
    CHECK_EQ(IDXGIOutput_GetDisplayModeList(output, format, 0, &count, NULL), S_OK);
    REQUIRE(count == 11);
    CHECK_EQ(IDXGIOutput_GetDisplayModeList(output, format, 0, &count, modes), S_OK);
    CHECK(modes[0].Width == 640 && modes[10].Width == 1920 && modes[10].RefreshRate.Numerator == 60);
    CHECK_EQ(IDXGIOutput_GetDisplayModeList(output, DXGI_FORMAT_R8_UINT, 0, &count, NULL), S_OK);
    CHECK_EQ(count, 0);

    modes[0] = (DXGI_MODE_DESC){.Width = 1270, .Height = 700, .Format = format};
    CHECK_EQ(IDXGIOutput_FindClosestMatchingMode(output, modes, &closest, NULL), S_OK);
    CHECK(closest.Width == 1280 && closest.Height == 720 && closest.Format == format);
    modes[0].Height = 0;
    CHECK_EQ(IDXGIOutput_FindClosestMatchingMode(output, modes, &closest, NULL), DXGI_ERROR_INVALID_CALL);
}

DXGI_TEST(a_factory_keeps_its_flags_and_private_data)
{
    IDXGIFactory7 *factory;
    UINT size = sizeof(BOOL);
    BOOL value = FALSE;
    void *debug;

    REQUIRE(!CreateDXGIFactory2(DXGI_CREATE_FACTORY_DEBUG, &IID_IDXGIFactory7, (void **)&factory));
    keep(factory);
    CHECK_EQ(IDXGIFactory7_GetCreationFlags(factory), DXGI_CREATE_FACTORY_DEBUG);
    CHECK_EQ(IDXGIFactory7_CheckFeatureSupport(factory, DXGI_FEATURE_PRESENT_ALLOW_TEARING, &value, size), S_OK);
    CHECK_EQ(value, TRUE);

    CHECK_EQ(IDXGIFactory7_SetPrivateData(factory, &WKPDID_D3DDebugObjectName, 4, "abc"), S_OK);
    CHECK_EQ(IDXGIFactory7_GetPrivateData(factory, &WKPDID_D3DDebugObjectName, &size, &value), S_OK);
    CHECK_BYTES(&value, "abc", 4);

    CHECK_EQ(CreateDXGIFactory1(&IID_IDXGIAdapter, &debug), E_NOINTERFACE);
    CHECK_EQ(DXGIGetDebugInterface1(0, &IID_IDXGIInfoQueue, &debug), E_NOINTERFACE);
}

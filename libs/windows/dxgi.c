/* The exports of dxgi.dll that serve Direct3D 10 and 11, and Windows's own tools. */

#include "windows/not_built.h"

/* NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter) */

/* These two have the arguments that Wine's d3d11.dll gives them, as nothing else can call them. */
HRESULT WINAPI DXGID3D10CreateDevice(HMODULE core, IUnknown *factory, IUnknown *adapter, UINT flags,
        const D3D_FEATURE_LEVEL *levels, UINT level_count, void **device)
{
    LOG_ERROR("This dxgi.dll serves only Direct3D 12. A program that also uses Direct3D 10 or 11 needs DXVK's.");
    return DXGI_ERROR_UNSUPPORTED;
}

NOT_BUILT(DXGID3D10RegisterLayers, const void *layers, UINT count)

NOT_BUILT_MAKER(DXGID3D10CreateLayeredDevice, IUnknown *adapter, UINT flags, const void *arguments, REFIID iid)
NOT_BUILT_GIVING(SIZE_T, 0, DXGID3D10GetLayeredDeviceSize, const void *layers, UINT count)
NOT_BUILT(ApplyCompatResolutionQuirking, UINT *width, UINT *height)
NOT_BUILT_GIVING(BOOL, FALSE, CompatString, const char *name, ULONG *size, char *value, bool required)
NOT_BUILT_GIVING(BOOL, FALSE, CompatValue, const char *name, UINT64 *value)
NOT_BUILT(SetAppCompatStringPointer, SIZE_T size, const char *text)
NOT_BUILT(DXGIDumpJournal, void *callback)
NOT_BUILT(DXGIReportAdapterConfiguration, DWORD flags)
NOT_BUILT(UpdateHMDEmulationStatus, bool enabled)
NOT_BUILT(PIXBeginCapture, DWORD flags, const void *parameters)
NOT_BUILT(PIXEndCapture, BOOL discard)

/* Nothing is being captured. */
DWORD WINAPI PIXGetCaptureState(void)
{
    return 0;
}

/* NOLINTEND(misc-unused-parameters, readability-non-const-parameter) */

/* The exports of d3d12.dll that serve Windows's own layers and tools. */

#include "windows/not_built.h"

/* NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter) */

NOT_BUILT(GetBehaviorValue, const char *name, UINT64 *value)
NOT_BUILT(SetAppCompatStringPointer, SIZE_T size, const char *text)
NOT_BUILT_MAKER(D3D12CoreCreateLayeredDevice, const void *arguments, DWORD size, const void *device, REFIID iid)
NOT_BUILT_GIVING(SIZE_T, 0, D3D12CoreGetLayeredDeviceSize, const void *layers, UINT count)
NOT_BUILT(D3D12CoreRegisterLayers, const void *layers, UINT count)

/* A debugger reads this from a dump. All zeros is "no data". */
D3D12_VERSIONED_DEVICE_REMOVED_EXTENDED_DATA D3D12DeviceRemovedExtendedData;

/* Programs call the rest for every marker, and they answer as they do on Windows while PIX is not capturing: there is
 * no block to write events into. */

UINT64 WINAPI D3D12PIXEventsReplaceBlock(bool get_earliest_time)
{
    return 0;
}

void *WINAPI D3D12PIXGetThreadInfo(void)
{
    static void *empty_block[8];

    return empty_block;
}

void WINAPI D3D12PIXNotifyWakeFromFenceSignal(HANDLE event)
{
}

void WINAPI D3D12PIXReportCounter(const WCHAR *name, float value)
{
}

/* NOLINTEND(misc-unused-parameters, readability-non-const-parameter) */

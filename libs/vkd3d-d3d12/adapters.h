/* The adapters behind D3D12CreateDevice(). DXGI and DXCore are other libraries, and get them with
 *
 *     D3D12GetInterface(&CLSID_adapter_list, &IID_adapter_list, (void **)&list);
 *
 * which also works through a program's own stand-in for d3d12.dll. The list is no COM object: it never changes, and
 * lasts as long as the process. */
#pragma once

#include "com/abi.h"

static const GUID CLSID_adapter_list = {0x3c0e5a91, 0x7b64, 0x4d2f, {0x8e, 0x13, 0xa5, 0x9d, 0x40, 0xc7, 0x62, 0xfb}};
/* Another layout needs another IID. */
static const GUID IID_adapter_list = {0xd84f17b2, 0x20c9, 0x46a7, {0x9b, 0x58, 0x1e, 0xf3, 0x6a, 0x0d, 0x84, 0xc5}};

struct listed_adapter
{
    VkPhysicalDevice vk_physical_device;
    LUID luid;
};

struct adapter_list
{
    VkInstance vk_instance;
    PFN_vkGetInstanceProcAddr get_proc_addr;
    unsigned int count; /* At least 1. */
    struct listed_adapter adapters[]; /* Those that the user's settings allow, the most capable first. */
};

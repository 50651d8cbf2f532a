/* Fails, one at a time, each allocation and each Vulkan call that a scenario makes. The program holds the libraries'
 * objects, and the linker sends their allocations here; those of the driver and the C library are left alone. */
#pragma once

#include "com/abi.h"
#include "support/test.h"
#include "vkd3d-common/base.h"

#include <vkd3d_utils.h>

#define TRY(call) \
    do \
    { \
        HRESULT tried = (call); \
        if (FAILED(tried)) \
            return tried; \
    } while (0)

enum fault_kind
{
    FAULT_ALLOCATION, /* Or the start of a thread. */
    FAULT_VULKAN, /* It runs out of memory. */
    FAULT_LOST_DEVICE, /* From a call that can say so. */
};

/* Makes the next such event after "skipped" others fail, on any thread. */
void fault_arm(enum fault_kind kind, unsigned int skipped);
/* Returns the function that failed, or NULL if the scenario never came that far. */
const char *fault_disarm(void);
bool fault_strikes(enum fault_kind kind, const char *function);

int live_allocation_count(void);
int live_vulkan_object_count(void);

/* Stands between the runtime and the Vulkan loader. */
PFN_vkVoidFunction VKAPI_PTR failing_GetInstanceProcAddr(VkInstance instance, const char *name);

/* Under ASan an arena makes an allocation for each of its thousands of objects, all of which fail the same way. */
static inline unsigned int next_fault(unsigned int skipped)
{
#ifdef __SANITIZE_ADDRESS__
    if (skipped > 32)
        return skipped + skipped / 4;
#endif
    return skipped + 1;
}

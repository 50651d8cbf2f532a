/* The trace that VKD3D_TRACE_FILE asks for: spans of CPU and GPU time, in the JSON trace event format that Perfetto
 * opens. Times are those of monotonic_nanoseconds(). */
#pragma once

#include "device/device.h"
#include "vkd3d-common/base.h"
#include "vkd3d-common/thread.h"

/* Leaves device->trace NULL unless there is a trace to write. A file that can't be written is logged, and no failure.
 */
HRESULT trace_create(struct device *device);
void trace_destroy(struct device *device);

/* These two need a trace. The first goes on the calling thread's track, and ends now. */
void trace_cpu_span(struct trace *trace, const char *name, uint64_t start);
void trace_gpu_span(struct trace *trace, D3D12_COMMAND_LIST_TYPE type, const char *name, uint64_t start, uint64_t end);

static inline uint64_t trace_begin(const struct device *device)
{
    return UNLIKELY(device->trace) ? monotonic_nanoseconds() : 0;
}

static inline void trace_end(const struct device *device, uint64_t start, const char *name)
{
    if (UNLIKELY(device->trace))
        trace_cpu_span(device->trace, name, start);
}

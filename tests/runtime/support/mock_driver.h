/* Dresses a software driver up as a discrete GPU: with video memory that can't be mapped and can fill up, three
 * graphics queues and a compute family. All of them are really the driver's one kind of memory and one queue. */
#pragma once

#include "runtime/support/fixture.h"

enum mock_memory
{
    MOCK_VIDEO,
    MOCK_UPLOAD,
    MOCK_READBACK,
    MOCK_MEMORY_COUNT,
};

extern struct mock_driver
{
    /* What a test may set. */
    uint32_t api_version; /* 0 leaves the driver's. */
    bool lacks_dynamic_rendering, lacks_logic_operations;
    bool keeps_sparse_binding;
    bool selects_streams; /* It claims that any stream can be rasterised. */
    VkDeviceSize max_buffer_size; /* 0 leaves the driver's. */
    bool dirties_memory; /* New memory is not zero. */
    _Atomic bool seems_busy; /* Semaphores read as 0. */
    bool full[MOCK_MEMORY_COUNT];
    _Atomic VkResult submit_result; /* If it is an error, nothing is submitted. */

    /* What it can see. */
    _Atomic unsigned int allocations[MOCK_MEMORY_COUNT], live_allocations;
    _Atomic unsigned int semaphore_waits;
    _Atomic unsigned int buffer_views; /* How many were made. */
    _Atomic unsigned int command_buffers; /* In the last submission. */
} mock;

/* Clears "mock". Skips the test on a real GPU. */
void mock_reset(void);
HRESULT mock_create_device(ID3D12Device **device);

/* Makes a device, and calls use_device(). The second calls mock_reset() first. */
void use_mock_device_as_set(void);
void use_mock_device(void);

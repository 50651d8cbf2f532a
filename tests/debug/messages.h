/* What the debug layer's tests share. The layer is on for every device of their program, and a test fails if it leaves
 * a message that it did not expect. They misuse the API, so they run only on a software driver. */
#pragma once

#include "runtime/support/fixture.h"

#include <vkd3d_d3d12sdklayers.h>

#define STATE(name) D3D12_RESOURCE_STATE_##name
#define LIST(method, ...) ID3D12GraphicsCommandList_##method(gpu.list, ##__VA_ARGS__)
#define COLOR DXGI_FORMAT_R8G8B8A8_UNORM

#define LAYER_TEST(name) \
    static void layer_test_##name(void); \
    MISUSE_TEST(name) \
    { \
        ID3D12InfoQueue1_ClearStoredMessages(info_queue()); \
        layer_test_##name(); \
        CHECK_SILENT(); \
    } \
    static void layer_test_##name(void)

/* That of gpu.device, kept. */
ID3D12InfoQueue1 *info_queue(void);

/* Checks that the queue has just one message, with this ID and each of these texts in it, and then empties it. */
#define CHECK_MESSAGE(id, ...) check_message(TEST_SITE(#id), D3D12_MESSAGE_ID_##id, (const char *[]){__VA_ARGS__, NULL})
void check_message(const struct test_site *site, D3D12_MESSAGE_ID id, const char *const *parts);

unsigned int count_messages(D3D12_MESSAGE_ID id);

/* Empties the queue, and gives a line for each message that it had. */
const char *take_messages(void);
#define CHECK_SILENT(...) CHECK_STRING(take_messages(), "", __VA_ARGS__)

/* Returns the object. */
void *named(void *object, const char *name);

/* 4 by 4, and kept. */
ID3D12Resource *named_texture(const char *name, D3D12_RESOURCE_FLAGS flags, D3D12_RESOURCE_STATES state);
/* The same, but the caller releases it. */
ID3D12Resource *loose_texture(const char *name, D3D12_RESOURCE_FLAGS flags, D3D12_RESOURCE_STATES state);

/* It has one Vulkan layout in every state, so the driver doesn't mind a draw or a clear in the wrong one. */
struct target create_tolerant_target(const char *name);

/* A dispatch that reads a float4 from t0 in the table of root parameter 0, and writes it to the root UAV after it. */
struct reader
{
    ID3D12RootSignature *signature;
    ID3D12PipelineState *pipeline;
    ID3D12DescriptorHeap *heap; /* Of 4 descriptors. The table starts at the first. */
    ID3D12Resource *output;
};

struct reader create_reader(void);
/* Sets all but the root arguments, and then all. */
void bind_reader_pipeline(const struct reader *reader);
void bind_reader(const struct reader *reader);
/* Writes the first descriptor, and records the dispatch. */
void read_with(const struct reader *reader, ID3D12Resource *texture);

/* Submits gpu.list behind a wait that the returned fence ends. The second ends it, and opens the list again. */
ID3D12Fence *submit_held_back(void);
void let_through(ID3D12Fence *gate);

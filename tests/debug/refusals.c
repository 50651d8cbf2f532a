/* What the runtime refuses by itself reaches the info queue. */

#include "messages.h"

LAYER_TEST(newer_methods_give_their_reasons)
{
    static const char junk[128] = "junk";
    ID3D12Device14 *device = as_interface(gpu.device, &IID_ID3D12Device14);
    const D3D12_COMMAND_QUEUE_DESC queue = {.Type = D3D12_COMMAND_LIST_TYPE_BUNDLE};
    void *object;

    CHECK(FAILED(ID3D12Device14_CreateCommandQueue1(device, &queue, &IID_IUnknown, &IID_IUnknown, &object)));
    CHECK_MESSAGE(CREATE_QUEUE_INVALID_TYPE, "::CreateCommandQueue1");
    CHECK(FAILED(ID3D12Device14_CreateRootSignatureFromSubobjectInLibrary(
            device, 0, junk, sizeof(junk), (WCHAR[]){'a', 0}, &IID_IUnknown, &object)));
    CHECK_MESSAGE(CREATE_ROOT_SIGNATURE_INVALID_CONFIGURATION, "::CreateRootSignatureFromSubobjectInLibrary");
    CHECK(FAILED(ID3D12Device14_OpenExistingHeapFromAddress1(device, junk + 1, 1, &IID_IUnknown, &object)));
    CHECK_MESSAGE(OPENEXISTINGHEAP_INVALIDADDRESS, "::OpenExistingHeapFromAddress1");
    CHECK(FAILED(ID3D12Device14_CreatePipelineLibrary(device, junk, sizeof(junk), &IID_IUnknown, &object)));
    CHECK_MESSAGE(CREATEPIPELINELIBRARY_INVALIDLIBRARYBLOB, "::CreatePipelineLibrary");
}

LAYER_TEST(a_library_takes_a_name_once)
{
    static const WCHAR name[] = {'a', 0};
    ID3D12PipelineState *pipeline = create_reader().pipeline;
    ID3D12PipelineLibrary *library;

    EXPECT_SUCCESS(ID3D12Device1_CreatePipelineLibrary((ID3D12Device1 *)as_interface(gpu.device, &IID_ID3D12Device1),
            NULL, 0, &IID_ID3D12PipelineLibrary, (void **)&library));
    named(keep(library), "Stored");
    CHECK_EQ(ID3D12PipelineLibrary_StorePipeline(library, name, pipeline), S_OK);
    CHECK_EQ(ID3D12PipelineLibrary_StorePipeline(library, name, pipeline), E_INVALIDARG);
    CHECK_MESSAGE(STOREPIPELINE_DUPLICATENAME, "::StorePipeline", "\"Stored\"");
}

LAYER_TEST(only_reserved_resources_have_tile_mappings)
{
    static const D3D12_TILED_RESOURCE_COORDINATE start;
    ID3D12Resource *buffer = create_buffer(NULL, 16, 0, STATE(COMMON));

    ID3D12CommandQueue_CopyTileMappings(
            gpu.queue, buffer, &start, buffer, &start, &(D3D12_TILE_REGION_SIZE){.NumTiles = 1}, 0);
    CHECK_MESSAGE(COPYTILEMAPPINGS_INVALID_PARAMETER, "::CopyTileMappings");
}

/* Root CBVs where they are pushed as uniform buffers. */

#include "common.h"

GPU_TEST(pushed_root_buffers_follow_their_own_changes)
{
    static const D3D12_ROOT_PARAMETER parameters[] = {
            {D3D12_ROOT_PARAMETER_TYPE_CBV, .Descriptor = {0}},
            {D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS, .Constants = {2, 0, 1}},
            {D3D12_ROOT_PARAMETER_TYPE_CBV, .Descriptor = {1}},
            {.ParameterType = D3D12_ROOT_PARAMETER_TYPE_UAV},
    };
    static const UINT values[] = {[0] = 1, [64] = 20, [128] = 300};
    ID3D12RootSignature *root;
    ID3D12Resource *counter;
    ID3D12Device *device;
    UINT64 constants;

    set_variable("VKD3D_CONFIG", "vk_debug,force_push_cbv");
    EXPECT_SUCCESS(create_other_device(&device));
    use_device(device);
    counter = create_counter();
    constants = address_of(create_upload_buffer(values, sizeof(values)));

    CMD(SetComputeRootSignature, root = create_root_signature_of(parameters, ARRAY_SIZE(parameters)));
    CMD(SetPipelineState,
            create_compute_pipeline(root,
                    "cbuffer a : register(b0) { uint a; } cbuffer b : register(b1) { uint b; }\n"
                    "cbuffer c : register(b2) { uint c; } RWByteAddressBuffer counter;\n"
                    "[numthreads(1, 1, 1)] void main() { uint old; counter.InterlockedAdd(0, a + b * c, old); }"));
    CMD(SetComputeRootConstantBufferView, 0, constants);
    CMD(SetComputeRoot32BitConstant, 1, 2, 0);
    CMD(SetComputeRootConstantBufferView, 2, constants + 256);
    CMD(SetComputeRootUnorderedAccessView, 3, address_of(counter));
    CMD(Dispatch, 1, 1, 1);
    CMD(SetComputeRootConstantBufferView, 2, constants + 512);
    CMD(Dispatch, 1, 1, 1);

    /* The predicate's shader binds descriptors of its own. */
    CMD(SetPredication, create_upload_buffer((UINT64[]){1}, sizeof(UINT64)), 0, D3D12_PREDICATION_OP_EQUAL_ZERO);
    CMD(SetComputeRoot32BitConstant, 1, 10, 0);
    CMD(Dispatch, 1, 1, 1);
    CMD(SetPredication, NULL, 0, 0);
    CHECK_EQ(read_counter(counter), 41 + 601 + 3001);
}

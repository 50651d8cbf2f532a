/* The runtime's own shaders, in HLSL. meta.h says what each does, and has the layouts of their constants. */

#include "meta/shaders.h"

#define TEXT_OF(value) #value
#define NUMBER(macro) TEXT_OF(macro)
#define GROUP_SIZE NUMBER(META_GROUP_SIZE)
#define TILE_SIZE NUMBER(META_TILE_SIZE)

/* clang-format off */

/* The body makes item i. A thread takes several items when there are more than one dispatch has threads. */
#define KERNEL(name, body) {name, \
    {VK_SHADER_STAGE_COMPUTE_BIT, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, META_KERNEL_BUFFER_COUNT, \
        sizeof(struct meta_kernel_constants)}, \
    "cbuffer constants : register(b0)\n" \
    "{\n" \
    "    uint source_offset, destination_offset, condition_offset, count;\n" \
    "    uint parameter0, parameter1, thread_count;\n" \
    "};\n" \
    "RWByteAddressBuffer source : register(u0);\n" \
    "RWByteAddressBuffer destination : register(u1);\n" \
    "RWByteAddressBuffer condition : register(u2);\n" \
    "[numthreads(" GROUP_SIZE ", 1, 1)]\n" \
    "void main(uint3 id : SV_DispatchThreadID)\n" \
    "{\n" \
    "    for (uint i = id.x; i < count; i += thread_count)\n" \
    "    {\n" \
    body \
    "    }\n" \
    "}\n"}

#define CLEAR(name, descriptor_type, view_type, threads, coordinates) {name, \
    {VK_SHADER_STAGE_COMPUTE_BIT, descriptor_type, 1, sizeof(struct meta_clear_constants)}, \
    "cbuffer constants : register(b0)\n" \
    "{\n" \
    "    uint4 value, origin, size;\n" \
    "};\n" \
    view_type "<uint4> target : register(u0);\n" \
    "[numthreads(" threads ", 1)]\n" \
    "void main(uint3 id : SV_DispatchThreadID)\n" \
    "{\n" \
    "    uint3 position = origin.xyz + id;\n" \
    "    if (id.x < size.x && id.y < size.y)\n" \
    "        target[position." coordinates "] = value;\n" \
    "}\n"}

#define FROM_SAMPLES(name, type, parameters, body) {name, \
    {VK_SHADER_STAGE_FRAGMENT_BIT, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, 1, sizeof(struct meta_copy_constants)}, \
    "cbuffer constants : register(b0)\n" \
    "{\n" \
    "    int2 offset;\n" \
    "    uint bit, sample_count, mode;\n" \
    "};\n" \
    "Texture2DMSArray<" type "> source : register(t0);\n" \
    "void main(float4 position : SV_Position" parameters ")\n" \
    "{\n" \
    "    int3 texel = int3(int2(position.xy) + offset, 0);\n" \
    body \
    "}\n"}

#define COPY(name, type, outputs, body) FROM_SAMPLES(name, type, ", uint index : SV_SampleIndex" outputs, \
    type " value = source.Load(texel, index);\n" \
    body)

#define RESOLVE(name, type, outputs, body) FROM_SAMPLES(name, type, outputs, \
    "static const uint minimum = 1, maximum = 2, average = 3;\n" \
    type " value = source.Load(texel, 0);\n" \
    "for (uint i = 1; i < sample_count; ++i)\n" \
    "{\n" \
    "    " type " next = source.Load(texel, i);\n" \
    "    value = mode == minimum ? min(value, next) : mode == maximum ? max(value, next) : value + next;\n" \
    "}\n" \
    "if (mode == average)\n" \
    "    value /= (" type ")sample_count;\n" \
    body)

const struct meta_source meta_vertex_source = {"cover", {.stage = VK_SHADER_STAGE_VERTEX_BIT},
    "float4 main(uint id : SV_VertexID) : SV_Position\n"
    "{\n"
    "    return float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0, 1);\n"
    "}\n"};

const struct meta_source meta_sources[META_SHADER_COUNT] = {
    [META_KERNEL_PREDICATE] = KERNEL("predicate",
        "uint2 value = source.Load2(source_offset);\n"
        "uint is_set = (value.x | value.y) != 0 ? 1 : 0;\n"
        "destination.Store(destination_offset, is_set ^ parameter0);\n"),

    [META_KERNEL_RESTORE] = KERNEL("restore",
        "if (condition.Load(condition_offset) == 0)\n"
        "    destination.Store(destination_offset + 4 * i, source.Load(source_offset + 4 * i));\n"),

    [META_KERNEL_LIMIT_DISPATCHES] = KERNEL("limit dispatches",
        "uint3 groups = uint3(0, 0, 0);\n"
        "if ((parameter1 != 0 ? 0 : i) < condition.Load(condition_offset))\n"
        "    groups = source.Load3(source_offset + parameter0 * i);\n"
        "destination.Store3(destination_offset + 12 * i, groups);\n"),

    [META_KERNEL_LIMIT_COUNT] = KERNEL("limit count",
        "uint wanted = parameter0 != 0 ? parameter0 : source.Load(source_offset);\n"
        "destination.Store(destination_offset, condition.Load(condition_offset) != 0 ? wanted : 0);\n"),

    [META_KERNEL_SUM_QUERIES] = KERNEL("sum queries",
        "uint2 sum = uint2(0, 0);\n"
        "for (uint query = 0; query < parameter0 && i >= parameter1; ++query)\n"
        "{\n"
        "    uint2 value = source.Load2(source_offset + 8 * (query * (count - parameter1) + i - parameter1));\n"
        "    sum += value;\n"
        "    if (sum.x < value.x)\n"
        "        sum.y += 1;\n"
        "}\n"
        "destination.Store2(destination_offset + 8 * i, sum);\n"),

    [META_KERNEL_BINARY_QUERIES] = KERNEL("binary queries",
        "uint2 value = source.Load2(source_offset + 8 * i);\n"
        "destination.Store2(destination_offset + 8 * i, uint2((value.x | value.y) != 0 ? 1 : 0, 0));\n"),

    [META_KERNEL_WIDEN_STRIP_CUTS] = KERNEL("widen strip cuts",
        "uint index = source.Load(source_offset + 4 * i);\n"
        "destination.Store(destination_offset + 4 * i, index == 0xffffu ? 0xffffffffu : index);\n"),

    [META_KERNEL_SKIP_INDICES] = KERNEL("skip indices",
        "uint from = source_offset + parameter0 * i, to = destination_offset + 20 * i;\n"
        "destination.Store3(to, source.Load3(from) + uint3(0, 0, parameter1));\n"
        "destination.Store2(to + 12, source.Load2(from + 12));\n"),

    [META_CLEAR_BUFFER] = CLEAR("clear buffer",
        VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER, "RWBuffer", GROUP_SIZE ", 1", "x"),
    [META_CLEAR_1D_ARRAY] = CLEAR("clear 1D array",
        VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, "RWTexture1DArray", GROUP_SIZE ", 1", "xz"),
    [META_CLEAR_2D_ARRAY] = CLEAR("clear 2D array",
        VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, "RWTexture2DArray", TILE_SIZE ", " TILE_SIZE, "xyz"),
    [META_CLEAR_3D] = CLEAR("clear 3D",
        VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, "RWTexture3D", TILE_SIZE ", " TILE_SIZE, "xyz"),

    [META_COPY_TO_FLOAT] = COPY("copy to float", "float", ", out float result : SV_Target", "result = value;\n"),
    [META_COPY_TO_UINT] = COPY("copy to uint", "uint", ", out uint result : SV_Target", "result = value;\n"),
    [META_COPY_TO_DEPTH] = COPY("copy to depth", "float", ", out float result : SV_Depth", "result = value;\n"),
    [META_COPY_TO_STENCIL] = COPY("copy to stencil", "uint", "", "if ((value & bit) == 0) discard;\n"),

    [META_RESOLVE_TO_FLOAT] = RESOLVE("resolve float", "float4", ", out float4 result : SV_Target", "result = value;\n"),
    [META_RESOLVE_TO_UINT] = RESOLVE("resolve uint", "uint4", ", out uint4 result : SV_Target", "result = value;\n"),
    [META_RESOLVE_TO_SINT] = RESOLVE("resolve sint", "int4", ", out int4 result : SV_Target", "result = value;\n"),
    [META_RESOLVE_TO_DEPTH] = RESOLVE("resolve depth", "float", ", out float result : SV_Depth", "result = value;\n"),
    [META_RESOLVE_TO_STENCIL] = RESOLVE("resolve stencil", "uint", "", "if ((value & bit) == 0) discard;\n"),
};

/* clang-format on */

/* Compiles the workload's shaders, with the compiler that is linked in, so that every subject gets the same. */

#include "workload.h"

#include "vkd3d-common/base.h"

#include <err.h>
#include <stdatomic.h>
#include <stdio.h>

#define SOURCE_SIZE 2048

unsigned char workload_bytes[UPLOAD_BYTES];
static struct vkd3d_shader_code variants[START_PIPELINE_COUNT];

static const char declarations[] = "cbuffer placement : register(b0) { float4 place; };\n"
                                   "cbuffer lighting : register(b1) { float4 lights[16]; };\n"
                                   "Texture2D albedo : register(t0);\n"
                                   "Texture2D textures[4096] : register(t0, space1);\n"
                                   "SamplerState filter : register(s0);\n"
                                   "RWStructuredBuffer<float4> source : register(u0);\n"
                                   "RWStructuredBuffer<float4> destination : register(u1);\n";

static const struct
{
    const char *profile, *source;
} shaders[] = {
        [SHADER_VERTEX] = {"vs_5_1",
                "void main(uint id : SV_VertexID, out float4 position : SV_Position, out float2 uv : TEXCOORD)\n"
                "{\n"
                "    uv = float2(id & 1, id >> 1);\n"
                "    position = float4(place.xy + uv * place.z, 0, 1);\n"
                "}\n"},
        [SHADER_PIXEL] = {"ps_5_1",
                "float4 main(float4 position : SV_Position, float2 uv : TEXCOORD) : SV_Target\n"
                "{\n"
                "    float4 color = ALBEDO.Sample(filter, uv) * place;\n"
                "    float3 normal = normalize(color.xyz * 2 - 1);\n"
                "    return color * pow(saturate(dot(normal, place.zyx)), 2.5 + VARIANT);\n"
                "}\n"},
        [SHADER_BINDLESS] = {"ps_5_1",
                "float4 main(float4 position : SV_Position, float2 uv : TEXCOORD) : SV_Target\n"
                "{\n"
                "    uint material = (uint)place.w + (uint)position.x / 16;\n"
                "    float4 color = textures[NonUniformResourceIndex(material % 4096)].Sample(filter, uv);\n"
                "    float3 normal = textures[NonUniformResourceIndex(material * 7 % 4096)].Sample(filter, uv).xyz;\n"
                "    float light = 0;\n"
                "    [loop] for (uint i = 0; i < 16; ++i)\n"
                "        light += saturate(dot(normal * 2 - 1, lights[i].xyz)) * lights[i].w;\n"
                "    return color * light;\n"
                "}\n"},
        [SHADER_COMPUTE] = {"cs_5_1",
                "[numthreads(64, 1, 1)] void main(uint id : SV_DispatchThreadID)\n"
                "{\n"
                "    destination[id] = (source[id] + source[id ^ 1] + source[id ^ 64]) / 3 + place;\n"
                "}\n"},
};

/* clang-format off */
#define BINDING(type, space, index, kind, binding, count) \
    {VKD3D_SHADER_DESCRIPTOR_TYPE_##type, space, index, VKD3D_SHADER_VISIBILITY_ALL, kind, {0, binding, count}}
/* clang-format on */

static const struct vkd3d_shader_resource_binding vulkan_bindings[] = {
        BINDING(SRV, 1, 0, VKD3D_SHADER_BINDING_FLAG_IMAGE, BINDING_TEXTURES, DESCRIPTOR_COUNT),
        BINDING(SAMPLER, 0, 0, VKD3D_SHADER_BINDING_FLAG_IMAGE, BINDING_SAMPLER, 1),
        BINDING(CBV, 0, 1, VKD3D_SHADER_BINDING_FLAG_BUFFER, BINDING_LIGHTS, 1),
        BINDING(UAV, 0, 0, VKD3D_SHADER_BINDING_FLAG_BUFFER, BINDING_SOURCE, 1),
        BINDING(UAV, 0, 1, VKD3D_SHADER_BINDING_FLAG_BUFFER, BINDING_DESTINATION, 1),
};

static const struct vkd3d_shader_spirv_target_info vulkan_target = {
        .type = VKD3D_SHADER_STRUCTURE_TYPE_SPIRV_TARGET_INFO,
        .environment = VKD3D_SHADER_SPIRV_ENVIRONMENT_VULKAN_1_1,
        .extensions = (const enum vkd3d_shader_spirv_extension[]){VKD3D_SHADER_SPIRV_EXTENSION_EXT_DESCRIPTOR_INDEXING},
        .extension_count = 1,
};

static const struct vkd3d_shader_interface_info vulkan_interface = {
        .type = VKD3D_SHADER_STRUCTURE_TYPE_INTERFACE_INFO,
        .next = &vulkan_target,
        .bindings = vulkan_bindings,
        .binding_count = ARRAY_SIZE(vulkan_bindings),
        .push_constant_buffers = &(const struct vkd3d_shader_push_constant_buffer){.size = sizeof(struct placement)},
        .push_constant_buffer_count = 1,
};

static struct vkd3d_shader_code compile(const char *source, const char *profile)
{
    static const struct vkd3d_shader_compile_option storage_buffers = {
            VKD3D_SHADER_COMPILE_OPTION_BUFFER_UAV, VKD3D_SHADER_COMPILE_OPTION_BUFFER_UAV_STORAGE_BUFFER};
    const struct vkd3d_shader_hlsl_source_info hlsl = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_HLSL_SOURCE_INFO,
            .next = subject_takes_spirv ? &vulkan_interface : NULL,
            .entry_point = "main",
            .profile = profile,
    };
    const struct vkd3d_shader_compile_info info = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO,
            .next = &hlsl,
            .source = {source, strlen(source)},
            .source_type = VKD3D_SHADER_SOURCE_HLSL,
            .target_type = subject_takes_spirv ? VKD3D_SHADER_TARGET_SPIRV_BINARY : VKD3D_SHADER_TARGET_DXBC_TPF,
            .options = &storage_buffers,
            .option_count = 1,
            .log_level = VKD3D_SHADER_LOG_ERROR,
    };
    struct vkd3d_shader_code code;
    char *messages;

    if (vkd3d_shader_compile(&info, &code, &messages) < 0)
        errx(EXIT_FAILURE, "a shader didn't compile: %s", messages ? messages : "no message");
    vkd3d_shader_free_messages(messages);
    return code;
}

static struct vkd3d_shader_code compile_variant(enum workload_shader shader, unsigned int variant)
{
    char source[SOURCE_SIZE];

    snprintf(source, sizeof(source), "#define ALBEDO %s\n#define VARIANT %u\n%s%s",
            subject_takes_spirv ? "textures[(uint)place.w]" : "albedo", variant, declarations, shaders[shader].source);
    return compile(source, shaders[shader].profile);
}

void workload_init(void)
{
    for (unsigned int i = 0; i < ARRAY_SIZE(variants); ++i)
        variants[i] = compile_variant(SHADER_PIXEL, i + 1);
    for (unsigned int i = 0; i < UPLOAD_BYTES; ++i)
        workload_bytes[i] = i * 2654435761u >> 24;
}

struct vkd3d_shader_code workload_shader(enum workload_shader shader)
{
    static struct vkd3d_shader_code compiled[ARRAY_SIZE(shaders)];

    if (!compiled[shader].code)
        compiled[shader] = compile_variant(shader, 0);
    return compiled[shader];
}

struct vkd3d_shader_code workload_new_pixel_shader(void)
{
    static atomic_uint used;
    unsigned int index = used++;

    if (index >= ARRAY_SIZE(variants))
        errx(EXIT_FAILURE, "these rows need more than %zu pixel shaders together", ARRAY_SIZE(variants));
    return variants[index];
}

struct vkd3d_shader_code workload_root_signature(const char *text)
{
    char source[SOURCE_SIZE];

    snprintf(source, sizeof(source), "#define main \"%s\"\n", text);
    return compile(source, "rootsig_1_0");
}

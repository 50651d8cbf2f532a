/* Semantics: which names are system values where. */

#include "hlsl/lower/semantics.h"

#include <strings.h>

#define VERTICES (VERTEX_OUTPUT | PRIMITIVE_INPUT | GEOMETRY_OUTPUT)
#define RASTERISED (VERTICES | PIXEL_INPUT)
#define MESH_OUTPUT (MESH_VERTEX | MESH_PRIMITIVE)
#define GROUPED (COMPUTE_INPUT | MESH_INPUT)
#define VIEWED \
    (VERTEX_INPUT | HULL_INPUT | PATCH_FUNCTION_INPUT | DOMAIN_INPUT | GEOMETRY_INPUT | PIXEL_INPUT | MESH_INPUT)
/* Where a semantic can be any name, and where a system value's name is one like any other. */
#define TAKES_ANY_NAME (RASTERISED | VERTEX_INPUT | PATCH_OUTPUT | DOMAIN_INPUT | MESH_OUTPUT)
#define IGNORES_SYSTEM_NAMES (VERTEX_INPUT | PATCH_OUTPUT | DOMAIN_INPUT)

/* clang-format off */
static const struct system_value system_values[] = {
    {"SV_Position", RASTERISED | MESH_VERTEX, VKD3D_SHADER_SV_POSITION, 4, 40, STARTS_REGISTER | IS_ORDINARY_ELSEWHERE},
    {"SV_Position", HULL_INPUT | PATCH_FUNCTION_INPUT, 0, 4, 40, IS_IGNORED},
    {"SV_ClipDistance", RASTERISED | MESH_VERTEX, VKD3D_SHADER_SV_CLIP_DISTANCE, 4, 40,
            IS_INDEXED | IS_DISTANCE | IS_ORDINARY_ELSEWHERE},
    {"SV_CullDistance", RASTERISED | MESH_VERTEX, VKD3D_SHADER_SV_CULL_DISTANCE, 4, 40,
            IS_INDEXED | IS_DISTANCE | IS_ORDINARY_ELSEWHERE},
    {"SV_RenderTargetArrayIndex", RASTERISED | MESH_PRIMITIVE, VKD3D_SHADER_SV_RENDER_TARGET_ARRAY_INDEX, 1, 40,
            IS_INTEGER | TRAILS | IS_ORDINARY_ELSEWHERE},
    {"SV_ViewportArrayIndex", RASTERISED | MESH_PRIMITIVE, VKD3D_SHADER_SV_VIEWPORT_ARRAY_INDEX, 1, 40,
            IS_INTEGER | TRAILS | IS_ORDINARY_ELSEWHERE},
    {"SV_ShadingRate", RASTERISED | MESH_PRIMITIVE, IR_SV_SHADING_RATE, 1, 64, IS_INTEGER},
    {"SV_ViewID", VIEWED, IR_BUILTIN_VIEW_ID, 1, 61, IS_BUILTIN},
    {"SV_VertexID", VERTEX_INPUT, VKD3D_SHADER_SV_VERTEX_ID, 1, 40, IS_INTEGER},
    {"SV_VertexID", RASTERISED, VKD3D_SHADER_SV_NONE, 4, 40, IS_INDEXED | IS_FXC_ONLY},
    {"SV_InstanceID", VERTEX_INPUT, VKD3D_SHADER_SV_INSTANCE_ID, 1, 40, IS_INTEGER},
    {"SV_InstanceID", RASTERISED, VKD3D_SHADER_SV_NONE, 4, 40, IS_INDEXED},
    {"SV_StartVertexLocation", VERTEX_INPUT, IR_BUILTIN_START_VERTEX, 1, 68, IS_BUILTIN},
    {"SV_StartInstanceLocation", VERTEX_INPUT, IR_BUILTIN_START_INSTANCE, 1, 68, IS_BUILTIN},

    {"SV_PrimitiveID", GEOMETRY_OUTPUT | PIXEL_INPUT, VKD3D_SHADER_SV_PRIMITIVE_ID, 1, 40, IS_INTEGER | TRAILS},
    {"SV_PrimitiveID", MESH_PRIMITIVE, VKD3D_SHADER_SV_PRIMITIVE_ID, 1, 65, IS_INTEGER},
    {"SV_CullPrimitive", MESH_PRIMITIVE, IR_SV_CULL_PRIMITIVE, 1, 65, IS_INTEGER | HAS_NO_REGISTER},
    {"SV_CullPrimitive", PIXEL_INPUT, 0, 1, 65, IS_IGNORED},
    {"SV_PrimitiveID", HULL_INPUT | PATCH_FUNCTION_INPUT | DOMAIN_INPUT, IR_BUILTIN_PRIMITIVE_ID, 1, 40, IS_BUILTIN},
    {"SV_PrimitiveID", GEOMETRY_INPUT, IR_BUILTIN_PRIMITIVE_ID, 1, 40, IS_BUILTIN | IS_GEOMETRY_PRIMITIVE},
    {"SV_GSInstanceID", GEOMETRY_INPUT, IR_BUILTIN_GEOMETRY_INSTANCE, 1, 50, IS_BUILTIN},
    {"SV_OutputControlPointID", HULL_INPUT, IR_BUILTIN_CONTROL_POINT_ID, 1, 50, IS_BUILTIN},
    {"SV_DomainLocation", DOMAIN_INPUT, IR_BUILTIN_DOMAIN_LOCATION, 3, 50, IS_BUILTIN},
    {"SV_TessFactor", PATCH_OUTPUT | DOMAIN_INPUT, 0, 1, 50, IS_TESS_FACTOR | IS_INDEXED | STARTS_REGISTER},
    {"SV_InsideTessFactor", PATCH_OUTPUT | DOMAIN_INPUT, 1, 1, 50, IS_TESS_FACTOR | IS_INDEXED | STARTS_REGISTER},

    {"SV_IsFrontFace", GEOMETRY_OUTPUT | PIXEL_INPUT, VKD3D_SHADER_SV_IS_FRONT_FACE, 1, 40, IS_INTEGER | IS_GENERATED},
    {"SV_SampleIndex", PIXEL_INPUT, VKD3D_SHADER_SV_SAMPLE_INDEX, 1, 41,
            IS_INTEGER | IS_GENERATED | IS_UNPACKED_IN_DXIL},
    {"SV_Barycentrics", PIXEL_INPUT, IR_SV_BARYCENTRICS, 3, 61, IS_INDEXED | HAS_NO_REGISTER},
    {"SV_Coverage", PIXEL_INPUT, IR_BUILTIN_COVERAGE, 1, 50, IS_BUILTIN},
    {"SV_InnerCoverage", PIXEL_INPUT, IR_BUILTIN_INNER_COVERAGE, 1, 50, IS_BUILTIN},
    {"SV_Target", PIXEL_OUTPUT, VKD3D_SHADER_SV_TARGET, 4, 40, IS_INDEXED},
    {"SV_Depth", PIXEL_OUTPUT, VKD3D_SHADER_SV_DEPTH, 1, 40, HAS_NO_REGISTER},
    {"SV_DepthGreaterEqual", PIXEL_OUTPUT, VKD3D_SHADER_SV_DEPTH_GREATER_EQUAL, 1, 50, HAS_NO_REGISTER},
    {"SV_DepthLessEqual", PIXEL_OUTPUT, VKD3D_SHADER_SV_DEPTH_LESS_EQUAL, 1, 50, HAS_NO_REGISTER},
    {"SV_Coverage", PIXEL_OUTPUT, VKD3D_SHADER_SV_COVERAGE, 1, 41, IS_INTEGER | HAS_NO_REGISTER},
    {"SV_StencilRef", PIXEL_OUTPUT, VKD3D_SHADER_SV_STENCIL_REF, 1, 50, IS_INTEGER | HAS_NO_REGISTER},

    {"SV_DispatchThreadID", GROUPED, IR_BUILTIN_THREAD_ID, 3, 40, IS_BUILTIN},
    {"SV_GroupID", GROUPED, IR_BUILTIN_GROUP_ID, 3, 40, IS_BUILTIN},
    {"SV_GroupThreadID", GROUPED, IR_BUILTIN_THREAD_IN_GROUP, 3, 40, IS_BUILTIN},
    {"SV_GroupIndex", GROUPED, IR_BUILTIN_INDEX_IN_GROUP, 1, 40, IS_BUILTIN},
};
/* clang-format on */

static const struct system_value ordinary_value = {"", 0, VKD3D_SHADER_SV_NONE, 4, 40, IS_INDEXED};

/* Direct3D 9's names, which the backwards compatibility option maps. */
static const struct
{
    const char *old_name, *name;
    enum crossing crossings;
} old_names[] = {
        {"POSITION", "SV_Position", VERTEX_OUTPUT | PIXEL_INPUT},
        {"VPOS", "SV_Position", PIXEL_INPUT},
        {"VFACE", "SV_IsFrontFace", PIXEL_INPUT},
        {"COLOR", "SV_Target", PIXEL_OUTPUT},
        {"DEPTH", "SV_Depth", PIXEL_OUTPUT},
};

const char *semantic_name(const struct lowering *l, enum crossing crossing, const struct hlsl_semantic *semantic)
{
    if (!l->unit->options.map_semantic_names || l->program->stage > IR_STAGE_VERTEX)
        return semantic->name;
    for (size_t i = 0; i < ARRAY_SIZE(old_names); ++i)
    {
        if ((old_names[i].crossings & crossing) && !strcasecmp(semantic->name, old_names[i].old_name)
                && (!semantic->index || crossing == PIXEL_OUTPUT))
            return old_names[i].name;
    }
    return semantic->name;
}

const struct system_value *find_system_value(const struct lowering *l, enum crossing crossing, const char *name)
{
    bool is_dxil = l->dialect->has_dxil_signatures, may_be_ordinary = !is_dxil;

    if (strncasecmp(name, "SV_", 3) != 0)
        return crossing & TAKES_ANY_NAME ? &ordinary_value : NULL;
    for (const struct system_value *row = system_values; row < system_values + ARRAY_SIZE(system_values); ++row)
    {
        /* FXC knows nothing of the later ones. */
        if (strcasecmp(name, row->name) != 0 || (is_dxil && (row->traits & IS_FXC_ONLY))
                || (!is_dxil && row->model >= 60 && (crossing & IGNORES_SYSTEM_NAMES)))
            continue;
        if (row->crossings & crossing)
            return row;
        may_be_ordinary |= !!(row->traits & IS_ORDINARY_ELSEWHERE);
    }
    return may_be_ordinary && (crossing & IGNORES_SYSTEM_NAMES) ? &ordinary_value : NULL;
}

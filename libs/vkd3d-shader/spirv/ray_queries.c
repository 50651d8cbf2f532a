/* Ray queries. Their flags and kinds of hit have the same values as in Direct3D. */
#include "spirv/writer.h"

#define VEC3 IR_VECTOR(IR_F32, 3)

static const struct property
{
    SpvOp op;
    ir_type type;
    bool is_of_hit;
} properties[IR_RAY_PROPERTY_COUNT] = {
        [IR_RAY_FLAGS] = {SpvOpRayQueryGetRayFlagsKHR, IR_I32, false},
        [IR_RAY_HIT_KIND] = {SpvOpRayQueryGetIntersectionTypeKHR, IR_I32, true},
        [IR_RAY_INSTANCE_INDEX] = {SpvOpRayQueryGetIntersectionInstanceIdKHR, IR_I32, true},
        [IR_RAY_INSTANCE_ID] = {SpvOpRayQueryGetIntersectionInstanceCustomIndexKHR, IR_I32, true},
        [IR_RAY_HIT_GROUP_OFFSET] = {SpvOpRayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR, IR_I32,
                true},
        [IR_RAY_GEOMETRY_INDEX] = {SpvOpRayQueryGetIntersectionGeometryIndexKHR, IR_I32, true},
        [IR_RAY_PRIMITIVE_INDEX] = {SpvOpRayQueryGetIntersectionPrimitiveIndexKHR, IR_I32, true},
        [IR_RAY_IS_NOT_OPAQUE] = {SpvOpRayQueryGetIntersectionCandidateAABBOpaqueKHR, IR_BOOL, false},
        [IR_RAY_IS_FRONT_FACE] = {SpvOpRayQueryGetIntersectionFrontFaceKHR, IR_BOOL, true},
        [IR_RAY_MIN_DISTANCE] = {SpvOpRayQueryGetRayTMinKHR, IR_F32, false},
        [IR_RAY_DISTANCE] = {SpvOpRayQueryGetIntersectionTKHR, IR_F32, true},
        [IR_RAY_BARYCENTRICS] = {SpvOpRayQueryGetIntersectionBarycentricsKHR, IR_VECTOR(IR_F32, 2), true},
        [IR_RAY_WORLD_ORIGIN] = {SpvOpRayQueryGetWorldRayOriginKHR, VEC3, false},
        [IR_RAY_WORLD_DIRECTION] = {SpvOpRayQueryGetWorldRayDirectionKHR, VEC3, false},
        [IR_RAY_OBJECT_ORIGIN] = {SpvOpRayQueryGetIntersectionObjectRayOriginKHR, VEC3, true},
        [IR_RAY_OBJECT_DIRECTION] = {SpvOpRayQueryGetIntersectionObjectRayDirectionKHR, VEC3, true},
        [IR_RAY_OBJECT_TO_WORLD] = {SpvOpRayQueryGetIntersectionObjectToWorldKHR, VEC3, true},
        [IR_RAY_WORLD_TO_OBJECT] = {SpvOpRayQueryGetIntersectionWorldToObjectKHR, VEC3, true},
};

static spirv_id query_variable(struct spirv_writer *w, uint32_t index)
{
    struct spirv_module *m = w->m;

    if (!w->variables[index])
    {
        spirv_need(w, SPIRV_HAS_FEATURE(w->target, RAY_QUERY), "a ray query", "rayQuery");
        spirv_require(m, SpvCapabilityRayQueryKHR, "SPV_KHR_ray_query");
        spirv_require(m, SpvCapabilityRayTraversalPrimitiveCullingKHR, NULL);
        w->variables[index] =
                spirv_variable(m, SpvStorageClassPrivate, spirv_declare(m, SpvOpTypeRayQueryKHR, 0, NULL, 0), 0);
    }
    return w->variables[index];
}

static spirv_id load_scene(struct spirv_writer *w, ir_ref descriptor)
{
    const struct ir_binding *binding = spirv_binding(w, descriptor, false);
    spirv_id halves[2];

    if (binding->kind != IR_BINDING_ADDRESS)
        return spirv_load_descriptor(w, descriptor);
    halves[0] = spirv_load_push_constant(w, binding->word);
    halves[1] = spirv_load_push_constant(w, binding->word + 1);
    return SPIRV_OP(w->m, SpvOpConvertUToAccelerationStructureKHR,
            spirv_declare(w->m, SpvOpTypeAccelerationStructureKHR, 0, NULL, 0),
            spirv_construct(w->m, IR_VECTOR(IR_I32, 2), halves));
}

static void trace(struct spirv_writer *w, const struct ir_instr *instr, spirv_id query)
{
    const ir_ref *operands = ir_operands(w->code, instr);
    uint32_t words[8] = {query, load_scene(w, operands[0])};

    for (unsigned int i = 1; i < instr->count; ++i)
        words[i + 1] = spirv_value(w, operands[i]);
    spirv_emit(w->m, SPIRV_CODE, SpvOpRayQueryInitializeKHR, words, ARRAY_SIZE(words));
}

static spirv_id get_property(struct spirv_writer *w, const struct ir_instr *instr, spirv_id query)
{
    uint32_t name = instr->imm & ~IR_RAY_COMMITTED;
    bool is_matrix = name >= IR_RAY_OBJECT_TO_WORLD;
    uint32_t column = is_matrix ? (name - IR_RAY_OBJECT_TO_WORLD) % 4 : 0;
    const struct property *property = &properties[name - column];
    struct spirv_module *m = w->m;
    const uint32_t words[] = {query, spirv_u32(m, (instr->imm & IR_RAY_COMMITTED) != 0)};
    spirv_id type = spirv_type(m, property->type), value;

    if (!ir_same_type(instr->type, property->type))
        shader_invalid(m->context, "a ray query's property has the wrong type");
    value = spirv_op(m, property->op, is_matrix ? SPIRV_TYPE(m, SpvOpTypeMatrix, type, 4) : type, words,
            1 + property->is_of_hit);
    if (is_matrix)
        return SPIRV_OP(m, SpvOpCompositeExtract, type, value, column);
    return name == IR_RAY_IS_NOT_OPAQUE ? SPIRV_OP(m, SpvOpLogicalNot, type, value) : value;
}

spirv_id spirv_write_ray_query(struct spirv_writer *w, const struct ir_instr *instr)
{
    spirv_id query = query_variable(w, instr->index);

    if (instr->op == IR_OP_RAY_GET)
        return get_property(w, instr, query);
    if (instr->op == IR_OP_RAY_PROCEED)
        return SPIRV_OP(w->m, SpvOpRayQueryProceedKHR, spirv_type(w->m, IR_BOOL), query);

    if (instr->op == IR_OP_RAY_TRACE)
        trace(w, instr, query);
    else if (instr->op == IR_OP_RAY_ABORT)
        SPIRV_DO(w->m, SpvOpRayQueryTerminateKHR, query);
    else if (instr->src[0])
        SPIRV_DO(w->m, SpvOpRayQueryGenerateIntersectionKHR, query, spirv_value(w, instr->src[0]));
    else
        SPIRV_DO(w->m, SpvOpRayQueryConfirmIntersectionKHR, query);
    return 0;
}

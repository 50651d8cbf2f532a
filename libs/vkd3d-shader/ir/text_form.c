#include "ir/text_form.h"

/* clang-format off */
#define FIELD(type, member, words) {#member, offsetof(struct type, member), words}

const struct ir_field ir_program_fields[] = {
    FIELD(ir_program, stage, "pixel vertex geometry hull domain compute mesh amplification"),
    FIELD(ir_program, major, NULL),
    FIELD(ir_program, minor, NULL),
    FIELD(ir_program, flags, NULL),
    FIELD(ir_program, denormal_modes[0], "any preserve flush"),
    FIELD(ir_program, denormal_modes[1], "any preserve flush"),
    FIELD(ir_program, denormal_modes[2], "any preserve flush"),
    FIELD(ir_program, group_size[0], NULL),
    FIELD(ir_program, group_size[1], NULL),
    FIELD(ir_program, group_size[2], NULL),
    FIELD(ir_program, input_vertex_count, NULL),
    FIELD(ir_program, output_vertex_count, NULL),
    FIELD(ir_program, domain, "none isoline triangle quad"),
    FIELD(ir_program, partitioning, "none integer pow2 fractional_odd fractional_even"),
    FIELD(ir_program, tessellator_output, "none point line triangle_cw triangle_ccw"),
    FIELD(ir_program, max_tessellation_factor, NULL),
    FIELD(ir_program, input_primitive, "none point line triangle"),
    FIELD(ir_program, output_topologies[0], NULL),
    FIELD(ir_program, output_topologies[1], NULL),
    FIELD(ir_program, output_topologies[2], NULL),
    FIELD(ir_program, output_topologies[3], NULL),
    FIELD(ir_program, instance_count, NULL),
    FIELD(ir_program, wave_size, NULL),
    FIELD(ir_program, max_wave_size, NULL),
    FIELD(ir_program, preferred_wave_size, NULL),
    FIELD(ir_program, output_primitive_count, NULL),
    FIELD(ir_program, payload_size, NULL),
    FIELD(ir_program, output_primitive, "none point line triangle"),
    {0},
};

const struct ir_field ir_element_fields[] = {
    FIELD(ir_element, semantic_index, NULL),
    FIELD(ir_element, stream, NULL),
    FIELD(ir_element, system_value, "none position clip_distance cull_distance layer viewport vertex_id primitive_id "
            "instance_id front_face sample_index quad_edge quad_inside triangle_edge triangle_inside line_detail "
            "line_density"),
    FIELD(ir_element, component_type, "void uint int float bool double uint64 int64 float16 uint16 int16"),
    FIELD(ir_element, register_index, NULL),
    FIELD(ir_element, mask, NULL),
    FIELD(ir_element, used_mask, NULL),
    FIELD(ir_element, minimum_precision, NULL),
    FIELD(ir_element, interpolation, "none constant linear centroid noperspective noperspective_centroid sample "
            "noperspective_sample"),
    FIELD(ir_element, row, NULL),
    {0},
};

const struct ir_field ir_resource_fields[] = {
    FIELD(ir_resource, kind, "srv uav cbv sampler"),
    FIELD(ir_resource, space, NULL),
    FIELD(ir_resource, first_register, NULL),
    FIELD(ir_resource, count, NULL),
    FIELD(ir_resource, dimension, "none buffer 1d 2d 2dms 3d cube 1darray 2darray 2dmsarray cubearray"),
    FIELD(ir_resource, layout, "typed raw structured"),
    FIELD(ir_resource, data_type, "none unorm snorm int uint float mixed double"),
    FIELD(ir_resource, stride, NULL),
    FIELD(ir_resource, size, NULL),
    FIELD(ir_resource, sample_count, NULL),
    FIELD(ir_resource, component_type, NULL),
    FIELD(ir_resource, flags, NULL),
    {0},
};

const struct ir_field ir_variable_fields[] = {
    FIELD(ir_variable, storage, "private constant shared payload ray_query"),
    FIELD(ir_variable, length, NULL),
    FIELD(ir_variable, stride, NULL),
    {0},
};
/* clang-format on */

const char *const ir_scalar_names[] = {"void", "bool", "i32", "i64", "f32", "f64", "i16", "f16", "handle"};
const char *const ir_precision_names[] = {"", "_min16", "_min16s", "_min10"};
const char *const ir_flag_names[] = {"precise", "non_uniform", "with_status", "flatten", "keep_branch", "patch"};

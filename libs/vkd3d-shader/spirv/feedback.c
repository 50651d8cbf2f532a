/* Stream output. An output that is captured whole, once, is decorated where it is; anything else is captured from a
 * copy at a spare location. */
#include "spirv/writer.h"

#define BUFFER_COUNT 4

static spirv_id captured_variable(struct spirv_writer *w, const struct vkd3d_shader_transform_feedback_element *entry)
{
    const struct ir_signature *outputs = &w->program->outputs;
    const struct ir_element *element =
            ir_find_element(outputs, entry->semantic_name, entry->semantic_index, entry->stream_index);
    struct spirv_capture *capture;
    struct spirv_slot *slot;

    if (!element)
        shader_bad_argument(w->program->context,
                "stream output names %s%u in stream %u, which the shader does not output", entry->semantic_name,
                entry->semantic_index, entry->stream_index);
    if (entry->component_index + entry->component_count > ir_width(ir_element_type(element)))
        shader_bad_argument(w->program->context, "stream output takes more components than %s%u has",
                entry->semantic_name, entry->semantic_index);

    slot = spirv_slot(w, outputs, element - outputs->elements.items);
    if (slot->variable && !slot->is_captured && !slot->is_array && entry->component_count == ir_width(slot->type))
    {
        slot->is_captured = true;
        return slot->variable;
    }

    capture = ARENA_NEW(w->m->arena, struct spirv_capture);
    capture->type = ir_with_width(ir_element_type(element), entry->component_count);
    capture->first = entry->component_index;
    capture->variable = spirv_variable(w->m, SpvStorageClassOutput, spirv_type(w->m, capture->type), 0);
    capture->next = slot->captures;
    slot->captures = capture;
    SPIRV_DECORATE(w->m, capture->variable, SpvDecorationLocation, w->next_free_location++);
    spirv_decorate_stream(w, capture->variable, entry->stream_index);
    return capture->variable;
}

void spirv_declare_feedback(struct spirv_writer *w)
{
    const struct vkd3d_shader_transform_feedback_info *info = w->target->feedback;
    uint32_t strides[BUFFER_COUNT] = {0}, offsets[BUFFER_COUNT] = {0};
    struct spirv_module *m = w->m;

    if (!info->element_count)
        return;

    for (unsigned int i = 0; i < info->element_count; ++i)
    {
        if (info->elements[i].output_slot >= BUFFER_COUNT)
            shader_bad_argument(
                    m->context, "stream output has slots 0 to 3, and not %u", info->elements[i].output_slot);
        strides[info->elements[i].output_slot] += 4 * info->elements[i].component_count;
    }
    for (unsigned int i = 0; i < MIN(info->buffer_stride_count, BUFFER_COUNT); ++i)
        strides[i] = info->buffer_strides[i];

    spirv_require(m, SpvCapabilityTransformFeedback, NULL);
    SPIRV_MODE(w, SpvExecutionModeXfb);
    for (unsigned int i = 0; i < info->element_count; ++i)
    {
        const struct vkd3d_shader_transform_feedback_element *entry = &info->elements[i];

        /* An entry without a name is a gap. */
        if (entry->semantic_name && entry->component_count)
        {
            spirv_id variable = captured_variable(w, entry);

            SPIRV_DECORATE(m, variable, SpvDecorationXfbBuffer, entry->output_slot);
            SPIRV_DECORATE(m, variable, SpvDecorationXfbStride, strides[entry->output_slot]);
            SPIRV_DECORATE(m, variable, SpvDecorationOffset, offsets[entry->output_slot]);
        }
        offsets[entry->output_slot] += 4 * entry->component_count;
    }
}

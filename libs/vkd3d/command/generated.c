/* Has the driver generate indirect commands. Vulkan's tokens have the layouts of Direct3D's arguments, and the root
 * block is the push constants, so the program's buffer is read as it is. */

#include "command/draw.h"
#include "command/kernel.h"
#include "memory/allocator.h"

#define PREPROCESS_CHUNK_SIZE (4u << 20)
#define TOKEN(name) VK_INDIRECT_COMMANDS_TOKEN_TYPE_##name##_EXT

static const struct
{
    VkIndirectCommandsTokenTypeEXT token;
    VkShaderStageFlags stages;
} actions[] = {
        [ARGUMENT(DRAW)] = {TOKEN(DRAW), VK_SHADER_STAGE_ALL_GRAPHICS},
        [ARGUMENT(DRAW_INDEXED)] = {TOKEN(DRAW_INDEXED), VK_SHADER_STAGE_ALL_GRAPHICS},
        [ARGUMENT(DISPATCH)] = {TOKEN(DISPATCH), VK_SHADER_STAGE_COMPUTE_BIT},
        [ARGUMENT(DISPATCH_MESH)] = {TOKEN(DRAW_MESH_TASKS),
                VK_SHADER_STAGE_TASK_BIT_EXT | VK_SHADER_STAGE_MESH_BIT_EXT | VK_SHADER_STAGE_FRAGMENT_BIT},
};

/* Vulkan's layout of a signature names a pipeline layout, which only the call knows. */
struct generated_layout
{
    struct generated_layout *next;
    const struct binding_layout *binding_layout;
    VkIndirectCommandsLayoutEXT vk_layout;
};

union token_data
{
    VkIndirectCommandsPushConstantTokenEXT constants;
    VkIndirectCommandsVertexBufferTokenEXT vertex_buffer;
    VkIndirectCommandsIndexBufferTokenEXT index_buffer;
};

static VkIndirectCommandsLayoutTokenEXT describe_token(
        const struct state_argument *argument, VkShaderStageFlags push_stages, union token_data *data)
{
    VkIndirectCommandsLayoutTokenEXT token = {
            .sType = VK_STRUCTURE_TYPE_INDIRECT_COMMANDS_LAYOUT_TOKEN_EXT, .offset = argument->offset};

    if (argument->type == ARGUMENT(VERTEX_BUFFER_VIEW))
    {
        data->vertex_buffer.vertexBindingUnit = argument->first;
        token.type = TOKEN(VERTEX_BUFFER);
        token.data.pVertexBuffer = &data->vertex_buffer;
    }
    else if (argument->type == ARGUMENT(INDEX_BUFFER_VIEW))
    {
        data->index_buffer.mode = VK_INDIRECT_COMMANDS_INPUT_MODE_DXGI_INDEX_BUFFER_EXT;
        token.type = TOKEN(INDEX_BUFFER);
        token.data.pIndexBuffer = &data->index_buffer;
    }
    else
    {
        data->constants.updateRange = (VkPushConstantRange){
                push_stages, argument->first * sizeof(uint32_t), argument->word_count * sizeof(uint32_t)};
        token.type = argument->type == ARGUMENT(INCREMENTING_CONSTANT) ? TOKEN(SEQUENCE_INDEX) : TOKEN(PUSH_CONSTANT);
        token.data.pPushConstant = &data->constants;
    }
    return token;
}

static HRESULT create_layout(const struct command_signature *signature, const struct binding_layout *binding_layout,
        VkIndirectCommandsLayoutEXT *out)
{
    VkIndirectCommandsLayoutTokenEXT tokens[STATE_ARGUMENT_LIMIT + 1];
    union token_data data[STATE_ARGUMENT_LIMIT];
    const VkIndirectCommandsLayoutCreateInfoEXT info = {
            .sType = VK_STRUCTURE_TYPE_INDIRECT_COMMANDS_LAYOUT_CREATE_INFO_EXT,
            .shaderStages = actions[signature->action].stages,
            .indirectStride = signature->stride,
            .pipelineLayout = binding_layout->vk_layout,
            .tokenCount = signature->state_count + 1,
            .pTokens = tokens,
    };

    for (uint32_t i = 0; i < signature->state_count; ++i)
        tokens[i] = describe_token(&signature->states[i], binding_layout->push_stages, &data[i]);
    tokens[signature->state_count] = (VkIndirectCommandsLayoutTokenEXT){
            .sType = VK_STRUCTURE_TYPE_INDIRECT_COMMANDS_LAYOUT_TOKEN_EXT,
            .type = actions[signature->action].token,
            .offset = signature->action_offset,
    };
    return DEVICE_CALL(signature->object.device, CreateIndirectCommandsLayoutEXT, &info, NULL, out);
}

/* Two threads may each add the same layout, which does no harm. */
static HRESULT get_layout(struct command_signature *signature, const struct binding_layout *binding_layout,
        VkIndirectCommandsLayoutEXT *vk_layout)
{
    struct generated_layout *layout = signature->layouts;
    HRESULT hr;

    while (layout && layout->binding_layout != binding_layout)
        layout = layout->next;
    if (layout)
    {
        *vk_layout = layout->vk_layout;
        return S_OK;
    }

    if (!(layout = malloc(sizeof(*layout))))
        return E_OUTOFMEMORY;
    if (FAILED(hr = create_layout(signature, binding_layout, vk_layout)))
    {
        free(layout);
        return hr;
    }
    *layout = (struct generated_layout){signature->layouts, binding_layout, *vk_layout};
    while (!atomic_compare_exchange_weak(&signature->layouts, &layout->next, layout))
        ;
    return S_OK;
}

void generated_layouts_free(struct command_signature *signature)
{
    const struct device *device = signature->object.device;

    for (struct generated_layout *layout = signature->layouts, *next; layout; layout = next)
    {
        next = layout->next;
        device->vk.DestroyIndirectCommandsLayoutEXT(device->vk_device, layout->vk_layout, NULL);
        free(layout);
    }
}

static HRESULT take_preprocess_memory(
        struct command_allocator *allocator, const VkMemoryRequirements *needed, VkDeviceAddress *address)
{
    struct preprocess_memory *memory = &allocator->preprocess;
    VkDeviceSize start = align_up(memory->used, needed->alignment);
    HRESULT hr;

    while (memory->current_chunk < memory->chunks.count
            && start + needed->size > memory->chunks.items[memory->current_chunk].size)
    {
        ++memory->current_chunk;
        memory->used = start = 0;
    }

    if (memory->current_chunk == memory->chunks.count)
    {
        const struct memory_request request = {
                .size = MAX(needed->size, PREPROCESS_CHUNK_SIZE),
                .types = needed->memoryTypeBits,
                .extra_usage = VK_BUFFER_USAGE_2_PREPROCESS_BUFFER_BIT_EXT,
        };

        if (!HEAP_VECTOR_RESERVE(&memory->chunks, memory->chunks.count + 1))
            return E_OUTOFMEMORY;
        if (FAILED(hr = memory_allocate(
                           allocator->object.device, &request, &memory->chunks.items[memory->chunks.count])))
            return hr;
        ++memory->chunks.count;
    }

    memory->used = start + needed->size;
    *address = memory->chunks.items[memory->current_chunk].address + start;
    return S_OK;
}

void preprocess_memory_free(struct device *device, struct preprocess_memory *memory)
{
    for (uint32_t i = 0; i < memory->chunks.count; ++i)
        memory_free(device, &memory->chunks.items[i]);
    HEAP_VECTOR_FREE(&memory->chunks);
}

/* Returns what the device lacks for this call, or NULL. */
static const char *find_lack(const struct command_list *list, const struct indirect_call *call)
{
    const struct capabilities *caps = &list->object.device->caps;
    const VkPhysicalDeviceDeviceGeneratedCommandsPropertiesEXT *limits = &caps->generated_commands_properties;
    const struct command_signature *signature = call->signature;
    const struct pipeline_state *pipeline = list->pipeline;

    if (!caps->generated_commands.deviceGeneratedCommands)
        return "VK_EXT_device_generated_commands";
    if (signature->root_words & pipeline->layout->bound_words)
        return "the bindless model";
    if (actions[signature->action].stages & ~limits->supportedIndirectCommandsShaderStages)
        return "generated commands for these shader stages";
    if (signature->sets_index_buffer
            && !(limits->supportedIndirectCommandsInputModes & VK_INDIRECT_COMMANDS_INPUT_MODE_DXGI_INDEX_BUFFER_EXT))
        return "generated commands with DXGI's index formats";
    if (pipeline->stream_output_mask && !limits->deviceGeneratedCommandsTransformFeedback)
        return "generated commands with transform feedback";
    if (signature->state_count >= limits->maxIndirectCommandsTokenCount
            || signature->action_offset > limits->maxIndirectCommandsTokenOffset
            || signature->stride > limits->maxIndirectCommandsIndirectStride
            || call->max_count > limits->maxIndirectSequenceCount)
        return "higher limits on the arguments, stride or count of generated commands";
    return NULL;
}

/* Direct3D leaves what a signature changes zero or unbound, and Vulkan leaves it undefined. */
static void clear_changed_state(struct command_list *list, const struct command_signature *signature)
{
    struct root_arguments *arguments = &list->binding.arguments[list->pipeline->bind_point];
    static const uint32_t zeroes[D3D12_MAX_ROOT_COST];

    for (const struct state_argument *state = signature->states; state < signature->states + signature->state_count;
            ++state)
    {
        if (state->type == ARGUMENT(VERTEX_BUFFER_VIEW))
            command_list_set_vertex_buffers(list, state->first, 1, NULL);
        else if (state->type == ARGUMENT(INDEX_BUFFER_VIEW))
            command_list_set_index_buffer(list, NULL);
        else
            root_arguments_store(arguments, state->first, state->word_count, zeroes);
    }
}

static bool apply_predicate(struct command_list *list, uint32_t max_count, struct buffer_slice *count)
{
    struct kernel_call call = {
            .shader = META_KERNEL_LIMIT_COUNT,
            .source = count->vk_buffer ? *count : list->predication.predicate,
            .condition = list->predication.predicate,
            .count = 1,
            .parameters = {count->vk_buffer ? 0 : max_count},
    };

    if (!command_list_get_scratch(list, sizeof(uint32_t), &call.destination))
        return false;
    *count = call.destination;
    return kernel_run(list, &call);
}

static bool prepare(struct command_list *list, const struct command_signature *signature)
{
    if (signature->action == ARGUMENT(DISPATCH))
        return command_list_prepare_dispatch(list);
    return command_list_prepare_draw(
            list, signature->sets_index_buffer ? DRAW_VERTICES : draw_kind_of_action(signature->action));
}

static VkDeviceAddress address_of(const struct command_list *list, struct buffer_slice slice)
{
    return slice.vk_buffer ? memory_buffer_address(list->object.device, slice.vk_buffer) + slice.offset : 0;
}

static void record(struct command_list *list, const struct indirect_call *call, struct buffer_slice arguments,
        struct buffer_slice count)
{
    VkMemoryRequirements2 requirements = {.sType = VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2};
    const VkGeneratedCommandsPipelineInfoEXT pipeline = {VK_STRUCTURE_TYPE_GENERATED_COMMANDS_PIPELINE_INFO_EXT, NULL,
            list->vk_pipelines[list->pipeline->bind_point]};
    VkGeneratedCommandsInfoEXT info = {
            .sType = VK_STRUCTURE_TYPE_GENERATED_COMMANDS_INFO_EXT,
            .pNext = &pipeline,
            .shaderStages = actions[call->signature->action].stages,
            .indirectAddress = address_of(list, arguments),
            .indirectAddressSize = arguments.size,
            .maxSequenceCount = call->max_count,
            .sequenceCountAddress = address_of(list, count),
    };

    if (!command_list_check(list, get_layout(call->signature, list->pipeline->layout, &info.indirectCommandsLayout)))
        return;
    list->vk->GetGeneratedCommandsMemoryRequirementsEXT(list->object.device->vk_device,
            &(VkGeneratedCommandsMemoryRequirementsInfoEXT){
                    .sType = VK_STRUCTURE_TYPE_GENERATED_COMMANDS_MEMORY_REQUIREMENTS_INFO_EXT,
                    .pNext = &pipeline,
                    .indirectCommandsLayout = info.indirectCommandsLayout,
                    .maxSequenceCount = call->max_count,
            },
            &requirements);

    info.preprocessSize = requirements.memoryRequirements.size;
    if (!info.preprocessSize
            || command_list_check(list,
                    take_preprocess_memory(list->allocator, &requirements.memoryRequirements, &info.preprocessAddress)))
        list->vk->CmdExecuteGeneratedCommandsEXT(list->vk_buffer, VK_FALSE, &info);
}

static void execute(struct command_list *list, const struct indirect_call *call, struct buffer_slice arguments,
        struct buffer_slice count)
{
    const char *lack = find_lack(list, call);

    if (lack)
    {
        LIST_FAIL(list, E_NOTIMPL, "Indirect commands that change root arguments or buffers need %s.", lack);
        return;
    }
    if (command_list_is_predicated(list) && !apply_predicate(list, call->max_count, &count))
        return;

    /* Without an index buffer, strips are cut as the pipeline state says, whichever type the commands bind. */
    if (call->signature->sets_index_buffer)
        command_list_set_index_buffer(list, NULL);
    if (prepare(list, call->signature))
        record(list, call, arguments, count);
    clear_changed_state(list, call->signature);
}

void generated_execute(struct command_list *list, const struct indirect_call *call, struct buffer_slice arguments,
        struct buffer_slice count)
{
    bool is_dispatch = call->signature->action == ARGUMENT(DISPATCH);
    struct pipeline_state *pipeline = list->pipeline, *twin;
    HRESULT hr;

    if (!command_list_has_pipeline(
                list, is_dispatch ? VK_PIPELINE_BIND_POINT_COMPUTE : VK_PIPELINE_BIND_POINT_GRAPHICS))
        return;
    if (!(call->signature->root_words & pipeline->layout->bound_words))
    {
        execute(list, call, arguments, count);
    }
    else if (SUCCEEDED(hr = pipeline_state_by_address(pipeline, &twin)))
    {
        /* The validation layer takes a pushed descriptor to unbind the descriptor buffers. */
        binding_state_invalidate(&list->binding);
        command_list_substitute_pipeline(list, twin);
        execute(list, call, arguments, count);
        command_list_substitute_pipeline(list, pipeline);
    }
    else
    {
        LIST_FAIL(list, hr, "The pipeline state failed to compile for indirect commands that change a root CBV.");
    }
}

/* Each operation that a pixel shader has, at each overload and on each kind of resource, from DXIL to SPIR-V. Our own
 * HLSL compiler writes only some of these, so this is also where the fuzzer gets its seeds for the others. */

#include "shader/dxil/reading.h"
#include "shader/spirv/validate.h"
#include "vkd3d_shader_ext.h"

#define ARGUMENT_LIMIT 24
#define STRIDE 32
#define CONSTANT_BUFFER_SIZE 64

/* Which integers are constant differs from one operation to the next, so each gets all of these. */
enum integers
{
    INTEGERS_ZERO,
    INTEGERS_ONE,
    INTEGERS_VARYING,
    INTEGERS_COUNT,
};

struct call
{
    enum dxil_operation operation;
    dxil_type_ref overload;
    bool has_16_bit_types;
    enum dxil_resource_kind kind;
    bool is_uav;
    enum integers integers;
    unsigned int translated_count;
};

static dxil_value_ref varying(struct dxil_builder *b, dxil_type_ref type, unsigned int column)
{
    dxil_value_ref word = program_input(b, column);

    if (dxil_is_float_type(type))
        return dxil_cast(b, BITCODE_UNSIGNED_TO_FLOAT, word, type);
    if (type == DXIL_I32)
        return word;
    return dxil_cast(b, type == DXIL_I64 ? BITCODE_ZERO_EXTEND : BITCODE_TRUNCATE, word, type);
}

static dxil_value_ref handle_from_heap(struct dxil_builder *b, uint32_t kind_and_flags, uint32_t detail)
{
    dxil_value_ref is_sampler = dxil_i1(b, (kind_and_flags & 0xff) == DXIL_KIND_SAMPLER);
    dxil_value_ref handle = DXIL_OPERATE(b, DXIL_OP_HANDLE_FROM_HEAP, 0, dxil_i32(b, 0), is_sampler, dxil_i1(b, false));

    return DXIL_OPERATE(b, DXIL_OP_ANNOTATE_HANDLE, 0, handle,
            dxil_aggregate(
                    b, dxil_type_of_letter(b, 'A', 0), DXIL_LIST(dxil_i32(b, kind_and_flags), dxil_i32(b, detail))));
}

static dxil_value_ref resource(struct dxil_builder *b, const struct call *call)
{
    uint32_t detail = dxil_is_float_type(call->overload) ? DXIL_COMPONENT_F32 : DXIL_COMPONENT_U32;

    if (call->kind == DXIL_KIND_STRUCTURED_BUFFER)
        detail = STRIDE;
    else if (call->kind == DXIL_KIND_CONSTANT_BUFFER)
        detail = CONSTANT_BUFFER_SIZE;
    return handle_from_heap(b, call->kind | (call->is_uav ? DXIL_ANNOTATION_UAV : 0), detail);
}

static bool is_query(enum dxil_operation operation)
{
    return strstr(dxil_operation_info(operation)->class_name, "rayQuery_");
}

static dxil_value_ref argument(struct dxil_builder *b, const struct call *call, const char *letters, unsigned int index)
{
    const char *class_name = dxil_operation_info(call->operation)->class_name;
    char letter = letters[index];

    if (!index && is_query(call->operation))
        return DXIL_OPERATE(b, DXIL_OP_QUERY_ALLOCATE, 0, dxil_i32(b, 0));
    if (letter == 'H' && index && letters[index - 1] == 'H')
        return handle_from_heap(
                b, DXIL_KIND_SAMPLER | (strstr(class_name, "Cmp") ? DXIL_ANNOTATION_COMPARISON_OR_COUNTER : 0), 0);
    if (letter == 'H')
        return resource(b, call);
    if (letter == 'c' || (strchr("ib", letter) && call->integers != INTEGERS_VARYING))
        return dxil_number(b, dxil_type_of_letter(b, letter, 0), call->integers != INTEGERS_ZERO);
    return varying(b, dxil_type_of_letter(b, letter, call->overload), index % 4);
}

static struct vkd3d_shader_code build_call(struct shader_context *context, const struct call *call)
{
    const char *letters = dxil_operation_info(call->operation)->signature + 2;
    dxil_value_ref arguments[ARGUMENT_LIMIT], result;
    struct test_program program;
    struct dxil_builder *b = program_begin(&program, context);
    dxil_type_ref type;

    program.minor = 8;
    if ((b->has_native_16_bits = call->has_16_bit_types))
        program.properties = DXIL_NODE(b, dxil_i32_node(b, DXIL_PROPERTY_FLAGS),
                dxil_value_node(b, dxil_number(b, DXIL_I64, DXIL_FLAG_NATIVE_16_BIT)));
    for (unsigned int i = 0; letters[i]; ++i)
        arguments[i] = argument(b, call, letters, i);
    result = dxil_operate(b, call->operation, call->overload, arguments, strlen(letters));

    type = dxil_type_of(b, result);
    for (unsigned int i = 0; type >= DXIL_FIRST_DERIVED_TYPE && i < 2; ++i)
        program_output(b, i, program_word_of(b, dxil_extract(b, result, i)));
    if (type < DXIL_VOID)
        program_output(b, 0, program_word_of(b, result));
    dxil_return(b);
    return program_finish(&program);
}

static void translate(struct shader_context *context, void *argument)
{
    static const enum vkd3d_shader_spirv_extension extensions[] = {
            VKD3D_SHADER_SPIRV_EXTENSION_EXT_DEMOTE_TO_HELPER_INVOCATION,
            VKD3D_SHADER_SPIRV_EXTENSION_EXT_DESCRIPTOR_INDEXING,
    };
    static const struct vkd3d_shader_spirv_target_info target = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_SPIRV_TARGET_INFO,
            .environment = VKD3D_SHADER_SPIRV_ENVIRONMENT_VULKAN_1_1,
            .extensions = extensions,
            .extension_count = ARRAY_SIZE(extensions),
    };
    static const struct vkd3d_shader_compile_option features = {VKD3D_SHADER_COMPILE_OPTION_FEATURE,
            VKD3D_SHADER_COMPILE_OPTION_FEATURE_INT64 | VKD3D_SHADER_COMPILE_OPTION_FEATURE_FLOAT64
                    | VKD3D_SHADER_COMPILE_OPTION_FEATURE_WAVE_OPS};
    struct call *call = argument;
    const struct vkd3d_shader_compile_info info = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO,
            .next = &target,
            .source = build_call(context, call),
            .source_type = VKD3D_SHADER_SOURCE_DXBC_DXIL,
            .target_type = VKD3D_SHADER_TARGET_SPIRV_BINARY,
            .options = &features,
            .option_count = 1,
            .log_level = VKD3D_SHADER_LOG_ERROR,
    };
    struct vkd3d_shader_code spirv;
    char *messages;
    int result = vkd3d_shader_compile(&info, &spirv, &messages);

    CHECK(result == VKD3D_OK ? check_spirv(&spirv, target.environment) : !!messages,
            "for %s at type %u, on kind %u%s with integers %u", dxil_operation_info(call->operation)->name,
            call->overload, call->kind, call->is_uav ? " as a UAV" : "", call->integers);
    call->translated_count += result == VKD3D_OK;
    vkd3d_shader_free_messages(messages);
    vkd3d_shader_free_shader_code(&spirv);
}

/* Returns how many of its uses were translated. */
static unsigned int try_each_use(struct call call)
{
    bool takes_resource = strchr(dxil_operation_info(call.operation)->signature, 'H');
    enum dxil_resource_kind last = takes_resource ? DXIL_KIND_ACCELERATION_STRUCTURE : DXIL_KIND_TEXTURE_1D;

    for (call.kind = DXIL_KIND_TEXTURE_1D; call.kind <= last; ++call.kind)
    {
        for (unsigned int i = 0; i < (1u + takes_resource) * INTEGERS_COUNT; ++i)
        {
            call.integers = i % INTEGERS_COUNT;
            call.is_uav = i / INTEGERS_COUNT;
            check_run(translate, &call, VKD3D_OK, NULL);
        }
    }
    return call.translated_count;
}

/* The table allows these types, but HLSL has no way to ask for them. */
static bool is_never_written(enum dxil_operation operation, dxil_type_ref overload)
{
    if (operation == DXIL_OP_MSAD || operation == DXIL_OP_IBFE || operation == DXIL_OP_UBFE)
        return overload == DXIL_I64;
    if (operation == DXIL_OP_GATHER_COMPARE)
        return !dxil_is_float_type(overload);
    return operation == DXIL_OP_WAVE_REDUCE && overload == DXIL_I1;
}

static void check_operation(enum dxil_operation operation, dxil_type_ref overload)
{
    const struct dxil_operation_info *info = dxil_operation_info(operation);
    bool is_built = operation != DXIL_OP_CYCLE_COUNTER && !strstr(info->class_name, "Feedback");

    for (unsigned int native = 0; native <= (overload == DXIL_I16 || overload == DXIL_F16); ++native)
    {
        unsigned int count = try_each_use((struct call){operation, overload, .has_16_bit_types = native});

        CHECK_EQ(count > 0, is_built && !is_never_written(operation, overload), "for %s at type %u", info->name,
                overload);
    }
}

/* Left out are those that make a handle, and those that name an element, whose type is the signature's. */
TEST(each_operation_gives_valid_spirv_or_a_message)
{
    for (enum dxil_operation operation = 0; operation < DXIL_OPERATION_COUNT; ++operation)
    {
        const struct dxil_operation_info *info = dxil_operation_info(operation);

        if (!info || !(info->stages & DXIL_STAGES_PIXEL) || info->signature[0] == 'H'
                || (strstr(info->signature, ":iic") && !is_query(operation)))
            continue;
        for (dxil_type_ref type = 0; type < DXIL_VOID; ++type)
        {
            if (type ? dxil_has_overload(operation, type) : !*info->overloads)
                check_operation(operation, type);
        }
    }
}

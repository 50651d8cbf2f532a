/* Constant buffers, raw and structured buffers, and counters, however they are bound. Raw and structured buffers are
 * reached a component at a time, since Direct3D checks bounds for each, unless a vector lies within one element. */
#include "spirv/writer.h"

#define COUNTED_TEXEL_LIMIT (1u << 27)
#define ROW_TYPE IR_VECTOR(IR_F32, 4)

/* The members of struct vkd3d_shader_ext_buffer_record, as a vector. */
enum record_word
{
    RECORD_COUNTER_LOW,
    RECORD_COUNTER_HIGH,
    RECORD_OFFSET,
    RECORD_SIZE,
};

#define RECORD_TYPE IR_VECTOR(IR_I32, 4)

static spirv_id records_variable(struct spirv_writer *w)
{
    const struct vkd3d_shader_ext_binding_info *heaps = w->target->layout.heaps;
    struct spirv_module *m = w->m;

    if (!w->buffer_records)
    {
        spirv_id block = spirv_storage_block(m, RECORD_TYPE);

        SPIRV_DECORATE_MEMBER(m, block, 0, SpvDecorationNonWritable);
        w->buffer_records = spirv_variable(m, spirv_storage_class(m, SPIRV_STORAGE_BUFFER), block, 0);
        spirv_name(m, w->buffer_records, "buffer_records");
        spirv_decorate_binding(w, w->buffer_records, heaps->record_set, heaps->record_binding);
    }
    return w->buffer_records;
}

spirv_id spirv_last_record_index(struct spirv_writer *w)
{
    spirv_id count = SPIRV_OP(w->m, SpvOpArrayLength, spirv_type(w->m, IR_I32), records_variable(w), 0);

    return spirv_add(w->m, count, UINT32_MAX);
}

static spirv_id load_record(struct spirv_writer *w, ir_ref descriptor)
{
    spirv_id index = spirv_descriptor_index(w, descriptor, spirv_binding(w, descriptor, false));
    struct spirv_module *m = w->m;
    spirv_id type = spirv_type(m, RECORD_TYPE), records = records_variable(w);
    spirv_id pointer_type = spirv_pointer_type(m, spirv_storage_class(m, SPIRV_STORAGE_BUFFER), type);

    return SPIRV_OP(m, SpvOpLoad, type, SPIRV_OP(m, SpvOpAccessChain, pointer_type, records, spirv_u32(m, 0), index));
}

static spirv_id address_pointer_type(struct spirv_writer *w, spirv_id type)
{
    spirv_need(w, SPIRV_HAS_FEATURE(w->target, BUFFER_ADDRESS), "a buffer by its address", "bufferDeviceAddress");
    spirv_require(w->m, SpvCapabilityPhysicalStorageBufferAddresses, "SPV_KHR_physical_storage_buffer");
    return spirv_pointer_type(w->m, SpvStorageClassPhysicalStorageBuffer, type);
}

static spirv_id pointer_from_words(struct spirv_module *m, spirv_id pointer_type, spirv_id low, spirv_id high)
{
    return SPIRV_OP(
            m, SpvOpBitcast, pointer_type, spirv_construct(m, IR_VECTOR(IR_I32, 2), (const spirv_id[]){low, high}));
}

static spirv_id pointer_from_record(struct spirv_module *m, spirv_id pointer_type, spirv_id record)
{
    spirv_id low = spirv_extract(m, RECORD_TYPE, record, RECORD_COUNTER_LOW);

    return pointer_from_words(m, pointer_type, low, spirv_extract(m, RECORD_TYPE, record, RECORD_COUNTER_HIGH));
}

static spirv_id words_at_record_address(struct spirv_writer *w, spirv_id record)
{
    if (!w->counter_address_type)
        w->counter_address_type =
                address_pointer_type(w, spirv_block_type(w->m, SpvDecorationBlock, IR_I32, UINT32_MAX, 0));
    return pointer_from_record(w->m, w->counter_address_type, record);
}

/* The type of a pointer to a resource's block, an array of `element`. */
static spirv_id block_pointer_type(struct spirv_writer *w, ir_ref descriptor, enum spirv_unit unit, ir_type element)
{
    spirv_id *type = &w->resources[ir_at(w->code, descriptor)->index].address_types[unit];

    if (!*type)
    {
        spirv_id block = spirv_block_type(w->m, SpvDecorationBlock, element, UINT32_MAX, 0);

        spirv_decorate_access(w, block, true, ir_resource_of(w->program, descriptor));
        *type = address_pointer_type(w, block);
    }
    return *type;
}

/* For a resource that is bound by address. */
static spirv_id block_at_address(struct spirv_writer *w, ir_ref descriptor, enum spirv_unit unit, ir_type element)
{
    uint32_t word = spirv_binding(w, descriptor, false)->word;
    spirv_id low = spirv_load_push_constant(w, word), high = spirv_load_push_constant(w, word + 1);

    return pointer_from_words(w->m, block_pointer_type(w, descriptor, unit, element), low, high);
}

static spirv_id member_at_address(struct spirv_writer *w, spirv_id block, ir_type element, spirv_id index)
{
    return SPIRV_OP(w->m, SpvOpAccessChain, address_pointer_type(w, spirv_type(w->m, element)), block,
            spirv_u32(w->m, 0), index);
}

/* Components past the constants that are bound are 0. */
static spirv_id load_pushed_row(
        struct spirv_writer *w, const struct ir_binding *binding, uint32_t row, unsigned int live)
{
    spirv_id components[4];

    for (unsigned int i = 0; i < 4; ++i)
    {
        bool is_bound = (live >> i & 1) && 4 * (uint64_t)row + i < binding->word_count;

        components[i] = is_bound ? spirv_load_push_constant(w, binding->word + 4 * row + i) : spirv_u32(w->m, 0);
    }
    return spirv_construct(w->m, IR_VECTOR(IR_I32, 4), components);
}

/* Vulkan wants an index into push constants to be uniform, so a varying row is chosen among them all. */
static spirv_id load_pushed(struct spirv_writer *w, const struct ir_instr *instr, const struct ir_binding *binding)
{
    const ir_type words = IR_VECTOR(IR_I32, 4);
    struct spirv_module *m = w->m;
    spirv_id value, rows, wanted;
    uint32_t row;

    if (spirv_is_constant(w, instr->src[1], &row))
        return spirv_cast(m, IR_F32, words, load_pushed_row(w, binding, row, instr->live));

    wanted = spirv_value(w, instr->src[1]);
    rows = spirv_construct(m, words, (const spirv_id[]){wanted, wanted, wanted, wanted});
    value = spirv_splat(m, words, 0);
    for (row = 0; row < MIN((binding->word_count + 3) / 4, 4096); ++row)
    {
        spirv_id is_wanted =
                SPIRV_OP(m, SpvOpIEqual, spirv_type(m, IR_VECTOR(IR_BOOL, 4)), rows, spirv_splat(m, words, row));

        value = SPIRV_OP(
                m, SpvOpSelect, spirv_type(m, words), is_wanted, load_pushed_row(w, binding, row, instr->live), value);
    }
    return spirv_cast(m, IR_F32, words, value);
}

static spirv_id load_constant(struct spirv_writer *w, const struct ir_instr *instr)
{
    const struct ir_binding *binding = spirv_binding(w, instr->src[0], false);
    struct spirv_module *m = w->m;
    spirv_id type = spirv_type(m, ROW_TYPE), indices[2];

    if (binding->kind == IR_BINDING_PUSH_CONSTANTS)
        return load_pushed(w, instr, binding);

    indices[0] = spirv_u32(m, 0);
    indices[1] = spirv_value(w, instr->src[1]);
    if (binding->kind == IR_BINDING_ADDRESS)
        return SPIRV_OP(m, SpvOpLoad, type,
                member_at_address(
                        w, block_at_address(w, instr->src[0], SPIRV_UNIT_4_WORDS, ROW_TYPE), ROW_TYPE, indices[1]),
                SpvMemoryAccessAlignedMask, 16);
    return SPIRV_OP(m, SpvOpLoad, type, spirv_descriptor_pointer(w, instr->src[0], false, type, indices, 2));
}

enum word_storage
{
    AS_TEXELS,
    AS_STORAGE_BUFFER,
    AT_ADDRESS,
};

/* An access to neighbouring units of a buffer, or to its counter. */
struct words
{
    ir_ref descriptor;
    bool of_counter;
    enum word_storage storage;
    enum spirv_unit unit;
    spirv_id base; /* The block at an address, or the image once it is loaded. */
    spirv_id first;
};

/* A missing binding is no error yet, as an SRV may be in a combined sampler. */
static const struct ir_binding *resource_binding(const struct spirv_writer *w, ir_ref descriptor)
{
    return &w->bindings[ir_at(w->code, descriptor)->index].resource;
}

static struct words find_words(struct spirv_writer *w, ir_ref descriptor, bool of_counter)
{
    struct words words = {.descriptor = descriptor, .of_counter = of_counter, .storage = AT_ADDRESS};

    if (!of_counter && resource_binding(w, descriptor)->kind == IR_BINDING_MISSING)
        words.storage = AS_TEXELS;
    else if (spirv_binding(w, descriptor, of_counter)->kind != IR_BINDING_ADDRESS)
        words.storage = spirv_descriptor(w, descriptor, of_counter)->class == SPIRV_STORAGE_BUFFER ? AS_STORAGE_BUFFER
                                                                                                   : AS_TEXELS;
    return words;
}

static enum spirv_unit choose_unit(
        struct spirv_writer *w, const struct words *words, const ir_ref *operands, ir_type type)
{
    const struct ir_resource *resource = ir_resource_of(w->program, operands[0]);
    uint32_t size = 4 * ir_width(type), offset;

    if (ir_scalar_of(type) == IR_I64)
    {
        spirv_need(w, words->storage != AS_TEXELS, "64-bit atomics on a raw or structured buffer",
                "storage buffers for UAVs");
        spirv_need(w, SPIRV_HAS_FEATURE(w->target, BUFFER_ATOMICS_64), "64-bit atomics on a buffer",
                "shaderBufferInt64Atomics");
        return SPIRV_UNIT_64_BITS;
    }
    if (ir_scalar_of(type) == IR_I16)
    {
        if (words->storage == AS_TEXELS)
            return SPIRV_UNIT_16_BITS;
        spirv_need(w, SPIRV_HAS_FEATURE(w->target, STORAGE_16_BIT), "16-bit values in a buffer",
                "storageBuffer16BitAccess");
        spirv_require(w->m, SpvCapabilityStorageBuffer16BitAccess, "SPV_KHR_16bit_storage");
        return SPIRV_UNIT_16_BITS;
    }

    /* A driver that checks bounds cannot merge the words itself. */
    if (words->storage == AS_STORAGE_BUFFER && resource_binding(w, operands[0])->kind == IR_BINDING_HEAP
            && resource->layout == IR_LAYOUT_STRUCTURED && (size == 8 || size == 16) && !(resource->stride % size)
            && spirv_is_constant(w, operands[2], &offset) && !(offset % size))
        return size == 8 ? SPIRV_UNIT_2_WORDS : SPIRV_UNIT_4_WORDS;
    return SPIRV_UNIT_WORD;
}

static uint32_t unit_size(enum spirv_unit unit)
{
    return ir_bit_width(spirv_unit_types[unit]) / 8 * ir_width(spirv_unit_types[unit]);
}

static struct words address_words(struct spirv_writer *w, const ir_ref *operands, ir_type type)
{
    const struct ir_resource *resource = ir_resource_of(w->program, operands[0]);
    const struct vkd3d_shader_ext_binding_info *heaps = w->target->layout.heaps;
    struct words words = find_words(w, operands[0], false);
    uint32_t step = resource->layout == IR_LAYOUT_RAW ? 16 : resource->stride, size;
    struct spirv_module *m = w->m;

    words.unit = choose_unit(w, &words, operands, type);
    size = unit_size(words.unit);
    if (words.storage == AT_ADDRESS)
        words.base = block_at_address(w, operands[0], words.unit, spirv_unit_types[words.unit]);
    words.first = spirv_unit_index(w, operands[1], resource->stride, operands[2], size, words.storage != AT_ADDRESS);
    if (resource_binding(w, operands[0])->kind == IR_BINDING_HEAP && heaps->storage_alignment
            && step % heaps->storage_alignment)
    {
        spirv_id index_type = spirv_type(m, IR_I32);
        spirv_id offset = spirv_extract(m, RECORD_TYPE, load_record(w, operands[0]), RECORD_OFFSET);

        offset = SPIRV_OP(m, SpvOpShiftRightLogical, index_type, offset, spirv_u32(m, lowest_bit(size)));
        words.first = SPIRV_OP(m, SpvOpIAdd, index_type, words.first, offset);
    }
    return words;
}

/* A texel is a word, and so holds two units of 16 bits. */
static spirv_id texel_index(struct spirv_module *m, const struct words *words, unsigned int unit)
{
    spirv_id index = spirv_add(m, words->first, unit);

    if (words->unit == SPIRV_UNIT_WORD)
        return index;
    return SPIRV_OP(m, SpvOpShiftRightLogical, spirv_type(m, IR_I32), index, spirv_u32(m, 1));
}

static spirv_id shift_in_texel(struct spirv_module *m, const struct words *words, unsigned int unit)
{
    spirv_id type = spirv_type(m, IR_I32);
    spirv_id is_odd = SPIRV_OP(m, SpvOpBitwiseAnd, type, spirv_add(m, words->first, unit), spirv_u32(m, 1));

    return SPIRV_OP(m, SpvOpIMul, type, is_odd, spirv_u32(m, 16));
}

static spirv_id unit_of_texel(struct spirv_module *m, const struct words *words, unsigned int unit, spirv_id texel)
{
    if (words->unit == SPIRV_UNIT_WORD)
        return texel;
    texel = SPIRV_OP(m, SpvOpShiftRightLogical, spirv_type(m, IR_I32), texel, shift_in_texel(m, words, unit));
    return SPIRV_OP(m, SpvOpUConvert, spirv_type(m, IR_I16), texel);
}

static spirv_id word_pointer(struct spirv_writer *w, const struct words *words, unsigned int unit)
{
    struct spirv_module *m = w->m;
    spirv_id type = spirv_type(m, IR_I32), zero = spirv_u32(m, 0), image;
    spirv_id index = words->storage == AS_TEXELS ? texel_index(m, words, unit) : spirv_add(m, words->first, unit);

    if (words->storage == AT_ADDRESS)
        return member_at_address(w, words->base, spirv_unit_types[words->unit], index);
    if (words->storage == AS_STORAGE_BUFFER && words->of_counter)
        return spirv_descriptor_pointer(w, words->descriptor, true, type, (const spirv_id[]){zero, index}, 2);
    if (words->storage == AS_STORAGE_BUFFER)
        return spirv_unit_pointer(w, words->descriptor, words->unit, index);

    image = spirv_descriptor_pointer(w, words->descriptor, words->of_counter, 0, NULL, 0);
    return spirv_mark_non_uniform(w, words->descriptor,
            SPIRV_OP(m, SpvOpImageTexelPointer, spirv_pointer_type(m, SpvStorageClassImage, type), image, index, zero));
}

static spirv_id load_unit(struct spirv_writer *w, const struct ir_instr *instr, const struct words *words,
        unsigned int unit, spirv_id *status)
{
    bool is_uav = ir_resource_of(w->program, instr->src[0])->kind == VKD3D_SHADER_DESCRIPTOR_TYPE_UAV;
    struct spirv_module *m = w->m;
    spirv_id type = spirv_type(m, spirv_unit_types[words->unit]), value;

    if (words->storage != AS_TEXELS)
    {
        const uint32_t operands[] = {word_pointer(w, words, unit), SpvMemoryAccessAlignedMask, unit_size(words->unit)};

        return spirv_op(m, SpvOpLoad, type, operands, words->storage == AT_ADDRESS ? 3 : 1);
    }

    value = spirv_read_image(w, instr, is_uav ? SpvOpImageRead : SpvOpImageFetch, IR_VECTOR(IR_I32, 4),
            WORDS(words->base, texel_index(m, words, unit)), status);
    return unit_of_texel(m, words, unit, spirv_extract(m, IR_VECTOR(IR_I32, 4), value, 0));
}

/* A storage buffer can't tell what is mapped, so the first and last words are also read as texels. Direct3D has no
 * status for an address, which counts as mapped. */
static spirv_id probe_residency(struct spirv_writer *w, const struct ir_instr *instr, enum word_storage storage)
{
    const struct ir_resource *resource = ir_resource_of(w->program, instr->src[0]);
    SpvOp read = resource->kind == VKD3D_SHADER_DESCRIPTOR_TYPE_UAV ? SpvOpImageRead : SpvOpImageFetch;
    const uint32_t ends[] = {0, ir_bit_width(instr->type) * ir_width(instr->type) / 16 - 1};
    struct spirv_module *m = w->m;
    spirv_id status = 0, image, first_half;

    if (storage == AT_ADDRESS)
        return spirv_u32(m, 1);
    image = spirv_load_as_texels(w, instr->src[0]);
    first_half = spirv_unit_index(w, instr->src[1], resource->stride, instr->src[2], 2, true);
    for (size_t i = 0; i < ARRAY_SIZE(ends); ++i)
    {
        spirv_id texel = SPIRV_OP(
                m, SpvOpShiftRightLogical, spirv_type(m, IR_I32), spirv_add(m, first_half, ends[i]), spirv_u32(m, 1));

        spirv_read_image(w, instr, read, IR_VECTOR(IR_I32, 4), WORDS(image, texel), &status);
    }
    return status;
}

static spirv_id load_words(struct spirv_writer *w, const struct ir_instr *instr, struct words words)
{
    struct spirv_module *m = w->m;
    spirv_id components[4], status = 0;

    if (words.storage == AS_TEXELS)
        words.base = spirv_load_image(w, instr->src[0]);
    else if (instr->flags & IR_WITH_STATUS)
        status = probe_residency(w, instr, words.storage);

    if (words.unit >= SPIRV_UNIT_2_WORDS)
        return spirv_attach_status(w, instr->type, load_unit(w, instr, &words, 0, NULL), status);
    for (unsigned int i = 0; i < ir_width(instr->type); ++i)
        components[i] = instr->live >> i & 1 ? load_unit(w, instr, &words, i, &status)
                                             : spirv_undefined(m, ir_scalar_of(instr->type));
    return spirv_attach_status(w, instr->type, spirv_construct(m, instr->type, components), status);
}

/* Another invocation may be writing the other half. */
static void store_half_texel(struct spirv_writer *w, const struct words *words, unsigned int unit, spirv_id value)
{
    struct spirv_module *m = w->m;
    spirv_id type = spirv_type(m, IR_I32), scope = spirv_u32(m, SpvScopeDevice),
             relaxed = spirv_u32(m, SpvMemorySemanticsMaskNone);
    spirv_id pointer = word_pointer(w, words, unit), shift = shift_in_texel(m, words, unit);

    SPIRV_OP(m, SpvOpAtomicAnd, type, pointer, scope, relaxed,
            SPIRV_OP(m, SpvOpShiftRightLogical, type, spirv_u32(m, 0xffff0000), shift));
    value = SPIRV_OP(m, SpvOpShiftLeftLogical, type, SPIRV_OP(m, SpvOpUConvert, type, value), shift);
    SPIRV_OP(m, SpvOpAtomicOr, type, pointer, scope, relaxed, value);
}

static void store_unit(struct spirv_writer *w, const struct words *words, unsigned int unit, spirv_id value)
{
    struct spirv_module *m = w->m;

    if (words->storage != AS_TEXELS)
    {
        const uint32_t operands[] = {
                word_pointer(w, words, unit), value, SpvMemoryAccessAlignedMask, unit_size(words->unit)};

        spirv_emit(m, SPIRV_CODE, SpvOpStore, operands, words->storage == AT_ADDRESS ? 4 : 2);
    }
    else if (words->unit == SPIRV_UNIT_WORD)
    {
        value = spirv_construct(m, IR_VECTOR(IR_I32, 4), (const spirv_id[]){value, value, value, value});
        SPIRV_DO(m, SpvOpImageWrite, words->base, texel_index(m, words, unit), value);
    }
    else
    {
        store_half_texel(w, words, unit, value);
    }
}

static void store_words(struct spirv_writer *w, const struct ir_instr *instr, struct words words)
{
    ir_type type = spirv_type_of(w, instr->src[3]);
    spirv_id value = spirv_value(w, instr->src[3]);

    if (words.storage == AS_TEXELS)
        words.base = spirv_load_image(w, instr->src[0]);
    if (words.unit >= SPIRV_UNIT_2_WORDS)
        store_unit(w, &words, 0, value);
    for (unsigned int i = 0; words.unit < SPIRV_UNIT_2_WORDS && i < ir_width(type); ++i)
        store_unit(w, &words, i, spirv_extract(w->m, type, value, i));
}

static spirv_id access_words(struct spirv_writer *w, const struct ir_instr *instr, struct words words)
{
    if (instr->op == IR_OP_LOAD_BUFFER)
        return load_words(w, instr, words);
    if (instr->op == IR_OP_ATOMIC_BUFFER)
        return spirv_atomic(w, instr, word_pointer(w, &words, 0), ir_scalar_of(instr->type), SpvScopeDevice);
    store_words(w, instr, words);
    return 0;
}

/* Gives the value of the guarded block, if it has one, or `otherwise` from the block before the guard. */
static spirv_id end_guard(
        struct spirv_writer *w, spirv_id merge, ir_type type, spirv_id value, spirv_id otherwise, spirv_id before)
{
    spirv_id guarded = w->block;

    SPIRV_DO(w->m, SpvOpBranch, merge);
    spirv_begin_block(w, merge);
    return value ? SPIRV_OP(w->m, SpvOpPhi, spirv_type(w->m, type), otherwise, before, value, guarded) : 0;
}

static spirv_id near_units(struct spirv_module *m, enum spirv_unit unit)
{
    return spirv_u32(m, VKD3D_SHADER_EXT_NEAR_BYTES / unit_size(unit));
}

static spirv_id is_far_record(struct spirv_module *m, spirv_id record)
{
    return SPIRV_OP(m, SpvOpUGreaterThan, spirv_type(m, IR_BOOL), spirv_extract(m, RECORD_TYPE, record, RECORD_SIZE),
            spirv_u32(m, VKD3D_SHADER_EXT_NEAR_BYTES));
}

static spirv_id is_within_view(struct spirv_module *m, spirv_id record, spirv_id index, enum spirv_unit unit)
{
    spirv_id word = spirv_type(m, IR_I32), size = spirv_extract(m, RECORD_TYPE, record, RECORD_SIZE);
    spirv_id end = SPIRV_OP(m, SpvOpIAdd, word, size, spirv_extract(m, RECORD_TYPE, record, RECORD_OFFSET));
    spirv_id count = SPIRV_OP(m, SpvOpUDiv, word, end, spirv_u32(m, unit_size(unit)));

    return SPIRV_OP(m, SpvOpULessThan, spirv_type(m, IR_BOOL), index, count);
}

/* Lavapipe runs a load from a uniform address even in a branch that no lane takes, but not an atomic. */
static spirv_id load_far_words(struct spirv_writer *w, ir_type type, struct words words, spirv_id record)
{
    struct spirv_module *m = w->m;
    spirv_id word = spirv_type(m, IR_I32), block = words_at_record_address(w, record), components[4];

    if (words.unit >= SPIRV_UNIT_2_WORDS)
    {
        words.first = SPIRV_OP(m, SpvOpIMul, word, words.first, spirv_u32(m, ir_width(type)));
        words.unit = SPIRV_UNIT_WORD;
    }
    for (unsigned int i = 0; i < ir_width(type); ++i)
    {
        spirv_id pointer = member_at_address(w, block, IR_I32, texel_index(m, &words, i));
        spirv_id value = SPIRV_OP(m, SpvOpAtomicOr, word, pointer, spirv_u32(m, SpvScopeDevice),
                spirv_u32(m, SpvMemorySemanticsMaskNone), spirv_u32(m, 0));

        components[i] = unit_of_texel(m, &words, i, value);
    }
    return spirv_construct(m, type, components);
}

/* Repeats by address an access that ends past the near bytes, within the view. */
static spirv_id access_far_words(
        struct spirv_writer *w, const struct ir_instr *instr, struct words words, ir_type type, spirv_id near_value)
{
    struct spirv_module *m = w->m;
    spirv_id boolean = spirv_type(m, IR_BOOL), record = load_record(w, words.descriptor), before = w->block, value;
    spirv_id last = spirv_add(m, words.first, words.unit < SPIRV_UNIT_2_WORDS ? ir_width(type) - 1 : 0);
    spirv_id is_past = SPIRV_OP(m, SpvOpUGreaterThanEqual, boolean, last, near_units(m, words.unit));
    spirv_id is_within = is_within_view(m, record, last, words.unit);
    spirv_id merge = spirv_begin_guard(w, SPIRV_OP(m, SpvOpLogicalAnd, boolean, is_past, is_within));

    if (instr->op == IR_OP_LOAD_BUFFER)
    {
        value = load_far_words(w, type, words, record);
    }
    else
    {
        words.storage = AT_ADDRESS;
        words.base = pointer_from_record(
                m, block_pointer_type(w, words.descriptor, words.unit, spirv_unit_types[words.unit]), record);
        value = access_words(w, instr, words);
    }
    return end_guard(w, merge, type, value, near_value, before);
}

static spirv_id access_buffer(struct spirv_writer *w, const struct ir_instr *instr)
{
    ir_type type = instr->op == IR_OP_STORE_BUFFER ? spirv_type_of(w, instr->src[3]) : instr->type;
    struct words words = address_words(w, ir_operands(w->code, instr), type), near_words = words;
    spirv_id value;

    if (!SPIRV_HAS_FEATURE(w->target, FAR_BUFFERS) || resource_binding(w, words.descriptor)->kind != IR_BINDING_HEAP
            || words.storage != AS_STORAGE_BUFFER)
        return access_words(w, instr, words);

    near_words.first =
            SPIRV_GLSL(w->m, GLSLstd450UMin, spirv_type(w->m, IR_I32), words.first, near_units(w->m, words.unit));
    value = access_words(w, instr, near_words);
    return instr->flags & IR_WITH_STATUS ? value : access_far_words(w, instr, words, type, value);
}

static spirv_id query_size(struct spirv_writer *w, ir_ref descriptor)
{
    const struct ir_resource *resource = ir_resource_of(w->program, descriptor);
    const struct ir_binding *binding = resource_binding(w, descriptor);
    struct spirv_module *m = w->m;
    spirv_id type = spirv_type(m, IR_I32), size;

    /* An address has no size. */
    if (binding->kind == IR_BINDING_ADDRESS)
        return spirv_u32(m, UINT32_MAX);

    if (binding->kind == IR_BINDING_HEAP && resource->layout != IR_LAYOUT_TYPED)
    {
        size = spirv_extract(m, RECORD_TYPE, load_record(w, descriptor), RECORD_SIZE);
        return resource->layout == IR_LAYOUT_RAW ? size
                                                 : SPIRV_OP(m, SpvOpUDiv, type, size, spirv_u32(m, resource->stride));
    }

    if (spirv_descriptor_class(w->target, resource, binding) == SPIRV_STORAGE_BUFFER)
    {
        size = SPIRV_OP(m, SpvOpArrayLength, type, spirv_descriptor_pointer(w, descriptor, false, 0, NULL, 0), 0);
    }
    else
    {
        spirv_require(m, SpvCapabilityImageQuery, NULL);
        size = SPIRV_OP(m, SpvOpImageQuerySize, type, spirv_load_image(w, descriptor));
    }

    if (binding->kind == IR_BINDING_HEAP && SPIRV_HAS_FEATURE(w->target, LONG_TEXEL_BUFFERS))
    {
        spirv_id is_cut = SPIRV_OP(m, SpvOpIEqual, spirv_type(m, IR_BOOL), size, spirv_u32(m, COUNTED_TEXEL_LIMIT));
        spirv_id recorded = spirv_extract(m, RECORD_TYPE, load_record(w, descriptor), RECORD_SIZE);

        size = SPIRV_OP(m, SpvOpSelect, type, is_cut, recorded, size);
    }
    if (resource->layout == IR_LAYOUT_TYPED)
        return size;
    size = SPIRV_OP(m, SpvOpIMul, type, size, spirv_u32(m, 4));
    return resource->layout == IR_LAYOUT_RAW ? size
                                             : SPIRV_OP(m, SpvOpUDiv, type, size, spirv_u32(m, resource->stride));
}

static spirv_id step_counter(struct spirv_module *m, const struct ir_instr *instr, spirv_id pointer)
{
    bool increments = instr->op == IR_OP_COUNTER_INCREMENT;
    spirv_id old = SPIRV_OP(m, increments ? SpvOpAtomicIIncrement : SpvOpAtomicIDecrement, spirv_type(m, IR_I32),
            pointer, spirv_u32(m, SpvScopeDevice), spirv_u32(m, SpvMemorySemanticsMaskNone));

    return spirv_add(m, old, increments ? 0 : UINT32_MAX);
}

static spirv_id step_counter_at_address(struct spirv_writer *w, const struct ir_instr *instr)
{
    struct spirv_module *m = w->m;
    spirv_id type = spirv_type(m, IR_I32), zero = spirv_u32(m, 0), record = load_record(w, instr->src[0]);
    spirv_id low = spirv_extract(m, RECORD_TYPE, record, RECORD_COUNTER_LOW);
    spirv_id high = spirv_extract(m, RECORD_TYPE, record, RECORD_COUNTER_HIGH);
    spirv_id exists =
            SPIRV_OP(m, SpvOpINotEqual, spirv_type(m, IR_BOOL), SPIRV_OP(m, SpvOpBitwiseOr, type, low, high), zero);
    spirv_id before = w->block, merge, block;

    if (SPIRV_HAS_FEATURE(w->target, FAR_BUFFERS))
        exists = SPIRV_OP(
                m, SpvOpSelect, spirv_type(m, IR_BOOL), is_far_record(m, record), spirv_splat(m, IR_BOOL, 0), exists);
    merge = spirv_begin_guard(w, exists);
    block = words_at_record_address(w, record);
    return end_guard(w, merge, IR_I32, step_counter(m, instr, member_at_address(w, block, IR_I32, zero)), zero, before);
}

static spirv_id opengl_counter(struct spirv_writer *w, ir_ref descriptor, const struct ir_binding *binding)
{
    struct spirv_descriptor *counter = &w->resources[ir_at(w->code, descriptor)->index].counter;

    if (binding->array_length)
        shader_unsupported(w->m->context, "OpenGL cannot have an array of UAV counters");
    if (!counter->variable)
    {
        spirv_require(w->m, SpvCapabilityAtomicStorage, NULL);
        counter->variable = spirv_variable(w->m, SpvStorageClassAtomicCounter, spirv_type(w->m, IR_I32), 0);
        spirv_decorate_binding(w, counter->variable, binding->set, binding->binding);
        SPIRV_DECORATE(w->m, counter->variable, SpvDecorationOffset, binding->offset);
    }
    return counter->variable;
}

static spirv_id change_counter(struct spirv_writer *w, const struct ir_instr *instr)
{
    const struct ir_binding *binding = spirv_binding(w, instr->src[0], true);
    struct words words;

    if (binding->kind == IR_BINDING_HEAP)
        return step_counter_at_address(w, instr);
    if (w->target->is_opengl)
        return step_counter(w->m, instr, opengl_counter(w, instr->src[0], binding));

    words = find_words(w, instr->src[0], true);
    words.first = spirv_u32(w->m, binding->offset / 4);
    return step_counter(w->m, instr, word_pointer(w, &words, 0));
}

spirv_id spirv_write_buffer_access(struct spirv_writer *w, const struct ir_instr *instr)
{
    switch (instr->op)
    {
        case IR_OP_LOAD_CONSTANT:
            return load_constant(w, instr);
        case IR_OP_LOAD_BUFFER:
        case IR_OP_STORE_BUFFER:
        case IR_OP_ATOMIC_BUFFER:
            return access_buffer(w, instr);
        case IR_OP_BUFFER_SIZE:
            return query_size(w, instr->src[0]);
        default:
            return change_counter(w, instr);
    }
}

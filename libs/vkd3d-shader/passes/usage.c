/* Records in the program's tables how the code uses each entry. */
#include "passes/passes.h"

#define MODIFIES (IR_USAGE_READ | IR_USAGE_WRITE | IR_USAGE_ATOMIC)

static const uint8_t usages[IR_OP_COUNT] = {
        [IR_OP_LOAD_VARIABLE] = IR_USAGE_READ,
        [IR_OP_STORE_VARIABLE] = IR_USAGE_WRITE,
        [IR_OP_LOAD_SHARED] = IR_USAGE_READ,
        [IR_OP_STORE_SHARED] = IR_USAGE_WRITE,
        [IR_OP_ATOMIC_SHARED] = MODIFIES,
        [IR_OP_LOAD_CONSTANT] = IR_USAGE_READ,
        [IR_OP_LOAD_BUFFER] = IR_USAGE_READ,
        [IR_OP_STORE_BUFFER] = IR_USAGE_WRITE,
        [IR_OP_ATOMIC_BUFFER] = MODIFIES,
        [IR_OP_COUNTER_INCREMENT] = IR_USAGE_COUNTER,
        [IR_OP_COUNTER_DECREMENT] = IR_USAGE_COUNTER,
        [IR_OP_LOAD_TEXEL] = IR_USAGE_READ,
        [IR_OP_SAMPLE] = IR_USAGE_READ,
        [IR_OP_GATHER] = IR_USAGE_READ,
        [IR_OP_STORE_TEXEL] = IR_USAGE_WRITE,
        [IR_OP_STORE_SAMPLE] = IR_USAGE_WRITE,
        [IR_OP_DISPATCH_MESH] = IR_USAGE_READ,
        [IR_OP_ATOMIC_TEXEL] = MODIFIES,
};

static bool varies(const struct ir_code *code, ir_ref value)
{
    return value && ir_at(code, value)->op != IR_OP_CONSTANT;
}

static void note_resource_access(struct ir_program *program, const struct ir_instr *instr, const uint32_t *operands)
{
    struct ir_resource *resource = ir_resource_of(program, operands[0]);

    resource->usage |= usages[instr->op];
    if ((usages[instr->op] & IR_USAGE_ATOMIC) && ir_bit_width(instr->type) == 64)
        resource->usage |= IR_USAGE_ATOMIC_64;
    if (instr->flags & IR_WITH_STATUS)
        resource->usage |= IR_USAGE_STATUS;
    if (instr->op == IR_OP_LOAD_CONSTANT
            && (varies(&program->code, operands[1])
                    || ir_at(&program->code, operands[1])->src[0] >= (resource->size + 15) / 16))
        resource->usage |= IR_USAGE_DYNAMIC_ROW;
    if ((instr->op == IR_OP_SAMPLE || instr->op == IR_OP_GATHER) && operands[IR_IMAGE_REFERENCE])
    {
        resource->usage |= IR_USAGE_COMPARISON;
        ir_resource_of(program, operands[IR_IMAGE_SAMPLER])->usage |= IR_USAGE_COMPARISON;
    }
}

void ir_find_usage(struct ir_program *program)
{
    const struct ir_code *code = &program->code;

    for (uint32_t i = 0; i < program->resources.count; ++i)
        program->resources.items[i].usage = 0;
    for (uint32_t i = 0; i < program->variables.count; ++i)
        program->variables.items[i].usage = 0;

    for (ir_ref ref = 1; ref < code->instrs.count; ++ref)
    {
        const struct ir_instr *instr = ir_at(code, ref);
        const uint32_t *operands = ir_operands(code, instr);

        if (instr->op == IR_OP_DESCRIPTOR)
            program->resources.items[instr->index].usage |=
                    IR_USAGE_ANY | (varies(code, operands[0]) ? IR_USAGE_DYNAMIC_INDEX : 0);
        else if (ir_op_is(instr->op, IR_NAMES_VARIABLE))
            program->variables.items[instr->index].usage |=
                    IR_USAGE_ANY | usages[instr->op] | (varies(code, operands[0]) ? IR_USAGE_DYNAMIC_INDEX : 0);
        else if (ir_accesses_resource(code, instr))
            note_resource_access(program, instr, operands);
    }
}

static void clear_used_masks(struct ir_signature *signature)
{
    for (uint32_t i = 0; i < signature->elements.count; ++i)
        signature->elements.items[i].used_mask = 0;
}

void ir_find_used_masks(struct ir_program *program)
{
    clear_used_masks(&program->inputs);
    clear_used_masks(&program->outputs);
    clear_used_masks(&program->patch_constants);

    for (ir_ref ref = 1; ref < program->code.instrs.count; ++ref)
    {
        const struct ir_instr *instr = ir_at(&program->code, ref);
        const struct ir_signature *signature = ir_signature_of(program, instr->op);
        struct ir_element *element;

        /* What a hull shader reads back counts as used only if it is written. */
        if (!signature || (instr->type && program->stage == IR_STAGE_HULL && instr->op != IR_OP_LOAD_INPUT))
            continue;
        element = &signature->elements.items[instr->index];
        element->used_mask |= (instr->type ? instr->live : instr->imm) << ir_element_first_component(element);
    }
}

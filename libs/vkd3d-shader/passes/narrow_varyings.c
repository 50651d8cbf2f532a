/* Gives inputs and outputs of 16 bits a type of 32, which needs no feature and links with either. */
#include "passes/rewrite.h"

static bool is_narrow(const struct ir_element *element)
{
    return ir_bit_width(ir_element_scalar(element)) == 16;
}

struct ir_element ir_widened_element(const struct ir_element *element)
{
    struct ir_element wide = *element;

    if (element->component_type == VKD3D_SHADER_COMPONENT_FLOAT16)
        wide.component_type = VKD3D_SHADER_COMPONENT_FLOAT;
    else if (element->component_type == VKD3D_SHADER_COMPONENT_INT16)
        wide.component_type = VKD3D_SHADER_COMPONENT_INT;
    else if (is_narrow(element))
        wide.component_type = VKD3D_SHADER_COMPONENT_UINT;
    return wide;
}

static bool widen_signature(struct ir_signature *signature, bool only_look)
{
    bool found = false;

    for (uint32_t i = 0; i < signature->elements.count; ++i)
    {
        found |= is_narrow(&signature->elements.items[i]);
        if (!only_look)
            signature->elements.items[i] = ir_widened_element(&signature->elements.items[i]);
    }
    return found;
}

static bool widen_signatures(struct ir_program *program, bool only_look)
{
    bool found = widen_signature(&program->inputs, only_look);

    found |= widen_signature(&program->outputs, only_look);
    return widen_signature(&program->patch_constants, only_look) || found;
}

static ir_ref widen_access(
        struct ir_builder *b, const struct ir_element *element, struct ir_instr head, ir_ref *operands)
{
    struct ir_element wide = ir_widened_element(element);
    enum ir_op op = wide.component_type == VKD3D_SHADER_COMPONENT_FLOAT ? IR_OP_FTOF : IR_OP_UTOU;

    if (head.type)
    {
        head.type = ir_element_type(&wide);
        return ir_convert(b, op, ir_element_scalar(element), ir_build(b, &head, operands, head.count));
    }
    if (wide.component_type == VKD3D_SHADER_COMPONENT_INT)
        op = IR_OP_ITOI;
    operands[0] = ir_convert(b, op, ir_element_scalar(&wide), operands[0]);
    return ir_build(b, &head, operands, head.count);
}

void ir_widen_varyings(struct ir_program *program)
{
    struct ir_rewriter rewriter;

    if (!widen_signatures(program, true))
        return;

    ir_rewrite_begin(&rewriter, program);
    for (ir_ref ref = 1; ref < rewriter.old.instrs.count; ++ref)
    {
        const struct ir_instr *instr = ir_at(&rewriter.old, ref);
        const struct ir_signature *signature = ir_signature_of(program, instr->op);

        if (signature && is_narrow(&signature->elements.items[instr->index]))
            rewriter.map[ref] = widen_access(&rewriter.builder, &signature->elements.items[instr->index], *instr,
                    ir_rewrite_operands(&rewriter, instr));
        else
            ir_rewrite_copy(&rewriter, ref);
    }
    ir_rewrite_end(&rewriter);
    widen_signatures(program, false);
}

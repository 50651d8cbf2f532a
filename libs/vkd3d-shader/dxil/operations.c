/* The table of operations.def. */

#include "dxil/operations.h"

#include <stddef.h>

static const struct dxil_operation_info operations[DXIL_OPERATION_COUNT] = {
#define OP(number, name, class_name, signature, overloads, memory, model, stages) \
    [number] = {#name, class_name, signature, overloads, DXIL_EFFECT_##memory, model, DXIL_STAGES_##stages},
#include "dxil/operations.def"
#undef OP
};

const struct dxil_operation_info *dxil_operation_info(uint64_t number)
{
    return number < DXIL_OPERATION_COUNT && operations[number].name ? &operations[number] : NULL;
}

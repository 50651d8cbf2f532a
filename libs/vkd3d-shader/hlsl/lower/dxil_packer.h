/* Packs the elements of a signature into registers for shader model 6, as DXC does by default: each element takes the
 * first place that DXIL's rules allow, so that adding one never moves those before it. */
#pragma once

#include "hlsl/lower/signature_packer.h"

#define DISTANCE_ROW_COUNT 2

/* Within a register, elements must stand in this order. */
enum packing_class
{
    PACKING_FREE,
    PACKING_ORDINARY,
    PACKING_TESS_FACTOR,
    PACKING_SYSTEM,
    PACKING_GENERATED,
    PACKING_DISTANCE, /* Clip and cull distances have registers of their own. */
};

/* An array or a matrix is one element, which takes the same components of neighbouring registers. */
struct dxil_packing_request
{
    unsigned int rows, columns;
    enum packing_class class;
    unsigned int group; /* Only elements of one group share a register: an interpolation mode and a size. */
};

struct packed_row
{
    uint8_t classes[4];
    uint8_t group;
    bool joins_previous, joins_next; /* An element of several rows makes them one range, which any index can reach. */
    bool range_is_fixed; /* By a system value, which is in no range, or by tessellation factors. */
};

struct dxil_packer
{
    struct packed_row rows[SIGNATURE_MAX_REGISTERS];
    struct packed_row distance_rows[DISTANCE_ROW_COUNT];
    unsigned int distance_registers[DISTANCE_ROW_COUNT], distance_register_count;
};

/* Returns false if there is no room. */
bool dxil_pack(struct dxil_packer *packer, const struct dxil_packing_request *request, unsigned int *first_register,
        unsigned int *first_component);

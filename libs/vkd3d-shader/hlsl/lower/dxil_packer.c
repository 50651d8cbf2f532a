/* Packs the elements of a signature into registers for shader model 6. */

#include "hlsl/lower/dxil_packer.h"

#include "vkd3d-common/base.h"

#define COLUMN_COUNT 4

static bool fixes_range(enum packing_class class)
{
    return class != PACKING_ORDINARY && class != PACKING_DISTANCE;
}

/* Whether row "index" of the element can go there. */
static bool row_accepts(const struct packed_row *row, const struct dxil_packing_request *request, unsigned int index,
        unsigned int first)
{
    bool joins_previous = index > 0, joins_next = index + 1 < request->rows;

    if (row->range_is_fixed && (joins_previous > row->joins_previous || joins_next > row->joins_next))
        return false;
    if (fixes_range(request->class) && (row->joins_previous > joins_previous || row->joins_next > joins_next))
        return false;

    for (unsigned int column = 0; column < COLUMN_COUNT; ++column)
    {
        enum packing_class other = row->classes[column];
        bool may_stay = column < first ? other <= request->class
                                       : column >= first + request->columns && other >= request->class;

        if (other != PACKING_FREE && (row->group != request->group || !may_stay))
            return false;
    }
    return true;
}

static bool take_place(
        struct packed_row *rows, const struct dxil_packing_request *request, unsigned int first_component)
{
    for (unsigned int i = 0; i < request->rows; ++i)
    {
        if (!row_accepts(&rows[i], request, i, first_component))
            return false;
    }
    for (unsigned int i = 0; i < request->rows; ++i)
    {
        memset(rows[i].classes + first_component, request->class, request->columns);
        rows[i].group = request->group;
        rows[i].joins_previous |= i > 0;
        rows[i].joins_next |= i + 1 < request->rows;
        rows[i].range_is_fixed |= fixes_range(request->class);
    }
    return true;
}

static bool take_first_place(struct packed_row *rows, unsigned int row_count,
        const struct dxil_packing_request *request, unsigned int *row, unsigned int *component)
{
    /* An array of tessellation factors leaves the rest of its registers to what follows. */
    unsigned int lowest = request->class == PACKING_TESS_FACTOR && request->rows > 1 ? COLUMN_COUNT - 1 : 0;

    for (*row = 0; *row + request->rows <= row_count; ++*row)
    {
        for (*component = lowest; *component + request->columns <= COLUMN_COUNT; ++*component)
        {
            if (take_place(rows + *row, request, *component))
                return true;
        }
    }
    return false;
}

/* Distances are packed among themselves, and each of their rows takes a whole register when it is first needed. */
static bool pack_distance(struct dxil_packer *packer, const struct dxil_packing_request *request,
        unsigned int *first_register, unsigned int *first_component)
{
    struct dxil_packing_request whole = {0, COLUMN_COUNT, PACKING_DISTANCE, 0};
    unsigned int *registers = packer->distance_registers, row, found, component;

    if (!take_first_place(packer->distance_rows, DISTANCE_ROW_COUNT, request, &row, first_component))
        return false;
    if (row + request->rows > packer->distance_register_count)
    {
        whole.rows = row + request->rows - packer->distance_register_count;
        if (!take_first_place(packer->rows, SIGNATURE_MAX_REGISTERS, &whole, &found, &component))
            return false;
        while (packer->distance_register_count < row + request->rows)
            registers[packer->distance_register_count++] = found++;
    }
    *first_register = registers[row];
    return request->rows == 1 || registers[1] == registers[0] + 1;
}

bool dxil_pack(struct dxil_packer *packer, const struct dxil_packing_request *request, unsigned int *first_register,
        unsigned int *first_component)
{
    if (request->class == PACKING_DISTANCE)
        return pack_distance(packer, request, first_register, first_component);
    return take_first_place(packer->rows, SIGNATURE_MAX_REGISTERS, request, first_register, first_component);
}
